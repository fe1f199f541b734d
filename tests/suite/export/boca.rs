//! `--to boca`

mod autojudge;
mod checkers;
mod package;
mod solutions;

use crate::common::{Lab, Ran};
use autojudge::Autojudge;

/// A problem whose one case asks for 3, with these settings.
fn problem(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.toml", settings)
        .write("p/secret/1.in", "1 2\n")
        .write("p/secret/1.out", "3\n");
    lab
}

fn export(lab: &Lab) -> Ran {
    lab.juiz("export p --to boca --output p.zip")
}

/// A C program with this body.
fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} return 0; }}\n")
}

fn verdict_by_juiz(lab: &Lab, problem: &str, file: &str) -> String {
    let ran = lab.juiz(&format!("submit {problem} {file} --format json"));
    ran.run()["verdict"].as_str().unwrap().to_owned()
}

/// Exports the problem `p`, and loads it as BOCA does: once, for all of its runs.
#[track_caller]
fn exported(lab: &Lab) -> Autojudge<'_> {
    export(lab).exits(0);
    Autojudge::load(lab, "p.zip")
}
