//! Running a solution once, on the user's own streams.

use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};

use super::Judge;
use super::execute::verdict_of;
use crate::explain;
use crate::language::{Built, Flavour, Recipe};
use crate::model::{Extras, Limits, Source, Verdict};
use crate::sandbox::Pipe;
use crate::sandbox::pty::Pty;
use crate::words::{Result, Text};

pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: &'a mut dyn Write,
    /// Whether a person is watching, so that the program should flush as it does for one.
    pub on_terminal: bool,
}

/// How a run went.
pub struct Ran {
    pub failure: Option<(Verdict, Text)>,
    /// What it wrote to stderr, unless that went to the terminal with its stdout.
    pub stderr: String,
}

impl Judge<'_> {
    pub fn run_once(&self, source: &Source, streams: Streams) -> Result<Ran> {
        let recipe = Recipe {
            extras: &Extras::default(),
            own: false,
            tool: false,
            flavour: Flavour::Faster,
        };
        let program = match self.builder.build(source, recipe)? {
            Built::Ready(program) => program,
            Built::Unavailable(why) => return Err(why),
            Built::Rejected(listing, words) => {
                let notes = explain::source::notes(&listing, Some(&words));
                let message = Text::join([words].into_iter().chain(notes), "\n");
                return Ok(Ran {
                    failure: Some((Verdict::Ce, message)),
                    stderr: String::new(),
                });
            }
        };
        self.confinement_of(&program, &[]);
        let limits = self.settings.limits(Limits::default());
        let mut job = program.job(&limits);
        job.bounds.patient = true;
        let mut keyboard = None;
        if let Ok(name) = rustix::termios::ttyname(streams.stdin, Vec::new()) {
            // A person's typing is not the program's time.
            job.bounds.wall = Duration::from_secs(86_400);
            // A terminal's stdin can be written to as well, which would go round the judge.
            keyboard = rustix::fs::open(
                name,
                OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC,
                Mode::empty(),
            )
            .ok();
        }
        if let Some(stdin) = std::fs::canonicalize("/dev/stdin")
            .ok()
            .filter(|stdin| !stdin.is_dir())
        {
            job.allow_reading(stdin);
        }

        let mut cell = self.sandbox.cell(&job)?;
        let (pipe, writer) = match streams.on_terminal {
            true => {
                let Pty {
                    controller,
                    terminal,
                    path,
                } = Pty::open()?;
                job.allow_writing(path);
                (Pipe::over(controller)?, terminal)
            }
            false => Pipe::new()?,
        };
        let stdio = [
            keyboard.as_ref().map_or(streams.stdin, AsFd::as_fd),
            writer.as_fd(),
            writer.as_fd(),
        ];
        cell.start(&job, &stdio[..if streams.on_terminal { 3 } else { 2 }])?;
        let outcome = cell.follow(pipe, limits.output_for(0), streams.stdout)?;
        let stderr = program.listing.translate(&outcome.stderr);
        let failure = verdict_of(&outcome, &limits, &program).map(|verdict| {
            let (_, message) =
                explain::crash::failure(verdict, &outcome, &limits, &program.listing, false);
            (
                verdict,
                message.then(
                    explain::crash::refusal(&program.listing, &stderr)
                        .filter(|_| program.is_confined()),
                ),
            )
        });
        Ok(Ran { failure, stderr })
    }
}
