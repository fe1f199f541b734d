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

use crate::base::model::{Explanation, InputError, Problem, SolveError, Verdict};
use crate::base::{Text, say};
use answers::Answers;
use read::Scanner;

pub struct Sudoku;

impl Problem for Sudoku {
    fn name(&self) -> &'static str {
        "sudoku"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        let mut scanner = Scanner::default();
        let mut answers = Answers::default();
        read::each_chunk(input, |chunk| {
            let result = answer_chunk(chunk, &mut scanner, &mut answers);
            // The next read may block, and an error must follow the answers that came before it.
            answers.flush(output)?;
            Ok(result?)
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

    fn diagnose(&self, verdicts: &[(&str, Verdict)]) -> Option<Text> {
        explain::fails_only_range(verdicts).then(say::sudoku_only_range)
    }

    fn generate(&self, seed: u64, index: u64) -> Option<Vec<u8>> {
        Some(layout::write(&stress::generate(seed, index)))
    }

    fn smaller(&self, input: &[u8]) -> Vec<Vec<u8>> {
        let mut grids = Vec::new();
        match layout::parse(input, |grid| grids.push(*grid)) {
            Ok(()) => stress::smaller(&grids),
            Err(_) => Vec::new(),
        }
    }
}

/// Answers the grids that end in `chunk`. The vector path takes as many as it can, and the scanner
/// reads each grid that the vector path stops at.
fn answer_chunk(
    mut chunk: &[u8],
    scanner: &mut Scanner,
    answers: &mut Answers,
) -> Result<(), InputError> {
    while !chunk.is_empty() {
        if let Some(wanted) = scanner.seek_grid(&mut chunk) {
            scanner.skip_grids(vector::judge(&mut chunk, wanted, answers));
        }
        if let Some(grid) = scanner.advance(&mut chunk)? {
            answers.push(grid::is_solved(grid));
        }
    }
    Ok(())
}
