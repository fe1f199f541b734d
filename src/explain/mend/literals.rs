//! Edits to formats, and to text so that it says what the answer says.

use std::ops::Range;

use super::Candidates;
use super::edit::Kind;
use crate::base::LazyRegex;
use crate::base::model::{CaseResult, Excerpt};
use crate::source::outline::{Dialect, PieceKind, Statement};

/// A conversion of `printf`, or the format in the braces of Python.
static FORMAT: LazyRegex =
    LazyRegex::new(r"(?<sign>%|:)(?<width>\d*)(?<precision>\.\d+)?(?<letter>l{0,2}[dfic])");
static NUMBER: LazyRegex = LazyRegex::new(r"-?\d+(\.\d+)?");

/// A literal is searched for the wrong text with this many characters round it, from the most.
const CONTEXTS: [(usize, usize); 5] = [(4, 4), (4, 0), (0, 4), (1, 0), (0, 1)];

/// The first line of an output that differs, and the answer's, without their line breaks.
#[derive(Default)]
pub struct WrongLine {
    pub got: String,
    pub expected: String,
}

impl WrongLine {
    pub fn of(result: &CaseResult) -> Self {
        let difference = result.detail.as_ref().and_then(|it| it.difference.as_ref());
        let line = |it: &Excerpt| {
            it.at
                .as_deref()
                .unwrap_or_default()
                .trim_end_matches(['\r', '\n'])
                .into()
        };
        difference.map_or_else(Self::default, |it| Self {
            got: line(&it.got),
            expected: line(&it.expected),
        })
    }
}

impl<'a> Candidates<'a> {
    /// Edits to a literal that do not depend on the answer.
    pub(super) fn add_spellings(&mut self, statement: &Statement, at: usize) {
        let (outline, piece) = (self.outline, self.outline.pieces[at]);
        let is_read = outline.word(at.wrapping_sub(2)) == "scanf";
        let slips: &[_] = match is_read {
            true => &[
                (Kind::Idiom, "%c", " %c"),
                (Kind::Idiom, "%[", " %["),
                (Kind::Type, "%s", " %[^\\n]"),
            ],
            false => &[(Kind::Idiom, "/n", "\\n")],
        };
        for (kind, old, new) in slips {
            let starts = piece
                .text
                .match_indices(old)
                .map(|(at, _)| piece.start + at);
            self.add(
                *kind,
                starts
                    .map(|at| (at..at + old.len(), new.to_string()))
                    .collect(),
            );
        }
        let is_formatted = outline.word(at.wrapping_sub(1)) == "f" || outline.word(at + 1) == ".";
        if outline.dialect == Dialect::Python && piece.text.contains('{') && !is_formatted {
            self.add(Kind::Idiom, vec![(piece.start..piece.start, "f".into())]);
        }
        if self.printer == Some(outline.line(statement)) && !is_read {
            let inside = &piece.text[..piece.text.len() - 1];
            let words = inside.strip_suffix("\\n").unwrap_or(inside.trim_end());
            for ending in ["\\n", " ", ""] {
                self.add(
                    Kind::Type,
                    vec![(piece.start + words.len()..piece.end() - 1, ending.into())],
                );
            }
        }
    }

    /// How many decimals the answer has in the first number that the output spells otherwise.
    pub(super) fn decimals(&self) -> Option<usize> {
        let [got, expected] =
            [&self.wrong.got, &self.wrong.expected].map(|line| NUMBER.captures_iter(line));
        let (_, expected) = got
            .zip(expected)
            .find(|(got, expected)| got[0] != expected[0])?;
        Some(expected.get(1).map_or(0, |point| point.len() - 1))
    }

    pub(super) fn add_formats(&mut self, statement: &Statement, at: usize) {
        let piece = self.outline.pieces[at];
        let is_read = self.outline.word(statement.head.start).contains("scanf");
        for format in FORMAT.captures_iter(piece.text) {
            let own = format.get(0).map_or(0..0, |found| found.range());
            let range = piece.start + own.start..piece.start + own.end;
            let (sign, letter) = (&format["sign"], &format["letter"]);
            let mut add = |kind, text: String| self.add(kind, vec![(range.clone(), text)]);
            if sign == "%" {
                let others: &[&str] = match letter {
                    "d" | "i" => &["f", "lld", "c", "lf"],
                    "f" => &["lf", "d"],
                    "lf" => &["f", "d"],
                    _ => &["d"],
                };
                others
                    .iter()
                    .for_each(|other| add(Kind::Repair, format!("%{other}")));
            }
            if is_read {
                continue;
            }
            if letter == "d" {
                add(Kind::Type, format!("{sign}02d"));
            }
            if let Some(decimals) = self.decimals() {
                self.add(Kind::Text, vec![(range, format!("{sign}.{decimals}f"))]);
            }
        }
    }

    /// Makes the literals that ran print the answer's words.
    pub(super) fn add_texts(&mut self) {
        let WrongLine { got, expected } = self.wrong;
        let is_literal = |at: &usize| self.outline.is(*at, PieceKind::Literal);
        let mut literals = Vec::from_iter((0..self.outline.pieces.len()).filter(is_literal));
        literals.sort_by_key(|at| Some(self.outline.pieces[*at].line) != self.printer);
        // The words between the numbers are what literals hold, and each stretch may have its own slip.
        let stretches = |line: &'a str| Vec::from_iter(NUMBER.split(line));
        let (old, new) = (stretches(got), stretches(expected));
        let mut together = Vec::new();
        if old.len() == new.len() {
            for (old, new) in old.iter().zip(&new).filter(|(old, new)| old != new) {
                let places = self.places(old, new, &literals);
                together.extend(places.first().cloned());
                self.add_each_and_all(places);
            }
        }
        self.add(Kind::Text, together);
        let places = self.places(got, expected, &literals);
        let is_words =
            |(_, new): &(Range<usize>, String)| !new.contains(|c: char| c.is_ascii_digit());
        self.add_each_and_all(places.into_iter().filter(is_words).collect());
    }

    /// The same slip is often in every branch.
    fn add_each_and_all(&mut self, places: Vec<(Range<usize>, String)>) {
        for place in places.iter().take(4) {
            self.add(Kind::Text, vec![place.clone()]);
        }
        self.add(Kind::Text, places);
    }

    /// The changes to literals by which `old` may become `new`.
    fn places(&self, old: &str, new: &str, literals: &[usize]) -> Vec<(Range<usize>, String)> {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.chars()));
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let rest = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = rest.take_while(|(a, b)| a == b).count();
        let (wrong, right) = (
            escaped(&old[start..old.len() - end]),
            escaped(&new[start..new.len() - end]),
        );
        for (left, after) in CONTEXTS.into_iter().chain([(0, 0)]) {
            let before = escaped(&old[start.saturating_sub(left)..start]);
            let after = escaped(&old[old.len() - end..][..after.min(end)]);
            let wanted = format!("{before}{wrong}{after}");
            let mut places = Vec::new();
            for piece in literals
                .iter()
                .map(|at| self.outline.pieces[*at])
                .filter(|_| !wanted.is_empty())
            {
                for (at, _) in piece.text[1..piece.text.len() - 1].match_indices(&wanted) {
                    let at = piece.start + 1 + at + before.len();
                    places.push((at..at + wrong.len(), right.clone()));
                }
            }
            if !places.is_empty() {
                return places;
            }
        }
        // Text that is only missing may belong at either end of what the line printed.
        let printed = literals.iter().map(|at| self.outline.pieces[*at]);
        let printed = printed.filter(|piece| wrong.is_empty() && Some(piece.line) == self.printer);
        let ends = printed.flat_map(|piece| [piece.end() - 1, piece.start + 1]);
        ends.map(|at| (at..at, right.clone())).collect()
    }
}

fn escaped(text: &[char]) -> String {
    let one = |letter: &char| match letter {
        '\n' | '\t' | '"' | '\\' => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.iter().map(one).collect()
}
