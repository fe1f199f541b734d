//! Words that differ only because the output is not UTF-8.
//!
//! A cause is named only if undoing it gives the other text.

use super::sentence::{Diagnosis, quote};
use crate::base::decode::with_windows_1252;
use crate::base::model::{Cause, Comparison};
use crate::base::say;
use crate::compare::{same_words, without_tolerance};

/// `wrong_words` lists each wrong token of the output with the token that was expected.
pub fn diagnose<'a, I>(wrong_words: impl Fn() -> I, comparison: Comparison) -> Option<Diagnosis>
where
    I: Iterator<Item = (&'a [u8], &'a [u8])>,
{
    let (got, expected) = wrong_words().next()?;
    let differ_in_encoding = |(got, expected): (&[u8], &[u8])| {
        let [got, expected] = [got, expected].map(with_windows_1252);
        same_words(got.as_bytes(), expected.as_bytes(), comparison)
            || has_letters_replaced(&got, &expected, comparison)
    };
    if !wrong_words().all(differ_in_encoding) {
        return None;
    }
    let sentence = match str::from_utf8(got) {
        Err(_) => say::output_not_utf8(quote(got), quote(expected)),
        Ok(_) => say::letters_replaced(quote(got), quote(expected)),
    };
    Some(Diagnosis::new(Cause::OutputEncoding, sentence))
}

/// Whether `got` has U+FFFD exactly where `expected` has non-ASCII characters. That is what is
/// left of a Latin-1 source which was read as UTF-8.
fn has_letters_replaced(got: &str, expected: &str, comparison: Comparison) -> bool {
    let [got, expected] = [got, expected].map(|word| {
        let runs = word
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii() == b.is_ascii());
        Vec::from_iter(runs.map(String::from_utf8_lossy))
    });
    // One U+FFFD may stand for several adjacent letters, but never several for one.
    let is_replaced = |got: &str, expected: &str| {
        !expected.is_ascii()
            && got.chars().all(|c| c == char::REPLACEMENT_CHARACTER)
            && got.chars().count() <= expected.chars().count()
    };
    let exactly = without_tolerance(comparison);
    got.len() == expected.len()
        && got.iter().zip(&expected).all(|(got, expected)| {
            same_words(got.as_bytes(), expected.as_bytes(), exactly) || is_replaced(got, expected)
        })
}
