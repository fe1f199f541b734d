//! The sentence for an output that fails by `numbers`: which number is wrong, extra or missing.

use std::io;

use super::number_causes;
use super::sentence::{Diagnosis, quote, quote_span};
use crate::base::blob::Blob;
use crate::base::model::{Cause, LineDiff};
use crate::base::{Text, say};
use crate::compare::{Mismatch, Number, NumberReader, Pair};

/// This many bytes of the words that stand in a missing number's place are searched for `nan`.
const SEARCHED_WORDING: u64 = 4096;

pub fn diagnose(mismatch: &Mismatch, diff: &LineDiff) -> io::Result<Diagnosis> {
    if let Some(diagnosis) = number_causes::decimal_comma(mismatch)? {
        return Ok(diagnosis);
    }
    let sides = Pair::new(
        Side::read(&mismatch.answer, mismatch.in_answer.offset)?,
        Side::read(&mismatch.output, mismatch.in_output.offset)?,
    );
    if sides.got.total > sides.expected.total
        && let Some(diagnosis) = number_causes::prompt(mismatch)?
    {
        return Ok(diagnosis);
    }
    let wrong_number = WrongNumber { mismatch, sides };
    let mut diagnosis = wrong_number.diagnose()?.covering(1, diff);
    if let Some(rounding) = number_causes::rounding(mismatch)? {
        diagnosis.cause = rounding.cause;
        diagnosis.sentence = diagnosis.sentence.then(rounding.sentence);
    }
    Ok(diagnosis)
}

/// The numbers of one text, as they lie around the first difference.
struct Side<'a> {
    text: &'a Blob,
    total: u64,
    /// How many numbers come before the difference, and where the last of them ends.
    passed: u64,
    passed_end: u64,
    /// The number at the difference, unless the text has no more.
    number: Option<Number>,
}

impl<'a> Side<'a> {
    fn read(text: &'a Blob, difference: u64) -> io::Result<Self> {
        let mut side = Self {
            text,
            total: 0,
            passed: 0,
            passed_end: 0,
            number: None,
        };
        let mut reader = NumberReader::new(text, 0)?;
        while let Some(number) = reader.read()? {
            side.total += 1;
            if number.span.end <= difference {
                side.passed += 1;
                side.passed_end = number.span.end;
            } else if side.number.is_none() {
                side.number = Some(number.clone());
            }
        }
        Ok(side)
    }

    fn quoted(&self) -> io::Result<Option<String>> {
        let number = self.number.as_ref();
        number.map(|n| quote_span(self.text, &n.span)).transpose()
    }

    /// Whether a `wanted` number is reached by skipping no more numbers than `other` lacks.
    fn catches_up(&self, other: &Self, wanted: impl Fn(&Number) -> bool) -> io::Result<bool> {
        let mut reader = NumberReader::new(self.text, self.passed_end)?;
        for _ in 0..=self.total.saturating_sub(other.total) {
            if reader.read()?.is_some_and(&wanted) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The `nan` or `inf` among the words that follow the last right number.
    fn non_finite_word(&self) -> io::Result<Option<String>> {
        let next = self.number.as_ref().map_or(u64::MAX, |n| n.span.start);
        let end = next.min(self.passed_end + SEARCHED_WORDING);
        let wording = self.text.slice(self.passed_end, end)?;
        let wording = String::from_utf8_lossy(&wording);
        let mut words = wording.split(|c: char| !c.is_alphabetic());
        // The only words that parse are `nan`, `inf` and `infinity`, in any letter case.
        Ok(words.find(|word| word.parse::<f64>().is_ok()).map(quote))
    }
}

/// The first number that differs.
struct WrongNumber<'a> {
    mismatch: &'a Mismatch,
    sides: Pair<Side<'a>>,
}

impl WrongNumber<'_> {
    fn diagnose(&self) -> io::Result<Diagnosis> {
        let ordinal = self.sides.got.passed + 1;
        let lines = Pair::new(self.mismatch.in_answer.line, self.mismatch.in_output.line);
        let quotes = self.sides.as_ref().try_map(Side::quoted)?;
        let (cause, sentence) = match (quotes.expected, quotes.got, self.printed_non_finite()?) {
            (Some(expected), _, Some(word)) => (
                Cause::NotANumber,
                say::non_finite_printed(ordinal, lines.expected, word, expected),
            ),
            (Some(expected), None, _) => (
                Cause::MissingNumber,
                say::last_number_missing(ordinal, lines.expected, expected),
            ),
            (None, got, _) => (
                Cause::ExtraNumber,
                say::last_number_extra(ordinal, lines.got, got.unwrap_or_default()),
            ),
            (Some(expected), Some(got), _) if self.is_extra()? => (
                Cause::ExtraNumber,
                say::number_extra(ordinal, lines.got, got, expected),
            ),
            (Some(expected), Some(got), _) if self.is_missing()? => (
                Cause::MissingNumber,
                say::number_missing(ordinal, lines.expected, got, expected),
            ),
            (Some(expected), Some(got), _) => (
                Cause::Different,
                say::number_wrong(ordinal, lines.got, got, expected),
            ),
        };
        Ok(Diagnosis::new(cause, sentence.then(self.counts())))
    }

    fn printed_non_finite(&self) -> io::Result<Option<String>> {
        let Pair { expected, got } = &self.sides;
        if got.total >= expected.total || expected.non_finite_word()?.is_some() {
            return Ok(None);
        }
        got.non_finite_word()
    }

    fn is_extra(&self) -> io::Result<bool> {
        let Pair { expected, got } = &self.sides;
        got.catches_up(expected, |later| {
            self.passes(Some(later), expected.number.as_ref())
        })
    }

    fn is_missing(&self) -> io::Result<bool> {
        let Pair { expected, got } = &self.sides;
        expected.catches_up(got, |later| self.passes(got.number.as_ref(), Some(later)))
    }

    fn passes(&self, got: Option<&Number>, expected: Option<&Number>) -> bool {
        let comparison = self.mismatch.comparison;
        (got.zip(expected))
            .is_some_and(|(got, expected)| got.value.passes_for(&expected.value, comparison))
    }

    /// Says how many numbers each text has, if they differ in that.
    fn counts(&self) -> Option<Text> {
        let Pair { expected, got } = self.sides.as_ref().map(|side| side.total);
        (expected != got).then(|| say::number_counts(got, expected))
    }
}
