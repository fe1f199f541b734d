//! Changing a run after it was judged, in a way that another roster can undo.

use crate::base::Text;
use crate::base::model::{AsJudged, Marking, Report, Run};

/// The run's marking, once it has been noted what the run was.
pub fn revise(run: &mut Run) -> &mut Marking {
    let marking = run.marking.get_or_insert_default();
    if marking.as_judged.is_none() && !marking.from_roster {
        marking.as_judged = Some(AsJudged {
            verdict: run.verdict,
            score: run.score,
            for_teacher: marking.for_teacher.clone(),
            checks: marking.check.len(),
        });
    }
    marking
}

pub fn flag(run: &mut Run, sentence: Text) {
    revise(run).check.push(sentence);
}

/// Leaves a mark to the teacher, for the first reason that there is.
pub fn withhold(run: &mut Run, why: Text) {
    if run.for_teacher().is_none() {
        revise(run);
        run.leave_to_teacher(why);
    }
}

pub fn undo_all(report: &mut Report) {
    report
        .runs
        .retain(|run| !run.marking.as_ref().is_some_and(|it| it.from_roster));
    for run in &mut report.runs {
        let Some(marking) = &mut run.marking else {
            continue;
        };
        (marking.adjustment, marking.penalty, marking.unused_in_sheet) = (None, None, false);
        if let Some(judged) = marking.as_judged.take() {
            (run.verdict, run.score) = (judged.verdict, judged.score);
            marking.for_teacher = judged.for_teacher;
            marking.check.truncate(judged.checks);
        }
    }
}
