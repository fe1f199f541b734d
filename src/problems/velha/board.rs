//! The board, and the one rule for who has won.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    X,
    O,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::X => "X",
            Self::O => "O",
        })
    }
}

/// The rows, the columns and the two diagonals, each cell as (row, column).
pub const LINES: [[(usize, usize); 3]; 8] = [
    [(0, 0), (0, 1), (0, 2)],
    [(1, 0), (1, 1), (1, 2)],
    [(2, 0), (2, 1), (2, 2)],
    [(0, 0), (1, 0), (2, 0)],
    [(0, 1), (1, 1), (2, 1)],
    [(0, 2), (1, 2), (2, 2)],
    [(0, 0), (1, 1), (2, 2)],
    [(0, 2), (1, 1), (2, 0)],
];

/// The cells are indexed by row, then column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board(pub [[Option<Mark>; 3]; 3]);

impl Board {
    /// Returns the lines that `mark` fills, as indices into [`LINES`].
    pub fn winning_lines(&self, mark: Mark) -> impl Iterator<Item = usize> + use<> {
        let cells = self.0;
        (0..LINES.len()).filter(move |&line| {
            LINES[line]
                .iter()
                .all(|&(row, column)| cells[row][column] == Some(mark))
        })
    }

    pub fn has_won(&self, mark: Mark) -> bool {
        self.winning_lines(mark).next().is_some()
    }

    pub fn is_full(&self) -> bool {
        self.0.as_flattened().iter().all(Option::is_some)
    }

    /// Returns the winner's mark, `I` for an unfinished game, or `E` for a tie or two winners.
    pub fn answer(&self) -> &'static str {
        match (self.has_won(Mark::X), self.has_won(Mark::O)) {
            (true, false) => "X",
            (false, true) => "O",
            (false, false) if !self.is_full() => "I",
            _ => "E",
        }
    }
}
