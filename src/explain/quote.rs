//! A line of a program, as an explanation shows it.

use crate::base::clip;
use crate::build::SourceInfo;

/// A line of a source or an input is quoted up to this many characters.
pub const LONGEST_LINE: usize = 200;

/// A line of the main file, as a report quotes it.
pub fn statement_at(info: &SourceInfo, line: usize) -> Option<String> {
    let text = info.text.lines().nth(line.checked_sub(1)?)?;
    Some(clip(text.trim(), LONGEST_LINE))
}
