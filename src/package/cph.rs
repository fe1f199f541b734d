//! The `.prob` files of cph, the Competitive Programming Helper for VS Code.
//!
//! The problem of `A.cpp` is the JSON file `.cph/A.cpp_HASH.prob` beside it, where `HASH` is the MD5
//! of the source's whole path. Older releases start the name with a dot.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{file_name, interactive};
use crate::base::model::{Case, Content, Limits, Package, Size};
use crate::base::{At, Result, Text, clip, decode, files, say, shown};

const LARGEST_FILE: Size = Size::mib(256);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProbFile {
    name: Option<String>,
    tests: Vec<Test>,
    /// The time limit is in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit is in MiB.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    custom_checker_path: Option<String>,
    src_path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

/// Where a solution reads or writes. cph keeps this as Competitive Companion sent it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

pub fn is_problem(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("prob"))
        && path.is_file()
}

/// The problems that cph has saved for a source. A folder that was moved may have several.
pub fn problems_of(solution: &Path) -> Vec<PathBuf> {
    let source = files::name_of(solution);
    let folder = files::folder_of(solution).join(".cph");
    let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| source_name(path).as_ref() == Some(&source) && is_problem(path))
        .collect();
    paths.sort();
    // cph reads the name with a dot only if the one without is missing.
    paths.retain(|path| {
        let name = files::name_of(path);
        !name
            .strip_prefix('.')
            .is_some_and(|newer| folder.join(newer).is_file())
    });
    if paths.len() > 1
        && let Ok(real) = solution.canonicalize()
        && let Some(own) = paths.iter().find(|path| was_saved_for(path, &real))
    {
        return vec![own.clone()];
    }
    paths
}

/// Returns the `A.cpp` of `.A.cpp_HASH.prob`.
fn source_name(path: &Path) -> Option<String> {
    let stem = files::stem_of(path);
    let (source, hash) = stem.trim_start_matches('.').rsplit_once('_')?;
    let is_hash = hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| source.to_owned())
}

fn was_saved_for(path: &Path, solution: &Path) -> bool {
    parse(path).is_ok_and(|problem| problem.src_path.as_deref() == Some(solution))
}

fn parse(path: &Path) -> Result<ProbFile> {
    let text = decode::text(&decode::read_file(path, LARGEST_FILE)?);
    serde_json::from_str(&text)
        .map_err(|error| say::cph_unreadable(Text::complaint(clip(&error.to_string(), 200))))
        .at(path)
}

pub fn read(path: &Path) -> Result<Package> {
    let source = source_name(path).unwrap_or_else(|| files::name_of(path));
    let mut package = Package::new(&files::stem_of(source.as_ref()), files::folder_of(path));
    package.location.argument = shown(path);
    package.location.origin = Text::verbatim(shown(path));
    parse(path)?.fill(&mut package).at(path)?;
    Ok(package)
}

impl ProbFile {
    fn fill(self, package: &mut Package) -> Result<()> {
        let checker = self.custom_checker_path.unwrap_or_default();
        if !checker.trim().is_empty() {
            return Err(say::cph_custom_checker());
        }
        package.description.title = self.name;
        let terms = &mut package.terms;
        // A page that states no limit is saved with a limit of 0.
        if let Some(milliseconds) = self.time_limit.filter(|limit| *limit != 0.0) {
            terms.limits.time = Limits::time(milliseconds / 1000.0)?;
        }
        if let Some(mebibytes) = self.memory_limit.filter(|limit| *limit != 0.0) {
            terms.limits.memory = Size::limit(mebibytes)?;
        }
        terms.course.files.input = named_file(self.input)?;
        terms.course.files.output = named_file(self.output)?;
        package.cases = (1..).zip(self.tests).filter_map(case).collect();
        if self.interactive == Some(true) {
            interactive::refuse_cases(package, &say::cph_interactive());
        }
        Ok(())
    }
}

fn named_file(stream: Option<Stream>) -> Result<Option<PathBuf>> {
    let file = stream.filter(|stream| stream.r#type == "file");
    let name = file.and_then(|stream| stream.file_name);
    name.as_deref().map(file_name).transpose()
}

/// cph saves a box that nobody has filled in as empty text. So a test with no expected output has
/// no answer, and one with no input either is no case.
fn case((number, test): (usize, Test)) -> Option<Case> {
    let content = |text: &str| Content::Memory(decode::clean(text.as_bytes()).into());
    let answer = (!test.output.is_empty()).then(|| content(&test.output));
    let is_filled_in = answer.is_some() || !test.input.is_empty();
    is_filled_in.then(|| Case::new(number.to_string(), content(&test.input), answer))
}
