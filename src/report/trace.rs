//! Where a program was when a case went wrong, as a fact.

use super::evidence::quote_lines;
use super::sheet::{Sheet, Tone};
use crate::base::model::{CaseResult, Moment, TracedVariable};
use crate::base::{Text, say};

pub fn show(sheet: &mut Sheet, case: &CaseResult) {
    let Some(trace) = case.detail.as_ref().and_then(|it| it.trace.as_ref()) else {
        return;
    };
    let what = match trace.moment {
        Moment::Printed => say::trace_printed(&case.name),
        Moment::RanLast => say::trace_ran_last(&case.name),
        Moment::PrintedLast => say::trace_printed_last(&case.name),
        Moment::Ended => say::trace_ended(&case.name),
        Moment::Stopped => say::trace_stopped(&case.name),
        Moment::Looping => say::trace_looping(&case.name),
    };
    sheet.blank();
    let label = sheet.span(Tone::Warn, say::label_trace());
    let sentence = sheet.span(Tone::Plain, say::hint_at(&trace.file, trace.line, what));
    sheet.phrase(0, [label, sentence]);
    quote_lines(sheet, &[&trace.statement]);
    let in_words = |variable: &TracedVariable| match variable.never_set {
        true => say::never_set(&variable.name),
        false => Text::verbatim(format!("{} = {}", variable.name, variable.value)),
    };
    let values = Text::join(trace.variables.iter().map(in_words), "; ");
    match trace.moment {
        _ if trace.variables.is_empty() => {}
        Moment::Looping => sheet.text(2, Tone::Plain, say::trace_unchanged(values)),
        _ => sheet.text(2, Tone::Plain, say::trace_values(values)),
    }
}
