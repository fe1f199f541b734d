//! Library Checker's problems, as `info.toml` describes them.

mod sources;

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::protocols::TESTLIB;
use super::staging::Staging;
use super::toml_text::TomlText;
use super::{add_statement, example, links};
use crate::base::model::Verdict::{self, Ac, Mle, Ole, Pe, Re, Tle, Wa};
use crate::base::model::{
    Case, Content, Example, Limits, Package, Requirement, Source, Tool, Validator,
};
use crate::base::{At, Result, clip, decode, files, quoted, say};
use sources::SourceCopy;

const SETTINGS: &str = "info.toml";
const REFERENCE: &str = "correct.cpp";

const HARMLESS_KEYS: [&str; 1] = ["forum"];

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Spanned<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<SolutionKeys>,
    #[serde(default)]
    params: toml::Table,
}

/// A generator, and how many cases it makes.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SolutionKeys {
    name: String,
    expect: String,
    /// The guideline's older way to say that it must fail, in any way.
    wrong: bool,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is a function for the problem's grader to call.
    function: bool,
}

/// Other tools have an `info.toml` too, so it takes two more signs of this format.
pub fn is_in(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).symlink_metadata().is_ok();
    if !has(SETTINGS) {
        return false;
    }
    let text = decode::read_text(&folder.join(SETTINGS)).unwrap_or_default();
    let says = |start: &str| {
        text.lines()
            .any(|line| line.trim_start().starts_with(start))
    };
    let in_settings = ["timelimit", "[[tests]]"].map(says);
    let in_folder = [
        "checker.cpp",
        "verifier.cpp",
        "hash.json",
        "in/example_00.in",
        "sol/correct.cpp",
    ]
    .map(has);
    let signs = in_settings.into_iter().chain(in_folder);
    signs.filter(|is_there| *is_there).count() >= 2
}

pub fn read(name: &str, root: &Path, staging: &mut Staging) -> Result<Package> {
    let path = root.join(SETTINGS);
    let text = decode::read_text(&path)?;
    let file = TomlText(&text);
    let (info, unread) = file.parse_with_unread::<Info>().at(&path)?;

    let mut package = Package::new(name, root);
    package.warnings = unread.warnings(&path, &HARMLESS_KEYS);
    package.description.title.clone_from(&info.title);
    add_statement(&mut package, None, root.join("task.md"));
    let time = file.check(&info.timelimit, |seconds| Limits::time(*seconds));
    package.terms.limits.time = time.at(&path)?;
    package.cases = cases(&info.tests, name, root).at(&path)?;
    add_sources(&info, root, staging, &mut package).at(&path)?;
    Ok(package)
}

fn cases(tests: &[Tests], problem: &str, root: &Path) -> Result<Vec<Case>> {
    let generated = |name: String| match links::stated(root, &name)? {
        path if path.is_file() => Ok(Content::File(path)),
        _ => {
            let command = format!("./generate.py -p {}", quoted(problem));
            Err(say::not_generated(command)).at(clip(&name, 200).as_ref())
        }
    };
    let mut cases = Vec::new();
    // Generators with one stem write over each other's files.
    let mut counts: HashMap<String, u32> = HashMap::new();
    for test in tests {
        let stem = files::stem_of(test.name.as_ref());
        let count = counts.entry(stem.clone()).or_default();
        for index in *count..test.number {
            let name = format!("{stem}_{index:02}");
            let input = generated(format!("in/{name}.in"))?;
            let answer = generated(format!("out/{name}.out"))?;
            cases.push(Case::new(name, input, Some(answer)));
        }
        *count = test.number.max(*count);
    }
    Ok(cases)
}

fn add_sources(
    info: &Info,
    root: &Path,
    staging: &mut Staging,
    package: &mut Package,
) -> Result<()> {
    let mut sources = SourceCopy::lay_out(root, &info.params, staging)?;
    package.location.folders.push(sources.folder.clone());
    let tool = |source| Tool {
        source,
        protocol: TESTLIB,
    };
    let checker = sources.checker(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    package.tools.checkers.push(tool(checker));
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    if info.verifier.is_some() || root.join(verifier).is_file() {
        let verifier = tool(sources.source(verifier)?);
        package.tools.validators.push(Validator::Program(verifier));
    }

    let reference = SolutionKeys {
        name: REFERENCE.to_owned(),
        ..SolutionKeys::default()
    };
    let is_listed = info
        .solutions
        .iter()
        .any(|solution| solution.name == REFERENCE);
    let unlisted = (!is_listed && root.join("sol").join(REFERENCE).is_file()).then_some(&reference);
    for solution in unlisted.into_iter().chain(&info.solutions) {
        let name = format!("sol/{}", solution.name);
        let source = if solution.function {
            sources.with_grader(&name)?
        } else {
            sources.source(&name)?
        };
        package.examples.push(solution.example(source)?);
    }
    Ok(())
}

impl SolutionKeys {
    fn example(&self, source: Source) -> Result<Example> {
        if self.wrong && self.expect.is_empty() {
            let fails = Requirement::Required(vec![Wa, Pe, Tle, Mle, Ole, Re]);
            return Ok(example(source, "wrong", false, vec![fails.into()]));
        }
        let allowances = [
            ("WA", self.allow_wa),
            ("RE", self.allow_re),
            ("TLE", self.allow_tle),
        ];
        let mut statuses = vec!["AC"];
        for (status, is_allowed) in allowances {
            if is_allowed || status == self.expect {
                statuses.push(status);
            }
        }
        let permitted = statuses.iter().flat_map(|status| verdicts(status));
        let mut rules = vec![Requirement::Permitted(permitted.copied().collect()).into()];
        let mut expected = statuses.join("|");
        if !self.expect.is_empty() {
            let required = verdicts(&self.expect);
            if required.is_empty() {
                return Err(say::unknown_value(
                    "solutions.expect",
                    clip(&self.expect, 40),
                ));
            }
            rules.push(Requirement::Required(required.to_vec()).into());
            expected.clone_from(&self.expect);
        }
        Ok(example(source, &expected, statuses.len() == 1, rules))
    }
}

/// The verdicts that one of `generate.py`'s statuses stands for.
fn verdicts(status: &str) -> &'static [Verdict] {
    match status {
        "AC" => &[Ac],
        "WA" => &[Wa, Pe, Ole],
        "RE" => &[Re, Mle],
        "TLE" => &[Tle],
        _ => &[],
    }
}
