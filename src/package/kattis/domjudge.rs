//! The files that DOMjudge adds to a package.

use std::path::Path;
use std::time::Duration;

use super::has_output_validator;

use crate::base::model::{Limits, Package};
use crate::base::{At, Result, Text, clip, decode, say};
use crate::package::existing;
use crate::package::ini::Ini;

pub const FILE: &str = "domjudge-problem.ini";
pub const TIME_FILE: &str = ".timelimit";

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

pub fn read_ini(root: &Path, warnings: &mut Vec<Text>) -> Result<Ini> {
    Ini::read(&root.join(FILE), KNOWN_KEYS, warnings)
}

/// `special_run` and `special_compare` name programs that are installed on a server. DOMjudge puts
/// the package's own validator in their place, so only then can juiz do without them.
pub fn refuse_missing_programs(ini: &Ini, package: &Package) -> Result<()> {
    for (key, default, is_replaced) in [
        ("special_run", "run", package.is_interactive()),
        ("special_compare", "compare", has_output_validator(package)),
    ] {
        if let Some(program) = ini.get(key)
            && program != default
            && !is_replaced
        {
            return Err(say::program_on_server(key, clip(program, 40))).at(&ini.path);
        }
    }
    Ok(())
}

/// Whether a package was made for DOMjudge, which reads some things in its own way.
pub fn is_in(root: &Path) -> bool {
    root.join(FILE).exists()
}

pub fn time_in_ini(ini: &Ini) -> Result<Option<Duration>> {
    ini.get("timelimit").map(time).transpose().at(&ini.path)
}

pub fn time_in_its_own_file(root: &Path) -> Result<Option<Duration>> {
    let read = |path: &Path| time(decode::read_text(path)?.trim()).at(path);
    existing(root.join(TIME_FILE).as_path())
        .map(read)
        .transpose()
}

fn time(seconds: &str) -> Result<Duration> {
    let bad = |_| say::bad_seconds(clip(seconds, 40));
    Limits::time(seconds.parse().map_err(bad)?)
}
