//! The comparison that reads only the numbers of a text, whatever words surround them.

mod decimal;
mod lexer;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead};

pub use lexer::Number;

use super::place::Pair;
use super::search::after_last;
use crate::base::blob::{Blob, Reader};
use crate::base::model::Comparison;
use lexer::{LOOKBACK, Lexer};

/// Reads the numbers of a text of any size, in order.
pub struct NumberReader<'a> {
    reader: Reader<'a>,
    lexer: Lexer,
}

impl<'a> NumberReader<'a> {
    /// `offset` must not be inside a number.
    pub fn new(text: &'a Blob, offset: u64) -> io::Result<Self> {
        let behind = text.slice(offset.saturating_sub(LOOKBACK as u64), offset)?;
        Ok(Self {
            reader: text.reader(offset),
            lexer: Lexer::new(offset, &behind),
        })
    }

    pub fn read(&mut self) -> io::Result<Option<&Number>> {
        loop {
            let bytes = self.reader.fill_buf()?;
            let taken = self.lexer.feed(bytes);
            let has_stopped = taken < bytes.len() || bytes.is_empty();
            self.reader.consume(taken);
            if has_stopped {
                return Ok(self.lexer.end_number().then_some(&self.lexer.number));
            }
        }
    }
}

/// The numbers of a text that is in memory.
pub fn numbers(mut text: &[u8]) -> impl Iterator<Item = Number> {
    let mut lexer = Lexer::new(0, &[]);
    std::iter::from_fn(move || {
        text = &text[lexer.feed(text)..];
        lexer.end_number().then(|| lexer.number.clone())
    })
}

pub(super) fn has_number(text: &Blob) -> io::Result<bool> {
    Ok(NumberReader::new(text, 0)?.read()?.is_some())
}

/// Whether the numbers of the output pass for those of the answer.
pub fn same_numbers(texts: Pair<&Blob>, comparison: Comparison) -> io::Result<bool> {
    Ok(first_difference(texts, Pair::new(0, 0), comparison)?.is_none())
}

/// An offset up to `offset` on its line that is inside no number or character, whatever follows.
pub(super) fn boundary_before(text: &Blob, offset: u64) -> io::Result<u64> {
    after_last(text, offset, |byte| {
        byte.is_ascii() && !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')
    })
}

/// The offsets of the first numbers that differ, reading each text from its offset in `from`.
/// A text that has run out of numbers gives the end of the last one that was read.
pub(super) fn first_difference(
    texts: Pair<&Blob>,
    from: Pair<u64>,
    comparison: Comparison,
) -> io::Result<Option<Pair<u64>>> {
    let mut readers = (texts.zip(from)).try_map(|(text, from)| NumberReader::new(text, from))?;
    let mut passed = from;
    loop {
        let next = Pair::new(readers.expected.read()?, readers.got.read()?);
        match (next.expected, next.got) {
            (None, None) => return Ok(None),
            (Some(expected), Some(got)) if got.value.passes_for(&expected.value, comparison) => {
                passed = Pair::new(expected.span.end, got.span.end);
            }
            _ => {
                let start = |(next, end): (Option<&Number>, _)| next.map_or(end, |n| n.span.start);
                return Ok(Some(next.zip(passed).map(start)));
            }
        }
    }
}
