//! The built-in problems.

pub mod embedded;
#[cfg(test)]
mod stored;
mod sudoku;
pub mod velha;
pub mod velha_game;

use crate::base::model::Problem;

/// Every built-in problem. A new one is one more line here.
pub static BUILTINS: &[&dyn Problem] = &[&sudoku::Sudoku, &velha::Velha, &velha_game::VelhaGame];

/// The built-in problem of this name.
pub fn builtin(name: &str) -> Option<&'static dyn Problem> {
    BUILTINS
        .iter()
        .copied()
        .find(|problem| problem.name() == name)
}

/// The source of a C program in the testlib protocol that accepts just the inputs that a built-in
/// module does. Another crate's module has none, even if it takes a built-in's name.
pub fn portable_validator(module: &'static dyn Problem) -> Option<&'static [u8]> {
    if !BUILTINS.iter().any(|own| std::ptr::eq(*own, module)) {
        return None;
    }
    let folder = format!("problems/{}", module.name());
    let mut files = embedded::below(&folder);
    files.find_map(|(path, bytes)| (path == "validator.c").then_some(bytes))
}
