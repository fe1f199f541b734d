//! Searching a text backwards.

use std::io;

use crate::base::blob::Blob;

/// The step in which a text is read backwards.
const BACKWARD_STEP: u64 = 4096;

/// The offset of the last byte from `start` up to `end` that is `wanted`.
pub fn find_last(
    text: &Blob,
    start: u64,
    mut end: u64,
    wanted: impl Fn(u8) -> bool,
) -> io::Result<Option<u64>> {
    while end > start {
        let from = end.saturating_sub(BACKWARD_STEP).max(start);
        let chunk = text.slice(from, end)?;
        if let Some(found) = chunk.iter().rposition(|byte| wanted(*byte)) {
            return Ok(Some(from + found as u64));
        }
        end = from;
    }
    Ok(None)
}

/// The offset after the last byte before `end` that is `wanted`, or 0.
pub fn after_last(text: &Blob, end: u64, wanted: impl Fn(u8) -> bool) -> io::Result<u64> {
    Ok(find_last(text, 0, end, wanted)?.map_or(0, |last| last + 1))
}
