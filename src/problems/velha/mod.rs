//! Who has won a game of tic-tac-toe.

pub mod board;
mod explain;
mod layout;
mod read;
mod stress;
#[cfg(test)]
mod suite;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Write};

use crate::base::decode;
use crate::base::model::{Explanation, InputError, Problem, Size, SolveError};

pub struct Velha;

impl Problem for Velha {
    fn name(&self) -> &'static str {
        "velha"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        let line = format!("{}\n", read::board(input)?.answer());
        Ok(output.write_all(line.as_bytes())?)
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        layout::parse(input).map(drop)
    }

    fn tidy(&self, input: Vec<u8>) -> Vec<u8> {
        layout::padded(&input).unwrap_or(input)
    }

    fn is_complete(&self, typed: &[u8]) -> bool {
        read::is_complete(typed)
    }

    fn explain(&self, input: &mut dyn BufRead, line: u64, printed: &str) -> Option<Explanation> {
        if line != 1 {
            return None;
        }
        let text = decode::read_within(input, Size(1024)).ok()?;
        // The strict parser is used because the tolerant reader moves empty rows.
        let (board, _) = layout::parse(&layout::padded(&text)?).ok()?;
        explain::wrong_letter(&board, &String::from_utf8_lossy(&text), printed.trim())
    }

    fn generate(&self, seed: u64, index: u64) -> Option<Vec<u8>> {
        stress::generate(seed, index)
    }

    fn smaller(&self, input: &[u8]) -> Vec<Vec<u8>> {
        match layout::parse(input) {
            Ok((board, layout)) => stress::smaller(&board, layout),
            Err(_) => Vec::new(),
        }
    }
}
