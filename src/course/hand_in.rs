//! From one student's program to a run with its student.

use super::class::HandIn;
use crate::base::model::{Body, Marking, Run, Source, Verdict};
use crate::build::Flavour;
use crate::explain::notes_for_student;
use crate::judge::{Judged, PreparedProblem, Submission};

pub fn submission<'a>(
    student: &str,
    problem: &'a PreparedProblem,
    source: Source,
) -> Submission<'a> {
    Submission {
        // A class's programs are each judged once, so a faster program would not repay its build.
        flavour: Flavour::Plain,
        ..Submission::by(student.to_owned(), problem, source)
    }
}

/// The run, with what its build has to say to the teacher and to the student.
pub fn with_remarks(judged: Judged) -> Run {
    let program = judged.solution().and_then(|solution| solution.program());
    let marking = Marking {
        check: program
            .map(|program| program.info.remarks.clone())
            .unwrap_or_default(),
        student_notes: notes_for_student(&judged),
        ..Marking::of(&judged.submission.author)
    };
    Run {
        marking: Some(marking),
        ..judged.run
    }
}

/// A run with its student, and with no mark unless that is sure.
pub(super) fn marked(mut run: Run, mut hand_in: HandIn) -> Run {
    if let Some(remarks) = run.marking.take() {
        hand_in.marking.check.extend(remarks.check);
        hand_in.marking.student_notes = remarks.student_notes;
    }
    if matches!(hand_in.source.body, Body::Missing(_)) {
        run.verdict = Verdict::Skip;
    }
    let doubt = hand_in
        .doubt
        .filter(|_| run.complete && !run.has_full_marks());
    let why = (hand_in.marking.for_teacher.clone())
        .or(run.judge_error())
        .or(doubt);
    run.marking = Some(hand_in.marking);
    if let Some(why) = why {
        run.leave_to_teacher(why);
    }
    run
}
