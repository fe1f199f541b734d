//! The keeper's own process.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};

use super::job::{End, Exposure, Job, Outcome, Request, Stop};
use super::meter::Meter;
use super::stderr::StderrLog;
use super::wire;
use crate::base::files;
use crate::run::os::{self, Interpreters, Launch, Launcher, Reaped, Rlimits, Root, WaitTarget};

/// A process that has this variable is a keeper, and the value is its working folder.
pub const FOLDER_VARIABLE: &str = "JUIZ_KEEPER_FOLDER";
/// A keeper that has this variable confines its programs, with the allowance that is its value.
pub const CONFINED_VARIABLE: &str = "JUIZ_KEEPER_CONFINED";

// A keeper is the running program started again. It takes over before `main`, so that any program
// that links this library, even a test harness, can judge without calling anything first.
ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn serve_if_keeper() {
        if let Some(folder) = std::env::var_os(FOLDER_VARIABLE) {
            serve(&PathBuf::from(folder));
            std::process::exit(0);
        }
    }
}

/// Serves the judge on stdin until the judge has gone.
fn serve(folder: &Path) {
    os::close_inherited();
    let Some(socket) = socket_on_stdin() else {
        return;
    };
    let mut keeper = Keeper::new(&socket, folder);
    let mut last_job = None;
    while let Ok((request, descriptors)) = wire::receive::<Request<Job>>(&socket) {
        match request {
            Request::Run(job) => last_job = Some((backstops(&job), with_home(job, folder))),
            Request::RunAgain => {}
            Request::Stop => continue,
            Request::Quit => return,
        }
        let Some((rlimits, job)) = &last_job else {
            continue;
        };
        let reply: Result<Outcome, String> = match &mut keeper {
            Ok(keeper) => keeper
                .run(job, rlimits, descriptors)
                .map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if wire::send(&socket, &reply, &[]).is_err() {
            break;
        }
        // A keeper that waited in a read would be woken for nothing when the judge takes the reply.
        os::wait_for([Some(socket.as_fd())], &[], os::SAMPLE_PERIOD);
    }
    // A judge that ends in good order ends its keepers first, so this judge was killed.
    remove_temporary_files(folder);
}

fn socket_on_stdin() -> Option<UnixStream> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().is_ok().then_some(socket)
}

fn remove_temporary_files(folder: &Path) {
    let root = files::folder_of(folder);
    if files::name_of(root).starts_with("juiz-") {
        // The other keepers do the same, and may remove a file from under this one.
        for _ in 0..3 {
            let _ = std::fs::remove_dir_all(root);
        }
    }
}

fn with_home(mut job: Job, folder: &Path) -> Job {
    for name in ["HOME=", "TMPDIR="] {
        let mut pairs = job.environment.iter();
        if !pairs.any(|pair| pair.as_encoded_bytes().starts_with(name.as_bytes())) {
            let pair = [name.as_ref(), folder.as_os_str()];
            job.environment.push(pair.into_iter().collect());
        }
    }
    job
}

/// Limits that the kernel holds even if the keeper dies. Verdicts never come from them, and none is
/// on address space, which Java, Node and the sanitizers reserve by the gigabyte.
fn backstops(job: &Job) -> Rlimits {
    let rlimits = Rlimits::default()
        .stack(job.bounds.stack)
        .cpu(job.bounds.cpu + Duration::from_secs(3));
    match job.access {
        Some(_) => rlimits.file_size(job.bounds.disk).open_files(),
        None => rlimits,
    }
}

struct Keeper<'a> {
    socket: &'a UnixStream,
    folder: &'a Path,
    launcher: Launcher,
    interpreters: Interpreters,
    /// This becomes readable when a child has ended.
    child_ended: UnixStream,
    /// One stderr pipe serves every job, since nothing of a job outlives it.
    stderr_reader: PipeReader,
    stderr_writer: PipeWriter,
}

impl<'a> Keeper<'a> {
    fn new(socket: &'a UnixStream, folder: &'a Path) -> io::Result<Self> {
        os::detach()?;
        let (child_ended, signal_writer) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, signal_writer)?;
        // These are caught rather than ignored, because programs would inherit the ignoring.
        for signal in [SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ] {
            signal_hook::flag::register(signal, std::sync::Arc::default())?;
        }
        let (stderr_reader, stderr_writer) = io::pipe()?;
        os::set_nonblocking(&stderr_reader)?;
        let mut launcher = Launcher::new(folder)?;
        if let Some(allowance) = std::env::var_os(CONFINED_VARIABLE) {
            launcher.confine(serde_json::from_slice(allowance.as_encoded_bytes())?)?;
        }
        Ok(Self {
            socket,
            folder,
            launcher,
            interpreters: Interpreters::default(),
            child_ended,
            stderr_reader,
            stderr_writer,
        })
    }

    fn run(
        &mut self,
        job: &Job,
        rlimits: &Rlimits,
        mut descriptors: Vec<OwnedFd>,
    ) -> io::Result<Outcome> {
        // The last program may have changed the pipe's flags.
        os::clear_status_flags(&self.stderr_writer)?;
        let mut stderr = StderrLog::default();
        if job.copies_stderr
            && let Some(copy) = descriptors.pop()
        {
            stderr = StderrLog::copying_to(File::from(copy), job.bounds.output);
        }
        let (program, mut meter) = self.start(job, rlimits, &descriptors)?;
        drop(descriptors);

        let end = self.watch(program, &mut meter, &mut stderr);
        let wall = meter.wall();
        self.kill_all(program, &mut meter);
        while stderr.read(&self.stderr_reader) {}
        Ok(Outcome {
            end,
            cpu: meter.cpu(),
            wall,
            queued: Duration::ZERO,
            exposure: Exposure {
                lost_a_kill: self.launcher.has_lost_a_kill(),
                ..Exposure::default()
            },
            memory: meter.peak(),
            stderr: stderr.kept(),
        })
    }

    /// The folders whose size is bounded, which is none for an unconfined program.
    fn writable_folders<'j>(&self, job: &'j Job) -> Vec<&'j Path>
    where
        'a: 'j,
    {
        let Some(access) = &job.access else {
            return Vec::new();
        };
        let granted = access.write.iter().map(Path::new);
        granted.chain([self.folder]).collect()
    }

    /// Forks the program from a warm interpreter if there is one for it, or else starts it afresh.
    fn start<'j>(
        &mut self,
        job: &'j Job,
        rlimits: &Rlimits,
        stdio: &[OwnedFd],
    ) -> io::Result<(i32, Meter<'j>)>
    where
        'a: 'j,
    {
        let [stdin, stdout, stderr @ ..] = stdio else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        let stderr = stderr
            .first()
            .map_or(self.stderr_writer.as_fd(), AsFd::as_fd);
        let launch = Launch {
            command: &job.command,
            environment: &job.environment,
            folder: job.folder.as_ref().map_or(self.folder, Path::new),
            stdio: [stdin.as_fd(), stdout.as_fd(), stderr],
            rlimits,
            access: job.access.as_deref(),
        };
        let folders = self.writable_folders(job);
        if let Some(forking) = job.forking
            && let Some(spare) = self
                .interpreters
                .spare_for(&mut self.launcher, &launch, forking)
        {
            let meter = Meter::start(job.bounds, folders.clone());
            if let Some(program) = self.interpreters.run(spare, &mut self.launcher, &launch)? {
                return Ok((program, meter));
            }
        }
        let meter = Meter::start(job.bounds, folders);
        Ok((launch_when_free(&mut self.launcher, &launch)?, meter))
    }

    fn root(&self) -> Root {
        Root {
            keeper: std::process::id() as i32,
            has_interpreters: !self.interpreters.is_empty(),
        }
    }

    /// Waits until the program ends, passes a bound, or is no longer wanted.
    fn watch(&self, program: i32, meter: &mut Meter, stderr: &mut StderrLog) -> End {
        let mut next_sample = Instant::now() + os::SAMPLE_PERIOD;
        loop {
            let watched = [
                Some(self.child_ended.as_fd()),
                Some(self.stderr_reader.as_fd()),
                Some(self.socket.as_fd()),
                self.launcher.request_descriptor(),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [ended, wrote, requested, awaits_answer] = os::wait_for(watched, &[], timeout);
            if awaits_answer {
                self.launcher.answer_request(program);
            }
            if wrote {
                stderr.read(&self.stderr_reader);
            }
            if ended && let Some(status) = self.reap(program, meter).program_status {
                return match status.code() {
                    Some(code) => End::Exited(code),
                    None => End::Signalled(status.signal().unwrap_or(0)),
                };
            }
            // The judge has asked for a stop, or has died. `serve` reads which.
            if requested {
                return End::Stopped(Stop::Asked);
            }
            if Instant::now() >= next_sample {
                if let Some(stop) = meter.sample(self.root()) {
                    return End::Stopped(stop);
                }
                next_sample = Instant::now() + os::SAMPLE_PERIOD;
            }
        }
    }

    /// Collects the children that have ended.
    fn reap(&self, program: i32, meter: &mut Meter) -> Children {
        let _ = (&self.child_ended).read(&mut [0; 256]);
        // A keeper has interpreters only where no process can leave the program's group.
        let target = if self.interpreters.is_empty() {
            WaitTarget::All
        } else {
            WaitTarget::Group(program)
        };
        let mut children = Children::default();
        loop {
            match os::reap(target) {
                Reaped::Child(id, status, usage) => {
                    meter.add_reaped(usage);
                    if id == program {
                        children.program_status = Some(status);
                    }
                }
                last => {
                    children.any_left = matches!(last, Reaped::NoneReady);
                    return children;
                }
            }
        }
    }

    /// Kills the program's group, then whatever left the group and was adopted.
    fn kill_all(&self, program: i32, meter: &mut Meter) {
        os::kill_group(program);
        while self.reap(program, meter).any_left {
            for process in os::descendants(self.root(), usize::MAX) {
                os::kill(process.id);
            }
            os::wait_for([Some(self.child_ended.as_fd())], &[], os::SAMPLE_PERIOD);
        }
    }
}

impl Drop for Keeper<'_> {
    fn drop(&mut self) {
        self.interpreters.dismiss();
    }
}

/// A program that was just written is busy while any new process still has it open.
fn launch_when_free(launcher: &mut Launcher, launch: &Launch) -> io::Result<i32> {
    for _ in 0..200 {
        match launcher.launch(launch) {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    launcher.launch(launch)
}

/// The state of the keeper's children after those that had ended were collected.
#[derive(Default)]
struct Children {
    /// The status of the program's first process, if it was among them.
    program_status: Option<ExitStatus>,
    any_left: bool,
}
