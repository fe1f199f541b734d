//! What `grade` adds to a report. Like the rest of it, these types are the JSON.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::base::words::Text;

/// What `grade` adds to a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Marking {
    pub student: String,
    /// Why the teacher should look at this row.
    pub check: Vec<Text>,
    /// The first few students who sent the same bytes.
    pub identical_to: Vec<String>,
    /// How many did.
    #[serde(default)]
    pub identical_count: usize,
    /// The first few students whose program is the same but for layout, comments and names.
    #[serde(default)]
    pub similar_to: Vec<String>,
    #[serde(default)]
    pub similar_count: usize,
    /// Whether the student sent anything for this problem.
    #[serde(default = "always")]
    pub submitted: bool,
    /// Whether the download says that it came late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// When it was sent, as `2026-03-02 10:30:00`, if the download says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted_at: Option<String>,
    /// The extension that the teacher gave on the page of `juiz serve`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra_minutes: Option<u32>,
    /// Whether the site gave the student more time, or gives a time that cannot be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deadline_is_unsure: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    /// The key of the student's program among the report's `sources`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Why juiz gives no mark, and leaves that to the teacher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_teacher: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Adjustment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Penalty>,
    /// Whether the course site's sheet keeps another mark, or has no row for this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unused_in_sheet: bool,
    /// Whether only the roster knows the student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_roster: bool,
    /// Those of the run's notes that the student can act on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub student_notes: Vec<Text>,
    /// What the run was before a roster, a deadline or an adjustment changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_judged: Option<AsJudged>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AsJudged {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub for_teacher: Option<Text>,
    /// How many of the sentences in `check` it had.
    pub checks: usize,
}

/// What a teacher says of one student's work on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adjustment {
    pub student: String,
    pub problem: String,
    /// It is out of the problem's own maximum. Without one, the mark stays.
    pub score: Option<f64>,
    pub comment: String,
    /// The file and the line that say so.
    pub origin: Text,
    /// Whether it was given on the server's page, and so overrules an earlier one in what it says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overrules: bool,
}

/// What lateness cost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Penalty {
    pub days: u32,
    /// The share of the mark that was taken off.
    pub share: f64,
}

/// What an assignment says of marks. A report keeps it, so that `merge` marks as `grade` did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MarkingRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<PathBuf>,
    /// The files that say all this.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// The deadline in local time, written as `submitted_at` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    /// Whether the work was sent to a server, which knows who each student is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_of_server: bool,
}

/// Something that students got wrong on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mistake {
    pub problem: String,
    pub cause: String,
    /// The cause in words.
    pub text: Text,
    pub count: usize,
    pub students: Vec<String>,
    /// The cases, where the students have only this in common: that they fail just these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<String>,
}

fn always() -> bool {
    true
}

impl Marking {
    pub fn of(student: &str) -> Self {
        Self {
            student: student.to_owned(),
            submitted: true,
            ..Self::default()
        }
    }
}

/// How a course site knows a student.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub site: Site,
    /// The name as the site writes it, with nothing added to tell namesakes apart.
    pub name: String,
    /// Moodle's participant number, which holds within one assignment; else the site's number for
    /// the user.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    Moodle,
    Vpl,
    Canvas,
    Blackboard,
    Brightspace,
}

/// One file of a student's program, for showing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    /// Whether the file goes on beyond `text`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

/// A row for each student, with a mark for each problem and their total.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gradebook {
    /// The best total.
    pub scale: f64,
    #[serde(flatten)]
    pub rules: MarkingRules,
    pub problems: Vec<WeightedProblem>,
    pub students: Vec<StudentMarks>,
}

impl Gradebook {
    pub fn is_weighted(&self) -> bool {
        (self.problems.iter()).any(|one| one.weight != self.problems[0].weight)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeightedProblem {
    pub name: String,
    pub weight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudentMarks {
    pub student: String,
    /// In the order of the problems. There is none for a problem that could not be marked.
    pub marks: Vec<Option<f64>>,
    /// There is none while a mark is missing.
    pub total: Option<f64>,
    /// Whether the student sent anything at all.
    pub submitted: bool,
    pub late: bool,
    /// Why some mark is left to the teacher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_teacher: Option<Text>,
    /// Whether the teacher gave some mark by an adjustment.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adjusted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unused_in_sheet: bool,
}
