//! Problems that were read from other formats.

use super::{DOUBLE, doubling, examples, export, judged, right_except};
use crate::common::{Lab, needs};

/// Asserts what a solution gets that is wrong on some inputs, from the problem and from its export.
#[track_caller]
fn assert_scores(lab: &Lab, expected: &[(&str, &str, f64)]) {
    for (outputs, verdict, score) in expected {
        for problem in ["./p", "out.zip"] {
            let got = judged(lab, problem, &right_except(outputs));
            assert_eq!(got, (verdict.to_string(), *score), "{problem}: {outputs}");
        }
    }
}

#[test]
fn polygon_groups_keep_their_policies() {
    if !needs(&["python3"]) {
        return;
    }
    let xml = r#"<problem short-name="dobro">
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>10000</time-limit><memory-limit>268435456</memory-limit><test-count>5</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>
      <test group="a" points="10"/><test group="a" points="10"/>
      <test group="b" points="5"/><test group="b" points="25"/><test group="c" points="50"/>
    </tests>
    <groups>
      <group name="a" points="20" points-policy="complete-group"/>
      <group name="b" points-policy="each-test"/>
      <group name="c" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
    </groups>
  </testset></judging>
  <assets><solutions>
    <solution tag="main"><source path="a.py" type="python.3"/></solution>
    <solution tag="rejected"><source path="w.py" type="python.3"/></solution>
  </solutions></assets>
</problem>"#;
    let lab = Lab::new();
    lab.write("p/problem.xml", xml)
        .write("p/a.py", DOUBLE)
        .write("p/w.py", "1 // 0\n");
    for n in 1..=5 {
        lab.write(&format!("p/tests/0{n}"), format!("{n}\r\n"))
            .write(&format!("p/tests/0{n}.a"), format!("{}\r\n", 2 * n));
    }
    export(&lab, "./p");
    assert_scores(
        &lab,
        &[
            ("{}", "AC", 100.0),
            ("{1: 0}", "WA", 30.0),
            ("{3: 0}", "WA", 95.0),
        ],
    );
    assert!(lab.path("out/submissions/run_time_error/w.py").exists());
}

#[test]
fn a_cms_checker_is_adapted_and_its_partial_scores_are_warned_of() {
    if !needs(&["python3"]) {
        return;
    }
    let checker = "#!/usr/bin/env python3
import sys
answer, output = (float(open(name).read()) for name in sys.argv[2:4])
print(abs(output) / answer)
";
    let lab = Lab::new();
    lab.write(
        "p/task.yaml",
        "name: p\ntitle: P\ntime_limit: 10\nmemory_limit: 512\ninfile: ''\noutfile: ''\n",
    )
    .write("p/check/checker", checker);
    for n in 1..=2 {
        lab.write(&format!("p/input/input{}.txt", n - 1), format!("{n}\n"))
            .write(
                &format!("p/output/output{}.txt", n - 1),
                format!("{}\n", 2 * n),
            );
    }
    export(&lab, "./p").says("gives part of a case's points");
    assert_scores(&lab, &[("{1: -2}", "AC", 100.0), ("{2: 0}", "WA", 50.0)]);
    assert_eq!(
        judged(&lab, "out.zip", &right_except("{2: 2}")),
        ("WA".into(), 50.0)
    );
}

#[test]
fn a_kattis_package_keeps_the_flags_of_each_group_and_gets_a_stated_limit() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write(
        "p/problem.yaml",
        "name: Dobro\nlimits: {time_multiplier: 50}\n",
    )
    .write(
        "p/data/secret/loose/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1\n",
    )
    .write("p/submissions/accepted/a.py", DOUBLE);
    for (group, n) in [("loose", 1), ("strict", 2)] {
        lab.write(&format!("p/data/secret/{group}/1.in"), format!("{n}\n"))
            .write(
                &format!("p/data/secret/{group}/1.ans"),
                format!("{}\n", 2 * n),
            );
    }
    export(&lab, "./p");
    assert_scores(
        &lab,
        &[("{1: 2.05}", "AC", 100.0), ("{2: 4.05}", "WA", 50.0)],
    );
    assert!(lab.read("out/.timelimit").trim().parse::<f64>().unwrap() >= 1.0);
}

#[test]
fn an_export_can_be_exported_again() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = doubling(
        "[points]\na = 30\nb = 70",
        &[("sample/1", 1), ("a/1", 2), ("b/1", 3)],
    );
    lab.write(
        "p/solutions/presentation_error/spaced.py",
        right_except("{3: ' 6'}"),
    );
    export(&lab, "./p");
    std::fs::rename(lab.path("out.zip"), lab.path("first.zip")).unwrap();
    export(&lab, "first.zip");
    assert_eq!(examples(&lab, "out.zip")["spaced"], ("PE".into(), 30.0));
}
