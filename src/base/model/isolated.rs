//! One test, out of an input that holds many.

use serde::{Deserialize, Serialize};

/// The first test of a case that the solution fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IsolatedTest {
    /// From 1.
    pub number: usize,
    /// How many tests the case has.
    pub count: usize,
    /// The line of the case's input on which it starts.
    pub line: usize,
    /// Whether it fails only after the tests before it.
    pub passes_alone: bool,
    /// A whole input that holds only this test.
    pub input: String,
    pub expected: String,
    /// What the solution printed for it in the run that failed.
    pub got: String,
}

/// The tests that `stress` kept of an input, counted from 1. If there are several, the last passes alone.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CutTests {
    pub first: usize,
    pub last: usize,
    /// How many tests the input had.
    pub count: usize,
}
