//! The use of one keeper for one job.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::job::{End, Job, Outcome, Request, Stop};
use super::pool::{KeeperHandle, KeeperKind, Sandbox};
use super::wire;
use crate::base::blob::Blob;
use crate::base::{Result, Text, say};
use crate::run::os::{self, Activity, AwaitsInput, Process};
use crate::run::scheduler::Scheduler;

/// A keeper that was asked to stop has this long to reply.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// A keeper with an empty working folder. Dropping the lease ends the keeper's program and empties
/// the folder.
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    keeper: Option<KeeperHandle>,
}

impl<'a> Lease<'a> {
    /// A job that is to be forked names the hash seed of its interpreter.
    pub fn take(sandbox: &'a Sandbox, kind: KeeperKind, hash_seed: Option<u8>) -> Result<Self> {
        let keeper = Some(sandbox.take(kind, hash_seed)?);
        Ok(Self { sandbox, keeper })
    }

    fn keeper(&self) -> &KeeperHandle {
        let keeper = self.keeper.as_ref();
        keeper.expect("a lease has its keeper until it is dropped")
    }

    fn keeper_mut(&mut self) -> &mut KeeperHandle {
        let keeper = self.keeper.as_mut();
        keeper.expect("a lease has its keeper until it is dropped")
    }

    /// The program's working folder.
    pub fn folder(&self) -> &Path {
        self.keeper().folder.path()
    }

    /// Whether any file has been put in that folder, even one that was removed again.
    pub fn has_used_folder(&self) -> bool {
        !self.keeper().has_unused_folder()
    }

    /// Returns a regular file that holds `input`, to be the job's stdin.
    pub fn input_file(&self, input: &Blob) -> io::Result<Arc<File>> {
        let keeper = self.keeper();
        let mut offset = 0;
        input.scan(0, input.len(), |chunk| {
            keeper.input_writer.write_all_at(chunk, offset)?;
            offset += chunk.len() as u64;
            Ok(())
        })?;
        keeper.input_writer.set_len(offset)?;
        (&*keeper.input_reader).rewind()?;
        Ok(keeper.input_reader.clone())
    }

    /// The descriptors are stdin, stdout and perhaps a third: see [`Job::copies_stderr`].
    pub fn start(&mut self, job: Job, descriptors: &[BorrowedFd]) -> Result<()> {
        let keeper = self.keeper_mut();
        keeper.is_busy = true;
        let request = if keeper.last_job.as_ref() == Some(&job) {
            Request::RunAgain
        } else {
            Request::Run(&*keeper.last_job.insert(job))
        };
        wire::send(&keeper.socket, &request, descriptors).map_err(|error| self.lost(error))
    }

    fn lost(&self, error: io::Error) -> Text {
        self.sandbox.forget_idle();
        say::keeper_failed(Text::from(error))
    }

    /// A descriptor that becomes readable once the program has ended.
    pub fn exit_descriptor(&self) -> BorrowedFd<'_> {
        self.keeper().socket.as_fd()
    }

    /// Fails if the work was cancelled.
    pub fn check_wanted(&self) -> Result<()> {
        self.sandbox.cancel.check()
    }

    /// Receives the outcome of a program that has ended.
    pub fn outcome(&mut self) -> Result<Outcome> {
        let (reply, _) = wire::receive::<Result<Outcome, String>>(&self.keeper().socket)
            .map_err(|error| self.lost(error))?;
        self.keeper_mut().is_busy = false;
        reply.map_err(|why| say::cannot_start(Text::complaint(why)))
    }

    /// Ends the program for the reason given, unless it has ended already.
    pub fn stop(&mut self, reason: Stop) -> Result<Outcome> {
        let socket = &self.keeper().socket;
        wire::send(socket, &Request::<Job>::Stop, &[])
            .and_then(|()| os::wait_until_readable(socket.as_fd(), REPLY_TIMEOUT))
            .map_err(|error| self.lost(error))?;
        let mut outcome = self.outcome()?;
        if outcome.end == End::Stopped(Stop::Asked) {
            outcome.end = End::Stopped(reason);
        }
        Ok(outcome)
    }

    /// What the program is doing now.
    pub fn activity(&self) -> Activity {
        os::activity(self.keeper().root())
    }

    pub fn awaits_input(&self) -> AwaitsInput {
        os::awaits_input(self.keeper().root())
    }

    /// The program's living processes, parents first.
    pub(super) fn processes(&self) -> Vec<Process> {
        os::descendants(self.keeper().root(), usize::MAX)
    }

    pub(super) fn kind(&self) -> KeeperKind {
        self.keeper().kind
    }

    pub(super) fn scheduler(&self) -> &'a Scheduler {
        &self.sandbox.scheduler
    }

    pub fn last_output_was_short(&self) -> bool {
        self.keeper().last_output_was_short
    }

    pub fn note_output_length(&mut self, length: u64) {
        self.keeper_mut().last_output_was_short = length < 4096;
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let is_idle = !self.keeper().is_busy || self.stop(Stop::Asked).is_ok();
        if let Some(keeper) = self.keeper.take()
            && is_idle
            && keeper.empty_folder().is_ok()
        {
            self.sandbox.put_back(keeper);
        }
    }
}
