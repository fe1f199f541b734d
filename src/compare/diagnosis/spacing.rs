//! Mistakes of whitespace, in an output whose tokens are all right.

use super::sentence::Diagnosis;
use crate::base::model::Cause;
use crate::base::say;

/// The texts start at the line of the first difference.
pub fn diagnose(got: &str, expected: &str) -> Option<Diagnosis> {
    if got.trim_end_matches('\n') == expected.trim_end_matches('\n') {
        Some(final_newlines(got, expected))
    } else if got.replace("\r\n", "\n") == expected {
        Some(Diagnosis::new(Cause::Crlf, say::carriage_returns()))
    } else if trimmed_lines(got).eq(trimmed_lines(expected)) {
        Some(trailing_spaces(got, expected))
    } else if filled_lines(got).eq(filled_lines(expected)) {
        Some(Diagnosis::new(Cause::BlankLines, say::blank_lines_differ()))
    } else {
        None
    }
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').map(str::trim_end)
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty())
}

/// The texts differ only in how many newlines end them.
fn final_newlines(got: &str, expected: &str) -> Diagnosis {
    // An empty `got` follows a line that is equal in both texts, and so has its newline.
    let last_line_is_open = !got.is_empty() && !got.ends_with('\n');
    if got.len() > expected.len() {
        Diagnosis::new(Cause::ExtraBlankLine, say::extra_last_blank_line())
    } else if last_line_is_open && got.len() + 1 == expected.len() {
        Diagnosis::new(Cause::Newline, say::missing_newline())
    } else {
        Diagnosis::new(Cause::LastBlankLine, say::missing_last_blank_line())
    }
}

fn trailing_spaces(got: &str, expected: &str) -> Diagnosis {
    let mut lines = got.split('\n').zip(expected.split('\n'));
    if lines.all(|(got, expected)| got.len() >= expected.len()) {
        Diagnosis::new(Cause::Trailing, say::trailing_spaces())
    } else {
        Diagnosis::new(Cause::Trailing, say::missing_trailing_spaces())
    }
}
