//! What a compiler's errors and warnings say of a mistake.
//!
//! `diagnostic` reads the compiler's text. The other modules gather facts on one diagnostic, which
//! the rows of `errors.toml` and `warnings.toml` are matched against.

mod brackets;
mod code;
mod diagnostic;
mod formats;
mod names;
mod tokens;
mod warning;

use std::sync::LazyLock;

use serde::de::DeserializeOwned;

use self::code::Code;
use self::diagnostic::{Diagnostic, Severity};
use self::warning::Action;
pub use self::warning::Warning;
use super::table::{Facts, Table};
use crate::base::Text;
use crate::base::model::{Hint, SourcePlace};
use crate::build::SourceInfo;
use crate::explain::quote::statement_at;
use crate::judge::failure::driver;
use crate::source::language::{Language, standard};

static ERRORS: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("errors.toml")));
static WARNINGS: LazyLock<Table<Action>> =
    LazyLock::new(|| Table::parse(include_str!("warnings.toml")));

const LANGUAGES: [&str; 5] = ["c", "cpp", "java", "python", "javascript"];
/// The rows whose sentences are among a run's notes too.
const ALSO_NOTES: [&str; 3] = ["conio-h", "windows-h", "python-2"];
/// Each warning that is looked at costs a few searches of the source.
const MOST_WARNINGS_READ: usize = 40;
const MOST_WARNINGS_SHOWN: usize = 3;

/// The hints for a source that did not compile. `said` is the compiler's text. Only its first error
/// is explained, since the others often follow from that one.
pub fn of_errors(info: &SourceInfo, said: &str) -> Vec<Hint> {
    let Some(source) = Source::of(info) else {
        return Vec::new();
    };
    let has_better_note = standard::missing_feature(source.language, said).is_some()
        || driver::missing_function(info, said).is_some();
    if has_better_note {
        return Vec::new();
    }
    let first = diagnostic::read(said, Severity::Error).into_iter().next();
    Vec::from_iter(first.and_then(|mut error| {
        // Under `-Werror`, gcc and clang name the warning that an error was.
        let as_warning = error.message.contains("[-Werror");
        error.message = error
            .message
            .replace("-Werror=", "-W")
            .replace("-Werror,", "");
        let of_warning = as_warning.then(|| source.hint(&WARNINGS, &error)).flatten();
        of_warning.or_else(|| source.hint(&ERRORS, &error))
    }))
}

/// The sentences on a compile error that belong among the run's notes.
pub fn notes(info: &SourceInfo, said: &str) -> Vec<Text> {
    let Some(source) = Source::of(info) else {
        return Vec::new();
    };
    // A missing header ends the compile, so it is the last error.
    let last = diagnostic::read(said, Severity::Error).pop();
    let hint = last.and_then(|error| source.hint(&ERRORS, &error));
    let kept = hint.filter(|hint| ALSO_NOTES.contains(&hint.name.as_str()));
    Vec::from_iter(kept.map(|hint| hint.text))
}

/// The hints for a program that failed, from the warnings of its compiler. They
/// come in the table's order, which puts the surest first, and no row or line comes twice.
pub fn of_warnings(info: &SourceInfo) -> Vec<Warning> {
    let Some(source) = Source::of(info) else {
        return Vec::new();
    };
    let mut warnings = diagnostic::read(&info.warnings, Severity::Warning);
    warnings.extend(source.carets());
    let mut hints: Vec<_> = warnings
        .iter()
        .filter(|warning| !warning.is_harmless())
        .take(MOST_WARNINGS_READ)
        .filter_map(|warning| {
            let hint = source.hint(&WARNINGS, warning)?;
            let row = WARNINGS.rows.iter().position(|row| row.name == hint.name)?;
            let mut facts = warning.facts(source.language);
            source.add_facts(hint.place.as_ref().map(|place| place.line), &mut facts);
            let name = facts.remove("name").unwrap_or_default();
            Some((
                row,
                Warning {
                    hint,
                    action: WARNINGS.rows[row].trial.as_ref(),
                    name,
                },
            ))
        })
        .collect();
    hints.sort_by_key(|(row, _)| *row);
    let mut shown: Vec<Warning> = Vec::new();
    for (_, warning) in hints {
        let is_new = |Warning { hint, .. }: &Warning| {
            hint.name != warning.hint.name && hint.place != warning.hint.place
        };
        if shown.len() < MOST_WARNINGS_SHOWN && shown.iter().all(is_new) {
            shown.push(warning);
        }
    }
    shown
}

struct Source<'a> {
    info: &'a SourceInfo,
    language: &'a Language,
    /// The main file.
    code: Code,
}

impl<'a> Source<'a> {
    fn of(info: &'a SourceInfo) -> Option<Self> {
        let language = info.language.as_deref()?;
        let is_known = LANGUAGES.iter().any(|name| language.is_a(name));
        is_known.then(|| Self {
            info,
            language,
            code: Code::of(&info.text, language),
        })
    }

    /// The first row of `table` that explains a diagnostic in one of the user's own files.
    fn hint<T: DeserializeOwned>(&self, table: &Table<T>, diagnostic: &Diagnostic) -> Option<Hint> {
        let main = self.info.main_name();
        let file = diagnostic.place.as_ref().map_or(main, |place| &place.file);
        let is_main = file == main;
        let is_named = self.info.names.iter().any(|name| name.original == file);
        if !is_main && (self.info.driver.is_some() || !is_named) {
            return None;
        }
        let mut facts = diagnostic.facts(self.language);
        formats::add_facts(&diagnostic.message, &mut facts);
        let line = diagnostic.place.as_ref().map(|place| place.line);
        if is_main {
            self.add_facts(line, &mut facts);
        }
        let matched = table.matching_rows(self.language, &facts).next()?;
        // A row moves its hint to another line by capturing that line's number as `at`.
        let moved = matched.groups.get("at").and_then(|at| at.parse().ok());
        let line = moved.or(line);
        let statement = line
            .filter(|_| is_main)
            .and_then(|line| statement_at(self.info, line));
        Some(Hint {
            name: matched.row.name.clone(),
            text: matched.sentence,
            place: line.map(|line| SourcePlace {
                file: file.to_owned(),
                line,
            }),
            statement,
            case: None,
            input_line: None,
            quotes_case: false,
            edits: Vec::new(),
        })
    }

    fn add_facts(&self, line: Option<usize>, facts: &mut Facts) {
        facts.insert("source".into(), self.code.text.clone());
        names::add_facts(&self.code, self.language, line, facts);
        let Some(line) = line else {
            return;
        };
        if let Some(text) = self.text_at(line) {
            facts.insert("text".into(), text.into());
        }
        self.code.add_facts(line, facts);
        brackets::add_facts(&self.code, line, facts);
    }

    fn text_at(&self, line: usize) -> Option<&str> {
        self.info.text.lines().nth(line.checked_sub(1)?)
    }

    /// No compiler warns of `x ^ 2`, so the first line with a `^` is offered to the table as well.
    fn carets(&self) -> Option<Diagnostic> {
        let line = self.code.line_of(self.code.text.find('^')?);
        let file = self.info.main_name().to_owned();
        Some(Diagnostic {
            place: Some(SourcePlace { file, line }),
            message: "a caret".into(),
            ..Diagnostic::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sound() {
        ERRORS.assert_sound();
        WARNINGS.assert_sound();
        // Only the hints on runs heed these keys.
        assert!(
            ERRORS
                .rows
                .iter()
                .all(|row| row.at.is_none() && row.input_line.is_none())
        );
        assert!(
            WARNINGS
                .rows
                .iter()
                .all(|row| row.at.is_none() && row.input_line.is_none())
        );
    }
}
