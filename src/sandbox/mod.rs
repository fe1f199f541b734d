//! Runs programs within limits: a job in, an outcome out. It knows no verdicts.
//!
//! Each program is started by a *keeper*, a small copy of this binary that lives as long as the
//! judge does and serves one job at a time. The judge makes the pipes and reads stdout. The keeper
//! confines the program, samples its CPU time and memory, keeps the ends of its stderr, and kills
//! and reaps all that it left. When the judge's end of their socket closes, for whatever reason,
//! the keeper kills the program and removes the temporary files.

mod cell;
mod job;
pub mod keeper;
mod meter;
pub mod pty;
mod wire;

use std::os::fd::BorrowedFd;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

pub use cell::{Cell, Pipe};
pub use job::{Bounds, End, Job, Outcome, Stop};

use crate::support::cancel::Cancel;
use crate::support::files::Scratch;
use crate::words::Result;

pub struct Sandbox {
    idle: Mutex<Vec<cell::Keeper>>,
    pub scratch: Arc<Scratch>,
    pub cancel: Cancel,
}

impl Sandbox {
    pub fn new(scratch: Arc<Scratch>, cancel: Cancel) -> Self {
        Self {
            idle: Mutex::default(),
            scratch,
            cancel,
        }
    }

    /// A keeper of the kind that `job` needs, with an empty working folder.
    pub fn cell(&self, job: &Job) -> Result<Cell<'_>> {
        self.cancel.check()?;
        let confined = job.access.is_some();
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let found = idle
            .iter()
            .rposition(|keeper| keeper.confined == confined)
            .map(|at| idle.remove(at));
        drop(idle);
        let keeper = found.map_or_else(|| cell::Keeper::start(&self.scratch, confined), Ok)?;
        Ok(Cell::new(self, keeper))
    }

    /// Starts a keeper ahead of need, so that it gets ready while the judge does.
    pub fn warm_up(&self, confined: bool) {
        // If it cannot be started, that is reported when it is needed.
        if let Ok(keeper) = cell::Keeper::start(&self.scratch, confined) {
            self.take_back(keeper);
        }
    }

    /// Drops the idle keepers: when one has been killed, others may have been too.
    fn forget_idle(&self) {
        self.idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }

    fn take_back(&self, keeper: cell::Keeper) {
        self.idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(keeper);
    }
}

/// Waits until one of `readers` can be read or one of `writers` written, or for `timeout`.
/// Says which readers are ready.
pub fn wait_for<const N: usize>(
    readers: [Option<BorrowedFd>; N],
    writers: &[BorrowedFd],
    timeout: Duration,
) -> [bool; N] {
    let reading = readers
        .iter()
        .flatten()
        .map(|fd| PollFd::new(fd, PollFlags::IN));
    let mut all: Vec<_> = reading
        .chain(writers.iter().map(|fd| PollFd::new(fd, PollFlags::OUT)))
        .collect();
    // A signal ends the wait with nothing ready, which every caller takes in its stride.
    let _ = rustix::event::poll(&mut all, Timespec::try_from(timeout).ok().as_ref());
    let mut ready = all.iter().map(|fd| !fd.revents().is_empty());
    readers.map(|reader| reader.is_some() && ready.next() == Some(true))
}
