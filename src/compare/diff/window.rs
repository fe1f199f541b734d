//! Reading a bounded number of whole lines from a text of any size.

use std::io::{self, BufRead, Read};

use crate::base::blob::Blob;
use crate::base::model::{Comparison, Mode};
use crate::compare::place::{Cursor, is_space};
use crate::compare::search::{after_last, find_last};

/// A line of more bytes than this is never read whole.
const LONGEST_LINE: u64 = 256 << 10;
/// A window takes no further line once it has this many lines or bytes.
const WINDOW_LINES: usize = 2000;
const WINDOW_BYTES: u64 = 512 << 10;

/// An answer or an output.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub text: &'a Blob,
    /// The end of the text, less the whitespace there if the comparison forgives that.
    end: u64,
}

pub struct Line {
    pub start: Cursor,
    /// The line with its newline, if it has one.
    pub bytes: Vec<u8>,
}

impl Line {
    pub fn end(&self) -> Cursor {
        Cursor {
            offset: self.start.offset + self.bytes.len() as u64,
            line: self.start.line + 1,
        }
    }
}

/// Consecutive whole lines of a document.
pub struct Window {
    pub start: Cursor,
    pub lines: Vec<Line>,
    pub reaches_end: bool,
}

impl Window {
    pub fn end(&self) -> Cursor {
        self.lines.last().map_or(self.start, Line::end)
    }
}

impl<'a> Document<'a> {
    pub fn new(text: &'a Blob, comparison: Comparison) -> io::Result<Self> {
        let end = match comparison.mode {
            Mode::Exact => text.len(),
            _ => end_of_last_token(text, text.len())?,
        };
        Ok(Self { text, end })
    }

    /// The window that starts with the line at `cursor`, or `None` if that line is too long.
    pub fn window_at(self, cursor: Cursor) -> io::Result<Option<Window>> {
        let Some(offset) = self.line_start(cursor.offset)? else {
            return Ok(None);
        };
        let window = self.read_lines(Cursor { offset, ..cursor }, WINDOW_LINES)?;
        if window.lines.is_empty() && !window.reaches_end {
            return Ok(None);
        }
        Ok(Some(window))
    }

    /// Reads at most `limit` lines from the start of a line, and stops before one that is too long.
    pub fn read_lines(self, start: Cursor, limit: usize) -> io::Result<Window> {
        let mut reader = self.text.reader(start.offset);
        let mut lines = Vec::new();
        let mut next = start;
        while next.offset < self.end
            && lines.len() < limit
            && next.offset - start.offset < WINDOW_BYTES
        {
            let mut bytes = Vec::new();
            let mut bounded = reader.by_ref().take(LONGEST_LINE + 1);
            if bounded.read_until(b'\n', &mut bytes)? as u64 > LONGEST_LINE {
                break;
            }
            let line = Line { start: next, bytes };
            next = line.end();
            lines.push(line);
        }
        Ok(Window {
            start,
            lines,
            reaches_end: next.offset >= self.end,
        })
    }

    /// The line that ends at `cursor`, if there is one and it is not too long.
    pub fn line_before(self, cursor: Cursor) -> io::Result<Option<Line>> {
        if cursor.offset == 0 {
            return Ok(None);
        }
        let Some(offset) = self.line_start(cursor.offset - 1)? else {
            return Ok(None);
        };
        let line = cursor.line - 1;
        Ok(Some(Line {
            start: Cursor { offset, line },
            bytes: self.text.slice(offset, cursor.offset)?,
        }))
    }

    /// The start of the line that holds `offset`, or `None` if that is too far back.
    fn line_start(self, offset: u64) -> io::Result<Option<u64>> {
        let earliest = offset.saturating_sub(LONGEST_LINE);
        let newline = find_last(self.text, earliest, offset, |byte| byte == b'\n')?;
        Ok(match newline {
            Some(newline) => Some(newline + 1),
            None if earliest == 0 => Some(0),
            None => None,
        })
    }
}

/// The offset after the last byte before `offset` that is not whitespace, or 0.
pub fn end_of_last_token(text: &Blob, offset: u64) -> io::Result<u64> {
    after_last(text, offset, |byte| !is_space(byte))
}
