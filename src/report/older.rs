//! Bringing a class's report from before the three states of a mark up to date.

use crate::base::model::{AsJudged, Report, Run, Verdict};
use crate::base::{Locale, Text};

/// Such a report says only by these sentences what a roster added.
const ABSENT: &str = "on the roster, but not among the submissions";
const ROSTER_FLAGS: [&str; 3] = [
    "matches no one on the roster",
    "could not be matched to one name on the roster",
    "has another form of the name on the roster",
];

pub fn upgrade(report: &mut Report) {
    for run in report.runs.iter_mut().filter(|run| run.marking.is_some()) {
        if run.verdict == Verdict::Ce && run.solution.is_empty() {
            upgrade_without_program(run);
        } else if let Some(why) = run.judge_error().filter(|_| is_untouched(run)) {
            run.leave_to_teacher(why);
        }
        let Some(marking) = &mut run.marking else {
            continue;
        };
        let is_of_roster = |flag: &Text| ROSTER_FLAGS.contains(&flag.get(Locale::En));
        if let Some(checks) = marking.check.iter().position(is_of_roster) {
            marking.as_judged.get_or_insert(AsJudged {
                verdict: run.verdict,
                score: run.score,
                for_teacher: marking.for_teacher.clone(),
                checks,
            });
        }
    }
}

fn is_untouched(run: &Run) -> bool {
    (run.marking.iter()).all(|it| it.for_teacher.is_none() && it.as_judged.is_none())
}

fn upgrade_without_program(run: &mut Run) {
    run.verdict = Verdict::Skip;
    let Some(marking) = &mut run.marking else {
        return;
    };
    let message = run.message.0.clone().unwrap_or_default();
    marking.from_roster = message.get(Locale::En) == ABSENT;
    let doubt = marking
        .check
        .first()
        .filter(|_| marking.from_roster)
        .cloned();
    if let Some(why) = marking.submitted.then_some(message).or(doubt) {
        run.leave_to_teacher(why);
    }
}
