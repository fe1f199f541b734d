//! Interactive problems that came from a web page. Their samples are transcripts of a conversation,
//! and no interactor comes with them.

use crate::base::blob::Blob;
use crate::base::model::{Case, Package};
use crate::base::{Text, decode};

/// Only an answer up to this long is looked at.
const LONGEST_TRANSCRIPT: u64 = 1 << 16;

/// Keeps every case from being judged, and gives the reason.
pub fn refuse_cases(package: &mut Package, reason: &Text) {
    package.lacks_interactor = true;
    for case in &mut package.cases {
        case.fault = Some(reason.clone());
    }
}

/// Whether a case's answer is what a solution says to an interactor: questions that start with `?`
/// and findings that start with `!`.
pub fn is_transcript(case: &Case) -> bool {
    let answer = case.answer.as_ref().and_then(|file| Blob::open(file).ok());
    let Some(bytes) = answer.and_then(|blob| blob.slice(0, LONGEST_TRANSCRIPT).ok()) else {
        return false;
    };
    let text = decode::text(&bytes);
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines().any(|line| line.starts_with("? "))
        && lines()
            .next_back()
            .is_some_and(|line| line.starts_with('!'))
}
