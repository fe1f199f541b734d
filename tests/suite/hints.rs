//! Every row of the tables of hints, on a program that makes its mistake.
//!
//! `tests/fixtures/hints/TABLE/ROW.EXT`, or `ROW.VARIANT.EXT`, is such a program. Its last lines are
//! comments that give its cases, as `input: 1 2\n` and `answer: 3\n`; with none, the case is that
//! one, as it always is in `errors`. The line at fault ends in the comment `here`. A program called
//! `none.VARIANT.EXT` fails too, but must get no hint.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::common::{Lab, Value, needs, repository};

fn programs(table: &str) -> Vec<PathBuf> {
    let folder = std::fs::read_dir(repository(&format!("tests/fixtures/hints/{table}"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some()).collect()
}

fn row_of(program: &Path) -> &str {
    program
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .split('.')
        .next()
        .unwrap()
}

/// The texts of the comments that start with `key`.
fn stated(source: &str, key: &str) -> Vec<String> {
    let comments = source
        .lines()
        .filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("# ")));
    let texts = comments.filter_map(|comment| comment.strip_prefix(key));
    texts.map(|text| text.replace("\\n", "\n")).collect()
}

const USUAL_CASE: (&str, &str) = ("1 2\n", "3\n");

fn submitted(name: &str, source: &str, hints: &str) -> Value {
    let (inputs, answers) = (stated(source, "input: "), stated(source, "answer: "));
    let texts = inputs.iter().zip(&answers);
    let mut cases: Vec<_> = texts.map(|(input, answer)| (&**input, &**answer)).collect();
    if cases.is_empty() {
        cases.push(USUAL_CASE);
    }
    let lab = Lab::with_cases(&cases);
    lab.write("problems/p/problem.toml", format!("hints = '{hints}'\n"));
    lab.submit(name, source, "--time-limit 6")
}

/// Before it blames a source, a judge tries the compiler on a trivial one. That doubles the cost of
/// a slow compiler, unless the sources are one class.
fn graded(name: &str, sources: &[String]) -> Vec<Value> {
    let lab = Lab::with_cases(&[USUAL_CASE]);
    for (number, source) in (100..).zip(sources) {
        lab.write(&format!("class/student{number}/{name}"), source);
    }
    let report = lab
        .juiz("grade p class --time-limit 6 --format json")
        .json();
    report["runs"].as_array().unwrap().clone()
}

/// What is wrong with the report on a program, if anything is.
fn fault(program: &Path, source: &str, run: &Value) -> Option<String> {
    let hint = &run["hints"][0];
    let marked = source
        .lines()
        .position(|line| line.ends_with("// here") || line.ends_with("# here"));
    let is_right = match row_of(program) {
        "none" => hint.is_null(),
        row => hint["name"] == row && marked.is_none_or(|index| hint["place"]["line"] == index + 1),
    };
    (!is_right || run["verdict"] == "AC")
        .then(|| format!("{}: {} {}", program.display(), run["verdict"], run["hints"]))
}

fn check(table: &str, extension: &str, tool: &str) {
    if !needs(&[tool]) {
        return;
    }
    let mut programs = programs(table);
    programs.retain(|path| path.extension().unwrap() == extension);
    let name = format!("Main.{extension}");
    let sources = Vec::from_iter(
        programs
            .iter()
            .map(|path| std::fs::read_to_string(path).unwrap()),
    );
    let runs = match (table, extension) {
        ("errors", "java" | "cpp") => graded(&name, &sources),
        _ => Vec::from_iter(
            sources
                .iter()
                .map(|source| submitted(&name, source, "mend")),
        ),
    };
    // A mend is the better hint, so a row that needs none may show only where none is offered.
    let fault = |at: usize| {
        let found = fault(&programs[at], &sources[at], &runs[at])?;
        let is_mended = runs[at]["hints"][0]["edits"].is_array();
        match is_mended {
            true => fault(
                &programs[at],
                &sources[at],
                &submitted(&name, &sources[at], "line"),
            )
            .and(Some(found)),
            false => Some(found),
        }
    };
    let faults: Vec<_> = (0..programs.len()).filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! tables {
    ($($table:ident)*) => {$(
        mod $table {
            use super::*;

            const TABLE: &str = stringify!($table);

            #[test]
            fn every_row_has_a_program() {
                let text = std::fs::read_to_string(repository(&format!("src/explain/hints/{TABLE}.toml"))).unwrap();
                let names = text.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
                let programs = programs(TABLE);
                let tested = programs.iter().map(|program| row_of(program)).filter(|row| *row != "none");
                assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(tested));
            }

            #[test]
            fn c() {
                check(TABLE, "c", "gcc");
            }

            #[test]
            fn cpp() {
                check(TABLE, "cpp", "g++");
            }

            #[test]
            fn python() {
                check(TABLE, "py", "python3");
            }

            #[test]
            fn java() {
                check(TABLE, "java", "javac");
            }

            #[test]
            fn javascript() {
                check(TABLE, "js", "node");
            }
        }
    )*};
}

tables!(errors warnings runs);
