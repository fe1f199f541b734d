//! Giving up a core while programs sleep, and getting one back when they compute again.
//!
//! Programs that fell asleep together wake together. Those for which there is no core are suspended
//! until there is, so each meets as little contention as if it had never slept.

use std::time::Duration;

use super::clock::WallClock;
use super::lease::Lease;
use super::pool::KeeperKind;
use crate::base::model::Size;
use crate::run::os::{self, Allowance, Process};
use crate::run::scheduler::Claim;

const MOST_SLOTS: usize = 64;
/// Programs take as many slots as they need by each of these measures, and one for each process.
const MEMORY_OF_A_SLOT: Size = Size::mib(16);
const THREADS_OF_A_SLOT: usize = 32;
/// The judge has about this many descriptors open for a program, its keeper and its case.
const DESCRIPTORS_OF_A_SLOT: u64 = 15;
/// A program may compute for this long in its slot, which is enough to print a line or to exit.
const LONGEST_BURST: Duration = Duration::from_millis(10);

/// How many sleep slots the judge can afford.
pub fn sleep_slot_count() -> usize {
    let affordable = os::most_open_files() / DESCRIPTORS_OF_A_SLOT;
    affordable.min(MOST_SLOTS as u64) as usize
}

/// A running program whose clock has just been sampled.
pub struct Sampled<'a> {
    pub lease: &'a Lease<'a>,
    pub clock: &'a mut WallClock,
}

/// What the programs of a case may be waiting for, if they are asleep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitingFor {
    /// The judge has something to read from them or to give them, so they will soon go on.
    Judge,
    Themselves,
}

/// Exchanges this thread's core for slots, or its slots for a core, as its programs now need.
pub fn share_core(programs: &mut [Sampled], waiting_for: WaitingFor) {
    let Some(first) = programs.first() else {
        return;
    };
    let scheduler = first.lease.scheduler();
    let clocks = || programs.iter().map(|program| &*program.clock);
    match scheduler.held() {
        Claim::CoreWhileAwake
            if waiting_for == WaitingFor::Themselves
                && clocks().all(WallClock::is_idle)
                && programs.iter().all(can_do_without_core) =>
        {
            scheduler.try_release_core(slots_for(&processes_of(programs)));
        }
        Claim::SleepSlots(_) if clocks().any(WallClock::has_computed) => {
            let processes = processes_of(programs);
            let computes =
                clocks().any(|clock| clock.burst() > LONGEST_BURST && !clock.is_asleep());
            if !computes && scheduler.try_release_core(slots_for(&processes)) {
                return;
            }
            for program in &mut *programs {
                program.clock.has_released_core = true;
            }
            if scheduler.try_acquire_core() {
                return;
            }
            processes.iter().for_each(os::suspend);
            scheduler.acquire_core();
            processes_of(programs).iter().rev().for_each(os::resume);
            for program in programs {
                program.clock.skip_to_now();
                program.clock.woke_in_a_crowd = true;
            }
        }
        Claim::CoreWhileAwake if scheduler.has_suspended_programs() => {
            for program in programs {
                program.clock.woke_in_a_crowd |= program.clock.has_released_core;
            }
        }
        _ => {}
    }
}

fn can_do_without_core(program: &Sampled) -> bool {
    match program.lease.kind() {
        // A leak check stops its own threads, and must be the only one to do so.
        KeeperKind::Confined(Allowance::Tracing) => false,
        KeeperKind::Confined(_) => true,
        // A client such as `docker run` sleeps while a server computes for it.
        KeeperKind::Unconfined => !program.lease.processes().iter().any(os::has_socket),
    }
}

fn processes_of(programs: &[Sampled]) -> Vec<Process> {
    let each = programs.iter().map(|program| program.lease.processes());
    each.flatten().collect()
}

fn slots_for(processes: &[Process]) -> usize {
    let memory: u64 = processes.iter().map(|process| process.resident.0).sum();
    let threads: usize = processes.iter().map(|process| process.threads).sum();
    let by_memory = memory.div_ceil(MEMORY_OF_A_SLOT.0) as usize;
    let by_threads = threads.div_ceil(THREADS_OF_A_SLOT);
    by_memory.max(by_threads).max(processes.len()).max(1)
}
