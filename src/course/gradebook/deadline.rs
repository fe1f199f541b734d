//! What lateness costs.

use chrono::{NaiveDateTime, TimeDelta};

use super::revision::{revise, withhold};
use crate::base::model::{MarkingRules, Penalty, Run};
use crate::base::{Text, say};
use crate::course::dates;

const SECONDS_IN_A_DAY: u64 = 24 * 60 * 60;

/// Returns a warning if some work is taken to be on time because nothing says otherwise.
pub fn apply(runs: &mut [Run], rules: &MarkingRules) -> Option<Text> {
    rules.due.as_ref()?;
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
        let days =
            sent.and_then(|sent| days_late(rules, sent.time, marking.extra_minutes.unwrap_or(0)));
        marking.late = days.map_or(marking.late, |days| days > 0);
        match (days, marking.late, marking.deadline_is_unsure) {
            (Some(0), ..) => {}
            (None, false, false) => undated += 1,
            _ if rate == 0.0 => {}
            (None, ..) => withhold(run, say::late_at_unknown_time()),
            (Some(_), _, true) => withhold(run, say::late_with_extension()),
            (Some(days), ..) => penalise(run, days, share_lost(rules, days)),
        }
    }
    (undated > 0 && rate > 0.0).then(|| say::times_unknown(undated))
}

pub fn due_with(rules: &MarkingRules, extra_minutes: u32) -> Option<NaiveDateTime> {
    Some(dates::read(rules.due.as_ref()?)?.time + TimeDelta::minutes(extra_minutes.into()))
}

/// A day that has begun counts whole. There is no count without a deadline.
pub fn days_late(rules: &MarkingRules, sent: NaiveDateTime, extra_minutes: u32) -> Option<u32> {
    let seconds = (sent - due_with(rules, extra_minutes)?)
        .num_seconds()
        .max(0)
        .unsigned_abs();
    Some(seconds.div_ceil(SECONDS_IN_A_DAY) as u32)
}

pub fn share_lost(rules: &MarkingRules, days: u32) -> f64 {
    (rules.late_penalty.unwrap_or(0.0) * f64::from(days)).min(1.0)
}

fn penalise(run: &mut Run, days: u32, share: f64) {
    let Some(score) = run.score else { return };
    revise(run).penalty = Some(Penalty { days, share });
    run.score = Some((score * (1.0 - share) * 1e6).round() / 1e6);
}
