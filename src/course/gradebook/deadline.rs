//! What lateness costs.

use super::revision::{revise, withhold};
use crate::base::model::{MarkingRules, Penalty, Run};
use crate::base::{Text, say};
use crate::course::dates;

const SECONDS_IN_A_DAY: u64 = 24 * 60 * 60;

/// Returns a warning if some work is taken to be on time because nothing says otherwise.
pub fn apply(runs: &mut [Run], rules: &MarkingRules) -> Option<Text> {
    let due = dates::read(rules.due.as_ref()?)?.time;
    let rate = rules.late_penalty.unwrap_or(0.0);
    let mut undated = 0;
    for run in runs {
        let Some(marking) = run
            .marking
            .as_mut()
            .filter(|it| it.submitted && !it.from_roster)
        else {
            continue;
        };
        let sent = marking.submitted_at.as_deref().and_then(dates::read);
        let seconds = sent.map(|sent| (sent.time - due).num_seconds().max(0).unsigned_abs());
        let days = seconds.map(|seconds| seconds.div_ceil(SECONDS_IN_A_DAY) as u32);
        marking.late = days.map_or(marking.late, |days| days > 0);
        match (days, marking.late, marking.deadline_is_unsure) {
            (Some(0), ..) => {}
            (None, false, false) => undated += 1,
            _ if rate == 0.0 => {}
            (None, ..) => withhold(run, say::late_at_unknown_time()),
            (Some(_), _, true) => withhold(run, say::late_with_extension()),
            (Some(days), ..) => penalise(run, days, rate),
        }
    }
    (undated > 0 && rate > 0.0).then(|| say::times_unknown(undated))
}

fn penalise(run: &mut Run, days: u32, rate: f64) {
    let Some(score) = run.score else { return };
    let share = (rate * f64::from(days)).min(1.0);
    revise(run).penalty = Some(Penalty { days, share });
    run.score = Some((score * (1.0 - share) * 1e6).round() / 1e6);
}
