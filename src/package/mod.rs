//! Folders and zips in any judge's format, read into the one model of a problem. Readers only
//! read: whatever must be run, the judge runs.

pub mod archive;
mod boca;
mod kattis;
mod links;
mod locate;
mod own;
mod polygon;
mod scaffold;
mod settings;
mod workspace;

use std::path::{Path, PathBuf};

pub use scaffold::scaffold;
pub use workspace::Workspace;

use crate::model::{Protocol, Source, Tool};
use crate::support::files;
use crate::words::{Locale, Result, say, shown};

/// Whether a file in a folder of programs is there to be read or included, rather than run.
fn is_companion(path: &Path) -> bool {
    let extensions = ["md", "txt", "yaml", "desc", "pdf", "h", "hpp", "class", "o"];
    extensions.contains(&files::extension_of(path).as_str()) || files::name_of(path) == "README"
}

/// The programs in a folder: each is a file, or a folder of files.
fn programs(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::children(folder)
        .into_iter()
        .filter(|path| !is_companion(path))
}

/// A program of the package at `root` that judging cannot do without.
fn required(root: &Path, stated: &str) -> Result<Source> {
    let path = links::stated(root, stated)?;
    if path.exists() {
        Ok(Source::within(root, &path))
    } else {
        Err(say::program_missing(shown(&path)))
    }
}

fn tool(root: &Path, path: &Path, protocol: Protocol) -> Tool {
    Tool {
        source: Source::within(root, path),
        protocol,
    }
}

/// The locale that a code such as `pt-BR` or a word such as `english` stands for.
fn locale_of(language: &str) -> Option<Locale> {
    match language.split(['-', '_']).next() {
        Some("en" | "english") => Some(Locale::En),
        Some("pt" | "portuguese") => Some(Locale::Pt),
        _ => None,
    }
}

/// The value of `key` in a file of `key=value` lines.
fn ini_value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, value) = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .find(|(k, _)| k.trim() == key)?;
    Some(value.trim().trim_matches(['"', '\''])).filter(|value| !value.is_empty())
}
