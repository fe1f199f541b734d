use serde::{Deserialize, Serialize};

use crate::base::words::{Text, say};

/// What a solution got, on one case or on a whole problem. It displays as its code, such as `WA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Wrong answer.
    Wa,
    /// Presentation error: the right tokens in the wrong whitespace.
    Pe,
    /// Time limit exceeded.
    Tle,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Run-time error.
    Re,
    /// Compile error.
    Ce,
    /// Judge error, which is never the solution's fault.
    Je,
    /// Not judged.
    Skip,
}

impl Verdict {
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    /// Whether this counts against the solution, which a `JE` never does.
    pub(crate) fn is_rejection(self) -> bool {
        self.is_failure() && self != Self::Je
    }

    pub(crate) fn meaning(self) -> Text {
        match self {
            Self::Ac => say::accepted(),
            Self::Wa => say::wrong_answer(),
            Self::Pe => say::presentation_error(),
            Self::Tle => say::time_limit_exceeded(),
            Self::Mle => say::memory_limit_exceeded(),
            Self::Ole => say::output_limit_exceeded(),
            Self::Re => say::run_time_error(),
            Self::Ce => say::compile_error(),
            Self::Je => say::judge_error(),
            Self::Skip => say::not_judged(),
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}
