//! Comparing an output with its answer, in bounded memory.
//!
//! Nearly every right output equals its answer byte for byte, so that is checked as the output
//! streams in, and nothing is kept. Only from the first differing byte on is the output spooled,
//! for the finer comparisons and the explanation to read once the program has ended.

mod scan;

use std::io::{self, BufRead, Write};

pub use scan::is_space;

use crate::model::{Comparison, Mode, Verdict};
use crate::support::blob::{Blob, Reader, Spool};

/// A place in a text. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

impl Place {
    const START: Self = Self {
        offset: 0,
        line: 1,
        column: 1,
    };

    fn pass(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        let mut last_line = bytes;
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.column = 1;
            last_line = &bytes[newline + 1..];
        }
        self.column += match last_line.is_ascii() {
            true => last_line.len(),
            false => last_line
                .iter()
                .filter(|byte| **byte & 0xC0 != 0x80)
                .count(),
        } as u64;
    }

    /// The place of `offset` in `text`, or of the start of the character that it lies in.
    fn forward(mut self, text: &Blob, offset: u64) -> io::Result<Self> {
        text.scan(self.offset, offset, |chunk| {
            self.pass(chunk);
            Ok(())
        })?;
        let near = text.slice(offset.saturating_sub(3), offset + 1)?;
        let inside = near
            .iter()
            .rev()
            .take_while(|byte| **byte & 0xC0 == 0x80)
            .count();
        if offset < text.len()
            && inside > 0
            && near
                .iter()
                .rev()
                .nth(inside)
                .is_some_and(|lead| *lead >= 0xC0)
        {
            (self.offset, self.column) = (offset - inside as u64, self.column - 1);
        }
        Ok(self)
    }
}

/// Takes an output as it is written.
pub struct Matcher<'a> {
    answer: &'a Blob,
    reader: Reader<'a>,
    /// How far the output has equalled the answer file.
    same: Place,
    saw_return: bool,
    rest: Option<Spool>,
    /// Whether a space at the end of a line is dropped as it comes. It is the commonest way for a
    /// long output to be right without being identical, and would otherwise spool all of it.
    trims: bool,
    trimmed: bool,
    /// A space that ended the last write, and may be one of those.
    held_space: bool,
}

/// An output that fails, and where.
pub struct Mismatch {
    /// `WA` or `PE`.
    pub verdict: Verdict,
    pub output: Blob,
    pub answer: Blob,
    pub in_output: Place,
    pub in_answer: Place,
}

pub enum Match {
    Identical,
    /// The comparison forgives the difference.
    Equivalent,
    Different(Mismatch),
}

impl<'a> Matcher<'a> {
    /// `answer` is the file as it was saved.
    pub fn new(answer: &'a Blob) -> Self {
        let (saw_return, rest, trims, trimmed, held_space) = Default::default();
        Self {
            answer,
            reader: answer.reader(0),
            same: Place::START,
            saw_return,
            rest,
            trims,
            trimmed,
            held_space,
        }
    }

    /// For an output that only a comparison in this mode will read.
    pub fn under(answer: &'a Blob, mode: Mode) -> Self {
        Self {
            trims: mode != Mode::Exact,
            ..Self::new(answer)
        }
    }

    /// All that was written.
    pub fn output(mut self) -> io::Result<Blob> {
        if self.held_space {
            self.rest.get_or_insert_default().write_all(b" ")?;
        }
        Ok(Blob::joined(
            self.answer.clone(),
            self.same.offset,
            self.rest.unwrap_or_default().finish()?,
        ))
    }

    pub fn finish(self, comparison: Comparison) -> io::Result<Match> {
        let passing = if self.trimmed {
            Match::Equivalent
        } else {
            Match::Identical
        };
        if self.rest.is_none() && self.same.offset == self.answer.len() {
            return Ok(passing);
        }
        let (answer, from) =
            match self
                .answer
                .cleaned(if self.saw_return { 0 } else { self.same.offset })?
            {
                Some(cleaned) => (cleaned, Place::START),
                None => (self.answer.clone(), self.same),
            };
        let (answer, output) = (answer.with_last_newline()?, self.output()?);
        let differs =
            |comparison| scan::first_difference(&output, &answer, from.offset, comparison);
        let Some(place) = differs(comparison)? else {
            let identical = differs(Comparison::new(Mode::Exact))?.is_none();
            return Ok(if identical {
                passing
            } else {
                Match::Equivalent
            });
        };
        // A wrong token matters more than the spacing before it.
        let wrong_token = match comparison.mode {
            Mode::Tokens => Some(place),
            _ => differs(Comparison {
                mode: Mode::Tokens,
                ..comparison
            })?,
        };
        let (verdict, place) =
            wrong_token.map_or((Verdict::Pe, place), |place| (Verdict::Wa, place));
        let (in_output, in_answer) = (
            from.forward(&output, place.0)?,
            from.forward(&answer, place.1)?,
        );
        Ok(Match::Different(Mismatch {
            verdict,
            output,
            answer,
            in_output,
            in_answer,
        }))
    }
}

impl Write for Matcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(rest) = &mut self.rest {
            return rest.write(bytes);
        }
        if !bytes.is_empty() && std::mem::take(&mut self.held_space) {
            if bytes[0] != b'\n' {
                self.rest.insert(Spool::default()).write_all(b" ")?;
                return self.write(bytes);
            }
            self.trimmed = true;
        }
        let expected = self.reader.fill_buf()?;
        let length = expected.len().min(bytes.len());
        let (mut taken, mut same) = if bytes[..length] == expected[..length] {
            (length, length)
        } else {
            (0, 0)
        };
        loop {
            let more = scan::common_prefix(&bytes[taken..], &expected[same..]);
            (taken, same) = (taken + more, same + more);
            match (&bytes[taken..], expected.get(same)) {
                ([b' ', b'\n', ..], Some(b'\n')) if self.trims => self.trimmed = true,
                ([b' '], Some(b'\n')) if self.trims => self.held_space = true,
                _ => break,
            }
            taken += 1;
        }
        if taken == 0 && !bytes.is_empty() {
            return self.rest.insert(Spool::default()).write(bytes);
        }
        self.same.pass(&expected[..same]);
        self.saw_return |= memchr::memchr(b'\r', &expected[..same]).is_some();
        self.reader.consume(same);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests;
