//! More time for the example solutions that timed out: to check a package's safety margin, or to
//! learn enough to suggest a limit.

use std::cmp::Reverse;
use std::time::Duration;

use crate::base::model::{Event, Requirement, Run, Verdict};
use crate::base::{Result, say};
use crate::judge::{Judge, Judged, Solution};
use crate::score::{bounding_cases, suggest_time_limit};

/// A right solution that timed out is timed again with this many times the limit.
const PATIENCE: u32 = 5;

/// Gives more time where that matters. The examples of one problem must come together.
pub fn check(judge: &Judge, examples: &mut [Judged], are_all: bool) {
    for_each(judge, examples, try_margins);
    // Only all the examples together can suggest a limit.
    if !are_all {
        return;
    }
    let same_problem =
        |a: &Judged, b: &Judged| std::ptr::eq(a.submission.problem, b.submission.problem);
    for examples in examples.chunk_by_mut(same_problem) {
        if examples[0]
            .submission
            .problem
            .package
            .location
            .has_own_settings
        {
            time_for_suggestion(judge, examples);
        }
    }
}

fn for_each(
    judge: &Judge,
    examples: &mut [Judged],
    work: impl Fn(&mut Judged) -> Result<()> + Sync,
) {
    judge.scheduler().map_mut(examples, |judged| {
        if let Err(why) = work(judged)
            && !judge.cancel().is_set()
        {
            judge.tell(Event::Warning(say::margin_not_checked(
                &judged.run.solution,
                why,
            )));
        }
    });
}

fn try_margins(judged: &mut Judged) -> Result<()> {
    for rule in judged.run.rules.clone() {
        if let Requirement::Margin { factor, .. } = rule.requirement {
            let (scope, run) = (rule.cases(), &judged.run);
            let positions = (0..run.cases.len()).filter(|at| scope.holds(&run.cases[*at].name));
            let (positions, limit) = (positions.collect(), run.setup.time.mul_f64(factor));
            give_more_time(judged, positions, limit)?;
        }
    }
    Ok(())
}

/// Times the right solutions to their end. If the limit then has to rise, it finds out whether the
/// slow ones stay too slow.
fn time_for_suggestion(judge: &Judge, examples: &mut [Judged]) {
    let suggestion = |examples: &[Judged]| {
        suggest_time_limit(&Vec::from_iter(examples.iter().map(|judged| &judged.run)))
    };
    if suggestion(examples).is_none() {
        return;
    }
    let present = examples[0].run.setup.time;
    for_each(judge, examples, |judged| {
        match bounding_cases(&judged.run) {
            (Some(in_time), _) => give_more_time(judged, in_time, present * PATIENCE),
            _ => Ok(()),
        }
    });
    if let Some(limit) = suggestion(examples).and_then(|one| one.time_to_wait_for(present)) {
        for_each(judge, examples, |judged| {
            let mut sets = bounding_cases(&judged.run).1.into_iter();
            sets.try_for_each(|positions| give_more_time(judged, positions, limit))
        });
    }
}

/// Runs those of some cases that timed out again, until one is still too slow. If none is, the
/// cases that were left out for their sake are judged after all.
fn give_more_time(judged: &mut Judged, positions: Vec<usize>, limit: Duration) -> Result<()> {
    let timeouts = |run: &Run| {
        let all = positions.iter().copied();
        Vec::from_iter(all.filter(|at| run.cases[*at].verdict == Verdict::Tle))
    };
    let Some(solution) = judged
        .solution()
        .filter(|_| !timeouts(&judged.run).is_empty())
    else {
        return Ok(());
    };
    let relaxed = solution.with_time_limit(limit).without_memory_check();
    let result = loop {
        let run = &mut judged.run;
        let found = find_too_slow(&relaxed, timeouts(run), run);
        let skipped = run.skipped();
        if !matches!(found, Ok(false)) || skipped == 0 || !run.setup.stops_when_settled {
            break found.map(drop);
        }
        judged.resume();
        if judged.run.skipped() == skipped {
            break Ok(());
        }
    };
    judged.conclude();
    result
}

/// Runs the cases at `positions` again, largest first, and returns whether one is still too slow.
fn find_too_slow(solution: &Solution, mut positions: Vec<usize>, run: &mut Run) -> Result<bool> {
    let problem = solution.problem();
    positions.sort_by_key(|at| Reverse(problem.case(*at).size));
    for at in positions {
        let result = &mut run.cases[at];
        if result.beyond_margin.is_none() {
            let again = solution.judge_case(problem.case(at)).result;
            if matches!(again.verdict, Verdict::Skip | Verdict::Je) {
                return Err(again.message.0.unwrap_or_else(say::interrupted));
            }
            result.beyond_margin = Some(again.verdict == Verdict::Tle);
            result.cpu = result.cpu.max(again.cpu);
            result.wall = result.wall.max(again.wall);
        }
        if result.beyond_margin == Some(true) {
            return Ok(true);
        }
    }
    Ok(false)
}
