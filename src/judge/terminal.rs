//! A built-in problem's dialogue with a program on a pseudo-terminal.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use super::case::{Attempt, Trial};
use super::execute::verdict_of;
use crate::language::Program;
use crate::model::Verdict;
use crate::problem::{Dialogue, Heard, Terminal};
use crate::sandbox::pty::Pty;
use crate::sandbox::{Cell, Job, Outcome, Pipe, Stop, wait_for};
use crate::words::{Result, say};

const TICK: Duration = Duration::from_millis(1);

struct Session<'a> {
    trial: &'a Trial<'a>,
    program: &'a Program,
    job: Job,
    /// How long one reply may take.
    wall: Duration,
    running: Option<Running<'a>>,
    /// The last outcome, with the highest figures of all.
    outcome: Option<Outcome>,
    /// The judge's own failure.
    error: Option<crate::Text>,
}

struct Running<'a> {
    cell: Cell<'a>,
    screen: Pipe,
    keyboard: OwnedFd,
    /// Held open, so that the screen can be read to its end after the program has gone.
    _terminal: OwnedFd,
    ended: bool,
    asked_at: Instant,
    active_at: Instant,
    waiting_since: Option<Instant>,
}

impl Session<'_> {
    fn try_start(&mut self) -> Result<()> {
        self.running = None;
        let Pty {
            controller,
            terminal,
            path,
        } = Pty::open()?;
        let mut job = self.job.clone();
        job.allow_writing(path);
        let mut cell = self.trial.judge.sandbox.cell(&job)?;
        cell.start(&job, &[terminal.as_fd(), terminal.as_fd()])?;
        let (screen, now) = (Pipe::over(controller.try_clone()?)?, Instant::now());
        self.running = Some(Running {
            cell,
            screen,
            keyboard: controller,
            _terminal: terminal,
            ended: false,
            asked_at: now,
            active_at: now,
            waiting_since: None,
        });
        Ok(())
    }

    fn try_listen(&mut self, patience: Duration) -> Result<Heard> {
        loop {
            let Some(running) = &mut self.running else {
                return Ok(Heard::Failed);
            };
            running.cell.check()?;
            let watched = [
                running.screen.readable(),
                (!running.ended).then(|| running.cell.ended()),
            ];
            // Looking costs more than waiting, so the looks thin out as the silence grows.
            let tick = (running.active_at.elapsed() / 4).clamp(TICK, Cell::GLANCE);
            let [printed, ended] = wait_for(
                watched,
                &[],
                if running.ended { Duration::ZERO } else { tick },
            );
            let limit = self.trial.limits.output_for(0);
            let outcome = if running.screen.total > limit.0 && !running.ended {
                running.cell.stop(Stop::Output)?
            } else if printed {
                (running.active_at, running.waiting_since) = (Instant::now(), None);
                return Ok(Heard::Output(running.screen.read().to_vec()));
            } else if running.ended {
                return Ok(if self.failure().is_some() {
                    Heard::Failed
                } else {
                    Heard::Exited
                });
            } else if ended {
                running.cell.outcome()?
            } else {
                let waited = match running.cell.awaits_input() {
                    Some(true) => {
                        running
                            .waiting_since
                            .get_or_insert_with(Instant::now)
                            .elapsed()
                            >= patience
                    }
                    Some(false) => {
                        running.waiting_since = None;
                        false
                    }
                    None => running.active_at.elapsed() >= patience.max(Duration::from_secs(1)),
                };
                if waited {
                    return Ok(Heard::Waiting);
                }
                if running.waiting_since.is_some() || running.asked_at.elapsed() < self.wall {
                    continue;
                }
                running.cell.stop(Stop::Wall)?
            };
            running.ended = true;
            self.note(outcome);
        }
    }

    fn note(&mut self, mut outcome: Outcome) {
        if let Some(earlier) = &self.outcome {
            (outcome.cpu, outcome.memory) = (
                outcome.cpu.max(earlier.cpu),
                outcome.memory.max(earlier.memory),
            );
        }
        self.outcome = Some(outcome);
    }

    fn failure(&self) -> Option<Verdict> {
        verdict_of(self.outcome.as_ref()?, &self.trial.limits, self.program)
    }
}

impl Terminal for Session<'_> {
    fn start(&mut self) {
        self.error = self.error.take().or_else(|| self.try_start().err());
    }

    fn send(&mut self, line: &str) {
        if let Some(running) = &mut self.running {
            // A program that has gone, or has never read, shows it in what it does next.
            let _ = rustix::io::write(&running.keyboard, format!("{line}\n").as_bytes());
            (running.asked_at, running.active_at, running.waiting_since) =
                (Instant::now(), Instant::now(), None);
        }
    }

    fn listen(&mut self, patience: Duration) -> Heard {
        self.try_listen(patience).unwrap_or_else(|error| {
            (self.error, self.running) = (Some(error), None);
            Heard::Failed
        })
    }
}

impl Trial<'_> {
    pub(super) fn converse(
        &self,
        program: &Program,
        dialogue: &dyn Dialogue,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let script = attempt.input.blob.slice(0, 1 << 20)?;
        if let Some(problem) = self.prepared.package.builtin {
            problem
                .validate(&problem.tidy(script.clone()))
                .map_err(|error| {
                    say::invalid_input(&attempt.case.name, crate::Text::from(error))
                })?;
        }
        let mut job = self.job(program, attempt);
        // Wall time is for each reply: a program may pause between moves, as for a person.
        let wall = self.dialogue_wall(attempt);
        job.bounds.wall = wall * 10;
        let mut session = Session {
            trial: self,
            program,
            job,
            wall,
            running: None,
            outcome: None,
            error: None,
        };
        let said = dialogue.converse(&script, &mut session);
        if let Some(error) = session.error {
            return Err(error);
        }
        let failure = session.failure();
        if let Some(mut running) = session.running.take().filter(|running| !running.ended) {
            session.note(running.cell.stop(Stop::Asked)?);
        }
        let Some(outcome) = session.outcome else {
            return Ok(());
        };
        if let Some(verdict) = failure {
            self.reject(program, verdict, &outcome, false, attempt);
        }
        if let Err(explanation) = said {
            let result = &mut attempt.result;
            match result.message.0.take() {
                Some(ending) => result.message.0 = Some(ending.then(explanation.sentence)),
                None => result.fail(Verdict::Wa, explanation.cause, explanation.sentence),
            }
            result.detail().dialogue = Some(explanation.picture);
        }
        self.record(program, &outcome, attempt);
        Ok(())
    }
}
