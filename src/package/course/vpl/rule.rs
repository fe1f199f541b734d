//! Whether a program passes a case in VPL.

use super::output::Output;
use super::without_returns;
use crate::base::model::{Cause, Expectation, Rejection, Size};
use crate::base::{Text, clip, say};

const LONGEST_OUTPUT: Size = Size::kib(256);
const MOST_OUTPUTS_DESCRIBED: usize = 3;

/// Any one of the outputs is enough to pass, whatever the exit code. So is the exit code alone.
#[derive(Debug, Hash)]
pub struct VplCheck {
    pub outputs: Vec<Output>,
    pub exit_code: Option<i32>,
    /// Whether the exit code and an output must both be right.
    pub needs_both: bool,
    pub fail_message: Option<String>,
}

impl Expectation for VplCheck {
    fn judge(&self, output: &[u8], _answer: &[u8], status: i32) -> Result<(), Rejection> {
        match self.exit_code {
            Some(code) if code == status && !self.needs_both => return Ok(()),
            Some(code) if code != status && self.needs_both => {
                let expected = say::expected_exit_code(code, status);
                return Err(Rejection::Status(Some(say::rule_expected(expected))));
            }
            _ => {}
        }
        if length_on_a_terminal(output) > LONGEST_OUTPUT {
            return Err(Rejection::Output {
                cause: Cause::named("too-long"),
                message: say::output_too_long_for_rule(LONGEST_OUTPUT),
            });
        }
        let printed = without_returns(output);
        if self.outputs.iter().any(|output| output.matches(&printed)) {
            return Ok(());
        }
        Err(self.rejection(&printed, status))
    }

    fn describe(&self) -> Text {
        say::vpl_rules()
    }

    /// VPL runs a program on a terminal, which does not tell the two streams apart.
    fn reads_stderr(&self) -> bool {
        true
    }
}

impl VplCheck {
    fn rejection(&self, printed: &[u8], status: i32) -> Rejection {
        // A wrong output with a status that nobody asked for is most often an uncaught exception.
        if status != 0 && self.exit_code.is_none() && self.fail_message.is_none() {
            return Rejection::Status(None);
        }
        let message = self.message(printed, status);
        match self.outputs.first() {
            Some(output) => Rejection::Output {
                // Each of the teacher's messages is worth showing.
                cause: Cause::named(self.fail_message.as_deref().unwrap_or(output.cause())),
                message,
            },
            None => Rejection::Status(Some(message)),
        }
    }

    fn message(&self, printed: &[u8], status: i32) -> Text {
        let teacher = self.fail_message.as_deref();
        let parts = [
            teacher.map(|message| Text::verbatim(clip(message, 500))),
            Some(say::rule_expected(self.alternatives(status))),
            self.outputs
                .iter()
                .find_map(|output| output.reading_of(printed)),
        ];
        Text::join(parts.into_iter().flatten(), "; ")
    }

    fn alternatives(&self, status: i32) -> Text {
        let described = self.outputs.iter().take(MOST_OUTPUTS_DESCRIBED);
        let others = self.outputs.len().saturating_sub(MOST_OUTPUTS_DESCRIBED);
        described
            .map(Output::describe)
            .chain((others > 0).then(|| say::expected_more_outputs(others)))
            .chain(
                (self.exit_code.filter(|_| !self.needs_both))
                    .map(|code| say::expected_exit_code(code, status)),
            )
            .reduce(say::expected_either)
            .unwrap_or_default()
    }
}

/// A terminal puts a CR before each newline.
fn length_on_a_terminal(output: &[u8]) -> Size {
    Size((output.len() + memchr::memchr_iter(b'\n', output).count()) as u64)
}
