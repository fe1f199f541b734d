//! Putting the marks into a course site's sheet.

use super::matching::{Matching, RosterStatus};
use super::name_list;
use super::roster::Roster;
use super::students::{Class, Student};
use super::totals::{rounded, weighted_mean, weights_of};
use super::worksheet::{Target, Worksheet, parse_number};
use crate::base::model::Gradebook;
use crate::base::{Text, number, say};

pub struct Filled {
    pub rows: Vec<Vec<String>>,
    pub warnings: Vec<Text>,
}

/// What became of a cell, where the teacher should hear of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Replaced,
    Locked,
    Kept,
}

impl Worksheet {
    pub fn filled(
        &self,
        roster: &Roster,
        class: &Class,
        matching: &Matching,
        gradebook: &Gradebook,
    ) -> Filled {
        let mut filled = Filled {
            rows: self.rows.clone(),
            warnings: Vec::new(),
        };
        let (targets, notice) =
            self.columns
                .open(self, &mut filled.rows, &class.problems, gradebook.scale);
        filled.warnings.extend(notice);
        let weights = weights_of(gradebook);
        let mut changes = Vec::new();
        for (position, entry) in roster.entries.iter().enumerate() {
            let Some(student) = matching.rows[position] else {
                continue;
            };
            let student = &class.students[student];
            let row = &mut filled.rows[self.entry_rows[position]];
            for target in &targets {
                let change = self.fill_cell(row, target, student, &weights);
                changes.extend(change.map(|change| (change, &entry.name)));
            }
        }
        if let Some(maximum) = self.best_total(&class.problems)
            && maximum != gradebook.scale
        {
            let warning = say::worksheet_own_maximum(number(maximum), number(gradebook.scale));
            filled.warnings.push(warning);
        }
        filled.warnings.extend(change_warnings(&changes));
        filled.warnings.extend(left_out(class, matching));
        filled
    }

    fn fill_cell(
        &self,
        row: &mut [String],
        target: &Target,
        student: &Student,
        weights: &[f64],
    ) -> Option<Change> {
        let shares = student.shares();
        let (share, has_sent) = match target.problem {
            Some(problem) => {
                let has_sent = student.runs[problem].and_then(|run| run.has_sent());
                (shares[problem], has_sent == Some(true))
            }
            None => (weighted_mean(&shares, weights), student.has_sent()),
        };
        let share = share?;
        if self.columns.is_locked(row, target.column) {
            return Some(Change::Locked);
        }
        // Moodle passes over a grade that is out of range, without a word.
        let mark = rounded(share * target.maximum).clamp(0.0, target.maximum);
        let earlier = row[target.column].trim();
        let differs = !matches!(earlier, "" | "-") && parse_number(earlier) != Some(mark);
        if differs && !has_sent {
            return Some(Change::Kept);
        }
        row[target.column] = self.figure(mark);
        self.columns.comment(row, student, self.locale);
        differs.then_some(Change::Replaced)
    }
}

fn change_warnings(changes: &[(Change, &String)]) -> impl Iterator<Item = Text> {
    let names = |wanted| {
        let such = changes.iter().filter(|(change, _)| *change == wanted);
        let mut names: Vec<_> = such.map(|(_, name)| name).collect();
        names.dedup();
        name_list(names)
    };
    let warnings = [
        names(Change::Replaced).map(say::worksheet_replaced),
        names(Change::Kept).map(say::worksheet_kept),
        names(Change::Locked).map(say::worksheet_locked),
    ];
    warnings.into_iter().flatten()
}

fn left_out(class: &Class, matching: &Matching) -> Option<Text> {
    let students = class.students.iter().zip(&matching.statuses);
    let unmatched = students.filter(|(_, status)| {
        matches!(
            status,
            Some(RosterStatus::Unlisted | RosterStatus::Unclear(_))
        )
    });
    name_list(unmatched.map(|(student, _)| student.name)).map(say::worksheet_leaves_out)
}
