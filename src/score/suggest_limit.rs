//! A time limit that the right solutions meet with room to spare, and that the slow ones miss.

use std::time::Duration;

use super::early_stop::EarlyStop;
use super::groups;
use crate::base::model::{CaseResult, Group, Requirement, Run, Verdict, is_within};

/// The limit should be at least this many times the slowest right solution's time.
const ROOM_ABOVE_RIGHT: u32 = 2;
/// A too-slow solution should need at least this many times the limit.
const ROOM_BELOW_SLOW: f64 = 1.5;
/// The round figures that a limit is chosen from, in milliseconds, from the best.
const STEPS: [u64; 4] = [1000, 500, 100, 10];

/// A time limit, and the two times that it should lie between.
pub struct TimeSuggestion {
    /// There is none if no limit tells the right solutions from the slow ones.
    pub limit: Option<Duration>,
    pub slowest_right: SolutionTime,
    pub fastest_too_slow: Option<SolutionTime>,
}

/// How long a solution took on the slowest of some cases.
#[derive(Debug)]
pub struct SolutionTime {
    pub solution: String,
    pub time: Duration,
    /// Whether it was stopped then, and so needs longer.
    pub at_least: bool,
}

impl TimeSuggestion {
    /// How long the too-slow solutions must be seen to run, to tell if the limit can rise enough.
    pub fn time_to_wait_for(&self, present: Duration) -> Option<Duration> {
        let wanted = self.slowest_right.time * ROOM_ABOVE_RIGHT;
        (wanted > present && !self.slowest_right.at_least)
            .then(|| round_up(wanted, STEPS[0]).mul_f64(ROOM_BELOW_SLOW))
    }
}

/// `runs` are those of one problem's examples. There is no suggestion with cases left out, or
/// without a solution that must be `AC`. Kattis states that in another way, and has its own margins.
pub fn suggest_time_limit(runs: &[&Run]) -> Option<TimeSuggestion> {
    let accepted = runs.iter().find(|run| demands(run, Verdict::Ac))?;
    if runs.iter().any(|run| !run.complete || run.setup.fail_fast) {
        return None;
    }
    let (mut right, mut slow) = (Vec::new(), Vec::new());
    for run in runs {
        let (in_time, too_slow) = bounding_cases(run);
        right.extend(in_time.map(|positions| time_of(run, &positions)));
        slow.extend(too_slow.iter().map(|positions| time_of(run, positions)));
    }
    let slowest_right = right
        .into_iter()
        .max_by_key(|one| (one.at_least, one.time))?;
    let fastest_too_slow = slow.into_iter().min_by_key(|one| one.time);
    Some(TimeSuggestion {
        limit: choose(
            &slowest_right,
            fastest_too_slow.as_ref(),
            accepted.setup.time,
        ),
        slowest_right,
        fastest_too_slow,
    })
}

fn demands(run: &Run, verdict: Verdict) -> bool {
    let mut requirements = run.rules.iter().map(|rule| &rule.requirement);
    requirements.any(|requirement| *requirement == Requirement::Verdict(verdict))
}

fn time_of(run: &Run, positions: &[usize]) -> SolutionTime {
    let cases = || positions.iter().map(|at| &run.cases[*at]);
    let at_least = cases().any(EarlyStop::is_timeout);
    let slowest = cases().map(|case| case.cpu).max().unwrap_or_default();
    SolutionTime {
        solution: run.solution.clone(),
        // One that was stopped while it slept has used little CPU time.
        time: if at_least {
            slowest.max(run.setup.time)
        } else {
            slowest
        },
        at_least,
    }
}

/// The cases that a run must finish in time, and the sets in each of which it must time out.
pub fn bounding_cases(run: &Run) -> (Option<Vec<usize>>, Vec<Vec<usize>>) {
    let all = Vec::from_iter(0..run.cases.len());
    let expected_score = run.rules.iter().find_map(|rule| match rule.requirement {
        Requirement::Score(score, _) => Some(score),
        _ => None,
    });
    match (expected_score, &run.setup.scoring) {
        _ if all.is_empty() => (None, Vec::new()),
        _ if demands(run, Verdict::Ac) => (
            run.cases.iter().all(is_right_or_slow).then_some(all),
            Vec::new(),
        ),
        (Some(score), Some(root)) => split_by_score(&run.cases, root, score),
        _ if demands(run, Verdict::Tle) => (None, vec![all]),
        _ => (None, Vec::new()),
    }
}

/// A case is skipped here only after a timeout.
fn is_right_or_slow(case: &CaseResult) -> bool {
    matches!(case.verdict, Verdict::Ac | Verdict::Tle | Verdict::Skip)
}

/// A solution that is to earn `expected` must finish its quickest groups, until they make that
/// score, and must time out in each other group that would raise it.
fn split_by_score(
    cases: &[CaseResult],
    root: &Group,
    expected: f64,
) -> (Option<Vec<usize>>, Vec<Vec<usize>>) {
    let members = |group: &Group| -> Vec<usize> {
        let positions = 0..cases.len();
        positions
            .filter(|at| is_within(&cases[*at].name, &group.name))
            .collect()
    };
    let mut groups: Vec<_> = root.groups.iter().map(members).collect();
    groups.retain(|group| group.iter().all(|at| is_right_or_slow(&cases[*at])));
    let slowness = |at: &usize| (cases[*at].verdict == Verdict::Tle, cases[*at].cpu);
    groups.sort_by_key(|group| group.iter().map(slowness).max());

    let grouped = groups.concat();
    let score_if_in_time = |in_time: &[usize]| {
        let mut results: Vec<_> = cases.to_vec();
        grouped
            .iter()
            .for_each(|at| results[*at].verdict = Verdict::Tle);
        in_time
            .iter()
            .for_each(|at| results[*at].verdict = Verdict::Ac);
        groups::grade(root, &results, None).grades[&root.name].score
    };
    let is_enough = |count: &usize| score_if_in_time(&groups[..*count].concat()) >= expected - 1e-6;
    let Some(count) = (0..=groups.len()).find(is_enough) else {
        return (None, Vec::new());
    };
    let in_time = groups[..count].concat();
    let mut too_slow = groups.split_off(count);
    too_slow.retain(|group| score_if_in_time(&[&in_time[..], group].concat()) > expected + 1e-6);
    ((count > 0).then_some(in_time), too_slow)
}

/// The roundest limit with room on both sides, else the one midway in ratio, if there is a gap.
fn choose(
    right: &SolutionTime,
    slow: Option<&SolutionTime>,
    present: Duration,
) -> Option<Duration> {
    if right.at_least {
        return None;
    }
    let wanted = right.time * ROOM_ABOVE_RIGHT;
    let Some(slow) = slow else {
        return Some(round_up(wanted, STEPS[0]));
    };
    let mut highest = slow.time.div_f64(ROOM_BELOW_SLOW);
    if slow.at_least {
        highest = highest.max(present);
    }
    let round = STEPS.map(|step| round_up(wanted, step));
    let midway = (right.time.as_secs_f64() * slow.time.as_secs_f64()).sqrt();
    let midway = STEPS.map(|step| round_up(Duration::from_secs_f64(midway), step));
    let is_between = |limit: &Duration| right.time < *limit && limit.mul_f64(1.1) < slow.time;
    let roomy = round.into_iter().find(|limit| *limit <= highest);
    roomy.or_else(|| midway[2..].iter().copied().find(is_between))
}

fn round_up(time: Duration, step: u64) -> Duration {
    let steps = (time.as_micros() as u64).div_ceil(1000 * step).max(1);
    Duration::from_millis(steps * step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(milliseconds: u64, at_least: bool) -> SolutionTime {
        SolutionTime {
            solution: String::new(),
            time: Duration::from_millis(milliseconds),
            at_least,
        }
    }

    #[test]
    fn the_limit_lies_between_the_right_and_the_slow() {
        let present = Duration::from_secs(1);
        for (right, slow, expected) in [
            (timed(3, false), None, Some(1000)),
            (timed(1200, false), None, Some(3000)),
            (timed(400, false), Some(timed(1200, true)), Some(1000)),
            (timed(900, false), Some(timed(3600, true)), Some(2000)),
            (timed(20, false), Some(timed(800, false)), Some(500)),
            (timed(20, false), Some(timed(200, false)), Some(100)),
            (timed(400, false), Some(timed(900, false)), Some(600)),
            (timed(400, false), Some(timed(410, false)), None),
            (timed(400, false), Some(timed(100, false)), None),
            (timed(6000, true), Some(timed(1200, true)), None),
        ] {
            let limit = choose(&right, slow.as_ref(), present);
            assert_eq!(
                limit,
                expected.map(Duration::from_millis),
                "{right:?} {slow:?}"
            );
        }
    }

    #[test]
    fn a_partial_solution_must_miss_the_groups_beyond_its_score() {
        let case = |name, verdict, milliseconds| CaseResult {
            cpu: Duration::from_millis(milliseconds),
            ..CaseResult::new(name, verdict)
        };
        let cases = [
            case("large/1", Verdict::Ac, 700),
            case("odd/1", Verdict::Wa, 1),
            case("small/1", Verdict::Ac, 5),
            case("small/2", Verdict::Ac, 9),
            case("vast/1", Verdict::Tle, 1200),
        ];
        let points = [
            ("large", 40.0),
            ("odd", 10.0),
            ("small", 30.0),
            ("vast", 20.0),
        ];
        let groups = points.map(|(name, points)| Group::all_or_nothing(name, points));
        let mut root = Group::sum_of(groups.into());
        let small = Some(vec![2, 3]);
        assert_eq!(
            split_by_score(&cases, &root, 30.0),
            (small.clone(), vec![vec![0], vec![4]])
        );
        root.groups[3].requires = vec!["large".into()];
        assert_eq!(split_by_score(&cases, &root, 30.0), (small, vec![vec![0]]));
        assert_eq!(split_by_score(&cases, &root, 95.0), (None, vec![]));
    }
}
