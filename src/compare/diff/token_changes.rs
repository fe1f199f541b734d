//! Turning an alignment of tokens into changes of the lines that hold them.

use std::ops::Range;

use super::align::{Alignment, Edit, starts};
use super::change::{Aligned, Change, KeptLine};
use super::token_window::TokenWindow;
use super::words::{narrowed, piece_ranges};
use crate::base::model::Comparison;
use crate::compare::place::{Cursor, Pair};

pub fn changes(
    sides: Pair<&TokenWindow>,
    alignment: &Alignment,
    comparison: Comparison,
) -> Aligned {
    let rows: Vec<Edit> = alignment.edits.iter().flat_map(single_tokens).collect();
    let mut lines = sides.map(|side| MarkedLines {
        side,
        comparison,
        marks: vec![Vec::new(); side.window.lines.len()],
        next: 0,
    });
    for row in &rows {
        mark(&mut lines, row, comparison);
    }
    let changes = Vec::from_iter(rows.iter().filter_map(|row| change_of(&mut lines, row)));
    let resume = (sides.zip(alignment.settled)).map(|(side, count)| side.after_tokens(count));
    Aligned { changes, resume }
}

/// Splits an edit into edits of at most one token a side.
fn single_tokens(edit: &Edit) -> impl Iterator<Item = Edit> {
    (0..edit.expected.len().max(edit.got.len())).map(move |step| {
        edit.as_ref().map(|range| {
            let start = range.end.min(range.start + step);
            start..range.end.min(start + 1)
        })
    })
}

fn mark(lines: &mut Pair<MarkedLines>, row: &Edit, comparison: Comparison) {
    let sides = lines.as_ref().map(|lines| lines.side);
    let tokens = (sides.zip(row.clone())).map(|(side, row)| side.tokens[row].first());
    let mut marks = tokens.map(|token| token.map(|token| token.bytes.clone()));
    if let Some(both) = tokens.transpose() {
        let bytes = (sides.zip(both)).map(|(side, token)| side.line_bytes(token));
        marks = narrowed(bytes, both.map(|token| token.bytes.clone()), comparison).map(Some);
    }
    if let Some(token) = tokens.expected {
        lines.expected.marks[token.line].extend(marks.expected);
    }
    if let Some(token) = tokens.got {
        lines.got.marks[token.line].extend(marks.got);
    }
}

/// The change that shows one differing token, unless its lines are shown already.
fn change_of(lines: &mut Pair<MarkedLines>, row: &Edit) -> Option<Change> {
    let wanted = lines_to_show(lines.as_ref(), row);
    let new =
        (lines.as_ref().zip(wanted)).map(|(lines, line)| line.filter(|line| *line >= lines.next));
    let has_marks = |(lines, line): (&MarkedLines, Option<usize>)| {
        line.is_some_and(|line| !lines.marks[line].is_empty())
    };
    if !lines.as_ref().zip(new).either(has_marks) {
        return None;
    }
    let (expected_at, expected) = lines.expected.take(new.expected, row.expected.start);
    let (got_at, got) = lines.got.take(new.got, row.got.start);
    let mut kept = Pair::new(expected, got);
    // A line of which all is missing or extra has no marks.
    let is_whole_line = wanted.either(|line| line.is_none())
        && (lines.as_ref().zip(new))
            .both(|(lines, line)| line.is_none_or(|line| lines.is_wholly_marked(line)));
    if is_whole_line {
        for line in kept.expected.iter_mut().chain(&mut kept.got) {
            line.marks.clear();
        }
    }
    Some(Change {
        at: Pair::new(expected_at, got_at),
        lines: kept,
    })
}

/// The indices of the lines that hold a differing token, or that should hold it.
fn lines_to_show(lines: Pair<&MarkedLines>, row: &Edit) -> Pair<Option<usize>> {
    let index = starts(row);
    let mut shown = (lines.zip(index)).map(|(lines, index)| Some(lines.side.line_of_token(index)));
    if row.got.is_empty() {
        shown.got = lines
            .got
            .line_lacking(lines.expected, index.expected, index.got);
    } else if row.expected.is_empty() {
        shown.expected = lines
            .expected
            .line_lacking(lines.got, index.got, index.expected);
    }
    shown
}

/// The lines of one side with the marks on their tokens, which are handed out once and in order.
struct MarkedLines<'a> {
    side: &'a TokenWindow,
    comparison: Comparison,
    marks: Vec<Vec<Range<usize>>>,
    /// The index of the first line that has not been handed out or skipped.
    next: usize,
}

impl MarkedLines<'_> {
    fn is_wholly_marked(&self, line: usize) -> bool {
        let bytes = &self.side.window.lines[line].bytes;
        let mut tokens = piece_ranges(bytes, self.comparison);
        tokens.nth(self.marks[line].len()).is_none()
    }

    /// The line that lacks the other text's token `index`, which would stand before token `gap`.
    fn line_lacking(&self, other: &Self, index: usize, gap: usize) -> Option<usize> {
        let line = other.side.line_of_token(index);
        if other.is_wholly_marked(line) {
            None
        } else if other.side.line_before_token(index) == Some(line) {
            self.side.line_before_token(gap)
        } else {
            self.side.tokens.get(gap).map(|token| token.line)
        }
    }

    /// Hands out a line. Without one, the cursor is that of token `index`'s line.
    fn take(&mut self, line: Option<usize>, index: usize) -> (Cursor, Option<KeptLine>) {
        match line {
            Some(line) => {
                self.next = line + 1;
                let whole = &self.side.window.lines[line];
                let kept = KeptLine::new(&whole.bytes, self.marks[line].clone());
                (whole.start, Some(kept))
            }
            None => {
                let line = self.side.line_of_token(index).max(self.next);
                (self.side.cursor_of_line(line), None)
            }
        }
    }
}
