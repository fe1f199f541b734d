//! Running a case again under the sanitizers: to find the line of a crash, or to check its memory.

use super::harness::{Attempt, Harness, execution_on};
use super::{debug, named_files};
use crate::base::blob::Blob;
use crate::base::digest::Digest;
use crate::base::model::{Cause, Verdict};
use crate::base::{Result, Text, say};
use crate::build::{Flavour, Program};
use crate::judge::failure::crash;
use crate::judge::failure::sanitizer::{self, Finding};
use crate::run::sandbox::End;

const OPTIONS: &str =
    "ASAN_OPTIONS=handle_abort=1:handle_sigill=1:print_legend=0:allocator_may_return_null=1";

/// This much of each allocation is filled. More would touch memory that a program only reserves.
const FILLED_BYTES: usize = 1 << 20;
const REPEATS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaks {
    Ignored,
    Reported,
}

/// What a build for the sanitizers puts in the variables and the allocated memory that are not set.
#[derive(Clone, Copy)]
pub enum Filling {
    Pattern,
    Zeros,
}

impl Filling {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Pattern => "-ftrivial-auto-var-init=pattern",
            Self::Zeros => "-ftrivial-auto-var-init=zero",
        }
    }

    fn byte(self) -> u8 {
        match self {
            Self::Pattern => 0x55,
            Self::Zeros => 0,
        }
    }
}

/// Gives a solution's build for the sanitizers.
pub type SanitizedBuilds<'a> = &'a dyn Fn(Filling) -> Result<&'a Program>;

pub struct SanitizedRun {
    pub finding: Option<Finding>,
    end: End,
    /// It is empty if the program was stopped, since it could have got anywhere by then.
    output: Blob,
}

impl SanitizedRun {
    fn is_like(&self, other: &Self) -> bool {
        let digest = |run: &Self| Digest::of("output", &run.output);
        self.end == other.end && digest(self) == digest(other)
    }
}

impl Harness<'_> {
    /// Runs a case under the solution's own limits, relaxed.
    pub fn run_sanitized(
        &self,
        sanitized: &Program,
        filling: Filling,
        attempt: &Attempt,
        leaks: Leaks,
    ) -> Result<SanitizedRun> {
        let limits = Flavour::Sanitized.limits(self.limits_for(attempt));
        let mut execution = execution_on(sanitized, attempt.case, &attempt.input, &limits)?;
        named_files::apply(&self.course.files, &mut execution);
        execution.records = true;
        let program = &mut execution.program;
        program.allow_reading("/proc/self");
        let fill = format!(
            "max_malloc_fill_size={FILLED_BYTES}:malloc_fill_byte={}",
            filling.byte()
        );
        let detects_leaks = u8::from(leaks == Leaks::Reported);
        program
            .environment
            .push(format!("{OPTIONS}:{fill}:detect_leaks={detects_leaks}").into());
        if leaks == Leaks::Reported {
            program.allow_tracing_itself();
        }
        let finished = execution.run(self.sandbox, &mut std::io::sink())?;
        let mut run = SanitizedRun {
            finding: None,
            end: finished.outcome.end,
            output: Blob::EMPTY,
        };
        let Some(recording) = &finished.recording else {
            return Ok(run);
        };
        if !matches!(run.end, End::Stopped(_)) {
            let output =
                named_files::output(&self.course.files, &finished, recording.stdout.clone());
            run.output = output.unwrap_or(Blob::EMPTY);
        }
        if run.end != End::Exited(0) {
            let stderr = debug::end_of(sanitized, &recording.stderr)?.into_bytes();
            if let Some(why) = sanitizer::own_failure(&stderr) {
                return Err(say::memory_check_failed(why));
            }
            run.finding = sanitizer::finding(&sanitized.info, &stderr);
        }
        Ok(run)
    }

    /// Whether a program that has run with the pattern does otherwise with zeros. Each run must come out
    /// the same when it is repeated, or else chance or the time may be the cause.
    fn uses_unset_memory(
        &self,
        builds: SanitizedBuilds,
        first: &SanitizedRun,
        attempt: &mut Attempt,
    ) -> Result<bool> {
        let has_passed = attempt.result.verdict == Verdict::Ac && first.end == End::Exited(0);
        if has_passed && self.result_of(&first.output, attempt)?.verdict == Verdict::Ac {
            return Ok(false);
        }
        let run = |filling| self.run_sanitized(builds(filling)?, filling, attempt, Leaks::Reported);
        let with_zeros = run(Filling::Zeros)?;
        if with_zeros.is_like(first) {
            return Ok(false);
        }
        for _ in 0..REPEATS {
            if !run(Filling::Pattern)?.is_like(first) || !run(Filling::Zeros)?.is_like(&with_zeros)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails an attempt that leaks, makes a bad access, or prints what depends on unset memory.
    pub(super) fn check_memory(
        &self,
        builds: SanitizedBuilds,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let ran_to_its_end = matches!(
            attempt.result.verdict,
            Verdict::Ac | Verdict::Wa | Verdict::Pe | Verdict::Re
        );
        if !ran_to_its_end {
            return Ok(());
        }
        let sanitized = builds(Filling::Pattern)?;
        let run = self.run_sanitized(sanitized, Filling::Pattern, attempt, Leaks::Reported)?;
        let finding = match run.finding {
            None if self.uses_unset_memory(builds, &run, attempt)? => Some(Finding {
                what: say::unset_memory(),
                place: None,
                may_be_their_doing: false,
            }),
            finding => finding,
        };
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
