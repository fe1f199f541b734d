//! The one seam between juiz and the operating system: no other module calls `rustix` or `libc`.
//! All that only Linux has is under `linux`.
//! `--cfg portable` builds the other side on Linux, so that it can be tested there.

#![allow(unsafe_code)]

#[cfg(all(target_os = "linux", not(portable)))]
mod linux;
#[cfg(all(target_os = "linux", not(portable)))]
pub use linux::*;

#[cfg(any(not(target_os = "linux"), portable))]
mod portable;
#[cfg(any(not(target_os = "linux"), portable))]
pub use portable::*;

mod ceilings;
mod io;
mod rlimits;
mod suspend;
mod terminal;

pub use ceilings::ceilings;
pub use io::*;
pub use rlimits::{OPEN_FILES, Rlimits};
pub use suspend::{has_socket, most_open_files, resume, suspend};
pub use terminal::{Pty, is_in_line_mode, reopen_terminal_to_read};

use std::ffi::OsString;
use std::os::fd::BorrowedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::model::Size;

/// The paths that a confined program may use. One below `/proc/self` is that of its first process.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<OsString>,
    pub write: Vec<OsString>,
    pub allowance: Allowance,
}

/// What a confined program may do besides using its paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allowance {
    #[default]
    Nothing,
    /// It may stop its own threads and read their registers, as a leak check does.
    Tracing,
    /// It may make links and executable files in its folder, as a build script does. Its calls to
    /// change a time or an owner succeed without effect.
    Scripting,
}

/// How to start a program, in a process group of its own.
pub struct Launch<'a> {
    pub command: &'a [OsString],
    /// Each is `NAME=value`.
    pub environment: &'a [OsString],
    pub folder: &'a Path,
    pub stdio: [BorrowedFd<'a>; 3],
    pub rlimits: &'a Rlimits,
    pub access: Option<&'a Access>,
}

/// How a program may be forked from a warm interpreter instead of being started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forking {
    /// How many of the command's first words start the interpreter.
    pub interpreter_words: usize,
}

/// A keeper, as the root of its program's processes.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub keeper: i32,
    /// Whether it may have warm interpreters. They and their spares are in the keeper's own process
    /// group, which no program of such a keeper can join.
    pub has_interpreters: bool,
}

/// The children of this process to wait for.
#[derive(Clone, Copy, Debug)]
pub enum WaitTarget {
    All,
    Group(i32),
}

/// One living process of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Process {
    pub id: i32,
    pub threads: usize,
    pub cpu: Duration,
    /// The CPU time of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: Size,
}

/// What a program is doing at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Activity {
    pub state: State,
    /// The CPU time of its living processes, and of the children that they have waited for.
    pub cpu: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Every thread is blocked, on something other than the machine.
    Asleep,
    /// It is computing, or waiting for a core, a disk or its keeper.
    Active,
}

/// Whether a program does nothing but wait for its stdin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AwaitsInput {
    No,
    /// It is asleep, and the system will not say what for.
    Unknown,
    /// It would take input, but it has a timer too, and so may only be pausing.
    OrTimer,
    Yes,
}

fn total_cpu(processes: &[Process]) -> Duration {
    let cpu = |process: &Process| process.cpu + process.children_cpu;
    processes.iter().map(cpu).sum()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak: Size,
}

impl From<libc::rusage> for Usage {
    fn from(usage: libc::rusage) -> Self {
        let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let peak = Size(usage.ru_maxrss as u64 * unit);
        Self {
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak,
        }
    }
}

pub enum Reaped {
    Child(i32, ExitStatus, Usage),
    NoneReady,
    NoneLeft,
}

/// Collects a child that has ended, without waiting for one.
pub fn reap(target: WaitTarget) -> Reaped {
    let selector = match target {
        WaitTarget::All => -1,
        WaitTarget::Group(id) => -id,
    };
    let mut status = 0;
    let options = libc::WNOHANG | EVERY_CHILD;
    // SAFETY: all zeroes is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let id = unsafe { libc::wait4(selector, &mut status, options, &mut usage) };
    match id {
        0 => Reaped::NoneReady,
        ..0 => Reaped::NoneLeft,
        _ => Reaped::Child(id, ExitStatus::from_raw(status), usage.into()),
    }
}

/// This thread's CPU time and this process's peak memory.
pub fn own_usage() -> Usage {
    // SAFETY: all zeroes is a valid `rusage`, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    Usage {
        cpu: clock(libc::CLOCK_THREAD_CPUTIME_ID).unwrap_or_default(),
        ..usage.into()
    }
}

fn clock(id: libc::clockid_t) -> Option<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live local.
    let known = unsafe { libc::clock_gettime(id, &mut time) } == 0;
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Starts a session with no terminal, so that neither this process nor its programs get the user's
/// Ctrl-C or keys. It also undoes inherited settings that programs would inherit in turn.
pub fn detach() -> std::io::Result<()> {
    rustix::process::setsid()?;
    reset_signals();
    Ok(Rlimits::default().no_core_dumps().apply()?)
}

fn reset_signals() {
    // SAFETY: no handler is installed yet, and the set is initialised before it is used.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// Closes the descriptors above stderr, which the user's shell may have left open.
/// Call it before this process has opened anything.
pub fn close_inherited() {
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = open
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: nothing in this process owns the descriptor.
        unsafe { libc::close(descriptor) };
    }
}

pub fn kill(id: i32) {
    signal(id, libc::SIGKILL);
}

pub fn kill_group(id: i32) {
    signal(-id, libc::SIGKILL);
}

/// A negative `target` is a process group.
fn signal(target: i32, signal: i32) {
    // These would stand for this process's own group, and for every process.
    if target != 0 && target != -1 {
        send_signal(target, signal);
    }
}

/// Makes a write past `ulimit -f` an error to report, as a full disk is, rather than the end.
pub fn survive_file_limit() {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
