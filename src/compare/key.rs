//! A line or a word reduced to what a comparison sees in it.

use super::fold::Folder;
use super::numbers::numbers;
use super::place::is_space;
use super::scan::finite_number;
use super::tolerance::{has_tolerance, is_within_tolerance};
use crate::base::model::{Comparison, Mode};

/// Stands for a number in a key's text. No line holds these bytes, as a newline ends it.
const NUMBER: &[u8] = b"\n#";

#[derive(Debug, Default)]
pub struct Key {
    /// The bytes with letter case and accents folded, and without the spacing that is forgiven.
    pub text: Vec<u8>,
    /// The numbers to which a tolerance applies, each of which is taken out of `text`.
    pub numbers: Vec<f64>,
}

impl Key {
    pub fn of_line(line: &[u8], comparison: Comparison) -> Self {
        if comparison.mode == Mode::Numbers {
            return Self::of_numbers(line, comparison);
        }
        let mut key = Self::default();
        for piece in pieces(significant_part(line, comparison)) {
            if !is_space(piece[0]) {
                key.push_word(piece, comparison);
                if comparison.mode.forgives_spaces() {
                    key.text.push(b' ');
                }
            } else if !comparison.mode.forgives_spaces() {
                key.text.extend_from_slice(piece);
            }
        }
        key
    }

    pub fn of_word(word: &[u8], comparison: Comparison) -> Self {
        if comparison.mode == Mode::Numbers {
            return Self::of_numbers(word, comparison);
        }
        let mut key = Self::default();
        key.push_word(word, comparison);
        key
    }

    fn of_numbers(text: &[u8], comparison: Comparison) -> Self {
        let mut key = Self::default();
        for number in numbers(text) {
            if has_tolerance(comparison)
                && let Some(number) = number.value.to_finite()
            {
                key.push_number(number);
            } else {
                key.text.extend(number.value.canonical());
            }
        }
        key
    }

    fn push_word(&mut self, word: &[u8], comparison: Comparison) {
        if has_tolerance(comparison)
            && let Some(number) = finite_number(word)
        {
            self.push_number(number);
        } else {
            Folder::new(comparison).push(word, &mut self.text);
        }
    }

    fn push_number(&mut self, number: f64) {
        self.text.extend_from_slice(NUMBER);
        self.numbers.push(number);
    }

    /// Whether this key of the output passes for that of the answer.
    pub fn passes_for(&self, expected: &Self, comparison: Comparison) -> bool {
        let mut numbers = self.numbers.iter().zip(&expected.numbers);
        numbers.all(|(got, expected)| is_within_tolerance(*got, *expected, comparison))
            && self.text == expected.text
    }
}

/// Whether a word of the output passes for a word of the answer.
pub fn same_words(got: &[u8], expected: &[u8], comparison: Comparison) -> bool {
    got == expected
        || Key::of_word(got, comparison).passes_for(&Key::of_word(expected, comparison), comparison)
}

/// A line without its trailing whitespace, if the comparison forgives that.
pub fn significant_part(line: &[u8], comparison: Comparison) -> &[u8] {
    if comparison.mode == Mode::Exact {
        return line;
    }
    let last = line.iter().rposition(|byte| !is_space(*byte));
    &line[..last.map_or(0, |last| last + 1)]
}

/// Splits a line into words, runs of one whitespace character, and its newline.
pub fn pieces(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.chunk_by(|a, b| a == b || (!is_space(*a) && !is_space(*b)))
}
