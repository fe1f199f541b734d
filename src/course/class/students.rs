//! Grouping submissions by student, and keeping each student's latest attempt.

use std::collections::HashMap;

use super::attempt::Attempt;
use super::names::{FileName, normalised};
use super::namesakes;
use super::submission::{MayBe, Sender, Submission};
use super::unmatched::listed;
use super::upload::Upload;
use crate::base::model::{Account, Marking, Site, case_order};
use crate::base::{Text, say, unaccented};
use crate::course::dates;

pub struct Student {
    pub name: String,
    /// Why the name may not stand for exactly one student.
    doubt: Option<Text>,
    pub may_be: MayBe,
    pub submissions: Vec<Submission>,
    /// Those that a later attempt has replaced.
    pub earlier: Vec<Submission>,
}

/// What a student's attempts were at. Of the attempts at one thing, only the latest counts.
#[derive(PartialEq, Eq, Hash)]
enum Assignment {
    Problem(usize),
    Titled(String),
    Download(usize),
    /// What has this name, but for its attempt, in a folder of submissions.
    Named(usize, String),
}

impl Student {
    pub fn new(sender: &Sender) -> Self {
        Self {
            name: sender.name.clone(),
            doubt: sender.doubt.clone(),
            may_be: sender.may_be.clone(),
            submissions: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// What is known of the student's work on a problem, before any of it is read.
    pub fn marking(&self, problem: usize) -> Marking {
        let mut marking = Marking::of(&self.name);
        marking.check.extend(self.doubt.clone());
        let labels = |all: &[Submission]| {
            let by_name = all.iter().filter(|one| one.upload.is_none());
            listed(
                by_name
                    .map(|one| &one.label)
                    .filter(|label| !label.is_empty()),
            )
        };
        let replaced = labels(&self.submissions).zip(labels(&self.earlier));
        (marking.check)
            .extend(replaced.map(|(latest, earlier)| say::sent_several(latest, earlier)));
        let uploads = self.uploads_for(problem);
        let Some(first) = uploads.first() else {
            marking.account = self.account_elsewhere();
            return marking;
        };
        marking.account = Some(first.account.clone());
        // If the work may be in any of several downloads, only what they all say is known.
        marking.late = uploads.iter().all(|upload| upload.late);
        if uploads
            .iter()
            .all(|one| one.submitted_at == first.submitted_at)
        {
            marking.submitted_at.clone_from(&first.submitted_at);
        }
        marking
    }

    /// Returns the uploads that are most surely for a problem.
    fn uploads_for(&self, problem: usize) -> Vec<&Upload> {
        let uploads_where = |is_wanted: &dyn Fn(&Submission) -> bool| {
            let wanted = self.submissions.iter().filter(|one| is_wanted(one));
            let uploads: Vec<_> = wanted.filter_map(|one| one.upload.as_ref()).collect();
            (!uploads.is_empty()).then_some(uploads)
        };
        uploads_where(&|one| one.problem == Some(problem))
            .or_else(|| {
                uploads_where(&|one| one.problem.is_none() && one.named_problem == Some(problem))
            })
            .or_else(|| uploads_where(&|one| one.problem.is_none()))
            .unwrap_or_default()
    }

    /// Returns the account from another problem's download, less what holds only there.
    fn account_elsewhere(&self) -> Option<Account> {
        let mut account = self
            .submissions
            .iter()
            .find_map(Submission::account)?
            .clone();
        if account.site == Site::Moodle {
            account.id = None;
        }
        Some(account)
    }

    fn keep_latest_attempts(&mut self) {
        let mut latest = HashMap::new();
        for (assignment, order) in self.submissions.iter().filter_map(attempt_of) {
            let known = latest.entry(assignment).or_insert(order);
            *known = order.max(*known);
        }
        let is_earlier = |submission: &mut Submission| {
            attempt_of(submission).is_some_and(|(assignment, order)| order < latest[&assignment])
        };
        self.earlier = self.submissions.extract_if(.., is_earlier).collect();
    }
}

/// Returns what the submission was an attempt at, and its place among those attempts.
fn attempt_of(submission: &Submission) -> Option<(Assignment, i64)> {
    let Some(upload) = &submission.upload else {
        let stem = FileName::parse(&submission.name, |_| true).stem;
        let assignment = Assignment::Named(submission.download, normalised(&stem));
        return Some((assignment, submission.attempt.unwrap_or(Attempt::FIRST)));
    };
    let assignment = match (submission.problem, &upload.assignment) {
        (Some(problem), _) => Assignment::Problem(problem),
        (None, Some(title)) => Assignment::Titled(title.clone()),
        (None, None) => Assignment::Download(submission.download),
    };
    let time = dates::read(upload.submitted_at.as_ref()?)?.time;
    Some((assignment, time.and_utc().timestamp()))
}

/// Groups submissions by student, and sorts the students by name.
pub fn group(mut submissions: Vec<Submission>) -> Vec<Student> {
    namesakes::separate(&mut submissions);
    let mut by_name = HashMap::new();
    for submission in submissions {
        let sender = &submission.sender;
        let student = (by_name.entry(sender.name.clone())).or_insert_with(|| Student::new(sender));
        student.submissions.push(submission);
    }
    by_name.values_mut().for_each(Student::keep_latest_attempts);
    let mut students: Vec<_> = by_name
        .into_values()
        .map(|student| (unaccented(&student.name), student))
        .collect();
    students.sort_by(|(a_key, a), (b_key, b)| {
        case_order(a_key, b_key).then_with(|| a.name.cmp(&b.name))
    });
    students.into_iter().map(|(_, student)| student).collect()
}
