//! The one scheduler, which says who may compute. There are as many cores as `-j` says, and a
//! thread holds one for each piece of work. While its program sleeps it holds sleep slots instead,
//! which bound the programs that are waiting.
//!
//! What a thread holds is the thread's own state, since it is taken where a case starts and
//! exchanged where a program is sampled.

mod workers;

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread::{self, Thread};

use crate::base::lock;

/// What a thread holds, or asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Nothing,
    Core,
    /// A core that is given up while the thread's programs sleep. The thread must hold no lock that
    /// other work waits for, or it might never get a core back.
    CoreWhileAwake,
    /// This many slots, for programs that sleep.
    SleepSlots(usize),
    /// Every core, with no program left in a slot.
    Machine,
}

thread_local! {
    static HELD: Cell<Claim> = const { Cell::new(Claim::Nothing) };
}

pub struct Scheduler {
    cores: usize,
    slots: usize,
    state: Mutex<State>,
    /// Signalled when a worker ends, or its program falls asleep.
    worker_left: Condvar,
}

#[derive(Default)]
struct State {
    busy_cores: usize,
    taken_slots: usize,
    /// The threads of [`Scheduler::for_each`] that hold no slots.
    workers: usize,
    /// The threads that wait for a claim, in the order in which they get it.
    queue: VecDeque<Thread>,
    /// How many at the front of the queue have a program that woke up.
    woken: usize,
}

/// Gives a thread back what it held before, even after a panic.
struct Restore<'a>(&'a Scheduler, Claim);

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        self.0.exchange(self.1);
    }
}

impl Scheduler {
    pub fn new(cores: usize, slots: usize) -> Self {
        Self {
            cores,
            slots,
            state: Mutex::default(),
            worker_left: Condvar::new(),
        }
    }

    /// Waits for `claim`, and does `work` with it. Work within other work needs no second core.
    pub fn with<T>(&self, claim: Claim, work: impl FnOnce() -> T) -> T {
        let held = HELD.get();
        let has_core = matches!(held, Claim::Core | Claim::CoreWhileAwake);
        if held == Claim::Machine || (has_core && claim == Claim::Core) {
            return work();
        }
        let _restore = match held {
            Claim::SleepSlots(_) => Restore(self, Claim::CoreWhileAwake),
            _ => Restore(self, held),
        };
        self.exchange(claim);
        work()
    }

    pub fn held(&self) -> Claim {
        HELD.get()
    }

    /// Whether this thread's programs leave their core to others while they sleep.
    pub fn lends_while_asleep(&self) -> bool {
        self.slots > 0 && matches!(HELD.get(), Claim::CoreWhileAwake | Claim::SleepSlots(_))
    }

    pub fn has_suspended_programs(&self) -> bool {
        lock(&self.state).woken > 0
    }

    /// Takes slots in place of what this thread holds, if that many are free.
    pub fn try_release_core(&self, count: usize) -> bool {
        let mut state = lock(&self.state);
        let own = self.size_of(HELD.get()).1;
        if state.taken_slots - own + count > self.slots {
            return false;
        }
        self.record(&mut state, Claim::SleepSlots(count));
        true
    }

    /// Takes a core in place of this thread's slots, if that needs no wait.
    pub fn try_acquire_core(&self) -> bool {
        let mut state = lock(&self.state);
        if state.woken > 0 || !self.can_grant(&state, Claim::CoreWhileAwake) {
            return false;
        }
        self.record(&mut state, Claim::CoreWhileAwake);
        true
    }

    /// Waits for a core in place of this thread's slots, if it has any. It goes before all new work,
    /// and keeps its slots meanwhile, since its programs keep their memory.
    pub fn acquire_core(&self) {
        if !matches!(HELD.get(), Claim::SleepSlots(_)) {
            return;
        }
        let mut state = lock(&self.state);
        let place = state.woken;
        state.queue.insert(place, thread::current());
        state.woken += 1;
        self.wait_for(state, Claim::CoreWhileAwake).woken -= 1;
    }

    /// Gives up what this thread holds, and waits its turn for `claim`.
    fn exchange(&self, claim: Claim) {
        let mut state = lock(&self.state);
        self.record(&mut state, Claim::Nothing);
        if claim != Claim::Nothing {
            state.queue.push_back(thread::current());
            drop(self.wait_for(state, claim));
        }
    }

    /// The thread must be in the queue.
    fn wait_for<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        claim: Claim,
    ) -> MutexGuard<'a, State> {
        let own_id = thread::current().id();
        while state.queue[0].id() != own_id || !self.can_grant(&state, claim) {
            drop(state);
            thread::park();
            state = lock(&self.state);
        }
        state.queue.pop_front();
        self.record(&mut state, claim);
        state
    }

    fn can_grant(&self, state: &State, claim: Claim) -> bool {
        state.busy_cores + self.size_of(claim).0 <= self.cores
            && (claim != Claim::Machine || state.taken_slots == 0)
    }

    /// The cores and the slots of a claim.
    fn size_of(&self, claim: Claim) -> (usize, usize) {
        match claim {
            Claim::Nothing => (0, 0),
            Claim::Core | Claim::CoreWhileAwake => (1, 0),
            Claim::SleepSlots(count) => (0, count),
            Claim::Machine => (self.cores, 0),
        }
    }

    /// Notes that this thread now holds `claim`, and wakes whoever may gain by that.
    fn record(&self, state: &mut State, claim: Claim) {
        let (old_cores, old_slots) = self.size_of(HELD.replace(claim));
        let (cores, slots) = self.size_of(claim);
        state.busy_cores = state.busy_cores - old_cores + cores;
        state.taken_slots = state.taken_slots - old_slots + slots;
        if workers::is_worker() {
            match (old_slots, slots) {
                (0, 1..) => {
                    state.workers -= 1;
                    self.worker_left.notify_all();
                }
                (1.., 0) => state.workers += 1,
                _ => {}
            }
        }
        if let Some(first) = state.queue.front() {
            first.unpark();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn sleepers_of_nested_loops_all_wait_together() {
        let scheduler = Scheduler::new(2, 12);
        let all_asleep = Barrier::new(12);
        let done = scheduler.map(&[0, 1, 2, 3], |outer| {
            scheduler.map(&[0, 1, 2], |inner| {
                scheduler.with(Claim::CoreWhileAwake, || {
                    assert!(scheduler.try_release_core(1));
                    all_asleep.wait();
                });
                outer * 3 + inner
            })
        });
        assert_eq!(done.concat(), Vec::from_iter(0..12));
    }

    #[test]
    fn the_earliest_finding_wins_even_if_a_later_one_is_quicker() {
        let later_is_found = Barrier::new(2);
        let found = Scheduler::new(2, 0).find_first(0.., |number| {
            if number == 3 || number == 5 {
                later_is_found.wait();
                return Some(number);
            }
            None
        });
        assert_eq!(found, Some(3));
    }

    #[test]
    fn no_mix_of_work_passes_the_bounds_or_disturbs_work_that_is_alone() {
        let scheduler = Scheduler::new(3, 5);
        let [computing, sleeping] = [0, 0].map(AtomicUsize::new);
        let count_in = |counter: &AtomicUsize, most: usize| {
            assert!(counter.fetch_add(1, SeqCst) < most);
            thread::yield_now();
            counter.fetch_sub(1, SeqCst);
        };
        let case = |number: usize| match number % 7 {
            0 => scheduler.with(Claim::Machine, || {
                count_in(&computing, 1);
                assert_eq!(sleeping.load(SeqCst), 0);
            }),
            1 => scheduler.with(Claim::Core, || count_in(&computing, 3)),
            _ => scheduler.with(Claim::CoreWhileAwake, || {
                if scheduler.try_release_core(2) {
                    count_in(&sleeping, 2);
                }
                if number.is_multiple_of(2) {
                    scheduler.acquire_core();
                    count_in(&computing, 3);
                }
            }),
        };
        scheduler.for_each(20, |outer| {
            scheduler.for_each(20, |inner| case(outer + inner))
        });
        let state = lock(&scheduler.state);
        assert_eq!([state.busy_cores, state.taken_slots, state.workers], [0; 3]);
    }
}
