//! The evidence of a failure, as the JSON report holds it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::words::{Text, say};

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
    /// Where the program was when the case went wrong. One case of a run has it at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<super::Trace>,
    /// The last exchanges of a dialogue.
    pub dialogue: Option<String>,
    /// The start of what it printed, under `-v` or where there is no answer to compare it with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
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

impl Cut {
    pub fn remark(self) -> Text {
        match self {
            Self::LongLines => say::diff_lines_shortened(),
            Self::Stopped => say::diff_stopped(),
        }
    }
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
    /// The row for lines that differ, of which either text may lack its own.
    pub fn change(expected: Option<DiffLine>, got: Option<DiffLine>) -> Option<Self> {
        match (expected, got) {
            (Some(expected), Some(got)) => Some(Self::Changed { expected, got }),
            (expected, got) => expected.map(Self::Missing).or(got.map(Self::Extra)),
        }
    }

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
