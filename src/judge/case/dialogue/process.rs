//! One start of a program on a pseudo-terminal.

use std::io::Write;
use std::time::{Duration, Instant};

use super::stderr::ErrorStream;
use crate::base::Result;
use crate::base::model::Heard;
use crate::judge::case::screen::prompt_start;
use crate::run::execution::{Execution, Recording, Running, Stderr, Stdin, Stdout};
use crate::run::os::{AwaitsInput, wait_for};
use crate::run::sandbox::{Outcome, Sandbox, Stop};

const SHORTEST_WAIT: Duration = Duration::from_millis(1);
/// A program that has slept for this long, other than for input, pauses on purpose.
const SHORTEST_PAUSE: Duration = Duration::from_millis(150);

/// How much longer than the wall limit a reply may take, so that a program can pause for effect.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const PATIENCE_IN_DOUBT: u32 = 10;
/// Where the system will not say what a program waits for, a sleep this long counts as a wait.
const LONG_SILENCE: Duration = Duration::from_secs(1);

pub struct Process<'a> {
    running: Running<'a>,
    stderr: ErrorStream,
    /// When it was last typed to, or printed.
    active_at: Instant,
    waiting_since: Option<Instant>,
    /// Whether the last thing on the screen is a prompt.
    shows_prompt: bool,
    /// Whether it has listened for longer than any pause, so that its timers say nothing.
    has_outwaited_pause: bool,
}

impl<'a> Process<'a> {
    pub fn start(mut execution: Execution, sandbox: &'a Sandbox) -> Result<Self> {
        execution.stdin = Stdin::Terminal;
        execution.stdout = Stdout::Terminal;
        execution.stderr = Stderr::Pipe;
        let stderr = if execution.records {
            ErrorStream::recorded(execution.limits.output)?
        } else {
            ErrorStream::default()
        };
        Ok(Self {
            running: execution.start(sandbox)?,
            stderr,
            active_at: Instant::now(),
            waiting_since: None,
            shows_prompt: false,
            has_outwaited_pause: false,
        })
    }

    pub fn send(&mut self, line: &str) {
        // A program that has gone, or has never read, shows that in what it does next.
        if let Some(keyboard) = &mut self.running.stdin {
            let _ = keyboard.write(format!("{line}\n").as_bytes());
        }
        // The wall limit holds for each reply, since a program may pause between moves.
        self.running.clock.restart();
        self.shows_prompt = false;
        self.note_activity();
    }

    /// Returns `None` once the program has ended and all its output has been heard. `on_pause` is
    /// called as soon as the program is seen to pause.
    pub fn listen(&mut self, patience: Duration, on_pause: impl Fn()) -> Result<Option<Heard>> {
        loop {
            self.running.check_wanted()?;
            self.running.keep_time()?;
            if self.running.clock.slept() >= SHORTEST_PAUSE {
                on_pause();
            }
            let has_ended = self.running.outcome().is_some();
            let watched = [
                self.running.output_descriptor(),
                self.running.stderr_descriptor(),
                self.running.exit_descriptor(),
            ];
            let timeout = if has_ended {
                Duration::ZERO
            } else {
                self.next_wait()
            };
            let [printed, wrote_stderr, exited] = wait_for(watched, &[], timeout);
            if wrote_stderr {
                self.read_stderr();
            }
            if self.running.printed_too_much() && !has_ended {
                self.running.stop(Stop::Output)?;
            } else if printed {
                self.note_activity();
                let output = self.running.read_output()?.to_vec();
                self.shows_prompt = prompt_start(&output).is_some();
                return Ok(Some(Heard::Output(output)));
            } else if has_ended {
                return Ok(None);
            } else if exited {
                self.running.receive_outcome()?;
            } else if self.has_waited_for_input(patience)
                && !self.running.has_output()
                && !self.read_stderr()
            {
                let prompt = self.stderr.take_prompt();
                self.shows_prompt |= prompt.is_some();
                return Ok(Some(prompt.map_or(Heard::Waiting, Heard::Output)));
            }
        }
    }

    /// How the program ended, once that is known.
    pub fn outcome(&mut self) -> Option<Outcome> {
        let outcome = self.running.outcome()?.clone();
        // The pipe may have been widened to 1 MiB, and a read takes 64 KiB. The bound is for a
        // process that outlives the program and goes on writing.
        for _ in 0..16 {
            if !self.read_stderr() {
                break;
            }
        }
        let stderr = self.stderr.errors();
        Some(Outcome { stderr, ..outcome })
    }

    /// Ends the program if it is still running, and returns what was recorded.
    pub fn finish(&mut self) -> Result<Option<Recording>> {
        let Some(recording) = self.running.finish()?.recording else {
            return Ok(None);
        };
        self.read_stderr();
        Ok(Some(Recording {
            stderr: self.stderr.recording()?,
            ..recording
        }))
    }

    /// Returns whether there was anything to read.
    fn read_stderr(&mut self) -> bool {
        let bytes = self.running.read_stderr();
        self.stderr.add(bytes);
        !bytes.is_empty()
    }

    /// Looking at the program costs more than waiting, so the looks thin out as the silence grows.
    fn next_wait(&self) -> Duration {
        let wait = SHORTEST_WAIT.max(self.active_at.elapsed() / 4);
        wait.min(self.running.clock.until_next_sample())
    }

    fn note_activity(&mut self) {
        self.active_at = Instant::now();
        self.waiting_since = None;
    }

    fn has_waited_for_input(&mut self, patience: Duration) -> bool {
        // A program that may only be pausing is given longer, and much longer if it has asked nothing.
        let has_asked = self.shows_prompt || self.stderr.has_prompt();
        let needed = match self.running.awaits_input() {
            AwaitsInput::No => {
                self.waiting_since = None;
                return false;
            }
            AwaitsInput::Yes => patience,
            _ if has_asked => patience * PATIENCE_IN_DOUBT,
            AwaitsInput::OrTimer if !self.has_outwaited_pause => LONGEST_PAUSE,
            _ => (patience * PATIENCE_IN_DOUBT).max(LONG_SILENCE),
        };
        let waited = self
            .waiting_since
            .get_or_insert_with(Instant::now)
            .elapsed();
        self.has_outwaited_pause |= waited >= LONGEST_PAUSE;
        waited >= needed
    }
}
