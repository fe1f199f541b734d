//! Other Unix systems: limits hold, through `ps`, but nothing is confined.

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Activity, AwaitsInput, Forking, Launch, Process, Root, State, total_cpu};
use crate::base::model::{Confinement, Size};

pub const SAMPLE_PERIOD: Duration = Duration::from_millis(100);

pub(super) const EVERY_CHILD: i32 = 0;

pub struct Launcher;

impl Launcher {
    pub fn new(_folder: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn confine(&mut self, _allowance: super::Allowance) -> io::Result<()> {
        Ok(())
    }

    pub fn request_descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub fn answer_request(&self, _program: i32) {}

    pub fn has_lost_a_kill(&self) -> bool {
        false
    }

    pub fn launch(&mut self, launch: &Launch) -> io::Result<i32> {
        let _ = launch.access;
        let variables = launch.environment.iter().filter_map(|pair| {
            let mut parts = pair
                .as_bytes()
                .splitn(2, |byte| *byte == b'=')
                .map(std::ffi::OsStr::from_bytes);
            parts.next().zip(parts.next())
        });
        let [stdin, stdout, stderr] = launch
            .stdio
            .map(|descriptor| descriptor.try_clone_to_owned());
        let mut command = Command::new(&launch.command[0]);
        command
            .args(&launch.command[1..])
            .env_clear()
            .envs(variables)
            .current_dir(launch.folder);
        command
            .stdin(stdin?)
            .stdout(stdout?)
            .stderr(stderr?)
            .process_group(0);
        let rlimits = launch.rlimits.clone();
        // Rlimits are only backstops, and systems differ in which they take.
        let limit = move || rlimits.apply().or(Ok(()));
        // SAFETY: the closure makes system calls and nothing else.
        unsafe { command.pre_exec(limit) };
        Ok(command.spawn()?.id() as i32)
    }
}

/// Nothing would keep cases apart from a warm interpreter, so there is never one.
#[derive(Default)]
pub struct Interpreters {}

pub enum Spare {}

impl Interpreters {
    pub fn is_empty(&self) -> bool {
        true
    }

    pub fn spare_for(&mut self, _: &mut Launcher, _: &Launch, _: Forking) -> Option<Spare> {
        None
    }

    pub fn run(&mut self, spare: Spare, _: &mut Launcher, _: &Launch) -> io::Result<Option<i32>> {
        match spare {}
    }

    pub fn dismiss(&mut self) {}
}

pub fn confinement() -> Confinement {
    Confinement::None
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn nameless_file() -> io::Result<(File, File)> {
    let file = tempfile::NamedTempFile::new()?;
    let reader = File::open(file.path())?;
    Ok((file.into_file(), reader))
}

pub fn enlarge_pipe(_pipe: BorrowedFd) {}

/// The living processes in the keeper's session.
pub fn descendants(root: Root, _limit: usize) -> Vec<Process> {
    debug_assert!(!root.has_interpreters);
    let listed = list_session(root.keeper).into_iter();
    listed.map(|(process, _)| process).collect()
}

pub fn activity(root: Root) -> Activity {
    let (processes, states): (Vec<_>, Vec<_>) = list_session(root.keeper).into_iter().unzip();
    let state = if states.is_empty() || states.contains(&State::Active) {
        State::Active
    } else {
        State::Asleep
    };
    let cpu = total_cpu(&processes);
    Activity { state, cpu }
}

fn list_session(keeper: i32) -> Vec<(Process, State)> {
    let listing = Command::new("/bin/ps")
        .args(["-A", "-o", "pid=,rss=,time=,state="])
        .output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let process = |line: &str| {
        let [id, kib, time, state] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let id = id
            .parse()
            .ok()
            .filter(|id| *id != keeper && !state.starts_with('Z'))?;
        // SAFETY: the call takes no pointers. rustix's own panics on the system's session, 0.
        let session = unsafe { libc::getsid(id) };
        let seconds = time
            .split(':')
            .fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
        let (cpu, resident) = (
            Duration::from_secs_f64(seconds),
            Size::kib(kib.parse().ok()?),
        );
        let process = Process {
            id,
            threads: 1,
            cpu,
            resident,
            ..Process::default()
        };
        let state = if state.starts_with(['R', 'D', 'U']) {
            State::Active
        } else {
            State::Asleep
        };
        (session == keeper).then_some((process, state))
    };
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(process)
        .collect()
}

pub fn shared_resident(process: &Process) -> Size {
    process.resident
}

pub fn awaits_input(root: Root) -> AwaitsInput {
    match activity(root).state {
        State::Asleep => AwaitsInput::Unknown,
        State::Active => AwaitsInput::No,
    }
}

/// The user's threads are not counted here.
pub fn tasks_of_user() -> u64 {
    0
}

pub(super) fn send_signal(target: i32, signal: i32) {
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(target, signal) };
}

pub fn kill_session(keeper: i32) {
    for (process, _) in list_session(keeper) {
        super::kill(process.id);
    }
}
