//! The input and the stderr that go with a failure.

use std::io;

use super::crash::refusal;
use crate::language::Listing;
use crate::model::CaseResult;
use crate::support::blob::Blob;
use crate::words::clip;

/// Shows the input if it is short, and nothing better is shown.
pub fn show_input(result: &mut CaseResult, input: &Blob) -> io::Result<()> {
    if (1..=600).contains(&input.len()) && result.detail().input.is_none() {
        let text = crate::support::decode::characters(&input.slice(0, input.len())?);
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
