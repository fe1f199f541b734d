//! Canvas's gradebook export, which has a column for every assignment of the course.
//!
//! The importer knows a student by the `ID` column, and an assignment by the number in its title.
//! It asks the teacher about a column that it does not know.

use super::MAX_NAMES;
use super::name::normalized;
use super::roster::{Entry, Roster, refuse_repeats};
use super::table::Row;
use super::worksheet::{self, MarkColumns, Target, Worksheet, parse_number};
use crate::base::model::{Account, Site};
use crate::base::{Result, Text, clip, say, some_names};
use crate::report::spreadsheet::formula_escaped;

const NAME: &[&str] = &["student", "lastname"];
const ID: &[&str] = &["id"];
const SECTION: &[&str] = &["section"];
const SIS_ID: &[&str] = &["sisuserid"];
const LOGIN: &[&str] = &["sisloginid"];
/// The student that Canvas adds for a teacher's previews.
const TEST_STUDENT: [&str; 3] = ["studenttest", "teststudent", "alunotestar"];

struct Columns {
    points_row: usize,
    assignments: Vec<Assignment>,
    /// Where a new assignment goes: after the others, and before the totals.
    next: usize,
}

struct Assignment {
    column: usize,
    /// The title without its number, normalized.
    name: String,
    points: Option<f64>,
    has_grades: bool,
}

pub fn is_header(row: &Row) -> bool {
    let has = |titles| row.column(titles).is_some();
    has(ID) && has(SECTION) && (has(NAME) || has(LOGIN))
}

/// Whether a table with such a header is Canvas's, and not a list that a person made.
pub fn is_export(header: &Row, rows: &[Row]) -> bool {
    header.column(LOGIN).is_some() || rows.iter().any(is_points_row)
}

fn is_points_row(row: &Row) -> bool {
    row.column(&["pointspossible"]).is_some()
}

/// Whether the student is excused, or is not given the assignment.
fn is_locked(cell: &str) -> bool {
    matches!(normalized(cell).as_str(), "ex" | "na")
}

/// The title of a new column, which a later export is known by.
fn new_title(problems: &[&str]) -> String {
    formula_escaped(&problems.join(" + "))
}

pub fn read(header: &Row, rows: &[Row], delimiter: u8) -> Result<Roster> {
    let mut cells = worksheet::rectangle(header, rows)?;
    let points_row = rows.iter().position(is_points_row);
    let points_row = 1 + points_row.ok_or_else(say::canvas_lacks_points)?;
    // The importer finds the name and the id by their places.
    let id = match (header.column(NAME), header.column(ID)) {
        (Some(0), Some(id @ (1 | 2))) => id,
        _ => return Err(header.error(say::canvas_columns_moved())),
    };
    let keys = [SIS_ID, LOGIN].map(|titles| header.column(titles));
    let mut entries = Vec::new();
    let mut entry_rows = Vec::new();
    for (position, row) in (1..).zip(rows) {
        // The row that says which grades are posted by hand has no name.
        let name = name_in(row, id);
        let is_student = position != points_row && !name.is_empty();
        if is_student && !TEST_STUDENT.contains(&normalized(&name).as_str()) {
            entries.push(entry(row, name, id, keys)?);
            entry_rows.push(position);
        }
        for name in &mut cells[position][..id] {
            *name = formula_escaped(name);
        }
    }
    refuse_repeats(&entries)?;
    let assignments = assignments(&cells, points_row, &entry_rows);
    let is_total =
        |title: &String| title.contains("Current Score") || title.contains("Current Points");
    let next = cells[0].iter().position(is_total).unwrap_or(cells[0].len());
    let is_comma_number = |cell: &String| cell.contains(',') && parse_number(cell).is_some();
    let has_decimal_comma = cells[points_row].iter().any(is_comma_number);
    let worksheet = Worksheet {
        // The importer tells these two apart by itself, and reads no other.
        delimiter: if delimiter == b';' { b';' } else { b',' },
        has_decimal_comma,
        rows: cells,
        entry_rows,
        columns: Box::new(Columns {
            points_row,
            assignments,
            next,
        }),
    };
    Ok(Roster {
        entries,
        worksheet: Some(worksheet),
        ..Roster::default()
    })
}

/// The name is before the id, as `Souza, Ana` or as those two in a column each.
fn name_in(row: &Row, id: usize) -> String {
    let mut parts: Vec<_> = (0..id).map(|column| row.text(column)).collect();
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

fn entry(row: &Row, name: String, id: usize, keys: [Option<usize>; 2]) -> Result<Entry> {
    let id = row.text(id);
    if id.parse::<u64>().is_err() {
        return Err(row.error(say::worksheet_bad_id(clip(&id, 40))));
    }
    let [sis_id, login] = keys.map(|column| Some(row.text(column?)).filter(|key| !key.is_empty()));
    Ok(Entry {
        line: row.line,
        keys: sis_id.into_iter().chain(login.clone()).collect(),
        account: Some(Account {
            site: Site::Canvas,
            name: name.clone(),
            id: Some(id),
            login,
        }),
        name,
        ..Entry::default()
    })
}

/// The columns with a title such as `Lista 1 (4821)` and with points. The totals have no points,
/// though a grading period can give them such a title.
fn assignments(cells: &[Vec<String>], points_row: usize, entry_rows: &[usize]) -> Vec<Assignment> {
    let assignment = |(column, title): (usize, &String)| {
        let (name, number) = title.trim().strip_suffix(')')?.rsplit_once(" (")?;
        number.parse::<u64>().ok()?;
        let points = cells[points_row][column].trim();
        let mut grades = entry_rows.iter().map(|row| cells[*row][column].trim());
        (!points.starts_with('(')).then(|| Assignment {
            column,
            name: normalized(name),
            points: parse_number(points).filter(|points| *points > 0.0),
            has_grades: grades.any(|grade| !grade.is_empty() && !is_locked(grade)),
        })
    };
    cells[0].iter().enumerate().filter_map(assignment).collect()
}

impl Assignment {
    fn target(&self, problem: Option<usize>) -> Option<Target> {
        Some(Target {
            column: self.column,
            maximum: self.points?,
            problem,
        })
    }
}

impl Columns {
    fn named(&self, name: &str) -> Option<&Assignment> {
        let name = normalized(name);
        let mut namesakes = self.assignments.iter().filter(|one| one.name == name);
        let first = namesakes.next()?;
        namesakes.next().is_none().then_some(first)
    }
}

impl MarkColumns for Columns {
    /// The column named after all the problems, or one named after each, or the export's only
    /// assignment if it is still empty. If there is no such column, none is filled.
    fn targets(&self, problems: &[&str]) -> Vec<Target> {
        if let Some(target) = self
            .named(&new_title(problems))
            .and_then(|one| one.target(None))
        {
            return vec![target];
        }
        let numbered = problems.iter().enumerate();
        let each = numbered.map(|(problem, name)| self.named(name)?.target(Some(problem)));
        if let Some(targets) = each.collect() {
            return targets;
        }
        match &self.assignments[..] {
            [only] if !only.has_grades => Vec::from_iter(only.target(None)),
            _ => Vec::new(),
        }
    }

    fn open(
        &self,
        sheet: &Worksheet,
        rows: &mut [Vec<String>],
        problems: &[&str],
        scale: f64,
    ) -> (Vec<Target>, Option<Text>) {
        let targets = self.targets(problems);
        if !targets.is_empty() {
            let titles = Vec::from_iter(targets.iter().map(|one| &rows[0][one.column]));
            let notice = say::canvas_fills(some_names(&titles, MAX_NAMES));
            return (targets, Some(notice));
        }
        for row in rows.iter_mut() {
            row.insert(self.next, String::new());
        }
        rows[0][self.next] = new_title(problems);
        rows[self.points_row][self.next] = sheet.figure(scale);
        let added = Target {
            column: self.next,
            maximum: scale,
            problem: None,
        };
        (vec![added], Some(say::canvas_adds(new_title(problems))))
    }

    fn is_locked(&self, row: &[String], column: usize) -> bool {
        is_locked(&row[column])
    }
}
