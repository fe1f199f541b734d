//! A line diff that follows the comparison in force, in bounded time and memory.
//!
//! The comparison's own scan skips each equal stretch. At a difference, a window of lines is read
//! from each text and aligned, and the scan resumes after the part that the alignment has settled.
//! All bounds are sizes, so the same texts give the same diff on every machine.

mod align;
mod by_lines;
mod by_tokens;
mod change;
mod escape;
mod hunks;
#[cfg(test)]
mod tests;
mod token_changes;
mod token_window;
mod unified;
mod window;
mod words;

use std::io;

pub use escape::escape_invalid;
pub use unified::unified;
pub use words::marks as changed_words;

use super::matcher::Mismatch;
use super::place::{Cursor, Pair};
use super::scan;
use crate::base::blob::Blob;
use crate::base::model::{Comparison, LineDiff, Mode};
use change::{Change, Changes, MAX_CHANGES, Step};
use window::Document;

pub fn line_diff(mismatch: &Mismatch) -> io::Result<LineDiff> {
    let comparison = mismatch.comparison;
    let texts = mismatch.texts();
    let documents = texts.try_map(|text| Document::new(text, comparison))?;
    let changes = find_changes(documents, mismatch.first, comparison)?;
    hunks::build(documents, changes, comparison)
}

fn find_changes(
    documents: Pair<Document>,
    mut difference: Pair<Cursor>,
    comparison: Comparison,
) -> io::Result<Changes> {
    let texts = documents.map(|document| document.text);
    let mut changes = Changes::default();
    for _ in 0..=MAX_CHANGES {
        let step = match comparison.mode {
            Mode::Tokens | Mode::Numbers => {
                by_tokens::step(documents, difference, &changes, comparison)?
            }
            Mode::Exact | Mode::Lines | Mode::LineTokens => {
                by_lines::step(documents, difference, comparison)?
            }
        };
        let resume = match step {
            Step::Aligned(settled) => {
                changes.list.extend(settled.changes);
                settled.resume
            }
            Step::LineTooLong => {
                let change = Change::around(texts, difference)?;
                if !changes.lists_line_at(change.at) {
                    changes.list.push(change);
                }
                break;
            }
            Step::LineAlreadyListed => break,
        };
        if changes.list.len() > MAX_CHANGES {
            break;
        }
        match next_difference(texts, resume, comparison)? {
            Some(next) => difference = next,
            None => return Ok(changes),
        }
    }
    changes.list.truncate(MAX_CHANGES);
    changes.stopped_early = true;
    Ok(changes)
}

fn next_difference(
    texts: Pair<&Blob>,
    from: Pair<Cursor>,
    comparison: Comparison,
) -> io::Result<Option<Pair<Cursor>>> {
    let start = from.map(|cursor| cursor.offset);
    let Some(offsets) = scan::first_difference(texts, start, comparison)? else {
        return Ok(None);
    };
    let sides = texts.zip(from).zip(offsets);
    let cursors = sides.try_map(|((text, from), offset)| from.moved_to(text, offset))?;
    Ok(Some(cursors))
}
