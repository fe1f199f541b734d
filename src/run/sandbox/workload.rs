//! Whether a command has enough Python to run for warm interpreters to pay.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Warming an interpreter costs about as much as two fresh starts, and each hash seed needs its own.
const FEWEST_CASES: usize = 30;

#[derive(Default)]
pub struct Workload {
    planned_cases: AtomicUsize,
    starts: AtomicUsize,
}

impl Workload {
    pub fn plan(&self, cases: usize) {
        self.planned_cases.fetch_add(cases, Relaxed);
    }

    /// Counts a start of Python, and says whether to fork it. The plan decides, so that all its cases
    /// are started in one way. A search, which has no plan, is forked once it has outgrown that.
    pub fn is_long(&self) -> bool {
        let planned = self.planned_cases.load(Relaxed);
        planned >= FEWEST_CASES
            || self.starts.fetch_add(1, Relaxed) >= 2 * planned + FEWEST_CASES / 2
    }
}
