//! From the results of cases to all that follows from them: a run's verdict, its score, and whether
//! an example got what was expected. Nothing is run here, so `merge` comes to the same as the judge.

mod conclude;
mod early_stop;
mod groups;
mod rules;
mod suggest_limit;
#[cfg(test)]
pub mod tests;

pub use conclude::conclude;
pub use early_stop::{EarlyStop, may_time_out};
pub use suggest_limit::{SolutionTime, TimeSuggestion, bounding_cases, suggest_time_limit};
