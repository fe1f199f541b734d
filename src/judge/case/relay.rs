//! Passing bytes between a solution and an interactor.
//!
//! Every byte passes through the judge, so neither side meets a closed pipe until the judge lets
//! it. That makes "who failed first" a fact rather than a race: a rejection stands if the
//! interactor reached it from what the solution said, without learning that the solution failed.
//!
//! It also lets the judge see whose turn it is. No side is charged for waiting for the other's
//! reply, and every time here is a side's own time, so a busy machine changes no verdict.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use super::transcript::{Speaker, Transcript};
use crate::base::Result;
use crate::base::model::{Size, Verdict};
use crate::judge::tool::Decision;
use crate::run::execution::{Finished, Running};
use crate::run::os::{AwaitsInput, is_readable, is_writable, wait_for};
use crate::run::sandbox::{End, Outcome, Stop, Tick, WaitingFor, share_core};

/// How long an interactor that has closed its stdout is given to show that it has ended.
const EXIT_GRACE: Duration = Duration::from_millis(100);
/// How long an interactor may go on with what a failed solution had already said.
const RULING_GRACE: Duration = Duration::from_secs(5);
/// The judge stops reading from one side while this much is waiting for the other.
const MOST_PENDING: Size = Size::mib(16);

/// What the relay needs to know in order to end a conversation.
pub struct Rules<'a> {
    pub keeps_dialogue: bool,
    pub solution_failed: &'a dyn Fn(&Outcome) -> bool,
    pub decision: &'a dyn Fn(&Finished) -> Result<Decision>,
}

/// How a conversation ended.
pub struct Conversation {
    pub solution: Finished,
    /// This is `None` if the solution failed before the interactor could rule on what it had said.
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
        transcript: Transcript::new(rules.keeps_dialogue),
        decided: None,
        deadlocked: false,
        turn: None,
        overtime: Duration::ZERO,
        was_told_of_end: false,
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
    /// Whose turn it was at the last tick, unless bytes were in transit or have been since.
    turn: Option<Speaker>,
    /// How long the interactor has slept or computed since the solution ended.
    overtime: Duration,
    /// Whether the interactor has met the end of the solution's output. Its ruling may then rest on
    /// a failure that has yet to show.
    was_told_of_end: bool,
}

impl Relay<'_> {
    /// Waits until the next tick for output or an exit, and deals with what came.
    fn exchange(&mut self) -> Result<()> {
        let timeout = self.until_next_tick();
        let Self {
            solution,
            interactor,
            transcript,
            ..
        } = self;
        solution.running.check_wanted()?;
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
        ] = wait_for(readers, &writers, timeout);
        if solution_spoke || interactor_spoke {
            self.turn = None;
        }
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
            interactor.running.receive_outcome()?;
            self.take_decision()?;
        }
        Ok(())
    }

    fn take_decision(&mut self) -> Result<()> {
        let finished = self.interactor.running.finish()?;
        let decision = (self.rules.decision)(&finished)?;
        if decision.ruling.verdict != Verdict::Ac && !self.was_told_of_end {
            self.solution.running.stop(Stop::Asked)?;
        }
        self.decided = Some((finished, decision));
        Ok(())
    }

    /// Both sides are sampled together, by the clock of one that is still running.
    fn until_next_tick(&self) -> Duration {
        let side = if self.solution.has_ended() {
            &self.interactor
        } else {
            &self.solution
        };
        side.running.clock.until_next_sample()
    }

    /// Charges each side for what it computed, and for what it slept on its own turn.
    fn keep_time(&mut self) -> Result<()> {
        if !self.until_next_tick().is_zero() {
            return Ok(());
        }
        let solutions_tick = self.solution.tick()?;
        let interactors_tick = self.interactor.tick()?;
        self.turn = self.whose_turn(interactors_tick);
        if let Some(tick) = solutions_tick {
            self.deadlocked = tick.slept && self.is_deadlocked();
            match interactors_tick {
                Some(others) if tick.slept && self.runs_ahead() => {
                    self.solution.running.charge(others)?
                }
                _ => self.solution.charge(tick, self.turn)?,
            }
        }
        if let Some(tick) = interactors_tick {
            if self.solution.has_ended() {
                self.overtime += tick.own_time;
            }
            self.interactor.charge(tick, self.turn)?;
            if self.interactor.has_ended() {
                self.take_decision()?;
            }
        }
        self.share_core();
        Ok(())
    }

    /// The two sides have one core between them, which they give up only while both sleep.
    fn share_core(&mut self) {
        let waiting_for = match self.turn {
            Some(_) => WaitingFor::Themselves,
            None => WaitingFor::Judge,
        };
        let sides = [&mut self.solution, &mut self.interactor].into_iter();
        let mut programs: Vec<_> = sides.filter_map(|side| side.running.sampled()).collect();
        share_core(&mut programs, waiting_for);
    }

    /// Nothing is passed on while the judge looks, so a side that waits for input stays waiting.
    fn whose_turn(&self, interactors_tick: Option<Tick>) -> Option<Speaker> {
        let interactor_waits = match interactors_tick {
            None => true,
            Some(tick) if !tick.slept => false,
            Some(_) if self.solution.is_full() => true,
            // Where either may only be pausing, the one that is less sure to be waiting has the turn.
            Some(_) => {
                let awaits = self.interactor.running.awaits_input();
                awaits == AwaitsInput::Yes
                    || (awaits > AwaitsInput::No && awaits >= self.solution.awaits_input())
            }
        };
        if self.solution.is_in_transit_to(&self.interactor)
            || self.interactor.is_in_transit_to(&self.solution)
        {
            None
        } else if interactor_waits {
            Some(Speaker::Solution)
        } else {
            Some(Speaker::Interactor)
        }
    }

    /// Whether a sleeping solution is not waiting for the interactor's reply, but to say yet more. It
    /// is then charged for the time that the interactor takes.
    fn runs_ahead(&self) -> bool {
        self.turn == Some(Speaker::Interactor)
            && (self.interactor.is_full() || self.solution.awaits_input() == AwaitsInput::No)
    }

    fn is_deadlocked(&self) -> bool {
        self.turn == Some(Speaker::Solution)
            && !self.interactor.has_ended()
            && self.solution.awaits_input() >= AwaitsInput::OrTimer
    }

    /// Lets the solution see the end of its input, once the interactor can say no more.
    fn pass_on_interactors_end(&mut self) {
        let silence = self.interactor.silence;
        if silence.is_some_and(|silence| self.interactor.has_ended() || silence > EXIT_GRACE) {
            self.solution.close_input();
        }
    }

    /// Does the same for the interactor, unless the solution failed. Then the interactor may finish
    /// with what it already has, and is stopped if it reaches no ruling from that.
    fn pass_on_solutions_end(&mut self) -> Result<()> {
        if self.interactor.has_ended() || self.interactor.running.stdin.is_none() {
            return Ok(());
        }
        let wants_more = self.turn == Some(Speaker::Solution);
        match self.solution.running.outcome() {
            Some(outcome) if (self.rules.solution_failed)(outcome) => {
                let is_late = self.overtime > RULING_GRACE || self.was_flooded(outcome);
                if wants_more || is_late {
                    self.interactor.running.stop(Stop::Asked)?;
                }
            }
            _ if self.solution.silence.is_none() => {}
            Some(_) => self.interactor.close_input(),
            None if wants_more || self.interactor.awaits_input() > AwaitsInput::No => {
                self.interactor.close_input();
                self.was_told_of_end = self.interactor.running.stdin.is_none();
            }
            None => {}
        }
        Ok(())
    }

    /// Whether the interactor was at work for half the time that the solution took to pass a limit.
    fn was_flooded(&self, outcome: &Outcome) -> bool {
        let time_of = |side: &Side| side.running.clock.charged();
        matches!(
            outcome.end,
            End::Stopped(Stop::Cpu | Stop::Wall | Stop::Output)
        ) && time_of(&self.interactor) > time_of(&self.solution) / 2
    }

    fn finish(mut self) -> Result<Conversation> {
        // Both sides' last words belong in the transcript and the recording.
        while self.solution.running.has_output() {
            self.solution
                .forward(&mut self.interactor, &mut self.transcript)?;
        }
        while self.interactor.running.has_output() {
            self.interactor
                .forward(&mut self.solution, &mut self.transcript)?;
        }
        let solution = self.solution.running.finish()?;
        let failed_first = self.was_told_of_end && (self.rules.solution_failed)(&solution.outcome);
        Ok(Conversation {
            solution,
            interactor: self.decided.filter(|_| !failed_first),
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
    /// How long it has slept or computed since it closed its stdout, if it has.
    silence: Option<Duration>,
}

impl<'a> Side<'a> {
    fn new(running: Running<'a>, speaker: Speaker) -> Self {
        Self {
            running,
            speaker,
            pending: VecDeque::new(),
            silence: None,
        }
    }

    fn has_ended(&self) -> bool {
        self.running.outcome().is_some()
    }

    fn awaits_input(&self) -> AwaitsInput {
        match self.has_ended() {
            true => AwaitsInput::No,
            false => self.running.awaits_input(),
        }
    }

    fn is_full(&self) -> bool {
        self.pending.len() as u64 > MOST_PENDING.0
    }

    fn tick(&mut self) -> Result<Option<Tick>> {
        let tick = self.running.tick()?;
        if let (Some(tick), Some(silence)) = (tick, &mut self.silence) {
            *silence += tick.own_time;
        }
        Ok(tick)
    }

    fn charge(&mut self, tick: Tick, turn: Option<Speaker>) -> Result<()> {
        if tick.slept && turn != Some(self.speaker) {
            return Ok(());
        }
        self.running.charge(tick)
    }

    /// Whether the judge could pass something from this side to the listener now.
    fn is_in_transit_to(&self, listener: &Side) -> bool {
        self.output_for(listener).is_some_and(is_readable)
            || listener.input_with_pending().is_some_and(is_writable)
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
            self.silence.get_or_insert_default();
        }
        self.running.clock.note_progress();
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
