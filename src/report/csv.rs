//! A spreadsheet with a row per run.

use std::io::{self, Write};

use super::grade::{group_points, scored_groups};
use super::phrases::{reason, revisions, undecided};
use super::remarks::{Remark, remarks};
use super::sheet::localised;
use super::spreadsheet::Spreadsheet;
use super::verify;
use crate::base::model::{Kind, Marking, Report, Run, Verdict};
use crate::base::{Locale, Text, names_out_of, number};

const MAX_NAMES: usize = 20;
const MARKING_TITLES: [&str; 6] = [
    "check",
    "identical_to",
    "similar_to",
    "submitted",
    "late",
    "submitted_at",
];

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let columns = Columns {
        command: report.command,
        groups: scored_groups(&report.runs),
        sheet: Spreadsheet::new(locale),
    };
    let mut remarks = Vec::new();
    if report.command == Kind::Verify {
        remarks = columns.remark_rows(report);
    }
    let runs = report.runs.iter().map(|run| columns.row(run));
    let rows = [columns.titles()].into_iter().chain(runs).chain(remarks);
    columns.sheet.write(rows, out)
}

struct Columns<'a> {
    command: Kind,
    /// The groups that earn points, each of which has a column.
    groups: Vec<&'a str>,
    sheet: Spreadsheet,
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
                .map(|name| self.sheet.text(&format!("points:{name}"))),
        );
        titles.extend(["solution", "language", "reason"].map(String::from));
        match self.command {
            Kind::Grade => titles.extend(MARKING_TITLES.map(String::from)),
            Kind::Verify => titles.extend(["expected", "as_expected"].map(String::from)),
            Kind::Test | Kind::Submit => {}
        }
        titles
    }

    fn row(&self, run: &Run) -> Vec<String> {
        let marking = run.marking.clone().unwrap_or_else(|| Marking::of(""));
        let figure = |value| self.sheet.figure(value);
        let mut row = vec![
            self.sheet.text(&marking.student),
            self.sheet.text(&run.problem),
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
        row.push(self.sheet.text(&run.solution));
        row.push(self.sheet.text(run.language.as_deref().unwrap_or("")));
        row.push(self.sheet.text(&self.reason(run)));
        match self.command {
            Kind::Grade => row.extend(self.marking_cells(marking)),
            Kind::Verify => {
                row.push(self.sheet.text(run.expected.as_deref().unwrap_or("")));
                row.push(run.as_expected.map_or(String::new(), |met| met.to_string()));
            }
            Kind::Test | Kind::Submit => {}
        }
        row
    }

    fn marking_cells(&self, marking: Marking) -> [String; MARKING_TITLES.len()] {
        let students = |names, count| self.sheet.sentence(&names_out_of(names, count, MAX_NAMES));
        [
            self.sheet.sentence(&Text::join(marking.check, "; ")),
            students(&marking.identical_to, marking.identical_count),
            students(&marking.similar_to, marking.similar_count),
            marking.submitted.to_string(),
            marking.late.to_string(),
            self.sheet
                .text(marking.submitted_at.as_deref().unwrap_or("")),
        ]
    }

    /// For an example solution this also says how it stands with its rules.
    fn reason(&self, run: &Run) -> String {
        let mut parts = vec![reason(run, self.sheet.locale)];
        let revised = run.marking.iter().flat_map(revisions);
        parts.extend(revised.map(|text| localised(text, self.sheet.locale)));
        if self.command == Kind::Verify && !run.cases.is_empty() && run.verdict != Verdict::Je {
            let standing = undecided(run).into_iter().chain(run.notes.iter().cloned());
            parts.extend(standing.map(|text| localised(text, self.sheet.locale)));
        }
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join("; ")
    }

    /// A row for each finding that belongs to no run, so that a faulty or unverified package does
    /// not look sound. It has only a `reason` and, for a failure, `as_expected`.
    fn remark_rows(&self, report: &Report) -> Vec<Vec<String>> {
        let mut findings = remarks(report);
        findings.retain(|(kind, _)| !matches!(kind, Remark::Skipped | Remark::Method));
        findings.extend(verify::unverified(report).map(|text| (Remark::Skipped, text)));
        let titles = self.titles();
        let row = |(kind, text): (Remark, Text)| {
            let cell = |title: &String| match title.as_str() {
                "reason" => self.sheet.text(text.get(self.sheet.locale)),
                "as_expected" if kind == Remark::Failure => false.to_string(),
                _ => String::new(),
            };
            titles.iter().map(cell).collect()
        };
        findings.into_iter().map(row).collect()
    }
}
