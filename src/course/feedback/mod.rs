//! A text for each student, which gives away neither the hidden cases nor anyone else.

mod disclosure;
pub mod hidden;
mod names;
mod text;

use std::collections::HashMap;
use std::io::{self, Cursor, Write};

use crate::base::Locale;
use crate::base::model::{Report, Run, StudentMarks};
use crate::report::grouping::group_by;
use crate::report::phrases::author;
pub use disclosure::Disclosure;
pub use names::{FileNames, participant_numbers};
use text::Page;

pub struct Feedback<'a> {
    report: &'a Report,
    marks: HashMap<&'a str, &'a StudentMarks>,
    disclosure: Disclosure,
    locale: Locale,
}

/// Each student's runs.
type Students<'a> = Vec<Vec<&'a Run>>;

impl<'a> Feedback<'a> {
    pub fn new(report: &'a Report, disclosure: Disclosure, locale: Locale) -> Self {
        let students = report.gradebook.iter().flat_map(|book| &book.students);
        Self {
            report,
            marks: students
                .map(|marks| (marks.student.as_str(), marks))
                .collect(),
            disclosure,
            locale,
        }
    }

    /// The students whose mark juiz gave, and the others, who get no feedback.
    pub fn students(&self) -> (Students<'a>, Students<'a>) {
        let is_given = |runs: &Vec<&Run>| {
            let marks = self.marks.get(author(runs[0]));
            marks.is_some_and(|marks| marks.for_teacher.is_none() && !marks.unused_in_sheet)
        };
        let students = group_by(&self.report.runs, |run| author(run));
        students.into_iter().partition(is_given)
    }

    pub fn text(&self, runs: &[&Run]) -> String {
        let Some(gradebook) = &self.report.gradebook else {
            return String::new();
        };
        let page = Page {
            gradebook,
            marks: self.marks[author(runs[0])],
            disclosure: self.disclosure,
        };
        page.sheet(runs, self.locale).plain()
    }

    /// Writes a zip that Moodle takes as "multiple feedback files".
    pub fn write_zip(&self, students: &[Vec<&Run>], out: &mut dyn Write) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let mut names = FileNames::default();
        for runs in students {
            let text = self.text(runs);
            for name in names.in_zip(runs) {
                zip.start_file(name, zip::write::SimpleFileOptions::default())?;
                zip.write_all(text.as_bytes())?;
            }
        }
        out.write_all(&zip.finish()?.into_inner())
    }
}
