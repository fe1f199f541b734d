//! The flags that would make a wrong output pass, found by comparing again under each.

use std::io;

use crate::base::model::{Cause, ComparisonChanges, Verdict};
use crate::base::{Text, say};
use crate::compare::{Mismatch, difference_after_prefix, numbers};

/// A longer output is not compared again.
const LONGEST_OUTPUT: u64 = 32 << 20;
/// The tolerances that are suggested, from the strictest.
const TOLERANCES: [f64; 9] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1];

/// Names the fewest flags that make the output pass, if any do. `cause` is its diagnosis.
pub fn advice(mismatch: &Mismatch, cause: &Cause) -> io::Result<Option<Text>> {
    if mismatch.verdict != Verdict::Wa || mismatch.output.len() > LONGEST_OUTPUT {
        return Ok(None);
    }
    // A tenth is near only for a number that is rounded to one place.
    let tolerances = match cause {
        Cause::Rounding => &TOLERANCES[..],
        _ => &TOLERANCES[..TOLERANCES.len() - 1],
    };
    let loosest = tolerances.last().copied();
    let tolerance = if passes(mismatch, most_lenient(None))? {
        None
    } else if passes(mismatch, most_lenient(loosest))? && has_only_near_numbers(mismatch)? {
        let fails = |tolerance: &f64| {
            !passes(mismatch, most_lenient(Some(*tolerance))).is_ok_and(|passes| passes)
        };
        tolerances.get(tolerances.partition_point(fails)).copied()
    } else {
        return Ok(None);
    };
    for (ignore_case, ignore_accents) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let changes = ComparisonChanges {
            ignore_case,
            ignore_accents,
            tolerance,
            mode: None,
        };
        if passes(mismatch, changes)? {
            // The command line refuses a tolerance beside `--compare exact` or `--compare lines`.
            let changes_mode = tolerance.is_some() && !mismatch.comparison.mode.forgives_spaces();
            let sentence = if changes_mode {
                say::to_allow_by_tokens
            } else {
                say::to_allow
            };
            return Ok(flags(changes).map(sentence));
        }
    }
    Ok(None)
}

fn most_lenient(tolerance: Option<f64>) -> ComparisonChanges {
    ComparisonChanges {
        ignore_case: true,
        ignore_accents: true,
        tolerance,
        mode: None,
    }
}

fn passes(mismatch: &Mismatch, changes: ComparisonChanges) -> io::Result<bool> {
    let texts = mismatch.texts();
    Ok(difference_after_prefix(texts, 0, mismatch.comparison.with(changes))?.is_none())
}

/// Whether some numbers differ, and none is a wrong integer, which is wrong however large it is.
fn has_only_near_numbers(mismatch: &Mismatch) -> io::Result<bool> {
    let answer = mismatch.answer.slice(0, LONGEST_OUTPUT)?;
    let output = mismatch.output.to_vec()?;
    let is_whole = |text: &[u8]| !text.iter().any(|byte| b".eE".contains(byte));
    let mut some_differ = false;
    for (expected, got) in numbers(&answer).zip(numbers(&output)) {
        let expected_text = &answer[expected.range()];
        let got_text = &output[got.range()];
        // Zeros before a whole number are no matter of precision.
        some_differ |=
            expected_text != got_text && !(is_whole(expected_text) && is_whole(got_text));
        if is_whole(expected_text) && expected.value.canonical() != got.value.canonical() {
            let values = expected.value.to_finite().zip(got.value.to_finite());
            let is_near = values.is_some_and(|(expected, got)| (expected - got).abs() < 1.0);
            if is_whole(got_text) || !is_near {
                return Ok(false);
            }
        }
    }
    Ok(some_differ)
}

fn flags(changes: ComparisonChanges) -> Option<Text> {
    let tolerance = |value| format!("--float-tolerance {value:e}");
    let flags = [
        changes.ignore_accents.then(|| "--ignore-accents".into()),
        changes.ignore_case.then(|| "--ignore-case".into()),
        changes.tolerance.map(tolerance),
    ];
    let flags = flags.into_iter().flatten().map(Text::verbatim);
    flags.reduce(say::this_and_that)
}
