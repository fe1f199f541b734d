//! The everyday mistakes in an output. A cause is given only if it accounts for every token that
//! differs, except for a prompt at the very start, which is a fault whatever follows it.

use std::io;

use super::excerpt::{OPENING, Remainder, opening, token_at};
use super::sentence::{Diagnosis, quote};
use super::{encoding, prompt, spacing, spelling};
use crate::base::blob::Blob;
use crate::base::model::{Cause, LineDiff, Verdict};
use crate::base::say;
use crate::compare::{Mismatch, same_words, tokens};

pub fn diagnose(mismatch: &Mismatch, diff: &LineDiff) -> io::Result<Option<Diagnosis>> {
    if mismatch.verdict == Verdict::Pe {
        let named = remainders(mismatch)?.and_then(|(got, expected)| {
            let [got, expected] = [got, expected].map(|rest| rest.folded_text(mismatch.comparison));
            spacing::diagnose(&got, &expected)
        });
        let general = || Diagnosis::new(Cause::Spacing, say::spacing_differs());
        return Ok(Some(named.unwrap_or_else(general)));
    }
    if let Some(diagnosis) = wrong_length(mismatch)? {
        return Ok(Some(diagnosis));
    }
    if let Some((got, expected)) = remainders(mismatch)?
        && let Some(diagnosis) = one_mistake_throughout(&got, &expected, mismatch)
    {
        return Ok(Some(diagnosis));
    }
    let prompt = prompt::at_start(&opening(&mismatch.output)?, &opening(&mismatch.answer)?);
    Ok(prompt.map(|diagnosis| diagnosis.covering(1, diff)))
}

/// The output and the answer from the line of the first wrong token on, if neither is too long.
fn remainders(mismatch: &Mismatch) -> io::Result<Option<(Remainder, Remainder)>> {
    let got = Remainder::read(&mismatch.output, mismatch.in_output)?;
    let expected = Remainder::read(&mismatch.answer, mismatch.in_answer)?;
    Ok(got.zip(expected))
}

/// Names an output that is right until it or the answer ends.
fn wrong_length(mismatch: &Mismatch) -> io::Result<Option<Diagnosis>> {
    let got = token_at(&mismatch.output, mismatch.in_output.offset)?;
    let expected = token_at(&mismatch.answer, mismatch.in_answer.offset)?;
    let output = &mismatch.output;
    // Where one text has ended, the place in the other is the start of a token.
    let answer_goes_on = starts_token(&mismatch.answer, mismatch.in_answer.offset)?;
    let output_goes_on = starts_token(output, mismatch.in_output.offset)?;
    Ok(match (answer_goes_on, output_goes_on) {
        (true, false) if output.len() <= OPENING && opening(output)?.trim().is_empty() => {
            Some(Diagnosis::new(Cause::Empty, say::empty_output()))
        }
        (true, false) => Some(Diagnosis::new(
            Cause::Short,
            say::cut_short(quote(expected)),
        )),
        (false, true) => Some(Diagnosis::new(Cause::Long, say::too_long(quote(got)))),
        _ => None,
    })
}

fn starts_token(text: &Blob, offset: u64) -> io::Result<bool> {
    let is_blank = |start, end| io::Result::Ok(tokens(&text.slice(start, end)?).next().is_none());
    Ok(is_blank(offset.saturating_sub(1), offset)? && !is_blank(offset, offset + 1)?)
}

fn one_mistake_throughout(
    got: &Remainder,
    expected: &Remainder,
    mismatch: &Mismatch,
) -> Option<Diagnosis> {
    if let Some(diagnosis) = prompt::throughout(&got.text(), &expected.text(), mismatch.comparison)
    {
        return Some(diagnosis);
    }
    if got.tokens().count() != expected.tokens().count() {
        return None;
    }
    let wrong_words = || {
        let pairs = got.tokens().zip(expected.tokens());
        pairs.filter(|(got, expected)| !same_words(got, expected, mismatch.comparison))
    };
    encoding::diagnose(wrong_words, mismatch.comparison)
        .or_else(|| spelling::diagnose(wrong_words, mismatch.comparison))
}
