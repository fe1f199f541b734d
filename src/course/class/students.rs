//! Grouping submissions by student, and keeping each student's latest attempt.

use std::collections::HashMap;

use super::namesakes;
use super::submission::Submission;
use super::upload::Upload;
use crate::base::model::{Account, Marking, Site, case_order};
use crate::base::{Text, unaccented};

pub struct Student {
    pub name: String,
    /// Why the name may not stand for exactly one student.
    doubt: Option<Text>,
    pub submissions: Vec<Submission>,
}

/// What a student's attempts were at. Of the attempts at one thing, only the latest counts.
#[derive(PartialEq, Eq, Hash)]
enum Assignment {
    Problem(usize),
    Titled(String),
    Download(usize),
}

impl Student {
    /// What is known of the student's work on a problem, before any of it is read.
    pub fn marking(&self, problem: usize) -> Marking {
        let mut marking = Marking::of(&self.name);
        marking.check.extend(self.doubt.clone());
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
        let mut latest = HashMap::<_, String>::new();
        for (assignment, time) in self.submissions.iter().filter_map(attempt_of) {
            let known = latest.entry(assignment).or_default();
            if time > known {
                known.clone_from(time);
            }
        }
        self.submissions.retain(|submission| {
            attempt_of(submission).is_none_or(|(assignment, time)| latest[&assignment] == *time)
        });
    }
}

/// Returns what the submission was an attempt at, and when, if its site says when.
fn attempt_of(submission: &Submission) -> Option<(Assignment, &String)> {
    let upload = submission.upload.as_ref()?;
    let assignment = match (submission.problem, &upload.assignment) {
        (Some(problem), _) => Assignment::Problem(problem),
        (None, Some(title)) => Assignment::Titled(title.clone()),
        (None, None) => Assignment::Download(submission.download),
    };
    Some((assignment, upload.submitted_at.as_ref()?))
}

/// Groups submissions by student, and sorts the students by name.
pub fn group(mut submissions: Vec<Submission>) -> Vec<Student> {
    namesakes::separate(&mut submissions);
    let mut by_name = HashMap::new();
    for submission in submissions {
        let sender = &submission.sender;
        let student = by_name.entry(sender.name.clone()).or_insert(Student {
            name: sender.name.clone(),
            doubt: sender.doubt.clone(),
            submissions: Vec::new(),
        });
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
