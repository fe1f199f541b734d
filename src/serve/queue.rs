//! What waits for the judge, and whose turn it is.
//!
//! New attempts go first, then those that are judged again, and explanations last. Each person has
//! one program judged at a time, so nobody's flood holds up the rest.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::model::{CaseResult, Source};
use crate::base::{Result, Text, lock};

pub struct Job {
    pub person: i64,
    pub work: Work,
}

pub enum Work {
    Judge(i64),
    Rejudge(i64),
    Try(Box<Trial>),
    Explain(i64),
}

/// A run on somebody's own input, which is not stored.
pub struct Trial {
    pub problem: String,
    pub source: Source,
    pub input: Vec<u8>,
    pub reply: Sender<Result<Tried>>,
}

pub enum Tried {
    /// How it ended, and the start of what it printed.
    Ran(Box<CaseResult>, Vec<u8>),
    /// What the compiler said, and the hints on that.
    Refused(Text, Vec<crate::base::model::Hint>),
}

/// The two kinds of worker.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    Verdicts,
    Explanations,
}

pub struct Queue {
    cores: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    new: VecDeque<Job>,
    again: VecDeque<Job>,
    to_explain: VecDeque<Job>,
    busy: HashSet<(Task, i64)>,
    /// How many cases are done, of each attempt that is being judged.
    progress: HashMap<i64, usize>,
    is_closed: bool,
}

impl State {
    fn take(&mut self, task: Task, cores: usize) -> Option<Job> {
        let busy = &self.busy;
        let next = |jobs: &VecDeque<Job>, task| {
            jobs.iter()
                .position(|job| !busy.contains(&(task, job.person)))
        };
        let (new, again) = (
            next(&self.new, Task::Verdicts),
            next(&self.again, Task::Verdicts),
        );
        let has_idle_core = busy
            .iter()
            .filter(|(task, _)| *task == Task::Verdicts)
            .count()
            < cores;
        match (task, new, again) {
            (Task::Verdicts, Some(at), _) => self.new.remove(at),
            (Task::Verdicts, None, Some(at)) => self.again.remove(at),
            (Task::Explanations, None, None) if has_idle_core => {
                self.to_explain.remove(next(&self.to_explain, task)?)
            }
            _ => None,
        }
    }
}

impl Queue {
    pub fn new(cores: usize) -> Self {
        Self {
            cores,
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub fn add(&self, person: i64, work: Work) {
        let mut state = lock(&self.state);
        let jobs = match work {
            Work::Judge(_) | Work::Try(_) => &mut state.new,
            Work::Rejudge(_) => &mut state.again,
            Work::Explain(_) => &mut state.to_explain,
        };
        jobs.push_back(Job { person, work });
        self.changed.notify_all();
    }

    /// How many of a person's own programs wait for their turn.
    pub fn waiting(&self, person: i64) -> usize {
        lock(&self.state)
            .new
            .iter()
            .filter(|job| job.person == person)
            .count()
    }

    /// The people whose trials wait.
    pub fn trials_waiting(&self) -> Vec<i64> {
        let state = lock(&self.state);
        let trials = state
            .new
            .iter()
            .filter(|job| matches!(job.work, Work::Try(_)));
        trials.map(|job| job.person).collect()
    }

    /// Does the jobs of one kind of worker, until the queue is closed.
    pub fn work_on(&self, task: Task, work: impl Fn(Job)) {
        let mut state = lock(&self.state);
        while !state.is_closed {
            let Some(job) = state.take(task, self.cores) else {
                state = self
                    .changed
                    .wait(state)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let turn = (task, job.person);
            state.busy.insert(turn);
            drop(state);
            work(job);
            state = lock(&self.state);
            state.busy.remove(&turn);
            self.changed.notify_all();
        }
    }

    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_all();
    }

    pub fn while_judging<T>(&self, attempt: i64, work: impl FnOnce() -> T) -> T {
        lock(&self.state).progress.insert(attempt, 0);
        let done = work();
        lock(&self.state).progress.remove(&attempt);
        done
    }

    pub fn note_case(&self, attempt: i64) {
        lock(&self.state)
            .progress
            .entry(attempt)
            .and_modify(|cases| *cases += 1);
    }

    /// How many cases of an attempt are done, if it is being judged.
    pub fn progress(&self, attempt: i64) -> Option<usize> {
        lock(&self.state).progress.get(&attempt).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_waits_for_others_and_explanations_wait_for_verdicts() {
        let queue = Queue::new(4);
        for (person, work) in [
            (1, Work::Explain(1)),
            (3, Work::Rejudge(2)),
            (1, Work::Judge(3)),
            (1, Work::Judge(4)),
            (2, Work::Judge(5)),
        ] {
            queue.add(person, work);
        }
        let mut state = lock(&queue.state);
        let mut taken = Vec::new();
        for task in [
            Task::Explanations,
            Task::Verdicts,
            Task::Verdicts,
            Task::Verdicts,
            Task::Verdicts,
            Task::Explanations,
        ] {
            let job = state.take(task, 4);
            state
                .busy
                .extend(job.as_ref().map(|job| (task, job.person)));
            taken.push(job.map(|job| match job.work {
                Work::Judge(id) | Work::Rejudge(id) | Work::Explain(id) => id,
                Work::Try(_) => 0,
            }));
        }
        assert_eq!(taken, [None, Some(3), Some(5), Some(2), None, Some(1)]);
    }
}
