//! The parts of a run's report that `submit`, `verify`, `grade` and the page share.

use super::debug;
use super::phrases::{figures, fraction, group_name, lacks_verdict, outcome, score, terms};
use super::sheet::{Sheet, Span, Tone};
use crate::base::model::{GroupResult, Run, Verdict, group_of, is_within};
use crate::base::{Text, say};

pub const MAX_GROUPS: usize = 16;

/// Nothing ran, so there are no terms to show.
pub fn show_unsent(sheet: &mut Sheet, run: &Run) {
    sheet.blank();
    sheet.line(0, [Span::new(Tone::Strong, &run.problem)]);
    if let Some(message) = &run.message.0 {
        sheet.text(2, Tone::Plain, message);
    }
    notes(sheet, 0, run);
    summary(sheet, run);
}

/// Shows a title, and the terms under which the runs were judged.
pub fn header(sheet: &mut Sheet, title: &str, runs: &[&Run]) {
    sheet.blank();
    sheet.line(0, [Span::new(Tone::Strong, title)]);
    let row = |(label, value)| vec![sheet.span(Tone::Dim, label), sheet.span(Tone::Plain, value)];
    let terms = terms(runs).into_iter().chain(debug::term(runs));
    let rows = terms.map(row).collect();
    sheet.table(2, 0..0, rows);
    sheet.blank();
}

pub fn notes(sheet: &mut Sheet, indent: usize, run: &Run) {
    for note in &run.notes {
        sheet.text(indent, Tone::Plain, say::note_line(note));
    }
}

pub fn summary(sheet: &mut Sheet, run: &Run) {
    let verdict = if lacks_verdict(run) {
        outcome(run)
    } else {
        Text::verbatim(run.verdict).then(outcome(run))
    };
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
    // If not all groups fit, those with failures come first.
    let mut groups: Vec<_> = run.groups.iter().collect();
    if groups.len() > MAX_GROUPS {
        groups.sort_by_key(|group| group.passed == group.total);
    }
    let rest = groups.split_off(groups.len().min(MAX_GROUPS));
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
