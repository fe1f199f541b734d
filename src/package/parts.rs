//! The parts of a package that every format makes alike.

use std::path::{Path, PathBuf};

use crate::base::model::{Body, Content, Example, Package, Rule, Source};
use crate::base::{Locale, Result, clip, say};

/// The locale that a code such as `pt-BR` or a word such as `english` stands for.
pub fn locale_of(language: &str) -> Option<Locale> {
    match language.split(['-', '_']).next() {
        Some("en" | "english") => Some(Locale::En),
        Some("pt" | "portuguese") => Some(Locale::Pt),
        _ => None,
    }
}

/// Makes a file a statement of the package, if it is there.
pub fn add_statement(package: &mut Package, locale: Option<Locale>, path: PathBuf) {
    let statement = path.is_file().then_some((locale, Content::File(path)));
    package.description.statements.extend(statement);
}

/// A source that the settings name and the package lacks.
pub fn missing(name: &str) -> Source {
    Source::new(name, Body::Missing(say::program_missing(name)))
}

/// An example that is not timed.
pub fn example(source: Source, expected: &str, accepted: bool, rules: Vec<Rule>) -> Example {
    Example {
        source,
        expected: expected.to_owned(),
        accepted,
        timed_on: Vec::new(),
        rules,
    }
}

/// The path, if anything is there. A broken link counts, so that reading it reports the fault.
pub fn existing<P: AsRef<Path>>(path: P) -> Option<P> {
    path.as_ref().symlink_metadata().is_ok().then_some(path)
}

/// The name of a file that a solution reads or writes in its working folder.
pub fn file_name(name: &str) -> Result<PathBuf> {
    if name.trim_matches('.').is_empty() || name.contains(['/', '\\', '\0']) || name.len() > 200 {
        return Err(say::bad_file_name(clip(name, 60).escape_debug()));
    }
    Ok(name.into())
}
