//! The solutions that come with a problem, and what must become of them.

use serde::{Deserialize, Serialize};

use super::source::Source;
use super::verdict::Verdict;

/// A solution that comes with the problem, and what must become of it.
#[derive(Clone, Debug)]
pub struct Example {
    pub source: Source,
    /// The package's word for the expectation, such as `wrong_answer`.
    pub expected: String,
    pub accepted: bool,
    /// Whether it must be in time everywhere, so that a time limit can be derived from it.
    pub bounds_time: bool,
    /// Empty when the package expects nothing that juiz knows.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    /// A glob of the cases or groups that it is about; by default all.
    pub scope: Option<String>,
    pub requirement: Requirement,
}

impl From<Requirement> for Rule {
    fn from(requirement: Requirement) -> Self {
        Self {
            scope: None,
            requirement,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// The run gets this verdict.
    Verdict(Verdict),
    /// Every case gets one of these.
    Permitted(Vec<Verdict>),
    /// Some case gets one of these.
    Required(Vec<Verdict>),
    /// The score lies in this closed range.
    Score(f64, f64),
    /// Some case's message holds this text.
    Message(String),
    /// The grader accepts it, with less than the best score.
    Partial,
}
