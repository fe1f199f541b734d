//! One run for the terminal, to be read at a glance: each fact once, in a screen's top half.

use std::borrow::Cow;

use super::diff::{self, DiffBudget};
use super::evidence::{self, QUOTE_WIDTH, WHOLE, last_lines, with_colon};
use super::failures::{self, ReportBudget};
use super::grouping::group_by;
use super::phrases::{case_reason, group_name, has_judged_cases, lacks_verdict, score};
use super::sheet::{Sheet, Span, Tone};
use super::visible::revealed;
use super::{debug, hints, rerun, run, trace};
use crate::base::model::{
    CaseResult, Cause, Confinement, Detail, GroupResult, Message, Run, Verdict, seconds,
};
use crate::base::{Text, clip, quoted, say};

/// The evidence is cut until the report has this many lines, besides its hints.
const MOST_LINES: usize = 14;
/// The diffs to choose from, the fullest first.
const DIFFS: [DiffBudget; 4] = [
    DiffBudget::short(3, true),
    DiffBudget::short(2, false),
    DiffBudget::short(1, true),
    DiffBudget::short(1, false),
];
/// This many lines of the input matter more than a fuller diff.
const FIRST_INPUT_LINES: usize = 3;
const JOINED_INPUT_WIDTH: usize = 50;
const OTHER_KINDS: usize = 2;
const DEBUG_LINES: usize = 8;
const UNANSWERED_CASES: usize = 5;
const UNANSWERED_LINES: usize = 10;

pub fn show(sheet: &mut Sheet, run: &Run) {
    if lacks_verdict(run) && run.cases.is_empty() {
        return run::show_unsent(sheet, run);
    }
    let mut run = Cow::Borrowed(run);
    if run.has_empty_full_score() {
        run.to_mut().withhold_score();
    }
    let run = &*run;
    sheet.blank();
    heading(sheet, run);
    if run.setup.verbose {
        every_case(sheet, run);
        failures::show(sheet, &without_streams(run), ReportBudget::SCREEN);
    } else {
        debug::show_passing_stderr(sheet, run);
        failure(sheet, run);
    }
    unanswered(sheet, run);
    ending(sheet, run);
}

fn heading(sheet: &mut Sheet, run: &Run) {
    let setup = &run.setup;
    let language = run
        .language
        .as_ref()
        .map(|it| format!(" ({it})"))
        .unwrap_or_default();
    let confinement = match run.confinement {
        _ if !has_judged_cases(run) && run.unanswered.is_empty() => None,
        Confinement::Full => Some(say::confined()),
        Confinement::Partial => Some(say::partly_confined()),
        Confinement::None => Some(say::not_confined()),
    };
    let terms = [
        Some(say::cases_from(&setup.origin)),
        setup.filtered.then(say::chosen_by_filter),
        Some(say::compared_by(&setup.comparison)),
        Some(Text::join(
            [
                seconds(setup.time),
                Text::new(setup.memory.to_string(), format!("{:#}", setup.memory)),
            ],
            ", ",
        )),
        confinement,
        setup.debug.then(say::debug_in_brief),
    ];
    let title = Span::new(
        Tone::Strong,
        &format!("{}: {}{language}", run.problem, run.solution),
    );
    sheet.phrase(
        0,
        [
            title,
            Span::new(Tone::Dim, "·"),
            sheet.span(Tone::Dim, Text::join(terms.into_iter().flatten(), " · ")),
        ],
    );
}

fn ending(sheet: &mut Sheet, run: &Run) {
    let is_a_hint = |note: &Text| run.hints.iter().any(|hint| hint.text == *note);
    if run.verdict != Verdict::Ac || run.setup.verbose || !run.unanswered.is_empty() {
        sheet.blank();
    }
    for note in run.notes.iter().filter(|note| !is_a_hint(note)) {
        sheet.text(0, Tone::Plain, say::note_line(note));
    }
    // Where the score is partial, or every case is listed, it helps to know which groups make it.
    let is_partial = run.score.is_some_and(|score| score > 0.0) && run.score < run.max_score;
    if run.setup.verbose {
        run::groups(sheet, run);
    } else if is_partial && run.setup.scored {
        let points =
            |it: &GroupResult| Some(group_name(&it.name).then(score(it.score, it.max_score)?));
        let groups = Vec::from_iter(run.groups.iter().filter_map(points));
        if (2..=run::MAX_GROUPS).contains(&groups.len()) {
            sheet.text(0, Tone::Plain, say::points_earned(Text::join(groups, ", ")));
        }
    }
    run::summary(sheet, run);
}

/// The hints, one case with its evidence, and a line for each other kind of failure.
fn failure(sheet: &mut Sheet, run: &Run) {
    let rejected = run.cases.iter().filter(|case| case.verdict.is_rejection());
    let mut kinds = group_by(rejected, |case| (case.verdict, &case.cause));
    if let Some(kind) = kinds.first_mut() {
        // The case that is shown is the one that was looked into.
        let detail = |case: &CaseResult| {
            case.detail
                .as_ref()
                .map(|it| (it.test.is_some(), it.trace.is_some()))
        };
        let chosen = (0..kind.len())
            .rev()
            .max_by_key(|at| detail(kind[*at]).unwrap_or_default());
        kind[..=chosen.unwrap_or(0)].rotate_right(1);
    }
    hints::show(sheet, &run.hints);
    trace::show(sheet, kinds.iter().flatten().copied());
    if let Some(message) = &run.message.0 {
        sheet.blank();
        evidence::run_message(sheet, message);
    }
    if !kinds.is_empty() {
        let lines = |diff, input_lines| {
            let mut draft = sheet.draft();
            heading(&mut draft, run);
            draft.blank();
            kinds_of_failure(&mut draft, run, &kinds, diff, input_lines);
            ending(&mut draft, run);
            draft.line_count()
        };
        let fits = |diff: &DiffBudget| lines(*diff, FIRST_INPUT_LINES) <= MOST_LINES;
        let diff = DIFFS
            .into_iter()
            .find(fits)
            .unwrap_or(DIFFS[DIFFS.len() - 1]);
        let input_lines = (1..MOST_LINES).rfind(|count| lines(diff, *count) <= MOST_LINES);
        sheet.blank();
        kinds_of_failure(sheet, run, &kinds, diff, input_lines.unwrap_or(1));
    }
    failures::judge_errors(sheet, run, ReportBudget::SCREEN);
}

fn kinds_of_failure(
    sheet: &mut Sheet,
    run: &Run,
    kinds: &[Vec<&CaseResult>],
    diff: DiffBudget,
    input_lines: usize,
) {
    let (case, alike) = (kinds[0][0], &kinds[0][1..]);
    let file = case.file.as_ref().map(|file| say::case_file(quoted(file)));
    let name = Span::new(Tone::Strong, &format!("{}:", case.name));
    let meaning = Text::join([case.verdict.meaning()].into_iter().chain(file), "; ");
    sheet.phrase(
        0,
        [
            Span::verdict(case.verdict),
            name,
            sheet.span(Tone::Plain, meaning),
        ],
    );
    evidence::case_message(
        sheet,
        &CaseResult {
            message: message_beside_diff(run, case),
            ..case.clone()
        },
    );
    if let Some(detail) = &case.detail {
        diff::show(sheet, detail, diff);
        show_input(sheet, case, detail, input_lines);
        last_lines(
            sheet,
            say::label_dialogue(),
            detail.dialogue.as_deref().unwrap_or_default(),
            WHOLE,
        );
        let stderr = detail
            .stderr
            .as_deref()
            .filter(|it| run.setup.debug || !is_told(case, it))
            // Node signs its errors with its version.
            .map(|it| it.rsplit_once("\nNode.js v").map_or(it, |(error, _)| error));
        let most = if run.setup.debug {
            DEBUG_LINES
        } else {
            input_lines.max(FIRST_INPUT_LINES)
        };
        last_lines(sheet, say::label_stderr(), stderr.unwrap_or_default(), most);
    }
    rerun::show(sheet, run, case);
    if !alike.is_empty() {
        sheet.text(
            2,
            Tone::Plain,
            say::failing_alike(alike.len(), failures::names(alike, 3)),
        );
    }
    for kind in kinds[1..].iter().take(OTHER_KINDS) {
        let names = sheet.span(Tone::Strong, with_colon(failures::names(kind, 1)));
        let room = sheet.columns.saturating_sub(names.width() + 6).max(20);
        let reason = Span::new(
            Tone::Plain,
            &clip(&case_reason(kind[0], sheet.locale), room),
        );
        sheet.phrase(0, [Span::verdict(kind[0].verdict), names, reason]);
    }
    if let Some(rest) = kinds.get(1 + OTHER_KINDS..).filter(|rest| !rest.is_empty()) {
        sheet.text(
            0,
            Tone::Dim,
            say::failures_left_out(rest.iter().map(Vec::len).sum::<usize>()),
        );
    }
}

/// Whether stderr is a traceback, of which the message has the exception and the line.
fn is_told(case: &CaseResult, stderr: &str) -> bool {
    let last = stderr.lines().next_back().unwrap_or_default();
    case.place.is_some()
        && stderr.starts_with("Traceback")
        && case
            .message
            .0
            .as_ref()
            .is_some_and(|it| it.to_string().contains(last))
}

/// A message that only quotes what the diff shows gives way to its cause, and keeps its advice.
fn message_beside_diff(run: &Run, case: &CaseResult) -> Message {
    let has_diff = case
        .detail
        .as_ref()
        .is_some_and(|it| it.difference.is_some());
    let cause = match case.cause.as_ref().filter(|_| has_diff && !run.setup.debug) {
        Some(Cause::Different | Cause::MissingLine | Cause::ExtraLine) => None,
        Some(Cause::Short) => Some(say::hidden_short()),
        Some(Cause::Long) => Some(say::hidden_long()),
        Some(Cause::Accents) => Some(say::hidden_accents()),
        Some(Cause::LetterCase) => Some(say::hidden_letter_case()),
        Some(Cause::Comma) => Some(say::hidden_comma()),
        Some(Cause::Rounding) => Some(say::hidden_rounding()),
        _ => return case.message.clone(),
    };
    let advice = case
        .message
        .0
        .as_ref()
        .zip(case.finding.as_ref())
        .and_then(|(whole, finding)| whole.after(finding));
    let parts = Vec::from_iter(cause.into_iter().chain(advice));
    Message((!parts.is_empty()).then(|| Text::join(parts, " ")))
}

/// The failing test of a long input, or else the input. A problem's own picture is never cut.
fn show_input(sheet: &mut Sheet, case: &CaseResult, detail: &Detail, most: usize) {
    let (label, text) = match (&detail.test, &detail.input) {
        (Some(test), _) if test.passes_alone => {
            sheet.text(
                2,
                Tone::Plain,
                say::test_passes_alone(test.number, test.count, test.line)
                    .then(say::state_left_over()),
            );
            (say::label_input(), &test.input)
        }
        (Some(test), _) => (
            say::label_failing_test(test.number, test.count, test.line),
            &test.input,
        ),
        (None, Some(input)) => (say::label_input(), input),
        (None, None) => return,
    };
    let lines = Vec::from_iter(
        text.split_inclusive('\n')
            .map(|line| revealed(&clip(line, QUOTE_WIDTH))),
    );
    let most = if matches!(case.cause, Some(Cause::Other(_))) {
        lines.len()
    } else {
        most
    };
    // A few short lines say more side by side than the first of them alone.
    let joined = [lines.join(" ↵ ")];
    let fits_a_line = lines.len() > most && joined[0].chars().count() <= JOINED_INPUT_WIDTH;
    let lines = if fits_a_line { &joined } else { &lines[..] };
    let label = with_colon(
        label.then((lines.len() > most).then(|| say::first_lines_of(most, lines.len()))),
    );
    if let [only] = &lines[..most.min(lines.len())] {
        return sheet.phrase(
            2,
            [sheet.span(Tone::Dim, label), Span::new(Tone::Plain, only)],
        );
    }
    sheet.text(2, Tone::Dim, label);
    lines
        .iter()
        .take(most)
        .for_each(|line| evidence::quote(sheet, line));
}

fn case_line(sheet: &mut Sheet, case: &CaseResult) {
    let name = Span::new(Tone::Strong, &case.name);
    let time = (case.verdict != Verdict::Skip).then(|| sheet.span(Tone::Plain, seconds(case.cpu)));
    sheet.phrase(
        0,
        [Span::verdict(case.verdict), name].into_iter().chain(time),
    );
}

fn every_case(sheet: &mut Sheet, run: &Run) {
    sheet.blank();
    for case in &run.cases {
        case_line(sheet, case);
        if let Some(detail) = &case.detail {
            streams(sheet, detail, WHOLE);
        }
    }
}

fn streams(sheet: &mut Sheet, detail: &Detail, most: usize) {
    evidence::output(sheet, detail, most);
    for (label, text) in [
        (say::label_dialogue(), &detail.dialogue),
        (say::label_stderr(), &detail.stderr),
    ] {
        last_lines(sheet, label, text.as_deref().unwrap_or_default(), most);
    }
}

/// The run without what `every_case` has shown.
fn without_streams(run: &Run) -> Run {
    let mut run = run.clone();
    for detail in run.cases.iter_mut().flat_map(|case| &mut case.detail) {
        (detail.output, detail.dialogue, detail.stderr) = (None, None, None);
    }
    run
}

/// The output of each input that has no answer. Beside a failure, its first line must do.
fn unanswered(sheet: &mut Sheet, run: &Run) {
    let (cases, lines) = match run.setup.verbose {
        true => (run.unanswered.len(), WHOLE),
        false if run.verdict.is_failure() => (UNANSWERED_CASES, 1),
        false => (UNANSWERED_CASES, UNANSWERED_LINES),
    };
    for case in run.unanswered.iter().take(cases) {
        sheet.blank();
        let name = Span::new(Tone::Strong, &format!("{}:", case.name));
        let time = (run.setup.verbose).then(|| sheet.span(Tone::Plain, seconds(case.cpu)));
        let note = sheet.span(Tone::Warn, say::has_no_answer());
        sheet.prose(0, [name].into_iter().chain(time).chain([note]));
        evidence::case_message(sheet, case);
        if let Some(detail) = &case.detail {
            streams(sheet, detail, lines);
        }
    }
}
