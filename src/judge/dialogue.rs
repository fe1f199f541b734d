//! A module's dialogue with a program on a pseudo-terminal.

use std::io::Write;
use std::time::{Duration, Instant};

use super::solution::{Attempt, Solution};
use crate::build::Program;
use crate::execution::fault::Fault;
use crate::execution::{Recording, Running, Stdin, Stdout};
use crate::explain::crash::Output;
use crate::model::Verdict;
use crate::os::wait_for;
use crate::problem::{Explanation, Heard, Problem, Terminal};
use crate::sandbox::{Outcome, Stop};
use crate::words::{Result, Text, say};

const SHORTEST_WAIT: Duration = Duration::from_millis(1);
/// Only this much of a case file is read as a dialogue's script.
const LONGEST_SCRIPT: u64 = 1 << 20;

impl Solution<'_> {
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
        let mut session = Session {
            solution: self,
            program,
            attempt,
            current: None,
            outcome: None,
            error: None,
        };
        let said = module
            .dialogue()
            .map_or(Ok(()), |dialogue| dialogue.converse(&script, &mut session));
        let fault = session.fault();
        let Some((outcome, recording)) = session.finish()? else {
            return Ok(());
        };
        if let Some(fault) = fault {
            self.apply_fault(fault, program, &outcome, Output::NotKnownToPass, attempt);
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
        None => result.fail(Verdict::Wa, explanation.cause, explanation.sentence),
    }
    result.detail().dialogue = Some(explanation.picture);
}

/// The terminal that a dialogue is given. It may start the program several times.
struct Session<'a> {
    solution: &'a Solution<'a>,
    program: &'a Program,
    attempt: &'a Attempt<'a>,
    current: Option<Process<'a>>,
    /// The last outcome, with the highest figures of all.
    outcome: Option<Outcome>,
    /// The judge's own failure.
    error: Option<Text>,
}

/// One start of the program.
struct Process<'a> {
    running: Running<'a>,
    /// When it was last typed to, or printed.
    active_at: Instant,
    waiting_since: Option<Instant>,
}

impl Session<'_> {
    fn try_start(&mut self) -> Result<()> {
        self.current = None;
        let mut execution = self.solution.execution(self.program, self.attempt)?;
        execution.stdin = Stdin::Terminal;
        execution.stdout = Stdout::Terminal;
        self.current = Some(Process {
            running: execution.start(&self.solution.judge.sandbox)?,
            active_at: Instant::now(),
            waiting_since: None,
        });
        Ok(())
    }

    fn try_listen(&mut self, patience: Duration) -> Result<Heard> {
        let Some(process) = &mut self.current else {
            return Ok(Heard::Failed);
        };
        if let Some(heard) = process.listen(patience)? {
            return Ok(heard);
        }
        self.note_outcome();
        Ok(if self.fault().is_some() {
            Heard::Failed
        } else {
            Heard::Exited
        })
    }

    fn note_outcome(&mut self) {
        let Some(mut outcome) = self
            .current
            .as_ref()
            .and_then(|process| process.running.outcome().cloned())
        else {
            return;
        };
        if let Some(earlier) = &self.outcome {
            outcome.cpu = outcome.cpu.max(earlier.cpu);
            outcome.memory = outcome.memory.max(earlier.memory);
        }
        self.outcome = Some(outcome);
    }

    fn fault(&mut self) -> Option<Fault> {
        self.note_outcome();
        self.program.fault(
            self.outcome.as_ref()?,
            &self.solution.limits,
            self.attempt.which_try,
        )
    }

    /// Ends the program. Returns `None` if it was never started.
    fn finish(mut self) -> Result<Option<(Outcome, Option<Recording>)>> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let mut recording = None;
        if let Some(process) = &mut self.current {
            recording = process.running.finish()?.recording;
        }
        self.note_outcome();
        Ok(self.outcome.map(|outcome| (outcome, recording)))
    }
}

impl Process<'_> {
    /// Returns `None` once the program has ended and all its output has been heard.
    fn listen(&mut self, patience: Duration) -> Result<Option<Heard>> {
        loop {
            self.running.check_wanted()?;
            self.running.keep_time()?;
            let has_ended = self.running.outcome().is_some();
            let watched = [
                self.running.output_descriptor(),
                self.running.exit_descriptor(),
            ];
            let timeout = if has_ended {
                Duration::ZERO
            } else {
                self.next_wait()
            };
            let [printed, exited] = wait_for(watched, &[], timeout);
            if self.running.printed_too_much() && !has_ended {
                self.running.stop(Stop::Output)?;
            } else if printed {
                self.note_activity();
                return Ok(Some(Heard::Output(self.running.read_output()?.to_vec())));
            } else if has_ended {
                return Ok(None);
            } else if exited {
                self.running.receive_outcome()?;
            } else if self.has_waited_for_input(patience) && !self.running.has_output() {
                return Ok(Some(Heard::Waiting));
            }
        }
    }

    /// Looking at the program costs more than waiting, so the looks thin out as the silence grows.
    fn next_wait(&self) -> Duration {
        let wait = SHORTEST_WAIT.max(self.active_at.elapsed() / 4);
        wait.min(self.running.clock.until_next_sample())
    }

    fn note_activity(&mut self) {
        self.active_at = Instant::now();
        self.waiting_since = None;
    }

    fn has_waited_for_input(&mut self, patience: Duration) -> bool {
        match self.running.awaits_input() {
            Some(true) => {
                self.waiting_since
                    .get_or_insert_with(Instant::now)
                    .elapsed()
                    >= patience
            }
            Some(false) => {
                self.waiting_since = None;
                false
            }
            // Where the system will not say, a long silence has to do.
            None => {
                self.active_at.elapsed() >= patience.max(Duration::from_secs(1))
                    && self.running.clock.is_asleep()
            }
        }
    }
}

impl Terminal for Session<'_> {
    fn start(&mut self) {
        if self.error.is_none() {
            self.error = self.try_start().err();
        }
    }

    fn send(&mut self, line: &str) {
        let Some(process) = &mut self.current else {
            return;
        };
        // A program that has gone, or has never read, shows that in what it does next.
        if let Some(keyboard) = &mut process.running.stdin {
            let _ = keyboard.write(format!("{line}\n").as_bytes());
        }
        // The wall limit holds for each reply, since a program may pause between moves.
        process.running.clock.restart();
        process.note_activity();
    }

    fn listen(&mut self, patience: Duration) -> Heard {
        self.try_listen(patience).unwrap_or_else(|error| {
            self.error = Some(error);
            self.current = None;
            Heard::Failed
        })
    }
}
