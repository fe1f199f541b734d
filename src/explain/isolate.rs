//! Finding the one test that fails in an input of many.
//!
//! Nothing says how an input is laid out, so `split` guesses. `search` confirms a guess by running
//! the solution on parts of the input, and `cut` confirms one against a reference, for `stress`.

mod answer;
pub mod cut;
mod search;
mod split;

use std::collections::HashSet;
use std::time::Duration;

use crate::base::blob::Blob;
use crate::base::model::{Case, IsolatedTest, Run, Verdict};
use crate::base::{Result, Text};
use crate::judge::{PreparedProblem, Solution};
use answer::Answer;
use search::{Budget, TestSearch};

/// A longer input or answer is not split.
const LARGEST_TEXT: u64 = 16 << 20;
/// The first cases of this many kinds of failure are searched, as a report shows no more in full.
const KINDS: usize = 3;
/// While an endless test is looked for, a run gets a quarter of the time limit, but at least this.
const SHORTEST_PROBE: Duration = Duration::from_millis(300);

/// Narrows the first failures down to one test each, unless the problem knows its inputs.
pub fn failing_tests(solution: &Solution, run: &mut Run) -> Result<()> {
    let problem = solution.problem();
    let package = &problem.package;
    if package.tools.input_expert.is_some() || package.is_interactive() {
        return Ok(());
    }
    let solution = solution.recording().without_memory_check();
    let limit = solution.limits().time;
    let hurried = solution.with_time_limit((limit / 4).max(SHORTEST_PROBE).min(limit));
    let mut budget = Budget::FULL;
    let mut kinds = HashSet::new();
    let firsts = run.cases.iter_mut().enumerate().filter(|(_, result)| {
        result.verdict.is_rejection() && kinds.insert((result.verdict, result.cause.clone()))
    });
    for (position, result) in firsts.take(KINDS) {
        let probe = match result.verdict {
            // Wrong spacing is a habit of the program, and no test's in particular.
            Verdict::Pe => continue,
            Verdict::Tle => &hurried,
            _ => &solution,
        };
        let case = problem.case(position);
        if let Some(test) = failing_test(&solution, probe, case, result.verdict, &mut budget)? {
            result.detail().test = Some(test);
        }
    }
    Ok(())
}

/// What a problem makes of which cases failed, if the run was put to all of them.
pub fn kind_of_input(problem: &PreparedProblem, run: &Run) -> Option<Text> {
    let expert = problem.package.tools.input_expert?;
    if run.setup.filtered || run.setup.sharded {
        return None;
    }
    let cases = run.cases.iter();
    let verdicts: Vec<_> = cases.map(|case| (&*case.name, case.verdict)).collect();
    expert.diagnose(&verdicts)
}

fn failing_test(
    solution: &Solution,
    probe: &Solution,
    case: &Case,
    verdict: Verdict,
    budget: &mut Budget,
) -> Result<Option<IsolatedTest>> {
    // A case's own rule is about its whole output.
    let has_own_rule = case.options().expectation.is_some();
    let Some(answer) = &case.answer else {
        return Ok(None);
    };
    let answer = Blob::open(answer)?;
    if has_own_rule || budget.is_spent() || case.size.max(answer.len()) > LARGEST_TEXT {
        return Ok(None);
    }
    let whole = |text: Blob| text.clean()?.with_last_newline()?.to_vec();
    let input = whole(Blob::open(&case.input)?)?;
    let answer = whole(answer)?;
    let answer = Answer::new(&answer);

    for split in &split::guesses(&input, answer.line_count()) {
        let mut boundaries = answer.boundaries(split.count());
        // A checker may accept other outputs than the answer, so they cannot show the boundaries.
        if solution.has_checker() {
            boundaries = boundaries.or_else(|| answer.even_boundaries(split.count()));
            if boundaries.is_none() {
                continue;
            }
        }
        let mut search = TestSearch {
            solution,
            probe,
            case,
            verdict,
            split,
            answer: &answer,
            boundaries,
            budget,
        };
        if let Some(test) = search.failing_test() {
            return Ok(Some(test));
        }
        // If these were the tests, a later guess could only take several of them for one.
        if search.opening_tests_pass() == Some(true) {
            break;
        }
    }
    Ok(None)
}

/// The position of the first failing test, given that all `count` fail together and a way to try
/// the first so many. Short runs are tried first, since they are cheap and failures come early.
fn first_failing_test(count: usize, mut pass: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let mut passing = 0;
    let mut failing = count;
    while passing + 1 < failing {
        let tried = (8 * passing).clamp(1, passing.midpoint(failing));
        if pass(tried)? {
            passing = tried;
        } else {
            failing = tried;
        }
    }
    Some(passing)
}
