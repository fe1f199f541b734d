//! What the judge asks of a keeper, and what it is told.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Size;
use crate::os::Access;

#[derive(Serialize, Deserialize)]
pub enum Order<J> {
    Run(J),
    /// The last job once more, which is what case after case asks for.
    Again,
    /// One that comes after its job has ended is spent.
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    /// `NAME=value` each. `HOME` and `TMPDIR` default to the keeper's folder.
    pub environment: Vec<OsString>,
    /// Where it runs, if not in the keeper's folder.
    pub folder: Option<OsString>,
    /// `None` runs it unconfined.
    pub access: Option<Arc<Access>>,
    pub bounds: Bounds,
}

impl Job {
    pub fn allow_reading(&mut self, path: impl Into<OsString>) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).read.push(path.into());
        }
    }

    pub fn allow_writing(&mut self, path: impl Into<OsString>) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).write.push(path.into());
        }
    }
}

/// Where a program is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    pub wall: Duration,
    /// Whether time spent waiting for a core is left out of `wall`.
    pub patient: bool,
    pub memory: Size,
    pub stack: Size,
    /// Processes and threads at once.
    pub tasks: usize,
    /// What its files may hold together, if it is confined.
    pub disk: Size,
}

impl Bounds {
    /// However busy the machine is, a patient job ends after this many times its wall limit.
    pub const PATIENCE: u32 = 20;

    /// Files and folders that a confined program may have at once.
    pub const FILES: usize = 4096;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    /// Over all its threads and children.
    pub cpu: Duration,
    pub wall: Duration,
    /// How long it waited for a core.
    pub queued: Duration,
    pub memory: Size,
    /// The start and the end of its stderr.
    pub stderr: Vec<u8>,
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
    /// The judge no longer needed it.
    Asked,
}
