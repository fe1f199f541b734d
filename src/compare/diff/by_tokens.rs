//! Aligning two windows under a comparison for which line breaks are only whitespace.
//!
//! Most outputs break their lines as the answer does, and an alignment of lines reads best. It is
//! used unless an alignment of tokens shows fewer of them as different. Under `numbers`, the
//! tokens are the numbers.

use std::io;

use super::align::{Extent, align};
use super::change::{Changes, Step};
use super::token_window::{self, TokenWindow};
use super::window::Document;
use super::{by_lines, token_changes};
use crate::base::model::Comparison;
use crate::compare::place::{Cursor, Pair};

pub fn step(
    documents: Pair<Document>,
    difference: Pair<Cursor>,
    listed: &Changes,
    comparison: Comparison,
) -> io::Result<Step> {
    let Some(sides) =
        token_window::read_both(documents, difference, listed.last_lines(), comparison)?
    else {
        return Ok(Step::LineTooLong);
    };
    let sides = sides.as_ref();
    let first_lines = sides.map(|side| side.cursor_of_line(side.line_of_token(0)));
    if listed.lists_line_at(first_lines) {
        return Ok(Step::LineAlreadyListed);
    }
    let keys = sides.map(|side| side.keys(comparison));
    let extent = Extent::of(sides.map(|side| side.reaches_end));
    let alignment = align(keys.as_ref().map(Vec::as_slice), extent, comparison);
    let edits = alignment.edits.iter();
    let token_cost = edits.map(|edit| edit.expected.len() + edit.got.len()).sum();
    if can_align_lines(sides, listed) {
        let candidates = sides.map(|side| side.whole_lines(comparison));
        let (settled, line_cost) = by_lines::changes(candidates.as_ref(), comparison);
        if (1..=token_cost).contains(&line_cost) {
            return Ok(Step::Aligned(settled));
        }
    }
    Ok(Step::Aligned(token_changes::changes(
        sides, &alignment, comparison,
    )))
}

/// Whether both windows start at the same token, and have a whole line to offer or have ended.
fn can_align_lines(sides: Pair<&TokenWindow>, listed: &Changes) -> bool {
    sides.expected.passed == sides.got.passed
        && sides.both(|side| side.reaches_end || side.whole_line_count > 0)
        && !listed.lists_line_at(sides.map(|side| side.window.start))
}
