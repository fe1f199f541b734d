//! Adding up what a program and its children use, and saying when that is too much.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::job::{Bounds, Stop};
use crate::base::model::Size;
use crate::run::os::{self, Process, Root, Usage};

/// Measuring files is dear, so it is done once in this many samples.
const DISK_SAMPLE_INTERVAL: u64 = 5;

pub struct Meter<'a> {
    bounds: Bounds,
    /// The folders that the program may fill.
    folders: Vec<&'a Path>,
    started: Instant,
    samples: u64,
    cpu: CpuTime,
    peak: Size,
    /// The memory of all the processes together, at the last sample.
    last_total: Size,
}

#[derive(Default)]
struct CpuTime {
    /// The time of the processes that the keeper has waited for.
    reaped: Duration,
    /// The same, plus the time of those that were alive at the last sample.
    with_living: Duration,
    /// Each process's own time when it was last seen. A parent that ignores `SIGCHLD` lets its
    /// children's time vanish with them, so it has to be counted while they live.
    seen: BTreeMap<i32, Duration>,
}

impl<'a> Meter<'a> {
    pub fn start(bounds: Bounds, folders: Vec<&'a Path>) -> Self {
        Self {
            bounds,
            folders,
            started: Instant::now(),
            samples: 0,
            cpu: CpuTime::default(),
            peak: Size(0),
            last_total: Size(0),
        }
    }

    pub fn add_reaped(&mut self, usage: Usage) {
        self.cpu.reaped += usage.cpu;
        self.peak = self.peak.max(usage.peak);
    }

    pub fn cpu(&self) -> Duration {
        let seen = self.cpu.seen.values().sum();
        self.cpu.reaped.max(self.cpu.with_living).max(seen)
    }

    pub fn wall(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn peak(&self) -> Size {
        self.peak
    }

    /// Looks at the living processes, and returns the bound that they have passed, if any.
    pub fn sample(&mut self, root: Root) -> Option<Stop> {
        let processes = os::descendants(root, self.bounds.tasks);
        let tasks: usize = processes.iter().map(|process| process.threads).sum();
        if tasks > self.bounds.tasks {
            return Some(Stop::Tasks);
        }
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        self.samples += 1;

        if self.peak > self.bounds.memory {
            Some(Stop::Memory)
        } else if self.cpu() > self.bounds.cpu {
            Some(Stop::Cpu)
        } else if self.samples.is_multiple_of(DISK_SAMPLE_INTERVAL) && self.fills_the_disk() {
            Some(Stop::Disk)
        } else {
            None
        }
    }

    fn sample_cpu(&mut self, processes: &[Process]) {
        self.cpu.with_living = self.cpu.reaped;
        for process in processes {
            self.cpu.seen.insert(process.id, process.cpu);
            self.cpu.with_living += process.cpu + process.children_cpu;
        }
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let residents = || processes.iter().map(|process| process.resident);
        self.peak = residents().fold(self.peak, Size::max);
        // Counting shared pages once is dear, so it is done only where it could raise the peak.
        let mut total = Size(0);
        if residents().map(|size| size.0).sum::<u64>() > self.peak.0 {
            let shares = processes.iter().map(os::shared_resident);
            total = Size(shares.map(|share| share.0).sum());
        }
        // Shares change while they are read, as processes start and end, so a total must hold twice.
        self.peak = self.peak.max(total.min(self.last_total));
        self.last_total = total;
    }

    fn fills_the_disk(&self) -> bool {
        let mut bytes = 0;
        let entries = self.folders.iter().flat_map(walkdir::WalkDir::new);
        for (count, entry) in entries.enumerate() {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) if metadata.is_file() => bytes += metadata.len(),
                Ok(_) => {}
                Err(error) if has_vanished(&error) => {}
                // A folder that cannot be measured could hold anything.
                Err(_) => return true,
            }
            if count > Bounds::FILES || bytes > self.bounds.disk.0 {
                return true;
            }
        }
        false
    }
}

fn has_vanished(error: &walkdir::Error) -> bool {
    let kind = error.io_error().map(std::io::Error::kind);
    kind == Some(std::io::ErrorKind::NotFound)
}
