//! Comparing an output with its answer, in bounded memory.
//!
//! [`Matcher`] takes the output as it is written and gives the verdict. For an output that fails,
//! [`diff::line_diff`] lists the lines that differ, and [`diagnosis`] says how.

mod answer_prompts;
pub mod diagnosis;
pub mod diff;
mod fold;
mod key;
mod matcher;
mod numbers;
mod place;
mod scan;
mod search;
#[cfg(test)]
pub(crate) mod tests;
mod tolerance;
pub mod wording;

pub use answer_prompts::AnswerPrompts;
pub use fold::folded;
pub use key::same_words;
pub use matcher::{Match, Matcher, Mismatch};
pub use numbers::{Number, NumberReader, numbers, same_numbers};
pub use place::{Pair, Place, is_continuation, is_space};
pub use scan::{difference_after_prefix, tokens};
pub use tolerance::without_tolerance;
