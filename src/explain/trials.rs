//! Putting a suspected mistake to the test, with another input or a build that traps overflow.

use super::hints::runs::{self, Evidence, Layout, Trial};
use super::observe::Observed;
use crate::base::Result;
use crate::base::model::{Case, Content, Hint, Verdict};
use crate::judge::{Readied, Solution};

const OVERFLOW_FLAGS: [&str; 3] = [
    "-O0",
    "-fsanitize=signed-integer-overflow",
    "-fno-sanitize-recover=all",
];
/// The sanitizer's report is looked for in this much of stderr.
const LONGEST_REPORT: u64 = 1 << 16;

pub struct Trials<'a> {
    solution: &'a Solution<'a>,
    observed: &'a Observed<'a>,
}

impl<'a> Trials<'a> {
    pub fn new(solution: &'a Solution<'a>, observed: &'a Observed<'a>) -> Self {
        Self { solution, observed }
    }

    /// The first mistake that there is evidence for, of those that need no mend to show them.
    pub fn first_hint(&self, evidence: &Evidence) -> Result<Option<Hint>> {
        for suspect in evidence.suspects() {
            let found = match suspect.trial() {
                None => Some(None),
                Some(Trial::Input(layouts)) => layouts
                    .iter()
                    .any(|layout| self.passes_in(*layout))
                    .then_some(None),
                Some(Trial::TrapOverflow) => self.trap_overflow()?.map(Some),
                Some(Trial::Mend(_)) => None,
            };
            if let Some(line) = found {
                return Ok(Some(evidence.hint(suspect, line)));
            }
        }
        Ok(None)
    }

    fn passes_in(&self, layout: Layout) -> bool {
        let content = |text: String| Content::Memory(text.into_bytes().into());
        let mut failing = self.observed.failing.iter().zip(&self.observed.failures);
        failing.all(|(case, failure)| {
            layout.of(failure).is_some_and(|(input, answer)| {
                let mut case = (*case).clone();
                case.input = content(input);
                case.answer = Some(content(answer));
                passes(self.solution, &case)
            })
        })
    }

    /// The line at which an `int` overflows.
    fn trap_overflow(&self) -> Result<Option<usize>> {
        let text = self
            .solution
            .program()
            .map(|program| program.info.text.clone());
        let Readied::Ready(solution) =
            self.solution
                .variation(text.unwrap_or_default(), true, &OVERFLOW_FLAGS)?
        else {
            return Ok(None);
        };
        let solution = solution.recording();
        let overflow_on = |case: &Case| {
            let stderr = solution.judge_case(case).recording?.stderr;
            runs::overflow_line(
                &solution.program()?.info,
                &stderr.slice(0, LONGEST_REPORT).ok()?,
            )
        };
        // If a case fails with no overflow, the program has another mistake, which may be the cause here too.
        let lines = self.observed.failing.iter().map(|case| overflow_on(case));
        let Some(&[line, ..]) = lines.collect::<Option<Vec<_>>>().as_deref() else {
            return Ok(None);
        };
        // A program that also overflows where it is right, as in a hash, does so on purpose.
        let is_harmless =
            (self.observed.passing.iter()).any(|case| overflow_on(case) == Some(line));
        Ok((!is_harmless).then_some(line))
    }
}

/// A fault of spacing is another mistake, which the report explains once this one is mended.
fn passes(solution: &Solution, case: &Case) -> bool {
    let verdict = solution.judge_case(case).result.verdict;
    matches!(verdict, Verdict::Ac | Verdict::Pe)
}
