//! Handing out work to one thread for each core, and to one more for each thread whose program
//! sleeps. Loops may nest, as cases do within solutions, and all share that number.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;

use rayon::prelude::*;

use super::{Claim, Scheduler};
use crate::base::lock;

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is counted among the workers.
pub(super) fn is_worker() -> bool {
    IS_WORKER.get()
}

/// One call of [`Scheduler::for_each`]. Its caller only starts threads and waits for them, so the first
/// of them takes the caller's place among the workers, and the last gives it back.
struct Loop<'a> {
    scheduler: &'a Scheduler,
    count: usize,
    next: AtomicUsize,
    /// This changes only under the lock of the scheduler.
    threads: AtomicUsize,
}

/// Takes a thread out of its loop if its work panics.
struct LeaveOnPanic<'a>(&'a Loop<'a>);

impl Scheduler {
    /// Calls `work` with each number below `count`, starting them in order.
    pub(super) fn for_each(&self, count: usize, work: impl Fn(usize) + Sync) {
        if count <= 1 || self.held() == Claim::Machine {
            return (0..count).for_each(work);
        }
        let state = Loop {
            scheduler: self,
            count,
            next: AtomicUsize::new(0),
            threads: AtomicUsize::new(0),
        };
        self.with(Claim::Nothing, || {
            let was_worker = IS_WORKER.replace(true);
            lock(&self.state).workers += usize::from(!was_worker);
            state.hand_out(&work);
            lock(&self.state).workers -= usize::from(!was_worker);
            IS_WORKER.set(was_worker);
        });
    }

    /// Does `work` on each item, starting them in order, and returns the results in that order.
    pub fn map<'i, I: Sync, T: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> T + Sync,
    ) -> Vec<T> {
        let results = Mutex::new(Vec::from_iter(items.iter().map(|_| None)));
        self.for_each(items.len(), |number| {
            let result = work(&items[number]);
            lock(&results)[number] = Some(result);
        });
        let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.into_iter().flatten().collect()
    }

    /// The same for work that changes its item.
    pub fn map_mut<I: Send, T: Send>(
        &self,
        items: &mut [I],
        work: impl Fn(&mut I) -> T + Sync,
    ) -> Vec<T> {
        let items = Vec::from_iter(items.iter_mut().map(Mutex::new));
        self.map(&items, |item| work(&mut lock(item)))
    }

    /// The same for work that only computes within this process, such as hashing many small files.
    /// That needs no core of its own, and rayon deals it out with less waiting.
    pub fn map_in_process<'i, I: Sync, T: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> T + Sync,
    ) -> Vec<T> {
        match rayon::ThreadPoolBuilder::new()
            .num_threads(self.cores.min(items.len()).max(1))
            .build()
        {
            Ok(pool) => pool.install(|| items.par_iter().map(&work).collect()),
            Err(_) => items.iter().map(work).collect(),
        }
    }

    /// Does two pieces of work side by side.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl Fn() -> A + Sync,
        second: impl Fn() -> B + Sync,
    ) -> (A, B) {
        let mut results = self.map(&[true, false], |is_first| {
            (is_first.then(&first), (!is_first).then(&second))
        });
        let [a, b] = [results.remove(0), results.remove(0)];
        a.0.zip(b.1).expect("each has done its part")
    }

    /// What `test` finds in the earliest item that it finds anything in, whichever worker is
    /// quicker. The items may never end.
    pub fn find_first<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        test: impl Fn(I) -> Option<T> + Sync,
    ) -> Option<T> {
        let items = Mutex::new(items.enumerate().fuse());
        let found = Mutex::new(BTreeMap::new());
        // Items are taken in order, so all that come before a finding have been taken by then.
        let next = || lock(&found).is_empty().then(|| lock(&items).next())?;
        self.for_each(self.cores, |_| {
            while let Some((position, item)) = next() {
                let finding = test(item);
                lock(&found).extend(finding.map(|finding| (position, finding)));
            }
        });
        let (_, first) = lock(&found).pop_first()?;
        Some(first)
    }
}

impl Loop<'_> {
    fn hand_out(&self, work: &(impl Fn(usize) + Sync)) {
        thread::scope(|scope| {
            while let Some(first) = self.wait_for_vacancy() {
                let worker = move || self.work_from(first, work);
                // If the system refuses a thread, this one does the work.
                if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                    worker();
                }
            }
        });
    }

    fn take_number(&self) -> Option<usize> {
        let number = self.next.fetch_add(1, Relaxed);
        (number < self.count).then_some(number)
    }

    /// Counts a new worker in, and returns its first number. Returns `None` when none is left.
    fn wait_for_vacancy(&self) -> Option<usize> {
        let scheduler = self.scheduler;
        let waited = scheduler
            .worker_left
            .wait_while(lock(&scheduler.state), |state| {
                state.workers >= scheduler.cores
                    && self.threads.load(Relaxed) > 0
                    && self.next.load(Relaxed) < self.count
            });
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let number = self.take_number()?;
        if self.threads.fetch_add(1, Relaxed) > 0 {
            state.workers += 1;
        }
        Some(number)
    }

    fn work_from(&self, first: usize, work: &impl Fn(usize)) {
        IS_WORKER.set(true);
        let _guard = LeaveOnPanic(self);
        work(first);
        while let Some(number) = self.next_or_leave() {
            work(number);
        }
    }

    /// Sleepers that have woken make too many workers. The last of a loop stays all the same, so
    /// that what has been started is finished.
    fn next_or_leave(&self) -> Option<usize> {
        let mut state = lock(&self.scheduler.state);
        let is_needed = state.workers <= self.scheduler.cores || self.threads.load(Relaxed) == 1;
        if is_needed && let Some(number) = self.take_number() {
            return Some(number);
        }
        self.leave(&mut state.workers);
        None
    }

    fn leave(&self, workers: &mut usize) {
        if self.threads.fetch_sub(1, Relaxed) > 1 {
            *workers -= 1;
        }
        self.scheduler.worker_left.notify_all();
    }
}

impl Drop for LeaveOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.leave(&mut lock(&self.0.scheduler.state).workers);
        }
    }
}
