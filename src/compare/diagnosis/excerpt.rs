//! Reading the part of a text near a place, however long the text or its lines are.

use std::borrow::Cow;
use std::io;

use crate::base::blob::Blob;
use crate::base::clip;
use crate::base::model::{Comparison, Excerpt};
use crate::compare::diff::escape_invalid;
use crate::compare::{Place, folded, is_continuation, is_space, tokens};

/// This many bytes are read on each side of the place.
const REACH: u64 = 4096;
/// An excerpt keeps this many characters of a line of context.
const WIDTH: usize = 80;
/// It keeps this many characters before the place, and this many of its line in all.
const WIDTH_BEFORE_PLACE: usize = 60;
const WIDTH_AT_PLACE: usize = 90;
const LINES_BEFORE: usize = 2;
/// The remainder of a text is read whole only up to this size.
pub const LONGEST_REMAINDER: u64 = 2 << 20;
/// This many bytes at the start of a text are searched for a prompt.
pub const OPENING: u64 = 200;

pub fn opening(text: &Blob) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&text.slice(0, OPENING)?).into_owned())
}

/// The line of a place, with the lines before and after it.
pub fn around(text: &Blob, place: Place) -> io::Result<Excerpt> {
    let start = place.offset.saturating_sub(REACH);
    let behind = text.slice(start, place.offset)?;
    let ahead = text.slice(place.offset, place.offset + REACH)?;
    let mut before: Vec<_> = lines(&behind).collect();
    let line_start = before.pop_if(|line| !line.ends_with(b"\n"));
    let mut after = lines(&ahead);
    let line_end = after.next();
    // The first line that was read may have lost its start.
    let first_whole = usize::from(start > 0).min(before.len());
    let first_kept = first_whole.max(before.len().saturating_sub(LINES_BEFORE));
    let context = |line: &[u8]| shortened(&escape_invalid(line), WIDTH);
    Ok(Excerpt {
        line: place.line,
        column: place.column,
        before: before[first_kept..].iter().copied().map(context).collect(),
        at: line_at_place(line_start.unwrap_or_default(), line_end.unwrap_or_default()),
        after: after.take(1).map(context).collect(),
    })
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// Joins the parts of a line before and after a place. There is no line where the text has ended.
fn line_at_place(start: &[u8], end: &[u8]) -> Option<String> {
    if start.is_empty() && end.is_empty() {
        return None;
    }
    let mut line = escape_invalid(start);
    if let Some((cut @ 1.., _)) = line.char_indices().nth_back(WIDTH_BEFORE_PLACE - 1) {
        line.replace_range(..cut, "…");
    }
    Some(shortened(&(line + &escape_invalid(end)), WIDTH_AT_PLACE))
}

fn shortened(line: &str, width: usize) -> String {
    match line.strip_suffix('\n') {
        Some(body) => clip(body, width) + "\n",
        None => clip(line, width),
    }
}

/// The token that an offset lies in or just after, or as much of it as a sentence can quote.
pub fn token_at(text: &Blob, offset: u64) -> io::Result<Vec<u8>> {
    let behind = text.slice(offset.saturating_sub(20), offset)?;
    let ahead = text.slice(offset, offset + 200)?;
    // Without a space behind, the first byte that was read may be in the middle of a character.
    let start = match behind.iter().rposition(|byte| is_space(*byte)) {
        Some(space) => space + 1,
        None if offset <= 20 => 0,
        None => (behind.iter().take_while(|byte| is_continuation(**byte))).count(),
    };
    let end = ahead.iter().take_while(|byte| !is_space(**byte)).count();
    Ok([&behind[start..], &ahead[..end]].concat())
}

/// A text from the start of a place's line to its end.
pub struct Remainder {
    bytes: Vec<u8>,
    /// Where the token at the place starts in `bytes`.
    token_start: usize,
}

impl Remainder {
    /// Returns `None` if the remainder is too long to read.
    pub fn read(text: &Blob, place: Place) -> io::Result<Option<Self>> {
        // A character has at most four bytes.
        let earliest = place.offset.saturating_sub(4 * place.column);
        if text.len() - earliest > LONGEST_REMAINDER {
            return Ok(None);
        }
        let mut bytes = text.slice(earliest, text.len())?;
        let behind = &bytes[..(place.offset - earliest) as usize];
        let line_start = memchr::memrchr(b'\n', behind).map_or(0, |newline| newline + 1);
        let last_space = behind.iter().rposition(|byte| is_space(*byte));
        let token_start = last_space.map_or(0, |space| space + 1) - line_start;
        bytes.drain(..line_start);
        Ok(Some(Self { bytes, token_start }))
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// The text without the letter case and the accents that the comparison ignores.
    pub fn folded_text(&self, comparison: Comparison) -> String {
        String::from_utf8_lossy(&folded(&self.bytes, comparison)).into_owned()
    }

    /// The tokens from the one at the place on.
    pub fn tokens(&self) -> impl Iterator<Item = &[u8]> {
        tokens(&self.bytes[self.token_start..])
    }
}
