//! Finding a task's sources, which are known by their names.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::files::{children, extension_of, name_of, stem_of};
use crate::base::model::{Grader, Include, Source};
use crate::base::{At, Result, decode, say};
use crate::package::leftovers::is_leftover;
use crate::package::programs::is_companion;

pub const SOLUTIONS: &str = "sol";

/// The folders for a checker or a manager, under their English and Italian names.
const TOOL_FOLDERS: [&str; 2] = ["check", "cor"];

/// task-maker takes a stub for a grader too.
pub const GRADER_NAMES: [&str; 2] = ["grader", "stub"];

const HEADER_ENDINGS: [&str; 5] = [".h", ".hpp", ".hh", ".hxx", "lib.pas"];

pub fn is_header(path: &Path) -> bool {
    let name = name_of(path);
    HEADER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a file is a program's text: a source with an extension, or a script with a `#!` line.
pub fn is_source(path: &Path) -> bool {
    let extension = extension_of(path);
    // A `.d` file is what a compiler leaves of the headers that it read.
    if is_companion(path) || is_header(path) || is_leftover(path) || extension == "d" {
        return false;
    }
    let mut start = Vec::new();
    let Ok((file, _)) = decode::open(path) else {
        return false;
    };
    if file.take(256).read_to_end(&mut start).is_err() {
        return false;
    }
    let start = decode::text(&start);
    !start.contains('\0') && (!extension.is_empty() || start.starts_with("#!"))
}

/// The files in a folder that are called `stem`, with any extension or none.
pub fn files_called(folder: &Path, stem: &str) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.retain(|path| stem_of(path) == stem && path.is_file());
    paths
}

/// Refuses a task whose programs show that its solutions talk to one of them.
pub fn refuse_other_types(root: &Path) -> Result<()> {
    let find = |stem| {
        let folders = TOOL_FOLDERS.iter().map(|folder| root.join(folder));
        let mut paths = folders.flat_map(|folder| files_called(&folder, stem));
        let path = paths.find(|path| path.extension().is_none() || is_source(path))?;
        Some(Source::within(root, &path).label)
    };
    let manager = find("manager").map(say::cms_manager);
    match manager.or_else(|| find("controller").map(say::cms_controller)) {
        Some(feature) => Err(say::unsupported_feature(feature)).at(root),
        None => Ok(()),
    }
}

/// The grader of each language that has one, with the headers that lie beside it.
pub fn graders(root: &Path, task_name: &str) -> Vec<Include> {
    let folder = root.join(SOLUTIONS);
    let mut headers = children(&folder);
    headers.retain(|path| is_header(path) && path.is_file());
    let include = |grader: PathBuf| {
        let language = extension_of(&grader);
        // A Pascal library is of no use to a C compiler, and the other way round.
        let is_for_it = |header: &&PathBuf| (extension_of(header) == "pas") == (language == "pas");
        let files = headers.iter().filter(is_for_it).chain([&grader]);
        Include {
            folder: folder.clone(),
            files: Some(files.map(|path| name_of(path).into()).collect()),
            grader: Some(Grader {
                program: name_of(&grader).into(),
                solution_name: solution_name(task_name, &language).to_owned(),
            }),
            language,
        }
    };
    let graders = GRADER_NAMES
        .iter()
        .flat_map(|stem| files_called(&folder, stem));
    let graders = graders.filter(|path| path.extension().is_some() && is_source(path));
    graders.map(include).collect()
}

/// CMS names a solution after its task. Rust's graders are task-maker's, and expect `mod source`.
fn solution_name<'a>(task_name: &'a str, language: &str) -> &'a str {
    let is_plain = task_name.starts_with(char::is_alphanumeric)
        && task_name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
        && task_name.len() <= 200
        && !GRADER_NAMES.contains(&task_name);
    match language {
        "rs" => "source",
        _ if is_plain => task_name,
        _ => "solution",
    }
}
