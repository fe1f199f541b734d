//! Matching an output against its answer while the program writes it.
//!
//! Nearly every right output equals its answer byte for byte, and then nothing is kept. From the
//! first differing byte on, the output is spooled for the comparison and the explanation to read
//! once the program has ended.

use std::io::{self, BufRead, Write};

use super::place::{Cursor, Pair, Place};
use super::scan;
use super::wording::{self, Wording};
use crate::base::blob::{Blob, Reader, Spool};
use crate::base::model::{Comparison, Mode, Verdict};

/// Takes an output as it is written.
pub struct Matcher<'a> {
    answer: &'a Blob,
    reader: Reader<'a>,
    /// How far the output has equalled the answer file.
    matched: Place,
    /// Whether the matched part holds a carriage return.
    saw_return: bool,
    is_ascii: bool,
    /// The output from its first differing byte on.
    rest: Option<Spool>,
    /// Whether a space at the end of a line is dropped as it comes. That is the commonest way for
    /// a long output to be right without being identical, and all of it would be spooled otherwise.
    drops_trailing_space: bool,
    dropped_a_space: bool,
    /// Whether the last write ended in a space, which is dropped if a newline comes next.
    pending_space: bool,
}

/// An output that fails, and where.
pub struct Mismatch {
    /// `WA` or `PE`.
    pub verdict: Verdict,
    pub comparison: Comparison,
    pub output: Blob,
    pub answer: Blob,
    /// The place of the first wrong token, or of the first wrong space if all tokens are right.
    pub in_output: Place,
    pub in_answer: Place,
    /// Where the comparison first fails. This comes earlier if wrong spacing precedes that token.
    pub(super) first: Pair<Cursor>,
    /// Where the numbers are right, the first words that count and differ.
    pub(super) words: Option<Pair<Option<String>>>,
}

impl Mismatch {
    pub fn texts(&self) -> Pair<&Blob> {
        Pair::new(&self.answer, &self.output)
    }

    /// Whether an earlier line than that of the first wrong token has wrong spacing.
    pub fn has_earlier_spacing_fault(&self) -> bool {
        self.first.got.line < self.in_output.line
    }

    /// The number of the output's line that holds `offset`.
    pub fn output_line_at(&self, offset: u64) -> io::Result<u64> {
        Ok(self.first.got.moved_to(&self.output, offset)?.line)
    }
}

pub enum Match {
    Identical,
    /// The comparison forgives the difference.
    Equivalent,
    Different(Box<Mismatch>),
}

impl<'a> Matcher<'a> {
    /// `answer` is the file as it was saved.
    pub fn new(answer: &'a Blob) -> Self {
        Self::under(answer, Mode::Exact)
    }

    /// A matcher for an output that only a comparison in this mode will read.
    pub fn under(answer: &'a Blob, mode: Mode) -> Self {
        Self {
            answer,
            reader: answer.reader(0),
            matched: Place::START,
            saw_return: false,
            is_ascii: true,
            rest: None,
            drops_trailing_space: mode != Mode::Exact,
            dropped_a_space: false,
            pending_space: false,
        }
    }

    /// How much of the answer file is known to be ASCII.
    pub fn ascii_length(&self) -> u64 {
        if self.is_ascii {
            self.matched.offset
        } else {
            0
        }
    }

    /// All that was written, less any trailing spaces that [`Self::under`] has dropped.
    pub fn output(mut self) -> io::Result<Blob> {
        if self.pending_space {
            self.rest.get_or_insert_default().write_all(b" ")?;
        }
        let rest = self.rest.unwrap_or_default().finish()?;
        Ok(Blob::joined(self.answer.clone(), self.matched.offset, rest))
    }

    /// Where numbers are compared, the words of `wording` count too.
    pub fn finish(self, comparison: Comparison, wording: Option<&Wording>) -> io::Result<Match> {
        let if_same_bytes = if self.dropped_a_space {
            Match::Equivalent
        } else {
            Match::Identical
        };
        if self.rest.is_none() && self.matched.offset == self.answer.len() {
            return Ok(if_same_bytes);
        }
        let (answer, matched) = self.clean_answer()?;
        let texts = Pair::new(answer, self.output()?);
        let differs =
            |comparison| scan::difference_after_prefix(texts.as_ref(), matched.offset, comparison);
        Ok(match differs(comparison)? {
            Some(first) => Match::Different(Box::new(locate(texts, matched, first, comparison)?)),
            None if differs(Comparison::new(Mode::Exact))?.is_none() => if_same_bytes,
            None => match wording.filter(|_| comparison.mode == Mode::Numbers) {
                Some(wording) => match_words(texts, matched, wording)?,
                None => Match::Equivalent,
            },
        })
    }

    /// The answer as it is compared, and how far the output is known to equal that.
    fn clean_answer(&self) -> io::Result<(Blob, Place)> {
        let without_returns = if self.saw_return {
            0
        } else {
            self.matched.offset
        };
        Ok(match self.answer.cleaned(without_returns)? {
            Some(cleaned) => (cleaned.with_last_newline()?, Place::START),
            None => (self.answer.clone().with_last_newline()?, self.matched),
        })
    }

    /// Passes over the start of `bytes` as far as it matches the answer, and returns that length.
    fn match_prefix(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let expected = self.reader.fill_buf()?;
        let length = expected.len().min(bytes.len());
        // Comparing whole slices is the fastest way, and nearly always succeeds.
        let mut same = if bytes[..length] == expected[..length] {
            length
        } else {
            0
        };
        let mut taken = same;
        loop {
            let more = scan::common_prefix(&bytes[taken..], &expected[same..]);
            taken += more;
            same += more;
            if !self.drops_trailing_space || expected.get(same) != Some(&b'\n') {
                break;
            }
            match &bytes[taken..] {
                [b' ', b'\n', ..] => self.dropped_a_space = true,
                [b' '] => self.pending_space = true,
                _ => break,
            }
            taken += 1;
        }
        self.matched.advance(&expected[..same]);
        self.saw_return |= memchr::memchr(b'\r', &expected[..same]).is_some();
        self.is_ascii &= expected[..same].is_ascii();
        self.reader.consume(same);
        Ok(taken)
    }
}

impl Write for Matcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_empty() {
            return Ok(0);
        }
        if std::mem::take(&mut self.pending_space) {
            if bytes[0] == b'\n' {
                self.dropped_a_space = true;
            } else {
                self.rest.get_or_insert_default().write_all(b" ")?;
            }
        }
        if let Some(rest) = &mut self.rest {
            return rest.write(bytes);
        }
        match self.match_prefix(bytes)? {
            0 => self.rest.get_or_insert_default().write(bytes),
            taken => Ok(taken),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Judges the words of texts whose numbers agree. A failure is shown as one of tokens.
fn match_words(texts: Pair<Blob>, matched: Place, wording: &Wording) -> io::Result<Match> {
    let words = wording.first_difference(texts.as_ref())?;
    if words.is_some()
        && let Some(first) =
            scan::difference_after_prefix(texts.as_ref(), matched.offset, wording::FOLDING)?
    {
        let mismatch = locate(texts, matched, first, wording::FOLDING)?;
        return Ok(Match::Different(Box::new(Mismatch { words, ..mismatch })));
    }
    Ok(Match::Equivalent)
}

/// Finds the verdict and its place for texts that are equal up to `matched` and fail at `first`.
fn locate(
    texts: Pair<Blob>,
    matched: Place,
    first: Pair<u64>,
    comparison: Comparison,
) -> io::Result<Mismatch> {
    let (verdict, first, places) = if comparison.mode == Mode::Numbers {
        // The numbers that differ may start before `matched`.
        let places =
            (texts.as_ref().zip(first)).try_map(|(text, to)| matched.moved_to(text, to))?;
        (Verdict::Wa, places, places)
    } else {
        // A wrong token matters more than the spacing before it.
        let by_tokens = Comparison {
            mode: Mode::Tokens,
            ..comparison
        };
        let wrong_token = match comparison.mode {
            Mode::Tokens => Some(first),
            _ => scan::difference_after_prefix(texts.as_ref(), matched.offset, by_tokens)?,
        };
        let offsets = wrong_token.unwrap_or(first);
        let first =
            (texts.as_ref().zip(first)).try_map(|(text, to)| matched.advanced_to(text, to))?;
        let places = (texts.as_ref().zip(first).zip(offsets))
            .try_map(|((text, from), to)| from.advanced_to(text, to))?;
        let verdict = wrong_token.map_or(Verdict::Pe, |_| Verdict::Wa);
        (verdict, first, at_character_start(texts.as_ref(), places)?)
    };
    Ok(Mismatch {
        verdict,
        comparison,
        output: texts.got,
        answer: texts.expected,
        in_output: places.got,
        in_answer: places.expected,
        first: first.map(Place::cursor),
        words: None,
    })
}

/// Moves a difference to the start of its character, if both texts have the bytes that are passed.
/// They may have them even if only one of them is UTF-8.
fn at_character_start(texts: Pair<&Blob>, places: Pair<Place>) -> io::Result<Pair<Place>> {
    let sides = texts.zip(places);
    let inside = sides.try_map(|(text, place)| place.bytes_into_character(text))?;
    let inside = inside.expected.max(inside.got);
    let passed = sides
        .try_map(|(text, place)| text.slice(place.offset.saturating_sub(inside), place.offset))?;
    if passed.expected != passed.got {
        return Ok(places);
    }
    Ok(places.map(|place| place.back_to_character_start(inside)))
}
