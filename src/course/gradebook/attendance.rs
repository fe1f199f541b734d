//! Bringing a roster to bear on a report: runs for who is absent, and flags for who is not listed.

use std::collections::{HashMap, HashSet};

use super::matching::{Matching, RosterStatus};
use super::roster::{Entry, Roster};
use super::students::{Class, is_from_roster};
use super::{MAX_NAMES, name_list};
use crate::base::model::{Marking, Message, Report, Run, Verdict, case_order};
use crate::base::{Text, say, some_names, unaccented};

/// What the roster says of a student who is in the download.
#[derive(Default)]
struct RosterRemark<'a> {
    flag: Option<Text>,
    /// The student's entry. A group has none of its own.
    entry: Option<&'a Entry>,
}

/// Returns the warnings.
pub fn take(report: &mut Report, roster: &Roster) -> Vec<Text> {
    forget_earlier_roster(report);
    let class = Class::of(report);
    let matching = match Matching::of(&class, roster) {
        Ok(matching) => matching,
        Err(why) => return vec![why],
    };
    let (remarks, mut warnings) = remarks(&class, roster, &matching);
    // The students whom a shard lacks are another shard's.
    let mut absent = Vec::new();
    if report.shard.is_none() {
        absent = absent_runs(&class, roster, &matching);
        warnings.extend(missing_from_download(roster, &matching));
    }
    for marking in report.runs.iter_mut().flat_map(|run| &mut run.marking) {
        let RosterRemark { flag, entry } = &remarks[&marking.student];
        marking.check.extend(flag.clone());
        if let Some(entry) = entry {
            marking.late |= entry.late && marking.submitted;
            marking.account = marking.account.take().or_else(|| entry.account.clone());
        }
    }
    if !absent.is_empty() {
        report.runs.extend(absent);
        sort_by_student(&mut report.runs);
    }
    warnings
}

fn forget_earlier_roster(report: &mut Report) {
    let flags = [
        say::flag_not_on_roster(),
        say::flag_unclear_on_roster(),
        say::flag_named_otherwise(),
    ];
    report.runs.retain(|run| !is_from_roster(run));
    for marking in report.runs.iter_mut().flat_map(|run| &mut run.marking) {
        marking.check.retain(|flag| !flags.contains(flag));
    }
}

fn remarks<'a>(
    class: &Class,
    roster: &'a Roster,
    matching: &Matching,
) -> (HashMap<String, RosterRemark<'a>>, Vec<Text>) {
    let mut entries = vec![Vec::new(); class.students.len()];
    for (entry, sender) in roster.entries.iter().zip(&matching.senders) {
        if let Some(sender) = sender {
            entries[*sender].push(entry);
        }
    }
    let mut remarks = HashMap::new();
    let mut warnings = Vec::new();
    for (position, student) in class.students.iter().enumerate() {
        let mut remark = RosterRemark::default();
        match &matching.statuses[position] {
            Some(RosterStatus::Unlisted) => {
                remark.flag = Some(say::flag_not_on_roster());
                warnings.push(say::roster_no_match(student.name));
            }
            Some(RosterStatus::Unclear(candidates)) => {
                let names: Vec<_> = candidates.iter().map(|at| &matching.labels[*at]).collect();
                remark.flag = Some(say::flag_unclear_on_roster());
                warnings.push(say::roster_unclear(
                    student.name,
                    some_names(&names, MAX_NAMES),
                ));
            }
            Some(RosterStatus::NamedOtherwise(entry)) => {
                remark.flag = Some(say::flag_named_otherwise());
                warnings.push(say::roster_names_differ(
                    student.name,
                    &roster.entries[*entry].name,
                ));
            }
            // Only a sure match takes on the account, since an account is never doubted again.
            Some(RosterStatus::Matched) => {
                if let [entry] = entries[position][..] {
                    remark.entry = Some(entry);
                }
            }
            None => {}
        }
        remarks.insert(student.name.to_owned(), remark);
    }
    (remarks, warnings)
}

/// The entries that an unmatched student could be.
fn entries_in_doubt(matching: &Matching) -> HashSet<usize> {
    let mut in_doubt = HashSet::new();
    for status in matching.statuses.iter().flatten() {
        if let RosterStatus::Unclear(candidates) = status {
            in_doubt.extend(candidates);
        }
    }
    in_doubt
}

fn absent_runs(class: &Class, roster: &Roster, matching: &Matching) -> Vec<Run> {
    let in_doubt = entries_in_doubt(matching);
    let blanks: Vec<_> = class.first_runs().map(blank_run).collect();
    let mut runs = Vec::new();
    for (position, entry) in roster.entries.iter().enumerate() {
        if matching.senders[position].is_some() {
            continue;
        }
        for mut run in blanks.iter().cloned() {
            let mut marking = Marking::of(&matching.labels[position]);
            marking.submitted = false;
            // A zero, or feedback that says so, would be as much of a guess as the other row's mark.
            if in_doubt.contains(&position) {
                marking.check.push(say::flag_may_have_sent());
                run.score = None;
            } else {
                marking.account.clone_from(&entry.account);
            }
            run.marking = Some(marking);
            runs.push(run);
        }
    }
    runs
}

/// The run of somebody who sent nothing, for the problem of another run.
fn blank_run(other: &Run) -> Run {
    let complete = !other.setup.filtered;
    Run {
        confinement: other.confinement,
        verdict: Verdict::Ce,
        total: other.total,
        score: complete.then_some(0.0),
        max_score: other.max_score,
        complete,
        message: Message(Some(say::absent_student())),
        ..Run::new(&other.problem, "", other.setup.clone())
    }
}

fn missing_from_download(roster: &Roster, matching: &Matching) -> Option<Text> {
    let in_doubt = entries_in_doubt(matching);
    let mut names = Vec::new();
    for (position, entry) in roster.entries.iter().enumerate() {
        if entry.has_sent && matching.senders[position].is_none() && !in_doubt.contains(&position) {
            names.push(&entry.name);
        }
    }
    name_list(names).map(say::worksheet_says_sent)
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
