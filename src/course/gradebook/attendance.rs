//! Bringing a roster to bear on a report: runs for who is absent, and doubts about who sent what.

use std::collections::HashMap;

use super::MAX_NAMES;
use super::matching::{Matching, Unmatched};
use super::revision::{flag, withhold};
use super::roster::{Entry, Roster};
use super::students::{Class, Student};
use crate::base::model::{Marking, Message, Report, Run, Verdict, case_order};
use crate::base::{Text, say, some_names, unaccented};

/// How many rows a reason names as those that may hold a student's work.
const MOST_ROWS_NAMED: usize = 3;

/// What the roster says of one row of the class.
#[derive(Default)]
struct Remarks<'a> {
    flag: Option<Text>,
    /// The entries that get its mark.
    entries: Vec<&'a Entry>,
    /// Why it is not sure to have sent nothing, by problem.
    doubts: HashMap<String, Text>,
}

/// Returns the warnings.
pub fn take(report: &mut Report, roster: &Roster) -> Vec<Text> {
    let class = Class::of(report);
    let matching = match Matching::of(&class, roster) {
        Ok(matching) => matching,
        Err(why) => return vec![why],
    };
    let mut remarks = HashMap::<String, Remarks>::new();
    let mut warnings = Vec::new();
    for Unmatched { student, claim } in &matching.unmatched {
        let name = class.students[*student].name;
        let labels = Vec::from_iter(claim.entries.iter().map(|at| &matching.labels[*at]));
        let (flag, warning) = match labels[..] {
            [] => (say::flag_not_on_roster(), say::roster_no_match(name)),
            _ => (
                say::flag_unclear_on_roster(),
                say::roster_unclear(name, some_names(&labels, MAX_NAMES)),
            ),
        };
        remarks.entry(name.to_owned()).or_default().flag = Some(flag);
        warnings.push(warning);
    }
    let mut absent = Vec::new();
    for (position, entry) in roster.entries.iter().enumerate() {
        let sender = matching.senders[position].map(|at| &class.students[at]);
        let name = sender.map_or(&*matching.labels[position], |sender| sender.name);
        let own = remarks.entry(name.to_owned()).or_default();
        own.entries.push(entry);
        own.doubts
            .extend(doubts(position, sender, &class, &matching));
        // The students whom a shard lacks are another shard's.
        if sender.is_none() && report.shard.is_none() {
            absent.extend(class.first_runs().map(|other| absent_run(name, other)));
        }
    }
    let has_groups = matching.has_groups;
    report.runs.extend(absent);
    sort_by_student(&mut report.runs);
    for run in &mut report.runs {
        if let Some(remarks) = run.student().and_then(|name| remarks.get(name)) {
            remarks.apply(run, has_groups);
        }
    }
    warnings
}

/// For each problem, the work that no entry got and that may be this entry's.
fn doubts(
    entry: usize,
    sender: Option<&Student>,
    class: &Class,
    matching: &Matching,
) -> Vec<(String, Text)> {
    let has_sent = |student: &Student, problem: usize| {
        student.runs[problem].is_some_and(|run| run.has_sent() == Some(true))
    };
    let problems = || 0..class.problems.len();
    // An account is one person's, but a person may put another name on each file.
    let could_send = |other: &Student| match sender {
        Some(own) => {
            other.accounts().next().is_none()
                && !problems().any(|at| has_sent(own, at) && has_sent(other, at))
        }
        None => true,
    };
    let unmatched = matching
        .unmatched
        .iter()
        .filter(|Unmatched { student, claim }| {
            claim.entries.contains(&entry)
                || (claim.may_be_others && could_send(&class.students[*student]))
        });
    let groups = matching.open_groups.iter().filter(|_| sender.is_none());
    let rows = unmatched
        .map(|one| &one.student)
        .chain(groups)
        .map(|at| &class.students[*at]);
    let doubt = |problem: usize| {
        let such = rows.clone().filter(|row| has_sent(row, problem));
        let mut names = Vec::from_iter(such.take(MOST_ROWS_NAMED + 1).map(|row| row.name));
        if let Some(beyond) = names.get_mut(MOST_ROWS_NAMED) {
            *beyond = "…";
        }
        (!names.is_empty()).then(|| {
            (
                class.problems[problem].to_owned(),
                say::may_own(names.join(", ")),
            )
        })
    };
    problems().filter_map(doubt).collect()
}

impl Remarks<'_> {
    fn apply(&self, run: &mut Run, has_groups: bool) {
        if let Some(sentence) = &self.flag {
            flag(run, sentence.clone());
        }
        let (Some(entry), Some(marking)) = (self.entries.first(), &mut run.marking) else {
            return;
        };
        // A sheet is of one assignment, and each problem may have had its own.
        let id = marking
            .account
            .as_ref()
            .and_then(|account| account.id.as_deref());
        let is_of_sheet = has_groups || id.is_none() || id == entry.site_id();
        let sent = entry.sent.as_ref().filter(|_| is_of_sheet);
        // Where groups hand in, Moodle would take a participant's number for a group's.
        if self.entries.len() == 1 && !has_groups && marking.account.is_none() {
            marking.account.clone_from(&entry.account);
        }
        let mut why = self
            .doubts
            .get(&run.problem)
            .filter(|_| !marking.submitted)
            .cloned();
        // What Moodle says of the work that it has says nothing of an attempt on the server.
        if sent.is_some() && entry.known_as.is_some() {
            why = why.or((!marking.submitted).then(say::site_has_what_server_lacks));
        } else if let Some(sent) = sent {
            if marking.from_roster {
                marking.submitted = true;
                why = why.or(Some(say::site_has_more()));
            }
            if marking.submitted {
                marking.late |= sent.is_late;
                marking.submitted_at = marking.submitted_at.take().or(sent.time.clone().flatten());
                marking.deadline_is_unsure = sent.has_extension || sent.time == Some(None);
                let draft = if sent.is_late {
                    say::late_draft
                } else {
                    say::only_a_draft
                };
                why = why.or(sent.is_draft.then(draft));
            }
        }
        if let Some(why) = why {
            withhold(run, why);
        }
    }
}

/// The run of somebody who sent nothing, for the problem of another run.
fn absent_run(student: &str, other: &Run) -> Run {
    let complete = !other.setup.filtered;
    Run {
        marking: Some(Marking {
            submitted: false,
            from_roster: true,
            ..Marking::of(student)
        }),
        confinement: other.confinement,
        verdict: Verdict::Skip,
        total: other.total,
        score: complete.then_some(0.0),
        max_score: other.max_score,
        complete,
        message: Message(Some(say::absent_student())),
        ..Run::new(&other.problem, "", other.setup.clone())
    }
}

/// Sorts as a class is sorted, and keeps each student's runs in their order.
fn sort_by_student(runs: &mut Vec<Run>) {
    let keyed = |run: Run| {
        let name = run.student().unwrap_or_default();
        (unaccented(name), name.to_owned(), run)
    };
    let mut keyed: Vec<_> = runs.drain(..).map(keyed).collect();
    keyed.sort_by(|a, b| case_order(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    runs.extend(keyed.into_iter().map(|(_, _, run)| run));
}
