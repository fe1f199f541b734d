//! What judging yields. The JSON report is these types, so a field is never renamed or removed,
//! and a new one needs a default.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Group, Rule, Size, Verdict};
use crate::words::{Locale, Text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub command: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default)]
    pub interrupted: bool,
    /// What was left out, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Text>,
    /// Inputs that a validator refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invalid: Vec<Text>,
    pub runs: Vec<Run>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(command: Kind) -> Self {
        let (skipped, invalid, runs) = Default::default();
        Self {
            version: Self::VERSION,
            command,
            shard: None,
            interrupted: false,
            skipped,
            invalid,
            runs,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Test,
    Submit,
    Verify,
    Grade,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the whole work, equal in shards that belong together.
    pub work: String,
}

impl Shard {
    /// Items are dealt out in turn, like cards.
    pub fn holds(&self, position: usize) -> bool {
        position % self.count == self.index - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confinement {
    None,
    Partial,
    Full,
}

/// One solution on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub marking: Option<Marking>,
    pub problem: String,
    pub solution: String,
    pub language: Option<String>,
    pub confinement: Confinement,
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    #[serde(serialize_with = "points")]
    pub score: Option<f64>,
    #[serde(serialize_with = "points")]
    pub max_score: Option<f64>,
    pub complete: bool,
    #[serde(flatten)]
    pub message: Message,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    /// What `verify` holds it to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Remarks on the source or on the run as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Text>,
    pub setup: Setup,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
}

impl Run {
    /// The case that gave the run its verdict.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        self.cases
            .iter()
            .find(|case| case.verdict.is_failure() && case.verdict == self.verdict)
    }

    pub fn slowest(&self) -> Duration {
        self.cases
            .iter()
            .map(|case| case.cpu)
            .max()
            .unwrap_or_default()
    }
}

/// What `grade` adds to a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Marking {
    pub student: String,
    /// Why the teacher should look at this row.
    pub check: Vec<Text>,
    /// The students who sent the same bytes.
    pub identical_to: Vec<String>,
}

/// The terms under which a run was judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub origin: Text,
    pub comparison: Text,
    #[serde(rename = "time_limit_ms", with = "milliseconds")]
    pub time: Duration,
    #[serde(rename = "memory_limit_kib", with = "kibibytes")]
    pub memory: Size,
    #[serde(rename = "output_limit_kib", with = "kibibytes")]
    pub output: Size,
    /// Whether `--case` left cases out.
    pub filtered: bool,
    pub fail_fast: bool,
    /// Whether cases are judged even where their group stops.
    pub exhaustive: bool,
    pub scoring: Option<Group>,
    pub scored: bool,
    /// The command that judges this solution again, to which `--case` can be added.
    pub rerun: Option<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub passed: usize,
    pub total: usize,
    #[serde(serialize_with = "points")]
    pub score: Option<f64>,
    #[serde(serialize_with = "points")]
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "milliseconds")]
    pub cpu: Duration,
    #[serde(rename = "wall_ms", with = "milliseconds")]
    pub wall: Duration,
    #[serde(rename = "memory_kib", with = "kibibytes")]
    pub memory: Size,
    #[serde(flatten)]
    pub message: Message,
    /// Cases that fail alike share this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    /// What it earned, where that is not its group's rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn new(name: &str, verdict: Verdict) -> Self {
        let (cpu, wall, memory, message, cause) = Default::default();
        let name = name.to_owned();
        Self {
            name,
            verdict,
            cpu,
            wall,
            memory,
            message,
            cause,
            points: None,
            detail: None,
        }
    }

    pub fn fail(&mut self, verdict: Verdict, cause: &str, message: Text) {
        self.verdict = verdict;
        self.cause = cause.to_owned();
        self.message = Message(Some(message));
    }

    pub fn detail(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }
}

/// The evidence of a failure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub difference: Option<Difference>,
    /// The input if it is short, or the part of it that matters.
    pub input: Option<String>,
    /// The last exchanges of a dialogue.
    pub dialogue: Option<String>,
    pub stderr: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub expected: Excerpt,
    pub got: Excerpt,
}

/// A few lines round a place in a text. Each keeps its newline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub line: u64,
    pub column: u64,
    pub before: Vec<String>,
    /// The line of the difference, or `None` where the text has ended.
    pub at: Option<String>,
    pub after: Vec<String>,
}

/// In JSON, `message` in English and `message_pt` beside it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "MessageFields", into = "MessageFields")]
pub struct Message(pub Option<Text>);

#[derive(Serialize, Deserialize)]
struct MessageFields {
    message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message_pt: Option<String>,
}

impl From<MessageFields> for Message {
    fn from(
        MessageFields {
            message,
            message_pt,
        }: MessageFields,
    ) -> Self {
        Self(message.map(|en| Text::new(en.clone(), message_pt.unwrap_or(en))))
    }
}

impl From<Message> for MessageFields {
    fn from(Message(text): Message) -> Self {
        let [message, pt] =
            [Locale::En, Locale::Pt].map(|locale| text.as_ref().map(|t| t.get(locale).to_owned()));
        Self {
            message_pt: pt.filter(|pt| Some(pt) != message.as_ref()),
            message,
        }
    }
}

/// Whole scores are written without a fraction.
fn points<S: Serializer>(score: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match *score {
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => to.serialize_i64(whole as i64),
        _ => score.serialize(to),
    }
}

mod milliseconds {
    use super::{Deserialize, Deserializer, Duration, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(time.as_micros() as f64 / 1000.0)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        f64::deserialize(from).map(|ms| Duration::from_micros((ms * 1000.0).round() as u64))
    }
}

mod kibibytes {
    use super::{Deserialize, Deserializer, Serializer, Size};

    pub fn serialize<S: Serializer>(size: &Size, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(size.0.div_ceil(1024))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Size, D::Error> {
        u64::deserialize(from).map(Size::kib)
    }
}
