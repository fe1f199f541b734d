//! The trait behind every built-in problem, and what its methods take and give.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, Write};
use std::time::Duration;

use super::Verdict;
use crate::base::words::{Text, say};

/// A problem with an exact contract on stdin and stdout.
///
/// ```
/// let velha = juiz::builtin("velha").unwrap();
/// let mut answer = Vec::new();
/// velha.solve(&mut &b"XXX\nOO \n   \n"[..], &mut answer).unwrap();
/// assert_eq!(answer, b"X\n");
/// ```
pub trait Problem: Sync {
    /// The name of its folders under `problems/` and `cases/`.
    fn name(&self) -> &'static str;

    /// Reads one input and writes its answer, byte for byte as the statement asks.
    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError>;

    /// Checks that an input is one the statement allows: stricter than `solve`.
    fn validate(&self, input: &[u8]) -> Result<(), InputError>;

    /// Undoes what editors do to a valid input, before it is validated and stored.
    fn tidy(&self, input: Vec<u8>) -> Vec<u8> {
        input
    }

    /// Whether a person who has typed this much at a terminal has finished.
    fn is_complete(&self, _typed: &[u8]) -> bool {
        false
    }

    /// Says in the problem's terms why `printed` is wrong as line `line` (from 1) of the answer.
    fn explain(&self, _input: &mut dyn BufRead, _line: u64, _printed: &str) -> Option<Explanation> {
        None
    }

    /// Says what a failing solution is right and wrong about, from each case's name and verdict.
    fn diagnose(&self, _verdicts: &[(&str, Verdict)]) -> Option<Text> {
        None
    }

    /// Input number `index` of the series that `seed` picks, or `None` after the last one.
    fn generate(&self, _seed: u64, _index: u64) -> Option<Vec<u8>> {
        None
    }

    /// Valid inputs that are smaller than `input`, the most promising first.
    fn smaller(&self, _input: &[u8]) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// The judge's side of an interactive problem.
    fn dialogue(&self) -> Option<&dyn Dialogue> {
        None
    }
}

impl Hash for dyn Problem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for dyn Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What is wrong with an input, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// From 1.
    pub line: u64,
    /// The fault, and what to do about it.
    pub cause: Text,
}

impl InputError {
    /// A fault on a line, counted from 1.
    pub fn new(line: u64, cause: Text) -> Self {
        Self { line, cause }
    }
}

impl From<InputError> for Text {
    fn from(error: InputError) -> Self {
        say::at_line(error.line, error.cause)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Text::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for InputError {}

/// Why [`Problem::solve`] gave no whole answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum SolveError {
    /// The input cannot be understood.
    Input(InputError),
    /// Reading or writing failed.
    Io(io::Error),
}

impl From<InputError> for SolveError {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for SolveError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<SolveError> for Text {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Input(error) => error.into(),
            SolveError::Io(error) => error.into(),
        }
    }
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SolveError {}

/// Why an answer is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Failures with the same cause are folded together in a report.
    pub cause: &'static str,
    /// The reason.
    pub sentence: Text,
    /// The part of the input, or of the dialogue, that shows it.
    pub picture: String,
}

impl Explanation {
    /// A reason with the evidence for it.
    pub fn new(cause: &'static str, sentence: Text, picture: String) -> Self {
        Self {
            cause,
            sentence,
            picture,
        }
    }
}

/// Judges a program by talking to it.
pub trait Dialogue {
    /// Holds the dialogue that the case file `script` describes. An `Err` is a wrong answer,
    /// unless the program crashed or passed a limit, which the judge sees for itself.
    fn converse(&self, script: &[u8], program: &mut dyn Terminal) -> Result<(), Explanation>;
}

/// A program on a terminal that does not echo.
pub trait Terminal {
    /// Starts the program afresh.
    fn start(&mut self);

    /// Types a line.
    fn send(&mut self, line: &str);

    /// Waits for the program to print or end, or to sit waiting for input for `patience`.
    fn listen(&mut self, patience: Duration) -> Heard;

    /// Calls `talk` with each number below `count`, each time with a terminal of its own, and
    /// returns the first failure. The talks overlap while the program pauses. Where it has not been
    /// seen to pause, or must run alone, this calls nothing and returns `None`.
    fn side_by_side(
        &mut self,
        _count: usize,
        _talk: &(dyn Fn(usize, &mut dyn Terminal) -> Result<(), Explanation> + Sync),
    ) -> Option<Result<(), Explanation>> {
        None
    }
}

/// What a program did next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heard {
    /// It printed this.
    Output(Vec<u8>),
    /// It wants input.
    Waiting,
    /// It exited with status 0.
    Exited,
    /// It crashed or passed a limit.
    Failed,
}
