//! What judging yields. The JSON report is these types, so a field is never renamed or removed,
//! and a new one needs a default.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Cause, Gradebook, Group, Marking, Rule, Size, SourceText, Verdict, Verification};
use crate::base::words::{Locale, Text};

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
    /// Whether an error left part of the work undone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    #[serde(flatten)]
    pub verification: Verification,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Gradebook>,
    pub runs: Vec<Run>,
    /// The files of the students' programs. A program that several sent is here once.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, Vec<SourceText>>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(command: Kind) -> Self {
        Self {
            version: Self::VERSION,
            command,
            shard: None,
            interrupted: false,
            skipped: Vec::new(),
            invalid: Vec::new(),
            incomplete: false,
            verification: Verification::default(),
            gradebook: None,
            runs: Vec::new(),
            sources: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// Whether the item at `position` is this shard's. Items go to the shards in turn.
    pub fn holds(&self, position: usize) -> bool {
        position % self.count == self.index - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    /// How many of its cases have a result that an earlier command stored.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reused: usize,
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
    /// The rules that `verify` checks this run against.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Remarks on the source or on the run as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Text>,
    /// The mistakes that there is evidence for, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    pub setup: Setup,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
}

impl Run {
    /// The run, or the reason if its solution could not be judged at all.
    pub fn judged(self) -> Result<Self, Text> {
        match self.message.0 {
            Some(why) if self.verdict == Verdict::Je && self.cases.is_empty() => Err(why),
            _ => Ok(self),
        }
    }

    pub fn student(&self) -> Option<&str> {
        Some(&self.marking.as_ref()?.student)
    }

    /// Whether a student sent something, and none of it could be taken for a program.
    pub fn is_unjudged(&self) -> bool {
        let has_sent = self
            .marking
            .as_ref()
            .is_some_and(|marking| marking.submitted);
        has_sent && self.verdict == Verdict::Ce && self.solution.is_empty()
    }

    /// The case that gave the run its verdict.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        self.cases
            .iter()
            .find(|case| case.verdict.is_failure() && case.verdict == self.verdict)
    }

    /// How many of its cases were not judged.
    pub fn skipped(&self) -> usize {
        let cases = self.cases.iter();
        cases.filter(|case| case.verdict == Verdict::Skip).count()
    }

    pub fn slowest(&self) -> Duration {
        self.cases
            .iter()
            .map(|case| case.cpu)
            .max()
            .unwrap_or_default()
    }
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
    /// Whether `--shard` left cases out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sharded: bool,
    /// Whether the solution was built and run by `--debug`. The limits above are then relaxed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debug: bool,
    pub fail_fast: bool,
    /// Whether cases are judged even where their group stops.
    pub exhaustive: bool,
    /// Whether cases are left out once a timeout has settled what is expected of the solution.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stops_when_settled: bool,
    pub scoring: Option<Group>,
    pub scored: bool,
    /// The share that a case earns when it is `PE`, if it earns any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pe_credit: Option<f64>,
    /// The failures that give way to any other as the run's verdict, from the mildest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub milder_failures: Vec<Verdict>,
    /// The command that judges this solution again, to which `--case` can be added.
    pub rerun: Option<(String, String)>,
}

impl Setup {
    /// The scoring groups, if the score comes from them.
    pub fn points(&self) -> Option<&Group> {
        if self.scored {
            self.scoring.as_ref()
        } else {
            None
        }
    }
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

/// A mistake, and how to mend it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hint {
    /// The name of its row in the tables of hints.
    pub name: String,
    pub text: Text,
    pub place: Option<SourcePlace>,
    /// The source at that place.
    pub statement: Option<String>,
    /// The case that is the evidence, if one is.
    pub case: Option<String>,
    /// The line of that case's input which the statement read.
    pub input_line: Option<String>,
    /// Whether the text quotes that case, or anything that the program printed.
    pub quotes_case: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePlace {
    pub file: String,
    pub line: usize,
}

/// The evidence of a failure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The lines around the first wrong token.
    pub difference: Option<Difference>,
    /// The diff from the answer to the output, as unified text.
    pub diff: Option<String>,
    /// The same diff with its changed words marked, which is what the other formats show.
    pub line_diff: Option<LineDiff>,
    /// The input if it is short, or the part of it that matters.
    pub input: Option<String>,
    /// The first test that fails, if the input holds many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<super::IsolatedTest>,
    /// The last exchanges of a dialogue.
    pub dialogue: Option<String>,
    pub stderr: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub expected: Excerpt,
    pub got: Excerpt,
}

/// A few lines around a place in a text. Each keeps its newline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub line: u64,
    pub column: u64,
    pub before: Vec<String>,
    /// The line of the difference, or `None` where the text has ended.
    pub at: Option<String>,
    pub after: Vec<String>,
}

/// The lines in which an output differs from its answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LineDiff {
    pub hunks: Vec<Hunk>,
    pub cut: Option<Cut>,
    /// Whether a checker gave the verdict, so that a difference need not be a fault.
    pub advisory: bool,
}

impl LineDiff {
    pub fn rows(&self) -> impl Iterator<Item = &DiffRow> {
        self.hunks.iter().flat_map(|hunk| &hunk.rows)
    }

    /// The rows that are not context.
    pub fn changes(&self) -> impl Iterator<Item = &DiffRow> {
        self.rows().filter(|row| row.is_change())
    }
}

/// What a diff leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    /// Every changed line is listed, but long lines are shortened.
    LongLines,
    /// The diff stops before the end of the texts.
    Stopped,
}

/// Consecutive lines of both texts: some changes, and the equal lines around them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hunk {
    /// The number of the hunk's first line in the answer, or of the next line if it has none there.
    pub expected_start: u64,
    pub got_start: u64,
    pub rows: Vec<DiffRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiffRow {
    /// The comparison finds these lines equal.
    Same {
        expected: DiffLine,
        got: DiffLine,
    },
    Changed {
        expected: DiffLine,
        got: DiffLine,
    },
    /// A line of the answer alone. If it has marks, only the marked words are missing.
    Missing(DiffLine),
    /// A line of the output alone. If it has marks, only the marked words are extra.
    Extra(DiffLine),
}

impl DiffRow {
    pub fn is_change(&self) -> bool {
        !matches!(self, Self::Same { .. })
    }

    pub fn expected(&self) -> Option<&DiffLine> {
        match self {
            Self::Same { expected, .. } | Self::Changed { expected, .. } => Some(expected),
            Self::Missing(expected) => Some(expected),
            Self::Extra(_) => None,
        }
    }

    pub fn got(&self) -> Option<&DiffLine> {
        match self {
            Self::Same { got, .. } | Self::Changed { got, .. } | Self::Extra(got) => Some(got),
            Self::Missing(_) => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    pub number: u64,
    /// The line with its newline. A byte that is not UTF-8 is written like `\xC3`.
    pub text: String,
    /// The byte ranges of `text` that differ. An empty range is where the other line has more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Range<usize>>,
}

/// In JSON, this is `message` in English and `message_pt` beside it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "MessageFields", into = "MessageFields")]
pub struct Message(pub Option<Text>);

impl Message {
    /// Adds a sentence to the message, if there is one.
    pub fn add(&mut self, sentence: impl Into<Option<Text>>) {
        self.0 = self.0.take().map(|text| text.then(sentence.into()));
    }
}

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

fn is_zero(count: &usize) -> bool {
    *count == 0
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
