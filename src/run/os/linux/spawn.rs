//! Starting a program from the keeper. The child borrows the keeper's memory until it calls
//! `execve`, as with `posix_spawn`, so between the two it makes system calls and nothing else.

use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::fmt::Display;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustix::io::Errno;
use rustix::process::Signal;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::footprint::{Footprint, Release};
use super::requests::Requests;
use super::{landlock, seccomp};
use crate::run::os::{Access, Allowance, Launch, Rlimits};

/// The descriptor on which a warm interpreter finds its socket to the keeper.
pub(super) const CONTROL_DESCRIPTOR: c_int = 3;

/// The rule for a process's own entries in `/proc` stays in the shared set after the process has
/// gone, and slows each later start. So the set is made anew once it has this many.
const MOST_SPENT_RULES: usize = 32;

/// What a new process is to be.
#[derive(Clone, Copy)]
enum Role<'a> {
    /// A program, which leads a process group of its own.
    Program,
    /// A warm interpreter, which stays in the keeper's group and has this socket to the keeper.
    Interpreter(BorrowedFd<'a>),
}

pub struct Launcher {
    folder: PathBuf,
    abi: i32,
    requests: Option<Requests>,
    /// The last rules, since case after case asks for the same.
    rules: Option<(Access, Option<OwnedFd>)>,
    spent_rules: usize,
    /// The last program's own entries in `/proc`.
    own_entries: Vec<OwnedFd>,
    stack: Vec<u128>,
    footprint: Footprint,
    /// When the last program was started under the same rules.
    launched: Option<Instant>,
}

impl Launcher {
    /// Makes this process a keeper whose programs may write in `folder`.
    pub fn new(folder: &Path) -> io::Result<Self> {
        // The keeper has its own name, so that `pkill -9 juiz` leaves it to clean up.
        rustix::thread::set_name(c"keeper")?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        Ok(Self {
            folder: folder.to_owned(),
            abi: landlock::abi(),
            requests: None,
            rules: None,
            spent_rules: 0,
            own_entries: Vec::new(),
            stack: vec![0; 8192],
            footprint: Footprint::new(),
            launched: None,
        })
    }

    /// Gives up root's powers and installs the seccomp filter, for this process and all that it
    /// starts. The Landlock rules differ from job to job, so each program takes on its own.
    pub fn confine(&mut self, allowance: Allowance) -> io::Result<()> {
        // With no new privileges, even root does not get its capabilities back at `execve`.
        rustix::thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        let sets = CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        };
        rustix::thread::set_capabilities(None, sets)?;
        if seccomp::available() {
            self.requests = seccomp::install(self.abi, allowance)?.map(Requests::new);
        }
        Ok(())
    }

    /// A descriptor that is readable when a program waits for [`Self::answer_request`].
    pub fn request_descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.requests.as_ref()?.descriptor())
    }

    pub fn answer_request(&self, program: i32) {
        if let Some(requests) = &self.requests {
            requests.answer(program, &self.folder);
        }
    }

    /// Call it once after each program.
    pub fn has_lost_a_kill(&self) -> bool {
        let requests = self.requests.as_ref();
        requests.is_some_and(|requests| requests.has_lost_a_kill(&self.folder))
    }

    pub fn launch(&mut self, launch: &Launch) -> io::Result<i32> {
        self.spawn(launch, Role::Program)
    }

    pub(super) fn launch_interpreter(
        &mut self,
        launch: &Launch,
        control: BorrowedFd,
    ) -> io::Result<i32> {
        self.spawn(launch, Role::Interpreter(control))
    }

    /// The folder in which this keeper's programs may write.
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Gives a process group of its own, and limits, to an adopted child that has not called
    /// `execve`.
    pub(super) fn group_and_limit(&self, child: i32, rlimits: &Rlimits) -> io::Result<()> {
        lead_a_group(child, seccomp::password())?;
        let [low, high] = seccomp::password();
        for (resource, limit) in &rlimits.0 {
            let limit = [limit.current, limit.maximum].map(|value| value.unwrap_or(u64::MAX));
            let resource = *resource as u32;
            // SAFETY: the call only reads `limit`, which is laid out as the kernel's `rlimit64`.
            check(unsafe {
                libc::syscall(
                    libc::SYS_prlimit64,
                    child,
                    resource,
                    &limit,
                    0usize,
                    low,
                    high,
                )
            })?;
        }
        Ok(())
    }

    fn spawn(&mut self, launch: &Launch, role: Role) -> io::Result<i32> {
        let ruleset = match launch.access {
            Some(access) => self.ruleset(access)?.map(|rules| rules.as_raw_fd()),
            None => None,
        };
        // After a job that was sampled, or new rules, more of the keeper's code is in memory.
        let is_routine = self
            .launched
            .replace(Instant::now())
            .is_some_and(|last| last.elapsed() < super::SAMPLE_PERIOD);
        let command = Strings::new(launch.command)?;
        let environment = Strings::new(launch.environment)?;
        let mut child = Child {
            launch,
            role,
            command: &command.pointers,
            environment: &environment.pointers,
            folder: CString::new(launch.folder.as_os_str().as_bytes())?,
            password: seccomp::password(),
            own_entries: own_entries(launch.access, "self"),
            ruleset,
            release: self.footprint.release(is_routine),
            failure: None,
        };
        let (release, stack) = (child.release, self.stack.as_mut_ptr_range().end.cast());
        // SAFETY: the keeper has no other thread, and only its children use this stack.
        let id = unsafe { release.start_child(enter, stack, (&raw mut child).cast()) }?;
        match child.failure {
            Some(errno) => {
                // SAFETY: a null status pointer is allowed.
                unsafe { libc::waitpid(id, std::ptr::null_mut(), 0) };
                Err(errno.into())
            }
            None => {
                self.hold_own_entries(launch.access, id);
                Ok(id)
            }
        }
    }

    fn hold_own_entries(&mut self, access: Option<&Access>, process: i32) {
        let paths = own_entries(access, process);
        self.spent_rules += paths.len();
        self.own_entries = Vec::from_iter(paths.iter().flat_map(|path| landlock::open_entry(path)));
    }

    /// The rules for a process that exists already, and will apply them to itself.
    pub(super) fn ruleset_for(
        &mut self,
        access: &Access,
        process: i32,
    ) -> io::Result<BorrowedFd<'_>> {
        self.hold_own_entries(Some(access), process);
        self.ruleset(access)?;
        let rules = self.rules.as_ref().and_then(|(_, rules)| rules.as_ref());
        let rules = rules.ok_or(io::ErrorKind::Unsupported)?;
        for entry in &self.own_entries {
            landlock::allow_reading(rules.as_raw_fd(), entry);
        }
        Ok(rules.as_fd())
    }

    fn ruleset(&mut self, access: &Access) -> io::Result<Option<BorrowedFd<'_>>> {
        let is_known = self
            .rules
            .as_ref()
            .is_some_and(|(known, _)| known == access);
        if !is_known || self.spent_rules > MOST_SPENT_RULES {
            self.launched = None;
            self.spent_rules = 0;
            self.rules = Some((
                access.clone(),
                landlock::ruleset(self.abi, access, &self.folder)?,
            ));
        }
        Ok(self
            .rules
            .as_ref()
            .and_then(|(_, rules)| rules.as_ref())
            .map(AsFd::as_fd))
    }
}

/// The paths of those entries of `process` in `/proc` that it may read.
fn own_entries(access: Option<&Access>, process: impl Display) -> Vec<CString> {
    let readable = access.iter().flat_map(|access| &access.read);
    let entries = readable.filter_map(|path| landlock::own_entry(path));
    let path_of = |entry: &Path| CString::new(format!("/proc/{process}/{}", entry.display()));
    entries.flat_map(path_of).collect()
}

/// A null-terminated array of C strings.
struct Strings {
    pointers: Vec<*const c_char>,
    _owned: Vec<CString>,
}

impl Strings {
    fn new(words: &[OsString]) -> io::Result<Self> {
        let owned: Vec<_> = words
            .iter()
            .map(|word| CString::new(word.as_bytes()))
            .collect::<Result<_, _>>()?;
        let pointers = owned
            .iter()
            .map(|word| word.as_ptr())
            .chain([std::ptr::null()])
            .collect();
        Ok(Self {
            pointers,
            _owned: owned,
        })
    }
}

struct Child<'a> {
    launch: &'a Launch<'a>,
    role: Role<'a>,
    command: &'a [*const c_char],
    environment: &'a [*const c_char],
    folder: CString,
    password: [u32; 2],
    own_entries: Vec<CString>,
    ruleset: Option<c_int>,
    release: Release<'a>,
    failure: Option<Errno>,
}

extern "C" fn enter(child: *mut c_void) -> c_int {
    // SAFETY: `launch` passed a `Child` that it does not touch until this process has gone.
    let child = unsafe { &mut *child.cast::<Child>() };
    child.failure = child.become_program().err();
    127
}

impl Child<'_> {
    fn become_program(&self) -> Result<Infallible, Errno> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        self.connect_stdio()?;
        rustix::process::chdir(self.folder.as_c_str())?;
        self.launch.rlimits.apply()?;
        self.confine()?;
        match self.role {
            Role::Program => lead_a_group(0, self.password)?,
            Role::Interpreter(control) => pass_on(control)?,
        }
        let (command, environment) = (self.command.as_ptr(), self.environment.as_ptr());
        // SAFETY: both arrays are null-terminated, and their strings outlive the call.
        unsafe { self.release.execute(command, environment) };
        Err(last_errno())
    }

    fn connect_stdio(&self) -> Result<(), Errno> {
        let [stdin, stdout, stderr] = self.launch.stdio;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)
    }

    fn confine(&self) -> Result<(), Errno> {
        let Some(rules) = self.ruleset else {
            return Ok(());
        };
        for entry in self
            .own_entries
            .iter()
            .flat_map(|path| landlock::open_entry(path))
        {
            landlock::allow_reading(rules, &entry);
        }
        // SAFETY: the call takes no pointers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules, 0) })
    }
}

/// Makes `process`, or the caller if it is 0, the leader of a new process group.
fn lead_a_group(process: i32, [low, high]: [u32; 2]) -> Result<(), Errno> {
    // SAFETY: the call takes no pointers.
    check(unsafe { libc::syscall(libc::SYS_setpgid, process, 0, low, high) })
}

/// Leaves `control` open across `execve`, as [`CONTROL_DESCRIPTOR`].
fn pass_on(control: BorrowedFd) -> Result<(), Errno> {
    // SAFETY: the child has its own table of descriptors, and needs none above stderr any more.
    match unsafe { libc::dup3(control.as_raw_fd(), CONTROL_DESCRIPTOR, 0) } {
        ..0 => Err(last_errno()),
        _ => Ok(()),
    }
}

fn check(result: libc::c_long) -> Result<(), Errno> {
    if result == 0 {
        Ok(())
    } else {
        Err(last_errno())
    }
}

fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)
}
