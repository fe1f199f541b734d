//! Why a line of the answer is wrong, in terms of its grid.

use std::io::{self, BufRead};

use super::grid::{Grid, Unit, is_digit};
use super::read::{self, Scanner};
use crate::base::model::{Explanation, Verdict, is_within};
use crate::base::{Text, say};

/// Why a grid has the answer that it has, and which cells show it.
struct Reason {
    cause: &'static str,
    why: Text,
    cells: Vec<usize>,
}

/// Explains a wrong line. Each grid has three lines of the answer: its heading, its verdict and
/// a blank.
pub fn wrong_line(input: &mut dyn BufRead, line: u64, printed: &str) -> Option<Explanation> {
    let number = line.div_ceil(3);
    let grid = read_grid(input, number)?;
    if line % 3 == 1 {
        let printed: i64 = printed.strip_prefix("Instancia ")?.parse().ok()?;
        let sentence = say::sudoku_misnumbered(printed, number);
        return (u64::try_from(printed) != Ok(number))
            .then(|| Explanation::new("sudoku-numbering", sentence, String::new()));
    }
    let Reason { cause, why, cells } = match (line % 3, printed, broken_rule(&grid)) {
        (2, "SIM", Some(reason)) => reason,
        (2, "NAO", None) => Reason {
            cause: "sudoku-solved",
            why: say::sudoku_solved(),
            cells: Vec::new(),
        },
        _ => return None,
    };
    Some(Explanation::new(
        cause,
        say::sudoku_wrong(number, printed, why),
        picture(&grid, &cells),
    ))
}

/// Whether a solution passes every case but some of `range`, whose grids hold other numbers than 1 to 9.
pub fn fails_only_range(verdicts: &[(&str, Verdict)]) -> bool {
    let passes_the_rest = (verdicts.iter())
        .all(|(name, verdict)| *verdict == Verdict::Ac || is_within(name, "range"));
    passes_the_rest
        && verdicts.iter().any(|(name, _)| is_within(name, "digits"))
        && verdicts.iter().any(|(_, verdict)| verdict.is_rejection())
}

/// Returns grid `number` of the input, counting from 1.
fn read_grid(input: &mut dyn BufRead, number: u64) -> Option<Grid> {
    let mut scanner = Scanner::default();
    let mut seen = 0;
    let mut found = None;
    // The closure returns an error to stop the reading. After a real error, `found` is still
    // `None`.
    let _ = read::each_chunk(input, |mut chunk| {
        while !chunk.is_empty() {
            if let Some(grid) = scanner.advance(&mut chunk)? {
                seen += 1;
                if seen == number {
                    found = Some(*grid);
                    return Err(io::Error::from(io::ErrorKind::Other).into());
                }
            }
        }
        Ok(())
    });
    // The scanner does not keep the true value of a longer number, so it cannot be shown.
    found.filter(|grid| grid.iter().all(|value| value.abs() < i64::MAX))
}

fn broken_rule(grid: &Grid) -> Option<Reason> {
    if let Some(cell) = grid.iter().position(|value| !is_digit(*value)) {
        let why = say::sudoku_outside(cell / 9 + 1, cell % 9 + 1, grid[cell]);
        return Some(Reason {
            cause: "sudoku-range",
            why,
            cells: vec![cell],
        });
    }
    Unit::all().find_map(|unit| (1..=9).find_map(|digit| repeated_digit(grid, unit, digit)))
}

fn repeated_digit(grid: &Grid, unit: Unit, digit: i64) -> Option<Reason> {
    let cells: Vec<_> = unit
        .cells()
        .into_iter()
        .filter(|cell| grid[*cell] == digit)
        .collect();
    if cells.len() < 2 {
        return None;
    }
    let (cause, name) = match unit {
        Unit::Row(row) => ("sudoku-row", say::board_row(row + 1)),
        Unit::Column(column) => ("sudoku-column", say::board_column(column + 1)),
        Unit::Box(number) => {
            let top = number / 3 * 3 + 1;
            let left = number % 3 * 3 + 1;
            ("sudoku-box", say::sudoku_box(top, top + 2, left, left + 2))
        }
    };
    let why = match cells.len() {
        2 => say::sudoku_twice(name, digit),
        times => say::sudoku_often(name, digit, times),
    };
    Some(Reason { cause, why, cells })
}

/// Draws the grid ruled into boxes, with the `marked` cells in brackets.
fn picture(grid: &Grid, marked: &[usize]) -> String {
    let width = |column| {
        Unit::Column(column)
            .cells()
            .map(|cell| grid[cell].to_string().len())
            .into_iter()
            .max()
    };
    let cell = |cell: usize| {
        let value = grid[cell];
        let width = width(cell % 9).unwrap_or(1);
        if marked.contains(&cell) {
            format!("[{value:width$}]")
        } else {
            format!(" {value:width$} ")
        }
    };
    let row = |first: usize| {
        [0, 3, 6]
            .map(|left| [0, 1, 2].map(|k| cell(first + left + k)).concat())
            .join("|")
    };
    let ruling: String = row(0)
        .chars()
        .map(|above| if above == '|' { '+' } else { '-' })
        .collect();
    let band = |first: usize| {
        [0, 9, 18]
            .map(|k| row(first + k).trim_end().to_owned())
            .join("\n")
    };
    [0, 27, 54].map(band).join(&format!("\n{ruling}\n"))
}
