//! What the `run/` scripts say of how a solution is run. juiz never runs them.

use std::path::Path;

use super::shell::{self, looks_like_a_path, words};
use crate::base::files::{children, descendants, name_of};
use crate::base::model::ExitStatuses;
use crate::base::{At, Result, say};

/// Words that come before a command's name.
const PREFIXES: [&str; 8] = ["if", "then", "else", "elif", "do", "while", "exec", "time"];

/// Commands that start none of the files that they name.
const PASSIVE: [&str; 8] = ["echo", "printf", "test", "cp", "rm", "ls", "chmod", "chown"];

/// BOCA has no interactive problems of its own: packages make them by rewriting its run scripts.
pub fn refuse_interaction(root: &Path) -> Result<()> {
    for script in children(&root.join("run")) {
        let code = shell::code_of(&script);
        let mut commands = code.iter().flat_map(|line| line.split([';', '&', '|']));
        // A script that is shared among problems starts an interactor only where there is one.
        if commands.any(starts_interaction)
            && (!code.iter().any(|line| tests_for_interactor(line)) || has_interactor(root))
        {
            return Err(say::unsupported_feature(say::boca_interactor())).at(&script);
        }
    }
    Ok(())
}

fn is_interactor(word: &str) -> bool {
    let name = shell::file_name(word).to_lowercase();
    name.contains("interactor") || name.contains("interator")
}

fn starts_interaction(command: &str) -> bool {
    let mut parts = command.split_whitespace();
    let Some(name) = parts.find(|part| !PREFIXES.contains(part)) else {
        return false;
    };
    if name.starts_with('[') || PASSIVE.contains(&name) {
        return false;
    }
    ["mkfifo", "interactor"].contains(&shell::file_name(name))
        || words(command).any(|word| is_interactor(word) && looks_like_a_path(word))
}

fn tests_for_interactor(line: &str) -> bool {
    let parts: Vec<_> = line.split_whitespace().collect();
    parts.windows(3).any(|test| {
        ["[", "[[", "test"].contains(&test[0])
            && ["-e", "-f", "-r", "-x"].contains(&test[1])
            && is_interactor(test[2])
    })
}

/// Whether the package holds an interactor, or has a script that may build one.
fn has_interactor(root: &Path) -> bool {
    let scripts = children(&root.join("compile")).into_iter();
    let mut lines = scripts.flat_map(|script| shell::code_of(&script));
    descendants(root).any(|entry| is_interactor(&name_of(entry.path())))
        || lines.any(|line| words(&line).any(|word| is_interactor(word) && looks_like_a_path(word)))
}

/// `safeexec` adds 10 to a program's exit status. BOCA's own scripts for C and C++ turn all of those
/// into success, and its others turn them into a run-time error.
pub fn exit_statuses(script: &Path) -> ExitStatuses {
    let code = shell::code_of(script).join(" ");
    let words: Vec<_> = words(&code).collect();
    let forgives = ["if", "ret", "-gt", "10", "then", "ret", "0", "fi"];
    if words.windows(forgives.len()).any(|part| part == forgives) {
        ExitStatuses::Any
    } else {
        ExitStatuses::OnlyZero
    }
}
