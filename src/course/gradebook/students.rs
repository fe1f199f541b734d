//! A report's runs, by student and problem.

use crate::base::Text;
use crate::base::model::{Account, Marking, Report, Run, Verdict};
use crate::report::grouping::group_by;
use crate::report::phrases::author;

pub struct Class<'a> {
    pub problems: Vec<&'a str>,
    pub students: Vec<Student<'a>>,
}

pub struct Student<'a> {
    pub name: &'a str,
    /// In the order of the problems.
    pub runs: Vec<Option<&'a Run>>,
}

impl<'a> Class<'a> {
    pub fn of(report: &'a Report) -> Self {
        let marked = report.runs.iter().filter(|run| run.marking.is_some());
        let by_student = group_by(marked, |run| author(run));
        let fullest = by_student.iter().max_by_key(|runs| runs.len());
        let problems = Vec::from_iter(fullest.into_iter().flatten().map(|run| &*run.problem));
        let student = |runs| Student::new(runs, &problems);
        let students = by_student.into_iter().map(student).collect();
        Self { problems, students }
    }

    /// The students who are in the download.
    pub fn senders(&self) -> impl Iterator<Item = &Student<'a>> {
        self.students.iter().filter(|one| !one.is_from_roster())
    }

    /// One run of each problem, which shows the terms that it was judged under.
    pub fn first_runs(&self) -> impl Iterator<Item = &'a Run> {
        (0..self.problems.len())
            .filter_map(|problem| self.students.iter().find_map(|one| one.runs[problem]))
    }
}

impl<'a> Student<'a> {
    /// Two problems may share a name, so each run is taken once.
    fn new(mut left: Vec<&'a Run>, problems: &[&str]) -> Self {
        let name = author(left[0]);
        let take = |problem: &&str| {
            let position = left.iter().position(|run| run.problem == *problem)?;
            Some(left.remove(position))
        };
        let runs = problems.iter().map(take).collect();
        Self { name, runs }
    }

    pub fn markings(&self) -> impl Iterator<Item = &'a Marking> {
        let runs = self.runs.iter().flatten();
        runs.filter_map(|run| run.marking.as_ref())
    }

    /// A student has several where each problem was an assignment of its own.
    pub fn accounts(&self) -> impl Iterator<Item = &'a Account> {
        self.markings().filter_map(|one| one.account.as_ref())
    }

    pub fn has_sent(&self) -> bool {
        self.markings().any(|marking| marking.submitted)
    }

    pub fn is_late(&self) -> bool {
        self.markings().any(|marking| marking.late)
    }

    pub fn is_from_roster(&self) -> bool {
        self.markings().all(|marking| marking.from_roster)
    }

    /// Whether the teacher gave some mark by an adjustment.
    pub fn is_adjusted(&self) -> bool {
        let mut adjustments = self.markings().flat_map(|marking| &marking.adjustment);
        adjustments.any(|adjustment| adjustment.score.is_some())
    }

    /// Why marks are left to the teacher. A reason names its problems unless it is about all.
    pub fn for_teacher(&self) -> Option<Text> {
        let left = self
            .runs
            .iter()
            .flatten()
            .filter(|run| run.for_teacher().is_some());
        let by_reason = group_by(left, |run| run.for_teacher());
        let reasons = by_reason.iter().map(|runs| {
            let problems = Vec::from_iter(runs.iter().map(|run| run.problem.as_str()));
            let problems =
                (runs.len() < self.runs.len()).then(|| Text::verbatim(problems.join(", ")));
            Text::join(
                problems.into_iter().chain(runs[0].for_teacher().cloned()),
                ": ",
            )
        });
        (!by_reason.is_empty()).then(|| Text::join(reasons, "; "))
    }

    /// Each problem's score over its maximum, where it was decided.
    pub fn shares(&self) -> Vec<Option<f64>> {
        self.runs.iter().map(|run| run.and_then(share)).collect()
    }
}

fn share(run: &Run) -> Option<f64> {
    let (score, maximum) = (run.score?, run.max_score?);
    if maximum > 0.0 {
        Some(score / maximum)
    } else {
        // A problem with no points to earn is all or nothing.
        Some(f64::from(run.verdict == Verdict::Ac))
    }
}
