//! Which student of the download is which on the roster.

use std::collections::{HashMap, HashSet};

use super::claims::{Index, MatchBasis, RosterClaim};
use super::roster::Roster;
use super::students::Class;
use crate::base::{At, Result, say};

/// A student of the download whose mark goes to nobody on the roster.
pub struct Unmatched {
    pub student: usize,
    pub claim: RosterClaim,
}

pub struct Matching {
    /// For each entry, the student whose work it gets.
    pub senders: Vec<Option<usize>>,
    pub unmatched: Vec<Unmatched>,
    /// The students who are groups, of which the roster gives only one member.
    pub open_groups: Vec<usize>,
    /// Whether the download's names and numbers are those of groups.
    pub has_groups: bool,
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
        let students = class.students.iter().enumerate();
        let claims = students.filter(|(_, student)| !student.is_from_roster());
        let claims = Vec::from_iter(claims.map(|(at, student)| (at, index.claim(student))));
        let senders = senders(&claims, roster.entries.len());
        let (mut unmatched, mut open_groups) = (Vec::new(), Vec::new());
        for (student, claim) in claims {
            if !claim
                .entries
                .iter()
                .any(|entry| senders[*entry] == Some(student))
            {
                unmatched.push(Unmatched { student, claim });
            } else if claim.has_unknown_members {
                open_groups.push(student);
            }
        }
        let labels = labels(class, roster);
        let students = class.students.iter().enumerate();
        let by_name: HashMap<_, _> = students.map(|(at, student)| (student.name, at)).collect();
        let rows = (senders.iter().zip(&labels))
            .map(|(sender, label)| sender.or(by_name.get(label.as_str()).copied()))
            .collect();
        Ok(Self {
            senders,
            unmatched,
            open_groups,
            has_groups: index.has_groups,
            rows,
            labels,
        })
    }
}

/// An entry goes to the one student with the strongest claim on it, and to nobody in a tie.
fn senders(claims: &[(usize, RosterClaim)], entries: usize) -> Vec<Option<usize>> {
    let mut best = vec![(MatchBasis::Hint, None); entries];
    for (student, claim) in claims {
        for entry in &claim.entries {
            let (basis, sender) = &mut best[*entry];
            if claim.basis > *basis {
                *basis = claim.basis;
                *sender = Some(*student);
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
