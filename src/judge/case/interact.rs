//! A case of an interactive problem: a solution, an interactor, and the verdict of the two.

use std::path::Path;

use super::harness::{Attempt, Harness};
use super::partial;
use super::relay::{self, Conversation, Rules};
use crate::base::blob::Blob;
use crate::base::model::{Cause, Protocol, Verdict};
use crate::base::{Result, say};
use crate::build::Program;
use crate::judge::failure::crash::Output;
use crate::judge::tool::BuiltTool;
use crate::run::execution::{Finished, Stdin, Stdout};
use crate::run::fault::Fault;
use crate::run::sandbox::{End, Outcome, Stop};

impl Harness<'_> {
    pub(super) fn interact(
        &self,
        program: &Program,
        interactor: &BuiltTool,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let Conversation {
            solution,
            interactor: decided,
            deadlocked,
            transcript,
        } = self.hold_conversation(program, interactor, attempt)?;
        let outcome = &solution.outcome;
        match (decided, self.fault(program, outcome, attempt.which_try)) {
            // The interactor ruled before it could learn of any failure, so its rejection stands.
            (Some((_, decision)), _) if partial::earns_nothing(decision.ruling) => {
                self.apply_decision(decision, &mut attempt.result);
            }
            (_, Some(fault)) => {
                self.apply_fault(fault, program, outcome, Output::NotKnownToPass, attempt)?;
                let timed_out = fault == Fault::Solution(Verdict::Tle)
                    && outcome.end == End::Stopped(Stop::Wall);
                if timed_out && deadlocked {
                    attempt
                        .result
                        .fail(Verdict::Tle, Cause::Flush, say::missing_flush());
                }
            }
            (Some((finished, decision)), None) => {
                self.apply_decision(decision, &mut attempt.result);
                if interactor.protocol.feeds_checkers && attempt.result.verdict == Verdict::Ac {
                    let written = finished.files.get(Path::new(Protocol::OUTPUT));
                    self.check(written.unwrap_or(&Blob::EMPTY), attempt)?;
                }
            }
            (None, None) => return Err(say::interrupted()),
        }
        self.note_usage(program, outcome, attempt);
        attempt.recording = solution.recording;
        if (attempt.result.verdict.is_failure() || self.is_verbose)
            && let Some(text) = transcript.text()
        {
            attempt.result.detail().dialogue = Some(text);
        }
        Ok(())
    }

    fn hold_conversation(
        &self,
        program: &Program,
        interactor: &BuiltTool,
        attempt: &Attempt,
    ) -> Result<Conversation> {
        let mut files = attempt.checker_files()?;
        // The case's arguments are for the program that judges last.
        if interactor.protocol.feeds_checkers && !self.checkers.is_empty() {
            files.arguments = &[];
        }
        let mut interactors = interactor.execution(&self.limits, &files, None)?;
        let mut solutions = self.execution(program, attempt)?;
        interactors.stdin = Stdin::Pipe;
        solutions.stdin = Stdin::Pipe;
        let unbuffered = attempt.case.options().unbuffered;
        if unbuffered.interactor {
            interactors.stdout = Stdout::Terminal;
        }
        if unbuffered.solution {
            solutions.stdout = Stdout::Terminal;
        }
        // An interactor may sleep for as long as the solution's turns take, as well as its own.
        interactors.limits.wall += solutions.limits.wall;

        let rules = Rules {
            keeps_dialogue: self.is_verbose,
            solution_failed: &|outcome: &Outcome| {
                self.fault(program, outcome, attempt.which_try).is_some()
            },
            decision: &|finished: &Finished| Ok(interactor.decision(finished, &Blob::EMPTY)?),
        };
        let interactor = interactors.start(self.sandbox)?;
        relay::relay(solutions.start(self.sandbox)?, interactor, &rules)
    }
}
