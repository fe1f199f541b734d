//! A local online judge. This library exports the [`Problem`] trait, the built-in problems, and
//! the command line as [`main`].

#![warn(missing_docs)]

mod cases;
mod class;
mod cli;
mod compare;
mod explain;
mod judge;
mod language;
mod listen;
mod model;
mod os;
mod package;
mod problem;
mod problems;
mod report;
mod sandbox;
mod support;
mod words;

pub use cli::main;
pub use problem::{Dialogue, Explanation, Heard, InputError, Problem, SolveError, Terminal};
pub use problems::builtin;
pub use words::{Locale, Text};
