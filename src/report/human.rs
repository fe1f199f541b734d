//! The report for a person at a terminal.

use super::failures::ReportBudget;
use super::sheet::{Sheet, Tone};
use super::{grade, run, verify};
use crate::model::{Kind, Report, Verdict};
use crate::words::{Locale, Text, say};

const MAX_INVALID_INPUTS: usize = 20;

pub fn sheet(report: &Report, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    let totals = match report.command {
        Kind::Test | Kind::Submit => show_runs(&mut sheet, report),
        Kind::Verify => Some(verify::show(&mut sheet, report)),
        Kind::Grade => Some(grade::show(&mut sheet, report)),
    };
    let mut closing = remarks(report, MAX_INVALID_INPUTS);
    closing.extend(totals);
    if !closing.is_empty() {
        sheet.blank();
    }
    for (tone, text) in closing {
        sheet.text(0, tone, text);
    }
    sheet
}

/// Shows each run, and returns a closing line if there are several.
fn show_runs(sheet: &mut Sheet, report: &Report) -> Option<(Tone, Text)> {
    for run in &report.runs {
        run::show(sheet, run, ReportBudget::SCREEN);
    }
    let total = report.runs.len();
    let accepted = report.runs.iter().filter(|run| run.verdict == Verdict::Ac);
    let passed = accepted.count();
    let tone = if passed == total {
        Tone::Good
    } else {
        Tone::Bad
    };
    (total > 1).then(|| (tone, say::problems_passed(passed, total)))
}

/// The remarks on the report as a whole, which name at most `limit` invalid inputs.
pub fn remarks(report: &Report, limit: usize) -> Vec<(Tone, Text)> {
    let mut remarks = Vec::new();
    for why in report.invalid.iter().take(limit) {
        remarks.push((Tone::Bad, say::invalid_line(why)));
    }
    if report.invalid.len() > limit {
        remarks.push((Tone::Dim, say::lines_left_out(report.invalid.len() - limit)));
    }
    for why in &report.skipped {
        remarks.push((Tone::Plain, say::skipped_line(why)));
    }
    if let Some(shard) = &report.shard {
        remarks.push((Tone::Plain, say::part_of_work(shard.index, shard.count)));
    }
    if report.interrupted {
        remarks.push((Tone::Warn, say::report_interrupted()));
    }
    remarks
}
