//! Reads a board as people type it, and refuses where it would have to guess.

use std::io::{BufRead, BufReader, Read};

use super::board::{Board, Mark};
use super::layout::{Layout, has_gaps, mark};
use crate::base::model::{InputError, SolveError};
use crate::base::{Result, clip, decode, say};

const LONGEST_LINE: usize = 4096;
const SEPARATORS: [char; 3] = ['|', ',', ';'];

type Cells = [Option<Mark>; 3];

enum Row {
    /// The row has separators, so it says nothing about the layout of rows that have none.
    Separated(Cells),
    /// The row fits only one layout.
    Known(Layout, Cells),
    /// The row fits both layouts, as `X O` does.
    Ambiguous { compact: Cells, spaced: Cells },
}

impl Row {
    fn cells(&self, layout: Layout) -> Cells {
        match (self, layout) {
            (Self::Separated(cells) | Self::Known(_, cells), _)
            | (Self::Ambiguous { compact: cells, .. }, Layout::Compact)
            | (Self::Ambiguous { spaced: cells, .. }, Layout::Spaced) => *cells,
        }
    }
}

/// Reads a board. Rows with no mark go to the bottom. That cannot change the answer, because on
/// a board with an empty row only another row can win.
pub fn board(input: &mut dyn BufRead) -> Result<Board, SolveError> {
    let mut rows = Vec::new();
    each_line(input, |line, text| {
        match parse_row(text)? {
            Some(_) if rows.len() == 3 => return Err(say::velha_fourth_row()),
            Some(row) => rows.push((line, row)),
            None => {}
        }
        Ok(())
    })?;
    Ok(assemble(&rows)?)
}

/// Calls `take` with the number and text of each line. Lines end with LF, CRLF or a lone CR.
fn each_line(
    input: &mut dyn BufRead,
    mut take: impl FnMut(u64, &str) -> Result<()>,
) -> Result<(), SolveError> {
    let mut take = |line, text: &[u8]| {
        take(line, &String::from_utf8_lossy(text)).map_err(|cause| InputError::new(line, cause))
    };
    let mut line = 1;
    let mut text = Vec::new();
    let mut previous = 0;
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

/// Returns `None` for a line with no mark.
fn parse_row(text: &str) -> Result<Option<Row>> {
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
    let read =
        |layout: Layout| three_cells(text.bytes().step_by(layout.step()).map(mark).collect());
    Ok(Some(if text.contains(SEPARATORS) {
        Row::Separated(separated_cells(without_border(text)?.split(SEPARATORS))?)
    } else if text.contains('\t') {
        Row::Separated(separated_cells(text.split('\t'))?)
    } else if !has_gaps(text) {
        Row::Known(Layout::Compact, read(Layout::Compact)?)
    } else if text.len() > 3 {
        Row::Known(Layout::Spaced, read(Layout::Spaced)?)
    } else {
        Row::Ambiguous {
            compact: read(Layout::Compact)?,
            spaced: read(Layout::Spaced)?,
        }
    }))
}

/// Strips the bar that starts `|X|O|X|`. With only three bars, a first cell may be empty instead.
fn without_border(text: &str) -> Result<&str> {
    let Some(inside) = text.trim_start().strip_prefix('|') else {
        return Ok(text);
    };
    match text.matches('|').count() {
        3 => Err(say::velha_three_bars()),
        4.. => Ok(inside),
        _ => Ok(text),
    }
}

fn separated_cells<'a>(pieces: impl Iterator<Item = &'a str>) -> Result<Cells> {
    let cell = |piece: &str| match piece.as_bytes() {
        [symbol] => Ok(mark(*symbol)),
        [] => Ok(None),
        _ => Err(say::velha_crowded_cell(clip(piece, 20).escape_debug())),
    };
    three_cells(pieces.map(str::trim).map(cell).collect::<Result<_>>()?)
}

/// Pads a row to three cells, and refuses a mark beyond the third.
fn three_cells(cells: Vec<Option<Mark>>) -> Result<Cells> {
    if cells.iter().skip(3).any(Option::is_some) {
        return Err(say::velha_fourth_cell());
    }
    Ok([0, 1, 2].map(|column| cells.get(column).copied().flatten()))
}

/// Builds the board. An ambiguous row takes the layout of the other rows. If they do not decide
/// it and the answer depends on it, the input is refused.
fn assemble(rows: &[(u64, Row)]) -> Result<Board, InputError> {
    let board_in = |layout| {
        let mut board = Board::default();
        for (cells, (_, row)) in board.0.iter_mut().zip(rows) {
            *cells = row.cells(layout);
        }
        board
    };
    let has_row_in = |layout| {
        rows.iter()
            .any(|(_, row)| matches!(row, Row::Known(own, _) if *own == layout))
    };
    let compact = board_in(Layout::Compact);
    let spaced = board_in(Layout::Spaced);
    match (has_row_in(Layout::Compact), has_row_in(Layout::Spaced)) {
        (true, false) => return Ok(compact),
        (false, true) => return Ok(spaced),
        _ => {}
    }
    let ambiguous = rows
        .iter()
        .find(|(_, row)| row.cells(Layout::Compact) != row.cells(Layout::Spaced));
    if let Some((line, _)) = ambiguous
        && compact.answer() != spaced.answer()
    {
        let cause = say::velha_ambiguous(compact.answer(), spaced.answer());
        return Err(InputError::new(*line, cause));
    }
    Ok(compact)
}

/// Whether three rows have been typed. A board pasted from `juiz play` is complete only at its
/// bottom border, which would otherwise be left for the shell to run.
pub fn is_complete(typed: &[u8]) -> bool {
    const PADDING: &str = "|       |       |       |";
    let text = decode::text(typed);
    let lines: Vec<_> = text
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(str::trim)
        .collect();
    let is_border = |line: &str| {
        !has_mark(line) && (line.contains(['+', '=']) || line.matches('-').count() > 3)
    };
    let rows = lines
        .iter()
        .filter(|line| !is_border(line) && **line != PADDING)
        .count();
    let awaits_border =
        lines.contains(&PADDING) && !lines.last().is_some_and(|line| is_border(line));
    rows > 3 || (rows == 3 && !awaits_border)
}
