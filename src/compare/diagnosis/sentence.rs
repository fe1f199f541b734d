//! What is said about a wrong output.

use std::io;
use std::ops::Range;

use crate::base::blob::Blob;
use crate::base::model::{Cause, LineDiff};
use crate::base::{Text, clip, say};
use crate::compare::diff::escape_invalid;

/// A sentence quotes at most this many characters of a word or a line.
const LONGEST_QUOTE: usize = 40;
/// This many bytes of a number are more than a sentence quotes.
const QUOTED_BYTES: u64 = 100;

pub struct Diagnosis {
    /// The key that cases which fail alike share.
    pub cause: Cause,
    pub sentence: Text,
}

impl Diagnosis {
    pub fn new(cause: Cause, sentence: Text) -> Self {
        Self { cause, sentence }
    }

    /// For a sentence about `lines` lines only, adds that others differ too if the diff has more.
    pub fn covering(mut self, lines: usize, diff: &LineDiff) -> Self {
        if diff.changes().count() > lines {
            self.sentence = self.sentence.then(say::other_lines_differ());
        }
        self
    }
}

/// A word or a line as a sentence quotes it.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    clip(&escape_invalid(bytes.as_ref()), LONGEST_QUOTE)
}

/// A number as a sentence quotes it.
pub fn quote_span(text: &Blob, span: &Range<u64>) -> io::Result<String> {
    let end = span.end.min(span.start + QUOTED_BYTES);
    Ok(quote(text.slice(span.start, end)?))
}
