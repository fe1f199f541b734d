//! GitHub Classroom's `autograding.json`.

use super::*;
use crate::common::json;

fn lab_with(tests: Value) -> Lab {
    let file = json!({ "tests": tests }).to_string();
    Lab::with(&[
        ("p/.github/classroom/autograding.json", &file),
        ("p/sol.sh", "echo ignored >&2; cat \"$@\"\n"),
    ])
}

#[test]
fn input_and_output_tests_earn_their_points() {
    let lab = lab_with(json!([
        { "name": "part", "run": "./m", "input": "Name? Hi, Ana", "output": "Hi,", "points": 1 },
        { "name": "exact", "run": "./m", "input": " a\nb\n\n", "output": "a\r\nb",
          "comparison": "exact", "points": "2" },
        { "name": "inexact", "run": "./m", "input": "a b", "output": "a",
          "comparison": "exact", "points": 4 },
        { "name": "regex", "run": "./m", "input": "n = 12\n", "output": "=\\s\\d+$",
          "comparison": "regex", "points": null },
        { "name": "status", "run": "./m - missing", "input": "a", "output": "a", "points": 8 },
        { "name": "file", "run": "cc m.c -o m && ./m < data.txt", "output": "data", "points": 16 },
    ]));
    lab.write("p/data.txt", "data\n");
    assert_eq!(
        lab.cases("submit p/sol.sh", 1),
        "part:AC exact:AC inexact:WA regex:AC status:RE file:AC"
    );
    let run = &lab.runs("submit p/.github/classroom/autograding.json p/sol.sh", 1)[0];
    assert_eq!(
        (run["score"].as_f64(), run["max_score"].as_f64()),
        (Some(19.0), Some(31.0))
    );
}

#[test]
fn setup_is_never_run_and_timeouts_are_in_minutes() {
    let lab = lab_with(json!([
        { "setup": "touch ran", "run": "./m", "input": "a", "output": "a", "timeout": 2 },
    ]));
    lab.pack("p.zip", "p");
    for problem in ["p", "p.zip"] {
        let ran = lab.juiz(&format!("submit {problem} p/sol.sh")).exits(0);
        ran.says("does not run `touch ran`").says("120 s, ");
    }
    assert!(!lab.path("ran").exists() && !lab.path("p/ran").exists());
}

#[test]
fn a_file_in_the_arguments_must_be_among_the_cases_files() {
    let lab = lab_with(json!([{ "name": "t", "run": "./m data.txt", "output": "data" }]));
    lab.write("p/data.txt", "data\n");
    lab.refuses("list p", "copy it into p/t.files");
    lab.write("p/t.files/data.txt", "data\n");
    assert_eq!(lab.cases("submit p p/sol.sh", 0), "t:AC");
}

#[test]
fn other_tests_are_refused_by_name() {
    for (mut test, cause) in [
        (json!({ "run": "pytest" }), "it only runs `pytest`"),
        (
            json!({ "run": "make test", "output": "ok" }),
            "`make test` ",
        ),
        (
            json!({ "run": "./other", "output": "a" }),
            "it runs other and the first test runs m",
        ),
        (
            json!({ "run": "./m < ../x", "output": "a" }),
            "refused whole",
        ),
        (
            json!({ "run": "./m", "output": "a", "comparison": "like" }),
            "\"like\" is not",
        ),
        (
            json!({ "run": "./m", "output": "(?=a)", "comparison": "regex" }),
            "the regular expression",
        ),
    ] {
        test["name"] = "second".into();
        let lab = lab_with(json!([{ "run": "./m", "output": "a" }, test]));
        lab.refuses("list p", &format!("test 2 (\"second\"): {cause}"));
    }
}
