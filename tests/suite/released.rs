//! Files that users stored with an earlier release still open.

use crate::common::*;

/// A lab that holds a copy of the workspace which `juiz new` and `juiz add` wrote at 597ba31.
fn stored_workspace() -> Lab {
    copy_of("tests/fixtures/597ba31/workspace")
}

fn copy_of(fixture: &str) -> Lab {
    let lab = Lab::new();
    let root = repository(fixture);
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            lab.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    lab
}

#[test]
fn a_problem_and_its_cases_open_whole() {
    let report = stored_workspace()
        .juiz("verify soma --format json")
        .exits(0)
        .json();
    let runs = report["runs"].as_array().unwrap();
    assert_eq!(
        runs.iter().map(verdicts).collect::<Vec<_>>(),
        ["AC AC AC AC", "AC AC WA AC"]
    );
    assert_eq!(runs[0]["setup"]["memory_limit_kib"], 256 * 1024);
}

/// That release's whole table, used as the user's own, sets every key that it knew.
#[test]
fn a_table_of_languages_still_builds_programs() {
    let lab = stored_workspace();
    let table = std::fs::read(repository("tests/fixtures/597ba31/languages.toml")).unwrap();
    lab.write("../config/juiz/languages.toml", table);
    lab.juiz("test soma").exits(0);
    for (tool, name, source) in [
        ("python3", "a.py", "print(sum(map(int, input().split())))"),
        (
            "javac",
            "A.java",
            "class A { public static void main(String[] a) { var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }",
        ),
        (
            "node",
            "a.js",
            "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b)",
        ),
        (
            "kotlinc",
            "a.kt",
            "fun main() = println(readLine()!!.split(' ').map { it.toLong() }.sum())",
        ),
        ("ruby", "a.rb", "puts gets.split.sum(&:to_i)"),
    ] {
        if needs(&[tool]) {
            lab.write(name, source)
                .juiz(&format!("submit soma {name} --time-limit 20"))
                .exits(0);
        }
    }
}

/// If a digest in the record were worked out in another way, every case would seem edited or stale.
#[test]
fn a_record_of_generated_cases_still_accounts_for_them() {
    let lab = copy_of("tests/fixtures/generated-1");
    let record = lab.read(".generated.json");
    lab.juiz("generate .")
        .exits(0)
        .says("0 generated, 2 unchanged");
    assert_eq!(lab.read(".generated.json"), record);
}

/// Ana is right, Bia sent a PDF, Caio's program does not compile, and Davi is only on the roster.
#[test]
fn a_class_s_report_gets_the_three_states() {
    let report = copy_of("tests/fixtures/eeaed2a")
        .juiz("merge class.json --format json")
        .exits(0)
        .json();
    let state = |run: &Value| json!([run["verdict"], run["score"], run["submitted"]]);
    let states = Vec::from_iter(report["runs"].as_array().unwrap().iter().map(state));
    let expected = json!([
        ["AC", 100, true],
        ["SKIP", null, true],
        ["CE", 0, true],
        ["SKIP", 0, false]
    ]);
    assert_eq!(json!(states), expected);
}

#[test]
fn a_kit_still_judges_its_samples() {
    let lab = copy_of("tests/fixtures/eeaed2a");
    lab.write("right.sh", "read n; echo $((2 * n))\n")
        .write("wrong.sh", "echo 0\n");
    lab.juiz("submit kit.zip right.sh").exits(0);
    lab.juiz("submit kit.zip wrong.sh").exits(1);
}
