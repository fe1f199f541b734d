//! Running a solution once, on the user's own streams.

use std::ffi::OsString;
use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use super::debug;
use super::harness::Harness;
use crate::base::model::{CaseResult, Verdict};
use crate::base::{Result, Text};
use crate::build::Program;
use crate::judge::failure::crash::{self, Output};
use crate::judge::failure::refusal;
use crate::run::execution::{Finished, Stderr, Stdin, Stdout};
use crate::run::fault::{self, Try};
use crate::run::os;

pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: &'a mut dyn Write,
    /// Whether a person is watching, so that the program should flush as it does for one.
    pub on_terminal: bool,
}

/// How a single run went.
pub struct SingleRun {
    pub failure: Option<(Verdict, Text)>,
    /// What it wrote to stderr, unless that went to the terminal with its stdout.
    pub stderr: String,
}

impl Harness<'_> {
    pub fn run_once(
        &self,
        program: &Program,
        arguments: &[OsString],
        streams: Streams,
    ) -> Result<SingleRun> {
        let Finished {
            outcome, recording, ..
        } = self.run_on_streams(program, arguments, streams)?;
        let stderr = match &recording {
            Some(recording) => debug::end_of(program, &recording.stderr)?,
            None => program.info.with_original_names(&outcome.stderr),
        };
        let Some(fault) = self.fault(program, &outcome, Try::Last) else {
            return Ok(SingleRun {
                failure: None,
                stderr,
            });
        };
        let verdict = fault.verdict()?;
        let (cause, mut message) = crash::failure(
            verdict,
            &outcome,
            &self.limits,
            &program.info,
            Output::NotKnownToPass,
        );
        let mut result = CaseResult::new("", verdict);
        result.fail(verdict, cause, message.clone());
        (result.cpu, result.memory) = (outcome.cpu, outcome.memory);
        fault::check_rejection(&result, outcome.exposure, &self.limits, Try::Last)?;
        if verdict == Verdict::Re
            && let Some(recording) = &recording
            && let Some(check) = debug::failed_check(program, recording)?
        {
            message = check.sentence();
        }
        let message = message.then(refusal::note(program, &stderr, &|_| false));
        Ok(SingleRun {
            failure: Some((verdict, message)),
            stderr,
        })
    }

    fn run_on_streams(
        &self,
        program: &Program,
        arguments: &[OsString],
        streams: Streams,
    ) -> Result<Finished> {
        // A terminal's stdin can be written to as well, which would go round the judge.
        let keyboard = os::reopen_terminal_to_read(streams.stdin);
        let mut execution = program.execution(&self.limits);
        execution.arguments.extend_from_slice(arguments);
        execution.stdin = Stdin::Inherited(keyboard.as_ref().map_or(streams.stdin, AsFd::as_fd));
        if std::io::IsTerminal::is_terminal(&streams.stdin) {
            // A person's typing is not the program's time.
            execution.limits.wall = Duration::from_secs(86_400);
        }
        if let Ok(stdin) = std::fs::canonicalize("/dev/stdin")
            && !stdin.is_dir()
        {
            execution.program.allow_reading(stdin);
        }
        if streams.on_terminal {
            execution.stdout = Stdout::Terminal;
            execution.stderr = Stderr::WithStdout;
        }
        execution.run(self.sandbox, streams.stdout)
    }
}
