//! A window of lines, split into tokens from the first differing one on.

use std::io;
use std::ops::Range;

use super::by_lines::Candidates;
use super::window::{Document, Window, end_of_last_token};
use super::words::piece_ranges;
use crate::base::model::{Comparison, Mode};
use crate::compare::key::Key;
use crate::compare::place::{Cursor, Pair, is_space};

/// This many tokens of each text are aligned at a time.
const WINDOW_TOKENS: usize = 1000;

/// Reads the windows at a difference, unless one starts with a line that is too long.
pub fn read_both(
    documents: Pair<Document>,
    difference: Pair<Cursor>,
    last_listed: Pair<u64>,
    comparison: Comparison,
) -> io::Result<Option<Pair<TokenWindow>>> {
    let from = first_tokens(documents, difference, comparison)?;
    let sides = (documents.zip(difference).zip(from))
        .try_map(|((document, at), from)| TokenWindow::read(document, at, from, comparison))?;
    let Some(sides) = sides.transpose() else {
        return Ok(None);
    };
    if sides.as_ref().both(|side| side.passed == 0) {
        return Ok(Some(sides));
    }
    // One text is in the middle of a line. If the other has just begun a line, its previous line
    // is the one to set beside that.
    let sides = (sides.zip(documents).zip(last_listed))
        .try_map(|((side, document), last)| side.with_previous_line(document, last, comparison))?;
    Ok(Some(sides))
}

/// The offsets at or after which the first differing tokens end.
fn first_tokens(
    documents: Pair<Document>,
    difference: Pair<Cursor>,
    comparison: Comparison,
) -> io::Result<Pair<u64>> {
    // Two numbers differ at their starts, even in the middle of a word.
    if comparison.mode == Mode::Numbers {
        return Ok(difference.map(|at| at.offset + 1));
    }
    let before = (documents.zip(difference))
        .try_map(|(document, at)| document.text.slice(at.offset.saturating_sub(1), at.offset))?;
    let is_inside_token = before.both(|byte| byte.first().is_some_and(|byte| !is_space(*byte)));
    Ok(difference.map(|at| at.offset + u64::from(!is_inside_token)))
}

pub struct Token {
    /// The index of its line in the window.
    pub line: usize,
    pub bytes: Range<usize>,
}

/// A window, and its tokens from the first differing one on.
pub struct TokenWindow {
    pub window: Window,
    /// How many tokens of the window come before those.
    pub passed: usize,
    pub tokens: Vec<Token>,
    /// How many lines at the start of the window have no token after the last of `tokens`.
    pub whole_line_count: usize,
    pub reaches_end: bool,
}

impl TokenWindow {
    /// Tokens that end before the offset `from` have passed the comparison.
    fn new(window: Window, from: u64, comparison: Comparison) -> Self {
        let mut passed = 0;
        let mut tokens = Vec::new();
        let mut whole_line_count = 0;
        'lines: for (index, line) in window.lines.iter().enumerate() {
            for bytes in piece_ranges(&line.bytes, comparison) {
                if line.start.offset + (bytes.end as u64) < from {
                    passed += 1;
                } else if tokens.len() < WINDOW_TOKENS {
                    tokens.push(Token { line: index, bytes });
                } else {
                    break 'lines;
                }
            }
            whole_line_count += 1;
        }
        Self {
            reaches_end: window.reaches_end && whole_line_count == window.lines.len(),
            window,
            passed,
            tokens,
            whole_line_count,
        }
    }

    /// Reads the window that starts with the line at `line`, unless that line is too long.
    fn read(
        document: Document,
        line: Cursor,
        from: u64,
        comparison: Comparison,
    ) -> io::Result<Option<Self>> {
        let window = document.window_at(line)?;
        Ok(window.map(|window| Self::new(window, from, comparison)))
    }

    /// The same tokens in a window that starts at the line of the token before them. The window
    /// stays as it is if that line is not after line `last_listed`.
    fn with_previous_line(
        self,
        document: Document,
        last_listed: u64,
        comparison: Comparison,
    ) -> io::Result<Self> {
        if self.passed > 0 {
            return Ok(self);
        }
        let start = self.window.start;
        let previous = end_of_last_token(document.text, start.offset)?;
        let previous = start.moved_to(document.text, previous)?;
        if previous.line <= last_listed {
            return Ok(self);
        }
        Ok(
            match Self::read(document, previous, start.offset + 1, comparison)? {
                Some(wider) if wider.reaches_end || !wider.tokens.is_empty() => wider,
                _ => self,
            },
        )
    }

    pub fn line_bytes(&self, token: &Token) -> &[u8] {
        &self.window.lines[token.line].bytes
    }

    pub fn keys(&self, comparison: Comparison) -> Vec<Key> {
        let key =
            |token: &Token| Key::of_word(&self.line_bytes(token)[token.bytes.clone()], comparison);
        self.tokens.iter().map(key).collect()
    }

    /// The lines that have tokens, and whose tokens have all been read.
    pub fn whole_lines(&self, comparison: Comparison) -> Candidates<'_> {
        let lines = self.window.lines[..self.whole_line_count].iter();
        Candidates {
            start: self.window.start,
            lines: Vec::from_iter(
                lines.filter(|line| piece_ranges(&line.bytes, comparison).next().is_some()),
            ),
            reach_end: self.reaches_end,
        }
    }

    /// The index of a token's line. Past the last token, this is the index after the last line.
    pub fn line_of_token(&self, index: usize) -> usize {
        let token = self.tokens.get(index);
        token.map_or(self.whole_line_count, |token| token.line)
    }

    /// The index of the line of the token before token `index`, if that is in the window.
    pub fn line_before_token(&self, index: usize) -> Option<usize> {
        match index.checked_sub(1) {
            Some(previous) => Some(self.tokens[previous].line),
            None if self.passed > 0 => Some(0),
            None => None,
        }
    }

    pub fn cursor_of_line(&self, index: usize) -> Cursor {
        let line = self.window.lines.get(index);
        line.map_or(self.window.end(), |line| line.start)
    }

    /// The position after the first `count` tokens, or before the first if `count` is 0.
    pub fn after_tokens(&self, count: usize) -> Cursor {
        let (token, offset) = match (self.tokens[..count].last(), self.tokens.first()) {
            (Some(last), _) => (last, last.bytes.end),
            (None, Some(first)) => (first, first.bytes.start),
            (None, None) => return self.window.end(),
        };
        let mut cursor = self.cursor_of_line(token.line);
        cursor.offset += offset as u64;
        cursor
    }
}
