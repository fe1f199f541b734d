//! The evidence of one failure: its message, its diff, its input and what it wrote to stderr.

use super::diff::{self, DiffBudget};
use super::sheet::{Sheet, Span, Tone};
use super::visible::revealed;
use crate::base::model::{CaseResult, Detail, IsolatedTest};
use crate::base::{Text, clip, quoted, say};

/// This many characters of a quoted line are shown.
pub const QUOTE_WIDTH: usize = 200;
/// A number of lines that stands for all of them, each whole.
pub const WHOLE: usize = usize::MAX;
const INPUT_LINES: usize = 20;
const OUTPUT_LINES: usize = 10;
const DIALOGUE_LINES: usize = 32;
const STDERR_LINES: usize = 8;

/// Shows all that is known of how a case failed.
pub fn show(sheet: &mut Sheet, case: &CaseResult, budget: DiffBudget) {
    case_message(sheet, case);
    file(sheet, case);
    let Some(detail) = &case.detail else { return };
    diff::show(sheet, detail, budget);
    let test_is_enough = detail.test.as_ref().is_some_and(|test| !test.passes_alone);
    if !test_is_enough && let Some(input) = &detail.input {
        first_lines(sheet, say::label_input(), input, INPUT_LINES);
    }
    output(sheet, detail, OUTPUT_LINES);
    dialogue_and_stderr(sheet, detail);
    if let Some(test) = &detail.test {
        isolated_test(sheet, test);
    }
}

pub fn output(sheet: &mut Sheet, detail: &Detail, limit: usize) {
    if let Some(output) = &detail.output {
        first_lines(sheet, say::label_output(), output, limit);
    }
}

pub fn file(sheet: &mut Sheet, case: &CaseResult) {
    if let Some(file) = &case.file {
        let line = sheet.span(Tone::Plain, say::case_file(quoted(file)));
        sheet.line(2, [line]);
    }
}

fn isolated_test(sheet: &mut Sheet, test: &IsolatedTest) {
    let IsolatedTest {
        number,
        count,
        line,
        ..
    } = test;
    let label_got = if test.passes_alone {
        sheet.text(2, Tone::Strong, say::test_passes_alone(number, count, line));
        sheet.text(2, Tone::Plain, say::state_left_over());
        say::label_got_in_place()
    } else {
        sheet.text(2, Tone::Strong, say::test_fails_alone(number, count, line));
        say::label_got()
    };
    first_lines(sheet, say::label_input(), &test.input, INPUT_LINES);
    first_lines(sheet, say::label_expected(), &test.expected, OUTPUT_LINES);
    first_lines(sheet, label_got, &test.got, OUTPUT_LINES);
}

pub fn dialogue_and_stderr(sheet: &mut Sheet, detail: &Detail) {
    if let Some(dialogue) = &detail.dialogue {
        last_lines(sheet, say::label_dialogue(), dialogue, DIALOGUE_LINES);
    }
    if let Some(stderr) = &detail.stderr {
        last_lines(sheet, say::label_stderr(), stderr, STDERR_LINES);
    }
}

/// Shows the start of a compiler's text, since the first errors are the ones that matter.
pub fn run_message(sheet: &mut Sheet, message: &Text) {
    paragraph(sheet, message.get(sheet.locale), 40, 300, Sheet::line);
}

pub fn case_message(sheet: &mut Sheet, case: &CaseResult) {
    let Some(message) = &case.message.0 else {
        return;
    };
    let mut message = message.get(sheet.locale);
    // The diff shows where the first difference is, so the message need not.
    if let Some(detail) = &case.detail
        && let Some(difference) = &detail.difference
    {
        let place = say::first_difference(difference.got.line, difference.got.column);
        message = message.trim_end_matches(place.get(sheet.locale));
    }
    paragraph(sheet, message.trim_end(), 12, 600, Sheet::prose);
}

/// Shows text until it fills `screen_lines` lines of a screen, with each line cut to `width`.
fn paragraph(
    sheet: &mut Sheet,
    text: &str,
    screen_lines: usize,
    width: usize,
    add: fn(&mut Sheet, usize, [Span; 1]),
) {
    const SCREEN_WIDTH: usize = 100;
    let mut lines = text.lines();
    let mut used = 0;
    while used < screen_lines
        && let Some(line) = lines.next()
    {
        let line = clip(line, width);
        used += 1 + line.chars().count() / SCREEN_WIDTH;
        add(
            sheet,
            2,
            [Span::new(Tone::Plain, &line.replace('\t', "    "))],
        );
    }
    count_left_out(sheet, 2, lines.count());
}

/// Quotes the start of an input or an output, in which every space may count.
pub fn first_lines(sheet: &mut Sheet, label: Text, text: &str, limit: usize) {
    let empty = text.is_empty().then(say::text_is_empty);
    sheet.text(2, Tone::Dim, with_colon(label).then(empty));
    let mut lines = text.split_inclusive('\n');
    for line in lines.by_ref().take(limit) {
        quote(sheet, &revealed(&clip(line, width_for(limit))));
    }
    count_left_out(sheet, 4, lines.count());
}

pub fn last_lines(sheet: &mut Sheet, label: Text, text: &str, limit: usize) {
    let lines: Vec<_> = text.trim_end().lines().collect();
    if lines.is_empty() {
        return;
    }
    sheet.text(2, Tone::Dim, with_colon(label));
    for line in &lines[lines.len().saturating_sub(limit)..] {
        quote_loosely(sheet, line, width_for(limit));
    }
}

fn width_for(limit: usize) -> usize {
    if limit == WHOLE { WHOLE } else { QUOTE_WIDTH }
}

/// Quotes lines in which the spacing does not matter.
pub fn quote_lines(sheet: &mut Sheet, lines: &[&str]) {
    for line in lines {
        quote_loosely(sheet, line, QUOTE_WIDTH);
    }
}

fn quote_loosely(sheet: &mut Sheet, line: &str, width: usize) {
    quote(sheet, &clip(line, width).replace('\t', "    "));
}

pub fn with_colon(label: Text) -> Text {
    Text::join([label, Text::default()], ":")
}

/// The bar keeps a program's own words from passing for the judge's.
pub fn quote(sheet: &mut Sheet, line: &str) {
    sheet.phrase(4, [Span::new(Tone::Dim, "│"), Span::new(Tone::Plain, line)]);
}

fn count_left_out(sheet: &mut Sheet, indent: usize, count: usize) {
    if count > 0 {
        sheet.text(indent, Tone::Dim, say::lines_left_out(count));
    }
}
