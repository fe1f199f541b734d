//! What a solution got on one case. Like the rest of a report, this is the JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::json::{kibibytes, milliseconds};
use super::{Cause, Detail, Habit, Message, Size, Verdict};
use crate::base::words::Text;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// The input file of a failing case, as the user would type it, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "milliseconds")]
    pub cpu: Duration,
    #[serde(rename = "wall_ms", with = "milliseconds")]
    pub wall: Duration,
    #[serde(rename = "memory_kib", with = "kibibytes")]
    pub memory: Size,
    #[serde(flatten)]
    pub message: Message,
    /// The message without its advice on how to run juiz, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forgiven: Vec<Habit>,
    /// Cases that fail alike share this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The points that the case earned, if they differ from its group's points for a case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The share of its points that a failing case earns, where its checker found it partly right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// The line of the solution at which it failed, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<SourcePlace>>,
    /// Whether a `TLE` was still too slow when `verify` gave it more time, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beyond_margin: Option<bool>,
    /// Whether it was stored by an earlier command, and stands for a run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// Whether `lines` passed an output that `exact` would not.
    #[serde(skip)]
    pub needed_leniency: bool,
    /// Whether its `RE` might go away with a change to the machine that no digest sees.
    #[serde(skip)]
    pub depends_on_machine: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn new(name: &str, verdict: Verdict) -> Self {
        Self {
            name: name.to_owned(),
            file: None,
            verdict,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: Size::default(),
            message: Message(None),
            finding: None,
            forgiven: Vec::new(),
            cause: None,
            points: None,
            credit: None,
            place: None,
            beyond_margin: None,
            reused: false,
            needed_leniency: false,
            depends_on_machine: false,
            detail: None,
        }
    }

    pub fn fail(&mut self, verdict: Verdict, cause: Cause, message: Text) {
        self.verdict = verdict;
        self.cause = Some(cause);
        self.message = Message(Some(message));
        self.finding = None;
    }

    /// Adds a sentence that is only for whoever runs juiz, such as one that names a flag.
    pub fn advise(&mut self, advice: Option<Text>) {
        if advice.is_some() && self.finding.is_none() {
            self.finding.clone_from(&self.message.0);
        }
        self.message.add(advice);
    }

    /// The judges that give part of a case's points call that case accepted.
    pub fn counted_as(&self) -> Verdict {
        match self.credit {
            Some(_) => Verdict::Ac,
            None => self.verdict,
        }
    }

    pub fn detail(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePlace {
    pub file: String,
    pub line: usize,
}
