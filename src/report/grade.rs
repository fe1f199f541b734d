//! A class's marks, a row per student and problem.

use super::failures::{self, ReportBudget};
use super::grouping::{by_problem, distinct};
use super::phrases::{author, flags, fraction, group_name, reason, score};
use super::run::header;
use super::sheet::{Sheet, Span, Tone, aligned};
use crate::model::{Marking, Report, Run, Verdict};
use crate::words::{Text, clip, number, say};

/// With more scored groups than this, the table has no column for any.
const MAX_GROUPS: usize = 8;

/// Shows each problem, and returns the closing line.
pub fn show(sheet: &mut Sheet, report: &Report) -> (Tone, Text) {
    for runs in by_problem(report) {
        header(sheet, &runs[0].problem, &runs);
        table(sheet, &runs);
        // A judge error is the problem's fault, so one student's stands for all.
        if let Some(run) = runs.iter().find(|run| run.verdict == Verdict::Je) {
            failures::judge_errors(sheet, run, ReportBudget::BRIEF);
        }
    }
    let runs: Vec<_> = report.runs.iter().collect();
    let all_marked = !report.runs.iter().any(is_unmarked);
    let tone = if all_marked { Tone::Strong } else { Tone::Bad };
    (tone, totals(&runs))
}

fn is_unmarked(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Je | Verdict::Skip)
}

pub fn totals(runs: &[&Run]) -> Text {
    let markings = || runs.iter().filter_map(|run| run.marking.as_ref());
    let count = |test: fn(&Marking) -> bool| markings().filter(|marking| test(marking)).count();
    let to_check = count(|marking| !marking.check.is_empty());
    let identical = count(|marking| !marking.identical_to.is_empty());
    let students = distinct(markings().map(|marking| &marking.student)).len();
    let scores: Vec<_> = runs.iter().filter_map(|run| run.score).collect();
    let mean = || number(scores.iter().sum::<f64>() / scores.len() as f64);
    let accepted = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
    let unmarked = runs.iter().filter(|run| is_unmarked(run)).count();
    let parts = [
        Some(say::summary_students(students)),
        Some(say::summary_accepted(accepted, runs.len())),
        (!scores.is_empty()).then(|| say::summary_mean(mean())),
        (to_check > 0).then(|| say::summary_to_check(to_check)),
        (identical > 0).then(|| say::summary_identical(identical)),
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
    if run.verdict != Verdict::Ce {
        let group = run.groups.iter().find(|group| group.name == name)?;
        return group.score.map(number);
    }
    // A run that did not compile has no groups, and earns nothing in any of its problem's.
    let scoring = run.setup.scoring.as_ref()?;
    if scoring.path_to(&format!("{name}/")).last()?.name != name {
        return None;
    }
    run.score.map(number)
}

fn table(sheet: &mut Sheet, runs: &[&Run]) {
    let mut groups = scored_groups(runs.iter().copied());
    if groups.len() > MAX_GROUPS {
        groups.clear();
    }
    let mut rows = vec![titles(sheet, &groups)];
    rows.extend(runs.iter().map(|run| row(sheet, run, &groups)));
    let mut lines = aligned(2..4 + groups.len(), rows).into_iter();
    sheet.line(2, lines.next().unwrap_or_default());
    for (line, run) in lines.zip(runs) {
        sheet.line(2, line);
        for flag in run.marking.iter().flat_map(flags) {
            sheet.line(4, [sheet.span(Tone::Warn, say::check_line(flag))]);
        }
    }
}

fn titles(sheet: &Sheet, groups: &[&str]) -> Vec<Span> {
    let mut titles = vec![
        say::label_student(),
        say::label_verdict(),
        say::label_passed(),
        say::label_score(),
    ];
    titles.extend(groups.iter().map(|name| group_name(name)));
    titles.extend([say::label_file(), say::label_reason()]);
    Vec::from_iter(titles.iter().map(|title| sheet.span(Tone::Dim, title)))
}

fn row(sheet: &Sheet, run: &Run, groups: &[&str]) -> Vec<Span> {
    let figure = |text: Option<Text>| sheet.span(Tone::Plain, text.unwrap_or(Text::verbatim("-")));
    let mut row = vec![
        Span::new(Tone::Strong, author(run)),
        Span::verdict(run.verdict),
        Span::new(Tone::Plain, &fraction(run.passed, run.total)),
        figure(score(run.score, None)),
    ];
    row.extend(groups.iter().map(|name| figure(group_points(run, name))));
    row.push(Span::new(Tone::Plain, &run.solution));
    row.push(sheet.span(Tone::Plain, clip(&reason(run, sheet.locale), 100)));
    row
}
