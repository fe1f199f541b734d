//! Looking for a known mistake in the runs of a program that failed.

use super::hints::runs::{Evidence, FailedRun};
use super::trials::{Trials, Verified};
use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::model::{Case, CaseResult, Hint, Run, Verdict};
use crate::build::Program;
use crate::judge::Solution;
use crate::run::execution::Input;

const MOST_FAILING_CASES: usize = 4;
const MOST_PASSING_CASES: usize = 3;
/// A case with a larger input is not looked at.
const LARGEST_INPUT: u64 = 4 << 20;
/// Only this much of an answer, an output or a stderr is looked at.
const LONGEST_OUTPUT: u64 = 1 << 18;
const LONGEST_SOURCE: usize = 1 << 16;

/// Returns the first mistake that there is evidence for.
pub fn find(solution: &Solution, run: &Run) -> Result<Option<Hint>> {
    let problem = solution.problem();
    let Some(Program { info, .. }) = solution.program() else {
        return Ok(None);
    };
    if problem.package.is_interactive()
        || info.language.is_none()
        || info.text.len() > LONGEST_SOURCE
    {
        return Ok(None);
    }
    let with_verdict = |verdicts: &[Verdict], most| {
        let results = run.cases.iter().enumerate();
        let cases = results.map(|(position, result)| (problem.case(position), result));
        let chosen = cases.filter(|(case, result)| {
            verdicts.contains(&result.verdict) && case.size <= LARGEST_INPUT
        });
        Vec::from_iter(chosen.take(most))
    };
    let mut failing = with_verdict(&[Verdict::Wa, Verdict::Re], MOST_FAILING_CASES);
    if failing.is_empty() {
        failing = with_verdict(&[Verdict::Tle, Verdict::Ole, Verdict::Mle], 1);
    }
    let passing = with_verdict(&[Verdict::Ac], MOST_PASSING_CASES);

    let solution = solution.recording().without_memory_check();
    let failures = failing
        .iter()
        .map(|(case, result)| observe(&solution, case, result))
        .collect::<Result<Option<Vec<_>>>>()?
        .unwrap_or_default();
    let Some(evidence) = Evidence::gather(info, &failures) else {
        return Ok(None);
    };
    let failing = failing.iter().map(|(case, _)| *case).zip(&failures);
    let passing = passing.iter().map(|(case, _)| *case);
    let mut trials = Trials::new(&solution, info, failing.collect(), passing.collect());
    for suspect in evidence.suspects() {
        let verified = match suspect.trial() {
            Some(trial) => trials.carry_out(trial, &evidence)?,
            None => Some(Verified { line: None }),
        };
        if let Some(Verified { line }) = verified {
            return Ok(Some(evidence.hint(suspect, line)));
        }
    }
    Ok(None)
}

/// Runs a case again to see all that it prints, unless it passed a limit. Returns `None` if it
/// does not fail as it did before.
fn observe(solution: &Solution, case: &Case, result: &CaseResult) -> Result<Option<FailedRun>> {
    let text = |blob: &Blob, most| -> Result<String> {
        Ok(String::from_utf8_lossy(&blob.slice(0, most)?).into_owned())
    };
    let answer = match &case.answer {
        Some(answer) => Blob::open(answer)?.clean()?,
        None => Blob::EMPTY,
    };
    let mut failure = FailedRun {
        case: case.name.clone(),
        verdict: result.verdict,
        input: text(&Input::open(&case.input)?.blob, LARGEST_INPUT)?,
        answer: text(&answer, LONGEST_OUTPUT)?,
        output: String::new(),
        stderr: String::new(),
        line: result.place.as_ref().map(|place| place.line),
    };
    if matches!(result.verdict, Verdict::Wa | Verdict::Re) {
        let again = solution.judge_case(case);
        match again.recording {
            Some(recording) if again.result.verdict == result.verdict => {
                failure.output = text(&recording.stdout, LONGEST_OUTPUT)?;
                failure.stderr = text(&recording.stderr, LONGEST_OUTPUT)?;
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(failure))
}
