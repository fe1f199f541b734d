//! Reads a board as people type it, and refuses where it would have to guess.

use std::io::{BufRead, BufReader, Read};

use super::answer;
use super::board::{Board, Mark};
use super::layout::{Layout, has_gaps, mark};
use crate::problem::{InputError, SolveError};
use crate::support::decode;
use crate::words::{Result, clip, say};

const LONGEST_LINE: usize = 4096;
const SEPARATORS: [char; 3] = ['|', ',', ';'];

type Cells = [Option<Mark>; 3];

enum Row {
    /// It has separators, so it says nothing about the rows that have none.
    Separated(Cells),
    Settled(Layout, Cells),
    Either {
        compact: Cells,
        spaced: Cells,
    },
}

impl Row {
    fn cells(&self, layout: Layout) -> Cells {
        match (self, layout) {
            (Self::Separated(cells) | Self::Settled(_, cells), _)
            | (Self::Either { compact: cells, .. }, Layout::Compact)
            | (Self::Either { spaced: cells, .. }, Layout::Spaced) => *cells,
        }
    }
}

/// Rows with no mark go to the bottom: beside an empty row only a row can win, wherever it is.
pub fn board(input: &mut dyn BufRead) -> Result<Board, SolveError> {
    let mut rows = Vec::new();
    each_line(input, |line, text| {
        match row(text)? {
            Some(_) if rows.len() == 3 => return Err(say::velha_fourth_row()),
            Some(row) => rows.push((line, row)),
            None => {}
        }
        Ok(())
    })?;
    Ok(settle(&rows)?)
}

/// Lines end with LF, CRLF or a lone CR.
fn each_line(
    input: &mut dyn BufRead,
    mut take: impl FnMut(u64, &str) -> Result<()>,
) -> Result<(), SolveError> {
    let mut take = |line, text: &[u8]| {
        take(line, &decode::characters(text)).map_err(|cause| InputError::new(line, cause))
    };
    let (mut line, mut text, mut previous) = (1, Vec::new(), 0);
    for byte in BufReader::new(decode::unmarked(input)?).bytes() {
        let byte = byte?;
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => {
                take(line, &text)?;
                text.clear();
                line += 1;
            }
            _ if text.len() == LONGEST_LINE => {
                return Err(InputError::new(line, say::velha_long_line(LONGEST_LINE)).into());
            }
            _ => text.push(byte),
        }
        previous = byte;
    }
    Ok(take(line, &text)?)
}

fn has_mark(text: &str) -> bool {
    text.bytes().any(|byte| mark(byte).is_some())
}

/// `None` for a line with no mark.
fn row(text: &str) -> Result<Option<Row>> {
    let marked = has_mark(text);
    for (column, character) in (1..).zip(text.chars()) {
        match character {
            'X' | 'x' | 'O' | 'o' | ' ' | '.' | '_' | '-' | '1'..='9' | '\t' => {}
            _ if SEPARATORS.contains(&character) => {}
            '+' | '=' if !marked => {}
            '0' => return Err(say::velha_zero(column)),
            _ => return Err(say::velha_bad_character(character.escape_debug(), column)),
        }
    }
    if !marked {
        return Ok(None);
    }
    let text = text.trim_end();
    let read = |layout: Layout| three(text.bytes().step_by(layout.step()).map(mark).collect());
    Ok(Some(if text.contains(SEPARATORS) {
        Row::Separated(separated(without_border(text)?.split(SEPARATORS))?)
    } else if text.contains('\t') {
        Row::Separated(separated(text.split('\t'))?)
    } else if !has_gaps(text) {
        Row::Settled(Layout::Compact, read(Layout::Compact)?)
    } else if text.len() > 3 {
        Row::Settled(Layout::Spaced, read(Layout::Spaced)?)
    } else {
        Row::Either {
            compact: read(Layout::Compact)?,
            spaced: read(Layout::Spaced)?,
        }
    }))
}

fn without_border(text: &str) -> Result<&str> {
    match (
        text.trim_start().strip_prefix('|'),
        text.matches('|').count(),
    ) {
        (Some(_), 3) => Err(say::velha_three_bars()),
        (Some(inside), 4..) => Ok(inside),
        _ => Ok(text),
    }
}

fn separated<'a>(pieces: impl Iterator<Item = &'a str>) -> Result<Cells> {
    let cell = |piece: &str| match piece.as_bytes() {
        [symbol] => Ok(mark(*symbol)),
        [] => Ok(None),
        _ => Err(say::velha_crowded_cell(clip(piece, 20).escape_debug())),
    };
    three(pieces.map(str::trim).map(cell).collect::<Result<_>>()?)
}

fn three(cells: Vec<Option<Mark>>) -> Result<Cells> {
    if cells.iter().skip(3).any(Option::is_some) {
        return Err(say::velha_fourth_cell());
    }
    Ok([0, 1, 2].map(|column| cells.get(column).copied().flatten()))
}

/// Gives the rows that could be either the layout of the rows that could not.
fn settle(rows: &[(u64, Row)]) -> Result<Board, InputError> {
    let [compact, spaced] = Layout::BOTH.map(|layout| {
        Board([0, 1, 2].map(|row| {
            rows.get(row)
                .map_or([None; 3], |(_, row)| row.cells(layout))
        }))
    });
    let shown = |layout| {
        rows.iter()
            .any(|(_, row)| matches!(row, Row::Settled(seen, _) if *seen == layout))
    };
    let doubtful = rows
        .iter()
        .find(|(_, row)| row.cells(Layout::Compact) != row.cells(Layout::Spaced));
    match (Layout::BOTH.map(shown), doubtful) {
        ([false, true], _) => Ok(spaced),
        ([true, true] | [false, false], Some((line, _))) if answer(&compact) != answer(&spaced) => {
            Err(InputError::new(
                *line,
                say::velha_ambiguous(answer(&compact), answer(&spaced)),
            ))
        }
        _ => Ok(compact),
    }
}

/// Three rows have been typed. A pasted board of `juiz play` is read to its last ruling, which
/// would otherwise be left for the shell to run.
pub fn is_complete(typed: &[u8]) -> bool {
    const PADDING: &str = "|       |       |       |";
    let text = decode::text(typed);
    let lines: Vec<_> = text
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(str::trim)
        .collect();
    let is_ruling = |line: &str| {
        !has_mark(line) && (line.contains(['+', '=']) || line.matches('-').count() > 3)
    };
    let rows = lines
        .iter()
        .filter(|line| !is_ruling(line) && **line != PADDING)
        .count();
    let is_open = lines.contains(&PADDING) && !lines.last().is_some_and(|line| is_ruling(line));
    rows > 3 || (rows == 3 && !is_open)
}
