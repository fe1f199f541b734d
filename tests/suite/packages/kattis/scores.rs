//! How cases and groups are scored.

use super::{CURRENT, package, score};
use crate::packages::{Lab, SQUARE};

/// A validator that writes `files` for every output, and accepts the right ones.
fn writing(files: &[(&str, &str)]) -> String {
    format!(
        "import sys\nfor name, text in {files:?}: open(sys.argv[3] + name, 'w').write(text)\n\
         sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)"
    )
}

#[test]
fn require_pass_is_transitive() {
    let lab = package(&[
        ("p/problem.yaml", &format!("{CURRENT}type: scoring")),
        ("p/data/secret/a/test_group.yaml", "max_score: 10"),
        ("p/data/secret/b/test_group.yaml", "max_score: 20"),
        (
            "p/data/secret/c/test_group.yaml",
            "max_score: 30\nrequire_pass: secret/b",
        ),
        (
            "p/data/secret/d/test_group.yaml",
            "max_score: 40\nrequire_pass: [secret/c]",
        ),
    ]);
    lab.doubles("p/data/secret", "ans", &[("c/1", 2), ("d/1", 2)]);
    assert_eq!(score(&lab, "square.py", 1), 10.0);
}

#[test]
fn the_old_grading_keys_hold_for_every_group() {
    let yaml = "type: scoring\ngrading: {accept_score: 10, reject_score: 1, range: 0 50, on_reject: grade}";
    let lab = package(&[
        ("p/problem.yaml", yaml),
        (
            "p/data/testdata.yaml",
            "grader_flags: no_errors always_accept\naccept_score: 7",
        ),
    ]);
    assert_eq!(score(&lab, "square.py", 1), 41.0);
    assert_eq!(lab.runs("submit p double.py", 0)[0]["max_score"], 50.0);
    lab.put(&[(
        "p/data/testdata.yaml",
        "grader_flags: always_accept no_errors",
    )]);
    assert_eq!(score(&lab, "square.py", 1), 0.0);
}

#[test]
fn cases_are_judged_in_lexicographical_order() {
    let lab = Lab::with(&[
        ("p/problem.yaml", "type: scoring"),
        ("p/data/testdata.yaml", "grader_flags: always_accept"),
        ("square.py", SQUARE),
    ]);
    lab.doubles("p/data/secret", "ans", &[("1", 0), ("2", 3), ("10", 2)]);
    assert_eq!(score(&lab, "square.py", 1), 2.0);
}

#[test]
fn a_score_never_makes_a_rejected_output_right() {
    for (kind, text) in [("pass-fail", "1"), ("pass-fail", "many"), ("scoring", "1")] {
        let lab = package(&[
            (
                "p/problem.yaml",
                &format!("type: {kind}\nvalidation: custom"),
            ),
            ("p/output_validators/v.py", &writing(&[("score.txt", text)])),
        ]);
        let cases = lab.cases("submit p square.py", 1);
        assert!(cases.contains("a/1:AC secret/b/1:WA"), "{cases}");
    }
}

#[test]
fn the_scores_that_2025_forbids_are_judge_errors() {
    for (files, solution) in [
        (&[("score.txt", "1")][..], "square.py"),
        (&[("score.txt", "-1")], "double.py"),
        (&[("score_multiplier.txt", "1.5")], "double.py"),
        (
            &[("score.txt", "1"), ("score_multiplier.txt", "1")],
            "double.py",
        ),
    ] {
        let lab = package(&[
            ("p/problem.yaml", &format!("{CURRENT}type: scoring")),
            ("p/output_validator/v.py", &writing(files)),
        ]);
        let run = lab
            .juiz(&format!("submit p {solution} --format json"))
            .run();
        assert_eq!(run["verdict"], "JE", "{files:?}");
    }
}

#[test]
fn a_group_that_nothing_can_score_is_refused() {
    for (folder, text, cause) in [
        ("secret", "max_score: unbounded", "no output validator"),
        (
            "secret/a",
            "score_aggregation: sum",
            "secret/a needs a max_score",
        ),
    ] {
        let lab = package(&[
            ("p/problem.yaml", &format!("{CURRENT}type: scoring")),
            (&format!("p/data/{folder}/test_group.yaml"), text),
        ]);
        lab.refuses("submit p double.py", cause);
    }
}

#[test]
fn a_grader_that_goes_on_gives_the_worst_error() {
    for (settings, verdict) in [
        ("", "WA"),
        ("on_reject: continue", "RE"),
        ("on_reject: continue\ngrader_flags: first_error", "WA"),
    ] {
        let lab = Lab::with(&[
            ("p/problem.yaml", "limits: {time_limit: 2}"),
            ("p/data/testdata.yaml", settings),
            ("s.py", "print(1 // (2 - int(input())))"),
        ]);
        lab.doubles("p/data/secret", "ans", &[("1", 1), ("2", 2)]);
        assert_eq!(
            lab.runs("submit p s.py", 1)[0]["verdict"],
            verdict,
            "{settings}"
        );
    }
}
