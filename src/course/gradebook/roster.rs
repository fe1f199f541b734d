//! The teacher's list of students.

use std::collections::HashMap;
use std::path::PathBuf;

use super::name::normalized;
use super::worksheet::Worksheet;
use crate::base::model::{Account, Site};
use crate::base::{At, Result, Text, say};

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
    /// What the teacher says that the student is called in the download.
    pub sent_as: Option<String>,
    /// What a server calls the student.
    pub known_as: Option<String>,
    /// The cells that may name the group with which the student sends work.
    pub groups: Vec<String>,
    /// What the course site says that the student sent, if anything.
    pub sent: Option<Sent>,
}

#[derive(Default)]
pub struct Sent {
    pub is_draft: bool,
    pub is_late: bool,
    pub has_extension: bool,
    /// It is `Some(None)` if the site gives a time that cannot be read.
    pub time: Option<Option<String>>,
}

impl Entry {
    /// The course site's number for the student.
    pub fn site_id(&self) -> Option<&str> {
        self.account.as_ref()?.id.as_deref()
    }

    fn key(&self) -> Option<&str> {
        self.site_id().or(self.keys.first().map(String::as_str))
    }

    /// The name, with what tells it from a namesake's.
    pub fn distinct_name(&self) -> String {
        match self.key() {
            Some(key) => format!("{} ({key})", self.name),
            None => format!("{} (#{})", self.name, self.line),
        }
    }
}

pub fn refuse_repeats(entries: &[Entry]) -> Result<()> {
    let mut lines = HashMap::new();
    for entry in entries {
        if let Some(id) = entry.site_id()
            && let Some(line) = lines.insert(id, entry.line)
        {
            return Err(say::at_line(entry.line, say::worksheet_repeats(id, line)));
        }
    }
    Ok(())
}

/// A student of the roster, as a server knows them.
pub struct Enrolled {
    /// The id by which they are still known when their name is corrected.
    pub key: Option<String>,
    /// No other student has it.
    pub name: String,
    /// The name that they had before.
    pub sent_as: Option<String>,
    pub account: Option<Account>,
}

impl Roster {
    pub fn enrolled(&self) -> Vec<Enrolled> {
        let mut namesakes = HashMap::<_, usize>::new();
        for entry in &self.entries {
            *namesakes.entry(normalized(&entry.name)).or_default() += 1;
        }
        let mut uses = HashMap::<_, usize>::new();
        for key in self.entries.iter().filter_map(Entry::key) {
            *uses.entry(key).or_default() += 1;
        }
        let enrolled = |entry: &Entry| Enrolled {
            key: entry.key().filter(|key| uses[key] == 1).map(str::to_owned),
            name: match namesakes[&normalized(&entry.name)] {
                1 => entry.name.clone(),
                _ => entry.distinct_name(),
            },
            sent_as: entry.sent_as.clone(),
            account: entry.account.clone(),
        };
        self.entries.iter().map(enrolled).collect()
    }

    /// Ties each entry to the name that a server knows it by, so that no name is guessed at.
    /// Fails if only their lines tell two students apart, since an edit may move those.
    pub fn settled(mut self) -> Result<Self> {
        for (enrolled, entry) in self.enrolled().into_iter().zip(&mut self.entries) {
            if enrolled.key.is_none() && enrolled.name != entry.name {
                return Err(say::at_line(
                    entry.line,
                    say::namesakes_need_ids(&entry.name),
                ))
                .at(&self.path);
            }
            entry.known_as = Some(enrolled.name);
        }
        Ok(self)
    }

    /// What the teacher must know in order to upload the sheet.
    pub fn advice_on_upload(&self) -> Option<Text> {
        let account = self.entries.first()?.account.as_ref()?;
        (account.site == Site::Moodle).then(say::allow_updating)
    }

    pub(super) fn takes_points(&self) -> bool {
        self.worksheet
            .as_ref()
            .is_none_or(|sheet| sheet.columns.takes_points())
    }
}
