//! Positions in a text.

use std::io;

use crate::base::blob::Blob;

/// One value for the answer and one for the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair<T> {
    pub expected: T,
    pub got: T,
}

impl<T> Pair<T> {
    pub fn new(expected: T, got: T) -> Self {
        Self { expected, got }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair::new(&self.expected, &self.got)
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(convert(self.expected), convert(self.got))
    }

    pub fn try_map<U>(self, mut convert: impl FnMut(T) -> io::Result<U>) -> io::Result<Pair<U>> {
        Ok(Pair::new(convert(self.expected)?, convert(self.got)?))
    }

    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair::new((self.expected, other.expected), (self.got, other.got))
    }

    pub fn both(self, mut test: impl FnMut(T) -> bool) -> bool {
        test(self.expected) && test(self.got)
    }

    pub fn either(self, mut test: impl FnMut(T) -> bool) -> bool {
        test(self.expected) || test(self.got)
    }
}

impl<T> Pair<Option<T>> {
    /// Both values, if neither is `None`.
    pub fn transpose(self) -> Option<Pair<T>> {
        Some(Pair::new(self.expected?, self.got?))
    }
}

/// A byte offset, and the number of the line that holds it. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub offset: u64,
    pub line: u64,
}

impl Cursor {
    /// The cursor at an earlier or later `offset` of the same text.
    pub fn moved_to(self, text: &Blob, offset: u64) -> io::Result<Self> {
        let mut newlines = 0;
        text.scan(offset.min(self.offset), offset.max(self.offset), |chunk| {
            newlines += memchr::memchr_iter(b'\n', chunk).count() as u64;
            Ok(())
        })?;
        let line = if offset < self.offset {
            self.line - newlines
        } else {
            self.line + newlines
        };
        Ok(Self { offset, line })
    }
}

/// A position as an editor shows it. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
}

impl Place {
    pub(super) const START: Self = Self {
        offset: 0,
        line: 1,
        column: 1,
    };

    pub(super) fn cursor(self) -> Cursor {
        Cursor {
            offset: self.offset,
            line: self.line,
        }
    }

    /// Moves past `bytes`, which come next in the text.
    pub(super) fn advance(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        let mut last_line = bytes;
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.column = 1;
            last_line = &bytes[newline + 1..];
        }
        self.column += count_characters(last_line) as u64;
    }

    /// The place of a later `offset` in `text`.
    pub(super) fn advanced_to(mut self, text: &Blob, offset: u64) -> io::Result<Self> {
        text.scan(self.offset, offset, |chunk| {
            self.advance(chunk);
            Ok(())
        })?;
        Ok(self)
    }

    /// The place of an `offset` in `text` that is later, or earlier on the same line.
    pub(super) fn moved_to(mut self, text: &Blob, offset: u64) -> io::Result<Self> {
        if offset >= self.offset {
            return self.advanced_to(text, offset);
        }
        text.scan(offset, self.offset, |chunk| {
            self.column -= count_characters(chunk) as u64;
            Ok(())
        })?;
        Ok(Self { offset, ..self })
    }

    /// How many bytes into a UTF-8 character of `text` this place lies.
    pub(super) fn bytes_into_character(self, text: &Blob) -> io::Result<u64> {
        if self.offset >= text.len() {
            return Ok(0);
        }
        let near = text.slice(self.offset.saturating_sub(3), self.offset + 1)?;
        Ok(
            match near.iter().rposition(|byte| !is_continuation(*byte)) {
                Some(start) if !near[start].is_ascii() => (near.len() - 1 - start) as u64,
                _ => 0,
            },
        )
    }

    /// The start of the character that this place lies `bytes` into.
    pub(super) fn back_to_character_start(self, bytes: u64) -> Self {
        Self {
            offset: self.offset - bytes,
            column: self.column - bytes.min(1),
            ..self
        }
    }
}

/// Whether a byte is the second or a later one of a UTF-8 character.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

fn count_characters(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    bytes.iter().filter(|byte| !is_continuation(**byte)).count()
}

/// Whether C's `isspace` accepts the byte.
pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}
