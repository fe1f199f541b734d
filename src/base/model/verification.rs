//! What `verify` checks and finds besides the runs of example solutions.

use serde::{Deserialize, Serialize};

use super::case::{Case, Content};
use crate::base::words::Text;

/// A case that tests a package's validators and checkers, and that no solution is run on.
#[derive(Clone, Debug)]
pub struct ValidatorTest {
    pub case: Case,
    pub claim: TestClaim,
}

/// What a package says of a validator test.
#[derive(Clone, Debug)]
pub enum TestClaim {
    /// Some validator refuses the input.
    InvalidInput,
    /// The input is valid, and this output is rejected.
    InvalidOutput(Content),
    /// The input is valid, and this output is accepted.
    ValidOutput(Content),
    /// Nothing that can be checked, and why.
    Unchecked(Text),
}

/// The part of a report that only `verify` fills in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Verification {
    /// Whether `--solution` left out the other examples, the inputs and the validators.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub some_solutions: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validator_tests: Vec<ValidatorTestResult>,
    /// The problems on which no example solution was run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unverified: Vec<String>,
    /// Why a problem or a case could not be checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Text>,
    /// The ways in which generated cases are out of date.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<Text>,
}

impl Verification {
    pub fn failed_tests(&self) -> usize {
        let tests = self.validator_tests.iter();
        tests.filter(|test| test.failure.is_some()).count()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValidatorTestResult {
    pub problem: String,
    pub name: String,
    /// What went against the package's claim, if anything did.
    pub failure: Option<Text>,
}
