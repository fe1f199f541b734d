//! Seeing through the scripts that stand in front of a tool which cannot say where it is.
//!
//! A *shim* only chooses the real tool, by files that a confined program cannot read, so it is
//! passed over. A *wrapper* adds arguments of its own, so it stays, and what it starts is made
//! readable. The shell's trace of one run tells the two apart.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::search_path::{all_on_path, is_executable, on_path};
use super::{ask, reads};
use crate::base::files::{folder_of, name_of};
use crate::source::lexer::{self, Syntax};

/// A script is traced with this argument, which no tool does any work for.
const ARGUMENT: &str = "--version";
const LONGEST_CHAIN: usize = 8;
const LONGEST_SCRIPT: u64 = 1 << 16;

/// What a program does with its arguments.
enum Step {
    /// It hands them to this program unchanged, with these `NAME=value` pairs set.
    Shim(PathBuf, Vec<String>),
    /// It hands them to this program among others.
    Wrapper(PathBuf),
    /// It is a version manager's shim, and the manager has no version of the tool.
    Unset,
    Tool,
}

/// The system's own scripts start only the system's programs, so they need no following.
pub fn may_be_shim(found: &Path) -> bool {
    let real = found.canonicalize().unwrap_or_default();
    is_mise(&real) || (!reads::is_system_path(&real) && is_script(&real))
}

/// Follows a chain of scripts, and describes its end in the lines that `Location` reads.
pub fn follow(found: &Path) -> Option<String> {
    let mut tool = found.to_owned();
    let mut wrapped: Vec<PathBuf> = Vec::new();
    let mut lines = Vec::new();
    for _ in 0..LONGEST_CHAIN {
        match step(wrapped.last().unwrap_or(&tool)) {
            Step::Shim(next, variables) if wrapped.is_empty() => {
                lines.extend(variables);
                tool = next;
            }
            Step::Shim(next, _) | Step::Wrapper(next) => wrapped.push(next),
            Step::Unset if wrapped.is_empty() => return None,
            Step::Unset | Step::Tool => break,
        }
    }
    if !wrapped.is_empty() {
        lines.extend(variables_for_wrapper(&tool));
    }
    let wraps = |program: &PathBuf| format!("wraps {}", program.display());
    lines.extend(wrapped.iter().map(wraps));
    Some(format!("{}\n{}", tool.display(), lines.join("\n")))
}

fn step(program: &Path) -> Step {
    if !may_be_shim(program) {
        return Step::Tool;
    }
    let real = program.canonicalize().unwrap_or_default();
    if is_mise(&real) {
        return follow_mise(&real, &name_of(program));
    }
    let trace = trace(program).unwrap_or_default();
    let Some(words) = trace.iter().rev().find_map(|words| handing_over(words)) else {
        return Step::Tool;
    };
    let Some(next) = on_path(words[0].as_ref()).filter(|next| next != program) else {
        return Step::Tool;
    };
    match &words[1..] {
        [] => Step::Shim(next, exported(&trace)),
        [verb, name] if verb == "exec" => ask_manager(&next, name),
        _ => Step::Wrapper(next),
    }
}

/// The shims of mise are links to mise itself.
fn is_mise(real: &Path) -> bool {
    real.ends_with("mise")
}

/// Where mise has no version of a tool, its shim runs the next one on `PATH`.
fn follow_mise(mise: &Path, name: &str) -> Step {
    if let chosen @ Step::Shim(..) = ask_manager(mise, name) {
        return chosen;
    }
    let is_other = |path: &PathBuf| path.canonicalize().is_ok_and(|real| !is_mise(&real));
    let next = all_on_path(name.as_ref()).find(is_other);
    next.map_or(Step::Unset, |next| Step::Shim(next, Vec::new()))
}

/// asdf, mise, and pyenv with its many relatives all have a `which` command.
fn ask_manager(manager: &Path, name: &str) -> Step {
    let answer = ask::output(ask::command(manager).args(["which", name]));
    let tool = PathBuf::from(answer.unwrap_or_default().trim_end());
    if is_executable(&tool) {
        Step::Shim(tool, Vec::new())
    } else {
        Step::Unset
    }
}

/// The commands that a shell script runs, each as its words.
fn trace(script: &Path) -> Option<Vec<Vec<String>>> {
    let text = script_text(script)?;
    let is_shell = |word: &str| ["sh", "bash", "dash"].contains(&name_of(word.as_ref()).as_str());
    if !text.lines().next()?.split_whitespace().any(is_shell) {
        return None;
    }
    // Unlike dash, bash quotes the words of its trace.
    let mut command = ask::command(on_path("bash".as_ref()).unwrap_or("/bin/sh".into()));
    command.arg("-x").arg(script).arg(ARGUMENT);
    command.env_remove("PS4").env("LC_ALL", "C.UTF-8");
    if let Some(prefix) = conda_prefix(script) {
        command.env("CONDA_PREFIX", prefix);
    }
    let printed = command.output().ok()?.stderr;
    let words = |line: &str| shlex::split(line.strip_prefix("+ ")?);
    let printed = String::from_utf8_lossy(&printed);
    Some(printed.lines().filter_map(words).collect())
}

/// The program and the words before the script's own argument, if a command passes that on.
fn handing_over(words: &[String]) -> Option<&[String]> {
    let (last, before) = words.split_last()?;
    let is_program = |word: &String| !["exec", "env"].contains(&word.as_str()) && !is_pair(word);
    if last != ARGUMENT {
        return None;
    }
    Some(&before[before.iter().position(is_program)?..])
}

fn is_pair(word: &str) -> bool {
    !word.starts_with('/') && word.contains('=')
}

/// The variables that a shim exports. The judge sets `PATH` itself.
fn exported(trace: &[Vec<String>]) -> Vec<String> {
    let exports = trace
        .iter()
        .filter_map(|words| words.strip_prefix(&["export".to_owned()]));
    let is_kept = |word: &&String| is_pair(word) && !word.starts_with("PATH=");
    exports.flatten().filter(is_kept).cloned().collect()
}

/// A wrapper runs confined, where it must still find its way to the tool.
fn variables_for_wrapper(wrapper: &Path) -> Vec<String> {
    let text = script_code(wrapper).unwrap_or_default();
    let mut variables = Vec::new();
    if let Some(home) = std::env::home_dir()
        && (uses(&text, "HOME") || text.contains("~/"))
    {
        variables.push(format!("HOME={}", home.display()));
    }
    if let Some(prefix) = conda_prefix(wrapper) {
        variables.push(format!("CONDA_PREFIX={}", prefix.display()));
    }
    variables
}

/// The conda environment that a program is in. Its scripts expect it to be the active one.
fn conda_prefix(program: &Path) -> Option<&Path> {
    let prefix = folder_of(folder_of(program));
    prefix.join("conda-meta").is_dir().then_some(prefix)
}

/// Whether a script expands the variable `name`.
pub fn uses(script: &str, name: &str) -> bool {
    script.split('$').skip(1).any(|expansion| {
        let mut words = expansion
            .trim_start_matches('{')
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next() == Some(name)
    })
}

pub fn is_script(path: &Path) -> bool {
    start_of(path, 2) == b"#!"
}

/// A script without its comments.
pub fn script_code(path: &Path) -> Option<String> {
    Some(lexer::without_comments(
        &script_text(path)?,
        Syntax::of_row("shell")?,
    ))
}

fn script_text(path: &Path) -> Option<String> {
    is_script(path).then(|| String::from_utf8_lossy(&start_of(path, LONGEST_SCRIPT)).into_owned())
}

/// The first bytes of a file, or none if it cannot be read.
fn start_of(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    bytes
}
