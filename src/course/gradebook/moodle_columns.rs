//! Finding the columns of Moodle's grading worksheet.
//!
//! In English and Portuguese their titles are known. In any language they come in this order: the
//! identifier, the student's own fields, the status, the group, the marker, the grade, its maximum, the
//! workflow's state, whether the grade can be changed, the time of the submission, its online text, the
//! time of the grade and the comments. Some are there only if the assignment has them.

use super::table::Row;
use super::worksheet::parse_number;
use crate::base::LazyRegex;

/// A date with its time, in any of Moodle's languages.
pub static TIME: LazyRegex = LazyRegex::new(r"\d{4}.*\d[:.h]\d\d");

const IDENTIFIER: &[&str] = &["identifier", "identificador"];
const FULL_NAME: &[&str] = &["fullname", "nomecompleto"];
const NAME_PARTS: [&[&str]; 2] = [
    &["firstname", "nome"],
    &["lastname", "surname", "sobrenome"],
];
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
const SENT_AT: &[&str] = &["lastmodifiedsubmission", "ultimamodificacaoenvio"];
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

#[derive(Default)]
pub struct Columns {
    pub identifier: usize,
    pub name: Vec<usize>,
    pub keys: Vec<usize>,
    /// These two have several columns where titles do not say which is the one.
    pub status: Vec<usize>,
    pub group: Vec<usize>,
    pub grade: Option<usize>,
    pub maximum: Option<usize>,
    pub changeable: Option<usize>,
    pub sent_at: Option<usize>,
    pub graded_at: Option<usize>,
    pub comments: Option<usize>,
    pub is_portuguese: bool,
}

pub fn is_header(row: &Row) -> bool {
    let has = |titles| row.column(titles).is_some();
    has(IDENTIFIER) && [MAXIMUM, SCALE, CHANGEABLE, GRADED_AT].into_iter().any(has)
}

/// The number in `Participant 12`, which in Portuguese is `Participante12`.
pub fn participant_number(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.len() < identifier.len()).then(|| &identifier[word.len()..])
}

impl Columns {
    /// Returns `None` if the table is no worksheet.
    pub fn of(header: &Row, rows: &[Row]) -> Option<Self> {
        let placed = Self::by_places(header, rows);
        if !is_header(header) {
            return placed;
        }
        let placed = placed.unwrap_or_default();
        let titled = |titles| header.column(titles);
        let maximum = titled(MAXIMUM).or(placed.maximum);
        Some(Self {
            identifier: titled(IDENTIFIER)?,
            name: match titled(FULL_NAME) {
                Some(whole) => vec![whole],
                None => NAME_PARTS.into_iter().filter_map(titled).collect(),
            },
            keys: KEYS.into_iter().filter_map(titled).collect(),
            status: Vec::from_iter(titled(STATUS)),
            group: Vec::from_iter(titled(GROUP)),
            grade: titled(GRADE).or(maximum.and_then(|column| column.checked_sub(1))),
            maximum,
            changeable: titled(CHANGEABLE).or(placed.changeable),
            sent_at: titled(SENT_AT).or(placed.sent_at),
            graded_at: titled(GRADED_AT).or(placed.graded_at),
            comments: titled(COMMENTS).or(placed.comments),
            is_portuguese: titled(&IDENTIFIER[1..]).is_some(),
        })
    }

    fn by_places(header: &Row, rows: &[Row]) -> Option<Self> {
        let width = header.width();
        let all =
            |column, test: &dyn Fn(&str) -> bool| rows.iter().all(|row| test(&row.text(column)));
        let first = rows.first()?;
        let label =
            |cell: &str| Some(cell[..cell.len() - participant_number(cell)?.len()].to_owned());
        let word = label(&first.text(0)).filter(|word| word.contains(char::is_alphabetic))?;
        let times = Vec::from_iter(
            (5..width).filter(|at| all(*at, &|cell| cell == "-" || TIME.is_match(cell))),
        );
        let (&first_time, &graded_at) = times.first().zip(times.last())?;
        if !all(0, &|cell| label(cell).as_ref() == Some(&word)) {
            return None;
        }
        let is_maximum = |at: &usize| {
            let value = parse_number(&first.text(*at));
            value.is_some() && all(*at, &|cell| parse_number(cell) == value)
        };
        let maximum = (3..first_time - 1).rev().take(2).find(is_maximum);
        let grade = maximum.map_or(first_time - 3, |column| column - 1);
        Some(Self {
            identifier: 0,
            // Blind marking has no names, so the status comes next.
            name: Vec::from_iter((grade > 2).then_some(1)),
            keys: (2..grade - 1)
                .filter(|at| all(*at, &|cell| !cell.contains(' ')))
                .collect(),
            status: (grade.saturating_sub(3).max(2).min(grade - 1)..grade).collect(),
            group: (grade.saturating_sub(2).max(2)..grade).collect(),
            grade: Some(grade),
            maximum,
            changeable: Some(first_time - 1),
            sent_at: (first_time < graded_at).then_some(first_time),
            graded_at: Some(graded_at),
            comments: (graded_at + 1 < width).then_some(graded_at + 1),
            is_portuguese: false,
        })
    }
}
