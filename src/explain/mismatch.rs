//! An output that does not match its answer: the sentence and the evidence.

use std::io::{self, Write};

use super::{excerpt, output};
use crate::compare::{Match, Matcher, Mismatch};
use crate::model::{CaseResult, Comparison, Difference, Mode};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::words::say;

/// Fails a case for its output.
pub fn reject(
    result: &mut CaseResult,
    mismatch: &Mismatch,
    problem: Option<&dyn Problem>,
    input: &Blob,
) -> io::Result<()> {
    let difference = difference(mismatch)?;
    let printed = difference.got.at.as_deref().unwrap_or("").trim_end();
    let own_terms = || problem?.explain(&mut input.reader(0), mismatch.in_answer.line, printed);
    let (cause, sentence) = match output::diagnose(mismatch)? {
        Some(diagnosis) => diagnosis,
        None => match own_terms() {
            Some(explanation) => {
                result.detail().input = Some(explanation.picture);
                (explanation.cause, explanation.sentence)
            }
            None => ("different", output::tokens_differ(mismatch)?),
        },
    };
    let place = say::first_difference(mismatch.in_output.line, mismatch.in_output.column);
    result.fail(mismatch.verdict, cause, sentence.then(place));
    result.detail().difference = Some(difference);
    Ok(())
}

fn difference(mismatch: &Mismatch) -> io::Result<Difference> {
    let expected = excerpt::around(&mismatch.answer, mismatch.in_answer)?;
    Ok(Difference {
        expected,
        got: excerpt::around(&mismatch.output, mismatch.in_output)?,
    })
}

/// Shows where an output that a checker refused leaves the answer, without calling that the cause.
pub fn show_difference(result: &mut CaseResult, output: &Blob, answer: &Blob) -> io::Result<()> {
    let mut matcher = Matcher::new(answer);
    output.scan(0, output.len(), |chunk| matcher.write_all(chunk))?;
    if let Match::Different(mismatch) = matcher.finish(Comparison::new(Mode::Exact))? {
        result.detail().difference = Some(difference(&mismatch)?);
    }
    Ok(())
}
