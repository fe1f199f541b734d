//! The checkers, as two shell functions.
//!
//! BOCA gives a compare script no other file of the package. So the compile script holds the
//! checkers' sources, and builds each in a numbered folder within `checker/`.

use std::path::Path;

use super::shell;
use crate::author::export::comparison;
use crate::base::fileset::Files;
use crate::base::model::{Case, Comparison, Package, Protocol, Tool};
use crate::base::words::{Result, say};
use crate::build::{Purpose, Staged};
use crate::judge::Judge;

pub struct Checkers {
    /// The function `build_checkers`, for the compile script.
    pub build: String,
    /// The function `check_case`, for the compare script.
    pub calls: String,
}

/// One program that judges an output.
struct Checker {
    /// The commands that unpack and build it, within `checker/`.
    steps: Vec<String>,
    /// The line of the compare script that runs it, without the arguments that a case adds.
    call: String,
}

impl Checkers {
    pub fn of(package: &Package, judge: &Judge) -> Result<Self> {
        let mut checkers = Vec::new();
        for tool in &package.tools.checkers {
            let staged = judge.toolbox(package).stage(&tool.source, Purpose::Tool)?;
            let staged = staged.ok_or_else(|| say::foreign_language(&tool.source.label))?;
            checkers.push(Checker::of_tool(checkers.len() + 1, tool, &staged)?);
        }
        let mut comparisons = Vec::new();
        let mut calls = Vec::new();
        for case in &package.cases {
            if !package.tools.checkers.is_empty() {
                calls.push(calls_of_tools(package, case, &checkers)?);
                continue;
            }
            let comparison = case
                .options()
                .comparison
                .unwrap_or(package.terms.comparison);
            let known = comparisons.iter().position(|other| *other == comparison);
            let position = known.unwrap_or(comparisons.len());
            if known.is_none() {
                comparisons.push(comparison);
                checkers.push(Checker::of_comparison(position + 1, comparison));
            }
            calls.push(vec![checkers[position].call.clone()]);
        }
        let steps: Vec<_> = checkers.into_iter().flat_map(|one| one.steps).collect();
        Ok(Self {
            build: format!("build_checkers() {{\n    {}\n}}\n", steps.join(" &&\n    ")),
            calls: check_case(&calls),
        })
    }
}

fn calls_of_tools(package: &Package, case: &Case, checkers: &[Checker]) -> Result<Vec<String>> {
    // A checker that gives points accepts a case by giving all that the case is worth.
    let full_marks = match package.worth_of(case) {
        Some(worth) => format!("full_marks='x >= {worth:e}'"),
        None => "full_marks='x == 1 || x >= 100'".to_owned(),
    };
    let arguments = shell::words(&case.options().checker_arguments)?;
    let calls = checkers.iter().map(|checker| {
        let call = format!("{} {arguments}", checker.call);
        call.trim_end().to_owned()
    });
    Ok([full_marks].into_iter().chain(calls).collect())
}

/// A function that takes a case's number, with a branch for each run of cases that are checked alike.
fn check_case(calls: &[Vec<String>]) -> String {
    let mut function = String::from("check_case() {\n");
    let mut last = 0;
    for alike in calls.chunk_by(|a, b| a == b) {
        last += alike.len();
        if last == calls.len() {
            function += &format!("    {}\n", alike[0].join("\n    "));
        } else {
            let lines = alike[0].join("\n        ");
            function += &format!(
                "    if [ \"$1\" -le {last} ]; then\n        {lines}\n        return\n    fi\n"
            );
        }
    }
    function + "}\n"
}

impl Checker {
    fn of_comparison(number: usize, comparison: Comparison) -> Self {
        let source = shell::for_printf(comparison::checker_source(comparison).as_bytes());
        Self {
            steps: vec![
                format!("unpack {number}/compare.c {source}"),
                format!("gcc -O1 -std=gnu99 -o {number}/a.out {number}/compare.c"),
            ],
            call: format!("compare {number}"),
        }
    }

    fn of_tool(number: usize, tool: &Tool, staged: &Staged) -> Result<Self> {
        let label = &tool.source.label;
        let root = number.to_string();
        let folder = shell::word(&Path::new(&root).join(&staged.folder).to_string_lossy())?;
        let (build, command) = commands(label, staged, &format!("\"$checkers\"/{folder}"))?;
        // A program with scripts of its own runs among all that they have left.
        let data = if staged.is_scripted {
            root.clone()
        } else {
            format!("{number}-data")
        };
        let mut steps = unpack(&data, &staged.data)?;
        steps.extend(unpack(&root, &staged.files)?);
        steps.push(format!("(cd {folder} && {build})"));
        Ok(Self {
            steps,
            call: call(label, tool.protocol, &data, &command)?,
        })
    }
}

fn unpack(folder: &str, files: &Files) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    for (name, blob) in files {
        let path = shell::word(&format!("{folder}/{}", name.display()))?;
        let text = shell::for_printf(&blob.to_vec()?);
        steps.push(format!("unpack {path} {text}"));
    }
    Ok(steps)
}

fn call(label: &str, protocol: &dyn Protocol, data: &str, command: &str) -> Result<String> {
    let rule = protocol
        .name()
        .ok_or_else(|| say::boca_lacks_protocol(label))?;
    let arguments = shell::words(protocol.call().arguments)?;
    Ok(format!("check {rule} {data} {command} {arguments}"))
}

/// The command that builds a program within its folder, and the one that starts it from elsewhere.
fn commands(label: &str, staged: &Staged, folder: &str) -> Result<(String, String)> {
    let main = shell::word(&staged.main)?;
    let sources = shell::words(&staged.sources)?;
    let header_folders = staged
        .header_folders
        .iter()
        .map(String::as_str)
        .chain(["."]);
    let includes = shell::words(header_folders.flat_map(|folder| ["-idirafter", folder]))?;
    let compiled = format!("{folder}/a.out");
    let interpreted = |program: &str, options: &str| {
        let command = format!("{program}{options} {folder}/{main}");
        (format!("needs {program}"), command)
    };
    let language = &staged.language;
    Ok(
        match language.like.as_ref().unwrap_or(&language.name).as_str() {
            "c" => (
                format!("gcc \"${{c_flags[@]}}\" {includes} -o a.out -x c {sources} -lm -pthread"),
                compiled,
            ),
            "cpp" => (
                format!(
                    "newest_cpp g++ && \
                 g++ \"${{cpp_flags[@]}}\" \"$standard\" {includes} -o a.out {sources} -pthread"
                ),
                compiled,
            ),
            "python" => interpreted("python3", " -B -X utf8"),
            "python2" => interpreted("python2", " -B"),
            "shell" => interpreted("bash", ""),
            _ if staged.is_scripted => {
                let build = match &language.commands.compile[..] {
                    [] => "true".to_owned(),
                    words => shell::words(words)?,
                };
                (format!("{build} && chmod +x ./{main}"), format!("./{main}"))
            }
            // It is an executable, or a script with a `#!` line.
            "" => ("true".to_owned(), format!("{folder}/{main}")),
            _ => return Err(say::boca_lacks_checker_language(label, &language.title)),
        },
    )
}
