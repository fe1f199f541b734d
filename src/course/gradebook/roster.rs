//! The teacher's list of students, whichever kind of file it came in.

use std::path::{Path, PathBuf};

use super::table::Table;
use super::worksheet::Worksheet;
use super::{canvas, list, moodle};
use crate::base::decode;
use crate::base::model::{Account, Size};
use crate::base::paths::{At, shown};
use crate::base::words::{Result, Text, say};

/// The teacher's list of students.
#[derive(Default)]
pub struct Roster {
    pub(super) path: PathBuf,
    pub(super) entries: Vec<Entry>,
    /// The file itself, if a course site takes it back.
    pub(super) worksheet: Option<Worksheet>,
    pub(super) warnings: Vec<Text>,
}

/// One student on the roster.
#[derive(Default)]
pub struct Entry {
    pub line: u64,
    pub name: String,
    /// Enrolment numbers, logins and e-mail addresses.
    pub keys: Vec<String>,
    pub account: Option<Account>,
    /// The group with which the student sends work.
    pub group: Option<String>,
    /// Whether the course site says that the student sent work.
    pub has_sent: bool,
    pub late: bool,
}

impl Entry {
    /// The course site's number for the student.
    pub fn site_id(&self) -> Option<&str> {
        self.account.as_ref()?.id.as_deref()
    }

    /// The name, with what tells it from a namesake's.
    pub fn distinct_name(&self) -> String {
        match self.site_id().or(self.keys.first().map(String::as_str)) {
            Some(key) => format!("{} ({key})", self.name),
            None => format!("{} (#{})", self.name, self.line),
        }
    }
}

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

    fn parse(bytes: &[u8]) -> Result<Self> {
        let table = Table::parse(bytes, |row| {
            moodle::is_header(row) || canvas::is_header(row)
        })?;
        let roster = if let Some((header, rows)) = table.under(moodle::is_header) {
            moodle::read(header, rows)?
        } else if let Some((header, rows)) = table.under(canvas::is_header)
            && canvas::is_export(header, rows)
        {
            canvas::read(header, rows, table.delimiter)?
        } else if table.rows.iter().any(moodle::is_participant) {
            return Err(say::worksheet_language());
        } else {
            list::read(&table)?
        };
        if roster.entries.is_empty() {
            return Err(say::roster_is_empty());
        }
        Ok(roster)
    }

    pub(super) fn takes_points(&self) -> bool {
        self.worksheet.as_ref().is_none_or(Worksheet::takes_points)
    }
}
