//! A class's marks, a row per student and problem.

use super::failures::{self, Room};
use super::human::header;
use super::phrases::{author, flags, fraction, group_name, reason, score};
use super::sheet::{Sheet, Span, Tone, aligned};
use super::{by_problem, distinct};
use crate::model::{Marking, Report, Run, Verdict};
use crate::words::{Text, clip, number, say};

const MOST_GROUPS: usize = 8;

/// Shows each problem, and gives the closing line.
pub fn show(sheet: &mut Sheet, report: &Report) -> (Tone, Text) {
    for runs in by_problem(report) {
        header(sheet, &runs[0].problem, &runs);
        table(sheet, &runs);
        // Such a fault is the problem's, and so the same for every student.
        if let Some(run) = runs.iter().find(|run| run.verdict == Verdict::Je) {
            failures::judge_errors(sheet, run, Room::GLANCE);
        }
    }
    let runs: Vec<_> = report.runs.iter().collect();
    (
        if runs.iter().any(|run| is_unmarked(run)) {
            Tone::Bad
        } else {
            Tone::Strong
        },
        totals(&runs),
    )
}

fn is_unmarked(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Je | Verdict::Skip)
}

pub fn totals(runs: &[&Run]) -> Text {
    let markings = || runs.iter().filter_map(|run| run.marking.as_ref());
    let flagged = |test: fn(&Marking) -> bool| {
        Some(markings().filter(|m| test(m)).count()).filter(|n| *n > 0)
    };
    let scores: Vec<_> = runs.iter().filter_map(|run| run.score).collect();
    let mean = || number(scores.iter().sum::<f64>() / scores.len() as f64);
    let accepted = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
    let unmarked = runs.iter().filter(|run| is_unmarked(run)).count();
    let parts = [
        Some(say::summary_students(
            distinct(markings().map(|marking| &marking.student)).len(),
        )),
        Some(say::summary_accepted(accepted, runs.len())),
        (!scores.is_empty()).then(|| say::summary_mean(mean())),
        flagged(|marking| !marking.check.is_empty()).map(say::summary_to_check),
        flagged(|marking| !marking.identical_to.is_empty()).map(say::summary_identical),
        (unmarked > 0).then(|| say::summary_unmarked(unmarked)),
    ];
    Text::join(parts.into_iter().flatten(), ", ")
}

/// The groups that earn points.
pub fn scored_groups<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<&'a str> {
    let groups = runs.into_iter().flat_map(|run| &run.groups);
    distinct(
        groups
            .filter(|group| group.score.is_some())
            .map(|group| &group.name),
    )
}

pub fn group_points(run: &Run, name: &str) -> Option<Text> {
    if run.verdict == Verdict::Ce {
        // It has no groups of its own, and earns nothing in any of its problem's.
        let group = run
            .setup
            .scoring
            .as_ref()?
            .path_to(&format!("{name}/"))
            .last()?;
        return run.score.filter(|_| group.name == name).map(number);
    }
    run.groups
        .iter()
        .find(|group| group.name == name)?
        .score
        .map(number)
}

fn table(sheet: &mut Sheet, runs: &[&Run]) {
    let groups =
        Some(scored_groups(runs.iter().copied())).filter(|groups| groups.len() <= MOST_GROUPS);
    let groups = groups.unwrap_or_default();
    let titles = [
        say::label_student(),
        say::label_verdict(),
        say::label_passed(),
        say::label_score(),
    ];
    let titles = titles
        .into_iter()
        .chain(groups.iter().map(|name| group_name(name)));
    let titles = titles.chain([say::label_file(), say::label_reason()]);
    let mut rows = vec![titles.map(|title| sheet.span(Tone::Dim, title)).collect()];
    for run in runs {
        let figure =
            |text: Option<Text>| sheet.span(Tone::Plain, text.unwrap_or(Text::verbatim("-")));
        let mut row = vec![
            Span::new(Tone::Strong, author(run)),
            Span::verdict(run.verdict),
            Span::new(Tone::Plain, &fraction(run.passed, run.total)),
            figure(score(run.score, None)),
        ];
        row.extend(groups.iter().map(|name| figure(group_points(run, name))));
        row.push(Span::new(Tone::Plain, &run.solution));
        row.push(Span::new(
            Tone::Plain,
            &clip(&reason(run, sheet.locale), 100),
        ));
        rows.push(row);
    }
    let markings = [None]
        .into_iter()
        .chain(runs.iter().map(|run| run.marking.as_ref()));
    for (line, marking) in aligned(2..4 + groups.len(), rows).into_iter().zip(markings) {
        sheet.line(2, line);
        for flag in marking.into_iter().flat_map(flags) {
            sheet.line(4, [sheet.span(Tone::Warn, say::check_line(flag))]);
        }
    }
}
