//! The judge's hold on one keeper.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::job::Order;
use super::{Bounds, End, Job, Outcome, Sandbox, Stop, keeper, wait_for, wire};
use crate::model::Size;
use crate::os;
use crate::support::blob::Blob;
use crate::support::files::{self, Folder, Scratch};
use crate::words::{Result, Text, say};

pub struct Keeper {
    process: Child,
    socket: UnixStream,
    folder: Folder,
    /// Holds each job's input in turn: the judge's way in, and the program's.
    input: (File, Arc<File>),
    /// When it must have answered, if it has a job.
    due: Option<Instant>,
    last_job: Option<Job>,
    /// Whether the last program's output fitted its pipe.
    terse: bool,
    pub confined: bool,
}

impl Keeper {
    pub fn start(scratch: &Scratch, confined: bool) -> Result<Self> {
        let folder = scratch.folder()?;
        let (writer, reader) = os::nameless_file()?;
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_program()?);
        command
            .arg(keeper::COMMAND)
            .arg(folder.path())
            .args(confined.then_some("confined"));
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "JUIZ_LANDLOCK_ABI"));
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let process = command
            .spawn()
            .map_err(|error| say::keeper_failed(Text::from(error)))?;
        Ok(Self {
            process,
            socket,
            folder,
            input: (writer, reader.into()),
            due: None,
            last_job: None,
            terse: false,
            confined,
        })
    }

    /// Empties the working folder. Its date is then set to the epoch, so that a glance at the date
    /// tells whether the next program wrote anything.
    fn tidy(&self) -> io::Result<()> {
        let folder = self.folder.path();
        if folder.metadata()?.modified()? == UNIX_EPOCH {
            return Ok(());
        }
        files::empty(folder)?;
        let _ = File::open(folder).and_then(|folder| folder.set_modified(UNIX_EPOCH));
        Ok(())
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.process.kill();
        if self.due.is_some() {
            os::kill_session(self.process.id() as i32);
        }
        let _ = self.process.wait();
    }
}

/// A keeper on loan. Dropping it ends its program and empties its folder.
pub struct Cell<'a> {
    sandbox: &'a Sandbox,
    keeper: Option<Keeper>,
}

impl<'a> Cell<'a> {
    /// How often a wait looks up to see whether it was cancelled.
    pub const GLANCE: Duration = Duration::from_millis(50);

    pub(super) fn new(sandbox: &'a Sandbox, keeper: Keeper) -> Self {
        Self {
            sandbox,
            keeper: Some(keeper),
        }
    }

    fn keeper(&self) -> &Keeper {
        self.keeper
            .as_ref()
            .expect("a cell has its keeper until it is dropped")
    }

    fn keeper_mut(&mut self) -> &mut Keeper {
        self.keeper
            .as_mut()
            .expect("a cell has its keeper until it is dropped")
    }

    /// The program's working folder.
    pub fn folder(&self) -> &Path {
        self.keeper().folder.path()
    }

    /// A regular file that holds `input`, to be the next job's stdin.
    pub fn feed(&self, input: &Blob) -> io::Result<Arc<File>> {
        let (writer, reader) = &self.keeper().input;
        let mut offset = 0;
        input.scan(0, input.len(), |chunk| {
            offset += chunk.len() as u64;
            writer.write_all_at(chunk, offset - chunk.len() as u64)
        })?;
        writer.set_len(offset)?;
        (&**reader).rewind()?;
        Ok(reader.clone())
    }

    /// `stdio` is stdin and stdout, and stderr too if it is not to come back in the outcome.
    pub fn start(&mut self, job: &Job, stdio: &[BorrowedFd]) -> Result<()> {
        let longest = job.bounds.wall * Bounds::PATIENCE + Duration::from_secs(60);
        self.keeper_mut().due = Some(Instant::now() + longest);
        let again = self.keeper().last_job.as_ref() == Some(job);
        if !again {
            self.keeper_mut().last_job = Some(job.clone());
        }
        let order = if again { Order::Again } else { Order::Run(job) };
        wire::send(&self.keeper().socket, &order, stdio).map_err(|error| self.lost(error))
    }

    fn lost(&self, error: io::Error) -> Text {
        self.sandbox.forget_idle();
        say::keeper_failed(Text::from(error))
    }

    /// Readable once the program has ended.
    pub fn ended(&self) -> BorrowedFd<'_> {
        self.keeper().socket.as_fd()
    }

    /// Fails if there is no point in waiting any longer.
    pub fn check(&self) -> Result<()> {
        self.sandbox.cancel.check()?;
        match self.keeper().due {
            Some(due) if Instant::now() > due => Err(self.lost(io::ErrorKind::TimedOut.into())),
            _ => Ok(()),
        }
    }

    /// The outcome of a program that has ended.
    pub fn outcome(&mut self) -> Result<Outcome> {
        let (reply, _) = wire::receive::<Result<Outcome, String>>(&self.keeper().socket)
            .map_err(|e| self.lost(e))?;
        self.keeper_mut().due = None;
        reply.map_err(say::cannot_start)
    }

    /// Ends the program, for the reason given, unless it has ended already.
    pub fn stop(&mut self, reason: Stop) -> Result<Outcome> {
        let socket = &self.keeper().socket;
        let asked = wire::send(socket, &Order::<Job>::Stop, &[]);
        asked
            .and_then(|()| socket.set_read_timeout(Some(Duration::from_secs(30))))
            .map_err(|e| self.lost(e))?;
        let mut outcome = self.outcome()?;
        if outcome.end == End::Stopped(Stop::Asked) {
            outcome.end = End::Stopped(reason);
        }
        Ok(outcome)
    }

    /// Whether the program does nothing but wait for input; `None` if the system will not say.
    pub fn awaits_input(&self) -> Option<bool> {
        os::awaits_input(self.keeper().process.id() as i32)
    }

    /// Runs a job to its end, passing up to `limit` of its stdout to `sink`.
    pub fn run(
        &mut self,
        job: &Job,
        stdin: BorrowedFd,
        limit: Size,
        sink: &mut dyn Write,
    ) -> Result<Outcome> {
        // The writing end stays open here, so that only the keeper's word ends the wait.
        let (pipe, writer) = Pipe::new()?;
        self.start(job, &[stdin, writer.as_fd()])?;
        // Then this one's is likely to as well, and is not worth waking for before it ends.
        if self.keeper().terse {
            wait_for([Some(self.ended())], &[], os::SAMPLE_PERIOD);
        }
        self.follow(pipe, limit, sink)
    }

    /// Follows a started job to its end, passing up to `limit` of what it prints to `sink`.
    pub fn follow(&mut self, mut pipe: Pipe, limit: Size, sink: &mut dyn Write) -> Result<Outcome> {
        let mut outcome = None;
        loop {
            let mut printed = true;
            if outcome.is_none() {
                self.check()?;
                let ended;
                [printed, ended] =
                    wait_for([pipe.readable(), Some(self.ended())], &[], Self::GLANCE);
                if ended {
                    (outcome, printed) = (Some(self.outcome()?), true);
                }
            }
            let bytes = if printed { pipe.read() } else { &[] };
            let drained = bytes.is_empty();
            sink.write_all(bytes)?;
            if pipe.total > limit.0 {
                let outcome = outcome.map_or_else(|| self.stop(Stop::Output), Ok)?;
                return Ok(Outcome {
                    end: End::Stopped(Stop::Output),
                    ..outcome
                });
            }
            if let Some(outcome) = outcome.take_if(|_| drained) {
                self.keeper_mut().terse = pipe.total < 4096;
                return Ok(outcome);
            }
        }
    }
}

impl Drop for Cell<'_> {
    fn drop(&mut self) {
        let free = self.keeper().due.is_none() || self.stop(Stop::Asked).is_ok();
        if let Some(keeper) = self
            .keeper
            .take()
            .filter(|keeper| free && keeper.tidy().is_ok())
        {
            self.sandbox.take_back(keeper);
        }
    }
}

/// The end from which the judge reads a program's output, without ever blocking.
pub struct Pipe {
    reader: OwnedFd,
    buffer: Vec<u8>,
    closed: bool,
    pub total: u64,
}

impl Pipe {
    const CHUNK: usize = 1 << 16;

    /// A pipe and its writing end.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::over(reader.into())?, writer.into()))
    }

    pub fn over(reader: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self {
            reader,
            buffer: Vec::with_capacity(Self::CHUNK),
            closed: false,
            total: 0,
        })
    }

    /// What to wait on, until the other end has closed.
    pub fn readable(&self) -> Option<BorrowedFd<'_>> {
        (!self.closed).then(|| self.reader.as_fd())
    }

    /// What there is to read now.
    pub fn read(&mut self) -> &[u8] {
        self.buffer.clear();
        match rustix::io::read(
            &self.reader,
            rustix::buffer::spare_capacity(&mut self.buffer),
        ) {
            Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) => {}
            Ok(0) | Err(_) => self.closed = true,
            Ok(count) => {
                let before = self.total;
                self.total += count as u64;
                if before < 1 << 20 && self.total >= 1 << 20 {
                    os::widen(self.reader.as_fd());
                }
            }
        }
        &self.buffer
    }
}
