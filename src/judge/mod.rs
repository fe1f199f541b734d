//! Judging: prepare a problem, ready a solution, judge a case, judge many. [`Judge`] is the way in.
//!
//! To follow one case, read `solution` (ready it), `judged` (hand out its cases) and `case` (run
//! one and compare).

mod case;
mod context;
mod digest;
pub mod failure;
mod generator;
mod interface;
mod judged;
mod options;
mod prepare;
mod problem;
mod reference;
mod results;
mod runtime;
mod saved_output;
mod shards;
mod solution;
mod stored;
mod submission;
#[cfg(test)]
mod tests;
mod time_limit;
mod tool;
mod toolbox;

pub use case::{Streams, prompt_start};
pub use generator::Generator;
pub use interface::Judge;
pub use judged::Judged;
pub use options::{Options, Reuse, UserFlags};
pub use problem::PreparedProblem;
pub use reference::Reference;
pub use solution::{Readied, Solution};
pub use stored::StoredResults;
pub use submission::{Coverage, Submission};
pub use tool::BuiltTool;
pub use toolbox::Toolbox;
