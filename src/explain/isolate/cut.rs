//! Cutting an input of many tests down, where a reference can say what the answer to any part is.

use std::ops::Range;

use super::answer::Answer;
use super::split::{self, Split};
use super::{LARGEST_TEXT, first_failing_test};
use crate::base::model::CutTests;

/// The tests of an input that are enough to fail.
pub struct Cut {
    pub input: Vec<u8>,
    pub tests: CutTests,
}

/// Cuts a failing input to its first failing test or, if that passes alone, to the fewest tests
/// before it that it takes. Both functions give `None` for an input that they cannot take.
pub fn to_failing_tests(
    input: &[u8],
    answer: &[u8],
    reference: impl Fn(&[u8]) -> Option<Vec<u8>>,
    passes: impl Fn(Vec<u8>) -> Option<bool>,
) -> Option<Cut> {
    if input.len().max(answer.len()) as u64 > LARGEST_TEXT {
        return None;
    }
    let lines = Answer::new(answer);
    // A split is real if the reference answers its parts as it answers the whole.
    let splits_around = |split: &Split, tests: Range<usize>| {
        let parts = [0..tests.start, tests.clone(), tests.end..split.count()];
        let mut joined = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let answer = reference(&split.input_of(part))?;
            if answer.trim_ascii().is_empty() {
                return None;
            }
            joined.extend(answer);
            joined.push(b'\n');
        }
        (lines.unnumbered(&joined) == lines.unnumbered(answer)).then_some(())
    };
    let guesses = split::guesses(input, lines.line_count());
    guesses.iter().find_map(|split| {
        splits_around(split, 1..2)?;
        let end = 1 + first_failing_test(split.count(), |count| passes(split.input_of(0..count)))?;
        let earlier = first_failing_test(end, |count| passes(split.input_of(end - count..end)))?;
        let tests = end - 1 - earlier..end;
        splits_around(split, tests.clone())?;
        Some(Cut {
            input: split.input_of(tests.clone()),
            tests: CutTests {
                first: tests.start + 1,
                last: tests.end,
                count: split.count(),
            },
        })
    })
}
