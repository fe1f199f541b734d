//! `exact`, `lines` and `tokens` as one scan: skip what is equal, then ask whether the mode
//! forgives what is not.

use std::io::{self, BufRead};

use super::fold::{self, folds_unicode};
use super::numbers;
use super::place::{Pair, is_space};
use super::search::after_last;
use super::tolerance::{has_tolerance, is_within_tolerance};
use crate::base::blob::{Blob, Reader};
use crate::base::model::{Comparison, Folding, Mode};

/// A longer token is not a number to which a tolerance applies.
const LONGEST_TOKEN: usize = 4096;

#[inline(always)]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    for (x, y) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        match u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y) {
            0 => at += 8,
            bits => return at + bits.trailing_zeros() as usize / 8,
        }
    }
    at + a[at..]
        .iter()
        .zip(&b[at..])
        .take_while(|(x, y)| x == y)
        .count()
}

/// The lengths of the common prefix, and of the common suffix of what follows it.
pub fn common_ends(a: &[u8], b: &[u8]) -> (usize, usize) {
    let prefix = common_prefix(a, b);
    let backwards = a[prefix..].iter().rev().zip(b[prefix..].iter().rev());
    (prefix, backwards.take_while(|(x, y)| x == y).count())
}

/// The whitespace-separated tokens of a text.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| is_space(*byte))
        .filter(|token| !token.is_empty())
}

/// The offsets at which `comparison` first fails, where the first `prefix` bytes are equal.
pub fn difference_after_prefix(
    texts: Pair<&Blob>,
    prefix: u64,
    comparison: Comparison,
) -> io::Result<Option<Pair<u64>>> {
    // The prefix may end inside a token, whose start the scan must see.
    let from = match comparison.mode {
        Mode::Numbers => numbers::boundary_before(texts.got, prefix)?,
        _ => prefix.saturating_sub(lookback(comparison) as u64),
    };
    first_difference(texts, Pair::new(from, from), comparison)
}

/// The offsets at which `comparison` first fails, reading each text from its offset in `from`.
pub fn first_difference(
    texts: Pair<&Blob>,
    from: Pair<u64>,
    comparison: Comparison,
) -> io::Result<Option<Pair<u64>>> {
    if comparison.mode == Mode::Numbers {
        return numbers::first_difference(texts, from, comparison);
    }
    let mut scanner = Scanner {
        comparison,
        texts,
        output: texts.got.reader(from.got),
        answer: texts.expected.reader(from.expected),
        into_token: 0,
        token_buffers: Pair::default(),
    };
    loop {
        let next = scanner.skip_equal()?;
        if next.both(|byte| byte.is_none()) {
            return Ok(None);
        }
        if let Some(offsets) = scanner.skip_forgiven(next)? {
            return Ok(Some(offsets));
        }
    }
}

/// Whether tokens can be alike in a way that shows only when each is read whole.
fn needs_whole_tokens(comparison: Comparison) -> bool {
    has_tolerance(comparison) || folds_unicode(comparison)
}

/// How many bytes before a difference the scan follows a token. A longer one is searched for.
fn lookback(comparison: Comparison) -> usize {
    if needs_whole_tokens(comparison) {
        LONGEST_TOKEN + 1
    } else {
        1
    }
}

struct Scanner<'a> {
    comparison: Comparison,
    texts: Pair<&'a Blob>,
    output: Reader<'a>,
    answer: Reader<'a>,
    /// How many bytes of the current token both readers have passed, counted up to the lookback.
    into_token: usize,
    token_buffers: Pair<Vec<u8>>,
}

impl Scanner<'_> {
    fn offsets(&self) -> Pair<u64> {
        Pair::new(self.answer.offset(), self.output.offset())
    }

    /// Passes the bytes that are equal, and returns the next byte of each text.
    #[inline]
    fn skip_equal(&mut self) -> io::Result<Pair<Option<u8>>> {
        self.into_token = 0;
        loop {
            let got = self.output.fill_buf()?;
            let expected = self.answer.fill_buf()?;
            let mut same = common_prefix(got, expected);
            if self.comparison.folding != Folding::None {
                let rest = got[same..].iter().zip(&expected[same..]);
                same += rest.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            }
            let behind = got[..same].iter().rev().take(lookback(self.comparison));
            let in_token = behind.take_while(|byte| !is_space(**byte)).count();
            if in_token < same {
                self.into_token = 0;
            }
            self.into_token += in_token;
            let next = Pair::new(expected, got).map(|bytes| bytes.get(same).copied());
            self.output.consume(same);
            self.answer.consume(same);
            // A buffer that has run out is the end of its text only if it was empty.
            if same == 0 || next.both(|byte| byte.is_some()) {
                return Ok(next);
            }
        }
    }

    /// Passes a difference if the comparison forgives it, and otherwise returns its offsets.
    #[inline]
    fn skip_forgiven(&mut self, next: Pair<Option<u8>>) -> io::Result<Option<Pair<u64>>> {
        let here = self.offsets();
        let is_gap = |byte: Option<u8>| byte.is_none_or(is_space);
        let in_spacing = next.both(is_gap) || (self.into_token == 0 && next.either(is_gap));
        let forgiven = match self.comparison.mode {
            _ if !in_spacing => return self.skip_alike_tokens(),
            Mode::Exact => false,
            Mode::Lines => lines_end(&mut self.output, &mut self.answer)?,
            Mode::LineTokens => lines_keep_step(&mut self.output, &mut self.answer)?,
            Mode::Tokens | Mode::Numbers => return self.skip_spacing(),
        };
        Ok(if forgiven { None } else { Some(here) })
    }

    /// Passes whitespace in both texts. If only one of them ends there, returns the offsets of
    /// its end and of the other's next token.
    fn skip_spacing(&mut self) -> io::Result<Option<Pair<u64>>> {
        let before = self.offsets();
        let got = skip(&mut self.output, is_space)?;
        let expected = skip(&mut self.answer, is_space)?;
        Ok(match (expected, got) {
            (Some(_), None) => Some(Pair::new(self.answer.offset(), before.got)),
            (None, Some(_)) => Some(Pair::new(before.expected, self.output.offset())),
            _ => None,
        })
    }

    /// Passes the tokens that differ here if they are alike, and otherwise returns where they fail.
    fn skip_alike_tokens(&mut self) -> io::Result<Option<Pair<u64>>> {
        let here = self.offsets();
        if has_tolerance(self.comparison) && self.skip_near_numbers()? {
            return Ok(None);
        }
        if !folds_unicode(self.comparison) {
            return Ok(Some(here));
        }
        self.rewind_to_token_start(here)?;
        let readers = Pair::new(&mut self.answer, &mut self.output);
        let Pair { expected, got } = &mut self.token_buffers;
        let difference =
            fold::token_difference(readers, Pair::new(expected, got), self.comparison)?;
        // The differing characters may start among the equal bytes, which have passed already.
        let is_later = |offsets: Pair<u64>| offsets.zip(here).both(|(offset, here)| offset > here);
        Ok(difference.map(|offsets| if is_later(offsets) { offsets } else { here }))
    }

    fn skip_near_numbers(&mut self) -> io::Result<bool> {
        let Pair { expected, got } = &mut self.token_buffers;
        Ok(read_token(&mut self.output, self.into_token, got)?
            && read_token(&mut self.answer, self.into_token, expected)?
            && are_near(got, expected, self.comparison))
    }

    /// Moves both readers back to the start of the token that holds the difference at `here`.
    fn rewind_to_token_start(&mut self, here: Pair<u64>) -> io::Result<()> {
        let starts = if self.into_token <= LONGEST_TOKEN {
            here.map(|here| here - self.into_token as u64)
        } else {
            (self.texts.zip(here)).try_map(|(text, here)| after_last(text, here, is_space))?
        };
        let distances = (self.offsets().zip(starts)).map(|(offset, start)| offset - start);
        self.answer.back(distances.expected as usize);
        self.output.back(distances.got as usize);
        Ok(())
    }
}

/// Passes the bytes that `skipped` accepts, and returns the next one.
#[inline]
fn skip(reader: &mut Reader, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
    loop {
        let rest = reader.fill_buf()?;
        let count = rest.iter().take_while(|byte| skipped(**byte)).count();
        let next = rest.get(count).copied();
        reader.consume(count);
        if next.is_some() || count == 0 {
            return Ok(next);
        }
    }
}

/// Whether both lines, or else both texts, hold only whitespace from here on.
fn lines_end(a: &mut Reader, b: &mut Reader) -> io::Result<bool> {
    Ok(match (skip(a, is_blank)?, skip(b, is_blank)?) {
        (Some(x), Some(y)) => x == b'\n' && y == b'\n',
        _ => texts_end(a, b)?,
    })
}

/// Passes the spaces in both lines, and returns whether both lines go on or both end.
fn lines_keep_step(a: &mut Reader, b: &mut Reader) -> io::Result<bool> {
    Ok(match (skip(a, is_blank)?, skip(b, is_blank)?) {
        (Some(x), Some(y)) => (x == b'\n') == (y == b'\n'),
        _ => texts_end(a, b)?,
    })
}

fn texts_end(a: &mut Reader, b: &mut Reader) -> io::Result<bool> {
    Ok(skip(a, is_space)?.is_none() && skip(b, is_space)?.is_none())
}

fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// Reads the token that began `inside` bytes ago. Returns false if it is too long.
fn read_token(reader: &mut Reader, inside: usize, token: &mut Vec<u8>) -> io::Result<bool> {
    if inside > LONGEST_TOKEN {
        return Ok(false);
    }
    reader.back(inside);
    token.clear();
    while token.len() <= LONGEST_TOKEN {
        let rest = reader.fill_buf()?;
        let count = rest.iter().take_while(|byte| !is_space(**byte)).count();
        let whole = count < rest.len() || rest.is_empty();
        token.extend_from_slice(&rest[..count]);
        reader.consume(count);
        if whole {
            return Ok(token.len() <= LONGEST_TOKEN);
        }
    }
    Ok(false)
}

fn are_near(got: &[u8], expected: &[u8], comparison: Comparison) -> bool {
    (finite_number(got).zip(finite_number(expected)))
        .is_some_and(|(got, expected)| is_within_tolerance(got, expected, comparison))
}

pub fn finite_number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}
