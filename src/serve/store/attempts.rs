//! The attempts, their sources and their runs.

use chrono::{DateTime, Local, Utc};
use rusqlite::{Row, params};

use super::Store;
use crate::base::model::{Body, Run, Source};
use crate::base::{Result, Text, decode, say};
use crate::course::attempts::{Archive, Attempt, Attempts, Outcome};
use crate::course::sitting::Counts;

const ATTEMPTS: &str = "SELECT id, person, problem, sent_at, outcome FROM attempts";

/// How far the work on an attempt has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Queued,
    /// It has its verdict, and waits for its explanation.
    Judged,
    Explained,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Judged => "judged",
            Self::Explained => "explained",
        }
    }
}

/// A program as somebody sent it.
pub struct Sent {
    pub file: String,
    pub language: String,
    pub bytes: Vec<u8>,
}

impl Sent {
    /// An editor must get its letters back, also from a file that an older Windows saved.
    pub fn text(&self) -> String {
        decode::with_windows_1252(&decode::clean(&self.bytes))
    }
}

impl From<Sent> for Source {
    fn from(
        Sent {
            file,
            language,
            bytes,
        }: Sent,
    ) -> Self {
        Self {
            language: Some(language),
            ..Self::new(file, Body::Text(bytes))
        }
    }
}

fn attempt(row: &Row) -> Result<Attempt> {
    let outcome: Option<String> = row.get(4)?;
    let sent = DateTime::from_timestamp(row.get(3)?, 0).unwrap_or_default();
    Ok(Attempt {
        id: row.get(0)?,
        student: row.get(1)?,
        problem: row.get(2)?,
        sent: sent.with_timezone(&Local).naive_local(),
        outcome: outcome
            .map(|json| serde_json::from_str(&json))
            .transpose()
            .map_err(Text::complaint)?,
    })
}

impl Store {
    pub fn add_attempt(
        &self,
        person: i64,
        problem: &str,
        at: DateTime<Utc>,
        sent: &Sent,
    ) -> Result<i64> {
        self.write(|connection| {
            let values = params![person, problem, at.timestamp()];
            connection.execute(
                "INSERT INTO attempts (person, problem, sent_at) VALUES (?, ?, ?)",
                values,
            )?;
            let id = connection.last_insert_rowid();
            connection.execute(
                "INSERT INTO sources VALUES (?, ?, ?, ?)",
                params![id, sent.file, sent.language, sent.bytes],
            )?;
            Ok(id)
        })
    }

    pub fn attempt(&self, id: i64) -> Result<Option<Attempt>> {
        Ok(self
            .read(&format!("{ATTEMPTS} WHERE id = ?"), [id], attempt)?
            .pop())
    }

    pub fn attempts_by(&self, person: i64) -> Result<Vec<Attempt>> {
        self.read(
            &format!("{ATTEMPTS} WHERE person = ? ORDER BY id"),
            [person],
            attempt,
        )
    }

    pub fn attempts_at(&self, stage: Stage) -> Result<Vec<Attempt>> {
        self.read(
            &format!("{ATTEMPTS} WHERE stage = ? ORDER BY id"),
            [stage.name()],
            attempt,
        )
    }

    pub fn is_at(&self, id: i64, stage: Stage) -> Result<bool> {
        let found = self.read(
            "SELECT 1 FROM attempts WHERE id = ? AND stage = ?",
            params![id, stage.name()],
            |_| Ok(()),
        )?;
        Ok(!found.is_empty())
    }

    /// All that the marks are made from.
    pub fn class(&self, counts: Counts) -> Result<Attempts<'_>> {
        Ok(Attempts {
            attempts: self.read(&format!("{ATTEMPTS} ORDER BY id"), [], attempt)?,
            by_hand: self.marks_by_hand(None)?,
            students: self.students()?,
            counts,
            archive: self,
        })
    }

    pub fn sent(&self, id: i64) -> Result<Sent> {
        let sent = |row: &Row| {
            Ok(Sent {
                file: row.get(0)?,
                language: row.get(1)?,
                bytes: row.get(2)?,
            })
        };
        let found = self
            .read(
                "SELECT file, language, bytes FROM sources WHERE attempt = ?",
                [id],
                sent,
            )?
            .pop();
        found.ok_or_else(say::no_such_page)
    }

    pub fn save_run(&self, id: i64, run: &Run, stage: Stage) -> Result<()> {
        let outcome = serde_json::to_string(&Outcome::of(run)).map_err(Text::complaint)?;
        let json = serde_json::to_string(run).map_err(Text::complaint)?;
        self.write(|connection| {
            connection.execute("REPLACE INTO runs VALUES (?, ?)", params![id, json])?;
            connection.execute(
                "UPDATE attempts SET stage = ?, outcome = ? WHERE id = ?",
                params![stage.name(), outcome, id],
            )?;
            Ok(())
        })
    }
}

impl Archive for Store {
    fn source(&self, attempt: i64) -> Result<Source> {
        self.sent(attempt).map(Source::from)
    }

    fn run(&self, attempt: i64) -> Result<Run> {
        let json: Option<String> = self
            .read(
                "SELECT json FROM runs WHERE attempt = ?",
                [attempt],
                |row| Ok(row.get(0)?),
            )?
            .pop();
        serde_json::from_str(&json.ok_or_else(say::no_such_page)?).map_err(Text::complaint)
    }
}
