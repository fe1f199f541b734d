//! Folders and zips in any judge's format, read into the one model of a problem. Readers only
//! read: whatever must be run, the judge runs.

mod beside;
mod boca;
pub mod cases;
mod cms;
mod course;
mod cph;
mod dmoj;
mod interactive;
mod kattis;
mod keys;
mod leftovers;
mod library_checker;
mod links;
mod locate;
mod misnamed;
mod modules;
mod own;
mod own_files;
mod polygon;
mod programs;
pub mod protocols;
mod scaffold;
mod settings;
mod staging;
#[cfg(test)]
mod tests;
mod toml_text;
mod unread;
mod workspace;
mod yaml;

pub use boca::exported::HEADER as BOCA_EXPORT_HEADER;
pub use course::CasesFile;
pub use modules::Modules;
pub use own::of_module;
pub use own_files::files_of;
pub use protocols::TESTLIB;
pub use scaffold::{ProblemKind, scaffold};
pub use settings::SOURCE_COMMENT;
pub use workspace::Workspace;

use std::path::PathBuf;

use crate::base::words::{Locale, Result, clip, say};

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

/// The name of a file that a solution reads or writes in its working folder.
pub fn file_name(name: &str) -> Result<PathBuf> {
    if name.trim_matches('.').is_empty() || name.contains(['/', '\\', '\0']) || name.len() > 200 {
        return Err(say::bad_file_name(clip(name, 60).escape_debug()));
    }
    Ok(name.into())
}
