//! What is said about a wrong output.

use crate::compare::diff::escape_invalid;
use crate::model::LineDiff;
use crate::words::{Text, clip, say};

/// A sentence quotes at most this many characters of a word or a line.
const LONGEST_QUOTE: usize = 40;

pub struct Diagnosis {
    /// The key that cases which fail alike share.
    pub cause: &'static str,
    pub sentence: Text,
}

impl Diagnosis {
    pub fn new(cause: &'static str, sentence: Text) -> Self {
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
