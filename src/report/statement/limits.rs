//! The limits at the head of a statement.

use super::words;
use crate::base::model::{Package, TimeLimit, seconds};
use crate::base::{Locale, Text, say};

pub fn html(package: &Package, locale: Locale) -> String {
    let terms = &package.terms;
    let mut time = match terms.time_limit {
        TimeLimit::Stated => seconds(terms.limits.time),
        TimeLimit::Derived { .. } => say::statement_time_is_derived(),
    };
    let memory = terms.limits.memory;
    let mut memory = Text::new(memory.to_string(), format!("{memory:#}"));
    if (terms.variants.iter()).any(|variant| variant.limits_script.is_some()) {
        time = say::statement_by_language();
        memory = say::statement_by_language();
    }
    let mut rows = vec![
        (say::statement_time_limit(), time),
        (say::statement_memory_limit(), memory),
    ];
    let files = &terms.course.files;
    for (label, file) in [
        (say::statement_input(), &files.input),
        (say::statement_output(), &files.output),
    ] {
        rows.extend((file.as_ref()).map(|file| (label, Text::verbatim(file.display()))));
    }
    if package.is_interactive() {
        rows.push((say::statement_kind(), say::label_interactive()));
    }
    let row = |(label, value)| {
        let [label, value] = [label, value].map(|text| words(text, locale));
        format!("<div><dt>{label}</dt><dd>{value}</dd></div>")
    };
    let rows = String::from_iter(rows.into_iter().map(row));
    format!("<dl class=\"limits\">{rows}</dl>\n")
}
