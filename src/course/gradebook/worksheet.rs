//! A course site's own sheet, which goes back with the marks in it and all else as it was.

use std::collections::HashMap;
use std::io::{self, Write};

use super::matching::{Matching, Standing};
use super::roster::{Entry, Roster};
use super::students::{Class, Student};
use super::table::Row;
use super::totals::{rounded, weighted_mean, weights_of};
use super::{MAX_NAMES, canvas, moodle};
use crate::base::model::Gradebook;
use crate::base::words::{Locale, Result, Text, number, say, some_names};
use crate::report::spreadsheet;

const MAX_COLUMNS: usize = 1000;

pub struct Worksheet {
    pub delimiter: u8,
    /// The language whose decimal mark the site reads, and in which comments are written.
    pub locale: Locale,
    /// The header first. All rows are of one length, as the sites require.
    pub rows: Vec<Vec<String>>,
    /// The row of each of the roster's entries.
    pub entry_rows: Vec<usize>,
    pub columns: Columns,
}

pub enum Columns {
    Moodle(moodle::Columns),
    Canvas(canvas::Columns),
}

/// A column that gets marks.
pub struct Target {
    pub column: usize,
    pub maximum: f64,
    /// The one problem that the column is for. Without one, it gets the total.
    pub problem: Option<usize>,
}

pub struct Filled {
    pub rows: Vec<Vec<String>>,
    pub warnings: Vec<Text>,
}

/// What became of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Written,
    Replaced,
    Locked,
    Kept,
    Undecided,
}

/// Makes every row as long as the header. Spreadsheets add and drop empty cells at the end.
pub fn rectangle(header: &Row, rows: &[Row]) -> Result<Vec<Vec<String>>> {
    let width = header.width();
    let fit = |row: &Row| {
        if row.width() > width {
            return Err(say::at_line(
                row.line,
                say::worksheet_row_too_wide(row.width(), width),
            ));
        }
        let mut cells = row.cells.clone();
        cells.resize(width, String::new());
        Ok(cells)
    };
    if width > MAX_COLUMNS {
        return Err(say::at_line(
            header.line,
            say::worksheet_too_wide(MAX_COLUMNS),
        ));
    }
    [header].into_iter().chain(rows).map(fit).collect()
}

pub fn refuse_repeats(entries: &[Entry]) -> Result<()> {
    let mut lines = HashMap::new();
    for entry in entries {
        if let Some(id) = entry.site_id()
            && let Some(line) = lines.insert(id, entry.line)
        {
            return Err(say::at_line(entry.line, say::worksheet_repeats(id, line)));
        }
    }
    Ok(())
}

/// Reads a number with either decimal mark. Where both are there, the first groups thousands.
pub fn parse_number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let (whole, fraction) = cell.rsplit_once([',', '.']).unwrap_or((cell, "0"));
    let plain = format!("{}.{fraction}", whole.replace([',', '.'], ""));
    plain.parse().ok().filter(|_| !whole.is_empty())
}

impl Worksheet {
    pub fn takes_points(&self) -> bool {
        match &self.columns {
            Columns::Moodle(columns) => columns.target().is_some(),
            Columns::Canvas(_) => true,
        }
    }

    fn targets(&self, problems: &[&str]) -> Vec<Target> {
        match &self.columns {
            Columns::Moodle(columns) => Vec::from_iter(columns.target()),
            Columns::Canvas(columns) => columns.targets(problems),
        }
    }

    /// The maximum of the column that gets the totals, if the sheet has one.
    pub fn best_total(&self, problems: &[&str]) -> Option<f64> {
        let targets = self.targets(problems);
        let total = targets.iter().find(|target| target.problem.is_none())?;
        Some(total.maximum)
    }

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
        let mut targets = self.targets(&class.problems);
        if let Columns::Canvas(columns) = &self.columns {
            let points = self.figure(gradebook.scale);
            let notice = if targets.is_empty() {
                let title = canvas::new_title(&class.problems);
                targets.push(columns.add(&mut filled.rows, &title, &points, gradebook.scale));
                say::canvas_adds(title)
            } else {
                let titles: Vec<_> = targets
                    .iter()
                    .map(|one| &self.rows[0][one.column])
                    .collect();
                say::canvas_fills(some_names(&titles, MAX_NAMES))
            };
            filled.warnings.push(notice);
        }
        let weights = weights_of(gradebook);
        let mut changes = Vec::new();
        for (position, entry) in roster.entries.iter().enumerate() {
            let Some(student) = matching.rows[position] else {
                continue;
            };
            let student = &class.students[student];
            let row = &mut filled.rows[self.entry_rows[position]];
            for target in &targets {
                changes.push((self.fill_cell(row, target, student, &weights), &entry.name));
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
    ) -> Change {
        let shares = student.shares();
        let (share, has_sent) = match target.problem {
            Some(problem) => {
                let marking = student.runs[problem].and_then(|run| run.marking.as_ref());
                (shares[problem], marking.is_some_and(|one| one.submitted))
            }
            None => (weighted_mean(&shares, weights), student.has_sent()),
        };
        let Some(share) = share else {
            return Change::Undecided;
        };
        let is_locked = match &self.columns {
            Columns::Moodle(columns) => columns.is_locked(row),
            Columns::Canvas(_) => canvas::is_locked(&row[target.column]),
        };
        if is_locked {
            return Change::Locked;
        }
        // Moodle passes over a grade that is out of range, without a word.
        let mark = rounded(share * target.maximum).clamp(0.0, target.maximum);
        let earlier = row[target.column].trim();
        let differs = !matches!(earlier, "" | "-") && parse_number(earlier) != Some(mark);
        if differs && !has_sent {
            return Change::Kept;
        }
        row[target.column] = self.figure(mark);
        if let Columns::Moodle(columns) = &self.columns {
            columns.comment(row, student, self.locale);
        }
        if differs {
            Change::Replaced
        } else {
            Change::Written
        }
    }

    /// Both sites write two decimal places.
    fn figure(&self, value: f64) -> String {
        let figure = format!("{value:.2}");
        match self.locale {
            Locale::En => figure,
            Locale::Pt => figure.replace('.', ","),
        }
    }

    pub fn write(&self, rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
        // Canvas compares this title exactly, and would take the mark for a part of it.
        if rows[0][0] != "LastName" {
            out.write_all(spreadsheet::BYTE_ORDER_MARK)?;
        }
        spreadsheet::write_rows(rows, self.delimiter, out)
    }
}

fn change_warnings(changes: &[(Change, &String)]) -> impl Iterator<Item = Text> {
    let names = |wanted| {
        let such = changes.iter().filter(|(change, _)| *change == wanted);
        let mut names: Vec<_> = such.map(|(_, name)| name).collect();
        names.dedup();
        (!names.is_empty()).then(|| some_names(&names, MAX_NAMES))
    };
    let warnings = [
        names(Change::Replaced).map(say::worksheet_replaced),
        names(Change::Kept).map(say::worksheet_kept),
        names(Change::Locked).map(say::worksheet_locked),
    ];
    warnings.into_iter().flatten()
}

fn left_out(class: &Class, matching: &Matching) -> Option<Text> {
    let students = class.students.iter().zip(&matching.standings);
    let unmatched = students.filter(|(_, standing)| {
        matches!(standing, Some(Standing::Unlisted | Standing::Unclear(_)))
    });
    let names: Vec<_> = unmatched.map(|(student, _)| student.name).collect();
    (!names.is_empty()).then(|| say::worksheet_leaves_out(some_names(&names, MAX_NAMES)))
}
