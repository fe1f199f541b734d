//! Whether a program passes a test in GitHub Classroom.

use crate::base::model::{Cause, Expectation, Rejection, Size};
use crate::base::{Result, Text, clip, say};
use crate::package::course::excerpt;
use crate::package::course::pattern::Pattern;

/// This bounds the time that a regular expression can take.
const LONGEST_SEARCHED: Size = Size::mib(1);

#[derive(Debug, Hash)]
pub enum ClassroomCheck {
    Included(Vec<u8>),
    Exact(Vec<u8>),
    Regex { pattern: Pattern, written: String },
}

impl ClassroomCheck {
    pub fn new(comparison: &str, output: &[u8]) -> Result<Self> {
        match comparison {
            "" | "included" => Ok(Self::Included(normalised(output))),
            "exact" => Ok(Self::Exact(normalised(output))),
            "regex" => Ok(Self::Regex {
                pattern: Pattern::javascript(&String::from_utf8_lossy(output))?,
                written: format!("/{}/", excerpt(output)),
            }),
            other => Err(say::unknown_comparison(clip(other, 40))),
        }
    }

    fn accepts(&self, printed: &[u8]) -> bool {
        match self {
            Self::Included(text) => memchr::memmem::find(printed, text).is_some(),
            Self::Exact(text) => printed == text,
            Self::Regex { pattern, .. } => {
                pattern.is_found_in(String::from_utf8_lossy(printed).as_bytes())
            }
        }
    }

    fn rejection(&self) -> Rejection {
        let (cause, expected) = match self {
            Self::Included(text) => ("included", say::expected_included(excerpt(text))),
            Self::Exact(text) => ("exact-text", say::expected_exact_text(excerpt(text))),
            Self::Regex { written, .. } => ("pattern", say::expected_pattern(written)),
        };
        Rejection::Output {
            cause: Cause::named(cause),
            message: say::rule_expected(expected),
        }
    }
}

impl Expectation for ClassroomCheck {
    fn judge(&self, output: &[u8], _answer: &[u8], status: i32) -> Result<(), Rejection> {
        if status != 0 {
            return Err(Rejection::Status(None));
        }
        if matches!(self, Self::Regex { .. }) && Size(output.len() as u64) > LONGEST_SEARCHED {
            return Err(Rejection::Output {
                cause: Cause::named("too-long"),
                message: say::output_too_long_for_rule(LONGEST_SEARCHED),
            });
        }
        if self.accepts(&normalised(output)) {
            Ok(())
        } else {
            Err(self.rejection())
        }
    }

    fn describe(&self) -> Text {
        say::classroom_rules()
    }
}

/// The text with LF for CRLF, and no white space at either end.
fn normalised(text: &[u8]) -> Vec<u8> {
    let trimmed = match str::from_utf8(text) {
        Ok(text) => text.trim_matches(is_javascript_space).as_bytes(),
        Err(_) => text.trim_ascii(),
    };
    let mut kept = Vec::with_capacity(trimmed.len());
    for line in trimmed.split_inclusive(|byte| *byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(start) => kept.extend(start.iter().chain(b"\n")),
            None => kept.extend(line),
        }
    }
    kept
}

fn is_javascript_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}
