//! Grouping changes into hunks, with the equal lines around them.

use std::io;

use super::change::{Change, Changes, KeptLine};
use super::escape::Escaping;
use super::window::{Document, Line};
use crate::base::model::{Comparison, Cut, DiffLine, DiffRow, Hunk, LineDiff};
use crate::compare::key::Key;
use crate::compare::place::{Cursor, Pair};

/// This many equal lines are kept before and after a change.
const CONTEXT: usize = 2;
/// No further change is added once the lines of a diff have this many bytes.
const MAX_BYTES: usize = 32 << 10;

pub fn build(
    documents: Pair<Document>,
    changes: Changes,
    comparison: Comparison,
) -> io::Result<LineDiff> {
    let lines = changes.list.iter().flat_map(|change| {
        let Pair { expected, got } = &change.lines;
        expected.iter().chain(got)
    });
    let mut builder = Builder {
        documents,
        comparison,
        escaping: Escaping::needed_for(lines),
        diff: LineDiff::default(),
        next_lines: Pair::new(1, 1),
        bytes: 0,
    };
    let mut rest = &changes.list[..];
    while let [change, later @ ..] = rest
        && builder.bytes < MAX_BYTES
    {
        builder.add_context_before(change.at)?;
        builder.add_change(change);
        match later.first() {
            Some(next) => builder.add_context_after(change.end(), next.at.map(|at| at.line))?,
            None if changes.stopped_early => {}
            None => builder.add_context_after(change.end(), Pair::new(u64::MAX, u64::MAX))?,
        }
        rest = later;
    }
    if changes.stopped_early || !rest.is_empty() {
        builder.diff.cut = Some(Cut::Stopped);
    }
    Ok(builder.diff)
}

struct Builder<'a> {
    documents: Pair<Document<'a>>,
    comparison: Comparison,
    escaping: Escaping,
    diff: LineDiff,
    /// The numbers of the lines that would continue the last hunk.
    next_lines: Pair<u64>,
    bytes: usize,
}

impl Builder<'_> {
    fn add_context_before(&mut self, mut at: Pair<Cursor>) -> io::Result<()> {
        let mut context = Vec::new();
        while context.len() < CONTEXT && (at.zip(self.next_lines)).both(|(at, next)| at.line > next)
        {
            let lines = (self.documents.zip(at)).try_map(|(text, at)| text.line_before(at))?;
            let Some(lines) = lines.transpose() else {
                break;
            };
            if !self.are_equal(lines.as_ref()) {
                break;
            }
            at = lines.as_ref().map(|line| line.start);
            context.push(lines);
        }
        for lines in context.iter().rev() {
            self.add_context(lines.as_ref());
        }
        Ok(())
    }

    /// Adds the equal lines at `from`, as far as they come before the line numbers in `limit`.
    fn add_context_after(&mut self, from: Pair<Cursor>, limit: Pair<u64>) -> io::Result<()> {
        let room = (limit.zip(from)).map(|(limit, from)| limit.saturating_sub(from.line));
        let count = room.expected.min(room.got).min(CONTEXT as u64) as usize;
        let windows =
            (self.documents.zip(from)).try_map(|(text, at)| text.read_lines(at, count))?;
        for (expected, got) in windows.expected.lines.iter().zip(&windows.got.lines) {
            let lines = Pair::new(expected, got);
            if !self.are_equal(lines) {
                break;
            }
            self.add_context(lines);
        }
        Ok(())
    }

    /// Under `tokens`, the lines next to a change may hold the same tokens broken differently.
    /// Those are no difference, but they cannot be shown side by side either.
    fn are_equal(&self, lines: Pair<&Line>) -> bool {
        let keys = lines.map(|line| Key::of_line(&line.bytes, self.comparison));
        keys.got.passes_for(&keys.expected, self.comparison)
    }

    fn add_context(&mut self, lines: Pair<&Line>) {
        let numbers = lines.map(|line| line.start.line);
        let kept = lines.map(|line| KeptLine::new(&line.bytes, Vec::new()));
        let Pair { expected, got } =
            (numbers.zip(kept.as_ref())).map(|(number, line)| self.text_of(number, line));
        self.add_row(numbers, DiffRow::Same { expected, got });
    }

    fn add_change(&mut self, change: &Change) {
        let numbers = change.at.map(|at| at.line);
        let lines = (numbers.zip(change.lines.as_ref()))
            .map(|(number, line)| Some(self.text_of(number, line.as_ref()?)));
        if let Some(row) = DiffRow::change(lines.expected, lines.got) {
            self.add_row(numbers, row);
        }
    }

    fn text_of(&mut self, number: u64, line: &KeptLine) -> DiffLine {
        if line.is_shortened {
            self.diff.cut = Some(Cut::LongLines);
        }
        let line = self.escaping.line(number, line);
        self.bytes += line.text.len();
        line
    }

    /// Adds a row to the last hunk if it continues that in both texts, and to a new one otherwise.
    fn add_row(&mut self, numbers: Pair<u64>, row: DiffRow) {
        let continues = numbers == self.next_lines;
        self.next_lines = Pair::new(
            numbers.expected + u64::from(row.expected().is_some()),
            numbers.got + u64::from(row.got().is_some()),
        );
        match self.diff.hunks.last_mut() {
            Some(hunk) if continues => hunk.rows.push(row),
            _ => self.diff.hunks.push(Hunk {
                expected_start: numbers.expected,
                got_start: numbers.got,
                rows: vec![row],
            }),
        }
    }
}
