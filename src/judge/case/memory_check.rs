//! Running a case again under the sanitizers: to find the line of a crash, or to check its memory.

use super::harness::{Attempt, Harness, execution_on};
use super::{debug, named_files};
use crate::base::model::{Cause, Verdict};
use crate::base::{Result, Text, say};
use crate::build::{Flavour, Program};
use crate::judge::failure::crash;
use crate::judge::failure::sanitizer::{self, Finding};
use crate::run::sandbox::End;

const OPTIONS: &str =
    "ASAN_OPTIONS=handle_abort=1:handle_sigill=1:print_legend=0:allocator_may_return_null=1";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaks {
    Ignored,
    Reported,
}

impl Harness<'_> {
    /// Runs a case under the solution's own limits, relaxed.
    pub fn run_sanitized(
        &self,
        sanitized: &Program,
        attempt: &Attempt,
        leaks: Leaks,
    ) -> Result<Option<Finding>> {
        let limits = Flavour::Sanitized.limits(self.limits_for(attempt));
        let mut execution = execution_on(sanitized, attempt.case, &attempt.input, &limits)?;
        named_files::apply(&self.course.files, &mut execution);
        execution.records = true;
        let program = &mut execution.program;
        program.allow_reading("/proc");
        program.environment.push(
            format!(
                "{OPTIONS}:detect_leaks={}",
                u8::from(leaks == Leaks::Reported)
            )
            .into(),
        );
        if leaks == Leaks::Reported {
            program.allow_tracing_itself();
        }
        let finished = execution.run(self.sandbox, &mut std::io::sink())?;
        let Some(recording) = finished.recording else {
            return Ok(None);
        };
        if finished.outcome.end == End::Exited(0) {
            return Ok(None);
        }
        let stderr = debug::end_of(sanitized, &recording.stderr)?.into_bytes();
        match sanitizer::own_failure(&stderr) {
            Some(why) => Err(say::memory_check_failed(why)),
            None => Ok(sanitizer::finding(&sanitized.info, &stderr)),
        }
    }

    /// Fails an attempt in which the sanitizers find a leak or a bad access.
    pub(super) fn check_memory(&self, sanitized: &Program, attempt: &mut Attempt) -> Result<()> {
        let ran_to_its_end = matches!(
            attempt.result.verdict,
            Verdict::Ac | Verdict::Wa | Verdict::Pe | Verdict::Re
        );
        if !ran_to_its_end {
            return Ok(());
        }
        let finding = self.run_sanitized(sanitized, attempt, Leaks::Reported)?;
        let result = &mut attempt.result;
        let place_of =
            |finding: &Finding| crash::in_main_file(&sanitized.info, finding.place.as_ref()?);
        match finding {
            Some(finding) if result.verdict == Verdict::Re => {
                result.place = place_of(&finding);
                result.message.add(in_words(finding));
            }
            Some(finding) if !finding.may_be_their_doing => {
                result.place = place_of(&finding);
                // What was wrong with its output, if anything was, is still worth knowing.
                let message = in_words(finding).then(result.message.0.take());
                result.fail(Verdict::Re, Cause::MemoryCheck, message);
            }
            _ => {}
        }
        Ok(())
    }
}

fn in_words(Finding { what, place, .. }: Finding) -> Text {
    match place {
        Some((file, line)) => say::memory_fault(file, line, what),
        None => say::memory_fault_somewhere(what),
    }
}
