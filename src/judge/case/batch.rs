//! A case whose input is all there from the start, as most are.

use super::harness::{Attempt, Harness};
use super::named_files;
use super::output::apply_expectation;
use crate::base::blob::Blob;
use crate::base::model::{Cause, Expectation, Verdict};
use crate::base::{Result, say};
use crate::build::Program;
use crate::compare::{Match, Matcher};
use crate::judge::failure::crash::Output;
use crate::judge::failure::evidence;
use crate::run::execution::{Finished, Stderr};
use crate::run::fault::Fault;
use crate::run::sandbox::{End, Stop};

impl Harness<'_> {
    pub fn run(&self, program: &Program, attempt: &mut Attempt) -> Result<()> {
        let has_own_rule = attempt.case.options().expectation.as_deref().is_some();
        let finished = if has_own_rule || self.course.files.output.is_some() {
            self.run_then_judge(program, attempt)?
        } else {
            self.run_and_match(program, attempt)?
        };
        let uses_stdio = self.course.files.input.is_none() && self.course.files.output.is_none();
        if uses_stdio && matches!(attempt.result.verdict, Verdict::Wa | Verdict::Pe) {
            if self.course.ignore_prompts {
                self.judge_without_prompts(program, &finished, attempt)?;
            }
            match attempt.result.cause {
                Some(Cause::Prompt) if self.course.ignore_prompts => {
                    attempt.result.message.add(say::what_a_prompt_is());
                }
                Some(Cause::Prompt) => attempt.result.advise(Some(say::ignore_prompts_hint())),
                _ => {}
            }
        }
        self.note_usage(program, &finished.outcome, attempt);
        attempt.printed = finished.printed;
        attempt.recording = finished.recording;
        Ok(())
    }

    /// Returns the output, or why there is none.
    pub fn run_unjudged(&self, program: &Program, attempt: &mut Attempt) -> Result<Result<Blob>> {
        let (finished, stdout) = self.execution(program, attempt)?.capture(self.sandbox)?;
        let outcome = &finished.outcome;
        if let Some(fault) = self.fault(program, outcome, attempt.which_try) {
            self.apply_fault(fault, program, outcome, Output::NotKnownToPass, attempt)?;
        }
        evidence::show_input(&mut attempt.result, &attempt.input.blob)?;
        evidence::show_stderr(&mut attempt.result, program, &outcome.stderr);
        Ok(named_files::output(&self.course.files, &finished, stdout))
    }

    /// Runs a program on the input, matching its stdout against the answer as it comes.
    fn run_and_match(&self, program: &Program, attempt: &mut Attempt) -> Result<Finished> {
        let answer = attempt.answer.clone();
        let mut matcher = match self.checkers {
            [] => Matcher::under(&answer, self.comparison(attempt.case).mode),
            _ => Matcher::new(&answer),
        };
        let execution = self.execution(program, attempt)?;
        let finished = execution.run(self.sandbox, &mut matcher)?;
        match self.fault(program, &finished.outcome, attempt.which_try) {
            None => self.judge_output(matcher, attempt)?,
            Some(fault) => {
                let output = self.output_before(fault, matcher, attempt)?;
                self.apply_fault(fault, program, &finished.outcome, output, attempt)?;
            }
        }
        Ok(finished)
    }

    /// Runs a program whose output can be judged only once it is whole: it is in a file, or the
    /// case has its own rule for the output and the exit status.
    fn run_then_judge(&self, program: &Program, attempt: &mut Attempt) -> Result<Finished> {
        let expectation = attempt.case.options().expectation.as_deref();
        let mut execution = self.execution(program, attempt)?;
        let output_limit = execution.limits.output;
        let reads_stderr = expectation.is_some_and(Expectation::reads_stderr);
        if reads_stderr {
            execution.stderr = Stderr::WithStdout;
        }
        let (mut finished, stdout) = execution.capture(self.sandbox)?;
        if reads_stderr && finished.outcome.end != End::Exited(0) {
            // The end of the output then holds whatever the runtime said of a crash.
            finished.outcome.stderr =
                stdout.slice(stdout.len().saturating_sub(4096), stdout.len())?;
        }
        let output = named_files::output(&self.course.files, &finished, stdout);
        if let Ok(output) = &output {
            if output.len() > output_limit.0 {
                finished.outcome.end = End::Stopped(Stop::Output);
            } else if let Some(recording) = &mut finished.recording {
                recording.stdout = output.clone();
            }
        }

        let outcome = &finished.outcome;
        let fault = self.fault(program, outcome, attempt.which_try);
        let fault = match (expectation, outcome.end, fault, output) {
            (
                Some(expectation),
                End::Exited(status),
                None | Some(Fault::Solution(Verdict::Re)),
                Ok(output),
            ) => {
                let fault = apply_expectation(expectation, &output, status, attempt)?;
                if status == 0 {
                    self.forgive_output(&output, attempt)?;
                }
                fault
            }
            (_, _, Some(fault), _) => Some(fault),
            (_, _, None, Ok(output)) => {
                return self.judge_whole_output(&output, attempt).map(|()| finished);
            }
            (_, _, None, Err(why)) => {
                attempt.result.fail(Verdict::Wa, Cause::NoOutputFile, why);
                None
            }
        };
        if let Some(fault) = fault {
            self.apply_fault(fault, program, outcome, Output::NotKnownToPass, attempt)?;
        }
        Ok(finished)
    }

    /// Finds out whether a program had printed the right answer before its run-time error.
    fn output_before(&self, fault: Fault, matcher: Matcher, attempt: &Attempt) -> Result<Output> {
        let can_tell = fault == Fault::Solution(Verdict::Re)
            && self.checkers.is_empty()
            && attempt.answer.len() > 0;
        if can_tell
            && !matches!(
                matcher.finish(self.comparison(attempt.case), Some(self.wording))?,
                Match::Different(_)
            )
        {
            return Ok(Output::WouldHavePassed);
        }
        Ok(Output::NotKnownToPass)
    }
}
