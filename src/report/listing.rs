//! What `list` and `show` print.

use std::io::{self, Write};

use super::sheet::{Sheet, Span, Tone};
use crate::base::blob::Blob;
use crate::base::model::{Case, Content, Package, Size, seconds};
use crate::base::{Locale, Result, Text, decode, say, shown};

/// A row per problem. Those that could not be read follow, each with its error.
pub fn problems(
    packages: &[Result<Package>],
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(locale);
    let titles = [
        say::label_problem(),
        say::label_cases(),
        say::label_limits(),
        say::label_comparison(),
        say::label_origin(),
    ];
    let mut rows = vec![sheet.titles(titles)];
    for package in packages.iter().flatten() {
        let first_case = package.cases.first();
        let comparison = match first_case.and_then(|case| case.options().expectation.as_ref()) {
            _ if package.is_interactive() => say::label_interactive(),
            _ if !package.tools.checkers.is_empty() => say::label_checker(),
            Some(rule) => rule.describe(),
            None => package.terms.comparison.describe(),
        };
        let limits = [
            sheet.words(seconds(package.terms.limits.time)),
            sheet.words(package.terms.limits.memory),
        ];
        rows.push(vec![
            Span::new(Tone::Strong, &package.name),
            sheet.span(Tone::Plain, package.cases.len()),
            sheet.span(Tone::Plain, limits.join(", ")),
            sheet.span(Tone::Plain, comparison),
            sheet.span(Tone::Plain, &package.location.origin),
            Span::new(Tone::Dim, &title_of(package, locale)),
        ]);
    }
    sheet.table(0, 1..2, rows);
    for error in packages.iter().filter_map(|package| package.as_ref().err()) {
        sheet.text(0, Tone::Bad, say::error_line(error));
    }
    sheet.write(out)
}

/// A built-in problem has its Portuguese title at the head of its statement.
fn title_of(package: &Package, locale: Locale) -> String {
    let mut statements = package.description.statements.iter();
    let is_built_in = statements.any(|(_, text)| matches!(text, Content::Embedded(_)));
    let heading = || {
        let statement = statement_of(package, locale).ok()?;
        Some(statement.lines().next()?.strip_prefix("# ")?.to_owned())
    };
    let translated = (is_built_in && locale == Locale::Pt)
        .then(heading)
        .flatten();
    translated
        .or_else(|| package.description.title.clone())
        .unwrap_or_default()
}

/// A row per case, with where it comes from and what it lacks.
pub fn cases(package: &Package, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(locale);
    let titles = [say::label_case(), say::label_size(), say::label_origin()];
    let row = |case: &Case| {
        let origin = match &case.input {
            Content::File(path) => Text::verbatim(shown(path)),
            Content::Embedded(_) => say::label_embedded(),
            Content::Memory(_) => package.location.origin.clone(),
        };
        let unanswered = case.answer.is_none() && !package.is_interactive();
        let fault = unanswered
            .then(say::label_no_answer)
            .or_else(|| case.fault.clone());
        let size = if case.size < 1024 {
            format!("{} B", case.size)
        } else {
            sheet.words(Size(case.size))
        };
        vec![
            Span::new(Tone::Strong, &case.name),
            Span::new(Tone::Plain, &size),
            sheet.span(Tone::Plain, origin),
            sheet.span(Tone::Warn, fault.unwrap_or_default()),
        ]
    };
    let mut rows = vec![sheet.titles(titles)];
    rows.extend(package.cases.iter().map(row));
    sheet.table(0, 1..2, rows);
    sheet.write(out)
}

/// A statement as it is written, with its Markdown headings set off.
pub fn statement(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(Locale::default());
    let mut in_code = false;
    for line in text.lines() {
        in_code ^= line.starts_with("```");
        let tone = if line.starts_with('#') && !in_code {
            Tone::Strong
        } else {
            Tone::Plain
        };
        sheet.line(0, [Span::new(tone, &line.replace('\t', "    "))]);
    }
    sheet.write(out)
}

/// The statement in the reader's language, or else in English, or else in any.
pub fn statement_of(package: &Package, locale: Locale) -> Result<String> {
    let statements = package.description.statements.iter();
    let chosen = statements.min_by_key(|(own, _)| (*own != Some(locale), *own != Some(Locale::En)));
    let (_, statement) = chosen.ok_or_else(|| say::no_statement(&package.name))?;
    let bytes = Blob::open(statement)?.slice(0, 16 << 20)?;
    if bytes.starts_with(b"%PDF") {
        let path = statement.path().map(shown);
        return Err(say::statement_is_pdf(path.unwrap_or_default()));
    }
    Ok(decode::text(&bytes))
}

/// The statements of an assignment's problems. One that cannot be shown says why.
pub fn statements_of(title: Option<&str>, packages: &[Package], locale: Locale) -> String {
    let statement = |package: &Package| match statement_of(package, locale) {
        Ok(text) => text.trim_end().to_owned(),
        Err(why) => format!("# {}\n\n{}", package.name, why.get(locale)),
    };
    let title = title.map(|title| format!("# {title}"));
    Vec::from_iter(title.into_iter().chain(packages.iter().map(statement))).join("\n\n")
}
