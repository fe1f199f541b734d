//! Forking programs from Python interpreters that have already started.
//!
//! An interpreter runs under the keeper's seccomp filter, and under its programs' Landlock rules
//! widened to `/proc` and all the judge's temporary files. It forks *spares*, which the keeper
//! adopts. A spare takes one job and adds that job's own rules. It then can neither signal nor
//! inspect the interpreter and the other spares.
//!
//! Whatever goes wrong before the program's first statement, the keeper starts the program afresh.

mod interpreter;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use rustix::fs::FileType;
use rustix::process::Resource;

use self::interpreter::{Interpreter, Spare};
use super::procfs;
use super::spawn::Launcher;
use crate::run::os::{self, Access, Forking, Launch, Rlimits};

/// A keeper remembers this many profiles, which is enough for a solution and a problem's tools.
const MOST_PROFILES: usize = 6;

/// The warm interpreters of one keeper.
#[derive(Default)]
pub struct Interpreters(Vec<(Profile, State)>);

/// All that an interpreter's start-up depends on. Programs with one profile share an interpreter.
#[derive(PartialEq)]
struct Profile {
    command: Vec<OsString>,
    environment: Vec<OsString>,
    access: Access,
    /// The layout of memory, and the stacks of threads, follow the stack limit at `execve`.
    stack: Rlimits,
    /// Python asks once whether it can seek in stdin.
    stdin: FileType,
}

enum State {
    Cold,
    Warm(Interpreter),
    /// The interpreter could not be warmed.
    Unfit,
}

impl Profile {
    fn of(launch: &Launch, forking: Forking, keepers_folder: &Path) -> Option<Self> {
        let temporary_files = keepers_folder.parent()?;
        let mut access = launch.access?.clone();
        access
            .read
            .retain(|path| !Path::new(path).starts_with(temporary_files));
        access.read.extend([temporary_files.into(), "/proc".into()]);
        Some(Self {
            command: launch.command.get(..forking.interpreter_words)?.to_vec(),
            environment: launch.environment.to_vec(),
            access,
            stack: only_stack(launch.rlimits),
            stdin: FileType::from_raw_mode(rustix::fs::fstat(launch.stdio[0]).ok()?.st_mode),
        })
    }
}

fn only_stack(rlimits: &Rlimits) -> Rlimits {
    let mut kept = rlimits.clone();
    kept.0.retain(|(resource, _)| *resource == Resource::Stack);
    kept
}

impl Interpreters {
    /// Whether none is running.
    pub fn is_empty(&self) -> bool {
        !self
            .0
            .iter()
            .any(|(_, state)| matches!(state, State::Warm(_)))
    }

    /// Returns a process that can become the program, or `None` if the program is to start afresh.
    pub fn spare_for(
        &mut self,
        launcher: &mut Launcher,
        launch: &Launch,
        forking: Forking,
    ) -> Option<Spare> {
        let index = self.index_of(Profile::of(launch, forking, launcher.folder())?);
        let (profile, state) = &mut self.0[index];
        if let State::Cold = state {
            match Interpreter::start(launcher, profile, launch.stdio[0]) {
                Ok(interpreter) => *state = State::Warm(interpreter),
                Err(_) => {
                    *state = State::Unfit;
                    self.end_all();
                    return None;
                }
            }
        }
        let State::Warm(interpreter) = state else {
            return None;
        };
        let spare = interpreter.take_spare(forking.interpreter_words);
        spare.inspect_err(|_| self.end_all()).ok()
    }

    fn index_of(&mut self, profile: Profile) -> usize {
        if let Some(index) = self.0.iter().position(|(known, _)| *known == profile) {
            return index;
        }
        if self.0.len() == MOST_PROFILES {
            self.dismiss();
            self.0.clear();
        }
        self.0.push((profile, State::Cold));
        self.0.len() - 1
    }

    /// Makes `spare` the program, and returns its id. With `None` nothing of the program has run,
    /// and it is to start afresh.
    pub fn run(
        &mut self,
        spare: Spare,
        launcher: &mut Launcher,
        launch: &Launch,
    ) -> io::Result<Option<i32>> {
        if spare.give_job(launcher, launch).is_ok() && spare.wait_until_ready().is_ok() {
            return Ok(Some(spare.id));
        }
        self.end_all();
        // A spare that was held up may have got ready just before it was killed.
        match spare.wait_until_ready() {
            Ok(()) => Err(io::ErrorKind::TimedOut.into()),
            Err(_) => Ok(None),
        }
    }

    /// Ends the interpreters and their spares, if there are any. Call it between jobs.
    pub fn dismiss(&mut self) {
        if !self.is_empty() {
            self.end_all();
        }
    }

    /// Kills and collects every child of the keeper.
    fn end_all(&mut self) {
        loop {
            let children = procfs::children_of_keeper(std::process::id() as i32);
            if children.is_empty() {
                break;
            }
            children.iter().copied().for_each(os::kill);
            for child in children {
                // SAFETY: a null status pointer is allowed.
                unsafe { libc::waitpid(child, std::ptr::null_mut(), super::EVERY_CHILD) };
            }
        }
        for (_, state) in &mut self.0 {
            if matches!(state, State::Warm(_)) {
                *state = State::Cold;
            }
        }
    }
}
