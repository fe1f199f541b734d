//! Explaining an output that does not match its answer: one sentence, and the diff.

use std::io;

use super::sentence::{Diagnosis, quote};
use super::{excerpt, leniency, lines, numbers, output};
use crate::base::blob::Blob;
use crate::base::model::{
    CaseResult, Cause, Comparison, Difference, Explanation, LineDiff, Mode, Problem, Verdict,
};
use crate::base::{Text, say};
use crate::compare::diff::{line_diff, unified};
use crate::compare::{Match, Matcher, Mismatch, Pair};

/// Fails a case for its output.
pub fn reject(
    result: &mut CaseResult,
    mismatch: &Mismatch,
    problem: Option<&dyn Problem>,
    input: &Blob,
) -> io::Result<()> {
    reject_with(result, mismatch, problem, input, leniency::advice)
}

/// The same for a case with a rule of its own, which no flag makes more lenient.
pub fn reject_by_rule(
    result: &mut CaseResult,
    mismatch: &Mismatch,
    input: &Blob,
) -> io::Result<()> {
    reject_with(result, mismatch, None, input, |_, _| Ok(None))
}

fn reject_with(
    result: &mut CaseResult,
    mismatch: &Mismatch,
    problem: Option<&dyn Problem>,
    input: &Blob,
    advise: fn(&Mismatch, &Cause) -> io::Result<Option<Text>>,
) -> io::Result<()> {
    let difference = difference(mismatch)?;
    let diff = line_diff(mismatch)?;
    if let Some(words) = mismatch
        .words
        .as_ref()
        .filter(|_| mismatch.output.len() > 0)
    {
        let sentence = match words.as_ref().map(|word| word.as_ref().map(quote)) {
            Pair {
                expected: Some(expected),
                got: Some(got),
            } => say::counting_word_wrong(got, expected),
            Pair {
                expected: Some(expected),
                ..
            } => say::counting_word_missing(expected),
            Pair { got, .. } => say::counting_word_extra(got.unwrap_or_default()),
        };
        result.fail(
            Verdict::Wa,
            Cause::Word,
            sentence.then(say::which_words_count()),
        );
        attach(
            result,
            difference,
            LineDiff {
                advisory: true,
                ..diff
            },
        );
        return Ok(());
    }
    let diagnosis = if mismatch.output.len() == 0 {
        Diagnosis::new(Cause::Empty, say::empty_output())
    } else if mismatch.comparison.mode == Mode::Numbers {
        numbers::diagnose(mismatch, &diff)?
    } else if let Some(diagnosis) = output::diagnose(mismatch, &diff)? {
        diagnosis
    } else if let Some(diagnosis) = lines::missing_or_extra(mismatch, &diff) {
        diagnosis
    } else if let Some(explanation) = ask_problem(problem, input, &difference) {
        result.detail().input = Some(explanation.picture);
        Diagnosis::new(Cause::named(explanation.cause), explanation.sentence).covering(1, &diff)
    } else {
        lines::changed(mismatch, &diff)?
    };
    let advice = advise(mismatch, &diagnosis.cause)?;
    // The judges that compare tokens line by line know no presentation error.
    let verdict = match mismatch.comparison.mode {
        Mode::LineTokens => Verdict::Wa,
        _ => mismatch.verdict,
    };
    result.fail(verdict, diagnosis.cause, diagnosis.sentence);
    result.advise(advice);
    result.message.add(place_in_words(mismatch));
    attach(result, difference, diff);
    Ok(())
}

/// Shows how an output that a checker refused differs from the answer, without calling that the cause.
pub fn show_difference(result: &mut CaseResult, output: &Blob, answer: &Blob) -> io::Result<()> {
    let mut matcher = Matcher::new(answer);
    output.copy_to(&mut matcher)?;
    let Match::Different(mut mismatch) = matcher.finish(Comparison::new(Mode::Exact), None)? else {
        return Ok(());
    };
    // Few checkers mind trailing spaces, so those are shown only if no token differs.
    if mismatch.verdict == Verdict::Wa {
        mismatch.comparison = Comparison::new(Mode::Lines);
    }
    let diff = LineDiff {
        advisory: true,
        ..line_diff(&mismatch)?
    };
    attach(result, difference(&mismatch)?, diff);
    Ok(())
}

fn ask_problem(
    problem: Option<&dyn Problem>,
    input: &Blob,
    difference: &Difference,
) -> Option<Explanation> {
    let printed = difference.got.at.as_deref().unwrap_or("").trim_end();
    problem?.explain(&mut input.reader(0), difference.expected.line, printed)
}

fn place_in_words(mismatch: &Mismatch) -> Text {
    let place = mismatch.in_output;
    if mismatch.has_earlier_spacing_fault() {
        say::first_wrong_word(place.line, place.column)
    } else {
        say::first_difference(place.line, place.column)
    }
}

fn difference(mismatch: &Mismatch) -> io::Result<Difference> {
    Ok(Difference {
        expected: excerpt::around(&mismatch.answer, mismatch.in_answer)?,
        got: excerpt::around(&mismatch.output, mismatch.in_output)?,
    })
}

fn attach(result: &mut CaseResult, difference: Difference, diff: LineDiff) {
    let detail = result.detail();
    detail.difference = Some(difference);
    detail.diff = Some(unified(&diff));
    detail.line_diff = Some(diff);
}
