//! Putting a suspected mistake to the test, with another build or another input.

use super::hints::runs::{self, Edited, Evidence, FailedRun, Layout, Trial};
use crate::base::Result;
use crate::base::model::{Body, Case, Content, Source, Verdict};
use crate::build::SourceInfo;
use crate::judge::{Readied, Solution};

/// The most builds that one run's trials may take. A script's build costs next to nothing.
const MOST_COMPILES: usize = 4;
const MOST_SCRIPTS: usize = 8;
const OVERFLOW_FLAGS: [&str; 3] = [
    "-O0",
    "-fsanitize=signed-integer-overflow",
    "-fno-sanitize-recover=all",
];
/// The sanitizer's report is looked for in this much of stderr.
const LONGEST_REPORT: u64 = 1 << 16;

pub struct Trials<'a> {
    solution: &'a Solution<'a>,
    info: &'a SourceInfo,
    failing: Vec<(&'a Case, &'a FailedRun)>,
    passing: Vec<&'a Case>,
    builds_left: usize,
}

/// A trial that bore the suspicion out.
pub struct Verified {
    /// The line that it found at fault.
    pub line: Option<usize>,
}

impl<'a> Trials<'a> {
    pub fn new(
        solution: &'a Solution<'a>,
        info: &'a SourceInfo,
        failing: Vec<(&'a Case, &'a FailedRun)>,
        passing: Vec<&'a Case>,
    ) -> Self {
        let is_script = info.language.as_ref().is_some_and(|it| it.sources.script);
        Self {
            solution,

            info,
            failing,
            passing,
            builds_left: if is_script {
                MOST_SCRIPTS
            } else {
                MOST_COMPILES
            },
        }
    }

    pub fn carry_out(&mut self, trial: &Trial, evidence: &Evidence) -> Result<Option<Verified>> {
        match trial {
            Trial::Input(layouts) => {
                let helps = layouts.iter().any(|layout| self.passes_in(*layout));
                Ok(helps.then_some(Verified { line: None }))
            }
            Trial::TrapOverflow => self.trap_overflow(),
            Trial::Edit(..) | Trial::EditAll(_) => {
                for Edited { text, line } in evidence.edited_sources(trial) {
                    if self.passes_as(text)? {
                        return Ok(Some(Verified { line: Some(line) }));
                    }
                }
                Ok(None)
            }
        }
    }

    fn passes_in(&self, layout: Layout) -> bool {
        let content = |text: String| Content::Memory(text.into_bytes().into());
        self.failing.iter().all(|(case, failure)| {
            layout.of(failure).is_some_and(|(input, answer)| {
                let mut case = (*case).clone();
                case.input = content(input);
                case.answer = Some(content(answer));
                passes(self.solution, &case)
            })
        })
    }

    /// Whether this text in place of the source passes the failing cases, and still the others.
    fn passes_as(&mut self, text: String) -> Result<bool> {
        let source = Source {
            language: self.info.language.as_ref().map(|it| it.name.clone()),
            ..Source::new(self.info.main_name(), Body::Text(text.into_bytes()))
        };
        let Some(solution) = self.ready(&source, &[])? else {
            return Ok(false);
        };
        let failing = self.failing.iter().map(|(case, _)| case);
        let mut cases = failing.chain(&self.passing);
        Ok(cases.all(|case| passes(&solution, case)))
    }

    fn trap_overflow(&mut self) -> Result<Option<Verified>> {
        let Some(solution) = self.ready(self.solution.source(), &OVERFLOW_FLAGS)? else {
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
        let lines = self.failing.iter().map(|(case, _)| overflow_on(case));
        let Some(&[line, ..]) = lines.collect::<Option<Vec<_>>>().as_deref() else {
            return Ok(None);
        };
        // A program that also overflows where it is right, as in a hash, does so on purpose.
        let is_harmless = (self.passing.iter()).any(|case| overflow_on(case) == Some(line));
        Ok((!is_harmless).then_some(Verified { line: Some(line) }))
    }

    /// Returns `None` if it does not compile, or if the trials have had all their builds.
    fn ready(&mut self, source: &Source, more_flags: &[&str]) -> Result<Option<Solution<'a>>> {
        if self.builds_left == 0 {
            return Ok(None);
        }
        self.builds_left -= 1;
        Ok(match self.solution.variation(source, more_flags)? {
            Readied::Ready(solution) => Some(solution.without_memory_check()),
            Readied::CompileError(..) => None,
        })
    }
}

/// A fault of spacing is another mistake, which the report explains once this one is mended.
fn passes(solution: &Solution, case: &Case) -> bool {
    let verdict = solution.judge_case(case).result.verdict;
    matches!(verdict, Verdict::Ac | Verdict::Pe)
}
