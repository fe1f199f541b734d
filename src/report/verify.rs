//! Example solutions against groups of cases, for the author of a problem.

use super::failures::{self, Room};
use super::human::{group_verdict, header, notes};
use super::phrases::{group_name, score, unmet_expectation};
use super::sheet::{Sheet, Span, Tone};
use super::{by_problem, distinct};
use crate::model::{Report, Run, Verdict, seconds};
use crate::words::{Text, say};

/// More columns than this would not fit a terminal.
const MOST_GROUPS: usize = 14;

/// Shows each problem, and gives the closing line.
pub fn show(sheet: &mut Sheet, report: &Report) -> (Tone, Text) {
    for runs in by_problem(report) {
        header(sheet, &runs[0].problem, &runs);
        table(sheet, &runs);
        slowest_accepted(sheet, &runs);
        runs.iter()
            .filter(|run| is_amiss(run))
            .for_each(|run| explain(sheet, run));
    }
    let met = report
        .runs
        .iter()
        .filter(|run| run.as_expected == Some(true))
        .count();
    let (invalid, skipped) = (report.invalid.len(), report.skipped.len());
    let parts = [
        Some(say::solutions_as_expected(
            met,
            report.runs.iter().filter_map(|run| run.as_expected).count(),
        )),
        (invalid > 0).then(|| say::summary_invalid(invalid)),
        (skipped > 0).then(|| say::summary_skipped(skipped)),
    ];
    let tone = if invalid > 0 || report.runs.iter().any(is_amiss) {
        Tone::Bad
    } else {
        Tone::Good
    };
    (tone, Text::join(parts.into_iter().flatten(), ", "))
}

fn is_amiss(run: &Run) -> bool {
    run.as_expected == Some(false) || run.verdict == Verdict::Je
}

fn table(sheet: &mut Sheet, runs: &[&Run]) {
    let mut groups = distinct(
        runs.iter()
            .flat_map(|run| &run.groups)
            .map(|group| &group.name),
    );
    let crowded = groups.len() > MOST_GROUPS;
    groups.truncate(MOST_GROUPS);
    let scored = runs
        .iter()
        .any(|run| run.setup.scored && run.setup.scoring.is_some());
    let ellipsis = || crowded.then(|| Text::verbatim("…"));
    let titles = [say::label_solution()]
        .into_iter()
        .chain(groups.iter().map(|name| group_name(name)));
    let titles = titles
        .chain(ellipsis())
        .chain([say::label_verdict(), say::label_expected()]);
    let titles = titles
        .chain(scored.then(say::label_score))
        .chain([say::label_slowest()]);
    let mut rows = vec![
        titles
            .map(|title| sheet.span(Tone::Dim, title))
            .collect::<Vec<_>>(),
    ];
    let figures = rows[0].len() - 1 - usize::from(scored)..rows[0].len();
    for run in runs {
        let cell = |name: &&str| {
            let group = run.groups.iter().find(|group| group.name == *name);
            match group.map_or(Verdict::Skip, |group| group_verdict(run, group)) {
                Verdict::Skip => Span::new(Tone::Dim, "-"),
                Verdict::Ac => Span::new(Tone::Dim, "AC"),
                failure => sheet.span(Tone::Plain, failure),
            }
        };
        let mut row = vec![Span::new(Tone::Plain, &run.solution)];
        row.extend(
            groups
                .iter()
                .map(cell)
                .chain(ellipsis().map(|text| sheet.span(Tone::Dim, text))),
        );
        row.push(sheet.span(
            if is_amiss(run) { Tone::Bad } else { Tone::Good },
            run.verdict,
        ));
        row.push(Span::new(
            Tone::Plain,
            run.expected.as_deref().unwrap_or("-"),
        ));
        row.extend(
            scored.then(|| sheet.span(Tone::Plain, score(run.score, None).unwrap_or_default())),
        );
        let slowest = (!run.cases.is_empty()).then(|| seconds(run.slowest()));
        row.push(sheet.span(Tone::Plain, slowest.unwrap_or_default()));
        row.extend(is_amiss(run).then(|| sheet.span(Tone::Bad, say::label_unexpected())));
        rows.push(row);
    }
    sheet.table(2, figures, rows);
}

fn slowest_accepted(sheet: &mut Sheet, runs: &[&Run]) {
    let accepted = runs
        .iter()
        .filter(|run| run.verdict == Verdict::Ac && !is_amiss(run));
    if let Some(run) = accepted.max_by_key(|run| run.slowest()) {
        let (time, limit) = (run.slowest(), run.setup.time);
        let share = (100.0 * time.div_duration_f64(limit)).round();
        sheet.blank();
        sheet.text(
            2,
            Tone::Plain,
            say::slowest_accepted(seconds(time), &run.solution, seconds(limit), share),
        );
    }
}

fn explain(sheet: &mut Sheet, run: &Run) {
    let what = unmet_expectation(run).unwrap_or_else(|| run.verdict.meaning());
    sheet.blank();
    sheet.phrase(
        0,
        [
            sheet.span(Tone::Bad, format!("{}:", run.solution)),
            sheet.span(Tone::Plain, what),
        ],
    );
    notes(sheet, 2, run);
    failures::show(sheet, run, Room::GLANCE);
}
