//! Example solutions against groups of cases, for the author of a problem.

use super::failures::{self, ReportBudget};
use super::grouping::{by_problem, distinct};
use super::phrases::{group_name, has_judged_cases, score, undecided, unmet_expectation, warnings};
use super::run::{group_verdict, header, notes};
use super::sheet::{Sheet, Span, Tone};
use crate::base::model::{Report, Rule, Run, Verdict, seconds};
use crate::base::{Text, say};
use crate::score::{SolutionTime, TimeSuggestion, suggest_time_limit};

/// More columns than this would not fit a terminal.
const MAX_GROUPS: usize = 14;

/// Shows each problem, and returns the closing line.
pub fn show(sheet: &mut Sheet, report: &Report) -> (Tone, Text) {
    for runs in by_problem(report) {
        header(sheet, &runs[0].problem, &runs);
        table(sheet, &runs);
        slowest_accepted(sheet, &runs);
        if let Some(suggestion) =
            suggest_time_limit(&runs).filter(|_| !report.verification.some_solutions)
        {
            sheet.text(2, Tone::Plain, suggested_limit(&suggestion));
        }
        for run in runs.iter().filter(|run| is_unexpected(run)) {
            explain(sheet, run);
        }
        for run in &runs {
            warn(sheet, run);
        }
    }
    totals(report)
}

/// The closing line, which counts a solution as expected only once that is settled.
pub fn totals(report: &Report) -> (Tone, Text) {
    let count = |is_such: fn(&Run) -> bool| report.runs.iter().filter(|run| is_such(run)).count();
    let met = count(|run| run.as_expected == Some(true));
    let decided = count(|run| run.as_expected.is_some());
    let in_part = count(|run| run.as_expected.is_none() && has_judged_cases(run));
    let not_run = report.runs.len() - decided - in_part;
    let warned = count(|run| !warnings(run).is_empty());
    let verification = &report.verification;
    let tests = verification.validator_tests.len();
    let failed_tests = verification.failed_tests();
    let invalid = report.invalid.len();
    let stale = verification.stale.len();
    let errors = verification.errors.len();
    let skipped = report.skipped.len();
    let counts = [
        (decided, say::solutions_as_expected(met, decided)),
        (warned, say::summary_warned(warned)),
        (in_part, say::summary_in_part(in_part)),
        (not_run, say::summary_not_run(not_run)),
        (tests, say::summary_tests(tests - failed_tests, tests)),
        (invalid, say::summary_invalid(invalid)),
        (stale, say::summary_stale()),
        (errors, say::summary_errors(errors)),
        (skipped, say::summary_skipped(skipped)),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(_, words)| words).collect();
    let unverified = unverified(report);

    let tone = if invalid + stale + failed_tests + errors + count(is_unexpected) > 0 {
        Tone::Bad
    } else if warned + in_part + not_run > 0 || unverified.is_some() {
        Tone::Warn
    } else {
        Tone::Good
    };
    let counts = (!counts.is_empty()).then(|| Text::join(counts, ", "));
    (tone, Text::join(counts.into_iter().chain(unverified), "; "))
}

/// Says so if no example solution was run at all, or on some problems.
pub fn unverified(report: &Report) -> Option<Text> {
    let problems = &report.verification.unverified;
    if !problems.is_empty() {
        return Some(say::nothing_verified_for(problems.join(", ")));
    }
    let was_judged = |run: &Run| run.as_expected.is_some() || has_judged_cases(run);
    (!report.runs.iter().any(was_judged)).then(say::nothing_verified)
}

fn is_unexpected(run: &Run) -> bool {
    run.as_expected == Some(false) || run.verdict == Verdict::Je
}

fn table(sheet: &mut Sheet, runs: &[&Run]) {
    let columns = Columns::of(runs);
    let titles = columns.titles(sheet);
    let figures = titles.len() - 1 - usize::from(columns.has_score)..titles.len();
    let mut rows = vec![titles];
    rows.extend(runs.iter().map(|run| columns.row(sheet, run)));
    sheet.table(2, figures, rows);
}

/// The columns of the table that depend on the problem.
struct Columns<'a> {
    groups: Vec<&'a str>,
    has_more_groups: bool,
    has_score: bool,
}

impl<'a> Columns<'a> {
    fn of(runs: &[&'a Run]) -> Self {
        let all_groups = runs.iter().flat_map(|run| &run.groups);
        let mut groups = distinct(all_groups.map(|group| &group.name));
        let has_more_groups = groups.len() > MAX_GROUPS;
        groups.truncate(MAX_GROUPS);
        Self {
            groups,
            has_more_groups,
            has_score: runs.iter().any(|run| run.setup.points().is_some()),
        }
    }

    fn titles(&self, sheet: &Sheet) -> Vec<Span> {
        let mut titles = vec![say::label_solution()];
        titles.extend(self.groups.iter().map(|name| group_name(name)));
        if self.has_more_groups {
            titles.push(Text::verbatim("…"));
        }
        titles.extend([say::label_verdict(), say::label_expected()]);
        if self.has_score {
            titles.push(say::label_score());
        }
        titles.push(say::label_slowest());
        sheet.titles(titles)
    }

    fn row(&self, sheet: &Sheet, run: &Run) -> Vec<Span> {
        let mut row = vec![Span::new(Tone::Plain, &run.solution)];
        row.extend(self.groups.iter().map(|name| group_cell(run, name)));
        if self.has_more_groups {
            row.push(Span::new(Tone::Dim, "…"));
        }
        let tone = if is_unexpected(run) {
            Tone::Bad
        } else if run.as_expected.is_none() {
            Tone::Plain
        } else {
            Tone::Good
        };
        row.push(sheet.span(tone, run.verdict));
        row.push(sheet.span(Tone::Plain, run.expected.as_deref().unwrap_or("-")));
        if self.has_score {
            row.push(sheet.span(Tone::Plain, score(run.score, None).unwrap_or_default()));
        }
        let slowest = has_judged_cases(run).then(|| seconds(run.slowest()));
        row.push(sheet.span(Tone::Plain, slowest.unwrap_or_default()));
        if is_unexpected(run) {
            row.push(sheet.span(Tone::Bad, say::label_unexpected()));
        } else if let Some(why) = undecided(run) {
            row.push(sheet.span(Tone::Dim, why));
        }
        row
    }
}

fn group_cell(run: &Run, name: &str) -> Span {
    let group = run.groups.iter().find(|group| group.name == name);
    match group.map_or(Verdict::Skip, |group| group_verdict(run, group)) {
        Verdict::Skip => Span::new(Tone::Dim, "-"),
        Verdict::Ac => Span::new(Tone::Dim, "AC"),
        failure => Span::new(Tone::Plain, &failure.to_string()),
    }
}

fn slowest_accepted(sheet: &mut Sheet, runs: &[&Run]) {
    // With cases left out, a solution that is meant to fail may pass all the rest.
    let should_pass = |run: &Run| {
        run.as_expected
            .unwrap_or(run.rules.iter().any(Rule::demands_acceptance))
    };
    let accepted = runs
        .iter()
        .filter(|run| run.verdict == Verdict::Ac && should_pass(run));
    if let Some(run) = accepted.max_by_key(|run| run.slowest()) {
        let time = run.slowest();
        let limit = run.setup.time;
        let share = (100.0 * time.div_duration_f64(limit)).round();
        sheet.blank();
        sheet.text(
            2,
            Tone::Plain,
            say::slowest_accepted(seconds(time), &run.solution, seconds(limit), share),
        );
    }
}

fn suggested_limit(suggestion: &TimeSuggestion) -> Text {
    let timed = |one: &SolutionTime| {
        if one.at_least {
            say::needs_over(seconds(one.time), &one.solution)
        } else {
            say::needs_time(seconds(one.time), &one.solution)
        }
    };
    let right = timed(&suggestion.slowest_right);
    let slow = suggestion.fastest_too_slow.as_ref().map(timed);
    match (suggestion.limit.map(seconds), slow) {
        (Some(limit), Some(slow)) => say::limit_between(limit, right, slow),
        (Some(limit), None) => say::limit_above(limit, right),
        (None, Some(slow)) if !suggestion.slowest_right.at_least => {
            say::no_limit_between(right, slow)
        }
        (None, _) => say::no_limit_above(right),
    }
}

fn warn(sheet: &mut Sheet, run: &Run) {
    for warning in warnings(run) {
        let about = Text::join([Text::verbatim(&run.solution), warning.clone()], ": ");
        sheet.blank();
        sheet.text(0, Tone::Warn, say::warning_line(about));
    }
}

fn explain(sheet: &mut Sheet, run: &Run) {
    let what = unmet_expectation(run).unwrap_or_else(|| run.verdict.meaning());
    let name = sheet.span(Tone::Bad, format!("{}:", run.solution));
    sheet.blank();
    sheet.phrase(0, [name, sheet.span(Tone::Plain, what)]);
    notes(sheet, 2, run);
    failures::show(sheet, run, ReportBudget::BRIEF);
}
