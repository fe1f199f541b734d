//! A format's own rule for whether a program passed a case.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::cause::Cause;
use super::limits::Comparison;
use crate::base::digest::DynHash;
use crate::base::words::Text;

/// Takes the place of the comparison with the answer.
pub trait Expectation: Debug + DynHash + Send + Sync {
    /// Judges a program that exited by itself within the limits, with any status. The `answer` is
    /// as it was saved.
    fn judge(&self, output: &[u8], answer: &[u8], status: i32) -> Result<(), Rejection>;

    /// What the rule is called in a report's heading.
    fn describe(&self) -> Text;

    /// Whether the rule can judge other inputs than its case's own, given their answers.
    fn fits_any_answer(&self) -> bool {
        false
    }

    /// Whether the program's stderr counts as part of its output.
    fn reads_stderr(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// The output is wrong, which is a `WA`. Failures with the same cause are folded together.
    Output { cause: Cause, message: Text },
    /// The output is wrong, which is a `WA`, and is explained by how it fails this comparison.
    Mismatch(Comparison),
    /// The output is partly right, which is a `WA` that earns a share of the points, from 0 to 1.
    Partial { share: f64, message: Text },
    /// The rule cannot be applied to this answer, which is a `JE`.
    BadAnswer(Text),
    /// The exit status is wrong, which is an `RE`. With no message, it is explained as any other.
    Status(Option<Text>),
}

impl Hash for dyn Expectation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dyn_hash(state);
    }
}
