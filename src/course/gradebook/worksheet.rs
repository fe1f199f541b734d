//! A course site's own sheet, which goes back with the marks in it and all else as it was.

use std::io::{self, Write};

use super::students::Student;
use super::table::Row;
use crate::base::{Result, Text, say};
use crate::report::spreadsheet;

const MAX_COLUMNS: usize = 1000;

pub struct Worksheet {
    pub delimiter: u8,
    pub has_decimal_comma: bool,
    /// The header first. All rows are of one length, as the sites require.
    pub rows: Vec<Vec<String>>,
    /// The row of each of the roster's entries.
    pub entry_rows: Vec<usize>,
    pub columns: Box<dyn MarkColumns>,
}

/// How one site's sheet takes marks.
pub trait MarkColumns: Send + Sync {
    /// Whether it takes numbers, and not the words of a scale.
    fn takes_points(&self) -> bool {
        true
    }

    /// The columns that there are for the marks of these problems.
    fn targets(&self, problems: &[&str]) -> Vec<Target>;

    /// The columns to fill in `rows`, which may gain one, and what the teacher should know of them.
    fn open(
        &self,
        sheet: &Worksheet,
        rows: &mut [Vec<String>],
        problems: &[&str],
        scale: f64,
    ) -> (Vec<Target>, Option<Text>);

    fn is_locked(&self, row: &[String], column: usize) -> bool;

    /// The mark that juiz gave before, where the row says.
    fn own_mark(&self, _row: &[String]) -> Option<f64> {
        None
    }

    /// Adds what the site takes besides the mark.
    fn comment(&self, _row: &mut [String], _student: &Student, _mark: &str) {}
}

/// A column that gets marks.
pub struct Target {
    pub column: usize,
    pub maximum: f64,
    /// The one problem that the column is for. Without one, it gets the total.
    pub problem: Option<usize>,
}

/// Makes every row as long as the header. Spreadsheets add and drop empty cells at the end.
pub fn rectangle(header: &Row, rows: &[Row]) -> Result<Vec<Vec<String>>> {
    let width = header.width();
    let fit = |row: &Row| {
        if row.width() > width {
            return Err(row.error(say::worksheet_row_too_wide(row.width(), width)));
        }
        let mut cells = row.cells.clone();
        cells.resize(width, String::new());
        Ok(cells)
    };
    if width > MAX_COLUMNS {
        return Err(header.error(say::worksheet_too_wide(MAX_COLUMNS)));
    }
    [header].into_iter().chain(rows).map(fit).collect()
}

/// Reads a number with either decimal mark. Where both are there, the first groups thousands.
pub fn parse_number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let (whole, fraction) = cell.rsplit_once([',', '.']).unwrap_or((cell, "0"));
    let plain = format!("{}.{fraction}", whole.replace([',', '.'], ""));
    plain.parse().ok().filter(|_| !whole.is_empty())
}

impl Worksheet {
    /// The maximum of the column that gets the totals, if the sheet has one.
    pub fn best_total(&self, problems: &[&str]) -> Option<f64> {
        let targets = self.columns.targets(problems);
        let total = targets.iter().find(|target| target.problem.is_none())?;
        Some(total.maximum)
    }

    /// Both sites write two decimal places.
    pub fn figure(&self, value: f64) -> String {
        let figure = format!("{value:.2}");
        match self.has_decimal_comma {
            true => figure.replace('.', ","),
            false => figure,
        }
    }

    pub fn write(&self, rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
        // Canvas compares this title exactly, and would take the mark for a part of it.
        if rows[0][0] != "LastName" {
            out.write_all(spreadsheet::BYTE_ORDER_MARK)?;
        }
        spreadsheet::write_rows(rows, self.delimiter, out)
    }
}
