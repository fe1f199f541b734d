//! Matching files to problems by how they do on the problems' first cases.

use std::cmp::Ordering;

use super::bundle::SentFile;
use crate::base::model::Source;
use crate::base::{Result, Text, say};

/// A program to try on the first cases of some problems.
pub struct Trial {
    pub source: Source,
    /// The problems' indices among those being marked.
    pub problems: Vec<usize>,
}

/// Runs trials. An `Err` says why a program could not be tried.
pub type RunTrials<'a> = &'a dyn Fn(&[Trial]) -> Vec<Result<Tried>>;

#[derive(Clone, Default)]
pub struct Tried {
    /// There is one for each of the trial's problems, in their order.
    pub fits: Vec<Fit>,
    /// The compiler's first error, if it compiles for none of them.
    pub compile_error: Option<Text>,
}

/// How a program did on the first cases of a problem.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Fit {
    pub cases: usize,
    pub accepted: usize,
    /// How many others had the right answer, but with other spacing or after a label.
    pub nearly_accepted: usize,
    pub compiles: bool,
}

impl Fit {
    pub fn answered(self) -> usize {
        self.accepted + self.nearly_accepted
    }

    /// Compares the shares of cases answered, and then the shares accepted.
    pub fn compare(self, other: Self) -> Ordering {
        let scaled = |fit: Self, by: Self| (fit.answered() * by.cases, fit.accepted * by.cases);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

/// A file that answered some of a problem's first cases.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub file: &'a SentFile,
    pub problem: usize,
    pub fit: Fit,
}

#[derive(Default)]
pub struct Awards<'a> {
    /// No file and no problem is in two of these.
    pub granted: Vec<Claim<'a>>,
    /// These claims are as good as another on the same file or problem.
    pub tied: Vec<Claim<'a>>,
}

/// Grants the claims from the best fit down, so that a program serves one problem.
pub fn award(mut claims: Vec<Claim>) -> Awards {
    let mut awards = Awards::default();
    while let Some(best) = (claims.iter().map(|claim| claim.fit)).max_by(|a, b| a.compare(*b)) {
        let mut leading = claims.clone();
        leading.retain(|claim| claim.fit.compare(best).is_eq());
        let decided = match leading.iter().find(|claim| claim.is_clear_among(&leading)) {
            Some(clear) => {
                awards.granted.push(*clear);
                vec![*clear]
            }
            None => {
                awards.tied.extend(&leading);
                leading
            }
        };
        claims.retain(|claim| {
            !decided
                .iter()
                .any(|other| other.problem == claim.problem || other.file.is(claim.file))
        });
    }
    awards
}

impl Claim<'_> {
    /// Tells the teacher that the file was matched by this claim.
    pub fn note(&self) -> Text {
        say::matched_by_trial(&self.file.label, self.fit.answered(), self.fit.cases)
    }

    /// Whether the file claims only this problem, and every rival has another problem to go to or
    /// is just a copy of this file.
    fn is_clear_among(&self, equals: &[Self]) -> bool {
        let has_one_problem =
            |file: &SentFile| equals.iter().filter(|claim| claim.file.is(file)).count() == 1;
        let mut rivals = equals
            .iter()
            .filter(|claim| claim.problem == self.problem && has_one_problem(claim.file));
        has_one_problem(self.file) && rivals.all(|rival| self.file.stands_for(rival.file))
    }
}
