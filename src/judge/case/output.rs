//! Judging what a solution printed: by the comparison, the checkers, or the case's own rule.

use std::path::Path;

use super::harness::{Attempt, Harness};
use super::partial;
use crate::base::blob::Blob;
use crate::base::model::{
    CaseResult, Cause, Comparison, Expectation, Message, Mode, Protocol, Rejection, Ruling, Verdict,
};
use crate::base::{Result, say};
use crate::compare::{Match, Matcher, diagnosis};
use crate::judge::tool::Decision;
use crate::run::fault::Fault;

impl Harness<'_> {
    /// Judges all the output of a program that exited with status 0.
    pub fn judge_whole_output(&self, output: &Blob, attempt: &mut Attempt) -> Result<()> {
        self.judge_as_printed(output, attempt)?;
        self.forgive_output(output, attempt)
    }

    /// The same, with nothing forgiven.
    pub(super) fn judge_as_printed(&self, output: &Blob, attempt: &mut Attempt) -> Result<()> {
        if let Some(expectation) = attempt.case.options().expectation.as_deref() {
            if apply_expectation(expectation, output, 0, attempt)?.is_some() {
                attempt.result.fail(
                    Verdict::Re,
                    Cause::WrongStatus,
                    say::it_ended(say::exited_with(0)),
                );
            }
            return Ok(());
        }
        let answer = attempt.answer.clone();
        let mut matcher = Matcher::new(&answer);
        output.copy_to(&mut matcher)?;
        self.compare_or_check(matcher, attempt).map(drop)
    }

    /// What an output would earn, leaving the attempt's own result as it is.
    pub(super) fn result_of(&self, output: &Blob, attempt: &mut Attempt) -> Result<CaseResult> {
        attempt.result_by(|attempt| self.judge_whole_output(output, attempt))
    }

    pub fn judge_output(&self, matcher: Matcher, attempt: &mut Attempt) -> Result<()> {
        attempt.ascii_in_answer = matcher.ascii_length();
        match self.compare_or_check(matcher, attempt)? {
            Some(output) => self.forgive_output(&output, attempt),
            None => Ok(()),
        }
    }

    /// Returns the output, unless the comparison passed it.
    fn compare_or_check(&self, matcher: Matcher, attempt: &mut Attempt) -> Result<Option<Blob>> {
        if !self.checkers.is_empty() {
            let output = matcher.output()?;
            return self.check(&output, attempt).map(|()| Some(output));
        }
        let comparison = self.comparison(attempt.case);
        match matcher.finish(comparison, Some(self.wording))? {
            Match::Equivalent if comparison == Comparison::new(Mode::Lines) => {
                attempt.result.needed_leniency = true;
            }
            Match::Identical | Match::Equivalent => {}
            Match::Different(difference) => {
                let expert = self.input_expert;
                diagnosis::reject(
                    &mut attempt.result,
                    &difference,
                    expert,
                    &attempt.input.blob,
                )?;
                return Ok(Some(difference.output));
            }
        }
        Ok(None)
    }

    /// Puts an output to each checker, until one does not accept it.
    pub fn check(&self, output: &Blob, attempt: &mut Attempt) -> Result<()> {
        for checker in self.checkers {
            let files = attempt.checker_files()?;
            let execution = checker.execution(&self.limits, &files, Some(output))?;
            let answer = execution.files_in[Path::new(Protocol::ANSWER)].clone();
            let (finished, stdout) = execution.capture(self.sandbox)?;
            self.apply_decision(checker.decision(&finished, &stdout)?, &mut attempt.result);
            if attempt.result.verdict.is_rejection()
                && self.interactor.is_none()
                && answer.len() > 0
            {
                diagnosis::show_difference(&mut attempt.result, output, &answer)?;
            }
            if attempt.result.verdict != Verdict::Ac {
                break;
            }
        }
        Ok(())
    }

    pub fn apply_decision(&self, Decision { ruling, message }: Decision, result: &mut CaseResult) {
        let scoring = self.scoring;
        if ruling.verdict != Verdict::Ac {
            return partial::reject(ruling, message, scoring, result);
        }
        let group = scoring.and_then(|root| root.path_to(&result.name).last());
        let full_points = result.points.or(group.map(|group| group.case_points));
        let share = ruling
            .multiplier
            .map(|multiplier| multiplier * full_points.unwrap_or(0.0));
        result.points = ruling.score.or(share).or(result.points);
        result.message = Message(message);
    }
}

/// Holds an attempt to a case's own rule. A fault is returned where the rule refuses the exit
/// status, and leaves it to be explained as any other run-time error is.
pub fn apply_expectation(
    expectation: &dyn Expectation,
    output: &Blob,
    status: i32,
    attempt: &mut Attempt,
) -> Result<Option<Fault>> {
    match expectation.judge(&output.to_vec()?, &attempt.answer.to_vec()?, status) {
        Ok(()) => {}
        Err(Rejection::Output { cause, message }) => {
            attempt.result.fail(Verdict::Wa, cause, message);
            diagnosis::show_difference(&mut attempt.result, output, &attempt.answer)?;
        }
        Err(Rejection::Mismatch(comparison)) => reject_as_mismatch(comparison, output, attempt)?,
        Err(Rejection::Partial { share, message }) => {
            partial::reject(
                Ruling::of_share(share),
                Some(message),
                None,
                &mut attempt.result,
            );
            diagnosis::show_difference(&mut attempt.result, output, &attempt.answer)?;
        }
        Err(Rejection::BadAnswer(why)) => attempt.result.fail(Verdict::Je, Cause::NotJudged, why),
        Err(Rejection::Status(Some(message))) => {
            attempt
                .result
                .fail(Verdict::Re, Cause::WrongStatus, message)
        }
        Err(Rejection::Status(None)) => return Ok(Some(Fault::Solution(Verdict::Re))),
    }
    Ok(None)
}

/// Gives an output `WA`, with the explanation that `comparison` has for it.
fn reject_as_mismatch(comparison: Comparison, output: &Blob, attempt: &mut Attempt) -> Result<()> {
    let result = &mut attempt.result;
    let mut matcher = Matcher::new(&attempt.answer);
    output.copy_to(&mut matcher)?;
    match matcher.finish(comparison, None)? {
        Match::Different(difference) => {
            diagnosis::reject_by_rule(result, &difference, &attempt.input.blob)?;
            result.verdict = Verdict::Wa;
        }
        Match::Identical | Match::Equivalent => {
            result.fail(Verdict::Wa, Cause::Checker, say::checker_silent());
        }
    }
    Ok(())
}
