//! The report for a person at a terminal.

use super::remarks::{self, Remark};
use super::sheet::{Sheet, Tone};
use super::{grade, short, verify};
use crate::base::model::{Kind, Report, Run, Verdict};
use crate::base::{Locale, Text, say};

const MAX_FAILURES: usize = 20;

pub fn sheet(report: &Report, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    let totals = match report.command {
        Kind::Test | Kind::Submit => show_runs(&mut sheet, report),
        Kind::Verify => Some(verify::show(&mut sheet, report)),
        Kind::Grade => Some(grade::show(&mut sheet, report)),
    };
    let mut closing = remarks(report, MAX_FAILURES);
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
    sheet.columns = columns();
    for run in &report.runs {
        short::show(sheet, run);
    }
    (report.runs.len() > 1).then(|| totals(&report.runs))
}

/// The terminal's width, within what is easy to read.
fn columns() -> usize {
    let size = rustix::termios::tcgetwinsize(std::io::stdout()).ok();
    size.map(|it| usize::from(it.ws_col))
        .filter(|it| *it > 0)
        .map_or(100, |it| it.clamp(40, 120))
}

fn totals(runs: &[Run]) -> (Tone, Text) {
    let count = |verdict| runs.iter().filter(|run| run.verdict == verdict).count();
    let passed = count(Verdict::Ac);
    let not_judged = count(Verdict::Skip);
    let mut line = say::problems_passed(passed, runs.len() - not_judged);
    if runs
        .iter()
        .any(|run| run.verdict == Verdict::Ac && !run.complete)
    {
        line = line.then(say::on_cases_judged());
    }
    if not_judged > 0 {
        line = Text::join([line, say::summary_not_judged(not_judged)], ", ");
    }
    let tone = if passed + not_judged < runs.len() {
        Tone::Bad
    } else if not_judged > 0 {
        Tone::Warn
    } else {
        Tone::Good
    };
    (tone, line)
}

/// The remarks on the report as a whole, which name at most `limit` failures.
pub fn remarks(report: &Report, limit: usize) -> Vec<(Tone, Text)> {
    let all = remarks::remarks(report);
    let failures = all
        .iter()
        .filter(|(kind, _)| *kind == Remark::Failure)
        .count();
    let line = |(kind, text)| match kind {
        Remark::Failure | Remark::Error => (Tone::Bad, text),
        Remark::Skipped | Remark::Method => (Tone::Plain, text),
        Remark::Interrupted => (Tone::Warn, text),
    };
    let mut lines: Vec<_> = all.into_iter().map(line).collect();
    if failures > limit {
        let left_out = (Tone::Dim, say::lines_left_out(failures - limit));
        lines.splice(limit..failures, [left_out]);
    }
    lines
}
