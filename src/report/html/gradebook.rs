//! The table of each student's marks and total.

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::base::model::{Gradebook, StudentMarks, WeightedProblem};
use crate::base::{Locale, Text, number, say};
use crate::report::phrases::status;
use crate::report::sheet::{localised, one_line};

pub fn table(gradebook: &Gradebook, locale: Locale) -> Value {
    let students = &gradebook.students;
    let title = |problem: &WeightedProblem| {
        if gradebook.is_weighted() {
            say::page_weighted(&problem.name, number(problem.weight))
        } else {
            Text::verbatim(&problem.name)
        }
    };
    let total = say::page_total(number(gradebook.scale));
    let titles = gradebook.problems.iter().map(title).chain([total]);
    context! {
        titles => titles.map(|title| one_line(title.get(locale))).collect::<Vec<_>>(),
        has_remarks => students.iter().any(|student| status(student) != Text::default()),
        rows => students.iter().map(|student| row(student, locale)).collect::<Vec<_>>(),
    }
}

fn row(student: &StudentMarks, locale: Locale) -> Value {
    // A cell has its text, and the number by which it sorts.
    let cell = |mark: &Option<f64>| match *mark {
        Some(mark) => (localised(number(mark), locale), mark),
        None => (String::new(), -1.0),
    };
    let marks = student.marks.iter().chain([&student.total]);
    context! {
        who => one_line(&student.student),
        marks => Serde(marks.map(cell).collect::<Vec<_>>()),
        status => localised(status(student), locale),
    }
}
