//! The sentence that says how an output differs from its answer.

mod encoding;
mod excerpt;
mod leniency;
mod lines;
mod mismatch;

mod number_causes;
mod numbers;
mod output;
mod prompt;
mod sentence;
mod spacing;
mod spelling;
#[cfg(test)]
mod tests;

pub use mismatch::{reject, reject_by_rule, show_difference};
pub(super) use prompt::orders_input;
