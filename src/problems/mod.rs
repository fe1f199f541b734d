//! The built-in problems.

pub mod embedded;
#[cfg(test)]
mod stored;
mod sudoku;
pub mod velha;
pub mod velha_game;

use crate::problem::Problem;

/// Every built-in problem. A new one is one more line here.
pub static BUILTINS: &[&dyn Problem] = &[&sudoku::Sudoku, &velha::Velha, &velha_game::VelhaGame];

/// The built-in problem of this name.
pub fn builtin(name: &str) -> Option<&'static dyn Problem> {
    BUILTINS
        .iter()
        .copied()
        .find(|problem| problem.name() == name)
}
