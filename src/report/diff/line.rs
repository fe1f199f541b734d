//! One line of a diff as toned text.

use crate::base::clip;
use crate::base::model::DiffLine;
use crate::report::sheet::{Span, Tone};
use crate::report::visible::{exact_sign_for, revealed, sign_for};

/// A line that is equal in both texts, cut to `width` characters.
pub fn context(line: &DiffLine, width: usize) -> Span {
    Span::new(
        Tone::Dim,
        &revealed(&clip(line.text.trim_end_matches('\n'), width)),
    )
}

/// A line that differs, cut to `width` characters around its first mark. The marked parts have
/// `tone`, and the rest is plain.
pub fn marked(line: &DiffLine, tone: Tone, width: usize) -> Vec<Span> {
    let trailing_from = line.text.trim_end().len();
    let first = first_shown(line, width);
    let mut characters = line.text.char_indices().skip(first);
    let mut signs = Vec::new();
    if first > 0 {
        signs.push((Tone::Plain, "…".to_owned()));
    }
    for (at, c) in characters.by_ref().take(width) {
        signs.push(if line.marks.iter().any(|mark| mark.contains(&at)) {
            (tone, exact_sign_for(c))
        } else if at >= trailing_from {
            (Tone::Plain, exact_sign_for(c))
        } else {
            (Tone::Plain, sign_for(c))
        });
    }
    if characters.next().is_some() {
        signs.push((Tone::Plain, "…".to_owned()));
    }
    let span = |run: &[(Tone, String)]| {
        let text: String = run.iter().map(|(_, sign)| sign.as_str()).collect();
        Span::new(run[0].0, &text)
    };
    signs.chunk_by(|a, b| a.0 == b.0).map(span).collect()
}

/// How many characters to leave out at the start so that the first mark is in view.
fn first_shown(line: &DiffLine, width: usize) -> usize {
    if line.text.chars().count() <= width {
        return 0;
    }
    let mark = line.marks.first().map_or(0, |mark| mark.start);
    let before = line.text.char_indices().take_while(|(at, _)| *at < mark);
    before.count().saturating_sub(width / 2)
}
