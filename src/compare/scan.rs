//! The three comparisons as one scan: skip what is equal, then ask whether the mode forgives
//! what is not.

use std::io::{self, BufRead};

use crate::model::{Comparison, Folding, Mode};
use crate::support::blob::{Blob, Reader};

/// A longer token is neither a number nor a word whose case could be folded.
const LONGEST_TOKEN: usize = 4096;

/// As C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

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

/// The offsets in the output and in the answer at which `comparison` first fails. The first
/// `from` bytes are known to be equal.
pub fn first_difference(
    output: &Blob,
    answer: &Blob,
    from: u64,
    comparison: Comparison,
) -> io::Result<Option<(u64, u64)>> {
    let numeric = comparison.absolute.is_some() || comparison.relative.is_some();
    let lenient = numeric || comparison.folding == Folding::Unicode;
    let lookback = if lenient { LONGEST_TOKEN + 1 } else { 1 };
    let from = from.saturating_sub(lookback as u64);
    let (mut a, mut b) = (output.reader(from), answer.reader(from));
    let (mut got, mut expected) = (Vec::new(), Vec::new());
    // How much of the current token both have passed, counted as far back as matters.
    let mut inside = 0;
    loop {
        let (x, y) = (a.fill_buf()?, b.fill_buf()?);
        let mut same = common_prefix(x, y);
        if comparison.folding != Folding::None {
            same += x[same..]
                .iter()
                .zip(&y[same..])
                .take_while(|(x, y)| x.eq_ignore_ascii_case(y))
                .count();
        }
        let tail = x[..same]
            .iter()
            .rev()
            .take(lookback)
            .take_while(|byte| !is_space(**byte))
            .count();
        inside = if tail == same { inside + same } else { tail };
        let (x, y) = (x.get(same).copied(), y.get(same).copied());
        a.consume(same);
        b.consume(same);
        if same > 0 && (x.is_none() || y.is_none()) {
            continue;
        }
        if x.is_none() && y.is_none() {
            return Ok(None);
        }

        let mut place = (a.offset(), b.offset());
        let (x_gap, y_gap) = (x.is_none_or(is_space), y.is_none_or(is_space));
        let forgiven = if (x_gap && y_gap) || (inside == 0 && (x_gap || y_gap)) {
            match comparison.mode {
                Mode::Exact => false,
                Mode::Lines => lines_end(&mut a, &mut b)?,
                Mode::Tokens => {
                    let ends = (
                        skip(&mut a, is_space)?.is_none(),
                        skip(&mut b, is_space)?.is_none(),
                    );
                    // An output that has ended differs at the start of what is missing.
                    place = (
                        if ends.0 { place.0 } else { a.offset() },
                        if ends.1 { place.1 } else { b.offset() },
                    );
                    ends.0 == ends.1
                }
            }
        } else {
            lenient
                && token(&mut a, inside, &mut got)?
                && token(&mut b, inside, &mut expected)?
                && alike(&got, &expected, comparison)
        };
        if !forgiven {
            return Ok(Some(place));
        }
        inside = 0;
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
    let blank = |byte| byte != b'\n' && is_space(byte);
    Ok(match (skip(a, blank)?, skip(b, blank)?) {
        (Some(x), Some(y)) => x == b'\n' && y == b'\n',
        _ => skip(a, is_space)?.is_none() && skip(b, is_space)?.is_none(),
    })
}

/// Reads the token that began `inside` bytes ago, unless it is too long.
fn token(reader: &mut Reader, inside: usize, token: &mut Vec<u8>) -> io::Result<bool> {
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

fn alike(got: &[u8], expected: &[u8], comparison: Comparison) -> bool {
    let (Ok(got), Ok(expected)) = (std::str::from_utf8(got), std::str::from_utf8(expected)) else {
        return false;
    };
    let number = |token: &str| token.parse().ok().filter(|value: &f64| value.is_finite());
    if let Some((got, expected)) = number(got).zip(number(expected)) {
        // A difference of exactly the tolerance, written in decimal, may round to just above it.
        let slack = f64::EPSILON * got.abs().max(expected.abs());
        let within = |allowed: f64| (got - expected).abs() <= allowed + slack.min(allowed);
        if comparison.absolute.is_some_and(within)
            || comparison
                .relative
                .is_some_and(|e| within(e * expected.abs()))
        {
            return true;
        }
    }
    match comparison.folding {
        Folding::Unicode => got.to_lowercase() == expected.to_lowercase(),
        _ => false,
    }
}
