//! Making sure that a language runs here at all, before every case is laid to a solution.

use super::Judge;
use crate::build::Program;
use crate::execution::fault::{Fault, Try};
use crate::explain::crash;
use crate::model::{CaseResult, Limits, Run, Verdict};
use crate::words::{Result, Text, clip, say};

impl Judge<'_> {
    /// Fails if the program broke down on every case, and a trivial one in its language does too.
    pub(super) fn check_runtime(&self, program: &Program, run: &Run) -> Result<()> {
        let mut judged = run
            .cases
            .iter()
            .filter(|case| case.verdict != Verdict::Skip)
            .peekable();
        let broke_down = |case: &CaseResult| case.verdict == Verdict::Re;
        if judged.peek().is_none() || !judged.all(broke_down) {
            return Ok(());
        }
        let Some(language) = &program.info.language else {
            return Ok(());
        };
        // If the trivial program cannot be built, nothing is known against the runtime.
        let Ok(Some(trivial)) = self.beside_others(|| self.builder.build_trivial(language)) else {
            return Ok(());
        };
        let limits = Limits {
            time: run.setup.time,
            memory: run.setup.memory,
            output: None,
        };
        let execution = trivial.execution(&limits);
        let (finished, stdout) = self.beside_others(|| execution.capture(&self.sandbox))?;
        let outcome = finished.outcome;
        if trivial.fault(&outcome, &limits, Try::Last) != Some(Fault::Solution(Verdict::Re)) {
            return Ok(());
        }
        let printed = trivial
            .info
            .with_original_names(&[outcome.stderr, stdout.slice(0, 1000)?].concat());
        let broken = say::runtime_broken(&language.title, crash::ending(outcome.end));
        Err(broken.then(Text::verbatim(clip(printed.trim(), 1000))))
    }
}
