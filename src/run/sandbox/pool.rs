//! The keepers of one judge: started when they are needed, and kept for the next job.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use super::job::{Job, Request};
use super::keeper::{CONFINED_VARIABLE, FOLDER_VARIABLE};
use super::wire;
use crate::base::cancel::Cancel;
use crate::base::files::{self, Folder, Scratch};
use crate::base::{Result, Text, lock, say};
use crate::run::os::{self, Allowance, Root};
use crate::run::scheduler::Scheduler;

/// How long a keeper is given to collect its warm interpreters before it is killed.
const QUIT_WAIT: Duration = Duration::from_secs(1);

/// A keeper gives up its own rights for good when it confines, so it serves one kind of job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeeperKind {
    Confined(Allowance),
    Unconfined,
}

pub struct Sandbox {
    idle: Mutex<Vec<KeeperHandle>>,
    pub scratch: Arc<Scratch>,
    pub cancel: Cancel,
    pub scheduler: Scheduler,
}

impl Sandbox {
    pub fn new(scratch: Arc<Scratch>, cancel: Cancel, scheduler: Scheduler) -> Self {
        Self {
            idle: Mutex::default(),
            scratch,
            cancel,
            scheduler,
        }
    }

    /// Starts a keeper ahead of need, so that it gets ready while the judge does.
    pub fn warm_up(&self, kind: KeeperKind) {
        // If the keeper cannot be started, that is reported when it is needed.
        if let Ok(keeper) = KeeperHandle::start(&self.scratch, kind) {
            self.put_back(keeper);
        }
    }

    pub(super) fn take(&self, kind: KeeperKind) -> Result<KeeperHandle> {
        self.cancel.check()?;
        let mut idle = lock(&self.idle);
        if let Some(position) = idle.iter().rposition(|keeper| keeper.kind == kind) {
            return Ok(idle.remove(position));
        }
        drop(idle);
        KeeperHandle::start(&self.scratch, kind)
    }

    pub(super) fn put_back(&self, keeper: KeeperHandle) {
        lock(&self.idle).push(keeper);
    }

    /// Drops the idle keepers. When one keeper has been killed, the others may have been too.
    pub(super) fn forget_idle(&self) {
        lock(&self.idle).clear();
    }
}

/// The judge's side of one keeper process.
pub(super) struct KeeperHandle {
    pub process: Child,
    pub socket: UnixStream,
    pub folder: Folder,
    /// One nameless file holds each job's input in turn. The judge writes it through this.
    pub input_writer: File,
    pub input_reader: Arc<File>,
    /// Whether it has a job whose outcome has not been received.
    pub is_busy: bool,
    pub last_job: Option<Job>,
    /// Whether it has had a job that could be forked from a warm interpreter.
    pub may_have_interpreters: bool,
    /// Whether the last program's whole output fitted in its pipe.
    pub last_output_was_short: bool,
    pub kind: KeeperKind,
}

impl KeeperHandle {
    fn start(scratch: &Scratch, kind: KeeperKind) -> Result<Self> {
        let folder = scratch.folder()?;
        let (input_writer, input_reader) = os::nameless_file()?;
        let (socket, keepers_end) = UnixStream::pair()?;
        let mut command = Command::new(os::own_program()?);
        // The argument only names the process for whoever lists it.
        command.arg("__keeper").env_clear();
        command.env(FOLDER_VARIABLE, folder.path());
        if let KeeperKind::Confined(allowance) = kind {
            command.env(
                CONFINED_VARIABLE,
                serde_json::to_string(&allowance).map_err(io::Error::from)?,
            );
        }
        // A program that links this library may need its library path in order to start at all.
        for name in ["JUIZ_LANDLOCK_ABI", "LD_LIBRARY_PATH"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.stdin(OwnedFd::from(keepers_end));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let process = command
            .spawn()
            .map_err(|error| say::keeper_failed(Text::from(error)))?;
        Ok(Self {
            process,
            socket,
            folder,
            input_writer,
            input_reader: input_reader.into(),
            is_busy: false,
            last_job: None,
            may_have_interpreters: false,
            last_output_was_short: false,
            kind,
        })
    }

    pub fn root(&self) -> Root {
        Root {
            keeper: self.process.id() as i32,
            has_interpreters: self.may_have_interpreters,
        }
    }

    /// Empties the working folder. Its date is then set to the epoch, so that the date alone tells
    /// whether the next program wrote anything.
    pub fn empty_folder(&self) -> io::Result<()> {
        let folder = self.folder.path();
        if folder.metadata()?.modified()? == UNIX_EPOCH {
            return Ok(());
        }
        files::empty(folder)?;
        let _ = File::open(folder).and_then(|folder| folder.set_modified(UNIX_EPOCH));
        Ok(())
    }
}

impl Drop for KeeperHandle {
    fn drop(&mut self) {
        // Killed with their keeper, the interpreters would stay as zombies in a container whose
        // first process collects nothing.
        if self.may_have_interpreters
            && !self.is_busy
            && wire::send(&self.socket, &Request::<Job>::Quit, &[]).is_ok()
        {
            os::wait_for([Some(self.socket.as_fd())], &[], QUIT_WAIT);
        }
        let _ = self.process.kill();
        if self.is_busy {
            os::kill_session(self.process.id() as i32);
        }
        let _ = self.process.wait();
    }
}
