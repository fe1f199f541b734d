//! A module's dialogue with a program on a pseudo-terminal.

mod process;
mod stderr;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::harness::{Attempt, Harness};
use crate::base::model::{Cause, Explanation, Heard, Problem, Size, Terminal, Verdict, seconds};
use crate::base::{Result, Text, say};
use crate::build::Program;
use crate::judge::failure::crash::Output;
use crate::run::execution::Recording;
use crate::run::fault::Fault;
use crate::run::sandbox::Outcome;
use crate::run::scheduler::Claim;
use process::{LONGEST_PAUSE, Process};

/// Only this much of a case file is read as a dialogue's script.
const LONGEST_SCRIPT: u64 = 1 << 20;

impl Harness<'_> {
    pub(super) fn converse(
        &self,
        program: &Program,
        module: &dyn Problem,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let script = attempt.input.blob.slice(0, LONGEST_SCRIPT)?;
        module
            .validate(&module.tidy(script.clone()))
            .map_err(|error| say::invalid_input(&attempt.case.name, Text::from(error)))?;
        let mut session = Session::new(self, program, attempt);
        let said = module
            .dialogue()
            .map_or(Ok(()), |dialogue| dialogue.converse(&script, &mut session));
        let Some(Ending {
            fault,
            outcome,
            recording,
        }) = session.finish()?
        else {
            return Ok(());
        };
        if let Some(fault) = fault {
            self.apply_fault(fault, program, &outcome, Output::NotKnownToPass, attempt)?;
            if attempt.result.cause == Some(Cause::WallLimit) {
                let limit = seconds(self.limits.wall() + LONGEST_PAUSE);
                attempt.result.message.0 = Some(say::paused_too_long(limit));
            }
        }
        if let Err(explanation) = said {
            add_explanation(explanation, attempt);
        }
        self.note_usage(program, &outcome, attempt);
        attempt.recording = recording;
        Ok(())
    }
}

fn add_explanation(explanation: Explanation, attempt: &mut Attempt) {
    let result = &mut attempt.result;
    match result.message.0.take() {
        Some(ending) => result.message.0 = Some(ending.then(explanation.sentence)),
        None => result.fail(
            Verdict::Wa,
            Cause::named(explanation.cause),
            explanation.sentence,
        ),
    }
    result.detail().dialogue = Some(explanation.picture);
}

/// The terminal that a dialogue is given. It may start the program several times.
struct Session<'a> {
    harness: &'a Harness<'a>,
    program: &'a Program,
    attempt: &'a Attempt<'a>,
    current: Option<Process<'a>>,
    /// How the last start that is over ended.
    ending: Option<Ending>,
    /// The highest figures of all the starts.
    most_cpu: Duration,
    most_memory: Size,
    /// The judge's own failure.
    error: Option<Text>,
}

/// How one start of the program ended.
struct Ending {
    fault: Option<Fault>,
    outcome: Outcome,
    recording: Option<Recording>,
}

impl<'a> Session<'a> {
    fn new(harness: &'a Harness<'a>, program: &'a Program, attempt: &'a Attempt<'a>) -> Self {
        Self {
            harness,
            program,
            attempt,
            current: None,
            ending: None,
            most_cpu: Duration::ZERO,
            most_memory: Size(0),
            error: None,
        }
    }

    /// Whether the program has been seen to pause, and other talks can go on while it does.
    fn can_overlap(&self) -> bool {
        self.harness.pauses.load(Relaxed) && self.harness.sandbox.scheduler.lends_while_asleep()
    }

    fn try_start(&mut self) -> Result<()> {
        self.end_current()?;
        let sandbox = self.harness.sandbox;
        let mut execution = self.harness.execution(self.program, self.attempt)?;
        execution.limits.wall += LONGEST_PAUSE;
        self.current = Some(Process::start(execution, sandbox)?);
        Ok(())
    }

    fn try_listen(&mut self, patience: Duration) -> Result<Heard> {
        let pauses = &self.harness.pauses;
        let on_pause = || pauses.store(true, Relaxed);
        if let Some(process) = &mut self.current
            && let Some(heard) = process.listen(patience, on_pause)?
        {
            return Ok(heard);
        }
        self.end_current()?;
        Ok(match &self.ending {
            Some(Ending { fault: None, .. }) if self.error.is_none() => Heard::Exited,
            _ => Heard::Failed,
        })
    }

    /// Ends the program if it is running. It is at fault only for an ending of its own.
    fn end_current(&mut self) -> Result<()> {
        let Some(mut process) = self.current.take() else {
            return Ok(());
        };
        let fault = process.outcome().and_then(|outcome| {
            self.harness
                .fault(self.program, &outcome, self.attempt.which_try)
        });
        let recording = process.finish()?;
        if let Some(outcome) = process.outcome() {
            self.note_figures(&outcome);
            self.ending = Some(Ending {
                fault,
                outcome,
                recording,
            });
        }
        Ok(())
    }

    fn note_figures(&mut self, outcome: &Outcome) {
        self.most_cpu = self.most_cpu.max(outcome.cpu);
        self.most_memory = self.most_memory.max(outcome.memory);
    }

    /// Ends the program. Returns `None` if it was never started.
    fn finish(mut self) -> Result<Option<Ending>> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.end_current()?;
        if let Some(ending) = &mut self.ending {
            ending.outcome.cpu = self.most_cpu;
            ending.outcome.memory = self.most_memory;
        }
        Ok(self.ending)
    }

    /// Takes on the ending of the first talk that fails, as if the talks had been held in turn.
    fn try_side_by_side(&mut self, count: usize, talk: &Talk) -> Result<Said> {
        self.end_current()?;
        let (harness, program, attempt) = (self.harness, self.program, self.attempt);
        let hold = |number| {
            let mut session = Session::new(harness, program, attempt);
            let said = talk(number, &mut session);
            session.finish().map(|ending| (said, ending))
        };
        let scheduler = &harness.sandbox.scheduler;
        let talks = scheduler.map(&Vec::from_iter(0..count), |number| {
            scheduler.with(Claim::CoreWhileAwake, || hold(*number))
        });
        for talk in talks {
            let (said, ending) = talk?;
            if let Some(ending) = ending {
                self.note_figures(&ending.outcome);
                self.ending = Some(ending);
            }
            if said.is_err() {
                return Ok(said);
            }
        }
        Ok(Ok(()))
    }

    fn fail(&mut self, error: Text) {
        self.error.get_or_insert(error);
        self.current = None;
    }
}

/// What a dialogue makes of the program.
type Said = std::result::Result<(), Explanation>;
type Talk<'a> = dyn Fn(usize, &mut dyn Terminal) -> Said + Sync + 'a;

impl Terminal for Session<'_> {
    fn start(&mut self) {
        if self.error.is_none()
            && let Err(error) = self.try_start()
        {
            self.fail(error);
        }
    }

    fn send(&mut self, line: &str) {
        if let Some(process) = &mut self.current {
            process.send(line);
        }
    }

    fn listen(&mut self, patience: Duration) -> Heard {
        self.try_listen(patience).unwrap_or_else(|error| {
            self.fail(error);
            Heard::Failed
        })
    }

    fn side_by_side(&mut self, count: usize, talk: &Talk) -> Option<Said> {
        if !self.can_overlap() || self.error.is_some() {
            return None;
        }
        // After the judge's own failure, the dialogue's next start ends it.
        self.try_side_by_side(count, talk)
            .map_err(|error| self.fail(error))
            .ok()
    }
}
