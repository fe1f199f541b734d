//! Why a case failed: the evidence, and a sentence of cause that is true of it.

mod crash;
mod excerpt;
mod output;
mod source;

use std::io::{self, Write};

pub use crash::{ending, exception, failure, is_crash, refusal, sanitizer};
pub use source::source;

use crate::blob::Blob;
use crate::compare::{Match, Matcher, Mismatch};
use crate::language::Listing;
use crate::model::{CaseResult, Comparison, Difference, Mode};
use crate::problem::Problem;
use crate::words::{clip, say};

/// Fails a case for its output.
pub fn mismatch(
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

/// Shows the input if it is short, and nothing better is shown.
pub fn show_input(result: &mut CaseResult, input: &Blob) -> io::Result<()> {
    if (1..=600).contains(&input.len()) && result.detail().input.is_none() {
        let text = crate::decode::characters(&input.slice(0, input.len())?);
        result.detail().input = (text.lines().count() <= 20).then_some(text);
    }
    Ok(())
}

/// Shows the end of stderr, and says so if confinement is the likely cause.
pub fn show_stderr(result: &mut CaseResult, listing: &Listing, stderr: &[u8], confined: bool) {
    let stderr = listing.translate(stderr);
    let mut last: Vec<_> = stderr
        .trim_end()
        .lines()
        .rev()
        .take(8)
        .map(|line| clip(line, 200))
        .collect();
    last.reverse();
    if !last.is_empty() {
        result.detail().stderr = Some(last.join("\n"));
    }
    if confined {
        result.message.0 = result
            .message
            .0
            .take()
            .map(|message| message.then(refusal(listing, &stderr)));
    }
}
