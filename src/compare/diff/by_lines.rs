//! Aligning two windows line by line.

use std::io;

use super::align::{Edit, Extent, align, shorter_side, starts};
use super::change::{Aligned, Change, KeptLine, Step};
use super::window::{Document, Line};
use super::words;
use crate::base::model::Comparison;
use crate::compare::key::Key;
use crate::compare::place::{Cursor, Pair};
use crate::compare::scan::common_ends;
use crate::compare::without_tolerance;

/// The lines of one text that take part in an alignment.
pub struct Candidates<'a> {
    pub start: Cursor,
    pub lines: Vec<&'a Line>,
    pub reach_end: bool,
}

impl Candidates<'_> {
    /// The position after the first `count` lines.
    fn after(&self, count: usize) -> Cursor {
        self.lines[..count]
            .last()
            .map_or(self.start, |line| line.end())
    }
}

pub fn step(
    documents: Pair<Document>,
    difference: Pair<Cursor>,
    comparison: Comparison,
) -> io::Result<Step> {
    let windows = (documents.zip(difference)).try_map(|(document, at)| document.window_at(at))?;
    let Some(windows) = windows.transpose() else {
        return Ok(Step::LineTooLong);
    };
    let candidates = windows.as_ref().map(|window| Candidates {
        start: window.start,
        lines: window.lines.iter().collect(),
        reach_end: window.reaches_end,
    });
    Ok(Step::Aligned(changes(candidates.as_ref(), comparison).0))
}

/// Aligns the lines, and also returns how many tokens that shows as different.
pub fn changes(sides: Pair<&Candidates>, comparison: Comparison) -> (Aligned, usize) {
    let keys = sides.map(|side| {
        let lines = side.lines.iter();
        Vec::from_iter(lines.map(|line| Key::of_line(&line.bytes, comparison)))
    });
    let extent = Extent::of(sides.map(|side| side.reach_end));
    let alignment = align(keys.as_ref().map(Vec::as_slice), extent, comparison);
    let mut changes = Vec::new();
    let mut cost = 0;
    for edit in &alignment.edits {
        for row in split_into_rows(sides, edit, comparison) {
            let (change, tokens) = change_of(sides, row, comparison);
            changes.push(change);
            cost += tokens;
        }
    }
    let resume = (sides.zip(alignment.settled)).map(|(side, count)| side.after(count));
    (Aligned { changes, resume }, cost)
}

/// Splits an edit into edits of at most one line a side. The lines that one side has more of are
/// put where they leave the paired lines most alike.
fn split_into_rows(sides: Pair<&Candidates>, edit: &Edit, comparison: Comparison) -> Vec<Edit> {
    let paired = shorter_side(edit);
    let surplus = edit.as_ref().map(|lines| lines.len() - paired);
    let surplus_rows = surplus.expected + surplus.got;
    let gap = best_gap(sides, edit, comparison);
    let mut next = starts(edit);
    let row = |index| {
        let lengths = if (gap..gap + surplus_rows).contains(&index) {
            surplus.map(|count| count.min(1))
        } else {
            Pair::new(1, 1)
        };
        let row = (next.zip(lengths)).map(|(start, length)| start..start + length);
        next = row.as_ref().map(|lines| lines.end);
        row
    };
    (0..paired + surplus_rows).map(row).collect()
}

/// How many pairs of lines should come before the surplus lines of an edit.
fn best_gap(sides: Pair<&Candidates>, edit: &Edit, comparison: Comparison) -> usize {
    let surplus = edit.as_ref().map(|lines| lines.len() - shorter_side(edit));
    if surplus == Pair::new(0, 0) {
        return 0;
    }
    let likeness_of = |pair: usize, skipped: Pair<usize>| {
        let indices = (starts(edit).zip(skipped)).map(|(start, skipped)| start + skipped + pair);
        let lines = (sides.zip(indices)).map(|(side, index)| &side.lines[index].bytes[..]);
        likeness(lines, comparison)
    };
    let mut best = (0, 0);
    let mut gain = 0;
    for pair in 0..shorter_side(edit) {
        gain += likeness_of(pair, Pair::new(0, 0)) - likeness_of(pair, surplus);
        best = best.max((gain, pair + 1));
    }
    best.1
}

/// How many bytes two lines share at their starts and ends. A blank line is like no other.
fn likeness(lines: Pair<&[u8]>, comparison: Comparison) -> isize {
    let keys = lines.map(|line| Key::of_line(line, without_tolerance(comparison)));
    let Pair { expected, got } = keys.as_ref().map(|key| key.text.trim_ascii());
    if expected.is_empty() != got.is_empty() {
        return -1;
    }
    let (prefix, suffix) = common_ends(expected, got);
    (prefix + suffix) as isize
}

/// The change for one row, and how many tokens it shows as different.
fn change_of(sides: Pair<&Candidates>, row: Edit, comparison: Comparison) -> (Change, usize) {
    let lines = (sides.zip(row.clone())).map(|(side, row)| side.lines[row].first().copied());
    let at = (sides.zip(row).zip(lines))
        .map(|((side, row), line)| line.map_or(side.after(row.start), |line| line.start));
    let bytes = lines.map(|line| line.map(|line| &line.bytes[..]));
    let (marks, cost) = match bytes.transpose() {
        Some(both) => {
            let marks = words::marks(both, comparison);
            let all = marks.expected.iter().chain(&marks.got);
            let cost = all.filter(|mark| !mark.is_empty()).count();
            (marks, cost)
        }
        None => {
            let line = bytes.expected.or(bytes.got).unwrap_or_default();
            (
                Pair::default(),
                words::piece_ranges(line, comparison).count(),
            )
        }
    };
    let lines = (bytes.zip(marks)).map(|(line, marks)| Some(KeptLine::new(line?, marks)));
    (Change { at, lines }, cost)
}
