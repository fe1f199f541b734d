//! Comparing an output with its answer, in bounded memory.
//!
//! [`Matcher`] takes the output as it is written and gives the verdict. For an output that fails,
//! [`diff::line_diff`] lists the lines that differ.

pub mod diff;
mod key;
mod matcher;
mod place;
mod scan;
#[cfg(test)]
pub(crate) mod tests;

pub use key::same_words;
pub use matcher::{Match, Matcher, Mismatch};
pub use place::{Pair, Place, is_continuation};
pub use scan::{is_space, tokens, without_tolerance};
