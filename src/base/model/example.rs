//! The solutions that come with a problem, and what must become of them.

use std::path::Path;

use educe::Educe;
use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};

use super::case_result::CaseResult;
use super::source::Source;
use super::verdict::Verdict;
use crate::base::digest::hash_float;

/// A solution that comes with the problem, and what must become of it.
#[derive(Clone, Debug)]
pub struct Example {
    pub source: Source,
    /// The package's word for the expectation, such as `wrong_answer`.
    pub expected: String,
    pub accepted: bool,
    /// Globs of the cases on which it is timed, where the time limit is derived.
    pub timed_on: Vec<String>,
    /// Empty when the package expects nothing that juiz knows.
    pub rules: Vec<Rule>,
}

impl Example {
    /// Whether a time limit can be derived from it.
    pub fn bounds_time(&self) -> bool {
        !self.timed_on.is_empty()
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// A glob of the cases or groups that it is about; by default all.
    pub scope: Option<String>,
    pub requirement: Requirement,
}

impl Rule {
    pub fn cases(&self) -> Scope {
        let scope = self.scope.as_deref().and_then(Scope::of_glob);
        scope.unwrap_or(Scope(None))
    }

    /// Whether it takes an `AC` on every case to meet it.
    pub fn demands_acceptance(&self) -> bool {
        let allowed = match &self.requirement {
            Requirement::Permitted(verdicts) => verdicts,
            other => other.final_verdicts(),
        };
        self.scope.is_none() && allowed == [Verdict::Ac]
    }
}

impl From<Requirement> for Rule {
    fn from(requirement: Requirement) -> Self {
        Self {
            scope: None,
            requirement,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Educe, Serialize, Deserialize)]
#[educe(Hash)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// The run gets this verdict.
    Verdict(Verdict),
    /// The run gets one of these verdicts.
    OneOf(Vec<Verdict>),
    /// Every case gets one of these.
    Permitted(Vec<Verdict>),
    /// Some case gets one of these.
    Required(Vec<Verdict>),
    /// Some case is only partly right.
    PartlyRight,
    /// No case is only partly right.
    NotPartlyRight,
    /// The score lies in this closed range.
    Score(
        #[educe(Hash(method(hash_float)))] f64,
        #[educe(Hash(method(hash_float)))] f64,
    ),
    /// Some case's message holds this text.
    Message(String),
    /// The grader accepts it, with less than the best score.
    Partial,
    /// Some case is too slow even with `factor` times the limit. Unless that is binding, a solution
    /// that misses it gets only a warning.
    Margin {
        #[educe(Hash(method(hash_float)))]
        factor: f64,
        is_binding: bool,
    },
}

impl Requirement {
    /// Whether this one result goes against it, whatever the others are.
    pub fn forbids(&self, case: &CaseResult) -> bool {
        match self {
            Self::Permitted(verdicts) => !verdicts.contains(&case.counted_as()),
            Self::NotPartlyRight => case.credit.is_some(),
            _ => false,
        }
    }

    /// The verdicts that it names for the run as a whole.
    pub fn final_verdicts(&self) -> &[Verdict] {
        match self {
            Self::Verdict(verdict) => std::slice::from_ref(verdict),
            Self::OneOf(verdicts) => verdicts,
            _ => &[],
        }
    }
}

/// The cases or groups that a rule is about. With no glob it is about the whole problem.
pub struct Scope(Option<GlobSet>);

impl Scope {
    /// `None` if the glob is malformed. A `*` in it never matches a `/`.
    pub fn of_glob(pattern: &str) -> Option<Self> {
        let mut builder = GlobBuilder::new(pattern);
        let glob = builder
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Some(Self(Some(GlobSet::new([glob.ok()?]).ok()?)))
    }

    /// Whether a name, or that of a folder above it, matches.
    pub fn holds(&self, name: &str) -> bool {
        let mut paths = Path::new(name).ancestors();
        self.0
            .as_ref()
            .is_none_or(|glob| paths.any(|path| glob.is_match(path)))
    }

    pub fn is_group(&self, name: &str) -> bool {
        self.0
            .as_ref()
            .map_or(name.is_empty(), |glob| glob.is_match(name))
    }
}
