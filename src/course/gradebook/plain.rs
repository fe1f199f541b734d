//! The gradebook as a spreadsheet of juiz's own: a row per student, a column per problem.

use std::collections::HashSet;
use std::io::{self, Write};

use super::matching::Matching;
use super::roster::{Entry, Roster};
use super::students::{Class, Student};
use crate::base::model::{Gradebook, StudentMarks};
use crate::base::{Locale, Text, number};
use crate::report::phrases::{flags, status};
use crate::report::spreadsheet::Spreadsheet;

pub fn write(
    class: &Class,
    gradebook: &Gradebook,
    roster: Option<(&Roster, &Matching)>,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    let sheet = Spreadsheet::new(locale);
    let mut titles = vec!["student".to_owned()];
    titles.extend(class.problems.iter().map(|name| sheet.text(name)));
    titles.extend(["total", "status", "check"].map(String::from));
    if roster.is_some() {
        titles.extend(["id", "sent_as"].map(String::from));
    }
    let mut rows = vec![titles];
    for (position, entry) in order(class, roster) {
        let (student, marks) = (&class.students[position], &gradebook.students[position]);
        let name = entry.map_or(student.name, |entry| &entry.name);
        let mut row = vec![sheet.text(name)];
        row.extend(mark_cells(student, marks, &sheet));
        if roster.is_some() {
            let id = entry.and_then(|entry| entry.keys.first());
            let sent_as = if student.is_from_roster() {
                ""
            } else {
                student.name
            };
            row.extend([
                sheet.text(id.map_or("", String::as_str)),
                sheet.text(sent_as),
            ]);
        }
        rows.push(row);
    }
    sheet.write(rows, out)
}

/// The roster's students in its order, so that a column can be pasted beside it, and then the rest.
fn order<'a>(
    class: &Class,
    roster: Option<(&'a Roster, &Matching)>,
) -> Vec<(usize, Option<&'a Entry>)> {
    let mut order = Vec::new();
    if let Some((roster, matching)) = roster {
        let rows = matching.rows.iter().zip(&roster.entries);
        order.extend(rows.filter_map(|(row, entry)| Some(((*row)?, Some(entry)))));
    }
    let listed: HashSet<_> = order.iter().map(|(position, _)| *position).collect();
    let rest = (0..class.students.len()).filter(|position| !listed.contains(position));
    order.extend(rest.map(|position| (position, None)));
    order
}

fn mark_cells(student: &Student, marks: &StudentMarks, sheet: &Spreadsheet) -> Vec<String> {
    let figures = marks.marks.iter().chain([&marks.total]);
    let mut cells: Vec<_> = figures.map(|mark| sheet.figure(mark.map(number))).collect();
    cells.push(sheet.sentence(&Text::join(
        [status(marks)].into_iter().chain(marks.for_teacher.clone()),
        ": ",
    )));
    cells.push(sheet.sentence(&flags_of(student)));
    cells
}

/// A flag that only some of the student's runs have names its problem.
fn flags_of(student: &Student) -> Text {
    let runs = student.runs.iter().flatten();
    let by_problem: Vec<_> = runs
        .filter_map(|run| Some((&run.problem, flags(run.marking.as_ref()?))))
        .collect();
    let mut all = Vec::new();
    for (problem, flags) in &by_problem {
        for flag in flags {
            if !by_problem.iter().all(|(_, others)| others.contains(flag)) {
                all.push(Text::join([Text::verbatim(problem), flag.clone()], ": "));
            } else if !all.contains(flag) {
                all.push(flag.clone());
            }
        }
    }
    Text::join(all, "; ")
}
