//! A case that has no answer is never judged, but its author wants to see what the solution prints.

use crate::base::Result;
use crate::base::model::{Case, CaseResult, Run, Verdict};
use crate::judge::Solution;
use crate::judge::failure::evidence::show_output;

/// Runs the solution on a source's own inputs that have no answer, and on each case of a problem
/// that is `JE` for lack of one.
pub fn show_outputs(solution: &Solution, run: &mut Run) {
    let problem = solution.problem();
    if problem.package.is_interactive() {
        return;
    }
    let lacks_only_answer = |position: &usize| {
        let case = problem.case(*position);
        case.answer.is_none() && case.fault.is_none() && run.cases[*position].verdict == Verdict::Je
    };
    let positions = Vec::from_iter((0..run.cases.len()).filter(lacks_only_answer));
    let endings = solution
        .scheduler()
        .map(&positions, |at| ending(solution, problem.case(*at)));
    for (position, ending) in positions.into_iter().zip(endings) {
        let Ok(ending) = ending else { continue };
        run.cases[position].message.add(ending.message.0);
        run.cases[position].detail = ending.detail;
    }
    run.unanswered = solution.scheduler().map(&problem.unanswered, |case| {
        ending(solution, case).unwrap_or_else(|why| {
            let mut result = CaseResult::new(&case.name, Verdict::Skip);
            result.message.0 = Some(why);
            result
        })
    });
    if run.cases.is_empty() && !run.unanswered.is_empty() {
        run.score = None;
    }
}

/// It is `SKIP` if the program ended well.
fn ending(solution: &Solution, case: &Case) -> Result<CaseResult> {
    let (mut result, output) = solution.run_unjudged(case)?;
    match output {
        Ok(output) => show_output(&mut result, &output)?,
        Err(why) => result.message.0 = result.message.0.or(Some(why)),
    }
    if !result.verdict.is_failure() {
        result.verdict = Verdict::Skip;
    }
    Ok(result)
}
