//! The game's view of a board: numbered squares, the three endings, and the drawing.

use std::fmt;

use crate::base::{Text, say};
use crate::problems::velha::board::{Board, LINES, Mark};

/// Squares are numbered from 1 to 9, row by row.
pub type Square = u8;

pub const CENTRE: Square = 5;
pub const BORDER: &str = "+-------+-------+-------+";
const PADDING: &str = "|       |       |       |";
/// How many lines a drawn board has.
pub const HEIGHT: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    UserWins,
    ComputerWins,
    Tie,
}

impl Ending {
    pub fn announcement(self) -> Text {
        match self {
            Self::UserWins => say::game_user_wins(),
            Self::ComputerWins => say::game_computer_wins(),
            Self::Tie => say::game_tie(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub Board);

impl Position {
    pub const EMPTY: Self = Self(Board([[None; 3]; 3]));

    pub fn opening() -> Self {
        Self::EMPTY.with(CENTRE, Mark::X)
    }

    /// Returns the position after `moves`, the first of which is the opening move.
    pub fn after(moves: &[Square]) -> Self {
        let turns = moves.iter().zip([Mark::X, Mark::O].into_iter().cycle());
        turns.fold(Self::EMPTY, |position, (square, mark)| {
            position.with(*square, mark)
        })
    }

    pub fn at(self, square: Square) -> Option<Mark> {
        let (row, column) = row_and_column(square);
        self.0.0[row][column]
    }

    pub fn with(mut self, square: Square, mark: Mark) -> Self {
        let (row, column) = row_and_column(square);
        self.0.0[row][column] = Some(mark);
        self
    }

    pub fn holding(self, content: Option<Mark>) -> impl Iterator<Item = Square> {
        (1..=9).filter(move |square| self.at(*square) == content)
    }

    pub fn free(self) -> Vec<Square> {
        self.holding(None).collect()
    }

    pub fn ending(self) -> Option<Ending> {
        if self.0.has_won(Mark::O) {
            Some(Ending::UserWins)
        } else if self.0.has_won(Mark::X) {
            Some(Ending::ComputerWins)
        } else {
            self.0.is_full().then_some(Ending::Tie)
        }
    }

    /// Returns the lines that a player has completed.
    pub fn lines(self, mark: Mark) -> Vec<[Square; 3]> {
        self.0
            .winning_lines(mark)
            .map(|index| squares_of(LINES[index]))
            .collect()
    }

    /// Draws line `index` of the board, counting from 0.
    pub fn drawn_line(self, index: usize) -> String {
        match index % 4 {
            0 => BORDER.to_owned(),
            2 => {
                let [a, b, c] = row_drawn_on(index).map(|square| match self.at(square) {
                    Some(Mark::X) => 'X',
                    Some(Mark::O) => 'O',
                    None => char::from(b'0' + square),
                });
                format!("|   {a}   |   {b}   |   {c}   |")
            }
            _ => PADDING.to_owned(),
        }
    }

    /// Adds the marks that `line` shows. Returns `None` unless it can be line `index` of a drawing.
    pub fn with_drawn_line(mut self, index: usize, line: &str) -> Option<Self> {
        if index % 4 == 2 {
            for (square, cell) in row_drawn_on(index)
                .into_iter()
                .zip(line.bytes().skip(4).step_by(8))
            {
                match cell {
                    b'X' => self = self.with(square, Mark::X),
                    b'O' => self = self.with(square, Mark::O),
                    _ => {}
                }
            }
        }
        (self.drawn_line(index) == line).then_some(self)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..HEIGHT).try_for_each(|index| writeln!(f, "{}", self.drawn_line(index)))
    }
}

fn row_and_column(square: Square) -> (usize, usize) {
    (usize::from(square - 1) / 3, usize::from(square - 1) % 3)
}

fn row_drawn_on(line: usize) -> [Square; 3] {
    [1, 2, 3].map(|column| (line / 4 * 3 + column) as Square)
}

/// Returns a line's squares, in rising order.
pub fn squares_of(line: [(usize, usize); 3]) -> [Square; 3] {
    let mut squares = line.map(|(row, column)| (row * 3 + column + 1) as Square);
    squares.sort_unstable();
    squares
}

/// Names a line as people do: `3-5-7`.
pub fn line_name([a, b, c]: [Square; 3]) -> String {
    format!("{a}-{b}-{c}")
}
