//! The files in a plain folder that look like a checker or like settings.

use std::path::{Path, PathBuf};

use crate::base::files::{children, children_named, extension_of, name_of, stem_of};
use crate::base::model::{UnusedFile, UnusedKind};
use crate::package::misnamed;
use crate::package::programs::is_source;

/// A program's name is one of these, or has one of the long ones among its words.
const CHECKERS: [&str; 16] = [
    "avaliador",
    "check",
    "checker",
    "chk",
    "comparador",
    "compare",
    "corretor",
    "corrige",
    "correttore",
    "grader",
    "judge",
    "outputvalidator",
    "scorer",
    "spj",
    "verificador",
    "verifier",
];
const INTERACTORS: [&str; 3] = ["interactor", "interador", "interator"];
const WITHIN_NAMES: [&str; 4] = ["checker", "corretor", "interactor", "spj"];

const SETTINGS: [&str; 12] = [
    "limit",
    "limites",
    "limits",
    "memorylimit",
    "points",
    "pontos",
    "problem",
    "problema",
    "scores",
    "subtarefas",
    "subtasks",
    "timelimit",
];
const SETTINGS_EXTENSIONS: [&str; 8] = ["cfg", "conf", "ini", "json", "toml", "xml", "yaml", "yml"];

/// The folders in which problem setters' tools keep a checker.
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "files"];

/// The files of `root` that seem to bear on judging, but for those called `used`.
pub fn find(root: &Path, used: &[&str]) -> Vec<UnusedFile> {
    let mut paths = Vec::from_iter(Some(root.join(".timelimit")).filter(|path| path.is_file()));
    for folder in SOURCE_FOLDERS {
        let mut inner = children_named(&root.join(folder), may_bear_on_judging);
        inner.retain(|path| folder.is_empty() || is_source(path));
        paths.extend(inner);
    }
    paths.retain(|path| !used.contains(&name_of(path).as_str()));
    let unused = |path: PathBuf| {
        let looks_like = kind_of(&path)?;
        Some(UnusedFile { path, looks_like })
    };
    paths.into_iter().filter_map(unused).collect()
}

/// Whether a contestant may well keep such a file beside a source, as `check.sh` or `points.txt`.
pub fn is_everyday(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    name.ends_with(".txt") || ["check.sh", "compare.sh", "judge.sh"].contains(&name.as_str())
}

/// A file's stem without its separators, or else the word in it that names a tool.
fn bare_name(path: &Path) -> String {
    let stem = stem_of(path).to_lowercase();
    let mut words = stem.split(|c: char| !c.is_alphabetic());
    match words.find(|word| WITHIN_NAMES.contains(word)) {
        Some(word) => word.to_owned(),
        None => stem.replace(['_', '-', '.'], ""),
    }
}

/// Only such a file is looked at, and not each of the cases beside it.
fn may_bear_on_judging(name: &str) -> bool {
    let bare = bare_name(name.as_ref());
    let mut known = CHECKERS.iter().chain(&INTERACTORS).chain(&SETTINGS);
    known.any(|known| *known == bare) || misnamed::is_settings(name)
}

fn kind_of(path: &Path) -> Option<UnusedKind> {
    let name = bare_name(path);
    let extension = extension_of(path);
    let is_program = if path.is_dir() {
        children(path).iter().any(|inner| is_source(inner))
    } else {
        is_source(path) || ["", "exe", "jar"].contains(&extension.as_str())
    };
    // `problem.txt` is a statement, and `points` may be a solution that was compiled.
    let is_text = ["", "txt"].contains(&extension.as_str()) && !name.starts_with("problem");
    let holds_settings = SETTINGS.contains(&name.as_str())
        && path.is_file()
        && (SETTINGS_EXTENSIONS.contains(&extension.as_str()) || is_text)
        && !crate::package::cases::is_executable(path);
    if is_program && CHECKERS.contains(&name.as_str()) {
        Some(UnusedKind::Checker)
    } else if is_program && INTERACTORS.contains(&name.as_str()) {
        Some(UnusedKind::Interactor)
    } else if holds_settings || misnamed::is_settings(&name_of(path)) {
        Some(UnusedKind::Settings)
    } else {
        None
    }
}
