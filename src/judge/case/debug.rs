//! What `--debug` and `-v` add to a result: the check that stopped it, its output and its stderr.

use super::harness::{Attempt, Harness};
use crate::base::blob::Blob;
use crate::base::model::Verdict;
use crate::base::{Result, clip, say};
use crate::build::{Flavour, Program};
use crate::judge::failure::checks::{self, FailedCheck};
use crate::judge::failure::{crash, evidence, sanitizer};
use crate::run::execution::Recording;

/// A report comes last, and is looked for in this much of a stream's end.
const LONGEST_REPORT: u64 = 1 << 18;
/// A case's result keeps this many of the last lines of stderr, each cut at this many characters.
const KEPT_LINES: usize = 200;
const KEPT_WIDTH: usize = 500;

impl Harness<'_> {
    /// What `-v` shows of any case.
    pub(super) fn keep_streams(&self, program: &Program, attempt: &mut Attempt) -> Result<()> {
        let Some(recording) = attempt.recording.as_ref().filter(|_| self.is_verbose) else {
            return Ok(());
        };
        if self.interactor.is_none() {
            evidence::show_output(&mut attempt.result, &recording.stdout)?;
        }
        let stderr = end_of(program, &recording.stderr)?;
        if !stderr.trim().is_empty() {
            attempt.result.detail().stderr = Some(last_lines(&stderr));
        }
        Ok(())
    }

    pub(super) fn read_debug_output(&self, program: &Program, attempt: &mut Attempt) -> Result<()> {
        let (Flavour::Debug, Some(recording)) = (program.flavour, &attempt.recording) else {
            return Ok(());
        };
        let result = &mut attempt.result;
        let mut stderr = end_of(program, &recording.stderr)?;
        if result.verdict == Verdict::Re
            && let Some(check) = failed_check(program, recording)?
        {
            result.fail(Verdict::Re, check.cause(), check.sentence());
            let place = check.place.as_ref();
            result.place = place.and_then(|place| crash::in_main_file(&program.info, place));
            stderr = check.stderr;
        } else if result.verdict == Verdict::Re {
            // What is shown already leaves out a runtime's own frames.
            stderr.clear();
        }
        let named = &self.course.files;
        if result.verdict.is_rejection() && named.input.is_none() && named.output.is_none() {
            result.message.add(checks::local_redirection(&program.info));
        }
        if !stderr.trim().is_empty() {
            result.detail().stderr = Some(last_lines(&stderr));
        }
        Ok(())
    }
}

/// The check that stopped a program which ended in a run-time error, if one did.
pub(super) fn failed_check(
    program: &Program,
    recording: &Recording,
) -> Result<Option<FailedCheck>> {
    let language = program.info.language.as_ref();
    if !language.is_some_and(|row| row.is_for_debugging && row.debug.sanitizers) {
        return Ok(None);
    }
    // On a terminal, and under some courses' rules, stderr goes with stdout.
    let stream = match recording.stderr.len() {
        0 => &recording.stdout,
        _ => &recording.stderr,
    };
    let printed = end_of(program, stream)?;
    match sanitizer::own_failure(printed.as_bytes()) {
        Some(why) => Err(say::sanitizers_cannot_run(why)),
        None => Ok(checks::failed(&program.info, &printed)),
    }
}

/// The end of what a program printed, with the user's own file names in it.
pub(super) fn end_of(program: &Program, stream: &Blob) -> Result<String> {
    let end = stream.slice(stream.len().saturating_sub(LONGEST_REPORT), stream.len())?;
    Ok(program.info.with_original_names(&end))
}

fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let kept = lines[lines.len().saturating_sub(KEPT_LINES)..].iter();
    let clipped: Vec<_> = kept.map(|line| clip(line, KEPT_WIDTH)).collect();
    clipped.join("\n")
}
