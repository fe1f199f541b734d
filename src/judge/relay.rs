//! Passing bytes between a solution and an interactor.
//!
//! Every byte passes through the judge, so neither side meets a closed pipe until the judge lets
//! it. That makes "who failed first" a fact rather than a race: a rejection stands if the
//! interactor reached it from what the solution said, without learning that the solution failed.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::tool::Decision;
use super::transcript::{Speaker, Transcript};
use crate::execution::{Finished, Running};
use crate::model::{Size, Verdict};
use crate::os::wait_for;
use crate::sandbox::{Outcome, Stop};
use crate::words::Result;

/// How often the judge looks at who is waiting for whom.
const TICK: Duration = Duration::from_millis(10);
/// How long a side that has closed its stdout is given to show that it has ended.
const EXIT_GRACE: Duration = Duration::from_millis(100);
/// How long an interactor may go on with what a failed solution had already said.
const RULING_GRACE: Duration = Duration::from_secs(5);
/// An interactor that has waited for input this many ticks in a row has nothing more to go on.
const IDLE_TICKS: u32 = 3;
/// The judge stops reading from one side while this much is waiting for the other.
const MOST_PENDING: Size = Size::mib(16);

/// What the relay needs to know in order to end a conversation.
pub struct Rules<'a> {
    /// How much wall time the solution may take, not counting the interactor's turns.
    pub wall: Duration,
    pub solution_failed: &'a dyn Fn(&Outcome) -> bool,
    pub decision: &'a dyn Fn(&Finished) -> Result<Decision>,
}

/// How a conversation ended.
pub struct Conversation {
    pub solution: Finished,
    /// This is `None` if the solution failed first, and the interactor was stopped.
    pub interactor: Option<(Finished, Decision)>,
    /// Whether the time ran out while each side was waiting for the other.
    pub deadlocked: bool,
    pub transcript: Transcript,
}

pub fn relay(solution: Running, interactor: Running, rules: &Rules) -> Result<Conversation> {
    let mut relay = Relay {
        solution: Side::new(solution, Speaker::Solution),
        interactor: Side::new(interactor, Speaker::Interactor),
        rules,
        transcript: Transcript::default(),
        decided: None,
        deadlocked: false,
        charged: Duration::ZERO,
        last_tick: Instant::now(),
        idle_ticks: 0,
    };
    while !relay.solution.has_ended() || !relay.interactor.has_ended() {
        relay.exchange()?;
        relay.keep_time()?;
        relay.pass_on_interactors_end();
        relay.pass_on_solutions_end()?;
    }
    relay.finish()
}

struct Relay<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    rules: &'a Rules<'a>,
    transcript: Transcript,
    decided: Option<(Finished, Decision)>,
    deadlocked: bool,
    /// The wall time that the solution has taken.
    charged: Duration,
    last_tick: Instant,
    /// For how many ticks the interactor has waited for a solution that can say no more.
    idle_ticks: u32,
}

impl Relay<'_> {
    /// Waits up to a tick for output or an exit, and deals with what came.
    fn exchange(&mut self) -> Result<()> {
        let Self {
            solution,
            interactor,
            transcript,
            ..
        } = self;
        solution.running.check_alive()?;
        interactor.running.check_alive()?;
        let readers = [
            solution.output_for(interactor),
            interactor.output_for(solution),
            solution.running.exit_descriptor(),
            interactor.running.exit_descriptor(),
        ];
        let writers: Vec<_> = [&*solution, &*interactor]
            .into_iter()
            .filter_map(Side::input_with_pending)
            .collect();
        let [
            solution_spoke,
            interactor_spoke,
            solution_ended,
            interactor_ended,
        ] = wait_for(readers, &writers, TICK);
        if solution_spoke {
            solution.forward(interactor, transcript)?;
        }
        if interactor_spoke {
            interactor.forward(solution, transcript)?;
        }
        solution.deliver();
        interactor.deliver();

        if solution.running.printed_too_much() && !solution.has_ended() {
            solution.running.stop(Stop::Output)?;
        } else if solution_ended {
            solution.running.receive_outcome()?;
        }
        if interactor_ended {
            self.take_decision()?;
        }
        Ok(())
    }

    fn take_decision(&mut self) -> Result<()> {
        self.interactor.running.receive_outcome()?;
        let finished = self.interactor.running.finish()?;
        let decision = (self.rules.decision)(&finished)?;
        if decision.ruling.verdict != Verdict::Ac {
            self.solution.running.stop(Stop::Asked)?;
        }
        self.decided = Some((finished, decision));
        Ok(())
    }

    /// Charges the solution for the last tick, unless the interactor was at work.
    fn keep_time(&mut self) -> Result<()> {
        let elapsed = self.last_tick.elapsed();
        if elapsed < TICK {
            return Ok(());
        }
        let Self {
            solution,
            interactor,
            ..
        } = self;
        let interactor_is_busy = !interactor.has_ended()
            && !solution.is_full()
            && interactor.running.awaits_input() == Some(false);
        if !interactor_is_busy {
            self.charged += elapsed;
        }
        let interactor_is_starved =
            !interactor_is_busy && interactor.pending.is_empty() && solution.silent_since.is_some();
        self.idle_ticks = if interactor_is_starved {
            self.idle_ticks + 1
        } else {
            0
        };
        self.last_tick = Instant::now();
        if self.charged > self.rules.wall && !solution.has_ended() {
            self.deadlocked =
                !interactor.has_ended() && solution.running.awaits_input() != Some(false);
            solution.running.stop(Stop::Wall)?;
        }
        Ok(())
    }

    /// Lets the solution see the end of its input, once the interactor can say no more.
    fn pass_on_interactors_end(&mut self) {
        let silence = self.interactor.silence();
        if silence.is_some_and(|silence| self.interactor.has_ended() || silence > EXIT_GRACE) {
            self.solution.close_input();
        }
    }

    /// Does the same for the interactor, unless the solution failed. Then the interactor may finish
    /// with what it already has, and is stopped if it reaches no ruling from that.
    fn pass_on_solutions_end(&mut self) -> Result<()> {
        let Some(silence) = self.solution.silence() else {
            return Ok(());
        };
        if self.interactor.has_ended() || self.interactor.running.stdin.is_none() {
            return Ok(());
        }
        if self
            .solution
            .running
            .outcome()
            .is_some_and(self.rules.solution_failed)
        {
            if self.idle_ticks >= IDLE_TICKS || silence > RULING_GRACE {
                self.interactor.running.stop(Stop::Asked)?;
            }
        } else if self.solution.has_ended() || silence > EXIT_GRACE {
            self.interactor.close_input();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Conversation> {
        // Both sides' last words belong in the transcript and the recording.
        while self.solution.has_output() {
            self.solution
                .forward(&mut self.interactor, &mut self.transcript)?;
        }
        while self.interactor.has_output() {
            self.interactor
                .forward(&mut self.solution, &mut self.transcript)?;
        }
        Ok(Conversation {
            solution: self.solution.running.finish()?,
            interactor: self.decided,
            deadlocked: self.deadlocked,
            transcript: self.transcript,
        })
    }
}

/// One of the two programs.
struct Side<'a> {
    running: Running<'a>,
    speaker: Speaker,
    /// The bytes that are on their way to it.
    pending: VecDeque<u8>,
    /// When it closed its stdout.
    silent_since: Option<Instant>,
}

impl<'a> Side<'a> {
    fn new(running: Running<'a>, speaker: Speaker) -> Self {
        Self {
            running,
            speaker,
            pending: VecDeque::new(),
            silent_since: None,
        }
    }

    fn has_ended(&self) -> bool {
        self.running.outcome().is_some()
    }

    fn is_full(&self) -> bool {
        self.pending.len() as u64 > MOST_PENDING.0
    }

    fn silence(&self) -> Option<Duration> {
        self.silent_since.map(|since| since.elapsed())
    }

    fn has_output(&self) -> bool {
        wait_for([self.running.output_descriptor()], &[], Duration::ZERO)[0]
    }

    /// Its stdout, while the listener has room for more.
    fn output_for(&self, listener: &Side) -> Option<BorrowedFd<'_>> {
        if listener.is_full() {
            return None;
        }
        self.running.output_descriptor()
    }

    /// Its stdin, while something is waiting to be written there.
    fn input_with_pending(&self) -> Option<BorrowedFd<'_>> {
        if self.pending.is_empty() {
            return None;
        }
        self.running.stdin.as_ref().map(AsFd::as_fd)
    }

    /// Queues what this side has printed for the listener.
    fn forward(&mut self, listener: &mut Side, transcript: &mut Transcript) -> Result<()> {
        let bytes = self.running.read_output()?;
        transcript.add(self.speaker, bytes);
        if listener.running.stdin.is_some() {
            listener.pending.extend(bytes);
        }
        if self.running.output_descriptor().is_none() {
            self.silent_since.get_or_insert_with(Instant::now);
        }
        Ok(())
    }

    /// Writes as much of what is pending as its stdin takes now.
    fn deliver(&mut self) {
        let Some(stdin) = &mut self.running.stdin else {
            return;
        };
        if self.pending.is_empty() {
            return;
        }
        match stdin
            .write(self.pending.as_slices().0)
            .map_err(|error| error.kind())
        {
            Ok(count) => {
                self.pending.drain(..count);
            }
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => {
                self.running.stdin = None;
                self.pending.clear();
            }
        }
    }

    /// Closes its stdin, once all that is pending has been delivered.
    fn close_input(&mut self) {
        if self.pending.is_empty() {
            self.running.stdin = None;
        }
    }
}
