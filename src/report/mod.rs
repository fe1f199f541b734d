//! Writing results as text, JSON, JUnit, CSV or HTML. No other module prints.

mod console;
mod csv;
mod debug;
pub mod diff;
pub mod evidence;
pub mod failures;
mod format;
mod grade;
pub mod grouping;
pub mod hints;
pub mod html;
mod human;
mod json;
mod junit;
pub mod listing;
pub mod merge;
mod older;
pub mod phrases;
mod remarks;
mod rerun;
pub mod run;
pub mod sheet;
mod short;
pub mod spreadsheet;
pub mod statement;
pub mod stress;
#[cfg(test)]
mod tests;
pub mod trace;
mod verify;
mod visible;

use std::io::{self, Write};

pub use console::Console;
pub use format::Format;
pub use sheet::printable;

use crate::base::Locale;
use crate::base::model::Report;

/// The human format holds colour escapes, which the caller strips where they are not wanted.
pub fn write(
    report: &Report,
    format: Format,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Human => human::sheet(report, locale).write(out),
        Format::Json => json::write(report, out),
        Format::Junit => junit::write(report, locale, out),
        Format::Csv => csv::write(report, locale, out),
        Format::Html => html::write(report, locale, out),
    }
}
