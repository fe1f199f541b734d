//! All that a program does on a few of its failing cases, for the rows of hints to look at.

use super::hints::runs::FailedRun;
use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::model::{Case, CaseResult, Run, Trace, Verdict};
use crate::judge::Solution;
use crate::run::execution::Input;

const MOST_FAILING_CASES: usize = 4;
const MOST_PASSING_CASES: usize = 3;
/// A case with a larger input is not looked at.
pub const LARGEST_INPUT: u64 = 4 << 20;
/// Only this much of an answer, an output or a stderr is looked at.
const LONGEST_OUTPUT: u64 = 1 << 18;

pub struct Observed<'a> {
    pub failing: Vec<&'a Case>,
    /// There is one for each of those, or none if some case did not fail as it did before.
    pub failures: Vec<FailedRun>,
    pub passing: Vec<&'a Case>,
}

impl<'a> Observed<'a> {
    /// Starts from the case at `first`, of which `trace` is the trace.
    pub fn of(
        solution: &Solution<'a>,
        run: &Run,
        first: usize,
        trace: Option<&Trace>,
    ) -> Result<Self> {
        let problem = solution.problem();
        let with_verdict = |verdicts: &'static [Verdict]| {
            (0..run.cases.len()).filter(move |at| {
                *at != first
                    && verdicts.contains(&run.cases[*at].verdict)
                    && problem.case(*at).size <= LARGEST_INPUT
            })
        };
        let others = with_verdict(match run.cases[first].verdict {
            Verdict::Wa | Verdict::Re => &[Verdict::Wa, Verdict::Re],
            _ => &[],
        });
        let failing = Vec::from_iter([first].into_iter().chain(others).take(MOST_FAILING_CASES));
        let solution = solution.recording();
        let failures = failing
            .iter()
            .map(|at| observe(&solution, problem.case(*at), &run.cases[*at]));
        let mut failures = failures
            .collect::<Result<Option<Vec<_>>>>()?
            .unwrap_or_default();
        if let Some(failure) = failures.first_mut() {
            failure.line = failure.line.or(trace.map(|trace| trace.line));
        }
        let passing = with_verdict(&[Verdict::Ac]).take(MOST_PASSING_CASES);
        Ok(Self {
            failing: failing.iter().map(|at| problem.case(*at)).collect(),
            failures,
            passing: passing.map(|at| problem.case(at)).collect(),
        })
    }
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
    if matches!(result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Re) {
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
