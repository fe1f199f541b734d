//! A source without its comments, to search.

use std::collections::BTreeSet;
use std::ops::Range;

use regex_lite::{Captures, Regex};

use crate::base::regex;
use crate::source::language::Language;
use crate::source::lexer::{self, Span};

pub struct Code {
    /// The source with spaces for its comments and `#include` lines, so that offsets agree.
    pub text: String,
    /// The text of its strings.
    literals: Vec<Range<usize>>,
}

impl Code {
    pub fn new(original: &str, language: &Language) -> Self {
        let spans = lexer::spans(original, language.syntax()).into_iter();
        let (literals, comments): (Vec<_>, Vec<_>) =
            spans.partition(|(_, span)| *span == Span::Literal);
        let text = lexer::blanked(original, comments.iter());
        let text =
            regex(r"#\s*include.*").replace_all(&text, |line: &Captures| " ".repeat(line[0].len()));
        // A closing quote counts with its string, so that no match starts there.
        let literals = literals.into_iter().map(|(range, _)| {
            let has_quote = original[range.end..].starts_with(['"', '\'']);
            range.start..range.end + usize::from(has_quote)
        });
        Self {
            text: text.into(),
            literals: literals.collect(),
        }
    }

    pub fn only_line_with(&self, pattern: &Regex) -> Option<usize> {
        let lines: BTreeSet<_> = (pattern.captures_iter(&self.text))
            .filter_map(|captures| captures.get(1).or(captures.get(0)))
            .filter(|found| !self.is_in_literal(found.start()))
            .map(|found| self.line_at(found.start()))
            .collect();
        lines.first().copied().filter(|_| lines.len() == 1)
    }

    /// How many calls of Python's `input` come before the one on `line`, if each runs just once.
    pub fn lines_read_before(&self, line: usize) -> Option<usize> {
        let lines: Vec<_> = self.text.lines().take(line).collect();
        let (statement, before) = lines.split_last()?;
        let before = before.join("\n");
        let read = regex(r"\binput\(");
        let branches = regex(r"\b(for|while|if|def|stdin)\b");
        let is_straight = !branches.is_match(&before) && read.find_iter(statement).count() == 1;
        is_straight.then(|| read.find_iter(&before).count())
    }

    fn is_in_literal(&self, offset: usize) -> bool {
        let next = self.literals.partition_point(|range| range.end <= offset);
        (self.literals.get(next)).is_some_and(|range| range.contains(&offset))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count()
    }
}
