//! Where a program was when a case went wrong.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub moment: Moment,
    /// The size of the case's input, by which `merge` keeps the trace that one run would have.
    pub input_bytes: u64,
    pub file: String,
    pub line: usize,
    /// The source at that line.
    pub statement: String,
    /// Of a loop, these are the variables of its heading that do not change.
    pub variables: Vec<TracedVariable>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// The line that worked out what the traced line shows, or chose that it should run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub role: Role,
    pub line: usize,
    pub statement: String,
    /// The variable that got a value there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub variables: Vec<TracedVariable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Value,
    Result,
    Condition,
    /// It is the last condition that is seen to be tested, after the last printing.
    LastTest,
}

/// What happened at the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// It printed the first wrong byte.
    Printed,
    /// It was the solution's last before a driver printed that byte.
    RanLast,
    /// It printed the last of an output that stops within a line.
    PrintedLast,
    /// The program ended after it, with more to print.
    Ended,
    /// The program crashed there, or gave a failing status.
    Stopped,
    Looping,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracedVariable {
    pub name: String,
    pub value: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_set: bool,
}

/// The new text of one line of a source. It may be empty, or be several lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LineEdit {
    pub line: usize,
    pub text: String,
}

/// How much an explanation gives away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HintLevel {
    None,
    Line,
    #[default]
    Mend,
}
