//! A problem's own `solve`, which runs in this process and without limits.

use std::any::Any;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::harness::{Attempt, Harness};
use crate::base::blob::{Blob, Spool};
use crate::base::model::{Cause, Problem, SolveError, Verdict};
use crate::base::{Result, Text, say};
use crate::compare::Matcher;
use crate::run::execution::Recording;
use crate::run::os;

impl Harness<'_> {
    pub fn solve(&self, module: &dyn Problem, attempt: &mut Attempt) -> Result<()> {
        let answer = attempt.answer.clone();
        let mut matcher = Matcher::new(&answer);
        let mut recorded = Spool::default();
        let sink: &mut dyn Write = if self.records {
            &mut recorded
        } else {
            &mut matcher
        };

        let started = Instant::now();
        let before = os::own_usage();
        let solved = catch_unwind(AssertUnwindSafe(|| {
            module.solve(&mut attempt.input.blob.reader(0), sink)
        }));
        let after = os::own_usage();
        attempt.result.cpu = after.cpu - before.cpu;
        attempt.result.wall = started.elapsed();
        attempt.result.memory = after.peak;

        if self.records {
            let stdout = recorded.finish()?;
            stdout.copy_to(&mut matcher)?;
            attempt.recording = Some(Recording {
                stdout,
                stderr: Blob::EMPTY,
            });
        }
        let (cause, message) = match solved {
            Ok(Ok(())) => return self.judge_output(matcher, attempt),
            Ok(Err(SolveError::Io(error))) => return Err(error.into()),
            Ok(Err(error)) => (
                Cause::UnreadableInput,
                say::unreadable_input(Text::from(error)),
            ),
            Err(panic) => (Cause::Panic, say::panicked(panic_message(&*panic))),
        };
        attempt.result.fail(Verdict::Re, cause, message);
        Ok(())
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("?")
}
