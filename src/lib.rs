//! A local online judge. This library exports the [`Problem`] trait, the built-in problems, and
//! the command line as [`main`].

#![warn(missing_docs)]

mod blob;
mod cancel;
mod cases;
mod class;
mod cli;
mod compare;
mod decode;
mod embedded;
mod explain;
mod files;
mod fingerprint;
mod judge;
mod language;
mod listen;
mod merge;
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

pub use cli::main;
pub use problem::{Dialogue, Explanation, Heard, InputError, Problem, SolveError, Terminal};
pub use problems::builtin;
pub use words::{Locale, Text};
