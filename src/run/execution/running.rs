//! Starting an execution, and following it to its end.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;

use super::description::{Execution, FilesOut, Stderr, Stdin, Stdout, WorkingFolder};
use super::pipe::OutputPipe;
use super::{forking, output_files};
use crate::base::blob::{Blob, Spool};
use crate::base::fileset::{self, Files};
use crate::base::model::Size;
use crate::base::{At, Result, say};
use crate::run::os::{self, AwaitsInput, Pty};
use crate::run::sandbox::{
    End, Exposure, Job, KeeperKind, Lease, Outcome, Sampled, Sandbox, Stop, Tick, WaitingFor,
    WallClock, share_core,
};

/// An execution that has ended.
pub struct Finished {
    pub outcome: Outcome,
    /// How many bytes it wrote to stdout.
    pub printed: u64,
    pub files: Files,
    /// The folder that it had, which may appear in what it printed.
    pub folder: PathBuf,
    pub recording: Option<Recording>,
}

/// All that a program printed, with each stream cut at the output limit.
#[derive(Clone)]
pub struct Recording {
    pub stdout: Blob,
    pub stderr: Blob,
}

/// An execution that has started. Dropping it ends the program.
pub struct Running<'a> {
    lease: Lease<'a>,
    stdout: OutputPipe,
    /// Its stderr, where the judge reads that as it comes.
    stderr: Option<OutputPipe>,
    /// The judge's end of a stdin that is a pipe or a terminal. It never blocks.
    pub stdin: Option<File>,
    /// The program's end of its stdout. While the judge holds it open too, only the keeper's
    /// reply ends a wait, and a terminal can be read to its end after the program has gone.
    _programs_stdout: Option<OwnedFd>,
    /// The program's end of a stdin that a person or another program writes to in their own time.
    live_stdin: Option<Arc<File>>,
    pub clock: WallClock,
    output_limit: Size,
    disk_limit: Size,
    files_out: FilesOut,
    recorder: Option<Recorder>,
    outcome: Option<Outcome>,
}

struct Recorder {
    stdout: Spool,
    /// The keeper writes this file.
    stderr: File,
}

impl Execution<'_> {
    /// Runs the program to its end, passing its stdout to `sink`.
    pub fn run(self, sandbox: &Sandbox, sink: &mut dyn Write) -> Result<Finished> {
        self.start(sandbox)?.follow(sink)
    }

    /// Runs the program to its end, and returns its stdout too.
    pub fn capture(self, sandbox: &Sandbox) -> Result<(Finished, Blob)> {
        let mut stdout = Spool::default();
        let finished = self.run(sandbox, &mut stdout)?;
        Ok((finished, stdout.finish()?))
    }

    pub fn start(mut self, sandbox: &Sandbox) -> Result<Running<'_>> {
        let kind = match &self.program.access {
            Some(access) => KeeperKind::Confined(access.allowance),
            None => KeeperKind::Unconfined,
        };
        // The files that it is given do not count against what it may write.
        self.limits.disk.0 += self.files_in.values().map(Blob::len).sum::<u64>();
        // The case's last program may have ended in its sleep.
        sandbox.scheduler.acquire_core();
        let forking = forking::of(&self, sandbox);
        let mut lease = Lease::take(sandbox, kind, forking.map(|_| self.hash_seed.unwrap_or(0)))?;
        let hash_seed = self
            .hash_seed
            .map(|seed| format!("PYTHONHASHSEED={seed}").into());
        self.program.environment.extend(hash_seed);
        self.copy_inputs(&lease)?;
        let (judges_stdout, programs_stdout) = self.open_stdout()?;
        let (judges_stdin, programs_stdin) =
            self.open_stdin(&lease, &judges_stdout, &programs_stdout)?;
        let recorder = self.records.then(Recorder::new).transpose()?;

        let stderr_pipe = (self.stderr == Stderr::Pipe).then(io::pipe).transpose()?;

        let mut descriptors = vec![programs_stdin.as_fd(), programs_stdout.as_fd()];
        let mut copies_stderr = false;
        if self.stderr == Stderr::WithStdout {
            descriptors.push(programs_stdout.as_fd());
        } else if let Some((_, writer)) = &stderr_pipe {
            descriptors.push(writer.as_fd());
        } else if let Some(recorder) = &recorder {
            descriptors.push(recorder.stderr.as_fd());
            copies_stderr = true;
        }
        let job = Job {
            forking,
            folder: self.working_path(&lease).map(Into::into),
            command: [self.program.command, self.arguments].concat(),
            environment: self.program.environment,
            access: self.program.access,
            bounds: self.limits,
            copies_stderr,
        };
        lease.start(job, &descriptors)?;

        // In a conversation over pipes, the judge must see the program close its stdout.
        let sees_close = matches!(self.stdin, Stdin::Pipe);
        let is_live = matches!(self.stdin, Stdin::Terminal | Stdin::Inherited(_));
        Ok(Running {
            lease,
            stdout: OutputPipe::new(judges_stdout)?,
            stderr: stderr_pipe
                .map(|(reader, _)| OutputPipe::new(reader.into()))
                .transpose()?,
            stdin: judges_stdin,
            _programs_stdout: (!sees_close).then_some(programs_stdout),
            live_stdin: is_live.then_some(programs_stdin),
            clock: WallClock::start(self.limits.wall),
            output_limit: self.limits.output,
            disk_limit: self.limits.disk,
            files_out: self.files_out,
            recorder,
            outcome: None,
        })
    }

    fn copy_inputs(&self, lease: &Lease) -> Result<()> {
        for name in &self.folders_in {
            let path = lease.folder().join(name);
            fs::create_dir_all(&path).at(&path)?;
        }
        fileset::write(lease.folder(), &self.files_in)
    }

    fn working_path(&self, lease: &Lease) -> Option<PathBuf> {
        match &self.working_folder {
            WorkingFolder::Own => None,
            WorkingFolder::Within(inner) => Some(lease.folder().join(inner)),
            WorkingFolder::Users => Some(std::env::current_dir().unwrap_or_default()),
        }
    }

    /// Returns the judge's end and the program's.
    fn open_stdout(&mut self) -> io::Result<(OwnedFd, OwnedFd)> {
        match self.stdout {
            Stdout::Pipe => {
                let (reader, writer) = io::pipe()?;
                Ok((reader.into(), writer.into()))
            }
            Stdout::Terminal => {
                let pty = Pty::open()?;
                self.program.allow_writing(pty.path);
                Ok((pty.controller, pty.terminal))
            }
        }
    }

    /// Returns the judge's end, if it has one, and the program's.
    fn open_stdin(
        &mut self,
        lease: &Lease,
        judges_stdout: &OwnedFd,
        programs_stdout: &OwnedFd,
    ) -> Result<(Option<File>, Arc<File>)> {
        let (judges, programs): (Option<OwnedFd>, OwnedFd) = match &self.stdin {
            Stdin::File(input) => match input.path {
                None => return Ok((None, lease.input_file(&input.blob)?)),
                Some(path) => {
                    self.program.allow_reading(path);
                    (None, File::open(path).at(path)?.into())
                }
            },
            Stdin::Pipe => {
                let (reader, writer) = io::pipe()?;
                os::set_nonblocking(&writer)?;
                (Some(writer.into()), reader.into())
            }
            Stdin::Terminal => (
                Some(judges_stdout.try_clone()?),
                programs_stdout.try_clone()?,
            ),
            Stdin::Inherited(descriptor) => (None, descriptor.try_clone_to_owned()?),
        };
        Ok((judges.map(File::from), Arc::new(programs.into())))
    }
}

impl Running<'_> {
    /// A descriptor that is readable when there is output, or `None` once stdout is closed.
    pub fn output_descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.stdout.descriptor()
    }

    /// A descriptor that is readable when the program has ended, or `None` once that is known.
    pub fn exit_descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.outcome.is_none().then(|| self.lease.exit_descriptor())
    }

    /// Returns the output that there is now, which may be none.
    pub fn read_output(&mut self) -> io::Result<&[u8]> {
        let space = self.output_limit.0.saturating_sub(self.stdout.total);
        let bytes = self.stdout.read();
        if let Some(recorder) = &mut self.recorder {
            let length = space.min(bytes.len() as u64) as usize;
            recorder.stdout.write_all(&bytes[..length])?;
        }
        Ok(bytes)
    }

    pub fn stderr_descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.stderr.as_ref()?.descriptor()
    }

    /// Returns what there is now on a stderr that is [`Stderr::Pipe`].
    pub fn read_stderr(&mut self) -> &[u8] {
        self.stderr.as_mut().map_or(&[], OutputPipe::read)
    }

    /// Whether there is output that the judge has yet to read.
    pub fn has_output(&self) -> bool {
        self.output_descriptor().is_some_and(os::is_readable)
    }

    pub fn printed_too_much(&self) -> bool {
        self.stdout.total > self.output_limit.0
    }

    pub fn awaits_input(&self) -> AwaitsInput {
        // A typed line reaches a terminal's reader in the background. Polling waits until it has.
        let stdin = self.live_stdin.as_ref();
        if stdin.is_some_and(|stdin| os::is_readable(stdin.as_fd())) {
            return AwaitsInput::No;
        }
        self.lease.awaits_input()
    }

    /// Fails if the work was cancelled.
    pub fn check_wanted(&self) -> Result<()> {
        self.lease.check_wanted()
    }

    /// Samples the program for its wall clock. Returns `None` if it has ended.
    pub fn tick(&mut self) -> Result<Option<Tick>> {
        if self.outcome.is_some() {
            return Ok(None);
        }
        let tick = self.clock.sample(self.lease.activity());
        if self.clock.is_starved() {
            return Err(say::machine_too_busy());
        }
        Ok(Some(tick))
    }

    /// Charges the program for a tick, and stops it if its wall time has run out.
    pub fn charge(&mut self, tick: Tick) -> Result<()> {
        self.clock.charge(tick);
        if self.clock.has_run_out() {
            self.stop(Stop::Wall)?;
        }
        Ok(())
    }

    /// Keeps the wall clock of a program that talks to nobody but the judge or the user. Call it
    /// after each wait.
    pub fn keep_time(&mut self) -> Result<()> {
        if self.clock.until_next_sample().is_zero()
            && let Some(tick) = self.tick()?
        {
            let mut waiting_for = WaitingFor::Themselves;
            if (tick.slept || self.clock.is_idle()) && self.waits_for_others() {
                waiting_for = WaitingFor::Judge;
            }
            if !tick.slept || waiting_for == WaitingFor::Themselves {
                self.charge(tick)?;
            }
            share_core(self.sampled().as_mut_slice(), waiting_for);
        }
        Ok(())
    }

    /// The program as [`share_core`] takes it, unless it has ended.
    pub fn sampled(&mut self) -> Option<Sampled<'_>> {
        self.outcome.is_none().then_some(Sampled {
            lease: &self.lease,
            clock: &mut self.clock,
        })
    }

    /// Whether a sleeping program may be waiting for its output to be read, or for input to come.
    fn waits_for_others(&self) -> bool {
        // The judge types once it takes the program to wait. The user's input may take any time.
        let least = match self.stdin {
            Some(_) => AwaitsInput::Yes,
            None => AwaitsInput::Unknown,
        };
        self.has_output() || (self.live_stdin.is_some() && self.awaits_input() >= least)
    }

    /// How the program ended, once that is known.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Receives the outcome. Call it when [`Self::exit_descriptor`] is readable.
    pub fn receive_outcome(&mut self) -> Result<&Outcome> {
        let outcome = self.lease.outcome()?;
        Ok(self.set_outcome(outcome))
    }

    /// Ends the program for the reason given, unless it has ended already.
    pub fn stop(&mut self, reason: Stop) -> Result<&mut Outcome> {
        match self.outcome.take() {
            Some(outcome) => Ok(self.outcome.insert(outcome)),
            None => (self.lease.stop(reason)).map(|outcome| self.set_outcome(outcome)),
        }
    }

    fn set_outcome(&mut self, outcome: Outcome) -> &mut Outcome {
        self.outcome.insert(Outcome {
            queued: self.clock.queued(),
            exposure: Exposure {
                woke_in_a_crowd: self.clock.woke_in_a_crowd,
                used_disk: self.lease.has_used_folder(),
                ..outcome.exposure
            },
            ..outcome
        })
    }

    /// Follows the program to its end, passing its stdout to `sink`.
    pub fn follow(mut self, sink: &mut dyn Write) -> Result<Finished> {
        // The previous program printed little, so wait for the exit before reading.
        if self.lease.last_output_was_short() {
            os::wait_for([self.exit_descriptor()], &[], os::SAMPLE_PERIOD);
        }
        loop {
            if self.outcome.is_none() {
                self.wait_for_output_or_exit()?;
            }
            let bytes = self.read_output()?;
            let is_drained = bytes.is_empty();
            sink.write_all(bytes)?;
            if self.printed_too_much() {
                self.stop(Stop::Output)?.end = End::Stopped(Stop::Output);
                break;
            }
            if is_drained && self.outcome.is_some() {
                break;
            }
        }
        self.lease.note_output_length(self.stdout.total);
        self.finish()
    }

    fn wait_for_output_or_exit(&mut self) -> Result<()> {
        self.check_wanted()?;
        let watched = [self.output_descriptor(), self.exit_descriptor()];
        let [_, ended] = os::wait_for(watched, &[], self.clock.until_next_sample());
        if ended {
            self.receive_outcome()?;
        }
        self.keep_time()
    }

    /// Ends the program if it is still running, and collects what it left.
    pub fn finish(&mut self) -> Result<Finished> {
        Ok(Finished {
            outcome: self.stop(Stop::Asked)?.clone(),
            printed: self.stdout.total,
            files: self.collect_files()?,
            folder: self.lease.folder().to_owned(),
            recording: self.recorder.take().map(Recorder::finish).transpose()?,
        })
    }

    /// Only regular files in its own folder are taken. A link could lead the judge to read anything.
    fn collect_files(&self) -> Result<Files> {
        let folder = self.lease.folder();
        match &self.files_out {
            FilesOut::Below(inner) => {
                let top = folder.join(inner);
                fileset::open(
                    &top,
                    output_files::paths_below(&top, folder, self.disk_limit)?,
                )
            }
            FilesOut::Named(names) => {
                let paths = names.iter().map(|name| folder.join(name));
                let is_regular = |path: &PathBuf| {
                    path.is_file() && path.canonicalize().is_ok_and(|real| real == *path)
                };
                fileset::open(folder, paths.filter(is_regular))
            }
        }
    }
}

impl Recorder {
    fn new() -> io::Result<Self> {
        Ok(Self {
            stdout: Spool::default(),
            stderr: tempfile::tempfile()?,
        })
    }

    fn finish(self) -> io::Result<Recording> {
        let length = self.stderr.metadata()?.len();
        Ok(Recording {
            stdout: self.stdout.finish()?,
            stderr: Blob::File(Arc::new(self.stderr), length),
        })
    }
}
