//! Moodle's grading worksheet.
//!
//! The importer finds its columns by their titles in the uploader's language, and reads numbers
//! with that language's decimal mark. It takes commas between cells unless it is told otherwise.

use super::name::{normalized, words};
use super::roster::{Entry, Roster, refuse_repeats};
use super::students::Student;
use super::table::Row;
use super::worksheet::{self, MarkColumns, Target, Worksheet, parse_number};
use crate::base::model::{Account, Run, Site};
use crate::base::{Locale, Result, Text, clip, say};
use crate::report::phrases::outcome;
use crate::report::spreadsheet::formula_escaped;

const IDENTIFIER: &[&str] = &["identifier", "identificador"];
const FULL_NAME: &[&str] = &["fullname", "nomecompleto"];
const STATUS: &[&str] = &["status", "estado"];
const GROUP: &[&str] = &["group", "grupo"];
const GRADE: &[&str] = &["grade", "nota", "avaliar", "avaliacao"];
const MAXIMUM: &[&str] = &["maximumgrade", "notamaxima"];
const SCALE: &[&str] = &["scale", "escala"];
const CHANGEABLE: &[&str] = &[
    "gradecanbechanged",
    "notapodeseralterada",
    "anotapodeseralterada",
];
const GRADED_AT: &[&str] = &["lastmodifiedgrade", "ultimamodificacaonota"];
const COMMENTS: &[&str] = &[
    "feedbackcomments",
    "comentariosdefeedback",
    "comentariosdofeedback",
];
const KEYS: [&[&str]; 3] = [
    &["idnumber", "numerodeidentificacao"],
    &["username", "identificacaodeusuario", "nomedeusuario"],
    &["emailaddress", "enderecodeemail"],
];
/// What juiz's part of a comment starts with. What a teacher wrote before it is kept.
const SIGNATURE: &str = "[juiz] ";

struct Columns {
    grade: Option<usize>,
    maximum: Option<f64>,
    changeable: Option<usize>,
    comments: Option<usize>,
}

pub fn is_header(row: &Row) -> bool {
    let has = |titles| row.column(titles).is_some();
    has(IDENTIFIER) && [MAXIMUM, SCALE, CHANGEABLE, GRADED_AT].into_iter().any(has)
}

/// Whether a row looks like a worksheet's, whatever its header says.
pub fn is_participant(row: &Row) -> bool {
    let identifier = normalized(&row.text(0));
    let is_titled = ["particip", "teilnehmer", "deelnemer"]
        .iter()
        .any(|word| identifier.starts_with(word));
    row.cells.len() > 5 && is_titled && participant_number(&identifier).is_some()
}

/// The number in `Participant 12`, which in Portuguese is `Participante12`.
fn participant_number(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.len() < identifier.len()).then(|| &identifier[word.len()..])
}

pub fn read(header: &Row, rows: &[Row]) -> Result<Roster> {
    let titles = Titles::of(header);
    let entries = rows.iter().map(|row| titles.entry(row));
    let entries: Vec<_> = entries.collect::<Result<_>>()?;
    refuse_repeats(&entries)?;
    let columns = Columns {
        grade: header.column(GRADE),
        maximum: maximum(header, rows)?,
        changeable: header.column(CHANGEABLE),
        comments: header.column(COMMENTS),
    };
    let mut cells = worksheet::rectangle(header, rows)?;
    // Students write their own names and online text, which the importer does not read.
    for (column, cell) in cells.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        if Some(column) != columns.comments {
            *cell = formula_escaped(cell);
        }
    }
    let warnings = [
        header
            .column(GRADED_AT)
            .is_none()
            .then(say::worksheet_lacks_date),
        columns
            .comments
            .is_none()
            .then(say::worksheet_lacks_comments),
    ];
    let is_english = header.column(&IDENTIFIER[..1]).is_some();
    let worksheet = Worksheet {
        delimiter: b',',
        locale: if is_english { Locale::En } else { Locale::Pt },
        entry_rows: (1..cells.len()).collect(),
        rows: cells,
        columns: Box::new(columns),
    };
    Ok(Roster {
        entries,
        worksheet: Some(worksheet),
        warnings: warnings.into_iter().flatten().collect(),
        ..Roster::default()
    })
}

/// Every row repeats the assignment's maximum grade. One graded by a scale has none.
fn maximum(header: &Row, rows: &[Row]) -> Result<Option<f64>> {
    let Some(column) = header.column(MAXIMUM) else {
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

/// The columns that describe a student.
struct Titles {
    identifier: Option<usize>,
    name: Option<usize>,
    status: Option<usize>,
    group: Option<usize>,
    keys: [Option<usize>; 3],
}

impl Titles {
    fn of(header: &Row) -> Self {
        Self {
            identifier: header.column(IDENTIFIER),
            name: header.column(FULL_NAME),
            status: header.column(STATUS),
            group: header.column(GROUP),
            keys: KEYS.map(|titles| header.column(titles)),
        }
    }

    fn entry(&self, row: &Row) -> Result<Entry> {
        let text = |column: Option<usize>| Some(row.text(column?)).filter(|text| !text.is_empty());
        let identifier = text(self.identifier).unwrap_or_default();
        let Some(id) = participant_number(&identifier) else {
            return Err(row.error(say::worksheet_bad_id(clip(&identifier, 40))));
        };
        // With blind marking there are no names.
        let name = text(self.name).unwrap_or_else(|| {
            format!("{} {id}", identifier[..identifier.len() - id.len()].trim())
        });
        // A status reads like "Submitted for grading - 2 days late".
        let status = words(&text(self.status).unwrap_or_default());
        let has_sent = matches!(
            status.first().map(String::as_str),
            Some("submitted" | "enviado" | "submetido")
        );
        let says_late = status
            .iter()
            .any(|word| word == "late" || word.starts_with("atras"));
        Ok(Entry {
            line: row.line,
            keys: self.keys.into_iter().filter_map(text).collect(),
            account: Some(Account {
                site: Site::Moodle,
                name: name.clone(),
                id: Some(id.to_owned()),
                login: None,
            }),
            name,
            group: text(self.group),
            has_sent,
            late: has_sent && says_late,
        })
    }
}

impl MarkColumns for Columns {
    fn takes_points(&self) -> bool {
        !self.targets(&[]).is_empty()
    }

    fn targets(&self, _: &[&str]) -> Vec<Target> {
        let target = |(column, maximum)| Target {
            column,
            maximum,
            problem: None,
        };
        Vec::from_iter(self.grade.zip(self.maximum).map(target))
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

    fn is_locked(&self, row: &[String], _: usize) -> bool {
        self.changeable
            .is_some_and(|column| matches!(normalized(&row[column]).as_str(), "no" | "nao"))
    }

    /// Gives each problem's verdict and count of cases, which say nothing of any one case.
    fn comment(&self, row: &mut [String], student: &Student, locale: Locale) {
        let Some(column) = self.comments else { return };
        let runs = student.runs.iter().flatten();
        let ours = Text::join(runs.map(|run| run_comment(run)), "; ");
        // Moodle shows a comment as HTML.
        let ours = ours.get(locale).replace('&', "&amp;").replace('<', "&lt;");
        let earlier = &row[column];
        let teachers = earlier
            .split_once(SIGNATURE)
            .map_or(&**earlier, |(before, _)| before);
        let comment = format!("{} {SIGNATURE}{ours}", teachers.trim_end());
        row[column] = comment.trim_start().to_owned();
    }
}

fn run_comment(run: &Run) -> Text {
    let line = Text::join([Text::verbatim(&run.problem), outcome(run)], ": ");
    if run.cases.is_empty() {
        return line;
    }
    Text::join([line, say::summary_passed(run.passed, run.total)], ", ")
}
