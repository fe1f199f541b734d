//! Where a program was when a case went wrong, as a fact.

use super::evidence::{first_lines, quote_lines};
use super::sheet::{Sheet, Tone};
use crate::base::model::{CaseResult, Moment, Role, TracedVariable};
use crate::base::{Text, say};

const INPUT_LINES: usize = 6;

/// Shows the trace that one of these cases has. The first to fail is shown in full below it, and any
/// other needs its input here.
pub fn show<'a>(sheet: &mut Sheet, cases: impl Iterator<Item = &'a CaseResult>) {
    let mut rejected = cases.filter(|case| case.verdict.is_rejection()).enumerate();
    let Some((position, case, detail, trace)) = rejected.find_map(|(position, case)| {
        let detail = case.detail.as_ref()?;
        Some((position, case, detail, detail.trace.as_ref()?))
    }) else {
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
    sheet.prose(0, [label, sentence]);
    quote_lines(sheet, &[&trace.statement]);
    match trace.moment {
        _ if trace.variables.is_empty() => {}
        Moment::Looping => sheet.text(
            2,
            Tone::Plain,
            say::trace_unchanged(values(&trace.variables)),
        ),
        _ => sheet.text(2, Tone::Plain, say::trace_values(values(&trace.variables))),
    }
    if let Some(origin) = &trace.origin {
        let sentence = match (origin.role, &origin.name) {
            (Role::Value, Some(name)) => say::origin_value(origin.line, name),
            (Role::Condition, _) => say::origin_condition(origin.line),
            (Role::LastTest, _) => say::origin_last_test(origin.line),
            _ => say::origin_result(origin.line),
        };
        sheet.text(2, Tone::Plain, sentence);
        quote_lines(sheet, &[&origin.statement]);
        if origin
            .variables
            .iter()
            .any(|it| !trace.variables.contains(it))
        {
            sheet.text(2, Tone::Plain, say::trace_values(values(&origin.variables)));
        }
    }
    if let Some(input) = detail.input.as_ref().filter(|_| position > 0) {
        first_lines(sheet, say::label_input(), input, INPUT_LINES);
    }
}

fn values(variables: &[TracedVariable]) -> Text {
    let in_words = |variable: &TracedVariable| match variable.never_set {
        true => say::never_set(&variable.name),
        false => Text::verbatim(format!("{} = {}", variable.name, variable.value)),
    };
    Text::join(variables.iter().map(in_words), "; ")
}
