//! A report's runs, by student and problem.

use std::collections::HashMap;

use crate::base::model::{Account, Marking, Report, Run, Verdict};
use crate::base::words::say;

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
        let mut positions = HashMap::new();
        let mut by_student: Vec<(&str, Vec<&Run>)> = Vec::new();
        for run in &report.runs {
            let Some(Marking { student, .. }) = &run.marking else {
                continue;
            };
            let position = *positions.entry(student).or_insert_with(|| {
                by_student.push((student, Vec::new()));
                by_student.len() - 1
            });
            by_student[position].1.push(run);
        }
        let fullest = by_student.iter().max_by_key(|(_, runs)| runs.len());
        let problems: Vec<_> = fullest
            .iter()
            .flat_map(|(_, runs)| runs.iter().map(|run| run.problem.as_str()))
            .collect();
        let students = by_student
            .into_iter()
            .map(|(name, runs)| Student::new(name, runs, &problems))
            .collect();
        Self { problems, students }
    }

    /// One run of each problem, which shows the terms that it was judged under.
    pub fn first_runs(&self) -> impl Iterator<Item = &'a Run> {
        (0..self.problems.len())
            .filter_map(|problem| self.students.iter().find_map(|one| one.runs[problem]))
    }
}

impl<'a> Student<'a> {
    /// Two problems may share a name, so each run is taken once.
    fn new(name: &'a str, mut left: Vec<&'a Run>, problems: &[&str]) -> Self {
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
        self.runs.iter().flatten().all(|run| is_from_roster(run))
    }

    /// Each problem's score over its maximum, where it was decided.
    pub fn shares(&self) -> Vec<Option<f64>> {
        self.runs.iter().map(|run| run.and_then(share)).collect()
    }
}

/// Whether a run stands for a student whom only a roster knows.
pub fn is_from_roster(run: &Run) -> bool {
    run.message.0 == Some(say::absent_student())
}

fn share(run: &Run) -> Option<f64> {
    if matches!(run.verdict, Verdict::Je | Verdict::Skip) {
        return None;
    }
    let (score, maximum) = (run.score?, run.max_score?);
    if maximum > 0.0 {
        Some(score / maximum)
    } else {
        // A problem with no points to earn is all or nothing.
        Some(f64::from(run.verdict == Verdict::Ac))
    }
}
