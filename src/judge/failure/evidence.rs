//! The input and the stderr that go with a failure.

use std::io;

use crate::base::blob::Blob;
use crate::base::clip;
use crate::base::model::CaseResult;
use crate::build::Program;

/// Shows the input if it is short, and nothing better is shown.
pub fn show_input(result: &mut CaseResult, input: &Blob) -> io::Result<()> {
    if (1..=600).contains(&input.len()) && result.detail().input.is_none() {
        let text = String::from_utf8_lossy(&input.to_vec()?).into_owned();
        result.detail().input = (text.lines().count() <= 20).then_some(text);
    }
    Ok(())
}

/// Keeps the start of an output, which ends in `…` if there is more.
pub fn show_output(result: &mut CaseResult, output: &Blob) -> io::Result<()> {
    const LONGEST: u64 = 16 << 10;
    let start = String::from_utf8_lossy(&output.slice(0, LONGEST)?).into_owned();
    result.detail().output = Some(start + if output.len() > LONGEST { "…" } else { "" });
    Ok(())
}

/// Shows the end of stderr, and says so if confinement is the likely cause.
pub fn show_stderr(result: &mut CaseResult, program: &Program, stderr: &[u8]) {
    let stderr = program.info.with_original_names(stderr);
    let mut last: Vec<_> = stderr
        .trim_end()
        .lines()
        // The frames of Node's own loader would push the exception out of view.
        .filter(|line| !(line.starts_with("    at ") && line.contains("node:internal/")))
        .rev()
        .take(8)
        .map(|line| clip(line, 200))
        .collect();
    last.reverse();
    if !last.is_empty() {
        result.detail().stderr = Some(last.join("\n"));
    }
}
