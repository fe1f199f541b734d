//! The part of a run that its student may see. It is built from what may be shown, so a new field
//! of a run or of a hidden case stays out until it is named here.

use serde::Deserialize;

use super::hidden;
use crate::base::model::{CaseResult, Hint, Message, Run, Setup, Verdict, is_within};
use crate::base::{Text, say};

/// Which failing cases a student may see in detail.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Disclosure {
    #[default]
    Samples,
    All,
}

impl Disclosure {
    pub fn shows(self, case: &str) -> bool {
        self == Self::All || is_within(case, "sample")
    }

    pub fn of(self, run: &Run) -> Run {
        let setup = Setup {
            origin: Text::default(),
            rerun: None,
            ..run.setup.clone()
        };
        Run {
            language: run.language.clone(),
            confinement: run.confinement,
            verdict: run.verdict,
            passed: run.passed,
            total: run.total,
            score: run.score,
            max_score: run.max_score,
            complete: run.complete,
            message: match run.verdict {
                Verdict::Ce => run.message.clone(),
                Verdict::Je => Message(Some(say::not_your_fault())),
                _ => Message(None),
            },
            notes: run
                .marking
                .iter()
                .flat_map(|it| it.student_notes.clone())
                .collect(),
            hints: run
                .hints
                .iter()
                .filter_map(|hint| self.hint(hint))
                .collect(),
            groups: run.groups.clone(),
            cases: run
                .cases
                .iter()
                .map(|case| self.case(case, &run.setup))
                .collect(),
            ..Run::new(&run.problem, &run.solution, setup)
        }
    }

    /// A program chooses its time and its memory, so those of a hidden case could spell its input.
    fn case(self, case: &CaseResult, setup: &Setup) -> CaseResult {
        if self.shows(&case.name) && case.verdict != Verdict::Je {
            return CaseResult {
                message: Message(case.finding.clone().or(case.message.0.clone())),
                finding: None,
                file: None,
                ..case.clone()
            };
        }
        CaseResult {
            message: Message(hidden::sentence(case, setup)),
            ..CaseResult::new(&case.name, case.verdict)
        }
    }

    /// A program chooses where it fails, and so could spell a hidden input as a line or another number.
    fn hint(self, hint: &Hint) -> Option<Hint> {
        if hint.case.as_ref().is_none_or(|case| self.shows(case)) {
            return Some(hint.clone());
        }
        // Only a program that is one edit from right has a mend, and it gains nothing from a hidden input.
        if !hint.edits.is_empty() && !hint.quotes_case {
            return Some(Hint {
                input_line: None,
                ..hint.clone()
            });
        }
        let has_number = hint.text.to_string().contains(|c: char| c.is_ascii_digit());
        (!hint.quotes_case && !has_number).then(|| Hint {
            place: None,
            statement: None,
            input_line: None,
            ..hint.clone()
        })
    }
}
