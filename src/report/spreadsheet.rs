//! CSV as Excel and LibreOffice expect it in each locale.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::sheet::{localised, one_line};
use crate::base::{Locale, Text};

/// Excel knows UTF-8 by this.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The conventions of one locale's spreadsheets.
pub struct Spreadsheet {
    pub locale: Locale,
}

impl Spreadsheet {
    pub fn new(locale: Locale) -> Self {
        Self { locale }
    }

    /// A cell that no spreadsheet takes for a formula, even one that splits cells at the other
    /// locale's delimiter.
    pub fn text(&self, words: &str) -> String {
        let other_delimiter = if self.locale == Locale::Pt { ',' } else { ';' };
        let mut cell = String::new();
        for piece in one_line(words).split_inclusive(other_delimiter) {
            // A later piece that starts with a space, as in "1, -2", is text already.
            let is_text = !cell.is_empty() && piece.starts_with(' ');
            if !is_text && starts_formula(piece) {
                cell.push('\'');
            }
            cell += piece;
        }
        cell
    }

    pub fn sentence(&self, text: &Text) -> String {
        self.text(text.get(self.locale))
    }

    /// A number with the locale's decimal mark, or an empty cell.
    pub fn figure(&self, value: Option<Text>) -> String {
        localised(value.unwrap_or_default(), self.locale)
    }

    pub fn write(
        &self,
        rows: impl IntoIterator<Item = Vec<String>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let delimiter = if self.locale == Locale::Pt {
            b';'
        } else {
            b','
        };
        out.write_all(BYTE_ORDER_MARK)?;
        write_rows(rows, delimiter, out)
    }
}

fn starts_formula(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
        .starts_with(FORMULA_STARTS)
}

/// A cell of somebody else's sheet, changed only if it could be a formula. A dash or a signed
/// number is none.
pub fn formula_escaped(cell: &str) -> String {
    if starts_formula(cell) && cell.contains(|c: char| c.is_alphabetic() || c == '=') {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

/// Writes rows of one length.
pub fn write_rows(
    rows: impl IntoIterator<Item = impl AsRef<[String]>>,
    delimiter: u8,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        table.write_record(row.as_ref())?;
    }
    out.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}
