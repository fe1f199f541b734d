//! What judging yields. The JSON report is these types, so a field is never renamed or removed,
//! and a new one needs a default.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::json::{is_zero, kibibytes, milliseconds, points};
use super::{
    CaseResult, Gradebook, Group, Marking, Message, Mistake, Rule, Size, SourcePlace, SourceText,
    Verdict, Verification, is_added_group,
};
use crate::base::words::{Text, say};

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    #[serde(default, skip_serializing_if = "Inputs::is_empty")]
    pub inputs: Inputs,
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
            mistakes: Vec::new(),
            inputs: Inputs::default(),
            runs: Vec::new(),
            sources: BTreeMap::new(),
        }
    }
}

/// What `grade` read, as paths from the folder that it ran in. `merge` replaces none of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    pub problems: Vec<String>,
    /// The students' files and folders.
    pub work: Vec<String>,
}

impl Inputs {
    fn is_empty(&self) -> bool {
        self.problems.is_empty()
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
    /// How it ran on those of a source's own inputs that have no answer. They count neither way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<CaseResult>,
}

impl Run {
    /// A run in which nothing has been judged.
    pub fn new(problem: &str, solution: &str, setup: Setup) -> Self {
        Self {
            marking: None,
            problem: problem.to_owned(),
            solution: solution.to_owned(),
            language: None,
            confinement: Confinement::None,
            verdict: Verdict::Skip,
            passed: 0,
            total: 0,
            reused: 0,
            score: None,
            max_score: None,
            complete: false,
            message: Message(None),
            expected: None,
            as_expected: None,
            rules: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
            setup,
            groups: Vec::new(),
            cases: Vec::new(),
            unanswered: Vec::new(),
        }
    }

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

    /// Whether its student sent anything for the problem, if it has a student.
    pub fn has_sent(&self) -> Option<bool> {
        Some(self.marking.as_ref()?.submitted)
    }

    /// Why its mark is left to the teacher, if it is.
    pub fn for_teacher(&self) -> Option<&Text> {
        self.marking.as_ref()?.for_teacher.as_ref()
    }

    /// Whether it is sure that its student sent nothing for the problem.
    pub fn is_unsent(&self) -> bool {
        self.has_sent() == Some(false) && self.for_teacher().is_none()
    }

    /// Takes its mark away. A judge error stays one, since the problem must be mended.
    pub fn leave_to_teacher(&mut self, why: Text) {
        if self.verdict != Verdict::Je {
            self.verdict = Verdict::Skip;
        }
        self.score = None;
        self.marking.get_or_insert_default().for_teacher = Some(why);
    }

    /// Why it could not be judged, if it is a judge error.
    pub fn judge_error(&self) -> Option<Text> {
        let why = self
            .deciding_case()
            .map_or(&self.message, |case| &case.message);
        let why = why.0.clone().unwrap_or_else(|| self.verdict.meaning());
        (self.verdict == Verdict::Je).then_some(why)
    }

    pub fn has_full_marks(&self) -> bool {
        self.verdict == Verdict::Ac && self.score >= self.max_score
    }

    /// Whether it failed, and has a full score only because its failing cases carry no points.
    pub fn has_empty_full_score(&self) -> bool {
        let is_credited = self.verdict == Verdict::Pe && self.setup.pe_credit.is_some();
        self.verdict.is_failure()
            && !is_credited
            && self.score.is_some()
            && self.max_score.is_some_and(|most| self.score >= Some(most))
    }

    pub fn withhold_score(&mut self) {
        self.score = None;
        self.notes.push(say::failure_has_no_points());
    }

    /// The problem's points say nothing of a case that was added to it, so they give no full score
    /// to a solution that fails one.
    pub fn heed_added_cases(&mut self) {
        let failed = self.cases.iter().filter(|case| case.verdict.is_failure());
        let groups = failed.filter_map(|case| case.name.split_once('/'));
        if self.has_empty_full_score() && groups.map(|(top, _)| top).any(is_added_group) {
            self.withhold_score();
        }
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
    /// Whether `-v` asked for every case to be shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub verbose: bool,
    pub fail_fast: bool,
    /// Whether cases are judged even where their group stops.
    pub exhaustive: bool,
    /// Whether cases are left out once a timeout has settled what is expected of the solution.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stops_when_settled: bool,
    pub scoring: Option<Group>,
    pub scored: bool,
    /// Whether the problem is a students' kit, whose samples give no score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub samples_only: bool,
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
        self.scoring.as_ref().filter(|_| self.scored)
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
    /// The lines with which the program passes every case, if such were found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<super::LineEdit>,
}
