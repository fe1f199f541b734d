//! What `verify` expects of a package, and what it says of it.

use std::process::Stdio;

use super::{CRASH, DOUBLE, Lab, SQUARE, Value};
use crate::common::{Ran, eventually, json, needs};

const LEGACY: &str = "name: Double\n";
const CURRENT: &str = "problem_format_version: 2025-09\n";
const BELOW_TEN: &str = "import sys\nsys.exit(42 if sys.stdin.buffer.read() in \
    [b'%d\\n' % n for n in range(10)] else 43)";
const ELF: &str = "\x7fELF and no more";

/// A Kattis package with an accepted solution. Squaring is right on `secret/easy` alone.
fn package(settings: &str) -> Lab {
    let lab = Lab::with(&[
        ("p/problem.yaml", settings),
        ("p/.timelimit", "20"),
        ("p/submissions/accepted/a.py", DOUBLE),
    ]);
    lab.doubles("p/data/secret", "ans", &[("easy/1", 2), ("hard/1", 3)]);
    lab
}

/// A solution that uses this much CPU on the easy case, and on the hard one.
fn taking(easy: f64, hard: f64) -> String {
    format!(
        "import time\nn = int(input())\n\
         while time.process_time() < ({easy} if n == 2 else {hard}): pass\nprint(2 * n)"
    )
}

fn last_line(report: &str) -> &str {
    report.lines().last().unwrap()
}

fn as_expected(runs: &Value) -> Value {
    let runs = runs.as_array().unwrap().iter();
    runs.map(|run| run["as_expected"].clone()).collect()
}

/// Asserts that each format of the saved report `r.json` says `words`.
#[track_caller]
fn every_format_says(lab: &Lab, words: &str, status: i32) {
    for format in ["human", "junit", "csv", "html"] {
        let merge = format!("merge r.json --format {format}");
        lab.juiz(&merge).exits(status).says(words);
    }
}

#[test]
fn an_interrupted_verify_counts_only_what_ran() {
    use rustix::process::{Pid, Signal, kill_process};
    let lab = package(LEGACY);
    lab.put(&[
        ("p/submissions/run_time_error/b.py", CRASH),
        (
            "p/submissions/time_limit_exceeded/c.py",
            "import time\nif input() == '3': time.sleep(600)",
        ),
        ("p/submissions/wrong_answer/d.py", SQUARE),
    ]);
    let mut command = lab.command("verify p -j 1 --time-limit 300 --save-output out -o r.json");
    let judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let last_saved = lab.path("out/p/time_limit_exceeded/c.py/secret/easy");
    eventually("the third solution has failed its first case", || {
        last_saved.exists()
    });
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let report = Ran::from(judge.wait_with_output().unwrap())
        .exits(130)
        .stdout;
    assert_eq!(
        last_line(&report),
        "solutions as expected: 2/2, solutions judged in part with nothing unexpected: 1, \
        solutions not judged: 1"
    );
    let saved: Value = serde_json::from_str(&lab.read("r.json")).unwrap();
    assert_eq!(as_expected(&saved["runs"]), json!([true, true, null, null]));
    assert_eq!(
        saved["runs"][3]["confinement"],
        saved["runs"][0]["confinement"]
    );
    every_format_says(&lab, "not judged", 130);
}

#[test]
fn some_cases_can_disprove_an_expectation_but_only_all_can_prove_it() {
    let lab = package(LEGACY);
    lab.put(&[("p/submissions/wrong_answer/w.py", SQUARE)]);
    let report = lab.exits("verify p --case secret/easy", 0);
    assert_eq!(
        last_line(&report),
        "solutions judged in part with nothing unexpected: 2"
    );
    for shard in 1..=3 {
        lab.exits(&format!("verify p --shard {shard}/3 -o {shard}.json"), 0);
    }
    lab.juiz("verify p --shard 1/3").says("1 in this shard");
    lab.juiz("verify p --shard 3/3")
        .says("nothing was verified");
    let merged = lab.exits("merge 1.json 2.json 3.json", 0);
    assert_eq!(last_line(&merged), "solutions as expected: 2/2");
    assert!(!merged.contains("shard"), "{merged}");
    let idle = lab.runs("submit p p/submissions/wrong_answer/w.py --shard 3/3", 0);
    assert_eq!(idle[0]["verdict"], "SKIP");

    lab.put(&[("p/submissions/accepted/a.py", SQUARE)]);
    let runs = lab.runs("verify p --case secret/hard", 1);
    assert_eq!(as_expected(&runs), json!([false, null]));
}

#[test]
fn fail_fast_does_not_excuse_a_wrong_solution_that_passes() {
    let lab = package(LEGACY);
    lab.put(&[("p/submissions/wrong_answer/w.py", DOUBLE)]);
    lab.exits("verify p --fail-fast", 1);
}

#[test]
fn a_problem_without_examples_is_said_to_be_unverified() {
    let lab = Lab::with(&[
        ("c/a/problem.toml", ""),
        ("c/a/solutions/accepted/a.py", DOUBLE),
        ("c/b/problem.toml", ""),
    ]);
    lab.doubles("c/a", "out", &[("1", 1)]);
    lab.doubles("c/b", "out", &[("1", 1)]);
    for problems in ["c/b", "c"] {
        let report = lab.exits(&format!("verify {problems} -o r.json"), 0);
        assert!(last_line(&report).contains("nothing was verified for b:"));
        every_format_says(&lab, "nothing was verified for b:", 0);
    }
}

#[test]
fn a_broken_problem_of_a_contest_is_still_an_error_after_merge() {
    let lab = Lab::with(&[
        ("c/a/problem.toml", ""),
        ("c/a/solutions/accepted/a.py", DOUBLE),
        ("c/b/problem.toml", "no_such_key = 1"),
    ]);
    lab.doubles("c/a", "out", &[("1", 1)]);
    let report = lab.exits("verify c --shard 1/1 -o r.json", 2);
    assert!(last_line(&report).contains("errors: 1"), "{report}");
    every_format_says(&lab, "no_such_key", 2);
}

#[test]
fn leftovers_are_passed_over() {
    let lab = package(LEGACY);
    lab.put(&[
        ("p/input_validators/v.py", BELOW_TEN),
        ("own/problem.toml", ""),
        ("own/solutions/accepted/a.py", DOUBLE),
        ("own/solutions/wrong_answer/a.out", ELF),
    ]);
    lab.doubles("own", "out", &[("1", 1)]);
    let folders = [
        "p/input_validators",
        "p/submissions/accepted",
        "own/solutions/accepted",
    ];
    for folder in folders {
        for binary in ["a.out", "a", "main", "a.exe", "a.pyc", "__pycache__/a.pyc"] {
            lab.write(&format!("{folder}/{binary}"), ELF);
        }
        for backup in ["a.py~", "a.py.bak", "a.py.orig", "#a.py#", ".a.py.swp"] {
            lab.write(&format!("{folder}/{backup}"), CRASH);
        }
    }
    let report = lab.exits("verify p own", 0);
    assert_eq!(last_line(&report), "solutions as expected: 2/2");
}

#[test]
fn a_binary_that_is_the_only_checker_is_used() {
    if !needs(&["cc"]) {
        return;
    }
    let lab = package("validation: custom");
    lab.put(&[
        ("check.c", "int main(void) { return 42; }"),
        ("p/output_validators/README", ""),
        ("p/submissions/accepted/a.py", SQUARE),
    ]);
    let mut compiler = lab.program("cc");
    compiler.args(["check.c", "-o", "p/output_validators/a.out"]);
    assert!(compiler.status().unwrap().success());
    lab.exits("verify p", 0);
}

#[test]
fn a_tag_lists_the_verdicts_that_a_submission_may_get() {
    let lab = package(LEGACY);
    let submissions = [
        (
            "mixed/1.py",
            "@EXPECTED_RESULTS@: WRONG-ANSWER",
            DOUBLE,
            false,
        ),
        (
            "mixed/2.py",
            "@expected_results@:  timelimit, Wrong_Answer */",
            SQUARE,
            true,
        ),
        ("mixed/3.py", "@EXPECTED_SCORE@: RUN-ERROR", CRASH, true),
        (
            "mixed/4/main.py",
            "@EXPECTED_RESULTS@: CORRECT,NO-OUTPUT\r",
            "",
            true,
        ),
        ("no_output/5.py", "", "pass", true),
        (
            "rejected/6.py",
            "@EXPECTED_RESULTS@: COMPILER-ERROR",
            "def",
            true,
        ),
        ("run-error/7.py", "", SQUARE, false),
        (
            "wrong_answer/8.py",
            "@EXPECTED_RESULTS@: CORRECT",
            SQUARE,
            true,
        ),
    ];
    let mut expected = vec![true];
    for (name, tag, source, is_met) in submissions {
        lab.write(
            &format!("p/submissions/{name}"),
            format!("# {tag}\n{source}"),
        );
        expected.push(is_met);
    }
    lab.put(&[
        (
            "p/submissions/mixed/open.py",
            "# @EXPECTED_RESULTS@: CHECK-MANUALLY",
        ),
        (
            "p/submissions/mixed/typo.py",
            "# @EXPECTED_RESULTS@: CORECT",
        ),
    ]);
    let ran = lab.juiz("verify p --format json").exits(1);
    let report = ran
        .says("CORECT is no verdict")
        .says("contradicts the folder")
        .json();
    assert_eq!(as_expected(&report["runs"]), json!(expected));
    assert_eq!(report["skipped"].as_array().unwrap().len(), 2);
}

#[test]
fn a_tag_can_give_a_score() {
    let lab = package(&format!("{CURRENT}type: scoring"));
    for (score, status) in [(50, 0), (60, 1)] {
        let source = format!("# @EXPECTED_SCORE@: {score}\n{SQUARE}");
        lab.write("p/submissions/mixed/half.py", source);
        lab.exits("verify p", status);
    }
}

#[test]
fn what_submissions_yaml_says_in_vain_is_warned_of() {
    let lab = package(CURRENT);
    let rules = "accepted/a.py:\n  authors: {name: A}\n  model_solution: true\n  permited: [AC]\n  \
        use_for_time_limit: false\n  secret/{, easy}/: {requird: [WA]}\n  secret/none: {permitted: [AC]}\n\
        a.py: {required: [WA]}";
    lab.put(&[("p/submissions/submissions.yaml", rules)]);
    let ran = (lab.juiz("verify p").exits(0))
        .says("accepted/a.py.permited")
        .says(".requird")
        .says("secret/none is no known key")
        .says("a.py matches no submission")
        .says("still counts for the time limit");
    assert_eq!(ran.stderr.matches("warning").count(), 5, "{}", ran.stderr);
    lab.put(&[(
        "p/submissions/submissions.yaml",
        "accepted: {use_for_time_limit: both}",
    )]);
    lab.refuses("verify p", "use_for_time_limit");
}

#[test]
fn a_limit_is_derived_from_the_cases_in_scope() {
    // With steps of 20 s, only a case that takes 2 s of CPU raises the limit above one step.
    let limits = "limits: {time_resolution: 20, time_multipliers: {ac_to_time_limit: 10}}";
    let lab = package(&format!("{CURRENT}{limits}"));
    std::fs::remove_file(lab.path("p/.timelimit")).unwrap();
    lab.write("p/submissions/other/s.py", taking(0.0, 2.1));
    for (rules, seconds) in [
        ("secret/easy: {permitted: [AC]}", 20),
        ("secret/hard: {permitted: [AC]}", 40),
        ("secret/hard: {use_for_time_limit: lower}", 40),
        (
            "secret/hard: {permitted: [AC], use_for_time_limit: false}",
            20,
        ),
    ] {
        lab.write(
            "p/submissions/submissions.yaml",
            format!("other/s.py:\n  {rules}"),
        );
        let runs = lab.runs("submit p p/submissions/accepted/a.py", 0);
        assert_eq!(
            runs[0]["setup"]["time_limit_ms"],
            f64::from(seconds * 1000),
            "{rules}"
        );
    }
}

#[test]
fn a_solution_that_must_time_out_must_do_so_by_the_margin() {
    let lab = package("limits: {time_safety_margin: 50}");
    std::fs::remove_dir_all(lab.path("p/submissions")).unwrap();
    std::fs::remove_dir_all(lab.path("p/data/secret/easy")).unwrap();
    lab.write("p/.timelimit", "0.5");
    lab.write("p/submissions/time_limit_exceeded/t.py", taking(0.0, 0.8));
    lab.exits("verify p -o r.json", 0);
    every_format_says(&lab, "should need more than 25 s", 0);

    let wide = "limits: {time_multipliers: {time_limit_to_tle: 50}}";
    lab.write("p/problem.yaml", format!("{CURRENT}{wide}"));
    lab.exits("verify p --shard 1/1 -o r.json", 0);
    every_format_says(&lab, "should need more than 25 s", 1);
    let opted_out = "time_limit_exceeded: {use_for_time_limit: false}";
    lab.write("p/submissions/submissions.yaml", opted_out);
    lab.exits("verify p", 0);

    lab.put(&[
        ("p/problem.yaml", CURRENT),
        ("p/submissions/submissions.yaml", ""),
        ("p/submissions/time_limit_exceeded/t.py", "while True: pass"),
    ]);
    assert_eq!(
        last_line(&lab.exits("verify p", 0)),
        "solutions as expected: 1/1"
    );
}

#[test]
fn validators_are_put_to_the_packages_tests() {
    let lab = package(CURRENT);
    lab.put(&[
        ("p/input_validators/v.py", BELOW_TEN),
        ("p/data/invalid_input/large.in", "10\n"),
        ("p/data/invalid_inputs/crlf.in", "1\r\n"),
        ("p/data/bad/word.in", "one\n"),
        ("p/data/invalid_output/1.out", "2.01\n"),
        ("p/data/valid_output/near/1.out", "2.01\n"),
        (
            "p/data/valid_output/test_group.yaml",
            "output_validator_args: [float_tolerance, '0.1']",
        ),
    ]);
    lab.doubles(
        "p/data",
        "ans",
        &[("invalid_output/1", 1), ("valid_output/near/1", 1)],
    );
    assert_eq!(
        last_line(&lab.exits("verify p", 0)),
        "solutions as expected: 1/1, validator tests passed: 5/5"
    );
    for (file, wrong, words) in [
        (
            "invalid_input/large.in",
            "9\n",
            "No input validator refuses",
        ),
        ("invalid_output/1.out", "2\n", "should be rejected"),
        ("invalid_output/1.in", "10\n", "Its input should be valid"),
        ("valid_output/near/1.out", "3\n", "should be accepted"),
        ("valid_output/test_group.yaml", "[", "test_group.yaml"),
    ] {
        let file = format!("p/data/{file}");
        let right = lab.read(&file);
        lab.write(&file, wrong);
        let report = lab.exits("verify p --shard 1/1 -o r.json", 1);
        assert!(last_line(&report).ends_with("passed: 4/5"), "{report}");
        every_format_says(&lab, words, 1);
        lab.exits("submit p p/submissions/accepted/a.py", 0);
        lab.write(&file, right);
    }
}

#[test]
fn a_checker_that_crashes_has_not_rejected_an_invalid_output() {
    let lab = package(CURRENT);
    let checker = "import sys\nsys.exit(42 if int(input()) % 2 == 0 else 43)";
    lab.put(&[("p/output_validator/check.py", checker)]);
    lab.doubles("p/data/invalid_output", "ans", &[("1", 1)]);
    for (output, status) in [("3\n", 0), ("4\n", 1), ("four\n", 1)] {
        lab.write("p/data/invalid_output/1.out", output);
        lab.exits("verify p", status);
    }
}

#[test]
fn a_validator_gets_a_cases_arguments_once() {
    let lab = package(CURRENT);
    let validator = "import sys\nsys.exit(42 if sys.argv[1:] == ['--max', '9', 'fast'] else 43)";
    let settings = "args: [fast]\ninput_validator_args: [--max, '9']";
    lab.put(&[
        ("p/input_validators/v.py", validator),
        ("p/data/secret/test_group.yaml", settings),
    ]);
    lab.exits("verify p", 0);
}

#[test]
fn a_partly_right_case_is_accepted_for_the_rules_on_cases_alone() {
    let lab = package(LEGACY);
    lab.put(&[("p/submissions/accepted/a.py", SQUARE)]);
    let mut report = lab
        .juiz("verify p --shard 1/1 --format json")
        .exits(1)
        .json();
    report["runs"][0]["cases"][1]["credit"] = json!(0.5);
    for (requirement, status) in [
        (json!({"permitted": ["AC"]}), 0),
        (json!({"required": ["WA"]}), 1),
        (json!({"verdict": "WA"}), 0),
    ] {
        report["runs"][0]["rules"] = json!([{"requirement": requirement}]);
        lab.write("r.json", report.to_string());
        lab.exits("merge r.json", status);
    }
}
