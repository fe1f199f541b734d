//! Whether grids are solved sudokus.

mod answers;
mod explain;
mod families;
mod grid;
mod layout;
mod read;
mod search;
mod stress;
#[cfg(test)]
mod suite;
#[cfg(test)]
mod tests;
mod vector;

use std::io::{BufRead, Write};

use crate::problem::{Explanation, InputError, Problem, SolveError};
use answers::Answers;
use read::Scanner;

pub struct Sudoku;

impl Problem for Sudoku {
    fn name(&self) -> &'static str {
        "sudoku"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        let (mut scanner, mut answers) = (Scanner::default(), Answers::default());
        read::each_chunk(input, |chunk| {
            let read = answer(chunk, &mut scanner, &mut answers);
            // The next read may block, and an error must follow the answers that came before it.
            answers.flush(output)?;
            Ok(read?)
        })?;
        Ok(scanner.finish()?)
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        layout::parse(input, |_| {})
    }

    fn tidy(&self, input: Vec<u8>) -> Vec<u8> {
        layout::trimmed(&input)
    }

    fn is_complete(&self, mut typed: &[u8]) -> bool {
        let mut scanner = Scanner::default();
        while !typed.is_empty() {
            if scanner.advance(&mut typed).is_err() {
                return true;
            }
        }
        scanner.finish().is_ok()
    }

    fn explain(&self, input: &mut dyn BufRead, line: u64, printed: &str) -> Option<Explanation> {
        explain::wrong_line(input, line, printed.trim())
    }

    fn generate(&self, seed: u64, index: u64) -> Option<Vec<u8>> {
        Some(layout::write(&stress::generate(seed, index)))
    }

    fn smaller(&self, input: &[u8]) -> Vec<Vec<u8>> {
        let mut grids = Vec::new();
        layout::parse(input, |grid| grids.push(*grid))
            .map_or_else(|_| Vec::new(), |()| stress::smaller(&grids))
    }
}

/// Answers the grids that end in `chunk`: by the vector path where it can, else one by the scanner.
fn answer(
    mut chunk: &[u8],
    scanner: &mut Scanner,
    answers: &mut Answers,
) -> Result<(), InputError> {
    while !chunk.is_empty() {
        if let Some(wanted) = scanner.seek_grid(&mut chunk) {
            scanner.pass_over(vector::judge(&mut chunk, wanted, answers));
        }
        if let Some(grid) = scanner.advance(&mut chunk)? {
            answers.push(grid::is_solved(grid));
        }
    }
    Ok(())
}
