//! A language's patterns, and matching them against a source's code alone.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use educe::Educe;
use regex_lite::Regex;
use serde::Deserialize;

use super::lexer::{self, Span, Syntax, Trait};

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
    syntax: &'a Syntax,
    spans: Vec<(Range<usize>, Span)>,
    without_comments: String,
    bare: String,
    blocks: OnceCell<Vec<Range<usize>>>,
    conditions: OnceCell<Vec<Range<usize>>>,
}

/// Where a match starts, and the groups that took part in it.
type Match<'a> = (usize, Vec<&'a str>);

impl<'a> Code<'a> {
    pub fn new(text: &'a str, syntax: &'a Syntax) -> Self {
        let spans = lexer::spans(text, syntax);
        let comments = spans.iter().filter(|span| span.1 == Span::Comment);
        Self {
            text,
            syntax,
            without_comments: lexer::blanked(text, comments),
            bare: lexer::blanked(text, spans.iter()),
            spans,
            blocks: OnceCell::new(),
            conditions: OnceCell::new(),
        }
    }

    /// The matches of a pattern that captures a name, which may be the inside of a string.
    pub fn captures(&self, pattern: &Pattern) -> Vec<Match<'_>> {
        self.search(pattern, &self.without_comments)
    }

    /// Where any other pattern matches. It sees into strings only if it has a quotation mark.
    pub fn find(&self, pattern: &Pattern) -> Vec<usize> {
        let sees_strings = pattern.text.contains(['"', '\'']);
        let view = if sees_strings {
            &self.without_comments
        } else {
            &self.bare
        };
        Vec::from_iter(self.search(pattern, view).iter().map(|found| found.0))
    }

    fn search<'s>(&'s self, pattern: &Pattern, view: &'s str) -> Vec<Match<'s>> {
        let Some(regex) = pattern.get() else {
            return Vec::new();
        };
        let read = |found: regex_lite::Captures<'s>| {
            let whole = found.get(0).expect("a match is its own first group");
            let groups = found.iter().skip(1).flatten().map(|group| group.as_str());
            let start = whole.end() - whole.as_str().trim_start().len();
            (whole.range(), (start, Vec::from_iter(groups)))
        };
        let mut matches = Vec::new();
        let mut from = 0;
        while let Some((whole, found)) = regex.captures_at(view, from).map(read) {
            let mut spans = [whole.start, found.0]
                .into_iter()
                .flat_map(|at| self.span_at(at));
            match spans.find(|span| span.1 == Span::Literal) {
                Some((literal, _)) => from = literal.end,
                None if whole.is_empty() => {
                    matches.push(found);
                    break;
                }
                None => {
                    matches.push(found);
                    from = whole.end;
                }
            }
        }
        let is_spelt_out = |(range, span): &(Range<usize>, Span)| {
            let first = self.text.as_bytes()[range.start];
            *span == Span::Comment
                && first.is_ascii_punctuation()
                && pattern.text.contains(char::from(first))
        };
        if self.spans.iter().any(is_spelt_out) {
            let opens_comment = |(at, _): &Match| {
                self.span_at(*at)
                    .is_some_and(|span| span.0.start == *at && is_spelt_out(span))
            };
            let raw = regex.captures_iter(self.text).map(|found| read(found).1);
            matches.extend(raw.filter(opens_comment));
        }
        matches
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
        let braces = self.bare.match_indices(['{', '}']);
        let find = || outermost(braces.map(|(at, brace)| (at, (brace == "{").then_some(true))));
        holds(self.blocks.get_or_init(find), at)
    }

    /// Whether the preprocessor decides if the code at an offset is compiled. A header's guard, and
    /// the `#else` of an `#if 0`, leave no doubt.
    pub fn is_conditional(&self, at: usize) -> bool {
        let marks = self.bare.match_indices('#').filter_map(|(at, _)| {
            let rest = &self.bare[at..self.bare.floor_char_boundary(at + 200)];
            match Vec::from_iter(lexer::words(rest).take(4))[..] {
                ["ifndef", guard, "define", defined] => Some((at, Some(guard != defined))),
                ["if", "0" | "1", ..] => Some((at, Some(false))),
                ["if" | "ifdef" | "ifndef", ..] => Some((at, Some(true))),
                ["endif", ..] => Some((at, None)),
                _ => None,
            }
        });
        self.syntax.has(Trait::Preprocessor)
            && holds(self.conditions.get_or_init(|| outermost(marks)), at)
    }
}

/// The ranges from each opening that counts to its closing, but for those within another. A mark is
/// an opening, with whether it counts, or else a closing.
fn outermost(marks: impl Iterator<Item = (usize, Option<bool>)>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut open = Vec::new();
    for (at, mark) in marks {
        if let Some(counts) = mark {
            let starts_range = counts && ranges.last().is_none_or(|last| last.end <= at);
            ranges.extend(starts_range.then_some(at..usize::MAX));
            open.push(starts_range);
        } else if let (Some(true), Some(last)) = (open.pop(), ranges.last_mut()) {
            last.end = at;
        }
    }
    ranges
}

fn holds(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= at);
    ranges.get(next).is_some_and(|range| range.start < at)
}
