//! Why a line of the answer is wrong, in terms of its grid.

use std::io::{self, BufRead};

use super::grid::{Grid, Unit, is_digit};
use super::read::{self, Scanner};
use crate::problem::Explanation;
use crate::words::{Text, say};

struct Fault {
    cause: &'static str,
    why: Text,
    cells: Vec<usize>,
}

/// Each grid has three lines of the answer: its heading, its verdict and a blank.
pub fn wrong_line(input: &mut dyn BufRead, line: u64, printed: &str) -> Option<Explanation> {
    let number = line.div_ceil(3);
    let grid = grid_number(input, number)?;
    if line % 3 == 1 {
        let printed: i64 = printed.strip_prefix("Instancia ")?.parse().ok()?;
        let sentence = say::sudoku_misnumbered(printed, number);
        return (u64::try_from(printed) != Ok(number))
            .then(|| Explanation::new("sudoku-numbering", sentence, String::new()));
    }
    let Fault { cause, why, cells } = match (line % 3, printed, fault(&grid)) {
        (2, "SIM", Some(fault)) => fault,
        (2, "NAO", None) => Fault {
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

fn grid_number(input: &mut dyn BufRead, number: u64) -> Option<Grid> {
    let (mut scanner, mut seen, mut found) = (Scanner::default(), 0, None);
    // An error is the way to stop reading, and one that comes first leaves nothing found.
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

fn fault(grid: &Grid) -> Option<Fault> {
    if let Some(cell) = grid.iter().position(|value| !is_digit(*value)) {
        let why = say::sudoku_outside(cell / 9 + 1, cell % 9 + 1, grid[cell]);
        return Some(Fault {
            cause: "sudoku-range",
            why,
            cells: vec![cell],
        });
    }
    Unit::all().find_map(|unit| (1..=9).find_map(|digit| repeat(grid, unit, digit)))
}

fn repeat(grid: &Grid, unit: Unit, digit: i64) -> Option<Fault> {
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
            let (top, left) = (number / 3 * 3 + 1, number % 3 * 3 + 1);
            ("sudoku-box", say::sudoku_box(top, top + 2, left, left + 2))
        }
    };
    let why = match cells.len() {
        2 => say::sudoku_twice(name, digit),
        times => say::sudoku_often(name, digit, times),
    };
    Some(Fault { cause, why, cells })
}

/// The grid ruled into boxes, with the `marked` cells in brackets.
fn picture(grid: &Grid, marked: &[usize]) -> String {
    let width = |column| {
        Unit::Column(column)
            .cells()
            .map(|cell| grid[cell].to_string().len())
            .into_iter()
            .max()
    };
    let cell = |cell: usize| {
        let (value, width) = (grid[cell], width(cell % 9).unwrap_or(1));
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
