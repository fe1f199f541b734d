//! Whose fault an ending was, when it is tried again, and whether it would come again. This is the
//! one place that decides any of them.
//!
//! A solution is blamed only for what it did. An execution that could not be run at all is an
//! `Err` and never gets here: that is always the machine's fault.

mod surroundings;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use regex_lite::Regex;
use signal_hook::consts::{SIGKILL, SIGXFSZ};

pub use self::surroundings::{check_compile_error, check_rejection};
use super::sandbox::{End, Outcome, Stop};
use super::scheduler::{Claim, Scheduler};
use crate::base::model::{CaseResult, Cause, Limits, Size, Verdict};
use crate::base::{ErrorKind, Result, Text, disk_space, say};

/// How much a solution is entitled to write in its working folder.
pub const SOLUTION_DISK: Size = Size::mib(64);

/// An ending is near a limit when it used more than this share of it.
const NEAR_TIME_LIMIT: f64 = 0.5;
const NEAR_MEMORY_LIMIT: f64 = 0.8;

/// What runtimes say when a library is not installed. Installing it changes no digest.
const MISSING_LIBRARY: [&str; 6] = [
    "ImportError",
    "ModuleNotFoundError",
    "Cannot find module",
    "Cannot find package",
    "LoadError",
    "error while loading shared libraries",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The solution gets this verdict, whatever it printed.
    Solution(Verdict),
    /// A program that the problem came with is broken, which is a `JE`.
    Package,
    /// The machine may be to blame, so the ending says nothing about the program.
    Machine,
}

impl Fault {
    /// The verdict of a solution that ended so, or else an error that [`Retries`] acts on.
    pub fn verdict(self) -> Result<Verdict> {
        if let Self::Solution(verdict) = self {
            return Ok(verdict);
        }
        Err(inconclusive())
    }
}

fn inconclusive() -> Text {
    say::machine_interfered().of_kind(ErrorKind::Inconclusive)
}

/// Whether a run may be repeated, where the machine may be to blame for how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Try {
    First,
    /// Its `TLE` stands, even if the machine was busy.
    Last,
}

/// The part that a program played.
pub enum Role<'a> {
    Solution {
        limits: &'a Limits,

        which_try: Try,
        /// What its runtime prints when the heap is full.
        out_of_memory: Option<&'a Regex>,
    },
    /// The smallest program of a language, which fails only if the runtime is broken.
    Trivial,
    /// A checker, interactor or validator, which answers by its exit status.
    Judge,
    /// A generator, a reference solution or a script, which must exit with status 0.
    Provider,
    /// The compiler of a solution.
    Compiler {
        printed: &'a str,
        /// How much it is entitled to write.
        space_needed: Size,
        builds_trivial_program: bool,
    },
}

/// Returns `None` for an ending that is nobody's fault.
pub fn of(role: Role, outcome: &Outcome) -> Option<Fault> {
    match (role, outcome.end) {
        (
            Role::Solution {
                limits,
                which_try,
                out_of_memory,
            },
            _,
        ) => {
            let verdict = verdict_by_ending(outcome, limits, out_of_memory)?;
            let is_first_run = which_try == Try::First;
            let is_doubtful = match verdict {
                Verdict::Tle => is_first_run && machine_may_have_slowed(outcome, limits),
                // The system kills programs when memory runs out. One that is killed again when it
                // runs alone has killed itself.
                Verdict::Re => is_first_run && outcome.end == End::Signalled(SIGKILL),
                _ => false,
            };
            Some(if is_doubtful {
                Fault::Machine
            } else {
                Fault::Solution(verdict)
            })
        }
        (_, End::Exited(0)) | (Role::Judge, End::Exited(_)) | (Role::Trivial, End::Stopped(_)) => {
            None
        }
        (Role::Trivial, _) => Some(Fault::Machine),
        (Role::Judge | Role::Provider, _) => Some(Fault::Package),
        (
            Role::Compiler {
                printed,
                space_needed,
                builds_trivial_program,
            },
            end,
        ) => {
            let was_killed =
                end == End::Signalled(SIGKILL) || printed.lines().any(tells_of_a_killed_pass);
            let had_no_space =
                lacked_space(outcome, printed) && disk_space::shortage(space_needed).is_some();
            if was_killed || had_no_space || !builds_trivial_program {
                return Some(Fault::Machine);
            }
            Some(Fault::Solution(Verdict::Ce))
        }
    }
}

/// Runs one solution's cases again where the machine may be to blame.
#[derive(Default)]
pub struct Retries {
    /// Whether it has got `SIGKILL` on a case that it ran alone.
    kills_itself: AtomicBool,
}

impl Retries {
    /// The first attempt that says something about the solution. An inconclusive one is made again
    /// with the machine to itself.
    pub fn conclusive<T: AsRef<CaseResult>>(
        &self,
        scheduler: &Scheduler,
        attempt: impl Fn(Try) -> Result<T>,
    ) -> Result<T> {
        let is_inconclusive = |why: &Text| why.kind() == ErrorKind::Inconclusive;
        let was_killed = |ended: &T| ended.as_ref().cause == Some(Cause::Signal(SIGKILL));
        let attempt = |claim, which_try| {
            scheduler.with(claim, || {
                let mut failures = 0;
                loop {
                    match attempt(which_try) {
                        Err(why) if failures < retries_after(&why) => failures += 1,
                        ended => return ended,
                    }
                }
            })
        };
        match attempt(Claim::CoreWhileAwake, Try::First) {
            Err(why) if is_inconclusive(&why) => {}
            ended => return ended,
        }
        // A run alone stops all other work, which a program that kills itself would do on each case.
        if self.kills_itself.load(Relaxed)
            && let Ok(again) = attempt(Claim::CoreWhileAwake, Try::Last)
            && was_killed(&again)
        {
            return Ok(again);
        }
        let alone = attempt(Claim::Machine, Try::Last)?;
        self.kills_itself.fetch_or(was_killed(&alone), Relaxed);
        Ok(alone)
    }
}

/// How often an attempt is made again at once.
fn retries_after(failure: &Text) -> usize {
    match failure.kind() {
        ErrorKind::Inconclusive => 0,
        ErrorKind::Race => 12,
        // The judge's own failure, such as a keeper that was killed, is worth one more try.
        _ => 1,
    }
}

/// Whether another run would give the same verdict, however busy the machine was.
pub fn is_repeatable(result: &CaseResult, limits: &Limits) -> bool {
    let is_near_a_limit = result.cpu > limits.time.mul_f64(NEAR_TIME_LIMIT)
        || result.wall > limits.wall().mul_f64(NEAR_TIME_LIMIT)
        || result.memory.0 as f64 > limits.memory.0 as f64 * NEAR_MEMORY_LIMIT;
    match result.verdict {
        _ if is_near_a_limit => false,
        Verdict::Ac | Verdict::Wa | Verdict::Pe => true,
        Verdict::Re => !result.depends_on_machine,
        _ => false,
    }
}

/// Whether a run-time error might go away with a change to the machine that no digest sees.
pub fn depends_on_machine(outcome: &Outcome) -> bool {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    outcome.end == End::Signalled(SIGKILL)
        || MISSING_LIBRARY.iter().any(|words| stderr.contains(words))
}

/// Whether a program seems to have failed because it could not write a file.
pub fn lacked_space(outcome: &Outcome, printed: &str) -> bool {
    outcome.end == End::Signalled(SIGXFSZ) || disk_space::is_complaint(printed)
}

/// gcc's driver says this, with no place in a source, when the system kills the compiler proper.
fn tells_of_a_killed_pass(line: &str) -> bool {
    let said = line.split_once(": fatal error: Killed signal terminated program");
    said.is_some_and(|(driver, _)| !driver.contains([':', ' ']))
}

/// An ending with several faults gets the first of `MLE`, `OLE`, `TLE` and `RE`.
fn verdict_by_ending(
    outcome: &Outcome,
    limits: &Limits,
    out_of_memory: Option<&Regex>,
) -> Option<Verdict> {
    let heap_was_full = || {
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        out_of_memory.is_some_and(|pattern| pattern.is_match(&stderr))
    };
    match outcome.end {
        _ if outcome.memory > limits.memory => Some(Verdict::Mle),
        End::Exited(1..) | End::Signalled(_) if heap_was_full() => Some(Verdict::Mle),
        End::Stopped(Stop::Output) => Some(Verdict::Ole),
        End::Stopped(Stop::Cpu | Stop::Wall) => Some(Verdict::Tle),
        _ if outcome.cpu > limits.time => Some(Verdict::Tle),
        End::Exited(0) | End::Stopped(Stop::Asked) => None,
        _ => Some(Verdict::Re),
    }
}

/// Whether a `TLE` was a near miss, or came while the program was computing or waiting for a core.
fn machine_may_have_slowed(outcome: &Outcome, limits: &Limits) -> bool {
    match outcome.end {
        _ if outcome.cpu > limits.near_miss() => false,
        End::Stopped(Stop::Wall) => outcome.queued.max(outcome.cpu) > outcome.wall / 10,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn outcome(end: End, cpu_ms: u64, queued_ms: u64) -> Outcome {
        Outcome {
            end,
            cpu: Duration::from_millis(cpu_ms),
            wall: Duration::from_secs(5),
            queued: Duration::from_millis(queued_ms),
            exposure: Default::default(),
            memory: Size::mib(1),
            stderr: Vec::new(),
        }
    }

    /// The time limit is 2 s.
    fn of_solution(outcome: &Outcome, which_try: Try) -> Option<Fault> {
        let role = Role::Solution {
            limits: &Limits::default(),
            which_try,
            out_of_memory: None,
        };
        of(role, outcome)
    }

    #[test]
    fn a_timeout_that_a_busy_machine_could_cause_is_not_yet_the_solutions() {
        let tle = Some(Fault::Solution(Verdict::Tle));
        let near_miss = outcome(End::Exited(0), 2100, 0);
        let starved = outcome(End::Stopped(Stop::Wall), 100, 4000);
        for doubtful in [near_miss, starved] {
            assert_eq!(of_solution(&doubtful, Try::First), Some(Fault::Machine));
            assert_eq!(of_solution(&doubtful, Try::Last), tle);
        }
        let endless = outcome(End::Stopped(Stop::Cpu), 2410, 0);
        let asleep = outcome(End::Stopped(Stop::Wall), 1, 0);
        for certain in [endless, asleep] {
            assert_eq!(of_solution(&certain, Try::First), tle);
        }
    }

    #[test]
    fn the_same_ending_is_blamed_by_the_part_that_the_program_played() {
        let exit = outcome(End::Exited(1), 1, 0);
        let crash = outcome(End::Signalled(11), 1, 0);
        let re = Some(Fault::Solution(Verdict::Re));
        assert_eq!(of_solution(&exit, Try::First), re);
        assert_eq!(of(Role::Judge, &exit), None);
        assert_eq!(of(Role::Judge, &crash), Some(Fault::Package));
        assert_eq!(of(Role::Provider, &exit), Some(Fault::Package));
    }
}
