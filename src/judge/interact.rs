//! A solution and an interactor, with the judge between them.
//!
//! Every byte passes through the judge, so neither side meets a closed pipe until the judge lets
//! it. That is what makes "who failed first" a fact rather than a race: a rejection stands if the
//! interactor reached it from what the solution said, without learning that it had failed.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use super::case::{Attempt, Trial};
use super::checker::{Helper, Papers};
use super::execute::{furnish, verdict_of};
use crate::language::Program;
use crate::model::{Content, Protocol, Size, Verdict};
use crate::sandbox::{Cell, End, Outcome, Pipe, Stop, wait_for};
use crate::support::blob::Blob;
use crate::words::{Result, clip, say};

const TICK: Duration = Duration::from_millis(10);
/// How long a side that has closed its stdout is given to show that it has ended.
const GRACE: Duration = Duration::from_millis(100);
/// How long an interactor may go on with what a failed solution had already said.
const LAST_WORD: Duration = Duration::from_secs(5);

/// One of the two programs, and what is on its way to it.
struct Side<'a> {
    cell: Cell<'a>,
    stdout: Pipe,
    stdin: Option<OwnedFd>,
    queue: VecDeque<u8>,
    outcome: Option<Outcome>,
    /// Since when it can say no more.
    silent_since: Option<Instant>,
}

impl<'a> Side<'a> {
    fn start(mut cell: Cell<'a>, job: &crate::sandbox::Job) -> Result<Self> {
        let ((stdout, theirs_out), (theirs_in, stdin)) = (Pipe::new()?, std::io::pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true)?;
        cell.start(job, &[theirs_in.as_fd(), theirs_out.as_fd()])?;
        Ok(Self {
            cell,
            stdout,
            stdin: Some(stdin.into()),
            queue: VecDeque::new(),
            outcome: None,
            silent_since: None,
        })
    }

    fn is_full(&self) -> bool {
        self.queue.len() as u64 > Size::mib(16).0
    }

    fn ended(&self) -> Option<BorrowedFd<'_>> {
        self.outcome.is_none().then(|| self.cell.ended())
    }

    /// Passes on what this side has printed.
    fn speak(&mut self, to: &mut Side, mark: char, log: &mut Log) {
        let bytes = self.stdout.read();
        log.add(mark, bytes);
        to.queue.extend(bytes.iter().filter(|_| to.stdin.is_some()));
        if self.stdout.readable().is_none() {
            self.silent_since.get_or_insert_with(Instant::now);
        }
    }

    fn deliver(&mut self) {
        let Some(stdin) = self.stdin.as_ref().filter(|_| !self.queue.is_empty()) else {
            return;
        };
        match rustix::io::write(stdin, self.queue.as_slices().0) {
            Ok(count) => drop(self.queue.drain(..count)),
            Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) => {}
            Err(_) => (self.stdin, self.queue) = (None, VecDeque::new()),
        }
    }

    fn silence(&self) -> Option<Duration> {
        self.silent_since.map(|since| since.elapsed())
    }

    fn hang_up(&mut self) {
        if self.queue.is_empty() {
            self.stdin = None;
        }
    }

    fn stop(&mut self, reason: Stop) -> Result<&Outcome> {
        let outcome = self
            .outcome
            .take()
            .map_or_else(|| self.cell.stop(reason), Ok)?;
        Ok(self.outcome.insert(outcome))
    }
}

/// The end of the dialogue, a line each: `>` from the solution, `<` to it.
#[derive(Default)]
struct Log(VecDeque<(char, Vec<u8>)>);

impl Log {
    fn add(&mut self, mark: char, bytes: &[u8]) {
        for line in bytes[bytes.len().saturating_sub(2000)..].split_inclusive(|byte| *byte == b'\n')
        {
            match self.0.back_mut() {
                Some((last, held))
                    if *last == mark && !held.ends_with(b"\n") && held.len() < 2000 =>
                {
                    held.extend(line)
                }
                _ => self.0.push_back((mark, line.to_vec())),
            }
            if self.0.len() > 10 {
                self.0.pop_front();
            }
        }
    }

    fn text(&self) -> String {
        let line = |(mark, bytes): &(char, Vec<u8>)| {
            format!(
                "{mark} {}\n",
                clip(
                    crate::support::decode::characters(bytes).trim_end_matches('\n'),
                    100
                )
            )
        };
        self.0.iter().map(line).collect()
    }
}

impl Trial<'_> {
    pub(super) fn interact(
        &self,
        program: &Program,
        helper: &Helper,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let answer = attempt.answer.clone().clean()?.with_last_newline()?;
        let options = attempt.case.options();
        let papers = Papers {
            input: &attempt.input.blob,
            answer: &answer,
            arguments: &options.checker_arguments,
        };
        let wall = self.dialogue_wall(attempt);
        let (mut job, mut helper_job) = (
            self.job(program, attempt),
            helper.job(&self.limits, &papers, 0),
        );
        // The solution's wall time is kept here, where the interactor's turns can be left out.
        helper_job.bounds.wall += wall;
        job.bounds.wall = helper_job.bounds.wall * 2;

        let (cell, helper_cell) = (
            self.judge.sandbox.cell(&job)?,
            self.judge.sandbox.cell(&helper_job)?,
        );
        furnish(cell.folder(), program, options.files.as_deref())?;
        helper.lay_out(helper_cell.folder(), &papers, None)?;
        let (mut interactor, mut solution) = (
            Side::start(helper_cell, &helper_job)?,
            Side::start(cell, &job)?,
        );

        let (mut log, mut charged, mut last_tick) =
            (Log::default(), Duration::ZERO, Instant::now());
        let (mut ruling, mut stuck, mut idle_ticks) = (None, false, 0);
        let failed = |side: &Side| {
            side.outcome
                .as_ref()
                .and_then(|outcome| verdict_of(outcome, &self.limits, program))
        };
        while solution.outcome.is_none() || interactor.outcome.is_none() {
            solution
                .cell
                .check()
                .and_then(|()| interactor.cell.check())?;
            let readers = [
                solution.stdout.readable().filter(|_| !interactor.is_full()),
                interactor.stdout.readable().filter(|_| !solution.is_full()),
                solution.ended(),
                interactor.ended(),
            ];
            let waiting = [&solution, &interactor]
                .into_iter()
                .filter(|side| !side.queue.is_empty());
            let writers: Vec<_> = waiting
                .filter_map(|side| Some(side.stdin.as_ref()?.as_fd()))
                .collect();
            let [said, replied, solution_ended, interactor_ended] =
                wait_for(readers, &writers, TICK);
            if said {
                solution.speak(&mut interactor, '>', &mut log);
            }
            if replied {
                interactor.speak(&mut solution, '<', &mut log);
            }
            solution.deliver();
            interactor.deliver();
            if solution.stdout.total > self.limits.output_for(answer.len()).0
                && solution.outcome.is_none()
            {
                solution.stop(Stop::Output)?;
            } else if solution_ended {
                solution.outcome = Some(solution.cell.outcome()?);
            }
            if interactor_ended {
                let outcome = interactor.outcome.insert(interactor.cell.outcome()?);
                let ruled = ruling.insert(helper.ruling(outcome, b"", interactor.cell.folder()));
                if ruled.verdict != Verdict::Ac {
                    solution.stop(Stop::Asked)?;
                }
            }

            if last_tick.elapsed() >= TICK {
                let busy = interactor.outcome.is_none()
                    && !solution.is_full()
                    && interactor.cell.awaits_input() == Some(false);
                charged += if busy {
                    Duration::ZERO
                } else {
                    last_tick.elapsed()
                };
                idle_ticks =
                    if busy || !interactor.queue.is_empty() || solution.silent_since.is_none() {
                        0
                    } else {
                        idle_ticks + 1
                    };
                last_tick = Instant::now();
                if charged > wall && solution.outcome.is_none() {
                    stuck =
                        interactor.outcome.is_none() && solution.cell.awaits_input() != Some(false);
                    solution.stop(Stop::Wall)?;
                }
            }
            if interactor
                .silence()
                .is_some_and(|silence| interactor.outcome.is_some() || silence > GRACE)
            {
                solution.hang_up();
            }
            if let Some(silence) = solution
                .silence()
                .filter(|_| interactor.stdin.is_some() && interactor.outcome.is_none())
            {
                let due = match failed(&solution) {
                    Some(_) => idle_ticks >= 3 || silence > LAST_WORD,
                    None => solution.outcome.is_some() || silence > GRACE,
                };
                if due && failed(&solution).is_some() {
                    // It is stopped with no ruling, so the solution's failure stands.
                    interactor.stop(Stop::Asked)?;
                } else if due {
                    interactor.hang_up();
                }
            }
        }
        while interactor
            .stdout
            .readable()
            .is_some_and(|fd| wait_for([Some(fd)], &[], Duration::ZERO)[0])
        {
            interactor.speak(&mut solution, '<', &mut log);
        }

        let failure = failed(&solution);
        let outcome = solution.stop(Stop::Asked)?;
        match (failure, ruling) {
            (_, Some(ruling)) if ruling.verdict != Verdict::Ac => self.apply(ruling, attempt),
            (Some(verdict), _) => {
                self.reject(program, verdict, outcome, false, attempt);
                if stuck && outcome.end == End::Stopped(Stop::Wall) {
                    attempt.result.fail(verdict, "flush", say::missing_flush());
                }
            }
            (None, ruling) => {
                self.apply(ruling.ok_or_else(say::interrupted)?, attempt);
                if helper.protocol == Protocol::Testlib {
                    let written = Some(interactor.cell.folder().join("output"))
                        .filter(|path| path.exists() && !path.is_symlink());
                    self.check(
                        &written.map_or(Ok(Blob::Static(b"")), |path| {
                            Blob::open(&Content::File(path))
                        })?,
                        attempt,
                    )?;
                }
            }
        }
        self.record(program, outcome, attempt);
        if attempt.result.verdict.is_failure() && !log.0.is_empty() {
            attempt.result.detail().dialogue = Some(log.text());
        }
        Ok(())
    }
}
