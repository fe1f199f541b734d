//! Reading a roster, whichever kind of file it came in.

use std::path::Path;

use super::roster::Roster;
use super::table::Table;
use super::{canvas, list, moodle};
use crate::base::model::Size;
use crate::base::{At, Result, Text, decode, say, shown};

const SENT_AS: &[&str] = &["sentas"];

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = decode::read_file(path, Size::mib(16))?;
        let mut roster = Self::parse(&bytes).at(path)?;
        roster.path = path.to_owned();
        for warning in &mut roster.warnings {
            *warning = Text::join([Text::verbatim(shown(path)), warning.clone()], ": ");
        }
        Ok(roster)
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let mut table = Table::parse(bytes, |row| {
            moodle::is_header(row) || canvas::is_header(row)
        })?;
        // No site knows this column, so it is not sent back.
        let sent_as = table.take_column(SENT_AS);
        let mut roster = if let Some((header, rows)) = moodle::worksheet_in(&table) {
            moodle::read(header, rows)?
        } else if let Some((header, rows)) = table.under(canvas::is_header)
            && canvas::is_export(header, rows)
        {
            canvas::read(header, rows, table.delimiter)?
        } else {
            list::read(&table)?
        };
        for entry in &mut roster.entries {
            entry.sent_as = sent_as.get(&entry.line).cloned();
        }
        if roster.entries.is_empty() {
            return Err(say::roster_is_empty());
        }
        Ok(roster)
    }
}
