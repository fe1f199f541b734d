//! The marks and comments that a teacher gives by hand: `student,problem,score,comment`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::matching::Matching;
use super::name::{Name, normalized};
use super::revision::revise;
use super::roster::Roster;
use super::students::Class;
use super::table::{Row, Table};
use super::worksheet::parse_number;
use crate::base::files::name_of;
use crate::base::model::{Adjustment, Report, Size};
use crate::base::{At, Result, Text, clip, decode, number, say, shown};
use crate::report::phrases::author;

/// The titles of the four columns, in the order that they have without a header.
const TITLES: [&[&str]; 4] = [
    &["student", "aluno", "aluna", "estudante", "name", "nome"],
    &["problem", "problema", "exercicio", "questao"],
    &["score", "nota", "pontos", "mark", "grade"],
    &["comment", "comentario", "comments", "comentarios"],
];

pub fn read(path: &Path, problems: &[&str]) -> Result<Vec<Adjustment>> {
    let is_header = |row: &Row| {
        TITLES[..2]
            .iter()
            .all(|titles| row.column(titles).is_some())
    };
    let table = Table::parse(&decode::read_file(path, Size::mib(16))?, is_header).at(path)?;
    let (columns, width, rows) = match table.under(is_header) {
        Some((header, rows)) => (columns_of(header).at(path)?, header.width(), rows),
        None => ([0, 1, 2, 3].map(Some), TITLES.len(), &table.rows[..]),
    };
    let read_row = |row: &Row| {
        let origin = Text::join(
            [Text::verbatim(shown(path)), say::label_line(row.line)],
            ": ",
        );
        adjustment(
            row,
            columns,
            width,
            table.delimiter,
            problems,
            origin.clone(),
        )
        .map_err(|why| Text::join([origin, why], ": "))
    };
    rows.iter().map(read_row).collect()
}

/// A column of another title is the teacher's own, unless it may stand for one that is missing.
fn columns_of(header: &Row) -> Result<[Option<usize>; 4]> {
    let columns = TITLES.map(|titles| header.column(titles));
    let is_unknown = |at: &usize| !columns.contains(&Some(*at)) && !header.text(*at).is_empty();
    match (0..header.width()).find(is_unknown) {
        Some(at) if columns.contains(&None) => {
            let known = TITLES.map(|titles| titles[0]).join(", ");
            Err(header.error(say::unknown_key(clip(&header.text(at), 60), known)))
        }
        _ => Ok(columns),
    }
}

fn adjustment(
    row: &Row,
    columns: [Option<usize>; 4],
    width: usize,
    delimiter: u8,
    problems: &[&str],
    origin: Text,
) -> Result<Adjustment> {
    let [student, problem, score, mut comment] =
        columns.map(|at| at.map(|at| row.text(at)).unwrap_or_default());
    // Commas that were typed without quotation marks split a number, or the last column.
    let after_score = columns[2].map(|at| row.text(at + 1)).unwrap_or_default();
    if delimiter == b',' && score.parse::<u32>().is_ok() && after_score.parse::<u32>().is_ok() {
        return Err(say::decimal_comma(format!("{score}.{after_score}")));
    }
    if let Some(last) = columns[3].filter(|at| at + 1 == width) {
        let cells = row.cells.get(last..row.width()).unwrap_or_default();
        comment = cells
            .join(&char::from(delimiter).to_string())
            .trim()
            .to_owned();
    }
    if comment.contains('\n') && row.cells.last().is_some_and(|cell| cell.ends_with('\n')) {
        return Err(say::roster_open_quote());
    }
    let key = normalized(&name_of(problem.as_ref()));
    let is_meant =
        |name: &&&str| normalized(name) == key || (key.is_empty() && problems.len() == 1);
    let unknown = || say::adjustment_problem(clip(&problem, 60), problems.join(", "));
    let is_a_score = |value: &f64| value.is_finite() && *value >= 0.0;
    let figure = || {
        parse_number(&score)
            .filter(is_a_score)
            .ok_or_else(|| say::not_a_quantity(clip(&score, 40)))
    };
    Ok(Adjustment {
        student,
        problem: problems
            .iter()
            .find(is_meant)
            .ok_or_else(unknown)?
            .to_string(),
        score: (!score.is_empty()).then(figure).transpose()?,
        comment,
        origin,
        overrules: false,
    })
}

/// Fails if one is not surely of one student, since that student would get juiz's mark in its place.
pub fn apply(
    report: &mut Report,
    adjustments: &[Adjustment],
    roster: Option<&Roster>,
) -> Result<()> {
    let rows = rows_by_name(&Class::of(report), roster);
    let runs = report.runs.iter().enumerate();
    let positions: HashMap<_, _> = runs
        .map(|(at, run)| ((author(run).to_owned(), run.problem.clone()), at))
        .collect();
    for adjustment in adjustments {
        let fault = |why| Text::join([adjustment.origin.clone(), why], ": ");
        let name = &adjustment.student;
        let forms = [name.clone(), Name::new(name).exact_form().replace(' ', "")];
        let student = match forms.iter().find_map(|form| rows.get(form)) {
            Some(found) if found.len() == 1 => found.iter().next().cloned().flatten(),
            Some(_) => return Err(fault(say::adjustment_namesakes(name))),
            // A shard has only some of the students.
            None if report.shard.is_some() => continue,
            None => return Err(fault(say::adjustment_nobody(clip(name, 100)))),
        };
        let student = student.ok_or_else(|| fault(say::adjustment_of_member(name)))?;
        let Some(position) = positions.get(&(student, adjustment.problem.clone())) else {
            continue;
        };
        let run = &mut report.runs[*position];
        if let (Some(score), Some(maximum)) = (adjustment.score, run.max_score)
            && score > maximum
        {
            return Err(fault(say::adjustment_too_high(
                number(score),
                &run.problem,
                number(maximum),
            )));
        }
        let marking = revise(run);
        let mut own = adjustment.clone();
        match marking.adjustment.take() {
            Some(earlier) if own.overrules => own.score = own.score.or(earlier.score),
            Some(other) => return Err(fault(say::adjustment_repeated(other.origin))),
            None => {}
        }
        marking.adjustment = Some(own);
        if adjustment.score.is_some() {
            (marking.for_teacher, marking.penalty) = (None, None);
            run.score = adjustment.score;
        }
    }
    Ok(())
}

/// The rows of the class that each name or id stands for. A member of a group has none of their own.
/// A row's own name is here as it is spelt, and all others without letter case or accents.
fn rows_by_name(
    class: &Class,
    roster: Option<&Roster>,
) -> HashMap<String, HashSet<Option<String>>> {
    let mut rows = HashMap::<_, HashSet<_>>::new();
    let matching = roster.and_then(|roster| Some((roster, Matching::of(class, roster).ok()?)));
    let form = |name: &str| Name::new(name).exact_form().replace(' ', "");
    if let Some((roster, matching)) = &matching {
        let mut members = HashMap::<_, usize>::new();
        for row in matching.rows.iter().flatten() {
            *members.entry(row).or_default() += 1;
        }
        for (entry, row) in roster.entries.iter().zip(&matching.rows) {
            let Some(row) = row else { continue };
            let own = (members[row] == 1).then(|| class.students[*row].name.to_owned());
            for name in entry.keys.iter().chain([&entry.name]) {
                rows.entry(form(name)).or_default().insert(own.clone());
            }
        }
    }
    let listed: HashSet<_> = rows.keys().cloned().collect();
    for student in &class.students {
        // Where the roster has the name, it means that person, and not work that only seems theirs.
        if !listed.contains(&form(student.name)) {
            for name in [student.name.to_owned(), form(student.name)] {
                rows.entry(name)
                    .or_default()
                    .insert(Some(student.name.to_owned()));
            }
        }
    }
    rows
}
