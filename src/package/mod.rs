//! Folders and zips in any judge's format, read into the one model of a problem. Readers only
//! read: whatever must be run, the judge runs.

mod beside;
mod boca;
pub mod cases;
mod cms;
mod course;
mod cph;
mod dmoj;
mod formats;
mod ini;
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

mod staging;
#[cfg(test)]
mod tests;
mod text;
mod toml_text;
mod unsupported;
mod workspace;
mod yaml;

pub use boca::exported::HEADER as BOCA_EXPORT_HEADER;
pub use course::CasesFile;
pub use modules::Modules;
pub use own::{SOURCE_COMMENT, of_module};
pub use own_files::files_of;
pub use protocols::TESTLIB;
pub use scaffold::{ProblemKind, scaffold};

pub use workspace::Workspace;

use std::path::{Path, PathBuf};

use crate::base::model::{Content, Example, Package, Rule, Source};
use crate::base::words::{Locale, Result, clip, say};

/// The locale that a code such as `pt-BR` or a word such as `english` stands for.
fn locale_of(language: &str) -> Option<Locale> {
    match language.split(['-', '_']).next() {
        Some("en" | "english") => Some(Locale::En),
        Some("pt" | "portuguese") => Some(Locale::Pt),
        _ => None,
    }
}

/// Makes a file a statement of the package, if it is there.
fn add_statement(package: &mut Package, locale: Option<Locale>, path: PathBuf) {
    let statement = path.is_file().then_some((locale, Content::File(path)));
    package.description.statements.extend(statement);
}

/// An example that is not timed.
fn example(source: Source, expected: &str, accepted: bool, rules: Vec<Rule>) -> Example {
    Example {
        source,
        expected: expected.to_owned(),
        accepted,
        timed_on: Vec::new(),
        rules,
    }
}

/// The path, if anything is there. A broken link counts, so that reading it reports the fault.
fn existing<P: AsRef<Path>>(path: P) -> Option<P> {
    path.as_ref().symlink_metadata().is_ok().then_some(path)
}

/// The name of a file that a solution reads or writes in its working folder.
pub fn file_name(name: &str) -> Result<PathBuf> {
    if name.trim_matches('.').is_empty() || name.contains(['/', '\\', '\0']) || name.len() > 200 {
        return Err(say::bad_file_name(clip(name, 60).escape_debug()));
    }
    Ok(name.into())
}
