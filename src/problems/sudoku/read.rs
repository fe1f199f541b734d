//! The general reader: numbers as people type them, in chunks that may end anywhere.

use std::io::{BufRead, ErrorKind};

use super::grid::Grid;
use crate::problem::{InputError, SolveError};
use crate::support::decode;
use crate::words::{Text, clip, say};

/// Bounds the answers that wait to be written when the whole input is in memory.
const LONGEST_CHUNK: usize = 256 << 10;
/// How much of a word is kept for a message.
const KEPT_BYTES: usize = 96;

/// Hands over the input's own buffer, fill by fill, and then a newline to end the last number.
pub fn each_chunk(
    input: &mut dyn BufRead,
    mut take: impl FnMut(&[u8]) -> Result<(), SolveError>,
) -> Result<(), SolveError> {
    let mut input = decode::unmarked(input)?;
    loop {
        let chunk = match input.fill_buf() {
            Ok([]) => return take(b"\n"),
            Ok(chunk) => &chunk[..chunk.len().min(LONGEST_CHUNK)],
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error.into()),
        };
        take(chunk)?;
        let length = chunk.len();
        input.consume(length);
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | b',' | b';')
}

/// What lies between two separators, in constant space however long it is.
#[derive(Default)]
struct Word {
    start: Vec<u8>,
    /// Stops growing at `i64::MAX`.
    magnitude: i64,
    has_digit: bool,
    is_spoilt: bool,
    /// The bytes so far of a character outside ASCII, which may yet be a space.
    wide: Vec<u8>,
}

impl Word {
    fn is_empty(&self) -> bool {
        self.start.is_empty() && self.wide.is_empty()
    }

    /// Takes a byte, and says whether the word is over. One that is no integer is cut short, so
    /// that an endless stream of rubbish is refused.
    fn ends_at(&mut self, byte: u8) -> bool {
        if !byte.is_ascii() {
            self.wide.push(byte);
            let is_space = match std::str::from_utf8(&self.wide) {
                Err(error) if error.error_len().is_none() => return false,
                _ => decode::characters(&self.wide).trim().is_empty(),
            };
            if is_space {
                self.wide.clear();
                return true;
            }
        }
        self.is_spoilt |= !self.wide.is_empty();
        self.start.append(&mut self.wide);
        match byte {
            _ if is_separator(byte) => return true,
            b'0'..=b'9' => {
                self.magnitude = self
                    .magnitude
                    .saturating_mul(10)
                    .saturating_add(i64::from(byte - b'0'));
                self.has_digit = true;
            }
            b'+' | b'-' if self.start.is_empty() => {}
            _ => self.is_spoilt = true,
        }
        if byte.is_ascii() && self.start.len() < KEPT_BYTES {
            self.start.push(byte);
        }
        self.is_spoilt && self.start.len() >= KEPT_BYTES
    }

    fn value(&self) -> Option<i64> {
        let sign = if self.start.starts_with(b"-") { -1 } else { 1 };
        (self.has_digit && !self.is_spoilt).then_some(sign * self.magnitude)
    }

    fn shown(&self) -> String {
        clip(&decode::characters(&self.start), 24)
            .escape_debug()
            .to_string()
    }

    fn clear(&mut self) {
        self.start.clear();
        (self.magnitude, self.has_digit) = (0, false);
    }
}

pub struct Scanner {
    /// The number of grids; 0 until it has been read.
    count: u64,
    count_shown: String,
    finished: u64,
    grid: Grid,
    filled: usize,
    word: Word,
    line: u64,
    line_of_last_number: u64,
    after_return: bool,
}

impl Default for Scanner {
    fn default() -> Self {
        Self {
            count: 0,
            count_shown: String::new(),
            finished: 0,
            grid: [0; 81],
            filled: 0,
            word: Word::default(),
            line: 1,
            line_of_last_number: 1,
            after_return: false,
        }
    }
}

impl Scanner {
    /// Reads to the end of the count, of a grid or of the chunk, and gives the grid if one ended.
    pub fn advance(&mut self, chunk: &mut &[u8]) -> Result<Option<&Grid>, InputError> {
        loop {
            if self.awaits_cell() {
                self.take_digits(chunk);
            }
            if self.filled == 81 {
                self.filled = 0;
                self.finished += 1;
                return Ok(Some(&self.grid));
            }
            let Some(&byte) = chunk.split_off_first() else {
                return Ok(None);
            };
            let has_number = self.word.ends_at(byte) && self.take_word()?;
            self.count_lines(byte);
            if has_number && self.filled == 0 {
                return Ok(None);
            }
        }
    }

    /// Nearly every word is one digit, and needs none of [`Word`]'s care.
    fn take_digits(&mut self, chunk: &mut &[u8]) {
        let (mut text, mut filled) = (*chunk, self.filled);
        while filled < 81
            && let [digit @ b'0'..=b'9', separator, rest @ ..] = text
            && is_separator(*separator)
        {
            self.grid[filled] = i64::from(digit - b'0');
            (self.line_of_last_number, self.after_return) = (self.line, *separator == b'\r');
            self.line += u64::from(matches!(separator, b'\r' | b'\n'));
            (text, filled) = (rest, filled + 1);
        }
        (*chunk, self.filled) = (text, filled);
    }

    /// Between two grids, moves to where the next starts and says how many are still to come.
    pub fn seek_grid(&mut self, chunk: &mut &[u8]) -> Option<u64> {
        if self.filled > 0 || !self.awaits_cell() {
            return None;
        }
        while let [byte, rest @ ..] = *chunk
            && is_separator(*byte)
        {
            self.count_lines(*byte);
            *chunk = rest;
        }
        Some(self.count - self.finished)
    }

    /// Takes note of grids of nine whole lines that were read by other means.
    pub fn pass_over(&mut self, grids: u64) {
        if grids > 0 {
            self.finished += grids;
            self.line += 9 * grids;
            self.line_of_last_number = self.line - 1;
            self.after_return = false;
        }
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), InputError> {
        let cause = match self.count {
            0 => say::sudoku_empty(),
            count if self.finished == count => return Ok(()),
            _ => say::sudoku_too_few(self.finished + 1, self.filled, &self.count_shown),
        };
        Err(InputError::new(self.line_of_last_number, cause))
    }

    fn awaits_cell(&self) -> bool {
        self.word.is_empty() && self.finished < self.count
    }

    fn count_lines(&mut self, byte: u8) {
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
        self.after_return = byte == b'\r';
    }

    fn fill(&mut self, value: i64) {
        self.grid[self.filled] = value;
        self.filled += 1;
        self.line_of_last_number = self.line;
    }

    /// Says whether there was a word to take.
    fn take_word(&mut self) -> Result<bool, InputError> {
        match self.word.value() {
            _ if self.word.is_empty() => return Ok(false),
            Some(value) if self.finished < self.count => self.fill(value),
            Some(count @ 1..) if self.count == 0 => {
                (self.count, self.count_shown) = (count.unsigned_abs(), self.word.shown());
                self.line_of_last_number = self.line;
            }
            _ => return Err(InputError::new(self.line, self.refusal())),
        }
        self.word.clear();
        Ok(true)
    }

    #[cold]
    fn refusal(&self) -> Text {
        let word = self.word.shown();
        match self.count {
            0 => say::sudoku_bad_count(word),
            count if self.finished == count => say::sudoku_too_many(word, &self.count_shown),
            _ => say::sudoku_not_integer(word, self.finished + 1, self.filled / 9 + 1),
        }
    }
}
