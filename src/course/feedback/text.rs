//! What one student is told.

use super::Disclosure;
use crate::base::model::{Gradebook, Run, StudentMarks, Verdict};
use crate::base::{Locale, Text, say, some_names};
use crate::report::diff::DiffBudget;
use crate::report::grouping::group_by;
use crate::report::phrases::{outcome, revisions, score};
use crate::report::sheet::{Sheet, Span, Tone};
use crate::report::{evidence, failures, hints, trace};

const MOST_NAMED: usize = 10;

pub struct Page<'a> {
    pub gradebook: &'a Gradebook,
    pub marks: &'a StudentMarks,
    pub disclosure: Disclosure,
}

impl Page<'_> {
    pub fn sheet(&self, runs: &[&Run], locale: Locale) -> Sheet {
        let mut sheet = Sheet::new(locale);
        for heading in self
            .gradebook
            .rules
            .title
            .iter()
            .chain([&self.marks.student])
        {
            sheet.line(0, [Span::new(Tone::Strong, heading)]);
        }
        if let Some(total) = self.on_scale(self.marks.total) {
            sheet.text(0, Tone::Plain, say::your_total(total));
        }
        sheet.blank();
        for run in runs {
            self.show_mark(&mut sheet, run);
            let start = sheet.line_count();
            self.show_failures(&mut sheet, run);
            if sheet.line_count() > start {
                sheet.blank();
            }
        }
        let mut cases = runs.iter().flat_map(|run| &run.cases);
        if cases.any(|case| case.verdict.is_rejection() && !self.disclosure.shows(&case.name)) {
            sheet.text(0, Tone::Plain, say::only_samples_shown());
        }
        sheet
    }

    fn on_scale(&self, mark: Option<f64>) -> Option<Text> {
        score(mark, Some(self.gradebook.scale))
    }

    fn show_mark(&self, sheet: &mut Sheet, run: &Run) {
        let Some(marking) = &run.marking else { return };
        let mut problems = self.gradebook.problems.iter();
        let position = problems.position(|problem| problem.name == run.problem);
        let mark = self.on_scale(position.and_then(|at| self.marks.marks[at]));
        let passed = (!run.cases.is_empty()).then(|| say::summary_passed(run.passed, run.total));
        let facts = Text::join(
            [mark, Some(outcome(run)), passed].into_iter().flatten(),
            ", ",
        );
        let file =
            (!run.solution.is_empty()).then(|| Text::verbatim(format!("({})", run.solution)));
        let line = Text::join([Text::verbatim(&run.problem), facts], ": ").then(file);
        sheet.line(0, [sheet.span(Tone::Plain, line)]);
        for remark in revisions(marking).iter().chain(&marking.student_notes) {
            sheet.text(2, Tone::Plain, remark);
        }
    }

    fn show_failures(&self, sheet: &mut Sheet, run: &Run) {
        let run = &self.disclosure.of(run);
        hints::show(sheet, &run.hints);
        trace::show(
            sheet,
            run.cases
                .iter()
                .filter(|case| self.disclosure.shows(&case.name)),
        );
        if let (Verdict::Ce, Some(message)) = (run.verdict, &run.message.0) {
            sheet.blank();
            evidence::run_message(sheet, message);
        }
        let rejected = run.cases.iter().filter(|case| case.verdict.is_rejection());
        let (shown, hidden): (Vec<_>, Vec<_>) =
            rejected.partition(|case| self.disclosure.shows(&case.name));
        for case in shown {
            sheet.blank();
            failures::heading(sheet, case);
            evidence::show(sheet, case, DiffBudget::ALL);
        }
        for kind in group_by(hidden, |case| &case.message.0) {
            sheet.blank();
            failures::heading(sheet, kind[0]);
            let others = Vec::from_iter(kind[1..].iter().map(|case| &case.name));
            let alike = say::failing_alike(others.len(), some_names(&others, MOST_NAMED));
            let alike = (!others.is_empty()).then_some(alike);
            for line in kind[0].message.0.iter().chain(&alike) {
                sheet.text(2, Tone::Plain, line);
            }
        }
    }
}
