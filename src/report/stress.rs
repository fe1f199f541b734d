//! The result of a search for a failing input.

use std::io::{self, Write};

use serde::Serialize;

use super::diff::{self, DiffBudget};
use super::evidence::{case_message, dialogue_and_stderr, first_lines};
use super::format::Format;
use super::json;
use super::sheet::{Sheet, Span, Tone};
use crate::base::model::{Counterexample, CutTests, Message, Report, Search, Verdict};
use crate::base::{Locale, say, shown};

pub fn write(
    search: &Search,
    format: Format,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Human => sheet(search, locale).write(out),
        Format::Json => json::write(&document(search), out),
        Format::Junit | Format::Csv | Format::Html => Err(io::Error::other(say::search_formats())),
    }
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    seed: u64,
    tried: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exhausted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<CutTests>,
    counterexample: Option<Found<'a>>,
}

#[derive(Serialize)]
struct Found<'a> {
    input: &'a str,
    expected: &'a str,
    got: &'a str,
    verdict: Verdict,
    #[serde(flatten)]
    message: &'a Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
}

fn document(search: &Search) -> Document<'_> {
    let counterexample = search.counterexample.as_ref().map(|found| Found {
        input: &found.input,
        expected: &found.expected,
        got: &found.got,
        verdict: found.result.verdict,
        message: &found.result.message,
        diff: (found.result.detail.as_ref()).and_then(|detail| detail.diff.as_deref()),
    });
    Document {
        version: Report::VERSION,
        seed: search.seed,
        tried: search.tried,
        exhausted: search.exhausted,
        cut: search.cut,
        counterexample,
    }
}

fn sheet(search: &Search, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    let title = Span::new(Tone::Strong, &format!("{}:", search.problem));
    let header = sheet.span(Tone::Plain, say::search_header(search.seed, search.tried));
    sheet.phrase(0, [title, header]);
    match &search.counterexample {
        Some(found) => show_failure(&mut sheet, search, found),
        None if search.exhausted => sheet.text(0, Tone::Good, say::search_exhausted()),
        None => sheet.text(0, Tone::Good, say::search_found_nothing()),
    }
    sheet
}

fn show_failure(sheet: &mut Sheet, search: &Search, found: &Counterexample) {
    let verdict = found.result.verdict;
    let which_input = if search.shrunk {
        say::search_shrunk()
    } else {
        say::search_not_shrunk()
    };
    let meaning = sheet.span(Tone::Plain, verdict.meaning().then(which_input));
    sheet.blank();
    sheet.phrase(0, [Span::verdict(verdict), meaning]);
    match search.cut {
        Some(CutTests { first, last, count }) if first == last => {
            sheet.text(2, Tone::Plain, say::cut_to_one_test(last, count));
        }
        Some(CutTests { first, last, count }) => {
            sheet.text(2, Tone::Plain, say::cut_to_tests(first, last, count));
            sheet.text(2, Tone::Plain, say::state_left_over());
        }
        None => {}
    }
    show_evidence(sheet, found);
    sheet.blank();
    let closing = match &search.saved {
        Some(path) => say::search_saved(shown(path)),
        None => say::search_repeat(search.seed),
    };
    sheet.text(0, Tone::Plain, closing);
}

fn show_evidence(sheet: &mut Sheet, found: &Counterexample) {
    let detail = found.result.detail.as_deref().cloned().unwrap_or_default();
    case_message(sheet, &found.result);
    first_lines(sheet, say::label_input(), &found.input, 40);
    if detail.difference.is_some() && !found.expected.is_empty() {
        diff::show(sheet, &detail, DiffBudget::FIRST_HUNKS);
    } else if detail.dialogue.is_none() {
        if !found.expected.is_empty() {
            first_lines(sheet, say::label_expected(), &found.expected, 10);
        }
        first_lines(sheet, say::label_got(), &found.got, 10);
    }
    dialogue_and_stderr(sheet, &detail);
}
