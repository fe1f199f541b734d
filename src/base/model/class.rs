//! What `grade` adds to a report. Like the rest of it, these types are the JSON.

use serde::{Deserialize, Serialize};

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    /// The key of the student's program among the report's `sources`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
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
}
