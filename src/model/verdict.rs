use serde::{Deserialize, Serialize};

use crate::words::{Text, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Pe,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Skip,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    /// Whether this counts against the solution, which a `JE` never does.
    pub fn is_rejection(self) -> bool {
        self.is_failure() && self != Self::Je
    }

    pub fn meaning(self) -> Text {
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
