//! Which student of the download is which on the roster.

use std::collections::{HashMap, HashSet};

use super::claims::{Index, MatchBasis, RosterClaim};
use super::roster::Roster;
use super::students::{Class, Student};
use crate::base::{At, Result, say};

/// How a student of the download stands with the roster.
pub enum RosterStatus {
    Matched,
    /// Matched to this entry, whose name is not quite the same.
    NamedOtherwise(usize),
    /// The student could be any of these entries, or shares one with another student.
    Unclear(Vec<usize>),
    Unlisted,
}

pub struct Matching {
    /// For each entry, the student whose work it gets.
    pub senders: Vec<Option<usize>>,
    /// For each student of the class. Those who came from a roster have none.
    pub statuses: Vec<Option<RosterStatus>>,
    /// For each entry, its row in the class: its sender's, or the one that it was given as absent.
    pub rows: Vec<Option<usize>>,
    /// What each entry is called if it is absent. No two students have one name.
    pub labels: Vec<String>,
}

impl Matching {
    /// Fails if the roster is the sheet of another assignment.
    pub fn of(class: &Class, roster: &Roster) -> Result<Self> {
        let index = Index::new(class, roster);
        if index.is_foreign(class) {
            return Err(say::worksheet_is_foreign()).at(&roster.path);
        }
        let claim = |student: &Student| {
            if student.is_from_roster() {
                return None;
            }
            index.claim(student)
        };
        let claims: Vec<_> = class.students.iter().map(claim).collect();
        let senders = senders(&claims, roster.entries.len());
        let mut statuses = Vec::new();
        for (position, (student, claim)) in class.students.iter().zip(claims).enumerate() {
            let has_won = |entry: &usize| senders[*entry] == Some(position);
            statuses.push(match claim {
                None if student.is_from_roster() => None,
                None => Some(RosterStatus::Unlisted),
                Some(claim) if !claim.entries.iter().any(has_won) => {
                    Some(RosterStatus::Unclear(claim.entries))
                }
                Some(claim) if index.names_differ(student, &claim) => {
                    Some(RosterStatus::NamedOtherwise(claim.entries[0]))
                }
                Some(_) => Some(RosterStatus::Matched),
            });
        }
        let labels = labels(class, roster);
        let students = class.students.iter().enumerate();
        let by_name: HashMap<_, _> = students.map(|(at, student)| (student.name, at)).collect();
        let rows = (senders.iter().zip(&labels))
            .map(|(sender, label)| sender.or(by_name.get(label.as_str()).copied()))
            .collect();
        Ok(Self {
            senders,
            statuses,
            rows,
            labels,
        })
    }
}

/// An entry goes to the one student with the strongest claim on it, and to nobody in a tie.
fn senders(claims: &[Option<RosterClaim>], entries: usize) -> Vec<Option<usize>> {
    let mut best = vec![(MatchBasis::Hint, None); entries];
    for (student, claim) in claims.iter().enumerate() {
        let Some(claim) = claim else { continue };
        for entry in &claim.entries {
            let (basis, sender) = &mut best[*entry];
            if claim.basis > *basis {
                *basis = claim.basis;
                *sender = claim.is_definite().then_some(student);
            } else if claim.basis == *basis {
                *sender = None;
            }
        }
    }
    best.into_iter().map(|(_, sender)| sender).collect()
}

fn labels(class: &Class, roster: &Roster) -> Vec<String> {
    let mut taken: HashSet<_> = class
        .senders()
        .map(|student| student.name.to_owned())
        .collect();
    let mut namesakes = HashMap::<_, usize>::new();
    for entry in &roster.entries {
        *namesakes.entry(&entry.name).or_default() += 1;
    }
    let mut labels = Vec::new();
    for entry in &roster.entries {
        let mut label = entry.name.clone();
        if namesakes[&entry.name] > 1 || taken.contains(&label) {
            label = entry.distinct_name();
        }
        while !taken.insert(label.clone()) {
            label += &format!(" (#{})", entry.line);
        }
        labels.push(label);
    }
    labels
}
