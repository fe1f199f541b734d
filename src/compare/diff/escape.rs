//! Turning bytes into text in which a byte that is not UTF-8 can be seen.

use std::fmt::Write;

use super::change::KeptLine;
use crate::base::model::DiffLine;

/// `bytes` as text, with each byte that is not UTF-8 written like `\xC3`.
pub fn escape_invalid(bytes: &[u8]) -> String {
    Escaping::InvalidBytes.apply(bytes)
}

#[derive(Clone, Copy)]
pub enum Escaping {
    InvalidBytes,
    /// The backslash of a printed `\x` is escaped too, so that it cannot pass for such a byte.
    InvalidBytesAndLookalikes,
}

impl Escaping {
    /// The least escaping under which none of these lines looks like another.
    pub fn needed_for<'a>(mut lines: impl Iterator<Item = &'a KeptLine>) -> Self {
        if lines.all(|line| str::from_utf8(&line.bytes).is_ok()) {
            Self::InvalidBytes
        } else {
            Self::InvalidBytesAndLookalikes
        }
    }

    fn apply(self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            match self {
                Self::InvalidBytes => text.push_str(chunk.valid()),
                Self::InvalidBytesAndLookalikes => text += &chunk.valid().replace(r"\x", r"\x5Cx"),
            }
            for byte in chunk.invalid() {
                write!(text, r"\x{byte:02X}").expect("a string takes any text");
            }
        }
        text
    }

    /// A line as text, with its marks moved to where their bytes are in that text.
    pub fn line(self, number: u64, line: &KeptLine) -> DiffLine {
        let mut text = String::new();
        let mut marks = Vec::new();
        let mut done = 0;
        for mark in &line.marks {
            text += &self.apply(&line.bytes[done..mark.start]);
            let start = text.len();
            text += &self.apply(&line.bytes[mark.clone()]);
            marks.push(start..text.len());
            done = mark.end;
        }
        text += &self.apply(&line.bytes[done..]);
        DiffLine {
            number,
            text,
            marks,
        }
    }
}
