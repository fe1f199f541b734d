//! How a checker, an interactor or a validator is called, and what its reply means. This is plain
//! data: the judge reads a reply by it, and an export writes it out as a script.

use std::ops::RangeInclusive;

use educe::Educe;

use super::verdict::Verdict;
use crate::base::digest::hash_float;

#[derive(Clone, Copy, Debug, Educe)]
#[educe(Hash)]
pub struct Protocol {
    /// The files that it is told of, in order. With none, a case's own arguments name them.
    pub arguments: &'static [&'static str],
    /// Whether a checker finds the solution's output on its stdin, and not in [`Self::OUTPUT`].
    pub reads_stdin: bool,
    /// Whether an interactor writes [`Self::OUTPUT`] for the checkers to judge.
    pub feeds_checkers: bool,
    /// Whether an answer that lacks its last newline is left so.
    pub takes_answer_as_saved: bool,
    /// The first that fits a reply gives its meaning. If none does, the tool is broken.
    pub clauses: &'static [Clause],
    /// If set, a case passes with any score above 0 and up to this, and fails with any other.
    #[educe(Hash(method(hash_float)))]
    pub threshold: Option<f64>,
    pub score_files: Option<ScoreFiles>,
    pub message: MessagePlace,
    /// The exit status by which a validator accepts an input.
    pub valid_status: i32,
}

impl Protocol {
    pub const INPUT: &str = "input";
    pub const OUTPUT: &str = "output";
    pub const ANSWER: &str = "answer";
    /// An empty folder, for the files in which a tool replies.
    pub const FEEDBACK: &str = "feedback/";

    pub const fn new(arguments: &'static [&'static str], clauses: &'static [Clause]) -> Self {
        Self {
            arguments,
            reads_stdin: false,
            feeds_checkers: false,
            takes_answer_as_saved: false,
            clauses,
            threshold: None,
            score_files: None,
            message: MessagePlace::FilesOrStreams(&[]),
            valid_status: 0,
        }
    }

    /// Whether some reply gives a score in this unit.
    pub fn scores_in(&self, unit: Unit) -> bool {
        let mut clauses = self.clauses.iter();
        clauses.any(|clause| matches!(clause.meaning, Meaning::Score(_, own) if own == unit))
    }
}

/// What some replies mean.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Clause {
    /// With none, it is about every exit status.
    pub statuses: &'static [i32],
    pub condition: Option<Condition>,
    pub meaning: Meaning,
}

impl Clause {
    pub const fn verdict(statuses: &'static [i32], verdict: Verdict) -> Self {
        Self {
            statuses,
            condition: None,
            meaning: Meaning::Verdict(verdict),
        }
    }

    pub const fn score(statuses: &'static [i32], place: ScorePlace, unit: Unit) -> Self {
        Self {
            statuses,
            condition: None,
            meaning: Meaning::Score(place, unit),
        }
    }

    pub const fn only_if(self, condition: Condition) -> Self {
        Self {
            condition: Some(condition),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Condition {
    /// The tool ended by an uncaught exception.
    Threw,
    StderrHas(&'static str),
    /// The feedback folder has this file.
    Wrote(&'static str),
    HasScore(ScorePlace),
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Meaning {
    /// A `JE` says that the tool is broken.
    Verdict(Verdict),
    /// The case is accepted if this is all that it can earn.
    Score(ScorePlace, Unit),
}

/// Where a tool prints a score.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ScorePlace {
    /// After these words, on the last line of stderr that starts with them, or else of stdout.
    After(&'static str),
    /// On the first line of stderr that is these words and an integer.
    IntegerAfter(&'static str),
    /// On the first line of stderr that is these words and a fraction such as `1/2`.
    FractionAfter(&'static str),
    /// Alone on the first line of stdout.
    FirstLine,
    /// On the first two lines in a row of stdout that make a ratio above zero.
    RatioOfLines,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Unit {
    Points,
    Percent,
    Share,
}

impl Unit {
    /// The scores that a sound tool gives. A share may be a little outside 0 to 1, by rounding.
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Points => 0.0..=f64::MAX,
            Self::Percent => 0.0..=100.0,
            Self::Share => -1e-6..=1.0 + 1e-6,
        }
    }

    /// The score of a case that is wholly right, unless that depends on the case.
    pub fn whole(self) -> Option<f64> {
        match self {
            Self::Points => None,
            Self::Percent => Some(100.0),
            Self::Share => Some(1.0),
        }
    }
}

/// When the points and the multiplier that a tool writes in the feedback folder count.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ScoreFiles {
    Always,
    IfAccepted,
    /// They may be there only for an accepted output, one at a time, and within their ranges.
    Strictly,
}

impl ScoreFiles {
    pub const NAMES: [&str; 2] = ["score.txt", "score_multiplier.txt"];
}

/// Where a tool gives its reasons.
#[derive(Clone, Copy, Debug, Hash)]
pub enum MessagePlace {
    /// In these files of the feedback folder, else on stderr, else on stdout.
    FilesOrStreams(&'static [&'static str]),
    /// On stderr, else on the last line of stdout. A script that wraps a checker prints that
    /// checker's reason just before, so a short rejection counts whole.
    LastLine,
    /// On the first line of stderr, which may be a code such as `translate:wrong`. The other lines
    /// matter only if the tool failed.
    FirstLine,
}
