//! What the judge asks of a keeper, and what it is told.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::model::Size;
use crate::run::os::{Access, Forking};

#[derive(Serialize, Deserialize)]
pub enum Request<J> {
    Run(J),
    /// Run the last job once more, which is what case after case asks for.
    RunAgain,
    /// Ignored if the job has already ended.
    Stop,
    /// End the warm interpreters, collect them, and exit.
    Quit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    /// Each is `NAME=value`. `HOME` and `TMPDIR` default to the keeper's folder.
    pub environment: Vec<OsString>,
    /// The working folder, if it is not the keeper's folder.
    pub folder: Option<OsString>,
    /// With `None` the program runs unconfined.
    pub access: Option<Arc<Access>>,
    pub bounds: Bounds,
    /// If set, the job's third descriptor is a file that gets a copy of its stderr, up to the
    /// output bound. Otherwise a third descriptor is the program's stderr itself.
    pub copies_stderr: bool,
    /// Set only where the kernel keeps a program from reaching the interpreter it was forked from.
    pub forking: Option<Forking>,
}

/// The points at which a program is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// The judge holds the program to this, by a [`WallClock`](super::WallClock).
    pub wall: Duration,

    pub memory: Size,
    /// The stack limit that the program starts with. It may raise it.
    pub stack: Size,
    pub output: Size,
    /// The most processes and threads at once.
    pub tasks: usize,
    /// The most that a confined program's files may hold together.
    pub disk: Size,
}

impl Bounds {
    /// The most processes and threads that a solution may have at once.
    pub const TASKS: usize = 256;
    /// The most files and folders that a confined program may have at once.
    pub const FILES: usize = 4096;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    /// The CPU time of all its threads and children.
    pub cpu: Duration,
    /// The time from its start to its end, whoever took it.
    pub wall: Duration,
    /// How long it waited for a core. The judge fills this in from its wall clock.
    pub queued: Duration,
    pub exposure: Exposure,
    pub memory: Size,
    /// The start and the end of its stderr.
    pub stderr: Vec<u8>,
}

/// The ways in which the judge, and its other programs, may have affected one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exposure {
    /// A signal may have interrupted one of its calls to `kill` while the keeper was to check it.
    pub lost_a_kill: bool,
    /// It woke among more programs than there were cores, so it or others were suspended.
    pub woke_in_a_crowd: bool,
    /// It had files on the disk that they all share.
    pub used_disk: bool,
}

impl Exposure {
    pub fn add(&mut self, other: Self) {
        self.woke_in_a_crowd |= other.woke_in_a_crowd;
        self.lost_a_kill |= other.lost_a_kill;
        self.used_disk |= other.used_disk;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Stopped(Stop),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Disk,
    /// The judge no longer needed the program.
    Asked,
}
