//! The excerpts around a first difference, as a hunk that can be shown like any other.

use std::ops::Range;

use crate::base::model::{Comparison, DiffLine, DiffRow, Difference, Excerpt, Hunk, Mode};
use crate::compare::Pair;
use crate::compare::diff::changed_words;

pub fn as_hunk(Difference { expected, got }: &Difference) -> Hunk {
    let context = |text: &String, offset: i64| {
        let line = |side: &Excerpt| DiffLine {
            number: side.line.saturating_add_signed(offset),
            text: text.clone(),
            marks: Vec::new(),
        };
        DiffRow::Same {
            expected: line(expected),
            got: line(got),
        }
    };
    let before = got.before.iter().zip(-(got.before.len() as i64)..);
    let mut rows: Vec<_> = before.map(|(text, offset)| context(text, offset)).collect();
    rows.extend(differing_row(expected, got));
    if expected.after == got.after {
        let after = got.after.iter().zip(1..);
        rows.extend(after.map(|(text, offset)| context(text, offset)));
    }
    Hunk {
        expected_start: expected.line.saturating_sub(got.before.len() as u64),
        got_start: got.line.saturating_sub(got.before.len() as u64),
        rows,
    }
}

fn differing_row(expected: &Excerpt, got: &Excerpt) -> Option<DiffRow> {
    let sides = Pair::new(expected, got);
    let marks = match sides.map(|side| side.at.as_deref()).transpose() {
        Some(lines) => changed_words(lines.map(str::as_bytes), Comparison::new(Mode::Exact)),
        None => Pair::default(),
    };
    let lines = sides
        .zip(marks)
        .map(|(side, marks)| marked_line(side, marks));
    DiffRow::change(lines.expected, lines.got)
}

fn marked_line(side: &Excerpt, mut marks: Vec<Range<usize>>) -> Option<DiffLine> {
    let text = side.at.clone()?;
    // What stands before the column has passed the comparison, even where it is not the same text.
    if !text.starts_with('…') {
        let before = text.chars().take(side.column.saturating_sub(1) as usize);
        let passed: usize = before.map(char::len_utf8).sum();
        marks.retain(|mark| mark.end >= passed);
    }
    Some(DiffLine {
        number: side.line,
        text,
        marks,
    })
}
