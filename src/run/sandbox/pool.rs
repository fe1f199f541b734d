//! The keepers of one judge: started when they are needed, and kept for the next job.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use super::job::{Job, Request};
use super::keeper::{CONFINED_VARIABLE, FOLDER_VARIABLE};
use super::wire;
use super::workload::Workload;
use crate::base::cancel::Cancel;
use crate::base::files::{self, Folder, Scratch};
use crate::base::{Result, Text, lock, say};
use crate::run::os::{self, Allowance, Root};
use crate::run::scheduler::Scheduler;

/// How long a keeper is given to collect its warm interpreters before it is killed.
const QUIT_WAIT: Duration = Duration::from_secs(1);

/// With more keepers idle than this, a new one takes the place of the one that has waited longest.
const MOST_IDLE: usize = 32;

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
    pub workload: Workload,
}

impl Sandbox {
    pub fn new(scratch: Arc<Scratch>, cancel: Cancel, scheduler: Scheduler) -> Self {
        // Keepers inherit the limits that this raises.
        os::ceilings();
        Self {
            workload: Workload::default(),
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

    /// Each keeper forks for one hash seed, so that not every keeper has to warm an interpreter for
    /// every seed.
    pub(super) fn take(&self, kind: KeeperKind, hash_seed: Option<u8>) -> Result<KeeperHandle> {
        self.cancel.check()?;
        let mut idle = lock(&self.idle);
        let last_for = |seed| {
            idle.iter()
                .rposition(|one| one.kind == kind && one.hash_seed == seed)
        };
        let position = last_for(hash_seed).or_else(|| last_for(None));
        let found = position.map(|position| idle.remove(position));
        let spare = (found.is_none() && idle.len() > MOST_IDLE).then(|| idle.remove(0));
        drop((idle, spare));
        let mut keeper = found.map_or_else(|| KeeperHandle::start(&self.scratch, kind), Ok)?;
        keeper.hash_seed = hash_seed;
        Ok(keeper)
    }

    pub(super) fn put_back(&self, keeper: KeeperHandle) {
        lock(&self.idle).push(keeper);
    }

    /// Drops the idle keepers. When one keeper has been killed, the others may have been too.
    pub(super) fn forget_idle(&self) {
        let mut idle = std::mem::take(&mut *lock(&self.idle));
        // All are told before any is waited for, so that they end side by side.
        idle.iter_mut().for_each(KeeperHandle::tell_to_end);
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.forget_idle();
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
    /// The hash seed of its warm interpreters, if it may have any.
    hash_seed: Option<u8>,
    /// Whether the last program's whole output fitted in its pipe.
    pub last_output_was_short: bool,
    pub kind: KeeperKind,
}

impl KeeperHandle {
    fn start(scratch: &Scratch, kind: KeeperKind) -> Result<Self> {
        let folder = scratch.folder()?;
        mark_as_unused(folder.path());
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
            hash_seed: None,
            last_output_was_short: false,
            kind,
        })
    }

    /// Killed with their keeper, warm interpreters would stay as zombies in a container whose first
    /// process collects nothing. So a keeper that may have some is asked to end them.
    fn tell_to_end(&mut self) {
        let quit = || wire::send(&self.socket, &Request::<Job>::Quit, &[]);
        if self.hash_seed.is_none() || self.is_busy || quit().is_err() {
            let _ = self.process.kill();
        }
    }

    pub fn root(&self) -> Root {
        Root {
            keeper: self.process.id() as i32,
            has_interpreters: self.hash_seed.is_some(),
        }
    }

    pub fn has_unused_folder(&self) -> bool {
        let metadata = self.folder.path().metadata();
        metadata
            .and_then(|it| it.modified())
            .is_ok_and(|date| date == UNIX_EPOCH)
    }

    pub fn empty_folder(&self) -> io::Result<()> {
        if !self.has_unused_folder() {
            files::empty(self.folder.path())?;
            mark_as_unused(self.folder.path());
        }
        Ok(())
    }
}

/// Sets a folder's date to the epoch, so that the date alone tells whether anything is written there.
fn mark_as_unused(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.set_modified(UNIX_EPOCH));
}

impl Drop for KeeperHandle {
    fn drop(&mut self) {
        self.tell_to_end();
        // Its socket closes as it ends.
        os::wait_for([Some(self.socket.as_fd())], &[], QUIT_WAIT);
        let _ = self.process.kill();
        if self.is_busy {
            os::kill_session(self.process.id() as i32);
        }
        let _ = self.process.wait();
    }
}
