//! The likely causes of a failure, each with the lines that it is about.

use super::evidence::{first_lines, quote_lines, with_colon};
use super::sheet::{Sheet, Tone};
use crate::base::model::{Hint, LineEdit};
use crate::base::{Text, clip, say};

pub fn show(sheet: &mut Sheet, hints: &[Hint]) {
    for hint in hints {
        sheet.blank();
        let label = sheet.span(Tone::Warn, say::label_hint());
        sheet.prose(0, [label, sheet.span(Tone::Plain, in_words(hint))]);
        if let Some(statement) = &hint.statement {
            first_lines(sheet, say::label_statement(), statement, 1);
        }
        if let Some(line) = &hint.input_line {
            first_lines(sheet, say::label_input_line(), line, 1);
        }
        if !hint.edits.is_empty() {
            sheet.text(2, Tone::Dim, with_colon(say::label_mended()));
        }
        hint.edits.iter().for_each(|edit| show_edit(sheet, edit));
    }
}

/// Indentation is shown only where a line becomes several.
fn show_edit(sheet: &mut Sheet, LineEdit { line, text }: &LineEdit) {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    match lines[..] {
        [] => sheet.text(4, Tone::Plain, say::line_removed(line)),
        [only] => sheet.line(
            4,
            [sheet.span(Tone::Plain, say::line_mended(line, clip(only.trim(), 200)))],
        ),
        _ => {
            sheet.text(4, Tone::Plain, with_colon(say::label_line(line)));
            quote_lines(sheet, &lines);
        }
    }
}

/// A hint's sentence, after its place if it has one.
pub fn in_words(hint: &Hint) -> Text {
    match &hint.place {
        Some(place) => say::hint_at(&place.file, place.line, &hint.text),
        None => hint.text.clone(),
    }
}
