//! Tokens that all differ in the same small way: accents, letter case, a comma or rounding.

use super::sentence::{Diagnosis, quote};
use crate::base::model::{Cause, Comparison, Folding};
use crate::base::{Text, say};
use crate::compare::same_words;

struct Mistake {
    cause: Cause,
    /// Whether the mistake turns the second token, the expected one, into the first.
    explains: fn(&str, &str, Comparison) -> bool,
    sentence: fn(String, String) -> Text,
}

const MISTAKES: [Mistake; 5] = [
    Mistake {
        cause: Cause::Accents,
        explains: |got, expected, comparison| pass(got, expected, ignoring_accents(comparison)),
        sentence: say::accents_differ,
    },
    Mistake {
        cause: Cause::LetterCase,
        explains: |got, expected, comparison| pass(got, expected, ignoring_case(comparison)),
        sentence: say::case_differs,
    },
    Mistake {
        cause: Cause::Accents,
        explains: |got, expected, comparison| {
            pass(got, expected, ignoring_accents(ignoring_case(comparison)))
        },
        sentence: say::accents_and_case_differ,
    },
    Mistake {
        cause: Cause::Comma,
        explains: |got, expected, _| {
            got.replace(',', ".") == expected && decimal(expected).is_some()
        },
        sentence: say::comma_for_point,
    },
    Mistake {
        cause: Cause::Rounding,
        explains: |got, expected, _| differ_in_rounding(got, expected),
        sentence: say::rounding_differs,
    },
];

/// `wrong_words` lists each wrong token of the output with the token that was expected.
pub fn diagnose<'a, I>(wrong_words: impl Fn() -> I, comparison: Comparison) -> Option<Diagnosis>
where
    I: Iterator<Item = (&'a [u8], &'a [u8])>,
{
    let (got, expected) = wrong_words().next()?;
    let mistake = MISTAKES.iter().find(|mistake| {
        wrong_words().all(|(got, expected)| {
            let words = str::from_utf8(got).ok().zip(str::from_utf8(expected).ok());
            words.is_some_and(|(got, expected)| (mistake.explains)(got, expected, comparison))
        })
    })?;
    let sentence = (mistake.sentence)(quote(got), quote(expected));
    Some(Diagnosis::new(mistake.cause.clone(), sentence))
}

fn pass(got: &str, expected: &str, comparison: Comparison) -> bool {
    same_words(got.as_bytes(), expected.as_bytes(), comparison)
}

fn ignoring_accents(comparison: Comparison) -> Comparison {
    Comparison {
        ignores_accents: true,
        ..comparison
    }
}

fn ignoring_case(comparison: Comparison) -> Comparison {
    Comparison {
        folding: Folding::Unicode,
        ..comparison
    }
}

struct Decimal {
    value: f64,
    places: i32,
}

/// Reads a number that has only a sign, digits and a point.
fn decimal(token: &str) -> Option<Decimal> {
    if !token.bytes().all(|byte| b"0123456789+-.".contains(&byte)) {
        return None;
    }
    let places = token.split_once('.').map_or(0, |(_, places)| places.len());
    Some(Decimal {
        value: token.parse().ok()?,
        places: places as i32,
    })
}

/// Whether two numbers are one value shown to different places, or one step apart in the last.
fn differ_in_rounding(got: &str, expected: &str) -> bool {
    let Some((got, expected)) = decimal(got).zip(decimal(expected)) else {
        return false;
    };
    let step = 10f64.powi(-got.places.min(expected.places));
    let distance = (got.value - expected.value).abs();
    if got.places == expected.places {
        got.places > 0 && distance < step * 1.001
    } else {
        distance < step * 0.999
    }
}
