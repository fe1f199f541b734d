//! Running one program on one input, and what its outcome alone says.

use std::fs::{self, File};
use std::io::Write;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;

use super::Judge;
use crate::language::Program;
use crate::model::{Content, Limits, Size, Verdict};
use crate::sandbox::{Cell, End, Job, Outcome, Stop};
use crate::support::blob::{Blob, Spool};
use crate::support::files::{descendants, folder_of};
use crate::words::{At, Result};

/// A case's input, as the clean file would read.
pub struct Input<'a> {
    pub blob: Blob,
    /// The file itself, where it is large and needed no cleaning.
    path: Option<&'a Path>,
}

impl<'a> Input<'a> {
    pub fn open(content: &'a Content) -> Result<Self> {
        let raw = Blob::open(content)?;
        Ok(match raw.cleaned(0)? {
            Some(blob) => Self { blob, path: None },
            None => Self {
                path: content.path().filter(|_| matches!(raw, Blob::File(..))),
                blob: raw,
            },
        })
    }

    pub fn of(blob: Blob) -> Self {
        Self { blob, path: None }
    }

    /// A regular file, as on other judges, which `job` may also reopen as `/dev/stdin`.
    pub fn stdin(&self, job: &mut Job, cell: &Cell) -> Result<Arc<File>> {
        let Some(path) = self.path else {
            return Ok(cell.feed(&self.blob)?);
        };
        job.allow_reading(path);
        File::open(path).map(Arc::new).at(path)
    }
}

/// Copies in the files that a program must find in its working folder.
pub fn furnish(folder: &Path, program: &Program, more: Option<&Path>) -> Result<()> {
    let place =
        |name: &Path| fs::create_dir_all(folder_of(&folder.join(name))).map(|()| folder.join(name));
    for (name, bytes) in &program.data {
        fs::write(place(name)?, bytes)?;
    }
    for top in more.into_iter() {
        for file in descendants(top).filter(|entry| entry.path().is_file()) {
            fs::copy(
                file.path(),
                place(file.path().strip_prefix(top).unwrap_or(file.path()))?,
            )
            .at(file.path())?;
        }
    }
    Ok(())
}

/// The verdict that an outcome gets whatever was printed, if any.
pub fn verdict_of(outcome: &Outcome, limits: &Limits, program: &Program) -> Option<Verdict> {
    let out_of_heap = || {
        let language = program.listing.language.as_ref();
        language.is_some_and(|language| {
            language
                .out_of_memory
                .is_match(&String::from_utf8_lossy(&outcome.stderr))
        })
    };
    match outcome.end {
        _ if outcome.memory > limits.memory => Some(Verdict::Mle),
        End::Exited(1..) | End::Signalled(_) if out_of_heap() => Some(Verdict::Mle),
        End::Stopped(Stop::Output) => Some(Verdict::Ole),
        End::Stopped(Stop::Cpu | Stop::Wall) => Some(Verdict::Tle),
        _ if outcome.cpu > limits.time => Some(Verdict::Tle),
        End::Exited(0) | End::Stopped(Stop::Asked) => None,
        _ => Some(Verdict::Re),
    }
}

/// Whether a `TLE` may be the machine's doing: a near miss, or a wait for a core.
pub fn may_be_unfair(outcome: &Outcome, limits: &Limits) -> bool {
    match outcome.end {
        _ if outcome.cpu > limits.near_miss() => false,
        End::Stopped(Stop::Wall) => outcome.queued.max(outcome.cpu) > outcome.wall / 10,
        _ => true,
    }
}

impl Judge<'_> {
    /// Runs a job on an input, passing up to `limit` of its output to `sink`.
    pub(super) fn execute(
        &self,
        program: &Program,
        mut job: Job,
        input: &Input,
        files: Option<&Path>,
        limit: Size,
        sink: &mut dyn Write,
    ) -> Result<Outcome> {
        let mut cell = self.sandbox.cell(&job)?;
        let stdin = input.stdin(&mut job, &cell)?;
        furnish(cell.folder(), program, files)?;
        cell.run(&job, stdin.as_fd(), limit, sink)
    }

    /// Runs a program that is not on trial, for all that it prints.
    pub(super) fn capture(
        &self,
        program: &Program,
        limits: &Limits,
        arguments: &[String],
        input: &Input,
        files: Option<&Path>,
    ) -> Result<(Outcome, Blob)> {
        let mut job = program.job(limits);
        job.command.extend(arguments.iter().map(Into::into));
        job.bounds.patient = true;
        let mut spool = Spool::default();
        let outcome = self.execute(program, job, input, files, limits.output_for(0), &mut spool)?;
        Ok((outcome, spool.finish()?))
    }
}
