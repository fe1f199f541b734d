//! A text for each student, which gives away neither the hidden cases nor anyone else.

mod hidden;
mod names;

use std::collections::HashMap;
use std::io::{self, Cursor, Write};

use crate::base::model::{CaseResult, Cause, Message, Report, Run, is_within};
use crate::base::{Locale, say};
use crate::report::failures::ReportBudget;
use crate::report::grouping::group_by;
use crate::report::phrases::{author, score};
use crate::report::run;
use crate::report::sheet::{Sheet, Span, Tone};
pub use names::{FileNames, participant_numbers};

/// Which failing cases a student may see in detail.
#[derive(Clone, Copy)]
pub enum Disclosure {
    Samples,
    AllCases,
}

impl Disclosure {
    fn shows(self, case: &CaseResult) -> bool {
        match self {
            Self::Samples => is_within(&case.name, "sample"),
            Self::AllCases => true,
        }
    }
}

pub struct Feedback<'a> {
    pub report: &'a Report,
    pub disclosure: Disclosure,
    pub locale: Locale,
}

impl Feedback<'_> {
    /// Each student's runs and text.
    pub fn texts(&self) -> impl Iterator<Item = (Vec<&Run>, String)> {
        let gradebook = self.report.gradebook.as_ref();
        let marks = gradebook.into_iter().flat_map(|book| &book.students);
        let totals: HashMap<_, _> = marks
            .map(|marks| (marks.student.as_str(), marks.total))
            .collect();
        let students = group_by(&self.report.runs, |run| author(run));
        students.into_iter().map(move |runs| {
            let total = totals.get(author(runs[0])).copied().flatten();
            let text = self.sheet(&runs, total).plain();
            (runs, text)
        })
    }

    /// Writes a zip that Moodle takes as "multiple feedback files".
    pub fn write_zip(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let mut names = FileNames::default();
        for (runs, text) in self.texts() {
            for name in names.in_zip(&runs) {
                zip.start_file(name, zip::write::SimpleFileOptions::default())?;
                zip.write_all(text.as_bytes())?;
            }
        }
        out.write_all(&zip.finish()?.into_inner())
    }

    fn sheet(&self, runs: &[&Run], total: Option<f64>) -> Sheet {
        let mut sheet = Sheet::new(self.locale);
        sheet.line(0, [Span::new(Tone::Strong, author(runs[0]))]);
        if let Some(total) = score(total, self.report.gradebook.as_ref().map(|book| book.scale)) {
            sheet.text(0, Tone::Plain, say::your_total(total));
        }
        for run in runs {
            run::show(&mut sheet, &self.disclosed(run), ReportBudget::FILE);
        }
        let mut cases = runs.iter().flat_map(|run| &run.cases);
        if cases.any(|case| case.verdict.is_failure() && !self.disclosure.shows(case)) {
            sheet.blank();
            sheet.text(0, Tone::Plain, say::only_samples_shown());
        }
        sheet
    }

    /// Gives each case that may be shown a cause of its own, so that none is folded into another.
    /// The others get only what can be said of their kind, since a message quotes the case too.
    fn disclosed(&self, run: &Run) -> Run {
        let mut run = run.clone();
        let is_shown = |name: &String| {
            run.cases
                .iter()
                .any(|case| case.name == *name && self.disclosure.shows(case))
        };
        run.hints.retain_mut(|hint| {
            if hint.case.as_ref().is_none_or(is_shown) {
                return true;
            }
            hint.input_line = None;
            !hint.quotes_case
        });
        for case in &mut run.cases {
            if self.disclosure.shows(case) {
                case.cause = Some(Cause::Other(case.name.as_str().into()));
            } else {
                let sentence = hidden::sentence(case, &run.setup);
                case.cause = sentence
                    .as_ref()
                    .map(|words| Cause::Other(words.to_string().into()));
                case.message = Message(sentence);
                case.file = None;
                case.detail = None;
            }
        }
        run
    }
}
