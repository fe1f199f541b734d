//! The result of a search for a failing input.

use std::io::{self, Write};

use serde::Serialize;

use super::failures::{beginning, case_message, ending};
use super::sheet::{Sheet, Span, Tone};
use super::{Format, difference, json};
use crate::model::{Counterexample, Message, Report, Search, Verdict};
use crate::words::{Locale, Text, say, shown};

pub fn write(
    search: &Search,
    format: Format,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Human => sheet(search, locale).write(out),
        Format::Json => json(&document(search), out),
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
}

fn document(search: &Search) -> Document<'_> {
    let Search {
        seed,
        tried,
        exhausted,
        ..
    } = *search;
    let counterexample = search.counterexample.as_ref().map(
        |Counterexample {
             input,
             expected,
             got,
             result,
         }| Found {
            input,
            expected,
            got,
            verdict: result.verdict,
            message: &result.message,
        },
    );
    Document {
        version: Report::VERSION,
        seed,
        tried,
        exhausted,
        counterexample,
    }
}

fn sheet(search: &Search, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    let title = Span::new(Tone::Strong, &format!("{}:", search.problem));
    sheet.phrase(
        0,
        [
            title,
            sheet.span(Tone::Plain, say::search_header(search.seed, search.tried)),
        ],
    );
    let Some(found) = &search.counterexample else {
        let outcome = if search.exhausted {
            say::search_exhausted()
        } else {
            say::search_found_nothing()
        };
        sheet.text(0, Tone::Good, outcome);
        return sheet;
    };
    let verdict = found.result.verdict;
    let which = if search.shrunk {
        say::search_shrunk()
    } else {
        say::search_not_shrunk()
    };
    sheet.blank();
    sheet.phrase(
        0,
        [
            Span::verdict(verdict),
            sheet.span(Tone::Plain, verdict.meaning().then(which)),
        ],
    );
    counterexample(&mut sheet, found);
    sheet.blank();
    let saved: Option<Text> = search
        .saved
        .as_ref()
        .map(|path| say::search_saved(shown(path)));
    sheet.text(
        0,
        Tone::Plain,
        saved.unwrap_or_else(|| say::search_repeat(search.seed)),
    );
    sheet
}

fn counterexample(sheet: &mut Sheet, found: &Counterexample) {
    let detail = found.result.detail.as_deref().cloned().unwrap_or_default();
    case_message(sheet, &found.result);
    beginning(sheet, say::label_input(), &found.input, 40);
    if let Some(difference) = &detail.difference {
        difference::show(sheet, difference);
    } else if detail.dialogue.is_none() {
        beginning(sheet, say::label_expected(), &found.expected, 10);
        beginning(sheet, say::label_got(), &found.got, 10);
    }
    ending(sheet, say::label_dialogue(), detail.dialogue.as_deref(), 32);
    ending(sheet, say::label_stderr(), detail.stderr.as_deref(), 8);
}
