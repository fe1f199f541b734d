//! The failing cases of a run, grouped by kind so that they fit a screen or two.

use super::diff::DiffBudget;
use super::evidence::{self, with_colon};
use super::grouping::group_by;
use super::phrases::case_reason;
use super::sheet::{Sheet, Span, Tone};
use super::{hints, rerun};
use crate::base::model::{CaseResult, Run, Verdict};
use crate::base::{Text, clip, say, some_names};

/// How much to show of a run's failures.
#[derive(Clone, Copy)]
pub struct ReportBudget {
    /// This many kinds of failure are shown with their evidence.
    kinds_in_full: usize,
    /// No further kind is shown in full once this many lines are used.
    lines: usize,
    /// This many further kinds get a line each.
    kinds_in_brief: usize,
    /// This many cases of one kind are named.
    names: usize,
    diff: DiffBudget,
    shows_rerun_command: bool,
}

impl ReportBudget {
    /// For a run that is the subject of the report.
    pub const SCREEN: Self = Self {
        kinds_in_full: 3,
        lines: 45,
        kinds_in_brief: 8,
        names: 6,
        diff: DiffBudget::FIRST_HUNKS,
        shows_rerun_command: true,
    };
    /// For one run among many.
    pub const BRIEF: Self = Self {
        kinds_in_full: 1,
        kinds_in_brief: 3,
        ..Self::SCREEN
    };

    pub fn without_rerun_command(self) -> Self {
        Self {
            shows_rerun_command: false,
            ..self
        }
    }
}

/// A failure that gets one line shows this many characters of its reason.
const BRIEF_REASON_WIDTH: usize = 120;
const JUDGE_ERRORS_IN_BRIEF: usize = 12;

/// Shows why a run failed: its hints, its own message, its rejected cases, and those that were not decided.
pub fn show(sheet: &mut Sheet, run: &Run, budget: ReportBudget) {
    hints::show(sheet, &run.hints);
    super::trace::show(sheet, run.cases.iter());
    if let Some(message) = &run.message.0 {
        sheet.blank();
        evidence::run_message(sheet, message);
    }
    let rejected = run.cases.iter().filter(|case| case.verdict.is_rejection());
    let kinds = group_by(rejected, |case| (case.verdict, &case.cause));
    let start = sheet.line_count();
    let mut shown = 0;
    while shown < kinds.len().min(budget.kinds_in_full) && sheet.line_count() - start < budget.lines
    {
        in_full(sheet, run, &kinds[shown], budget);
        shown += 1;
    }
    in_brief(
        sheet,
        &kinds[shown..],
        budget.kinds_in_brief,
        BRIEF_REASON_WIDTH,
    );
    judge_errors(sheet, run, budget);
}

/// Shows the cases that were not decided. Other failures never crowd these out, because the rest
/// of the report cannot be trusted until they are mended.
pub fn judge_errors(sheet: &mut Sheet, run: &Run, budget: ReportBudget) {
    let undecided = run.cases.iter().filter(|case| case.verdict == Verdict::Je);
    let kinds = group_by(undecided, |case| {
        case.message.0.as_ref().map(Text::to_string)
    });
    let shown = kinds.len().min(budget.kinds_in_full.max(3) - 2);
    for kind in &kinds[..shown] {
        in_full(sheet, run, kind, budget.without_rerun_command());
    }
    in_brief(sheet, &kinds[shown..], JUDGE_ERRORS_IN_BRIEF, usize::MAX);
}

/// Shows the first case of a kind with its evidence, and names the others.
fn in_full(sheet: &mut Sheet, run: &Run, kind: &[&CaseResult], budget: ReportBudget) {
    let [first, others @ ..] = kind else { return };
    sheet.blank();
    heading(sheet, first);
    evidence::show(sheet, first, budget.diff);
    if budget.shows_rerun_command {
        rerun::show(sheet, run, first);
    }
    if !others.is_empty() {
        let alike = say::failing_alike(others.len(), names(others, budget.names));
        sheet.text(2, Tone::Plain, alike);
    }
}

/// Gives a line to each of the first `limit` kinds, and counts the cases of the rest.
fn in_brief(sheet: &mut Sheet, kinds: &[Vec<&CaseResult>], limit: usize, reason_width: usize) {
    if !kinds.is_empty() {
        sheet.blank();
    }
    let (shown, rest) = kinds.split_at(limit.min(kinds.len()));
    for kind in shown {
        let verdict = Span::verdict(kind[0].verdict);
        let names = sheet.span(Tone::Strong, with_colon(names(kind, 2)));
        let reason = clip(&case_reason(kind[0], sheet.locale), reason_width);
        sheet.phrase(0, [verdict, names, Span::new(Tone::Plain, &reason)]);
        evidence::file(sheet, kind[0]);
    }
    if !rest.is_empty() {
        let count: usize = rest.iter().map(Vec::len).sum();
        sheet.text(0, Tone::Dim, say::failures_left_out(count));
    }
}

pub fn names(cases: &[&CaseResult], limit: usize) -> Text {
    let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
    some_names(&names, limit)
}

pub fn heading(sheet: &mut Sheet, case: &CaseResult) {
    let name = Span::new(Tone::Strong, &format!("{}:", case.name));
    let meaning = sheet.span(Tone::Plain, case.verdict.meaning());
    sheet.phrase(0, [Span::verdict(case.verdict), name, meaning]);
}
