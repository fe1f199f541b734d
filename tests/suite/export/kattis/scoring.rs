//! Subtasks, and the folders that they put the examples in.

use super::{
    doubling, examples, export, export_to, files_below, judged, right_except, verifyproblem,
};
use crate::common::{Lab, needs};

const CASES: [(&str, u32); 6] = [
    ("sample/1", 1),
    ("small/1", 2),
    ("small/2", 3),
    ("large/1", 200),
    ("huge/1", 3000),
    ("loose", 4),
];

const BOUNDED: &str = "import sys
sys.exit(int(input()) > int(sys.argv[1]) if sys.argv[1:] else 0)
";

fn subtasks() -> Lab {
    let settings = r#"
validator = { source = "validator.py", protocol = "testlib" }
[points]
small = 20
large = 30
huge = 50
[groups.small]
validator_args = ["9"]
[groups.large]
requires = ["small"]
[groups.huge]
requires = ["large"]
[expected_scores]
"partially_accepted/no_huge.py" = 50
"#;
    let lab = doubling(settings, &CASES);
    lab.write("p/validator.py", BOUNDED)
        .write(
            "p/solutions/partially_accepted/no_huge.py",
            right_except("{3000: 0}"),
        )
        .write(
            "p/solutions/wrong_answer/no_large.py",
            right_except("{200: 0}"),
        )
        .write(
            "p/solutions/wrong_answer/no_small.py",
            right_except("{3: 0, 4: 0}"),
        );
    lab
}

#[test]
fn a_subtask_earns_nothing_unless_those_that_it_requires_pass() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = subtasks();
    export(&lab, "./p");
    let exported = examples(&lab, "out.zip");
    let scores = ["double", "no_huge", "no_large", "no_small"].map(|name| exported[name].1);
    assert_eq!(scores, [100.0, 50.0, 20.0, 0.0]);
    assert_eq!(exported, examples(&lab, "./p"));
    assert!(
        lab.read("out/submissions/submissions.yaml")
            .contains("  score: 50\n")
    );
    if let Some(ran) = verifyproblem(&lab, &["--fixed_timelim", "10"]) {
        ran.says("partially_accepted/no_huge.py (Python 3 (w/PyPy3)) OK: AC (50)")
            .says("partially_accepted/no_large.py (Python 3 (w/PyPy3)) OK: AC (20)")
            .says("wrong_answer/no_small.py (Python 3 (w/PyPy3)) OK: WA");
    }
}

#[test]
fn a_group_keeps_its_validator_arguments() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = subtasks();
    lab.write("p/small/2.in", "10\n")
        .write("p/small/2.out", "20\n");
    for target in ["kattis", "bapctools"] {
        export_to(&lab, "./p", target);
        let ran = lab.juiz("verify out.zip").exits(1).says("small/2: ");
        assert!(!ran.stdout.contains("large/1: "), "{ran:?}");
    }
}

#[test]
fn bapctools_gets_a_pass_fail_package_and_a_warning() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = subtasks();
    export_to(&lab, "./p", "bapctools").says("BAPCtools reads no points");
    let metadata = lab.read("out/problem.yaml");
    assert!(metadata.starts_with("problem_format_version: 2025-09\n"));
    assert!(!metadata.contains("scoring"));
    assert!(files_below(&lab, "submissions").contains(&"wrong_answer/no_huge.py".to_owned()));
    assert_eq!(examples(&lab, "out.zip")["no_huge"].0, "WA");
}

#[test]
fn partial_credit_and_points_for_the_samples_are_kept() {
    if !needs(&["python3"]) {
        return;
    }
    let settings = "partial_credit = true\npe_credit = 0.5\n[points]\nsample = 20\nsecret = 80";
    let cases = [
        ("sample/1", 1),
        ("secret/1", 2),
        ("secret/2", 3),
        ("secret/3", 4),
    ];
    let lab = doubling(settings, &cases);
    lab.write("p/solutions/wrong_answer/one.py", right_except("{3: 0}"));
    export(&lab, "./p").says("the export loses pe_credit");
    assert_eq!(examples(&lab, "out.zip")["one"], ("WA".into(), 73.333333));
    assert_eq!(
        judged(&lab, "out.zip", &right_except("{1: 0}")),
        ("WA".into(), 80.0)
    );
    if let Some(ran) = verifyproblem(&lab, &["--fixed_timelim", "10"]) {
        ran.says("OK: AC (73)");
    }
}

#[test]
fn examples_that_no_folder_takes_are_left_out_and_keep_their_verdicts() {
    if !needs(&["python3"]) {
        return;
    }
    let (floods, broken) = ("print('x' * (2 << 20))\n", "def (\n");
    let lab = doubling("output_limit = 1", &CASES[..2]);
    lab.write("p/solutions/output_limit_exceeded/floods.py", floods)
        .write("p/solutions/compile_error/broken.py", broken);
    export(&lab, "./p")
        .says("floods.py is left out: the format's tools allow no example that gets OLE")
        .says("broken.py is left out: the format's tools allow no example that gets CE");
    assert_eq!(files_below(&lab, "submissions"), ["accepted/double.py"]);
    assert_eq!(judged(&lab, "out.zip", floods).0, "OLE");
    assert_eq!(judged(&lab, "out.zip", broken).0, "CE");
}
