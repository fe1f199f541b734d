//! `juiz run`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;

use super::flags;
use super::session::{Session, Status};
use crate::base::model::{Package, Verdict};
use crate::base::{Result, Text};
use crate::explain;
use crate::judge::{Options, Readied, Streams};
use crate::report::printable;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A source file, a folder of sources or an executable
    solution: PathBuf,
    /// Arguments for the program
    #[arg(last = true)]
    arguments: Vec<OsString>,
    /// The solution's language
    #[arg(long)]
    lang: Option<String>,
    #[command(flatten)]
    debugging: flags::Debugging,
    #[command(flatten)]
    running: flags::Running,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let source = session.source(&arguments.solution, arguments.lang.as_deref())?;
    let judge = session.judge(Options {
        jobs: Some(1),
        ..arguments.running.options()?
    })?;
    let stdin = io::stdin();
    let on_terminal = io::stdout().is_terminal();
    let mut stdout = Passthrough {
        on_terminal,
        held: Vec::new(),
        closed: false,
    };
    let streams = Streams {
        stdin: stdin.as_fd(),
        stdout: &mut stdout,
        on_terminal,
    };
    let problem = judge.prepare_even_without_cases(Package::none())?;
    let solution = match judge.ready(&problem, &source, arguments.debugging.flavour())? {
        Readied::Ready(solution) => solution,
        Readied::CompileError(info, reason) => {
            return Ok(session.fail(Verdict::Ce, explain::with_notes(&info, reason)));
        }
    };
    let ran = match solution.run_once(&arguments.arguments, streams) {
        Err(_) if stdout.closed => return Ok(Status::Passed),
        ran => ran?,
    };
    if !ran.stderr.is_empty() {
        session
            .console
            .status(&Text::verbatim(ran.stderr.trim_end_matches('\n')));
    }
    Ok(ran
        .failure
        .map_or(Status::Passed, |(verdict, why)| session.fail(verdict, why)))
}

/// Passes a program's output on as it comes: byte for byte, but as plain text to a terminal.
struct Passthrough {
    on_terminal: bool,
    /// The start of a character whose end has not come.
    held: Vec<u8>,
    closed: bool,
}

impl Write for Passthrough {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        let written = if self.on_terminal {
            self.held.extend(bytes);
            let whole = match std::str::from_utf8(&self.held) {
                Err(error) if error.error_len().is_none() => error.valid_up_to(),
                _ => self.held.len(),
            };
            let text = String::from_utf8_lossy(self.held.drain(..whole).as_slice()).into_owned();
            stdout.write_all(
                text.split('\t')
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\t")
                    .as_bytes(),
            )
        } else {
            stdout.write_all(bytes)
        };
        let flushed = written.and_then(|()| stdout.flush());
        self.closed = flushed
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        flushed.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
