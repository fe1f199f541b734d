//! A class's marks, a row per student and problem.

use super::failures::{self, ReportBudget};
use super::grouping::{by_problem, distinct};
use super::phrases::{
    author, cause, flags, fraction, group_name, has_no_program, lateness, outcome, score, status,
};
use super::run::header;
use super::sheet::{Sheet, Span, Tone, aligned};
use crate::base::model::{Gradebook, Marking, Report, Run, Verdict};
use crate::base::{Text, clip, number, say};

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
    match &report.gradebook {
        Some(gradebook) if totals_say_more(gradebook, &report.runs) => {
            totals_table(sheet, gradebook);
            let totals = gradebook.students.iter().filter_map(|row| row.total);
            (
                tone,
                counts(&runs, mean(totals).map(say::summary_mean_total)),
            )
        }
        _ => (tone, totals(&runs)),
    }
}

/// Whether the totals say more than the table of a lone problem has said.
fn totals_say_more(gradebook: &Gradebook, runs: &[Run]) -> bool {
    let is_rescaled = |run: &Run| run.max_score != Some(gradebook.scale);
    gradebook.problems.len() > 1
        || runs.iter().any(is_rescaled)
        || gradebook.students.iter().any(|row| !row.submitted)
}

fn totals_table(sheet: &mut Sheet, gradebook: &Gradebook) {
    let problems = &gradebook.problems;
    let mut heading = vec![say::totals_out_of(number(gradebook.scale))];
    if gradebook.is_weighted() {
        let weights = problems.iter().map(|one| number(one.weight));
        heading.push(say::totals_weighted(Text::join(weights, " : ")));
    }
    sheet.blank();
    sheet.text(0, Tone::Strong, Text::join(heading, ", "));
    let mut titles = vec![say::label_student()];
    titles.extend(problems.iter().map(|one| Text::verbatim(&one.name)));
    titles.push(say::label_weighted_total());
    let figure =
        |tone, mark: Option<f64>| sheet.span(tone, mark.map_or(Text::verbatim("-"), number));
    let mut rows = vec![sheet.titles(titles)];
    for marks in &gradebook.students {
        let mut row = vec![Span::new(Tone::Strong, &marks.student)];
        row.extend(marks.marks.iter().map(|mark| figure(Tone::Plain, *mark)));
        row.push(figure(Tone::Strong, marks.total));
        row.push(sheet.span(Tone::Warn, status(marks)));
        rows.push(row);
    }
    sheet.table(2, 1..problems.len() + 2, rows);
}

fn is_unmarked(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Je | Verdict::Skip)
}

pub fn totals(runs: &[&Run]) -> Text {
    let scores = runs.iter().filter_map(|run| run.score);
    counts(runs, mean(scores).map(say::summary_mean))
}

fn mean(values: impl Iterator<Item = f64>) -> Option<Text> {
    let values = Vec::from_iter(values);
    (!values.is_empty()).then(|| number(values.iter().sum::<f64>() / values.len() as f64))
}

fn counts(runs: &[&Run], mean: Option<Text>) -> Text {
    let markings = || runs.iter().filter_map(|run| run.marking.as_ref());
    let count = |test: fn(&Marking) -> bool| markings().filter(|marking| test(marking)).count();
    let to_check = count(|marking| !marking.check.is_empty());
    let identical = count(|marking| !marking.identical_to.is_empty());
    let similar = count(|marking| !marking.similar_to.is_empty());
    let unsent = count(|marking| !marking.submitted);
    let late = markings().filter(|marking| marking.late);
    let late = distinct(late.map(|marking| &marking.student)).len();
    let students = distinct(markings().map(|marking| &marking.student)).len();

    let accepted = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
    let unmarked = runs.iter().filter(|run| is_unmarked(run)).count();
    let parts = [
        Some(say::summary_students(students)),
        Some(say::summary_accepted(accepted, runs.len())),
        mean,
        (unsent > 0).then(|| say::summary_unsent(unsent)),
        (late > 0).then(|| say::summary_late(late)),
        (to_check > 0).then(|| say::summary_to_check(to_check)),
        (identical > 0).then(|| say::summary_identical(identical)),
        (similar > 0).then(|| say::summary_similar(similar)),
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
    if scoring.innermost(&format!("{name}/")).name != name {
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
        if let Some(late) = run.marking.as_ref().and_then(lateness) {
            sheet.line(4, [sheet.span(Tone::Warn, late)]);
        }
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
    sheet.titles(titles)
}

fn row(sheet: &Sheet, run: &Run, groups: &[&str]) -> Vec<Span> {
    let figure = |text: Option<Text>| sheet.span(Tone::Plain, text.unwrap_or(Text::verbatim("-")));
    let verdict = if has_no_program(run) {
        sheet.span(Tone::Warn, outcome(run))
    } else {
        Span::verdict(run.verdict)
    };
    let mut row = vec![
        Span::new(Tone::Strong, author(run)),
        verdict,
        Span::new(Tone::Plain, &fraction(run.passed, run.total)),
        figure(score(run.score, None)),
    ];
    row.extend(groups.iter().map(|name| figure(group_points(run, name))));
    row.push(Span::new(Tone::Plain, &run.solution));
    row.push(sheet.span(Tone::Plain, clip(&cause(run, sheet.locale), 100)));
    row
}
