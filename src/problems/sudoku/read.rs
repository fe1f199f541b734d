//! The general reader: numbers as people type them, in chunks that may end anywhere.

use std::io::{BufRead, ErrorKind};

use super::grid::Grid;
use crate::base::model::{InputError, SolveError};
use crate::base::{Text, clip, decode, say};

/// This limits how many answers wait to be written when the whole input is in memory.
const LONGEST_CHUNK: usize = 256 << 10;
/// How much of a word is kept for a message.
const KEPT_BYTES: usize = 96;
/// Windows saves the no-break spaces in text copied from a web page as this byte.
const ONE_BYTE_NO_BREAK_SPACE: u8 = 0xA0;

/// Calls `take` with each fill of the input's own buffer, then with a newline to end the last
/// number.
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

/// The text between two separators. It takes constant space, however long the text is.
#[derive(Default)]
struct Word {
    /// The first bytes of the word, for messages.
    start: Vec<u8>,
    /// The absolute value, which stops growing at `i64::MAX`.
    magnitude: i64,
    has_digit: bool,
    is_invalid: bool,
    /// The bytes so far of a character outside ASCII, which may yet be a space.
    non_ascii: Vec<u8>,
}

impl Word {
    fn is_empty(&self) -> bool {
        self.start.is_empty() && self.non_ascii.is_empty()
    }

    /// Adds a byte, and returns whether the word has ended. A word that is not an integer is cut
    /// short, so that an endless stream of rubbish is refused.
    fn ends_at(&mut self, byte: u8) -> bool {
        if !byte.is_ascii() {
            self.non_ascii.push(byte);
            let is_space = match std::str::from_utf8(&self.non_ascii) {
                Ok(character) => character.trim().is_empty(),
                Err(error) if error.error_len().is_none() => return false,
                Err(_) => self.non_ascii == [ONE_BYTE_NO_BREAK_SPACE],
            };
            if is_space {
                self.non_ascii.clear();
                return true;
            }
        }
        self.is_invalid |= !self.non_ascii.is_empty();
        self.start.append(&mut self.non_ascii);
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
            _ => self.is_invalid = true,
        }
        if byte.is_ascii() && self.start.len() < KEPT_BYTES {
            self.start.push(byte);
        }
        self.is_invalid && self.start.len() >= KEPT_BYTES
    }

    fn value(&self) -> Option<i64> {
        let sign = if self.start.starts_with(b"-") { -1 } else { 1 };
        (self.has_digit && !self.is_invalid).then_some(sign * self.magnitude)
    }

    fn shown(&self) -> String {
        clip(&String::from_utf8_lossy(&self.start), 24)
            .escape_debug()
            .to_string()
    }

    fn clear(&mut self) {
        self.start.clear();
        self.magnitude = 0;
        self.has_digit = false;
    }
}

/// Reads the count and then the grids, keeping its place from one chunk to the next.
pub struct Scanner {
    /// The number of grids that the input announces, or 0 until that has been read.
    count: u64,
    count_text: String,
    grids_read: u64,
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
            count_text: String::new(),
            grids_read: 0,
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
    /// Reads to the end of the count, of a grid or of the chunk, and returns the grid if one ended.
    pub fn advance(&mut self, chunk: &mut &[u8]) -> Result<Option<&Grid>, InputError> {
        loop {
            if self.awaits_cell() {
                self.take_digits(chunk);
            }
            if self.filled == 81 {
                self.filled = 0;
                self.grids_read += 1;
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

    /// Reads words of one digit without going through [`Word`]. Nearly all words are like that.
    fn take_digits(&mut self, chunk: &mut &[u8]) {
        let mut text = *chunk;
        let mut filled = self.filled;
        while filled < 81
            && let [digit @ b'0'..=b'9', separator, rest @ ..] = text
            && is_separator(*separator)
        {
            self.grid[filled] = i64::from(digit - b'0');
            self.line_of_last_number = self.line;
            self.after_return = *separator == b'\r';
            self.line += u64::from(matches!(separator, b'\r' | b'\n'));
            text = rest;
            filled += 1;
        }
        *chunk = text;
        self.filled = filled;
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
        Some(self.count - self.grids_read)
    }

    /// Accounts for grids that the vector path has read, each of nine whole lines.
    pub fn skip_grids(&mut self, grids: u64) {
        if grids > 0 {
            self.grids_read += grids;
            self.line += 9 * grids;
            self.line_of_last_number = self.line - 1;
            self.after_return = false;
        }
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), InputError> {
        let cause = match self.count {
            0 => say::sudoku_empty(),
            count if self.grids_read == count => return Ok(()),
            _ => say::sudoku_too_few(self.grids_read + 1, self.filled, &self.count_text),
        };
        Err(InputError::new(self.line_of_last_number, cause))
    }

    fn awaits_cell(&self) -> bool {
        self.word.is_empty() && self.grids_read < self.count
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

    /// Stores the finished word as a cell or as the count. Returns false if the word is empty.
    fn take_word(&mut self) -> Result<bool, InputError> {
        if self.word.is_empty() {
            return Ok(false);
        }
        match self.word.value() {
            Some(value) if self.grids_read < self.count => self.fill(value),
            Some(count @ 1..) if self.count == 0 => {
                self.count = count.unsigned_abs();
                self.count_text = self.word.shown();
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
            count if self.grids_read == count => say::sudoku_too_many(word, &self.count_text),
            _ => say::sudoku_not_integer(word, self.grids_read + 1, self.filled / 9 + 1),
        }
    }
}
