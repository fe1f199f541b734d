//! Failing cases: the evidence of one, and many folded so that they fit a screen or two.

use super::difference::{self, revealed};
use super::gathered;
use super::phrases::case_reason;
use super::sheet::{Sheet, Span, Tone};
use crate::model::{CaseResult, Run, Verdict};
use crate::words::{Text, clip, quoted, say, some_names};

/// How much to show of a run's failures.
#[derive(Clone, Copy)]
pub struct Room {
    /// Kinds of failure shown with their evidence.
    pub in_full: usize,
    /// No further kind is begun in full once this many lines are used.
    pub lines: usize,
    /// Further kinds, given a line each.
    pub in_brief: usize,
    /// Names listed for one kind.
    pub names: usize,
    pub rerun: bool,
}

impl Room {
    pub const SCREEN: Self = Self {
        in_full: 3,
        lines: 45,
        in_brief: 8,
        names: 6,
        rerun: true,
    };
    pub const GLANCE: Self = Self {
        in_full: 1,
        in_brief: 3,
        ..Self::SCREEN
    };
    /// For a reader who has a file to scroll through, and no cases to rerun.
    pub const FILE: Self = Self {
        in_full: usize::MAX,
        lines: usize::MAX,
        in_brief: 0,
        names: usize::MAX,
        rerun: false,
    };
}

const WIDEST: usize = 200;
const JUDGE_ERRORS: usize = 12;

/// Shows why a run failed: its own message, its rejected cases, and those that were not decided.
pub fn show(sheet: &mut Sheet, run: &Run, room: Room) {
    if let Some(message) = &run.message.0 {
        sheet.blank();
        run_message(sheet, message);
    }
    let rejected = run.cases.iter().filter(|case| case.verdict.is_rejection());
    let mut kinds = gathered(rejected, |case| (case.verdict, &case.cause)).into_iter();
    let start = sheet.lines().len();
    for kind in kinds.by_ref().take(room.in_full) {
        in_full(sheet, run, &kind, room);
        if sheet.lines().len() - start >= room.lines {
            break;
        }
    }
    in_brief(sheet, kinds, room.in_brief, 120);
    judge_errors(sheet, run, room);
}

/// These have room of their own, because nothing else in the report can be trusted until they are mended.
pub fn judge_errors(sheet: &mut Sheet, run: &Run, room: Room) {
    let undecided = run.cases.iter().filter(|case| case.verdict == Verdict::Je);
    let mut kinds = gathered(undecided, |case| {
        case.message.0.as_ref().map(Text::to_string)
    })
    .into_iter();
    for kind in kinds.by_ref().take(room.in_full.max(3) - 2) {
        in_full(
            sheet,
            run,
            &kind,
            Room {
                rerun: false,
                ..room
            },
        );
    }
    in_brief(sheet, kinds, JUDGE_ERRORS, usize::MAX);
}

fn in_full(sheet: &mut Sheet, run: &Run, kind: &[&CaseResult], room: Room) {
    sheet.blank();
    heading(sheet, kind[0]);
    evidence(sheet, kind[0]);
    if room.rerun {
        rerun(sheet, run, kind[0]);
    }
    if kind.len() > 1 {
        sheet.text(
            2,
            Tone::Plain,
            say::failing_alike(kind.len() - 1, names(&kind[1..], room.names)),
        );
    }
}

fn in_brief<'a>(
    sheet: &mut Sheet,
    mut kinds: impl ExactSizeIterator<Item = Vec<&'a CaseResult>>,
    limit: usize,
    widest: usize,
) {
    if kinds.len() > 0 {
        sheet.blank();
    }
    for kind in kinds.by_ref().take(limit) {
        let reason = clip(&case_reason(kind[0], sheet.locale), widest);
        let names = sheet.span(
            Tone::Strong,
            Text::join([names(&kind, 2), Text::default()], ":"),
        );
        sheet.phrase(
            0,
            [
                Span::verdict(kind[0].verdict),
                names,
                Span::new(Tone::Plain, &reason),
            ],
        );
    }
    if kinds.len() > 0 {
        sheet.text(
            0,
            Tone::Dim,
            say::failures_left_out(kinds.map(|kind| kind.len()).sum::<usize>()),
        );
    }
}

fn names(cases: &[&CaseResult], limit: usize) -> Text {
    some_names(
        &cases.iter().map(|case| &case.name).collect::<Vec<_>>(),
        limit,
    )
}

pub fn heading(sheet: &mut Sheet, case: &CaseResult) {
    let name = Span::new(Tone::Strong, &format!("{}:", case.name));
    sheet.phrase(
        0,
        [
            Span::verdict(case.verdict),
            name,
            sheet.span(Tone::Plain, case.verdict.meaning()),
        ],
    );
}

pub fn rerun(sheet: &mut Sheet, run: &Run, case: &CaseResult) {
    if let Some((before, after)) = &run.setup.rerun {
        let command = format!("{before} --case {}{after}", quoted(&case.name));
        sheet.line(2, [sheet.span(Tone::Plain, say::rerun_with(command))]);
    }
}

/// A compiler's text, whose first errors are the ones that matter.
pub fn run_message(sheet: &mut Sheet, message: &Text) {
    prose(sheet, message.get(sheet.locale), 40, 300);
}

pub fn case_message(sheet: &mut Sheet, case: &CaseResult) {
    let Some(message) = &case.message.0 else {
        return;
    };
    let message = message.get(sheet.locale);
    // The difference has a heading that gives its place.
    let difference = case
        .detail
        .as_ref()
        .and_then(|detail| detail.difference.as_ref());
    let place = difference.map(|at| sheet.words(say::first_difference(at.got.line, at.got.column)));
    prose(
        sheet,
        place
            .and_then(|place| message.strip_suffix(&place))
            .unwrap_or(message)
            .trim_end(),
        12,
        600,
    );
}

fn prose(sheet: &mut Sheet, text: &str, limit: usize, widest: usize) {
    const SCREEN_WIDTH: usize = 100;
    let mut lines = text.lines();
    let mut used = 0;
    while used < limit
        && let Some(line) = lines.next()
    {
        let line = clip(line, widest);
        used += 1 + line.chars().count() / SCREEN_WIDTH;
        sheet.line(2, [Span::new(Tone::Plain, &line.replace('\t', "    "))]);
    }
    left_out(sheet, 2, lines.count());
}

/// All that is known of how a case failed.
pub fn evidence(sheet: &mut Sheet, case: &CaseResult) {
    case_message(sheet, case);
    let Some(detail) = &case.detail else { return };
    if let Some(difference) = &detail.difference {
        difference::show(sheet, difference);
    }
    if let Some(input) = &detail.input {
        beginning(sheet, say::label_input(), input, 20);
    }
    ending(sheet, say::label_dialogue(), detail.dialogue.as_deref(), 32);
    ending(sheet, say::label_stderr(), detail.stderr.as_deref(), 8);
}

/// The first lines of an input or an output, in which every space may count.
pub fn beginning(sheet: &mut Sheet, label: Text, text: &str, limit: usize) {
    let empty = text.is_empty().then(say::text_is_empty);
    sheet.text(
        2,
        Tone::Dim,
        Text::join([label, Text::default()], ":").then(empty),
    );
    let mut lines = text.split_inclusive('\n');
    for line in lines.by_ref().take(limit) {
        quote(sheet, &revealed(&clip(line, WIDEST)));
    }
    left_out(sheet, 4, lines.count());
}

pub fn ending(sheet: &mut Sheet, label: Text, text: Option<&str>, limit: usize) {
    let Some(text) = text.map(str::trim_end).filter(|text| !text.is_empty()) else {
        return;
    };
    sheet.text(2, Tone::Dim, Text::join([label, Text::default()], ":"));
    for line in text
        .lines()
        .skip(text.lines().count().saturating_sub(limit))
    {
        quote(sheet, &clip(line, WIDEST).replace('\t', "    "));
    }
}

/// The bar keeps a program's own words from passing for the judge's.
fn quote(sheet: &mut Sheet, line: &str) {
    sheet.phrase(4, [Span::new(Tone::Dim, "│"), Span::new(Tone::Plain, line)]);
}

fn left_out(sheet: &mut Sheet, indent: usize, count: usize) {
    if count > 0 {
        sheet.text(indent, Tone::Dim, say::lines_left_out(count));
    }
}
