//! Showing how an output differs from its answer, in a way that reads without colour.

mod excerpt;
mod inline;
mod line;
mod side_by_side;

use super::sheet::{Medium, Sheet, Tone};
use crate::base::model::{Detail, DiffRow, Difference, Hunk, LineDiff};
use crate::base::{Text, say};

/// Further along a line, the marks do not show which column they are at.
const FARTHEST_PLAIN_COLUMN: u64 = 60;

/// How much of a diff to show.
#[derive(Clone, Copy)]
pub struct DiffBudget {
    hunks: usize,
    changes: usize,
    has_context: bool,
    is_short: bool,
}

impl DiffBudget {
    pub const FIRST_HUNKS: Self = Self {
        hunks: 3,
        changes: 6,
        has_context: true,
        is_short: false,
    };
    /// For a short report, which has no heading on the place and one line of marks.
    pub const fn short(changes: usize, has_context: bool) -> Self {
        Self {
            hunks: changes,
            changes,
            has_context,
            is_short: true,
        }
    }
    pub const ALL: Self = Self {
        hunks: usize::MAX,
        changes: usize::MAX,
        ..Self::FIRST_HUNKS
    };
}

/// Shows the diff of a failure, if it has one.
pub fn show(sheet: &mut Sheet, detail: &Detail, budget: DiffBudget) {
    let Some(difference) = &detail.difference else {
        return;
    };
    let place = &difference.got;
    let diff = match &detail.line_diff {
        Some(diff) if !diff.hunks.is_empty() => diff,
        // A report of an earlier release has the first difference only.
        _ => {
            let heading = say::first_difference_at(place.line, place.column);
            return show_hunks(
                sheet,
                Some(heading),
                &[excerpt::as_hunk(difference)],
                budget,
            );
        }
    };
    let shown = first_hunks(diff, budget);
    if budget.is_short && !diff.advisory && !reaches(&shown, difference) {
        let heading = say::first_wrong_word_at(place.line, place.column);
        return show_hunks(
            sheet,
            Some(heading),
            &[excerpt::as_hunk(difference)],
            budget,
        );
    }
    let says_more = diff.advisory || place.column > FARTHEST_PLAIN_COLUMN;
    let title = (!budget.is_short || says_more).then(|| heading(diff, difference));
    show_hunks(sheet, title, &shown, budget);
    count_the_rest(sheet, diff, &shown);
    // Wrong spacing may fill the budget before the wrong word that the sentence is about.
    if !reaches(&shown, difference) {
        let heading = say::first_wrong_word_at(place.line, place.column);
        show_hunks(
            sheet,
            Some(heading),
            &[excerpt::as_hunk(difference)],
            budget,
        );
    }
}

fn heading(diff: &LineDiff, difference: &Difference) -> Text {
    let first_change = diff.changes().next();
    if diff.advisory {
        say::diff_advisory()
    } else if first_change.is_some_and(|row| is_at_or_after(row, difference)) {
        say::first_difference_at(difference.got.line, difference.got.column)
    } else {
        say::diff_heading()
    }
}

fn is_at_or_after(row: &DiffRow, Difference { expected, got }: &Difference) -> bool {
    row.got().is_some_and(|line| line.number >= got.line)
        || row
            .expected()
            .is_some_and(|line| line.number >= expected.line)
}

/// Whether the hunks go as far as the first wrong token.
fn reaches(hunks: &[Hunk], difference: &Difference) -> bool {
    let mut rows = hunks.iter().flat_map(|hunk| &hunk.rows);
    rows.any(|row| is_at_or_after(row, difference))
}

/// The start of a diff, as far as the budget goes.
fn first_hunks(diff: &LineDiff, budget: DiffBudget) -> Vec<Hunk> {
    let mut changes_left = budget.changes;
    let mut shown = Vec::new();
    for hunk in diff.hunks.iter().take(budget.hunks) {
        if changes_left == 0 {
            break;
        }
        let mut rows = Vec::new();
        for row in &hunk.rows {
            if row.is_change() {
                if changes_left == 0 {
                    break;
                }
                changes_left -= 1;
            }
            if row.is_change() || budget.has_context {
                rows.push(row.clone());
            }
        }
        shown.push(Hunk { rows, ..*hunk });
    }
    shown
}

fn show_hunks(sheet: &mut Sheet, heading: Option<Text>, hunks: &[Hunk], budget: DiffBudget) {
    if let Some(heading) = heading {
        sheet.text(2, Tone::Dim, heading);
    }
    match sheet.medium {
        Medium::Text => inline::show(sheet, hunks, budget.is_short),
        Medium::Page => side_by_side::show(sheet, hunks),
    }
}

fn count_the_rest(sheet: &mut Sheet, diff: &LineDiff, shown: &[Hunk]) {
    let count = |hunk: &Hunk| hunk.rows.iter().filter(|row| row.is_change()).count();
    let hidden = diff
        .hunks
        .iter()
        .enumerate()
        .map(|(index, hunk)| count(hunk) - shown.get(index).map_or(0, count));
    let hidden: Vec<_> = hidden.filter(|lines| *lines > 0).collect();
    if !hidden.is_empty() {
        let lines: usize = hidden.iter().sum();
        sheet.text(4, Tone::Dim, say::diff_left_out(lines, hidden.len()));
    }
    if let Some(cut) = diff.cut {
        sheet.text(4, Tone::Warn, cut.remark());
    }
}
