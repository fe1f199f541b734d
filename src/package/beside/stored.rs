//! The workspace's problems that a source's name stands for, as `a.cpp` does for `a-two-apples`.

use std::path::PathBuf;

use super::ownership::is_index;
use crate::base::{decode, unaccented};
use crate::package::own::SETTINGS;
use crate::package::workspace::Workspace;
use crate::problems::builtin;

/// Returns the names of the problems that `stem` spells in another way, or else of those that it is
/// the index of.
pub fn problems_for(workspace: &Workspace, stem: &str) -> Vec<PathBuf> {
    let mut names = workspace.names();
    names.retain(|name| builtin(name).is_none());
    let spelling = letters_and_digits(stem);
    let is_spelt = |name: &String| !spelling.is_empty() && letters_and_digits(name) == spelling;
    if names.iter().any(is_spelt) {
        names.retain(is_spelt);
    } else {
        let index = stem.to_lowercase();
        names.retain(|name| has_index(workspace, name, &index));
    }
    names.into_iter().map(PathBuf::from).collect()
}

fn letters_and_digits(name: &str) -> String {
    let mut plain = unaccented(name).to_lowercase();
    plain.retain(char::is_alphanumeric);
    plain
}

/// The title tells "A. Two Apples" and "A - Two Apples" from "A Simple Sum" and "A+B".
fn has_index(workspace: &Workspace, name: &str, index: &str) -> bool {
    let is_number = index.bytes().all(|byte| byte.is_ascii_digit());
    if !(is_index(index) || is_number) || !name.to_lowercase().starts_with(&format!("{index}-")) {
        return false;
    }
    let Some(title) = title_of(workspace, name) else {
        return true;
    };
    let title = title.to_lowercase();
    let rest = title.strip_prefix(index).map(str::trim_start);
    is_number || rest.is_none_or(|rest| rest.starts_with(['.', '-', '–', '—', ':', ')']))
}

fn title_of(workspace: &Workspace, name: &str) -> Option<String> {
    let text = decode::read_text(&workspace.problem_folder(name).join(SETTINGS)).ok()?;
    let settings: toml::Table = text.parse().ok()?;
    Some(settings.get("title")?.as_str()?.to_owned())
}
