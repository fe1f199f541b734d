//! What an assignment says of the time in which students send their attempts to a server.

use chrono::{NaiveDateTime, TimeDelta};
use serde::Deserialize;

use super::feedback::Disclosure;

/// Its times are local.
#[derive(Clone, Copy, Default)]
pub struct Sitting {
    pub opens: Option<NaiveDateTime>,
    pub closes: Option<NaiveDateTime>,
    pub counts: Counts,
    pub reveal: Disclosure,
    pub scoreboard: Option<Scoreboard>,
    pub freeze: Option<NaiveDateTime>,
}

/// Which of a student's attempts at a problem gives the mark.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    #[default]
    Best,
    Last,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoreboard {
    Points,
    Icpc,
}

impl Sitting {
    pub fn has_opened(&self, now: NaiveDateTime) -> bool {
        self.opens.is_none_or(|opens| opens <= now)
    }

    pub fn closes_with(&self, extra_minutes: u32) -> Option<NaiveDateTime> {
        Some(self.closes? + TimeDelta::minutes(extra_minutes.into()))
    }

    pub fn has_closed(&self, now: NaiveDateTime, extra_minutes: u32) -> bool {
        self.closes_with(extra_minutes)
            .is_some_and(|closes| closes < now)
    }

    /// The time at which the scoreboard stands still, until the longest extension has ended.
    pub fn frozen_at(&self, now: NaiveDateTime, most_extra_minutes: u32) -> Option<NaiveDateTime> {
        self.freeze
            .filter(|freeze| *freeze <= now && !self.has_closed(now, most_extra_minutes))
    }
}
