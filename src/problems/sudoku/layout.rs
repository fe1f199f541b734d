//! The one way in which the statement lets an input be written.

use super::grid::Grid;
use crate::base::model::InputError;
use crate::base::{Result, clip, decode, say};

pub fn write(grids: &[Grid]) -> Vec<u8> {
    let mut text = format!("{}\n", grids.len()).into_bytes();
    for (cell, value) in grids.as_flattened().iter().enumerate() {
        match u8::try_from(*value) {
            Ok(digit @ 0..=9) => text.push(b'0' + digit),
            _ => text.extend(value.to_string().bytes()),
        }
        text.push(if cell % 9 == 8 { b'\n' } else { b' ' });
    }
    text
}

/// Calls `take` with each grid of an input that is written exactly as the statement says.
pub fn parse(input: &[u8], mut take: impl FnMut(&Grid)) -> Result<(), InputError> {
    if input.is_empty() {
        return Err(InputError::new(1, say::sudoku_empty()));
    }
    let mut lines = input
        .strip_suffix(b"\n")
        .unwrap_or(input)
        .split(|byte| *byte == b'\n');
    let Some(count @ 1..) = lines.next().and_then(integer) else {
        return Err(InputError::new(1, say::sudoku_strict_count()));
    };
    let last = 1 + 9 * count.unsigned_abs();
    let wrong_length = |line| InputError::new(line, say::sudoku_strict_length(count, last));
    let mut grid = [0; 81];
    for (line, start) in (2..=last).zip((0..81).step_by(9).cycle()) {
        let text = lines.next().ok_or_else(|| wrong_length(line - 1))?;
        parse_row(text, &mut grid[start..start + 9])
            .map_err(|cause| InputError::new(line, cause))?;
        if start == 72 {
            take(&grid);
        }
    }
    match lines.next() {
        Some(_) => Err(wrong_length(last + 1)),
        None if input.ends_with(b"\n") => Ok(()),
        None => Err(InputError::new(last, say::input_lacks_newline())),
    }
}

fn parse_row(text: &[u8], cells: &mut [i64]) -> Result<()> {
    let mut words = text.split(|byte| *byte == b' ');
    for cell in cells {
        let word = words
            .next()
            .filter(|word| !word.is_empty())
            .ok_or_else(say::sudoku_strict_row)?;
        let refusal =
            || say::sudoku_strict_number(clip(&String::from_utf8_lossy(word), 24).escape_debug());
        *cell = integer(word).ok_or_else(refusal)?;
    }
    if words.next().is_some() {
        return Err(say::sudoku_strict_row());
    }
    Ok(())
}

/// Parses a 32-bit integer that has no plus sign and no leading zeros.
fn integer(word: &[u8]) -> Option<i64> {
    match word {
        [digit @ b'0'..=b'9'] => Some(i64::from(digit - b'0')),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => std::str::from_utf8(word)
            .ok()?
            .parse::<i32>()
            .ok()
            .map(i64::from),
        _ => None,
    }
}

/// Removes trailing whitespace and blank last lines, and adds the last newline if it is missing.
pub fn trimmed(input: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(input.len() + 1);
    for line in decode::clean(input)
        .trim_ascii_end()
        .split_inclusive(|byte| *byte == b'\n')
    {
        text.extend(line.trim_ascii_end());
        text.push(b'\n');
    }
    text
}
