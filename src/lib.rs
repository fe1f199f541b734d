//! A local online judge. Implement [`Problem`] for a problem of your own, then hand it to the
//! command line with [`main_with`], or judge a program on it with [`judge`].
//!
//! ```
//! use std::io::{self, BufRead, Write};
//!
//! use juiz::{InputError, Problem, SolveError, Text, Verdict};
//!
//! struct Double;
//!
//! fn read(input: &str) -> Result<i64, InputError> {
//!     let advice = || Text::new("write one integer", "escreva um inteiro");
//!     input.trim().parse().map_err(|_| InputError::new(1, advice()))
//! }
//!
//! impl Problem for Double {
//!     fn name(&self) -> &'static str {
//!         "double"
//!     }
//!
//!     fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
//!         let number = read(&io::read_to_string(input)?)?;
//!         Ok(writeln!(output, "{}", 2 * number)?)
//!     }
//!
//!     fn validate(&self, input: &[u8]) -> Result<(), InputError> {
//!         read(&String::from_utf8_lossy(input)).map(drop)
//!     }
//! }
//!
//! // A program whose `main` is this has every juiz command, with `double` among its problems.
//! fn command_line() -> std::process::ExitCode {
//!     juiz::main_with(&[&Double])
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::create_dir_all("cases/double")?;
//! for (file, text) in [("1.in", "2\n"), ("1.out", "4\n"), ("2.in", "3\n"), ("2.out", "6\n")] {
//!     std::fs::write(format!("cases/double/{file}"), text)?;
//! }
//! std::fs::write("square.sh", "read n; echo $((n * n))")?;
//!
//! let report = juiz::judge(&Double, "cases/double", "square.sh")?;
//! assert_eq!(report.verdict(), Verdict::Wa);
//! assert!(report.cases().eq([("1", Verdict::Ac), ("2", Verdict::Wa)]));
//! assert!(report.to_text(juiz::Locale::En).contains("passed 1/2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

// The rooms. Each uses only those above it, which `rooms` checks.
mod base;

mod compare;
mod run;
mod score;
mod source;

mod build;
mod problems;

mod package;

mod judge;

mod explain;
mod report;

mod author;
mod course;
mod serve;

mod cli;
mod library;

#[cfg(test)]
mod rooms;

pub use base::model::{
    Dialogue, Explanation, Heard, InputError, Problem, SolveError, Terminal, Verdict,
};
pub use base::{Locale, Text};
pub use cli::{main, main_with};
pub use library::{Report, judge};
pub use problems::builtin;
