//! The checkers, as shell functions.
//!
//! BOCA gives a compare script no other file of the package. So the compile script holds the
//! checkers' sources, and builds each in a numbered folder within `checker/`.

use std::path::Path;

use super::shell;
use crate::author::export::{comparison, protocol, stage};
use crate::base::fileset::Files;
use crate::base::model::{Comparison, Package, Protocol, Tool};
use crate::base::{Result, say};
use crate::build::Staged;
use crate::compare::wording::Wording;
use crate::judge::Judge;

#[derive(Default)]
pub struct Checkers {
    /// The commands that unpack and build them, within `checker/`.
    steps: Vec<String>,
    /// The functions that read their replies.
    verdict_functions: String,
    /// The line that runs each, without the arguments that a case adds.
    calls: Vec<String>,
    /// The lines that check each case.
    by_case: Vec<Vec<String>>,
}

impl Checkers {
    pub fn of(package: &Package, judge: &Judge) -> Result<Self> {
        let mut checkers = Self::default();
        for tool in &package.tools.checkers {
            checkers.add_tool(tool, &stage(&tool.source, package, judge)?)?;
        }
        let mut comparisons = Vec::new();
        for case in &package.cases {
            let lines = if package.tools.checkers.is_empty() {
                let comparison = comparison::of(package, case);
                let known = comparisons.iter().position(|other| *other == comparison);
                let position = known.unwrap_or(comparisons.len());
                if known.is_none() {
                    comparisons.push(comparison);
                    checkers.add_comparison(comparison, &Wording::of_problem(package)?)?;
                }
                vec![checkers.calls[position].clone()]
            } else {
                let worth = package.worth_of(case).map(|worth| worth.to_string());
                let arguments = shell::words(&case.options().checker_arguments)?;
                let calls = checkers
                    .calls
                    .iter()
                    .map(|call| format!("{call} {arguments}"));
                [format!("worth={}", worth.unwrap_or_default())]
                    .into_iter()
                    .chain(calls)
                    .collect()
            };
            checkers.by_case.push(lines);
        }
        Ok(checkers)
    }

    /// The function `build_checkers`, for the compile script.
    pub fn build(&self) -> String {
        format!(
            "build_checkers() {{\n    {}\n}}\n",
            self.steps.join(" &&\n    ")
        )
    }

    /// The function `check_case` and those that it needs, for the compare script.
    pub fn check(&self) -> String {
        [
            protocol::HELPERS,
            &self.verdict_functions,
            &check_case(&self.by_case),
        ]
        .join("\n")
    }

    fn add_comparison(&mut self, comparison: Comparison, wording: &Wording) -> Result<()> {
        let number = self.calls.len() + 1;
        let source = shell::for_printf(comparison::checker_source(comparison, wording).as_bytes());
        self.steps.extend([
            format!("unpack {number}/compare.c {source}"),
            format!("gcc -O1 -std=gnu99 -o {number}/a.out {number}/compare.c"),
        ]);
        let command = format!("{number}-data \"$checkers\"/{number}/a.out");
        self.add_call("compare.c", &comparison::PROTOCOL, &command)
    }

    fn add_tool(&mut self, tool: &Tool, staged: &Staged) -> Result<()> {
        let label = &tool.source.label;
        let root = (self.calls.len() + 1).to_string();
        let folder = shell::word(&Path::new(&root).join(&staged.folder).to_string_lossy())?;
        let (build, command) = commands(label, staged, &format!("\"$checkers\"/{folder}"))?;
        // A program with scripts of its own runs among all that they have left.
        let data = if staged.is_scripted {
            root.clone()
        } else {
            format!("{root}-data")
        };
        self.unpack(&data, &staged.data)?;
        self.unpack(&root, &staged.files)?;
        self.steps.push(format!("(cd {folder} && {build})"));
        self.add_call(label, &tool.protocol, &format!("{data} {command}"))
    }

    fn unpack(&mut self, folder: &str, files: &Files) -> Result<()> {
        for (name, blob) in files {
            let path = shell::word(&format!("{folder}/{}", name.display()))?;
            let text = shell::for_printf(&blob.to_vec()?);
            self.steps.push(format!("unpack {path} {text}"));
        }
        Ok(())
    }

    /// `command` starts with the folder of the checker's data.
    fn add_call(&mut self, label: &str, protocol: &Protocol, command: &str) -> Result<()> {
        let verdict = format!("verdict_{}", self.calls.len() + 1);
        self.verdict_functions += &protocol::verdict_function(&verdict, protocol)
            .ok_or_else(|| say::boca_lacks_protocol(label))?;
        let stdin = if protocol.reads_stdin {
            Protocol::OUTPUT
        } else {
            "/dev/null"
        };
        let arguments = shell::words(protocol.arguments)?;
        self.calls
            .push(format!("check {verdict} {stdin} {command} {arguments}"));
        Ok(())
    }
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
