//! A row per run, as Excel and LibreOffice expect it in each locale.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::grade::{group_points, scored_groups};
use super::phrases::reason;
use super::sheet::{localised, one_line};
use crate::model::{Kind, Report, Run};
use crate::words::{Locale, Text, number, some_names};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const MAX_NAMES: usize = 20;

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let columns = Columns {
        command: report.command,
        groups: scored_groups(&report.runs),
        locale,
    };
    let mut table = WriterBuilder::new()
        .delimiter(if locale == Locale::Pt { b';' } else { b',' })
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    table.write_record(columns.titles())?;
    for run in &report.runs {
        table.write_record(columns.row(run))?;
    }
    out.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}

struct Columns<'a> {
    command: Kind,
    /// The groups that earn points, each of which has a column.
    groups: Vec<&'a str>,
    locale: Locale,
}

impl Columns<'_> {
    fn titles(&self) -> Vec<String> {
        let first = [
            "student",
            "problem",
            "verdict",
            "passed",
            "total",
            "score",
            "max_score",
        ];
        let mut titles = Vec::from(first.map(String::from));
        titles.extend(
            self.groups
                .iter()
                .map(|name| self.text(&format!("points:{name}"))),
        );
        titles.extend(["solution", "language", "reason"].map(String::from));
        match self.command {
            Kind::Grade => titles.extend(["check", "identical_to"].map(String::from)),
            Kind::Verify => titles.extend(["expected", "as_expected"].map(String::from)),
            Kind::Test | Kind::Submit => {}
        }
        titles
    }

    fn row(&self, run: &Run) -> Vec<String> {
        let marking = run.marking.clone().unwrap_or_default();
        let figure = |value: Option<Text>| localised(value.unwrap_or_default(), self.locale);
        let mut row = vec![
            self.text(&marking.student),
            self.text(&run.problem),
            run.verdict.to_string(),
            run.passed.to_string(),
            run.total.to_string(),
            figure(run.score.map(number)),
            figure(run.max_score.map(number)),
        ];
        row.extend(
            self.groups
                .iter()
                .map(|name| figure(group_points(run, name))),
        );
        row.push(self.text(&run.solution));
        row.push(self.text(run.language.as_deref().unwrap_or("")));
        row.push(self.text(&reason(run, self.locale)));
        match self.command {
            Kind::Grade => {
                row.push(self.text(Text::join(marking.check, "; ").get(self.locale)));
                row.push(self.text(some_names(&marking.identical_to, MAX_NAMES).get(self.locale)));
            }
            Kind::Verify => {
                row.push(self.text(run.expected.as_deref().unwrap_or("")));
                row.push(run.as_expected.map_or(String::new(), |met| met.to_string()));
            }
            Kind::Test | Kind::Submit => {}
        }
        row
    }

    /// A cell that no spreadsheet takes for a formula, even one that splits cells at the other
    /// locale's delimiter.
    fn text(&self, words: &str) -> String {
        let other_delimiter = if self.locale == Locale::Pt { ',' } else { ';' };
        let mut cell = String::new();
        for piece in one_line(words).split_inclusive(other_delimiter) {
            // A later piece that starts with a space, as in "1, -2", is text already.
            let is_text = !cell.is_empty() && piece.starts_with(' ');
            let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
            if !is_text && start.starts_with(FORMULA_STARTS) {
                cell.push('\'');
            }
            cell += piece;
        }
        cell
    }
}
