//! The command that judges one case again.

use super::sheet::{Sheet, Tone, one_line};
use crate::base::model::{CaseFilter, CaseResult, Run, is_within};
use crate::base::{quoted, say};

pub fn show(sheet: &mut Sheet, run: &Run, case: &CaseResult) {
    if let Some((before, after)) = &run.setup.rerun {
        let pattern = if name_is_enough(run, case) {
            case.name.clone()
        } else {
            CaseFilter::only(&case.name)
        };
        let command = format!("{before} --case {}{after}", shell_word(&pattern));
        sheet.line(2, [sheet.span(Tone::Plain, say::rerun_with(command))]);
    }
}

/// Whether a case's bare name cannot be taken for a flag, a glob or a group.
fn name_is_enough(run: &Run, case: &CaseResult) -> bool {
    let name = &case.name;
    let is_plain = !name.starts_with(['-', '.'])
        && !name.ends_with('/')
        && !name.contains(['*', '?', '[', ']', '{', '}', '\\']);
    let is_group =
        (run.cases.iter()).any(|other| other.name != *name && is_within(&other.name, name));
    // Beside a case's file there may be a folder of the same name, whose cases were left out.
    let may_be_group = (run.setup.filtered || run.setup.sharded) && case.file.is_some();
    is_plain && !is_group && !may_be_group
}

/// A report does not print control characters as they are, so a word with any is spelt in bytes.
fn shell_word(word: &str) -> String {
    if one_line(word) == word {
        quoted(word)
    } else {
        format!("$'{}'", word.as_bytes().escape_ascii())
    }
}
