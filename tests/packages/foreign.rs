//! Polygon, BOCA and OBI packages.

use crate::{DOUBLE, Lab, SPACED, SQUARE};

const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="dobro">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>3000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test group="z" points="10"/> <test group="z" points="10"/>
        <test group="a" points="15"/> <test group="a" points="15"/>
        <test group="b" points="50"/>
      </tests>
      <groups>
        <group name="a" points-policy="each-test"/>
        <group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
        <group name="z" points="20" points-policy="complete-group"/>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/w.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/a.py" type="python.pypy3-64"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn polygon() -> Lab {
    let checker =
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))";
    let lab = Lab::with(&[
        ("p/problem.xml", PROBLEM_XML),
        ("p/files/check.py", checker),
        ("p/solutions/a.py", DOUBLE),
        ("p/solutions/w.py", SQUARE),
    ]);
    for (test, n) in (1..).zip([0, 2, 2, 3, 0]) {
        let path = format!("p/tests/0{test}");
        lab.put(&[
            (&path, &format!("{n}\r\n")),
            (&format!("{path}.a"), &format!("0{}\r\n", 2 * n)),
        ]);
    }
    lab
}

#[test]
fn polygon_keeps_its_order_points_and_tags() {
    let lab = polygon();
    lab.pack("dobro-1$linux.zip", "p");
    for problem in ["p", "dobro-1$linux.zip"] {
        let runs = lab.runs(&format!("verify {problem}"), 0);
        assert_eq!(
            [runs[0]["score"].as_f64(), runs[1]["score"].as_f64()],
            [Some(100.0), Some(35.0)]
        );
        assert_eq!(runs[0]["problem"], "dobro");
    }
    assert!(
        lab.cases("submit p p/solutions/w.py", 1)
            .starts_with("z/01:AC z/02:AC a/03:AC a/04:WA")
    );
    lab.put(&[(
        "p/problem.xml",
        &PROBLEM_XML.replace("wrong-answer", "time-limit-exceeded"),
    )]);
    lab.exits("verify p", 1);
}

#[test]
fn a_polygon_package_that_cannot_be_judged_says_why() {
    let lab = polygon();
    for (old, new, cause) in [
        ("<test-count>5", "<test-count>99999999999", "full package"),
        ("</time-limit>", "</limit>", "problem.xml: line 5"),
        ("268435456", "lots", "problem.xml: line 6"),
        ("input-file=\"\"", "input-file=\"input.txt\"", "input.txt"),
        ("input-file=\"\"", "run-count=\"2\"", "multi-pass"),
        ("files/check.py", "files/gone.py", "gone.py is missing"),
        ("files/check.py", "../check.py", "outside"),
        ("tests/%02d.a", "../%02d.a", "outside"),
        ("<assets>", &"<a>".repeat(100_000), "problem.xml"),
    ] {
        lab.put(&[("p/problem.xml", &PROBLEM_XML.replace(old, new))]);
        lab.refuses("submit p p/solutions/a.py", cause);
    }
}

#[test]
fn boca_takes_limits_and_verdicts_from_its_scripts() {
    let lab = Lab::with(&[
        (
            "p/description/problem.info",
            "basename=dobro\r\nfullname=\"O dobro\"\r\ndescfile=d.txt\r\n",
        ),
        ("p/description/d.txt", "Dobre o número."),
        ("p/input/A_1", "3\n"),
        ("p/output/A_1", "6\n"),
        ("p/tests/1", "not a case"),
        (
            "p/limits/c",
            "#!/bin/sh\necho 1; echo 1; echo 64; echo 1024\n",
        ),
        (
            "p/limits/py3",
            "#!/bin/sh\necho $((3 * 4)); echo 4; echo 200; echo 1024\n",
        ),
        ("double.py", DOUBLE),
        ("padded.py", "print(6, '')"),
        ("spaced.py", SPACED),
    ]);
    let report = lab.exits("submit p double.py", 0);
    assert!(
        ["dobro", "3 s", "200 MiB"]
            .iter()
            .all(|word| report.contains(word)),
        "{report}"
    );
    assert!(lab.exits("show p", 0).contains("Dobre o número."));
    assert_eq!(lab.cases("submit p padded.py", 1), "A_1:PE");

    let compare =
        "#!/bin/sh\ncmp -s \"$1\" \"$2\" && exit 4\ndiff -b \"$1\" \"$2\" && exit 5\nexit 6\n";
    lab.put(&[("p/compare/c", compare)]);
    lab.pack("p.zip", "p");
    for (solution, status, verdict) in [
        ("double", 0, "AC"),
        ("padded", 1, "PE"),
        ("spaced", 1, "WA"),
    ] {
        assert_eq!(
            lab.cases(&format!("submit p.zip {solution}.py"), status),
            format!("A_1:{verdict}")
        );
    }
    lab.put(&[("p/run/c", "#!/bin/sh\n./interactor.exe\n")]);
    lab.refuses("submit p double.py", "interactor");
}

#[test]
fn obi_subtasks_are_groups_and_its_problems_a_contest() {
    let lab = Lab::with(&[("s.py", "print(2 * int(input()), '')")]);
    lab.doubles("obi/dobro", "sol", &[("1/1", 1), ("2/1", 2), ("10/1", 3)]);
    lab.pack("dobro.zip", "obi");
    assert_eq!(
        lab.cases("submit dobro.zip s.py", 0),
        "1/1:AC 2/1:AC 10/1:AC"
    );
    assert_eq!(
        lab.exits("submit obi/dobro s.py", 0)
            .matches("beecrowd")
            .count(),
        1
    );
    lab.doubles("obi/outro", "sol", &[("1/1", 1)]);
    lab.refuses("submit obi s.py", "obi/dobro, obi/outro");
}
