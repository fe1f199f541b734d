//! The answer to an input of many tests, as lines that can be dealt out among them.

use std::ops::Range;

use crate::base::model::Comparison;
use crate::compare::{same_words, tokens};

/// Blank lines are not counted. Each belongs to the line before it.
pub struct Answer<'a> {
    lines: Vec<&'a [u8]>,
    /// What comes before each test's number, such as `Case #`, if the tests are numbered.
    label: Option<&'a [u8]>,
}

impl<'a> Answer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let lines = filled_lines(text);
        let label = label_of(&lines);
        Self { lines, label }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The first line of each of `count` tests and then the end, if the answer alone shows them.
    pub fn boundaries(&self, count: usize) -> Option<Vec<usize>> {
        if self.lines.len() == count {
            return self.even_boundaries(count);
        }
        let is_numbered = |line: &usize| self.after_number(self.lines[*line]).is_some();
        let mut starts: Vec<_> = (0..self.lines.len()).filter(is_numbered).collect();
        starts.push(self.lines.len());
        (starts.len() == count + 1).then_some(starts)
    }

    /// The boundaries that give each test as many lines as any other.
    pub fn even_boundaries(&self, count: usize) -> Option<Vec<usize>> {
        let length = self.lines.len() / count;
        (length * count == self.lines.len()).then(|| (0..=count).map(|n| n * length).collect())
    }

    /// These lines as an answer of their own, whose tests are numbered from 1.
    pub fn part(&self, lines: Range<usize>) -> Vec<u8> {
        let mut part = Vec::new();
        let mut number = 0;
        for line in &self.lines[lines] {
            if let Some((label, rest)) = self.label.zip(self.after_number(line)) {
                number += 1;
                part.extend([label, number.to_string().as_bytes(), rest].concat());
            } else {
                part.extend(*line);
            }
        }
        part
    }

    /// The line at which `output` ends, if it passes for one or more whole lines from `start` on.
    pub fn end_of(&self, output: &[u8], start: usize, comparison: Comparison) -> Option<usize> {
        let mut words = tokens(output).peekable();
        for (number, line) in self.lines.iter().enumerate().skip(start) {
            let is_next = |expected| {
                (words.next()).is_some_and(|word| same_words(word, expected, comparison))
            };
            if !tokens(line).all(is_next) {
                return None;
            }
            if words.peek().is_none() {
                return Some(number + 1);
            }
        }
        None
    }

    /// The words of an output without the tests' numbers, which differ when tests run apart.
    pub fn unnumbered<'t>(&self, output: &'t [u8]) -> Vec<&'t [u8]> {
        let lines = filled_lines(output).into_iter();
        lines
            .flat_map(|line| tokens(self.after_number(line).unwrap_or(line)))
            .collect()
    }

    fn after_number<'t>(&self, line: &'t [u8]) -> Option<&'t [u8]> {
        let (number, rest) = leading_digits(line.strip_prefix(self.label?)?);
        (!number.is_empty()).then_some(rest)
    }
}

/// The lines that are not blank, each with the blank lines that follow it.
pub fn filled_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        if tokens(line).next().is_some() {
            starts.push(offset);
        }
        offset += line.len();
    }
    starts.push(offset);
    let pairs = starts.windows(2);
    pairs.map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// The start of the first line up to its number, if the lines that start so count 1, 2, 3 and on.
fn label_of<'a>(lines: &[&'a [u8]]) -> Option<&'a [u8]> {
    let first = lines.first()?;
    let label = &first[..first.iter().position(u8::is_ascii_digit)?];
    let labelled = lines.iter().filter_map(|line| line.strip_prefix(label));
    let numbers: Vec<_> = labelled.map(|rest| leading_digits(rest).0).collect();
    let counts_up = (1..)
        .zip(&numbers)
        .all(|(n, number): (u64, _)| n.to_string().as_bytes() == *number);
    (tokens(label).next().is_some() && numbers.len() > 1 && counts_up).then_some(label)
}

fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
