//! Moodle's grading worksheet.
//!
//! The importer finds its columns by their titles in the uploader's language, and reads numbers
//! with that language's decimal mark. It takes commas between cells unless it is told otherwise.

use super::comment::Comment;
pub use super::moodle_columns::is_header;
use super::moodle_columns::{Columns, participant_number};
use super::name::{normalized, words};
use super::roster::{Entry, Roster, Sent, refuse_repeats};
use super::students::Student;
use super::table::{Row, Table};
use super::worksheet::{self, MarkColumns, Target, Worksheet, parse_number};
use crate::base::model::{Account, Run, Site};
use crate::base::{Locale, Result, Text, clip, say};
use crate::course::class::unescaped;
use crate::course::dates;
use crate::report::phrases::{outcome, revisions};
use crate::report::spreadsheet::formula_escaped;

struct Grades {
    columns: Columns,
    maximum: Option<f64>,
}

/// The header and the rows, if the table is a worksheet.
pub fn worksheet_in(table: &Table) -> Option<(&Row, &[Row])> {
    let (header, rows) = table.under(is_header).or(table.rows.split_first())?;
    Columns::of(header, rows).map(|_| (header, rows))
}

pub fn read(header: &Row, rows: &[Row]) -> Result<Roster> {
    let columns = Columns::of(header, rows).unwrap_or_default();
    let entries = rows.iter().map(|row| entry(row, &columns));
    let entries: Vec<_> = entries.collect::<Result<_>>()?;
    refuse_repeats(&entries)?;
    let mut cells = worksheet::rectangle(header, rows)?;
    // Students write their own names and online text, which the importer does not read.
    for (column, cell) in cells.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        if Some(column) != columns.comments {
            *cell = formula_escaped(cell);
        }
    }
    let warnings = [
        columns.graded_at.is_none().then(say::worksheet_lacks_date),
        columns
            .comments
            .is_none()
            .then(say::worksheet_lacks_comments),
    ];
    let has_comma = |column| rows.iter().any(|row| row.text(column).contains(','));
    let worksheet = Worksheet {
        delimiter: b',',
        has_decimal_comma: columns.is_portuguese || columns.maximum.is_some_and(has_comma),
        entry_rows: (1..cells.len()).collect(),
        rows: cells,
        columns: Box::new(Grades {
            maximum: maximum(columns.maximum, rows)?,
            columns,
        }),
    };
    Ok(Roster {
        entries,
        worksheet: Some(worksheet),
        warnings: warnings.into_iter().flatten().collect(),
        ..Roster::default()
    })
}

/// Every row repeats the assignment's maximum grade. One graded by a scale has none.
fn maximum(column: Option<usize>, rows: &[Row]) -> Result<Option<f64>> {
    let Some(column) = column else {
        return Ok(None);
    };
    let mut maximum = None;
    for row in rows {
        let text = row.text(column);
        match parse_number(&text) {
            Some(value) if *maximum.get_or_insert(value) == value => {}
            None if text.is_empty() => {}
            _ => {
                return Err(row.error(say::worksheet_bad_maximum(clip(&text, 40))));
            }
        }
    }
    Ok(maximum.filter(|maximum| *maximum > 0.0))
}

fn texts(row: &Row, columns: &[usize]) -> Vec<String> {
    let cells = columns.iter().map(|column| row.text(*column));
    cells.filter(|text| !text.is_empty()).collect()
}

fn entry(row: &Row, columns: &Columns) -> Result<Entry> {
    let identifier = row.text(columns.identifier);
    let Some(id) = participant_number(&identifier) else {
        return Err(row.error(say::worksheet_bad_id(clip(&identifier, 40))));
    };
    let mut name = texts(row, &columns.name).join(" ");
    // With blind marking there are no names.
    if name.is_empty() {
        name = format!("{} {id}", identifier[..identifier.len() - id.len()].trim());
    }
    Ok(Entry {
        known_as: None,
        line: row.line,
        keys: texts(row, &columns.keys),
        account: Some(Account {
            site: Site::Moodle,
            name: name.clone(),
            id: Some(id.to_owned()),
            login: None,
        }),
        name,
        sent_as: None,
        groups: texts(row, &columns.group)
            .iter()
            .map(|name| unescaped(name))
            .collect(),
        sent: sent(row, columns),
    })
}

/// A status reads like "Submitted for grading - 2 days late". In every language a draft's starts like
/// "Draft (not submitted)", only an extension puts a time in it, and only work that is there was
/// last modified.
fn sent(row: &Row, columns: &Columns) -> Option<Sent> {
    let statuses = texts(row, &columns.status);
    let is_draft = |status: &String| {
        status
            .split(" -")
            .next()
            .is_some_and(|it| it.ends_with([')', '）']))
    };
    let words = words(&statuses.join(" "));
    let time = columns.sent_at.map(|column| row.text(column));
    let sent = Sent {
        is_draft: statuses.iter().any(is_draft),
        is_late: words
            .iter()
            .any(|word| word == "late" || word.starts_with("atras")),
        has_extension: statuses
            .iter()
            .any(|status| super::moodle_columns::TIME.is_match(status)),
        time: time
            .filter(|time| time.contains(char::is_numeric))
            .map(|time| dates::timestamp(&time)),
    };
    let is_submitted = words
        .first()
        .is_some_and(|it| ["submitted", "enviado", "submetido"].contains(&&**it));
    (is_submitted || sent.is_draft || sent.time.is_some()).then_some(sent)
}

impl MarkColumns for Grades {
    fn takes_points(&self) -> bool {
        !self.targets(&[]).is_empty()
    }

    fn targets(&self, _: &[&str]) -> Vec<Target> {
        let target = |(column, maximum)| Target {
            column,
            maximum,
            problem: None,
        };
        Vec::from_iter(self.columns.grade.zip(self.maximum).map(target))
    }

    fn open(
        &self,
        _: &Worksheet,
        _: &mut [Vec<String>],
        problems: &[&str],
        _: f64,
    ) -> (Vec<Target>, Option<Text>) {
        (self.targets(problems), None)
    }

    /// Moodle itself passes over a locked row, in the languages where "no" starts otherwise.
    fn is_locked(&self, row: &[String], _: usize) -> bool {
        (self.columns.changeable).is_some_and(|column| normalized(&row[column]).starts_with('n'))
    }

    fn own_mark(&self, row: &[String]) -> Option<f64> {
        Comment::read(&row[self.columns.comments?]).mark()
    }

    /// Gives each problem's verdict and count of cases, which say nothing of any one case.
    fn comment(&self, row: &mut [String], student: &Student, mark: &str) {
        let Some(column) = self.columns.comments else {
            return;
        };
        let locale = if self.columns.is_portuguese {
            Locale::Pt
        } else {
            Locale::En
        };
        let runs = student.runs.iter().flatten();
        let text = Text::join(runs.map(|run| run_comment(run)), "; ");
        row[column] = Comment::read(&row[column]).with(text.get(locale), mark);
    }
}

fn run_comment(run: &Run) -> Text {
    let verdict = Text::join([Text::verbatim(&run.problem), outcome(run)], ": ");
    let passed = (!run.cases.is_empty()).then(|| say::summary_passed(run.passed, run.total));
    let revised = run.marking.iter().flat_map(revisions);
    Text::join([verdict].into_iter().chain(passed).chain(revised), ", ")
}
