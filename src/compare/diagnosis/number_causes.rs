//! The everyday mistakes in an output that fails by `numbers`. Most are found by undoing the
//! mistake and comparing again.

use std::io;
use std::ops::Range;

use super::excerpt::{LONGEST_REMAINDER, opening};
use super::sentence::{Diagnosis, quote_span};
use super::{prompt, spelling};
use crate::base::blob::Blob;
use crate::base::model::Cause;
use crate::base::{clip, say};
use crate::compare::{Mismatch, NumberReader, Pair, numbers, same_numbers, same_words};

/// The end of an output, in which a mistake can be undone.
struct Tail<'a> {
    mismatch: &'a Mismatch,
    start: u64,
    bytes: Vec<u8>,
}

impl<'a> Tail<'a> {
    /// Returns `None` if too much of the output follows the first difference.
    fn read(mismatch: &'a Mismatch) -> io::Result<Option<Self>> {
        let output = &mismatch.output;
        let start = output.len().saturating_sub(LONGEST_REMAINDER);
        if mismatch.in_output.offset < start {
            return Ok(None);
        }
        Ok(Some(Self {
            mismatch,
            start,
            bytes: output.slice(start, output.len())?,
        }))
    }

    /// The output with `bytes` in place of this tail, if that passes.
    fn corrected(&self, bytes: Vec<u8>) -> io::Result<Option<Blob>> {
        let output = Blob::joined(self.mismatch.output.clone(), self.start, bytes.into());
        let texts = Pair::new(&self.mismatch.answer, &output);
        Ok(same_numbers(texts, self.mismatch.comparison)?.then_some(output))
    }

    /// The first of the prompts that holds a number, if the output passes without them all.
    fn blamed_prompt(&self, is_prompt: fn(&str) -> bool) -> io::Result<Option<Range<usize>>> {
        let prompts = prompts_with_numbers(&self.bytes, is_prompt);
        let Some(first) = prompts.first() else {
            return Ok(None);
        };
        let mut bytes = self.bytes.clone();
        for prompt in &prompts {
            bytes[prompt.clone()].fill(b' ');
        }
        Ok(self.corrected(bytes)?.map(|_| first.clone()))
    }

    /// The request for input that holds the first wrong number, which is a fault whatever follows.
    fn prompt_at_difference(&self) -> Option<Range<usize>> {
        let at = (self.mismatch.in_output.offset - self.start) as usize;
        let prompts = prompts_with_numbers(&self.bytes, prompt::asks_for_input);
        let mut prompts = prompts.into_iter();
        prompts.find(|prompt| prompt.contains(&at))
    }
}

/// Names an output that would pass with points for its decimal commas.
pub fn decimal_comma(mismatch: &Mismatch) -> io::Result<Option<Diagnosis>> {
    let Some(tail) = Tail::read(mismatch)? else {
        return Ok(None);
    };
    let bytes = with_decimal_points(&tail.bytes);
    let Some(comma) = bytes.iter().zip(&tail.bytes).position(|(a, b)| a != b) else {
        return Ok(None);
    };
    let Some(corrected) = tail.corrected(bytes)? else {
        return Ok(None);
    };
    let mut output = NumberReader::new(&corrected, 0)?;
    let mut answer = NumberReader::new(&mismatch.answer, 0)?;
    while let Some((got, expected)) = output.read()?.zip(answer.read()?) {
        if got.span.end > tail.start + comma as u64 {
            let got = quote_span(&mismatch.output, &got.span)?;
            let expected = quote_span(&mismatch.answer, &expected.span)?;
            let sentence = say::comma_for_point(got, expected);
            return Ok(Some(Diagnosis::new(Cause::Comma, sentence)));
        }
    }
    Ok(None)
}

/// Turns `7,5` into `7.5`, and leaves a list such as `1,2,3` or `1.5,2` as it is.
fn with_decimal_points(text: &[u8]) -> Vec<u8> {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b',' | b'.');
    let mut text = text.to_vec();
    for run in text.split_mut(|byte| !is_numeric(byte)) {
        let first = run.iter().position(u8::is_ascii_digit).unwrap_or(0);
        let last = run.iter().rposition(u8::is_ascii_digit).unwrap_or(0);
        let mut separators = (run[first..last].iter_mut()).filter(|byte| !byte.is_ascii_digit());
        if let (Some(only), None) = (separators.next(), separators.next()) {
            *only = b'.';
        }
    }
    text
}

/// Names an output whose extra numbers are in its prompts.
pub fn prompt(mismatch: &Mismatch) -> io::Result<Option<Diagnosis>> {
    let Some(tail) = Tail::read(mismatch)? else {
        return Ok(None);
    };
    let mut found = tail.blamed_prompt(prompt::asks_for_input)?;
    if found.is_none() {
        found = tail.blamed_prompt(prompt::is_prompt)?;
    }
    if found.is_none() && !prompt::asks_for_input(&opening(&mismatch.answer)?) {
        found = tail.prompt_at_difference();
    }
    found.map(|found| name_prompt(&tail, found)).transpose()
}

fn name_prompt(tail: &Tail, prompt: Range<usize>) -> io::Result<Diagnosis> {
    let output = &tail.mismatch.output;
    let start = tail.start + prompt.start as u64;
    let mut reader = NumberReader::new(output, 0)?;
    let mut ordinal = 1;
    let span = loop {
        match reader.read()? {
            Some(number) if number.span.end <= start => ordinal += 1,
            number => break number.map_or(start..start, |number| number.span.clone()),
        }
    };
    let line = tail.mismatch.output_line_at(start)?;
    let text = clip(String::from_utf8_lossy(&tail.bytes[prompt]).trim(), 50);
    let sentence = say::number_in_prompt(ordinal, line, quote_span(output, &span)?, text);

    Ok(Diagnosis::new(Cause::Prompt, sentence))
}

/// The phrases that hold a number and are prompts. A phrase ends at `:`, `?` or the end of a line.
fn prompts_with_numbers(text: &[u8], is_prompt: fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut prompts = Vec::new();
    let mut end = 0;
    for phrase in text.split_inclusive(|byte| b":?\n".contains(byte)) {
        end += phrase.len();
        // A number before the first word is the answer to an earlier prompt.
        let word = phrase.iter().position(u8::is_ascii_alphabetic);
        let phrase = &phrase[word.unwrap_or(phrase.len())..];
        if phrase.iter().any(u8::is_ascii_digit) && is_prompt(&String::from_utf8_lossy(phrase)) {
            prompts.push(end - phrase.len()..end);
        }
    }
    prompts
}

/// Names an output whose wrong numbers all differ from the answer's only in rounding.
pub fn rounding(mismatch: &Mismatch) -> io::Result<Option<Diagnosis>> {
    let texts = mismatch.texts();
    let rests = texts.zip(Pair::new(mismatch.in_answer, mismatch.in_output));
    if rests.either(|(text, place)| text.len() - place.offset > LONGEST_REMAINDER) {
        return Ok(None);
    }
    let rests = rests.try_map(|(text, place)| text.slice(place.offset, text.len()))?;
    let Pair { expected, got } = (rests.as_ref())
        .map(|rest| Vec::from_iter(numbers(rest).map(|number| &rest[number.range()])));
    if expected.len() != got.len() {
        return Ok(None);
    }
    let wrong_numbers = || {
        let pairs = got.iter().copied().zip(expected.iter().copied());
        pairs.filter(|(got, expected)| !same_words(got, expected, mismatch.comparison))
    };
    Ok(spelling::diagnose(wrong_numbers, mismatch.comparison))
}
