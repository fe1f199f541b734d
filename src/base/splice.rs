//! New text in place of ranges of the old.

use std::ops::Range;

/// Of two ranges that overlap only the first counts. Insertions at one place keep their order.
pub fn splice(source: &[u8], mut changes: Vec<(Range<usize>, impl AsRef<str>)>) -> Vec<u8> {
    changes.sort_by_key(|(range, _)| (range.start, range.end));
    let mut result = Vec::with_capacity(source.len());
    let mut copied = 0;
    for (range, new) in changes {
        if let Some(kept) = source.get(copied..range.start) {
            result.extend([kept, new.as_ref().as_bytes()].concat());
            copied = range.end;
        }
    }
    [&result, &source[copied..]].concat()
}

pub fn splice_text(source: &str, changes: Vec<(Range<usize>, impl AsRef<str>)>) -> String {
    String::from_utf8_lossy(&splice(source.as_bytes(), changes)).into_owned()
}
