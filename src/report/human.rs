//! The report for a person at a terminal.

use super::failures::{self, Room};
use super::phrases::{figures, fraction, group_name, score, terms};
use super::sheet::{Sheet, Span, Tone};
use super::{grade, verify};
use crate::model::{GroupResult, Kind, Report, Run, Verdict, group_of, is_within};
use crate::words::{Locale, Text, say};

const MOST_GROUPS: usize = 16;
const MOST_REMARKS: usize = 20;

pub fn sheet(report: &Report, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    let totals = match report.command {
        Kind::Test | Kind::Submit => {
            report
                .runs
                .iter()
                .for_each(|run| whole_run(&mut sheet, run, Room::SCREEN));
            let passed = report
                .runs
                .iter()
                .filter(|run| run.verdict == Verdict::Ac)
                .count();
            let tone = if passed == report.runs.len() {
                Tone::Good
            } else {
                Tone::Bad
            };
            (report.runs.len() > 1).then(|| (tone, say::problems_passed(passed, report.runs.len())))
        }
        Kind::Verify => Some(verify::show(&mut sheet, report)),
        Kind::Grade => Some(grade::show(&mut sheet, report)),
    };
    let mut closing = remarks(report, MOST_REMARKS);
    closing.extend(totals);
    if !closing.is_empty() {
        sheet.blank();
    }
    closing
        .into_iter()
        .for_each(|(tone, text)| sheet.text(0, tone, text));
    sheet
}

/// What holds for the report as a whole, with at most `limit` invalid inputs.
pub fn remarks(report: &Report, limit: usize) -> Vec<(Tone, Text)> {
    let invalid = report
        .invalid
        .iter()
        .take(limit)
        .map(|text| (Tone::Bad, say::invalid_line(text)));
    let more = report.invalid.len().saturating_sub(limit);
    let more = (more > 0).then(|| (Tone::Dim, say::lines_left_out(more)));
    let skipped = report
        .skipped
        .iter()
        .map(|text| (Tone::Plain, say::skipped_line(text)));
    let shard = report
        .shard
        .iter()
        .map(|shard| (Tone::Plain, say::part_of_work(shard.index, shard.count)));
    let interrupted = report
        .interrupted
        .then(|| (Tone::Warn, say::report_interrupted()));
    invalid
        .chain(more)
        .chain(skipped)
        .chain(shard)
        .chain(interrupted)
        .collect()
}

pub fn whole_run(sheet: &mut Sheet, run: &Run, room: Room) {
    let language = run
        .language
        .as_ref()
        .map(|language| format!(" ({language})"))
        .unwrap_or_default();
    header(
        sheet,
        &format!("{}: {}{language}", run.problem, run.solution),
        &[run],
    );
    groups(sheet, run);
    failures::show(sheet, run, room);
    sheet.blank();
    notes(sheet, 0, run);
    summary(sheet, run);
}

pub fn header(sheet: &mut Sheet, title: &str, runs: &[&Run]) {
    sheet.blank();
    sheet.line(0, [Span::new(Tone::Strong, title)]);
    let row = |(label, value)| vec![sheet.span(Tone::Dim, label), sheet.span(Tone::Plain, value)];
    let rows = terms(runs).into_iter().map(row).collect();
    sheet.table(2, 0..0, rows);
    sheet.blank();
}

pub fn notes(sheet: &mut Sheet, indent: usize, run: &Run) {
    run.notes
        .iter()
        .for_each(|note| sheet.text(indent, Tone::Plain, say::note_line(note)));
}

pub fn summary(sheet: &mut Sheet, run: &Run) {
    let verdict = Text::verbatim(run.verdict).then(run.verdict.meaning());
    let figures = Text::join([Text::default(), figures(run)], ": ");
    sheet.line(
        0,
        [
            sheet.span(Tone::of(run.verdict), verdict),
            sheet.span(Tone::Plain, figures),
        ],
    );
}

/// The verdict of a group's first failing case.
pub fn group_verdict(run: &Run, group: &GroupResult) -> Verdict {
    let holds = |name| match group.name.as_str() {
        "" => group_of(name).is_empty(),
        outer => is_within(name, outer),
    };
    if group.total > 0 && group.passed == group.total {
        return Verdict::Ac;
    }
    let failure = run
        .cases
        .iter()
        .find(|case| case.verdict.is_failure() && holds(&case.name));
    failure.map_or(Verdict::Skip, |case| case.verdict)
}

pub fn groups(sheet: &mut Sheet, run: &Run) {
    if run.cases.is_empty() || matches!(&run.groups[..], [only] if only.name.is_empty()) {
        return;
    }
    // Where not all fit, those with failures come first.
    let mut groups: Vec<_> = run.groups.iter().collect();
    if groups.len() > MOST_GROUPS {
        groups.sort_by_key(|group| group.passed == group.total);
    }
    let rest = groups.split_off(groups.len().min(MOST_GROUPS));
    let row = |group: &GroupResult| {
        let points = score(group.score, group.max_score).map(say::points_earned);
        vec![
            sheet.span(Tone::Plain, group_name(&group.name)),
            sheet.span(Tone::Plain, fraction(group.passed, group.total)),
            Span::verdict(group_verdict(run, group)),
            sheet.span(Tone::Plain, points.unwrap_or_default()),
        ]
    };
    let rows = groups.into_iter().map(row).collect();
    sheet.table(2, 1..2, rows);
    if !rest.is_empty() {
        let failing = rest
            .iter()
            .filter(|group| group.passed < group.total)
            .count();
        sheet.text(2, Tone::Dim, say::groups_left_out(rest.len(), failing));
    }
}
