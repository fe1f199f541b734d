//! Kattis packages, with expectations worked out from the format's specification.

mod contests;
mod domjudge;
mod keys;
mod scores;

use super::{CRASH, DOUBLE, Lab, SPACED, SQUARE};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n";

/// Squaring is right for 0 and 2: in the sample, all of group `a`, and the last two of group `b`.
fn package(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(&[
        ("double.py", DOUBLE),
        ("square.py", SQUARE),
        ("p/.timelimit", "2\n"),
    ]);
    let cases = [
        ("sample/1", 2),
        ("secret/a/1", 0),
        ("secret/b/1", 3),
        ("secret/b/2", 2),
        ("secret/b/3", 0),
    ];
    lab.doubles("p/data", "ans", &cases);
    lab.put(files);
    lab
}

fn score(lab: &Lab, solution: &str, status: i32) -> f64 {
    lab.runs(&format!("submit p {solution}"), status)[0]["score"]
        .as_f64()
        .unwrap()
}

/// What a command that must exit with `status` wrote to stderr.
#[track_caller]
fn warnings(lab: &Lab, arguments: &str, status: i32) -> String {
    lab.juiz(arguments).exits(status).stderr
}

/// An output validator that accepts every output.
const ACCEPT_ALL: &str = "import sys\nsys.exit(42)";

#[test]
fn the_default_validator_takes_flags_from_the_problem_the_group_and_the_case() {
    let lab = package(&[
        ("p/problem.yaml", "name: Dobro\nfuture_key: 1\n"),
        ("p/data/sample/1.out", "not the answer"),
        ("p/data/invalid_input/1.in", "x"),
        (
            "p/data/secret/b/testdata.yaml",
            "output_validator_flags: space_change_sensitive",
        ),
        (
            "p/data/secret/b/3.yaml",
            "output_validator_args: [float_tolerance, 1e-3]",
        ),
        ("p/data/secret/b/3.ans", "0.0001\n"),
        ("s.py", SPACED),
    ]);
    lab.pack("p.kpp", "p");
    for problem in ["p", "p.kpp"] {
        let cases = lab.cases(&format!("submit {problem} s.py"), 1);
        assert_eq!(
            cases,
            "sample/1:AC secret/a/1:AC secret/b/1:PE secret/b/2:PE secret/b/3:AC"
        );
    }
}

#[test]
fn the_legacy_grader_breaks_sums_and_ignores_the_sample() {
    let lab = package(&[
        ("p/problem.yaml", "type: scoring"),
        (
            "p/data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        ),
        (
            "p/data/secret/testdata.yaml",
            "grader_flags: accept_if_any_accepted",
        ),
        (
            "p/data/secret/a/testdata.yaml",
            "accept_score: 40\ngrader_flags: min",
        ),
        (
            "p/data/secret/b/testdata.yaml",
            "accept_score: 60\ngrader_flags: min\non_reject: break",
        ),
        ("p/submissions/accepted/a.py", DOUBLE),
        ("p/submissions/partially_accepted/b.py", SQUARE),
    ]);
    assert_eq!(
        (score(&lab, "double.py", 0), score(&lab, "square.py", 1)),
        (100.0, 40.0)
    );
    assert!(
        lab.cases("submit p square.py", 1)
            .ends_with("b/1:WA secret/b/2:SKIP secret/b/3:SKIP")
    );
    lab.exits("verify p", 0);
    lab.put(&[("p/submissions/partially_accepted/b.py", DOUBLE)]);
    lab.exits("verify p", 1);
}

#[test]
fn groups_of_2025_aggregate_and_depend_on_one_another() {
    let lab = package(&[
        ("p/problem.yaml", &format!("{CURRENT}type: [scoring]")),
        ("p/data/secret/a/test_group.yaml", "max_score: 40"),
        (
            "p/data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
    ]);
    assert_eq!(
        (score(&lab, "double.py", 0), score(&lab, "square.py", 1)),
        (100.0, 80.0)
    );
    lab.put(&[("p/data/secret/a/1.ans", "1\n")]);
    assert_eq!(score(&lab, "double.py", 1), 0.0);
}

#[test]
fn a_custom_validator_gets_constants_and_arguments_and_gives_scores() {
    let validator = "import sys\nassert sys.argv[4:] in ([], ['n', '007', '2'])\n\
        if sys.argv[4:]: open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.25')\n\
        sys.exit(42 if int(input()) == {{k}} * int(open(sys.argv[1]).read()) else 43)";
    let lab = package(&[
        (
            "p/problem.yaml",
            &format!("{CURRENT}type: scoring\nconstants: {{k: 2}}"),
        ),
        ("p/output_validator/check.py", validator),
        (
            "p/data/secret/test_group.yaml",
            "output_validator_args: [n, 007, '{{k.value}}']",
        ),
    ]);
    assert_eq!(score(&lab, "double.py", 0), 25.0);
}

#[test]
fn a_solution_gets_its_arguments_and_files() {
    let lab = Lab::with(&[
        ("p/problem.yaml", CURRENT),
        ("p/include/python3/given.py", "WORD = 'a'"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "A B C\n"),
        ("p/data/secret/1.yaml", "args: [b]"),
        ("p/data/secret/1.files/x.in", "c"),
        (
            "s.py",
            "import given, sys\nprint(given.WORD, sys.argv[1], open('x.in').read())",
        ),
    ]);
    assert_eq!(lab.cases("submit p s.py", 0), "secret/1:AC");
}

#[test]
fn submissions_are_held_to_their_folders_and_to_submissions_yaml() {
    let wrong_then_crash = "n = int(input())\nassert n\nprint(n * n)";
    let validator = "import sys\nsys.exit(42 if int(input()) < int((sys.argv + [9])[1]) else 43)";
    let lab = package(&[
        ("p/problem.yaml", ""),
        ("p/input_validators/small.py", validator),
        ("p/input_validators/grammar.ctd", "INT(0, 9) NEWLINE"),
        ("p/submissions/accepted/a.py", DOUBLE),
        ("p/submissions/accepted/a.cob", "STOP RUN."),
        ("p/submissions/run_time_error/mixed.py", wrong_then_crash),
        ("p/submissions/wrong_answer/w.py", SQUARE),
    ]);
    let report = lab.exits("verify p", 0);
    assert!(
        report.contains("grammar.ctd") && report.contains("a.cob"),
        "{report}"
    );
    // A wrong answer in `run_time_error` is allowed only by the legacy format.
    lab.put(&[("p/problem.yaml", CURRENT)]);
    lab.exits("verify p", 1);
    lab.put(&[("p/submissions/run_time_error/mixed.py", CRASH)]);
    for (rules, status) in [
        (
            "wrong_answer/*:\n  authors: A\n  secret/a: {permitted: [AC]}\n  secret/b: {required: [WA]}",
            0,
        ),
        ("'*/{w,x}.py':\n  secret/b: {permitted: [AC]}", 1),
        ("wrong_answer: {required: [TLE]}", 1),
    ] {
        lab.put(&[("p/submissions/submissions.yaml", rules)]);
        lab.exits("verify p", status);
    }
    lab.put(&[("p/submissions/submissions.yaml", "")]);
    lab.put(&[(
        "p/data/secret/b/test_group.yaml",
        "input_validator_args: {small: ['3']}",
    )]);
    lab.exits("verify p", 1);
}

#[test]
fn an_unstated_time_limit_comes_from_the_accepted_submissions() {
    let slow = format!("import time\nwhile time.process_time() < 0.25: pass\n{DOUBLE}");
    let lab = Lab::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_resolution: 7}",
        ),
        ("p/submissions/accepted/a.py", &slow),
        ("s.py", DOUBLE),
    ]);
    lab.doubles("p/data", "ans", &[("secret/1", 1)]);
    assert!(lab.exits("submit p s.py", 0).contains("7 s"));
}

#[test]
fn what_cannot_be_judged_as_asked_is_named() {
    for (file, text, cause) in [
        (
            "problem.yaml",
            "name: x\nlimits:\n  memory: [1\n",
            "problem.yaml: line 3",
        ),
        (
            "problem.yaml",
            "name: x\nlimits:\n  memory: lots\n",
            "problem.yaml: line 3",
        ),
        ("problem.yaml", "limits: {memory: 0}", "not a size"),
        ("problem.yaml", "problem_format_version: 2099-01", "2099-01"),
        (
            "problem.yaml",
            "type: [pass-fail, multi-pass]",
            "multi-pass",
        ),
        ("problem.yaml", "type: submit-answer", "submit-answer"),
        (
            "problem.yaml",
            "type: scoring\ngrading: {objective: min}",
            "objective: min",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "output_validators is missing",
        ),
        ("problem.yaml", "validator_flags: fuzzy", "fuzzy"),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "followed by a number",
        ),
        ("static_validator/v.py", "", "static validator"),
        (
            "data/secret/testdata.yaml",
            "grading: custom",
            "custom grader",
        ),
        (
            "submissions/submissions.yaml",
            "accepted:\n  permitted: [OK]",
            "submissions.yaml: line 2",
        ),
    ] {
        package(&[(&format!("p/{file}"), text)]).refuses("submit p double.py", cause);
    }
}
