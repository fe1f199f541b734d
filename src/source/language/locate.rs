//! Where the program that `PATH` leads to is really installed.

use std::path::{Path, PathBuf};

use super::row::Language;
use super::search_path::is_executable;
use super::{ask, reads, shim};
use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::files::folder_of;

/// Version managers go by the variables whose names start or end with these.
const SELECTING_STARTS: &[&str] = &["ASDF_", "MISE_", "RUSTUP_", "CONDA_PREFIX"];
const SELECTING_ENDS: &[&str] = &["_VERSION", "ROOT", "HOME", "USERBASE"];

/// The files below the home folder that hold the global choice of a version.
const SELECTING_FILES: &[&str] = &[
    ".tool-versions",
    ".config/mise/config.toml",
    ".rustup/settings.toml",
    ".volta/tools/user/platform.json",
];

/// The same, for a user who has moved them: a variable, and the path below its value.
const MOVED_SELECTING_FILES: &[(&str, &str)] = &[
    ("XDG_CONFIG_HOME", "mise/config.toml"),
    ("MISE_CONFIG_DIR", "config.toml"),
    ("RUSTUP_HOME", "settings.toml"),
];

#[derive(Debug, Default)]
pub struct Location {
    pub tool: PathBuf,
    /// The folders that the tool says it is installed in.
    pub prefixes: Vec<PathBuf>,
    /// The programs that the tool starts, if it is a wrapper script.
    pub wrapped: Vec<PathBuf>,
    pub reads: Vec<PathBuf>,
    /// The `NAME=value` pairs that the tool needs.
    pub variables: Vec<String>,
}

impl Location {
    pub fn of(found: &Path, language: &Language, cache: &Cache) -> Option<Self> {
        let locate = &language.tools.locate;
        if locate.is_empty() && !shim::may_be_shim(found) {
            return Some(Self {
                tool: found.to_owned(),
                ..Self::default()
            });
        }
        let key = Digest::of(
            "location",
            (
                ask::stamp(found),
                locate,
                selecting_variables(found),
                selecting_files(found),
            ),
        );
        let kept = ask::kept_answer(cache, key);
        if let Some(location) = kept.and_then(|answer| Self::parse(&answer, found)) {
            return Some(location);
        }
        let answer = if locate.is_empty() {
            shim::follow(found)?
        } else {
            ask::output(ask::command(found).args(locate))?
        };
        let location = Self::parse(&answer, found)?;
        cache.put(key, answer.as_bytes());
        Some(location)
    }

    /// Reads an answer, whose first line is the tool or its prefix. Each other line is a prefix,
    /// `read PATH`, `wraps PATH` or `NAME=value`.
    fn parse(answer: &str, found: &Path) -> Option<Self> {
        let mut lines = answer.lines();
        let mut location = Self {
            tool: lines.next()?.into(),
            ..Self::default()
        };
        if location.tool.is_dir() {
            location.prefixes.push(location.tool.clone());
            location.tool = location.tool.join("bin").join(found.file_name()?);
        }
        for line in lines {
            match line.split_once(' ') {
                Some(("read", path)) => location.reads.push(path.into()),
                Some(("wraps", path)) => location.wrapped.push(path.into()),
                _ if line.starts_with('/') => location.prefixes.push(line.into()),
                _ if line.contains('=') => location.variables.push(line.to_owned()),
                _ => {}
            }
        }
        let is_installed = location.programs().all(is_executable);
        is_installed.then_some(location)
    }

    /// The tool, and then the programs that it starts.
    pub fn programs(&self) -> impl Iterator<Item = &Path> {
        let wrapped = self.wrapped.iter().map(PathBuf::as_path);
        [self.tool.as_path()].into_iter().chain(wrapped)
    }

    /// Where `javac` wraps another `javac`, it is the second that has `java` beside it.
    pub fn innermost_namesake(&self) -> &Path {
        let is_namesake = |program: &&PathBuf| program.file_name() == self.tool.file_name();
        self.wrapped.iter().rfind(is_namesake).unwrap_or(&self.tool)
    }
}

/// The variables that may choose a version: the managers' own, and those that a home-made shim names.
fn selecting_variables(found: &Path) -> Vec<(String, String)> {
    let script = if reads::is_system_path(found) {
        None
    } else {
        shim::script_code(found)
    };
    let selects = |name: &str| {
        name == "PATH"
            || SELECTING_STARTS.iter().any(|start| name.starts_with(start))
            || (SELECTING_ENDS.iter().any(|end| name.ends_with(end)) && !name.starts_with("XDG_"))
            || script.as_ref().is_some_and(|text| shim::uses(text, name))
    };
    let mut variables = Vec::new();
    for (name, value) in std::env::vars_os() {
        let name = name.to_string_lossy();
        if selects(&name) {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    variables.sort();
    variables
}

/// The stamps of the files that may choose a version.
fn selecting_files(found: &Path) -> Vec<String> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut files: Vec<_> = SELECTING_FILES.iter().map(|file| home.join(file)).collect();
    for (variable, file) in MOVED_SELECTING_FILES {
        files.extend(std::env::var_os(variable).map(|folder| Path::new(&folder).join(file)));
    }
    // pyenv, rbenv, jenv and their like keep this file beside their folder of shims.
    files.push(folder_of(folder_of(found)).join("version"));
    let stamps = files.iter().map(|file| ask::stamp(file));
    stamps.filter(|stamp| !stamp.is_empty()).collect()
}
