//! The sentence that the diff gives when no cause is known: a line is missing, extra or changed.

use std::io;

use super::excerpt::token_at;
use super::sentence::{Diagnosis, quote};
use crate::base::model::{Cause, Cut, DiffLine, DiffRow, LineDiff};
use crate::base::{Text, say};
use crate::compare::{Mismatch, tokens};

/// Names the lines that the output lacks or adds, if the first wrong token comes from that.
pub fn missing_or_extra(mismatch: &Mismatch, diff: &LineDiff) -> Option<Diagnosis> {
    let rows: Vec<_> = diff.rows().collect();
    let first = rows.iter().position(|row| has_wrong_token(row, mismatch))?;
    let line = whole_line(rows[first])?;
    let is_missing = |row: &DiffRow| matches!(row, DiffRow::Missing(_));
    let continues = |(row, number): &(&&DiffRow, u64)| {
        is_missing(row) == is_missing(rows[first])
            && whole_line(row).is_some_and(|line| line.number == *number)
    };
    let run = rows[first..].iter().zip(line.number..);
    let count = run.take_while(continues).count();
    let run_is_cut = diff.cut == Some(Cut::Stopped) && first + count == rows.len();
    let (from, to) = (line.number, line.number + count as u64 - 1);
    let text = quote(line.text.trim());
    let (cause, sentence) = match (rows[first], count) {
        (DiffRow::Missing(_), 1) => (Cause::MissingLine, say::line_missing(from, text)),
        (DiffRow::Missing(_), _) if run_is_cut => {
            (Cause::MissingLine, say::many_missing(from, to, text))
        }
        (DiffRow::Missing(_), _) => (Cause::MissingLine, say::lines_missing(from, to, text)),
        (_, 1) => (Cause::ExtraLine, say::line_extra(from, text)),
        _ if run_is_cut => (Cause::ExtraLine, say::many_extra(from, to, text)),
        _ => (Cause::ExtraLine, say::lines_extra(from, to, text)),
    };
    Some(Diagnosis::new(cause, sentence).covering(count, diff))
}

/// Names the first line that has a wrong token, and that token.
pub fn changed(mismatch: &Mismatch, diff: &LineDiff) -> io::Result<Diagnosis> {
    let row = diff.rows().find(|row| has_wrong_token(row, mismatch));
    let sentence = match row.and_then(|row| from_marks(row, mismatch)) {
        Some(sentence) => sentence,
        None => {
            let got = token_at(&mismatch.output, mismatch.in_output.offset)?;
            let expected = token_at(&mismatch.answer, mismatch.in_answer.offset)?;
            say::printed_instead(mismatch.in_output.line, quote(got), quote(expected))
        }
    };
    Ok(Diagnosis::new(Cause::Different, sentence).covering(1, diff))
}

/// Describes a row by its marked words, unless the first wrong token describes it better.
fn from_marks(row: &DiffRow, mismatch: &Mismatch) -> Option<Text> {
    let expected = row.expected().and_then(first_marked_words);
    let got = row.got().and_then(first_marked_words);
    let number = row.got().or(row.expected())?.number;
    let holds_first_wrong_token = number == mismatch.in_output.line
        && row.expected().map(|line| line.number) == Some(mismatch.in_answer.line);
    let count = |words: &str| tokens(words.as_bytes()).count();
    let first = |words: &str| tokens(words.as_bytes()).next().map(quote);
    match (expected, got) {
        (Some(words), None) if row.got().is_none() => {
            Some(say::word_of_answer_missing(number, first(words)?))
        }
        (Some(words), None) => Some(say::word_missing(number, quote(words))),
        (None, Some(words)) => Some(say::word_extra(number, quote(words))),
        (Some(expected), Some(got)) if count(expected) != count(got) => {
            Some(say::printed_instead(number, quote(got), quote(expected)))
        }
        (Some(expected), Some(got)) if !holds_first_wrong_token => {
            Some(say::printed_instead(number, first(got)?, first(expected)?))
        }
        _ => None,
    }
}

/// Whether a row shows more than a difference of spacing.
fn has_wrong_token(row: &DiffRow, mismatch: &Mismatch) -> bool {
    match row {
        DiffRow::Same { .. } => false,
        DiffRow::Changed { expected, got } => {
            expected.number >= mismatch.in_answer.line || got.number >= mismatch.in_output.line
        }
        DiffRow::Missing(line) | DiffRow::Extra(line) => {
            tokens(line.text.as_bytes()).next().is_some()
        }
    }
}

/// The line of a row that only one text has, if all of it is missing or extra.
fn whole_line(row: &DiffRow) -> Option<&DiffLine> {
    match row {
        DiffRow::Missing(line) | DiffRow::Extra(line) if line.marks.is_empty() => Some(line),
        _ => None,
    }
}

/// The first run of marked words in a line.
fn first_marked_words(line: &DiffLine) -> Option<&str> {
    let is_blank = |text: &str| tokens(text.as_bytes()).next().is_none();
    let mut marks = (line.marks.iter()).filter(|mark| !is_blank(&line.text[(*mark).clone()]));
    let mut run = marks.next()?.clone();
    for mark in marks {
        if !line.text.get(run.end..mark.start).is_some_and(is_blank) {
            break;
        }
        run.end = mark.end;
    }
    Some(line.text[run].trim_ascii())
}
