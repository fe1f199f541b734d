//! Putting the marks into a course site's sheet.

use std::collections::HashSet;

use super::matching::Matching;
use super::name_list;
use super::roster::Roster;
use super::students::{Class, Student};
use super::totals::{rounded, weighted_mean, weights_of};
use super::worksheet::{Target, Worksheet, parse_number};
use crate::base::model::Gradebook;
use crate::base::{Text, number, say};

pub struct Filled {
    pub rows: Vec<Vec<String>>,
    /// The students whose marks are not in the sheet.
    pub unused: HashSet<String>,
    pub warnings: Vec<Text>,
}

/// Why a cell does not get juiz's mark.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Refusal {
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
            unused: HashSet::new(),
            warnings: Vec::new(),
        };
        let (targets, notice) =
            self.columns
                .open(self, &mut filled.rows, &class.problems, gradebook.scale);
        filled.warnings.extend(notice);
        let weights = weights_of(gradebook);
        let mut refusals = Vec::new();
        for (position, entry) in roster.entries.iter().enumerate() {
            let Some(student) = matching.rows[position] else {
                continue;
            };
            let student = &class.students[student];
            let row = &mut filled.rows[self.entry_rows[position]];
            for target in &targets {
                if let Some(refusal) = self.fill_cell(row, target, student, &weights) {
                    refusals.push((refusal, &entry.name));
                    filled.unused.insert(student.name.to_owned());
                }
            }
        }
        if let Some(maximum) = self.best_total(&class.problems)
            && maximum != gradebook.scale
        {
            let warning = say::worksheet_own_maximum(number(maximum), number(gradebook.scale));
            filled.warnings.push(warning);
        }
        filled.warnings.extend(warnings(&refusals));
        let left_out = Vec::from_iter(
            matching
                .unmatched
                .iter()
                .map(|it| class.students[it.student].name),
        );
        (filled.warnings).extend(name_list(&left_out).map(say::worksheet_leaves_out));
        filled
            .unused
            .extend(left_out.into_iter().map(str::to_owned));
        filled
    }

    fn fill_cell(
        &self,
        row: &mut [String],
        target: &Target,
        student: &Student,
        weights: &[f64],
    ) -> Option<Refusal> {
        let shares = student.shares();
        let (share, has_sent) = match target.problem {
            Some(problem) => (
                shares[problem],
                student.runs[problem].is_some_and(|run| !run.is_unsent()),
            ),
            None => (weighted_mean(&shares, weights), student.has_sent()),
        };
        let cell = row[target.column].trim();
        let earlier = parse_number(cell);
        let Some(share) = share else {
            return earlier.map(|_| Refusal::Kept);
        };
        // Moodle passes over a grade that is out of range, without a word.
        let mark = rounded(share * target.maximum).clamp(0.0, target.maximum);
        let is_new = earlier != Some(mark);
        if self.columns.is_locked(row, target.column) {
            return is_new.then_some(Refusal::Locked);
        }
        // Work that juiz has marked before does not become 0 by being absent.
        let may_replace = earlier.is_some()
            && earlier == self.columns.own_mark(row)
            && (has_sent || student.is_adjusted());
        if is_new && !matches!(cell, "" | "-") && !may_replace {
            return Some(Refusal::Kept);
        }
        let figure = self.figure(mark);
        // A mark that a person gave stays theirs, even if it is the same.
        if is_new || may_replace {
            self.columns.comment(row, student, &figure);
        }
        row[target.column] = figure;
        None
    }
}

fn warnings(refusals: &[(Refusal, &String)]) -> impl Iterator<Item = Text> {
    let names = |wanted| {
        let such = refusals.iter().filter(|(refusal, _)| *refusal == wanted);
        let mut names: Vec<_> = such.map(|(_, name)| name).collect();
        names.dedup();
        name_list(names)
    };
    let kept = names(Refusal::Kept).map(say::worksheet_kept);
    kept.into_iter()
        .chain(names(Refusal::Locked).map(say::worksheet_locked))
}
