//! A failure that confinement may have caused.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{Text, clip, regex, say};
use crate::build::{Program, SourceInfo};

const REFUSED: [&str; 6] = [
    "Permission denied",
    "PermissionDenied",
    "Operation not permitted",
    "AccessDenied",
    "EACCES",
    "EPERM",
];
const NOT_FOUND: [&str; 2] = ["No such file", "ENOENT"];

/// A call that opens a file, whose name is captured, or a socket.
static OPENS: LazyLock<Regex> = LazyLock::new(|| {
    let opener = r"\bf(?:re)?open|\bopen|ifstream(?:\s+\w+)?|\bFile|FileReader|readFileSync";
    let pattern = format!(r#"(?:{opener})\s*\(\s*["']([^"'\n]+)["']|\bsocket\s*\("#);
    regex(&pattern)
});

/// A note for a failed program that seems to have been refused something. `is_provided` tells
/// the files that it is meant to open.
pub fn note(program: &Program, stderr: &str, is_provided: &dyn Fn(&str) -> bool) -> Option<Text> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| stderr.contains(phrase));
    if !program.is_confined() {
        None
    } else if says(&REFUSED) {
        Some(say::refused_by_confinement())
    } else if says(&NOT_FOUND) || (stderr.trim().is_empty() && fails_silently(&program.info)) {
        first_opening(&program.info.without_comments(), is_provided)
    } else {
        None
    }
}

/// A C program that cannot open its file says nothing, so only its source can tell. Under an `#if`,
/// though, the call may never have been compiled.
fn fails_silently(info: &SourceInfo) -> bool {
    let language = info.language.as_ref();
    language.is_some_and(|language| !language.sources.companions.is_empty())
        && !info.code_only().contains("#if")
}

fn first_opening(source: &str, is_provided: &dyn Fn(&str) -> bool) -> Option<Text> {
    let may_open = |line: &&str| line.contains(['"', '\'']) || line.contains("socket");
    for call in source
        .lines()
        .filter(may_open)
        .filter_map(|line| OPENS.captures(line))
    {
        match call.get(1).map(|name| name.as_str()) {
            Some(name) if name.starts_with("/dev/") || is_provided(name) => {}
            Some(name) => return Some(say::opens_a_file(clip(name, 60))),
            None => return Some(say::refused_by_confinement()),
        }
    }
    None
}
