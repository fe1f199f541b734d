//! Trying programs on the first cases of problems, to find out which problem each is for.

use super::class::{Fit, Trial, Tried};
use crate::base::model::{CaseResult, Cause, Extras, Verdict};
use crate::base::{Locale, Result, Text};
use crate::build::Flavour;
use crate::judge::{Judge, PreparedProblem, Readied, Solution, StoredResults};
use crate::report::phrases::first_error;
use crate::run::fault::is_repeatable;

const FIRST_CASES: usize = 8;

/// An `Err` says why a trial's program could not be tried.
pub fn try_all(
    judge: &Judge,
    problems: &[PreparedProblem],
    trials: &[Trial],
) -> Vec<Result<Tried>> {
    judge.scheduler().map(trials, |trial| {
        let mut fits = Vec::new();
        // Problems that add the same to a solution share one build.
        let mut builds: Vec<(&Extras, Readied)> = Vec::new();
        for problem in trial.problems.iter().map(|index| &problems[*index]) {
            judge.cancel().check()?;
            let extras = &problem.package.extras;
            let known = builds.iter().position(|(of, _)| *of == extras);
            if known.is_none() {
                builds.push((extras, judge.ready(problem, &trial.source, Flavour::Plain)?));
            }
            fits.push(match &builds[known.unwrap_or(builds.len() - 1)].1 {
                Readied::Ready(solution) => stored_fit(&solution.for_problem(problem)?),
                Readied::CompileError(..) => Fit::default(),
            });
        }
        let errors = builds.iter().map(|(_, readied)| match readied {
            Readied::CompileError(_, reason) => {
                Some(Text::verbatim(first_error(reason.get(Locale::En))))
            }
            Readied::Ready(_) => None,
        });
        let compile_error = errors
            .collect::<Option<Vec<_>>>()
            .and_then(|mut all| all.pop());
        Ok(Tried {
            fits,
            compile_error,
        })
    })
}

/// The cases are the package's own first, so that no `--case` or `--shard` changes a match.
fn stored_fit(solution: &Solution) -> Fit {
    let count = solution.problem().package.cases.len().min(FIRST_CASES);
    let stored = StoredResults::of(solution, "");
    stored.remember("fit", &Vec::from_iter(0..count), || fit(solution, count))
}

/// Tries a solution on `count` cases. It also returns whether that would go the same way again.
fn fit(solution: &Solution, count: usize) -> (Fit, bool) {
    let mut fit = Fit {
        cases: count,
        compiles: true,
        ..Fit::default()
    };
    let mut all_repeatable = true;
    // A leak or a prompt may cost the student marks, but does not change what the program is for.
    let mut solution = solution.without_memory_check();
    let mut ignores_prompts = solution.problem().package.terms.course.ignore_prompts;
    for case in &solution.problem().package.cases[..count] {
        let mut result = solution.judge_case(case).result;
        // Ignoring prompts takes further runs, so it starts only once one has been seen.
        if result.cause == Some(Cause::Prompt) && !ignores_prompts {
            (solution, ignores_prompts) = (solution.ignoring_prompts(), true);
            result = solution.judge_case(case).result;
        }
        all_repeatable &= is_repeatable(&result, &solution.limits());
        match result.verdict {
            Verdict::Ac => fit.accepted += 1,
            Verdict::Pe => fit.nearly_accepted += 1,
            Verdict::Wa if has_labelled_answer(&result) => fit.nearly_accepted += 1,
            // A program that loops costs one time limit for each problem, and no more.
            Verdict::Tle | Verdict::Skip => break,
            _ => {}
        }
    }
    (fit, all_repeatable)
}

/// Whether the first wrong line is the right one after a label, as in `Soma: 5`.
fn has_labelled_answer(result: &CaseResult) -> bool {
    let label = || {
        let difference = result.detail.as_ref()?.difference.as_ref()?;
        let expected = difference.expected.at.as_ref()?.trim();
        let got = difference.got.at.as_ref()?.trim();
        got.strip_suffix(expected)
    };
    result.cause == Some(Cause::Prompt)
        && label().is_some_and(|label| label.ends_with([' ', ':', '=']))
}
