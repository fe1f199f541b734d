//! A class's marks: the rows for the teacher, what the class got wrong, and a row for each student.

use std::collections::HashMap;

use super::failures::{self, ReportBudget};
use super::grouping::{by_problem, distinct, group_by};
use super::phrases::{
    author, cause, flags, fraction, group_name, lacks_verdict, lateness, outcome, revisions, score,
    status, terms,
};
use super::run::header;
use super::sheet::{Sheet, Span, Tone, aligned};
use crate::base::model::{
    Confinement, Gradebook, Marking, Mistake, Report, Run, StudentMarks, Verdict,
};
use crate::base::{Text, clip, number, say, some_names};

/// The terminal shows this many of a problem's causes, of its groups, and of the students in each.
const MOST_CAUSES: usize = 3;
const MOST_GROUPS: usize = 2;
const MOST_NAMES: usize = 4;
const REMARK_WIDTH: usize = 100;
/// With more scored groups than this, the table has no column for any.
const MAX_GROUPS: usize = 8;

/// Returns the closing line.
pub fn show(sheet: &mut Sheet, report: &Report) -> (Tone, Text) {
    let gradebook = report.gradebook.as_ref();
    if let Some(title) = gradebook.and_then(|book| book.rules.title.as_ref()) {
        sheet.line(0, [Span::new(Tone::Strong, title)]);
    }
    show_for_teacher(sheet, report);
    let problems = by_problem(report);
    for runs in &problems {
        match problems.len() {
            1 => header(sheet, &runs[0].problem, runs),
            _ => summary(sheet, runs),
        }
        for mistake in commonest(report, &runs[0].problem) {
            let text = clip(mistake.text.get(sheet.locale), REMARK_WIDTH);
            let names = some_names(&mistake.students, MOST_NAMES);
            sheet.text(
                2,
                Tone::Plain,
                say::mistake_line(mistake.count, text, names),
            );
        }
        // A judge error is the problem's fault, so one student's stands for all.
        if let Some(run) = runs.iter().find(|run| run.verdict == Verdict::Je) {
            failures::judge_errors(sheet, run, ReportBudget::BRIEF);
        }
    }
    sheet.blank();
    let runs: Vec<_> = report.runs.iter().collect();
    let tone = if runs.iter().any(|run| is_unmarked(run)) {
        Tone::Bad
    } else {
        Tone::Strong
    };
    let totals = gradebook.iter().flat_map(|book| &book.students);
    let mean_total = mean(totals.filter_map(|row| row.total)).map(say::summary_mean_total);
    match gradebook {
        Some(gradebook) if problems.len() > 1 => totals_table(sheet, gradebook, report),
        Some(gradebook)
            if runs
                .iter()
                .any(|run| run.max_score != Some(gradebook.scale)) =>
        {
            table(sheet, &runs, Some(gradebook));
        }
        _ => {
            table(sheet, &runs, None);
            return (tone, self::totals(&runs));
        }
    }
    (tone, counts(&runs, mean_total))
}

/// The students who have a mark that is left to the teacher, each with the reason.
pub fn for_teacher(report: &Report) -> impl Iterator<Item = (&str, &Text)> {
    let students = report.gradebook.iter().flat_map(|book| &book.students);
    students.filter_map(|marks| Some((marks.student.as_str(), marks.for_teacher.as_ref()?)))
}

fn show_for_teacher(sheet: &mut Sheet, report: &Report) {
    let row = |(student, why): (&str, &Text)| {
        let why = why.get(sheet.locale).replace('\n', " ");
        vec![
            Span::new(Tone::Strong, student),
            Span::new(Tone::Plain, &clip(&why, 4 * REMARK_WIDTH)),
        ]
    };
    let rows = Vec::from_iter(for_teacher(report).map(row));
    if !rows.is_empty() {
        sheet.blank();
        sheet.text(0, Tone::Warn, say::heading_for_teacher(rows.len()));
        sheet.table(2, 0..0, rows);
    }
}

/// One line for a problem among several. Of its terms, only a lesser confinement is news.
fn summary(sheet: &mut Sheet, runs: &[&Run]) {
    let accepted = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
    let mean = mean(runs.iter().filter_map(|run| run.score)).map(say::summary_mean);
    let is_exposed = runs
        .iter()
        .any(|run| !run.cases.is_empty() && run.confinement < Confinement::Full);
    let confinement = terms(runs)
        .pop()
        .filter(|_| is_exposed)
        .map(|(label, value)| label.then(value));
    let parts = [
        Some(say::summary_accepted(accepted, runs.len())),
        mean,
        confinement,
    ];
    let figures = sheet.span(Tone::Plain, Text::join(parts.into_iter().flatten(), ", "));
    sheet.blank();
    sheet.phrase(0, [Span::new(Tone::Strong, &runs[0].problem), figures]);
}

/// In a class of one, nothing is common.
fn commonest<'a>(report: &'a Report, problem: &'a str) -> impl Iterator<Item = &'a Mistake> {
    let is_a_class = report
        .gradebook
        .as_ref()
        .is_some_and(|book| book.students.len() > 1);
    let own = report
        .mistakes
        .iter()
        .filter(move |it| is_a_class && it.problem == problem);
    let causes = own
        .clone()
        .filter(|it| it.cases.is_empty())
        .take(MOST_CAUSES);
    causes.chain(own.filter(|it| !it.cases.is_empty()).take(MOST_GROUPS))
}

fn totals_table(sheet: &mut Sheet, gradebook: &Gradebook, report: &Report) {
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
    let by_student = group_by(&report.runs, |run| author(run)).into_iter();
    let runs_of: HashMap<_, _> = by_student.map(|runs| (author(runs[0]), runs)).collect();
    for marks in &gradebook.students {
        let mut row = vec![Span::new(Tone::Strong, &marks.student)];
        row.extend(marks.marks.iter().map(|mark| figure(Tone::Plain, *mark)));
        row.push(figure(Tone::Strong, marks.total));
        row.push(sheet.span(Tone::Warn, status(marks)));
        let markings = runs_of
            .get(&*marks.student)
            .into_iter()
            .flatten()
            .flat_map(|run| &run.marking);
        let checks = Vec::from_iter(markings.flat_map(flags));
        let first = checks
            .first()
            .map(|flag| clip(flag.get(sheet.locale), REMARK_WIDTH));
        let more = (checks.len() > 1).then(|| Text::verbatim(format!("(+{})", checks.len() - 1)));
        row.extend(first.map(|first| sheet.span(Tone::Plain, say::check_line(first).then(more))));
        rows.push(row);
    }
    sheet.table(2, 1..problems.len() + 2, rows);
}

fn is_unmarked(run: &Run) -> bool {
    let was_cut_short = run.verdict == Verdict::Skip && !run.is_unsent() && run.score.is_none();
    run.for_teacher().is_some() || was_cut_short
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
    let unsent = runs.iter().filter(|run| run.is_unsent()).count();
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
    if run.for_teacher().is_some() {
        return None;
    }
    if !run.cases.is_empty() {
        let group = run.groups.iter().find(|group| group.name == name)?;
        return group.score.map(number);
    }
    // A run that did not compile has no groups, and earns nothing in any of its problem's.
    let scoring = run.setup.scoring.as_ref()?;
    if scoring.innermost(&format!("{name}/")).name != name {
        return None;
    }
    run.score.filter(|score| *score == 0.0).map(number)
}

/// A lone problem's rows. They have the `totals` too, where those are on another scale.
fn table(sheet: &mut Sheet, runs: &[&Run], totals: Option<&Gradebook>) {
    let mut groups = scored_groups(runs.iter().copied());
    if groups.len() > MAX_GROUPS {
        groups.clear();
    }
    let mut rows = vec![titles(sheet, &groups)];
    rows.extend(runs.iter().map(|run| row(sheet, run, &groups)));
    if let Some(gradebook) = totals {
        let title = sheet.span(Tone::Dim, say::page_total(number(gradebook.scale)));
        let total = |marks: &StudentMarks| {
            sheet.span(
                Tone::Strong,
                marks.total.map_or(Text::verbatim("-"), number),
            )
        };
        let cells = [title]
            .into_iter()
            .chain(gradebook.students.iter().map(total));
        for (row, cell) in rows.iter_mut().zip(cells) {
            row.insert(4 + groups.len(), cell);
        }
    }
    let figures = 2..4 + groups.len() + usize::from(totals.is_some());
    let mut lines = aligned(figures, rows).into_iter();
    sheet.line(2, lines.next().unwrap_or_default());
    for (line, run) in lines.zip(runs) {
        sheet.line(2, line);
        let remarks = run.marking.iter().flat_map(|marking| {
            let unused = marking.unused_in_sheet.then(say::label_unused_in_sheet);
            lateness(marking)
                .into_iter()
                .chain(revisions(marking))
                .chain(unused)
        });
        for remark in remarks {
            sheet.line(4, [sheet.span(Tone::Warn, remark)]);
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
    let verdict = if lacks_verdict(run) {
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
