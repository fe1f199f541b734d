//! A quick look at the cases that `verify` left out, for a verdict that the package forbids.
//!
//! A rule such as "every case is `AC` or `TLE`" is settled only by the last case. Waiting out every
//! timeout is what takes the time, while a wrong answer or a crash mostly comes at once.

use crate::base::model::Verdict;
use crate::judge::{Judge, Judged};
use crate::score::EarlyStop;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A case gets this share of the time limit, but at least `SHORTEST_TIME`.
const SHARE_OF_LIMIT: f64 = 0.1;
const SHORTEST_TIME: Duration = Duration::from_millis(100);
/// The cases are tried from the smallest, until this many have run out of that time.
const MOST_TIMEOUTS: usize = 3;

/// Adds the forbidden results to the run. The others stay `SKIP`, since which of them end in time
/// depends on the machine.
pub fn check_skipped(judge: &Judge, judged: &mut Judged) {
    let run = &judged.run;
    let (Some(early_stop), Some(solution)) =
        (EarlyStop::of(&run.rules, &run.setup), judged.solution())
    else {
        return;
    };
    let is_open = |position: &usize| {
        let case = &run.cases[*position];
        case.verdict == Verdict::Skip && early_stop.restricts(&case.name)
    };
    let mut positions: Vec<_> = (0..run.cases.len()).filter(is_open).collect();
    if positions.is_empty() || run.as_expected == Some(false) || judge.cancel().is_set() {
        return;
    }
    let problem = solution.problem();
    positions.sort_by_key(|position| problem.case(*position).size);
    let limit = solution.limits().time;
    let hurried =
        solution.with_time_limit(limit.mul_f64(SHARE_OF_LIMIT).max(SHORTEST_TIME).min(limit));
    let timeouts = AtomicUsize::new(0);
    let unwanted = judge.scheduler().map(&positions, |&position| {
        if timeouts.load(Ordering::Relaxed) >= MOST_TIMEOUTS {
            return None;
        }
        let case = hurried.judge_case(problem.case(position));
        if case.result.verdict == Verdict::Tle {
            timeouts.fetch_add(1, Ordering::Relaxed);
            return None;
        }
        early_stop
            .is_unwanted(&case.result)
            .then_some((position, case))
    });
    for (position, case) in unwanted.into_iter().flatten() {
        judged.record(position, case);
    }
    judged.conclude();
}
