//! The files that DOMjudge adds to a package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use regex_lite::Regex;

use crate::base::decode;
use crate::base::model::{Limits, Package};
use crate::base::paths::At;
use crate::base::words::{Result, Text, clip, say};
use crate::package::keys;

pub const FILE: &str = "domjudge-problem.ini";
pub const TIME_FILE: &str = ".timelimit";

const MOST_WARNINGS: usize = 10;

/// Those after the first four concern only the contest, and some only older versions of DOMjudge.
const KNOWN_KEYS: &[&str] = &[
    "name",
    "special_compare",
    "special_run",
    "timelimit",
    "allow_judge",
    "allow_submit",
    "cid",
    "color",
    "externalid",
    "points",
    "probid",
    "short-name",
    "shortname",
];

/// A key and its value as PHP reads them: a quoted value may span lines, and `;` starts a comment.
const ENTRY: &str = r#"(?m)^[ \t]*([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^;\n]*))"#;

/// `domjudge-problem.ini`. It has no values if the package has no such file.
pub struct Ini {
    path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Ini {
    pub fn read(root: &Path, warnings: &mut Vec<Text>) -> Result<Self> {
        let path = root.join(FILE);
        let text = text_if_any(&path)?.unwrap_or_default();
        let pattern = Regex::new(ENTRY).expect("the pattern is valid");
        let entries = pattern.captures_iter(&text).map(|entry| {
            let (_, [key, value]) = entry.extract();
            (key.to_owned(), value.trim().to_owned())
        });
        let values: BTreeMap<_, _> = entries.collect();
        let unknown = values
            .keys()
            .filter(|key| !KNOWN_KEYS.contains(&key.as_str()));
        warnings.extend(
            unknown
                .take(MOST_WARNINGS)
                .map(|key| keys::unknown_key(&path, key)),
        );
        Ok(Self { path, values })
    }

    fn get(&self, key: &str) -> Option<&str> {
        let value = self.values.get(key)?;
        (!value.is_empty()).then_some(value)
    }

    pub fn title(&self) -> Option<String> {
        self.get("name").map(str::to_owned)
    }

    pub fn time_limit(&self) -> Result<Option<Duration>> {
        self.get("timelimit").map(time).transpose().at(&self.path)
    }

    /// `special_run` and `special_compare` name programs that are installed on a server. DOMjudge
    /// puts the package's own validator in their place, so only then can juiz do without them.
    pub fn refuse_missing_programs(&self, package: &Package) -> Result<()> {
        let is_interactive = package.is_interactive();
        let has_validator = is_interactive || !package.tools.checkers.is_empty();
        for (key, default, is_replaced) in [
            ("special_run", "run", is_interactive),
            ("special_compare", "compare", has_validator),
        ] {
            if let Some(program) = self.get(key)
                && program != default
                && !is_replaced
            {
                return Err(say::program_on_server(key, clip(program, 40))).at(&self.path);
            }
        }
        Ok(())
    }
}

/// Whether a package was made for DOMjudge, which reads some things in its own way.
pub fn is_in(root: &Path) -> bool {
    root.join(FILE).exists()
}

pub fn time_in_its_own_file(root: &Path) -> Result<Option<Duration>> {
    let path = root.join(TIME_FILE);
    let text = text_if_any(&path)?;
    text.map(|text| time(text.trim())).transpose().at(&path)
}

fn text_if_any(path: &Path) -> Result<Option<String>> {
    let is_there = path.symlink_metadata().is_ok();
    is_there.then(|| decode::read_text(path)).transpose()
}

fn time(seconds: &str) -> Result<Duration> {
    Limits::time(
        seconds
            .parse()
            .map_err(|_| say::bad_seconds(clip(seconds, 40)))?,
    )
}
