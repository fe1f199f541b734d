//! The wall time for which a program is itself responsible.
//!
//! The judge keeps this clock, because only the judge knows whom a program is waiting for. It
//! samples the program's state: time passes for the program while it computes or sleeps, and not
//! while it waits for a core or a disk. A judge that is stopped takes no samples, so it charges
//! nothing.

use std::time::{Duration, Instant};

use crate::run::os::{self, Activity, State};

/// This is no multiple of the keeper's period, so that the two do not fall into step.
const INTERVAL: Duration = os::SAMPLE_PERIOD
    .saturating_mul(5)
    .checked_div(2)
    .expect("the divisor is not zero");
/// After a longer gap between samples the judge was stopped, or the machine was.
const LONGEST_INTERVAL: Duration = INTERVAL.saturating_mul(8);
/// The judge gives up on a program that the machine has held back for this many times its wall
/// limit, or for [`LEAST_PATIENCE`] if that is longer.
const PATIENCE_FACTOR: u32 = 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(60);

/// What a program did between two samples.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    /// Whether all its threads were asleep at both samples.
    pub slept: bool,
    /// How long it slept or computed.
    pub own_time: Duration,
}

pub struct WallClock {
    limit: Duration,
    charged: Duration,
    slept: Duration,
    queued: Duration,
    /// The CPU time between the last two samples.
    last_cpu: Duration,
    /// The CPU time since the program was last idle, which is `None` while it is.
    burst: Option<Duration>,
    last_activity: Activity,
    last_sample: Instant,
    pub(super) has_released_core: bool,
    pub woke_in_a_crowd: bool,
}

impl WallClock {
    pub fn start(limit: Duration) -> Self {
        Self {
            limit,
            charged: Duration::ZERO,
            slept: Duration::ZERO,
            queued: Duration::ZERO,
            last_cpu: Duration::ZERO,
            burst: Some(Duration::ZERO),
            last_activity: Activity {
                state: State::Active,
                cpu: Duration::ZERO,
            },
            last_sample: Instant::now(),
            has_released_core: false,
            woke_in_a_crowd: false,
        }
    }

    pub fn until_next_sample(&self) -> Duration {
        INTERVAL.saturating_sub(self.last_sample.elapsed())
    }

    pub fn sample(&mut self, activity: Activity) -> Tick {
        let elapsed = self.last_sample.elapsed();
        self.last_sample = Instant::now();
        self.advance(elapsed, activity)
    }

    fn advance(&mut self, elapsed: Duration, activity: Activity) -> Tick {
        let elapsed = elapsed.min(LONGEST_INTERVAL);
        let last = std::mem::replace(&mut self.last_activity, activity);
        let slept = last.state == State::Asleep && activity.state == State::Asleep;
        self.last_cpu = activity.cpu.saturating_sub(last.cpu);
        let is_idle = activity.state == State::Asleep && self.last_cpu < elapsed / 2;
        self.burst = (!is_idle).then(|| self.burst() + self.last_cpu);
        let own_time = if slept {
            elapsed
        } else {
            self.last_cpu.min(elapsed)
        };
        if activity.state == State::Active {
            self.queued += elapsed - own_time;
        }
        Tick { slept, own_time }
    }

    /// Counts a tick against the limit. One that was spent waiting for someone else is left out.
    pub fn charge(&mut self, tick: Tick) {
        self.charged += tick.own_time;
        if tick.slept {
            self.slept += tick.own_time;
        }
    }

    pub fn charged(&self) -> Duration {
        self.charged
    }

    /// How much sleep it has been charged for since it started.
    pub fn slept(&self) -> Duration {
        self.slept
    }

    /// Whether the program was asleep at the last sample.
    pub fn is_asleep(&self) -> bool {
        self.last_activity.state == State::Asleep
    }

    /// Whether it was asleep at the last sample, and had computed for under half the time before.
    pub fn is_idle(&self) -> bool {
        self.burst.is_none()
    }

    /// Whether it used any CPU time between the last two samples.
    pub(super) fn has_computed(&self) -> bool {
        !self.last_cpu.is_zero()
    }

    /// How long it has computed since it was last idle.
    pub(super) fn burst(&self) -> Duration {
        self.burst.unwrap_or_default()
    }

    /// Leaves out the time since the last sample, for which the judge kept the program suspended.
    pub(super) fn skip_to_now(&mut self) {
        self.last_sample = Instant::now();
    }

    pub fn has_run_out(&self) -> bool {
        self.charged > self.limit
    }

    /// Gives the program its whole limit again.
    pub fn restart(&mut self) {
        self.charged = Duration::ZERO;
    }

    /// How long the machine has held the program back.
    pub fn queued(&self) -> Duration {
        self.queued
    }

    /// Forgets the waits so far, for a program that has shown that it is getting somewhere.
    pub fn note_progress(&mut self) {
        self.queued = Duration::ZERO;
    }

    /// Whether the machine has held the program back for so long that it may never end.
    pub fn is_starved(&self) -> bool {
        self.queued > LEAST_PATIENCE.max(self.limit.saturating_mul(PATIENCE_FACTOR))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Charges a clock of 1 s with `count` samples of a program that uses no CPU time.
    fn clock_after(count: u32, interval: Duration, state: State) -> WallClock {
        let mut clock = WallClock::start(Duration::from_secs(1));
        for _ in 0..count {
            let cpu = Duration::ZERO;
            let tick = clock.advance(interval, Activity { state, cpu });
            clock.charge(tick);
        }
        clock
    }

    const TENTH: Duration = Duration::from_millis(100);

    #[test]
    fn sleep_is_charged() {
        assert!(!clock_after(10, TENTH, State::Asleep).has_run_out());
        assert!(clock_after(12, TENTH, State::Asleep).has_run_out());
    }

    #[test]
    fn a_gap_between_samples_is_not_charged() {
        let clock = clock_after(2, Duration::from_secs(86_400), State::Asleep);
        assert_eq!(clock.charged, LONGEST_INTERVAL);
    }

    #[test]
    fn waiting_for_a_core_is_never_charged_but_does_not_go_on_for_ever() {
        assert!(!clock_after(500, TENTH, State::Active).is_starved());
        let clock = clock_after(700, TENTH, State::Active);
        assert!(clock.is_starved() && !clock.has_run_out());
    }
}
