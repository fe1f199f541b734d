//! A language's patterns, and matching them against a source's code alone.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use educe::Educe;
use regex_lite::Regex;
use serde::Deserialize;

use super::lexer::{self, Scanned, Span, Syntax, Tokens};

/// A regular expression that is compiled only if it is used. An absent one matches nothing.
#[derive(Clone, Debug, Default, Deserialize, Educe)]
#[educe(Hash)]
#[serde(transparent)]
pub struct Pattern {
    pub(super) text: String,
    #[serde(skip)]
    #[educe(Hash(ignore))]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn get(&self) -> Option<&Regex> {
        let compile = || {
            Regex::new(&self.text)
                .ok()
                .filter(|_| !self.text.is_empty())
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// This is for what a tool printed. A source is matched as [`Code`].
    pub fn is_match(&self, text: &str) -> bool {
        self.get().is_some_and(|regex| regex.is_match(text))
    }
}

/// A text as the lexer sees it. A match starts in code and passes over comments, unless it starts
/// with a comment's own opening, as a pattern for `#!` or `{$I` does.
pub struct Code<'a> {
    text: &'a str,
    spans: Vec<(Range<usize>, Span)>,
    without_comments: String,
    bare: String,
    /// These two say from which offsets on the code is, or is not, within a block or a condition.
    blocks: OnceCell<Vec<(usize, bool)>>,
    conditions: Vec<(usize, bool)>,
}

/// Where a match starts, and the groups that took part in it.
type Match<'a> = (usize, Vec<&'a str>);

impl<'a> Code<'a> {
    pub fn new(text: &'a str, syntax: &Syntax) -> Self {
        let Scanned {
            spans, conditions, ..
        } = lexer::scan(text, syntax, Tokens::Dropped);
        let comments = spans.iter().filter(|span| span.1 == Span::Comment);
        Self {
            text,
            without_comments: lexer::blanked(text, comments),
            bare: lexer::blanked(text, spans.iter()),
            spans,
            blocks: OnceCell::new(),
            conditions,
        }
    }

    /// The matches of a pattern that captures a name, which may be the inside of a string.
    pub fn captures<'s>(&'s self, pattern: &'s Pattern) -> impl Iterator<Item = Match<'s>> {
        self.search(pattern, &self.without_comments)
    }

    /// Where any other pattern matches. It sees into strings only if it has a quotation mark.
    pub fn find<'s>(&'s self, pattern: &'s Pattern) -> impl Iterator<Item = usize> {
        let sees_strings = pattern.text.contains(['"', '\'']);
        let view = if sees_strings {
            &self.without_comments
        } else {
            &self.bare
        };
        self.search(pattern, view).map(|found| found.0)
    }

    /// Each match is looked for only when it is asked for, since one search may read all the text.
    fn search<'s>(
        &'s self,
        pattern: &'s Pattern,
        view: &'s str,
    ) -> impl Iterator<Item = Match<'s>> {
        let read = |found: regex_lite::Captures<'s>| {
            let whole = found.get(0).expect("a match is its own first group");
            let groups = found.iter().skip(1).flatten().map(|group| group.as_str());
            let start = whole.end() - whole.as_str().trim_start().len();
            (whole.range(), (start, Vec::from_iter(groups)))
        };
        let mut from = Some(0);
        let in_code = std::iter::from_fn(move || {
            loop {
                let (whole, found) = read(pattern.get()?.captures_at(view, from?)?);
                let starts = [whole.start, found.0].into_iter();
                let mut spans = starts.flat_map(|at| self.span_at(at));
                let Some((literal, _)) = spans.find(|span| span.1 == Span::Literal) else {
                    from = (!whole.is_empty()).then_some(whole.end);
                    return Some(found);
                };
                from = Some(literal.end);
            }
        });
        let is_spelt_out = move |(range, span): &(Range<usize>, Span)| {
            let first = self.text.as_bytes()[range.start];
            *span == Span::Comment
                && first.is_ascii_punctuation()
                && pattern.text.contains(char::from(first))
        };
        let opens_comment = move |(at, _): &Match| {
            self.span_at(*at)
                .is_some_and(|span| span.0.start == *at && is_spelt_out(span))
        };
        let regex = pattern
            .get()
            .filter(|_| self.spans.iter().any(is_spelt_out));
        let raw = regex.into_iter().flat_map(|it| it.captures_iter(self.text));
        in_code.chain(raw.map(move |found| read(found).1).filter(opens_comment))
    }

    /// The comment or the literal that holds an offset.
    pub fn span_at(&self, at: usize) -> Option<&(Range<usize>, Span)> {
        let next = self.spans.partition_point(|span| span.0.end <= at);
        self.spans.get(next).filter(|span| span.0.start <= at)
    }

    /// How many literals end with their line or with the text, and not with a quote.
    pub fn unclosed_strings(&self) -> usize {
        let literals = self.spans.iter().filter(|span| span.1 == Span::Literal);
        let next = literals.map(|(range, _)| self.text.as_bytes().get(range.end));
        next.filter(|byte| matches!(byte, None | Some(b'\n')))
            .count()
    }

    /// The code from the start of the line up to an offset.
    pub fn line_before(&self, at: usize) -> &str {
        let before = &self.bare[self.bare.floor_char_boundary(at.saturating_sub(200))..at];
        before.rsplit('\n').next().unwrap_or(before)
    }

    /// Whether an offset lies between braces.
    pub fn is_in_block(&self, at: usize) -> bool {
        let mut depth = 0_usize;
        let marks = self.bare.match_indices(['{', '}']).map(|(at, brace)| {
            depth = depth.saturating_add_signed(if brace == "{" { 1 } else { -1 });
            (at, depth > 0)
        });
        holds(self.blocks.get_or_init(|| marks.collect()), at)
    }

    /// Whether an offset lies under an `#if` of any kind, other than a header's guard.
    pub fn is_conditional(&self, at: usize) -> bool {
        holds(&self.conditions, at)
    }
}

/// What the last mark before an offset says.
fn holds(marks: &[(usize, bool)], at: usize) -> bool {
    let before = &marks[..marks.partition_point(|mark| mark.0 < at)];
    before.last().is_some_and(|mark| mark.1)
}
