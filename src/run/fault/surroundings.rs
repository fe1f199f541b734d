//! Whether a failure may have come of the disk, the shell's limits or the judge's other programs.
//! A program that is refused memory or room may do anything, so its own words prove nothing.

use std::sync::LazyLock;
use std::time::Duration;

use super::{SOLUTION_DISK, Try, inconclusive};
use crate::base::model::{CaseResult, Cause, Limits, Size, Verdict, seconds};
use crate::base::{ErrorKind, LazyRegex, Result, Text, disk_space, say};
use crate::run::os::{self, OPEN_FILES};
use crate::run::sandbox::{Bounds, Exposure};

/// With less room than this, the programs that run side by side could fill the disk for a moment.
const DISK_FOR_ALL: Size = Size(SOLUTION_DISK.0 * 64);

/// The types of exception by which runtimes may tell of a full stack or address space.
static EXHAUSTION: LazyRegex =
    LazyRegex::new(r"(?i)memory|alloc|recursion|stack|system|runtime|^(os|range|import)?error$");

/// Fails unless a solution's result is its own doing.
pub fn check_rejection(
    result: &CaseResult,
    exposure: Exposure,
    limits: &Limits,
    which_try: Try,
) -> Result<()> {
    if !result.verdict.is_rejection() {
        return Ok(());
    }
    let ceiling =
        low_ceiling(limits.memory, result.cpu).or_else(|| ceiling_behind_crash(result, limits));
    if let Some(ceiling) = ceiling {
        return Err(say::may_be_the_ceiling(result.verdict, ceiling).then(result.message.0.clone()));
    }
    if let Some(shortage) = disk_space::shortage(SOLUTION_DISK) {
        return Err(shortage.of_kind(ErrorKind::Inconclusive));
    }
    if exposure.lost_a_kill {
        return Err(say::kill_was_interrupted().of_kind(ErrorKind::Race));
    }
    let shared_little_room = || exposure.used_disk && disk_space::is_below(DISK_FOR_ALL);
    if which_try == Try::First && (exposure.woke_in_a_crowd || shared_little_room()) {
        return Err(inconclusive());
    }
    Ok(())
}

/// Fails if a compiler that is entitled to `memory`, and took `cpu`, may have met a shell's limit.
pub fn check_compile_error(memory: Size, cpu: Duration) -> Result<()> {
    low_ceiling(memory, cpu).map_or(Ok(()), |ceiling| {
        Err(say::may_be_the_ceiling(Verdict::Ce, ceiling))
    })
}

/// A hard limit that is below what a program is entitled to. Programs reserve more than they use.
fn low_ceiling(memory: Size, cpu: Duration) -> Option<Text> {
    static USERS_TASKS: LazyLock<u64> = LazyLock::new(os::tasks_of_user);
    let ceilings = os::ceilings();
    let time = ceilings.cpu.filter(|ceiling| cpu > ceiling.mul_f64(0.9));
    let files = ceilings.open_files.filter(|ceiling| *ceiling < OPEN_FILES);
    // Counting takes a walk through `/proc`, and nobody comes near a high ceiling.
    let has_few_left =
        |ceiling: &u64| *ceiling < 1 << 13 && *ceiling < *USERS_TASKS + Bounds::TASKS as u64;
    let tasks = ceilings.tasks.filter(has_few_left);
    (memory_ceiling(Size(memory.0.saturating_mul(2))))
        .or(time.map(|time| say::ceiling("-Ht", seconds(time))))
        .or(files.map(|count| say::ceiling("-Hn", count)))
        .or(tasks.map(|count| say::ceiling("-Hu", count)))
}

/// Each thread reserves a whole stack, so any ceiling on address space can cause a crash.
fn ceiling_behind_crash(result: &CaseResult, limits: &Limits) -> Option<Text> {
    let stack = os::ceilings()
        .stack
        .filter(|ceiling| *ceiling < limits.memory);
    let address_space = memory_ceiling(Size(u64::MAX));
    // A runtime may wait for ever for a thread that it could not start.
    if result.cause == Some(Cause::WallLimit) {
        return address_space;
    }
    let ceiling = address_space.or(stack.map(|size| say::ceiling("-Hs", size)))?;
    let may_be_exhaustion = match result.cause.as_ref()? {
        Cause::Signal(_) | Cause::Exited(_) => true,
        Cause::Exception(kind) => EXHAUSTION.is_match(kind),
        Cause::MemoryLimit => result.memory <= limits.memory,
        _ => false,
    };
    may_be_exhaustion.then_some(ceiling)
}

fn memory_ceiling(below: Size) -> Option<Text> {
    let ceilings = os::ceilings();
    let named = |flag, ceiling: Option<Size>| {
        Some(say::ceiling(flag, ceiling.filter(|size| *size < below)?))
    };
    named("-Hv", ceilings.address_space).or_else(|| named("-Hd", ceilings.data))
}
