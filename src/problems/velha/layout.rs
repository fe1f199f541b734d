//! The two ways in which the statement lets a board be written.

use super::board::{Board, Mark};
use crate::base::model::InputError;
use crate::base::{decode, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layout {
    /// A row is written as `XOX`.
    Compact,
    /// A row is written as `X O X`.
    Spaced,
}

impl Layout {
    pub const BOTH: [Self; 2] = [Self::Compact, Self::Spaced];

    /// Returns the distance from one cell to the next, in characters.
    pub fn step(self) -> usize {
        match self {
            Self::Compact => 1,
            Self::Spaced => 2,
        }
    }

    fn width(self) -> usize {
        2 * self.step() + 1
    }

    pub fn write(self, board: &Board) -> Vec<u8> {
        let gap = " ".repeat(self.step() - 1);
        board
            .0
            .map(|row| row.map(symbol).join(&gap) + "\n")
            .concat()
            .into_bytes()
    }
}

pub fn symbol(cell: Option<Mark>) -> String {
    cell.map_or(" ".into(), |mark| mark.to_string())
}

pub fn mark(byte: u8) -> Option<Mark> {
    match byte {
        b'X' | b'x' => Some(Mark::X),
        b'O' | b'o' => Some(Mark::O),
        _ => None,
    }
}

/// Whether every second character is a space, as in a spaced row.
pub fn has_gaps(row: &str) -> bool {
    row.bytes().skip(1).step_by(2).all(|byte| byte == b' ')
}

/// Reads a board that is written exactly as the statement says.
pub fn parse(input: &[u8]) -> Result<(Board, Layout), InputError> {
    if input.is_empty() {
        return Err(InputError::new(1, say::input_is_empty()));
    }
    let text = String::from_utf8_lossy(input);
    let rows: Vec<_> = text.split_terminator('\n').take(4).collect();
    let layout = if rows[0].len() > 3 {
        Layout::Spaced
    } else {
        Layout::Compact
    };
    let mut board = Board::default();
    for ((line, row), cells) in (1..).zip(&rows).zip(&mut board.0) {
        if let Some(character) = row.chars().find(|character| !"XO ".contains(*character)) {
            return Err(InputError::new(
                line,
                say::velha_strict_cell(character.escape_debug()),
            ));
        }
        if row.len() != layout.width() || (layout == Layout::Spaced && !has_gaps(row)) {
            return Err(InputError::new(line, say::velha_strict_row()));
        }
        *cells = [0, 1, 2].map(|column| mark(row.as_bytes()[column * layout.step()]));
    }
    match rows.len() {
        3 if text.ends_with('\n') => Ok((board, layout)),
        3 => Err(InputError::new(3, say::input_lacks_newline())),
        lines => Err(InputError::new(lines as u64, say::velha_three_lines())),
    }
}

/// Returns the valid input that differs from this one only in trailing spaces and blank last lines.
pub fn padded(input: &[u8]) -> Option<Vec<u8>> {
    let text = decode::text(input);
    let mut rows: Vec<_> = text.trim_end_matches([' ', '\n']).split('\n').collect();
    if text.is_empty() || rows.len() > 3 {
        return None;
    }
    rows.resize(3, "");
    let mut layouts = Layout::BOTH;
    if text.lines().any(|row| row.len() > 3) {
        layouts.reverse();
    }
    let pad = |width| {
        rows.iter()
            .map(move |row| format!("{:width$}\n", row.trim_end_matches(' ')))
    };
    let candidates = layouts.map(|layout| pad(layout.width()).collect::<String>().into_bytes());
    candidates
        .into_iter()
        .find(|candidate| parse(candidate).is_ok())
}
