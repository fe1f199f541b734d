//! Results put into words and files. The only code that prints.

mod console;
mod csv;
mod difference;
mod failures;
mod feedback;
mod grade;
mod html;
mod human;
mod junit;
pub mod listing;
mod phrases;
mod sheet;
pub mod stress;
#[cfg(test)]
mod tests;
mod verify;

use std::io::{self, Write};
use std::path::Path;

pub use console::Console;
pub use feedback::feedback;
pub use sheet::printable;

use crate::model::{Report, Run};
use crate::support::files::extension_of;
use crate::words::Locale;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text for a terminal
    #[default]
    Human,
    /// One document for scripts and `juiz merge`
    Json,
    /// XML for CI systems
    Junit,
    /// A row per run, for spreadsheets
    Csv,
    /// One self-contained page
    Html,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension_of(path).as_str() {
            "txt" | "log" => Some(Self::Human),
            "json" => Some(Self::Json),
            "xml" | "junit" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// The human format holds colour escapes, which the caller strips where they are not wanted.
pub fn write(
    report: &Report,
    format: Format,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Human => human::sheet(report, locale).write(out),
        Format::Json => json(report, out),
        Format::Junit => junit::write(report, locale, out),
        Format::Csv => csv::write(report, locale, out),
        Format::Html => html::write(report, locale, out),
    }
}

fn json(document: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, document)?;
    writeln!(out)
}

/// Items that share a key, in the order in which each key first appears.
fn gathered<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = std::collections::HashMap::new();
    let mut heaps: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(heaps.len());
        heaps.resize_with(heaps.len().max(place + 1), Vec::new);
        heaps[place].push(item);
    }
    heaps
}

/// Each name once, in order of appearance.
fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names
        .into_iter()
        .map(String::as_str)
        .filter(|name| seen.insert(*name))
        .collect()
}

fn by_problem(report: &Report) -> Vec<Vec<&Run>> {
    gathered(&report.runs, |run| &run.problem)
}
