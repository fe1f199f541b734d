//! A local online judge. This library exports the [`Problem`] trait, the built-in problems, and
//! the command line as [`main`].

#![warn(missing_docs)]

mod cancel;
mod cases;
mod class;
mod decode;
mod embedded;
mod files;
mod listen;
mod model;
mod os;
mod package;
mod problem;
mod problems;
mod report;
mod sandbox;
#[cfg(test)]
mod testing;
mod words;

pub use problem::{Dialogue, Explanation, Heard, InputError, Problem, SolveError, Terminal};
pub use problems::builtin;
pub use words::{Locale, Text};
