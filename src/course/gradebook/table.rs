//! The rows and cells of a file that a person or a spreadsheet saved.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::name::normalized;
use crate::base::{Result, Text, decode, say};

const MAX_ROWS: usize = 20_000;
/// A header is looked for in this many rows.
pub const HEAD: usize = 30;

pub struct Table {
    pub delimiter: u8,
    /// Rows with nothing in them are left out.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn error(&self, why: Text) -> Text {
        say::at_line(self.line, why)
    }

    /// A cell's text, with single spaces between its words.
    pub fn text(&self, column: usize) -> String {
        let cell = self.cells.get(column).map_or("", String::as_str);
        let words: Vec<_> = cell.split_whitespace().collect();
        let text = words.join(" ");
        let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}');
        text.nfc().filter(is_visible).collect()
    }

    /// The first column that has one of these titles, which are given as [`normalized`] gives them.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let mut cells = self.cells.iter();
        cells.position(|cell| titles.contains(&normalized(cell).as_str()))
    }

    /// The number of cells up to the last that has something in it.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.trim().is_empty());
        last.map_or(0, |last| last + 1)
    }
}

impl Table {
    /// `is_known_header` tells a course site's header, which settles the delimiter.
    pub fn parse(bytes: &[u8], is_known_header: impl Fn(&Row) -> bool) -> Result<Self> {
        let bytes = decode::clean(bytes);
        let is_document = bytes.starts_with(b"%PDF") || bytes.starts_with(b"{\\rtf");
        if is_document || bytes.starts_with(b"PK\x03\x04") || bytes.contains(&0) {
            return Err(say::roster_not_text());
        }
        // Excel's plain CSV is in the code page of Windows.
        let text = match str::from_utf8(&bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => encoding_rs::WINDOWS_1252.decode(&bytes).0,
        };
        let has_header = |delimiter: &u8| {
            rows(&text, *delimiter)
                .take(HEAD)
                .any(|row| is_known_header(&row))
        };
        let known = [b',', b';', b'\t'].into_iter().find(has_header);
        let delimiter = known.unwrap_or_else(|| delimiter_of(&text));
        let rows: Vec<_> = rows(&text, delimiter).take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(say::roster_too_long(MAX_ROWS));
        }
        Ok(Self { delimiter, rows })
    }

    /// Takes out the column that has one of these titles, and returns its cells by their lines.
    pub fn take_column(&mut self, titles: &[&str]) -> HashMap<u64, String> {
        let mut head = self.rows.iter().take(HEAD);
        let Some(column) = head.find_map(|row| row.column(titles)) else {
            return HashMap::new();
        };
        let mut cells = HashMap::new();
        for row in self.rows.iter_mut().filter(|row| row.cells.len() > column) {
            cells.insert(row.line, row.text(column));
            row.cells.remove(column);
        }
        cells.retain(|_, cell| !cell.is_empty());
        cells
    }

    /// Splits the rows at the first that is a header, and drops the titles above it.
    pub fn under(&self, is_header: impl Fn(&Row) -> bool) -> Option<(&Row, &[Row])> {
        let position = self.rows.iter().take(HEAD).position(is_header)?;
        self.rows[position..].split_first()
    }
}

/// The delimiter that splits the most rows. A comma gives way to one that splits nearly as many,
/// since names, titles and numbers hold commas too.
fn delimiter_of(text: &str) -> u8 {
    let split_rows = |delimiter| {
        let sample = rows(text, delimiter).take(200);
        // A cell with a lone quote was cut out of a quoted one.
        let is_cut = |cell: &String| cell.matches('"').count() % 2 == 1;
        sample
            .filter(|row| row.cells.len() > 1 && !row.cells.iter().any(is_cut))
            .count()
    };
    let other = [b'|', b';', b'\t']
        .into_iter()
        .max_by_key(|delimiter| split_rows(*delimiter));
    match other {
        Some(other) if 2 * split_rows(other) > split_rows(b',') => other,
        _ => b',',
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory, in rows of any length, cannot fail to be read.
    let records = reader.into_records().map_while(Result::ok);
    let row = move |record: csv::StringRecord| {
        // A record's position is before the empty lines that lead up to it.
        let (line, start) = record
            .position()
            .map_or((1, 0), |at| (at.line(), at.byte()));
        let rest = text.as_bytes().iter().skip(start as usize);
        Row {
            line: line + rest.take_while(|byte| **byte == b'\n').count() as u64,
            cells: record.iter().map(str::to_owned).collect(),
        }
    };
    records.map(row).filter(|row| row.width() > 0)
}
