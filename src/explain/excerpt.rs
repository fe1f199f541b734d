//! A few lines round a place, however long the text or its lines.

use std::io;

use crate::compare::Place;
use crate::model::Excerpt;
use crate::support::blob::Blob;
use crate::support::decode::characters;

const WINDOW: u64 = 4096;
const WIDTH: usize = 80;
const CONTEXT: usize = 2;

pub fn around(text: &Blob, place: Place) -> io::Result<Excerpt> {
    let start = place.offset.saturating_sub(WINDOW);
    let (behind, ahead) = (
        text.slice(start, place.offset)?,
        text.slice(place.offset, place.offset + WINDOW)?,
    );
    let mut behind: Vec<_> = behind.split_inclusive(|byte| *byte == b'\n').collect();
    let lead = behind
        .pop_if(|line| !line.ends_with(b"\n"))
        .unwrap_or_default();
    let mut ahead = ahead.split_inclusive(|byte| *byte == b'\n');
    let rest = ahead.next().unwrap_or_default();

    // The window's first line may have lost its start.
    let whole = behind.iter().skip(usize::from(start > 0));
    let before = whole
        .rev()
        .take(CONTEXT)
        .rev()
        .map(|line| fit(&decode(line), WIDTH))
        .collect();
    let lead: Vec<_> = decode(lead).chars().collect();
    let shown_lead: String = match lead.len().checked_sub(WIDTH * 3 / 4) {
        Some(cut @ 1..) => ['…'].iter().chain(&lead[cut..]).collect(),
        _ => lead.iter().collect(),
    };
    let at = (!lead.is_empty() || !rest.is_empty())
        .then(|| fit(&(shown_lead + &decode(rest)), WIDTH + 10));
    let after = ahead
        .take(1)
        .map(|line| fit(&decode(line), WIDTH))
        .collect();
    Ok(Excerpt {
        line: place.line,
        column: place.column,
        before,
        at,
        after,
    })
}

/// A window may cut a character in two, which does not make the text Latin-1.
fn decode(bytes: &[u8]) -> String {
    let whole_line = bytes.len() < WINDOW as usize;
    if whole_line {
        characters(bytes)
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    }
}

fn fit(line: &str, width: usize) -> String {
    match line.strip_suffix('\n') {
        Some(body) => crate::words::clip(body, width) + "\n",
        None => crate::words::clip(line, width),
    }
}
