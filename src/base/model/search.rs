//! What `stress` yields.

use std::path::PathBuf;

use super::case_result::CaseResult;
use super::isolated::CutTests;

/// A search for an input on which a solution fails.
#[derive(Clone, Debug)]
pub struct Search {
    pub problem: String,
    pub seed: u64,
    pub tried: u64,
    /// Whether every possible input was checked.
    pub exhausted: bool,
    pub shrunk: bool,
    /// The tests that were kept, if the failing input held many.
    pub cut: Option<CutTests>,
    pub counterexample: Option<Counterexample>,
    pub saved: Option<PathBuf>,
}

/// A failing input as a report shows it.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub got: String,
    pub result: CaseResult,
}
