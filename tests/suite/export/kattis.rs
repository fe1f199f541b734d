//! `--to kattis` and `--to bapctools`

mod built_in;
mod checkers;
mod contents;
mod domjudge;
mod foreign;
mod refusals;
mod scoring;

use std::collections::BTreeMap;
use std::path::Path;

use crate::common::{Lab, Ran, needs, repository, skip};

const DOUBLE: &str = "print(2 * int(input()))\n";

/// A problem `p` that asks for twice a number, with a case for each name and number.
fn doubling(settings: &str, cases: &[(&str, u32)]) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.toml", format!("time_limit = 10\n{settings}\n"))
        .write("p/solutions/accepted/double.py", DOUBLE);
    for (name, number) in cases {
        lab.write(&format!("p/{name}.in"), format!("{number}\n"))
            .write(&format!("p/{name}.out"), format!("{}\n", 2 * number));
    }
    lab
}

/// A solution that is right but for the inputs that `outputs`, a Python dictionary, answers.
fn right_except(outputs: &str) -> String {
    format!("n = int(input())\nprint({outputs}.get(n, 2 * n))\n")
}

/// Exports a problem to `out.zip`, and unpacks that into `out`.
#[track_caller]
fn export_to(lab: &Lab, problem: &str, target: &str) -> Ran {
    let command = format!("export {problem} --to {target} --output out.zip");
    let ran = lab.juiz(&command).exits(0);
    let _ = std::fs::remove_dir_all(lab.path("out"));
    let zip = std::fs::File::open(lab.path("out.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(zip).unwrap();
    archive.extract(lab.path("out")).unwrap();
    ran
}

#[track_caller]
fn export(lab: &Lab, problem: &str) -> Ran {
    export_to(lab, problem, "kattis")
}

/// The paths of the files below a folder of the export, in order.
fn files_below(lab: &Lab, folder: &str) -> Vec<String> {
    let top = lab.path("out").join(folder);
    let entries = walkdir::WalkDir::new(&top).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.is_file())
        .map(|path| path.strip_prefix(&top).unwrap().display().to_string())
        .collect()
}

/// The verdict and the score of a solution.
#[track_caller]
fn judged(lab: &Lab, problem: &str, solution: &str) -> (String, f64) {
    let run = lab.write("a.py", solution);
    let run = run
        .juiz(&format!("submit {problem} a.py --format json"))
        .run();
    let verdict = run["verdict"].as_str().unwrap().to_owned();
    (verdict, run["score"].as_f64().unwrap())
}

/// The verdict and the score of each example, by its name up to the first dot. They must all be as
/// the problem expects.
#[track_caller]
fn examples(lab: &Lab, problem: &str) -> BTreeMap<String, (String, f64)> {
    let report = lab
        .juiz(&format!("verify {problem} --all --format json"))
        .exits(0)
        .json();
    let runs = report["runs"].as_array().unwrap().iter();
    runs.map(|run| {
        let file = run["solution"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap();
        let name = file.split('.').next().unwrap().to_owned();
        let verdict = run["verdict"].as_str().unwrap().to_owned();
        (name, (verdict, run["score"].as_f64().unwrap()))
    })
    .collect()
}

/// What problemtools says of the export, which must be no error. It is `None` if the test is
/// skipped. The statements are left out, because they need all of TeX.
#[track_caller]
fn verifyproblem(lab: &Lab, flags: &[&str]) -> Option<Ran> {
    let program = repository("target/problemtools/bin/verifyproblem");
    if !Path::new(&program).exists() {
        skip("problemtools is not in target/problemtools, where .ci/run installs it");
        return None;
    }
    // problemtools runs Python solutions with PyPy.
    if !needs(&["pypy3"]) {
        return None;
    }
    let mut command = lab.program(program);
    command.arg("out").args(flags);
    command.args([
        "--parts",
        "config",
        "validators",
        "graders",
        "data",
        "submissions",
    ]);
    let ran = Ran::from(command.output().unwrap());
    Some(ran.exits(0).says("out tested: 0 errors"))
}
