//! What Kattis's `{{name}}` and Library Checker's `@{kind.name}` stand for in Markdown.

use std::path::Path;

use regex_lite::Captures;

use crate::base::model::Package;
use crate::base::{LazyRegex, Locale, clip, decode, say};

static KATTIS: LazyRegex = LazyRegex::new(r"\{\{[\w.]{1,80}\}\}");
static LIBRARY_CHECKER: LazyRegex = LazyRegex::new(r"@\{(keyword|param|example)\.(\w{1,80})\}");
/// A value is cut here, so that a statement cannot grow without bound.
const LONGEST_VALUE: usize = 200;

pub fn filled(text: &str, package: &Package, home: Option<&Path>, locale: Locale) -> String {
    if text.contains("@{keyword.") {
        return library_checker(text, home, locale);
    }
    if !text.contains("{{") {
        return text.to_owned();
    }
    let value = |found: &Captures| match &found[0] {
        "{{nextsample}}" | "{{remainingsamples}}" => String::new(),
        other => constant(package, other).unwrap_or_else(|| other.to_owned()),
    };
    KATTIS.replace_all(text, value).into_owned()
}

/// The value of a constant, which is named with its braces.
pub fn constant(package: &Package, name: &str) -> Option<String> {
    let mut constants = package.extras.constants.iter();
    let (_, value) = constants.find(|(own, _)| own == name)?;
    Some(clip(value, LONGEST_VALUE))
}

fn library_checker(text: &str, home: Option<&Path>, locale: Locale) -> String {
    let mut is_shown = true;
    let english = text.split_inclusive('\n').filter(|line| {
        let language = line.trim().strip_prefix("@{lang.");
        is_shown = language.map_or(is_shown, |it| matches!(it, "en}" | "end}"));
        is_shown && language.is_none()
    });
    let info = home.and_then(|home| decode::read_text(&home.join("info.toml")).ok());
    let info: Option<toml::Table> = info.and_then(|info| info.parse().ok());
    let parameter = |name: &str| Some(info.as_ref()?.get("params")?.get(name)?.to_string());
    let value = |found: &Captures| {
        let heading = match (&found[1], &found[2]) {
            ("param", name) => {
                return clip(parameter(name).as_deref().unwrap_or(name), LONGEST_VALUE);
            }
            ("example", name) => return format!("`{name}`"),
            (_, "statement") => say::statement_problem(),
            (_, "constraints") => say::statement_constraints(),
            (_, "input") => say::statement_input(),
            (_, "output") => say::statement_output(),
            (_, "sample") => say::statement_samples(),
            (_, other) => return other.to_owned(),
        };
        heading.get(locale).to_owned()
    };
    let english = String::from_iter(english);
    LIBRARY_CHECKER.replace_all(&english, value).into_owned()
}
