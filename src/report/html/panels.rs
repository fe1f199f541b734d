//! The panels that open when a cell of the grid is clicked.

use std::collections::HashMap;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Error, Value, context};

use crate::base::model::{CaseResult, Run};
use crate::base::{Locale, Text, say};
use crate::report::diff::DiffBudget;
use crate::report::failures::{self, ReportBudget};
use crate::report::phrases::case_reason;
use crate::report::sheet::{Sheet, Span, Tone};
use crate::report::{evidence, run};

/// Once the panels have this many bytes, only a run's first failure of each kind keeps evidence.
const MAX_BYTES: usize = 8 << 20;

/// Whether a run has failed an earlier case in the same way.
pub enum Occurrence {
    First,
    Repeat,
}

/// A sheet as HTML, for an element of the class `panel`.
pub fn panel(sheet: &Sheet) -> Result<String, Error> {
    static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
        let mut templates = Environment::new();
        templates
            .add_template("panel.html", include_str!("panel.html"))
            .expect("every test of a page reads it");
        templates
    });
    TEMPLATES
        .get_template("panel.html")?
        .render(context!(sheet => Serde(sheet)))
}

pub struct Panels {
    locale: Locale,
    /// The number of each panel by its HTML, so that students who fail a case alike share one.
    numbers: HashMap<String, usize>,
    bytes: usize,
}

impl Panels {
    pub fn new(locale: Locale) -> Self {
        Self {
            locale,
            numbers: HashMap::new(),
            bytes: 0,
        }
    }

    /// Adds the panel of a failing case, and returns its number.
    pub fn add_case(&mut self, case: &CaseResult, occurrence: Occurrence) -> Result<usize, Error> {
        let mut sheet = Sheet::for_page(self.locale);
        failures::heading(&mut sheet, case);
        match occurrence {
            _ if self.bytes < MAX_BYTES => evidence::show(&mut sheet, case, DiffBudget::ALL),
            Occurrence::First => evidence::show(&mut sheet, case, DiffBudget::FIRST_HUNKS),
            Occurrence::Repeat => {
                sheet.text(2, Tone::Plain, case_reason(case, self.locale));
                evidence::file(&mut sheet, case);
            }
        }
        self.add(&sheet)
    }

    /// Adds the panel of a whole run, and returns its number.
    pub fn add_run(&mut self, run: &Run, flags: &[Text]) -> Result<usize, Error> {
        let mut sheet = Sheet::for_page(self.locale);
        sheet.line(0, [Span::new(Tone::Strong, &run.solution)]);
        run::summary(&mut sheet, run);
        for flag in flags {
            sheet.text(0, Tone::Warn, say::check_line(flag));
        }
        run::notes(&mut sheet, 0, run);
        sheet.blank();
        run::groups(&mut sheet, run);
        failures::show(&mut sheet, run, ReportBudget::BRIEF.without_rerun_command());
        self.add(&sheet)
    }

    fn add(&mut self, sheet: &Sheet) -> Result<usize, Error> {
        let html = panel(sheet)?;
        let next = self.numbers.len();
        Ok(*self.numbers.entry(html).or_insert_with_key(|html| {
            self.bytes += html.len();
            next
        }))
    }

    /// The HTML of all panels, in the order of their numbers.
    pub fn into_html(self) -> Vec<Value> {
        let mut panels: Vec<_> = self.numbers.into_iter().collect();
        panels.sort_by_key(|(_, number)| *number);
        let html = panels.into_iter().map(|(html, _)| html);
        html.map(Value::from_safe_string).collect()
    }
}
