//! The keeper's own process.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use super::job::Order;
use super::meter::Meter;
use super::{End, Job, Outcome, Stop, wait_for, wire};
use crate::os::{self, Launch, Launcher, Reaped};

/// The hidden first argument that makes this binary a keeper.
pub const COMMAND: &str = "__keeper";

/// Serves the judge on stdin until it has gone. `arguments` are the working folder and, to
/// confine, one more.
pub fn serve(arguments: &[OsString]) {
    let Some(folder) = arguments.first().map(PathBuf::from) else {
        return;
    };
    os::close_inherited();
    let Ok(socket) = io::stdin()
        .as_fd()
        .try_clone_to_owned()
        .map(UnixStream::from)
    else {
        return;
    };
    if socket.local_addr().is_err() {
        return;
    }
    let mut keeper = Keeper::new(&socket, &folder, arguments.len() > 1);
    let mut last_job = None;
    while let Ok((order, stdio)) = wire::receive::<Order<Job>>(&socket) {
        let (rlimits, job) = match (order, &mut last_job) {
            (Order::Run(job), last) => last.insert((backstops(&job), at_home(job, &folder))),
            (Order::Again, Some(job)) => job,
            _ => continue,
        };
        let reply: Result<Outcome, String> = match &mut keeper {
            Ok(keeper) => keeper
                .run(job, rlimits, stdio)
                .map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if wire::send(&socket, &reply, &[]).is_err() {
            break;
        }
    }
    // A judge that ends in good order kills its keepers first, so this one did not.
    let is_scratch = |root: &&Path| crate::support::files::name_of(root).starts_with("juiz-");
    if let Some(root) = folder.parent().filter(is_scratch) {
        // Other keepers are at the same work, and may take a file from under this one.
        (0..3).for_each(|_| drop(std::fs::remove_dir_all(root)));
    }
}

fn at_home(mut job: Job, folder: &Path) -> Job {
    for name in ["HOME=", "TMPDIR="] {
        if !job
            .environment
            .iter()
            .any(|pair| pair.as_encoded_bytes().starts_with(name.as_bytes()))
        {
            job.environment
                .push([name.as_ref(), folder.as_os_str()].into_iter().collect());
        }
    }
    job
}

struct Keeper<'a> {
    socket: &'a UnixStream,
    folder: &'a Path,
    launcher: Launcher,
    /// Readable when a child has ended.
    child_ended: UnixStream,
    /// One pipe serves every job, since nothing of a job outlives it.
    stderr: (PipeReader, PipeWriter),
}

impl<'a> Keeper<'a> {
    fn new(socket: &'a UnixStream, folder: &'a Path, confined: bool) -> io::Result<Self> {
        // With no terminal of its own, neither it nor its programs get the user's Ctrl-C or keys.
        rustix::process::setsid()?;
        os::reset_signals();
        let (child_ended, bell) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, bell)?;
        // Caught rather than ignored, because programs would inherit the ignoring.
        for signal in [SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::flag::register(signal, std::sync::Arc::default())?;
        }
        rustix::process::setrlimit(
            Resource::Core,
            Rlimit {
                current: Some(0),
                maximum: Some(0),
            },
        )?;
        let stderr = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr.0, true)?;
        Ok(Self {
            socket,
            folder,
            launcher: Launcher::new(confined, folder)?,
            child_ended,
            stderr,
        })
    }

    /// `stdio` is stdin, stdout and, unless the keeper is to read it, stderr.
    fn run(
        &mut self,
        job: &Job,
        rlimits: &[(Resource, Rlimit)],
        stdio: Vec<OwnedFd>,
    ) -> io::Result<Outcome> {
        // The last program may have changed the pipe's flags.
        rustix::fs::fcntl_setfl(&self.stderr.1, rustix::fs::OFlags::empty())?;
        let mut stderr = Ends::default();
        let writable = job
            .access
            .iter()
            .flat_map(|access| access.write.iter().map(Path::new).chain([self.folder]));
        let mut meter = Meter::start(job.bounds, writable.collect());
        let program = self.launch(job, rlimits, &stdio)?;
        drop(stdio);

        let end = self.watch(program, &mut meter, &mut stderr);
        let wall = meter.wall();
        self.clear_away(program, &mut meter);
        while stderr.read(&self.stderr.0) {}
        let (cpu, queued, memory) = (meter.cpu(), meter.queued(), meter.peak());
        Ok(Outcome {
            end,
            cpu,
            wall,
            queued,
            memory,
            stderr: stderr.finish(),
        })
    }

    fn launch(
        &mut self,
        job: &Job,
        rlimits: &[(Resource, Rlimit)],
        stdio: &[OwnedFd],
    ) -> io::Result<i32> {
        let [stdin, stdout, stderr @ ..] = stdio else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        let launch = Launch {
            command: &job.command,
            environment: &job.environment,
            folder: job.folder.as_ref().map_or(self.folder, Path::new),
            stdio: [
                stdin.as_fd(),
                stdout.as_fd(),
                stderr.first().map_or(self.stderr.1.as_fd(), AsFd::as_fd),
            ],
            rlimits,
            access: job.access.as_deref(),
        };
        // A program that was just written is busy while any new process still has it open.
        for _ in 0..200 {
            match self.launcher.launch(&launch) {
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                result => return result,
            }
        }
        self.launcher.launch(&launch)
    }

    fn watch(&self, program: i32, meter: &mut Meter, stderr: &mut Ends) -> End {
        let reader = &self.stderr.0;
        let mut next_sample = Instant::now() + os::SAMPLE_PERIOD;
        loop {
            let watched = [
                self.child_ended.as_fd(),
                reader.as_fd(),
                self.socket.as_fd(),
            ]
            .map(Some);
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [ended, wrote, ordered] = wait_for(watched, &[], timeout);
            if wrote {
                stderr.read(reader);
            }
            if ended && let Some(status) = self.reap(program, meter).0 {
                return status
                    .code()
                    .map_or_else(|| End::Signalled(status.signal().unwrap_or(0)), End::Exited);
            }
            // An order to stop or the judge's death: `serve` reads which.
            if ordered {
                return End::Stopped(Stop::Asked);
            }
            if Instant::now() >= next_sample {
                if let Some(stop) = meter.sample() {
                    return End::Stopped(stop);
                }
                next_sample = Instant::now() + os::SAMPLE_PERIOD;
            }
        }
    }

    /// Collects the children that have ended: the program's status if it is one, and whether any
    /// are left.
    fn reap(&self, program: i32, meter: &mut Meter) -> (Option<ExitStatus>, bool) {
        let _ = (&self.child_ended).read(&mut [0; 256]);
        let mut found = None;
        loop {
            match os::reap() {
                Reaped::Child(id, status, usage) => {
                    meter.add_reaped(usage);
                    found = found.or((id == program).then_some(status));
                }
                Reaped::NoneReady => return (found, true),
                Reaped::NoneLeft => return (found, false),
            }
        }
    }

    /// Kills the program's group, then whatever left the group and was adopted.
    fn clear_away(&self, program: i32, meter: &mut Meter) {
        os::kill_group(program);
        while self.reap(program, meter).1 {
            for process in os::descendants(std::process::id() as i32, usize::MAX) {
                os::kill(process.id);
            }
            wait_for([Some(self.child_ended.as_fd())], &[], os::SAMPLE_PERIOD);
        }
    }
}

/// Limits that the kernel holds even if the keeper dies. Verdicts never come from them, and none is
/// on address space, which Java, Node and the sanitizers reserve by the gigabyte.
fn backstops(job: &Job) -> Vec<(Resource, Rlimit)> {
    let mut wanted = vec![
        (Resource::Stack, job.bounds.stack.0),
        (Resource::Cpu, job.bounds.cpu.as_secs() + 3),
    ];
    if job.access.is_some() {
        wanted.extend([
            (Resource::Fsize, job.bounds.disk.0),
            (Resource::Nofile, 1024),
        ]);
    }
    let within_ours = |(resource, value): (Resource, u64)| {
        let value = Some(
            value.min(
                rustix::process::getrlimit(resource)
                    .maximum
                    .unwrap_or(u64::MAX),
            ),
        );
        (
            resource,
            Rlimit {
                current: value,
                maximum: value,
            },
        )
    };
    wanted.into_iter().map(within_ours).collect()
}

/// The first and last bytes of a stream. Java names an exception first, Python last.
#[derive(Default)]
struct Ends {
    kept: Vec<u8>,
    cut: bool,
}

impl Ends {
    const EACH: usize = 4096;

    /// Says whether there was anything to read.
    fn read(&mut self, reader: &PipeReader) -> bool {
        self.kept.reserve(1 << 16);
        let read = rustix::io::read(reader, rustix::buffer::spare_capacity(&mut self.kept));
        if self.kept.len() > 2 * Self::EACH {
            self.kept.drain(Self::EACH..self.kept.len() - Self::EACH);
            self.cut = true;
        }
        read.is_ok_and(|count| count > 0)
    }

    fn finish(mut self) -> Vec<u8> {
        if self.cut {
            self.kept.splice(Self::EACH..Self::EACH, "\n…\n".bytes());
        }
        self.kept
    }
}
