//! Adding up what a program and its children use, and saying when that is too much.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Bounds, Stop};
use crate::model::Size;
use crate::os::{self, Process, Usage};

pub struct Meter<'a> {
    bounds: Bounds,
    /// The folders that it may fill.
    folders: Vec<&'a Path>,
    started: Instant,
    samples: u64,
    /// Of the processes that the keeper has waited for.
    reaped: Duration,
    /// Each process's own CPU time when it was last seen. A parent that ignores `SIGCHLD` lets its
    /// children's time vanish with them, so it has to be counted while they live.
    seen: BTreeMap<i32, Duration>,
    living: Duration,
    queued: BTreeMap<i32, Duration>,
    peak: Size,
    last_together: Size,
}

impl<'a> Meter<'a> {
    pub fn start(bounds: Bounds, folders: Vec<&'a Path>) -> Self {
        let (reaped, seen, living, queued, peak, last_together) = Default::default();
        let started = Instant::now();
        Self {
            bounds,
            folders,
            started,
            samples: 0,
            reaped,
            seen,
            living,
            queued,
            peak,
            last_together,
        }
    }

    pub fn add_reaped(&mut self, usage: Usage) {
        self.reaped += usage.cpu;
        self.peak = self.peak.max(usage.peak);
    }

    pub fn cpu(&self) -> Duration {
        self.reaped.max(self.living).max(self.seen.values().sum())
    }

    pub fn wall(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn queued(&self) -> Duration {
        self.queued.values().sum()
    }

    pub fn peak(&self) -> Size {
        self.peak
    }

    /// Looks at the living processes, and says why they must be stopped, if they must.
    pub fn sample(&mut self) -> Option<Stop> {
        let processes = os::descendants(std::process::id() as i32, self.bounds.tasks);
        if processes
            .iter()
            .map(|process| process.threads)
            .sum::<usize>()
            > self.bounds.tasks
        {
            return Some(Stop::Tasks);
        }
        self.seen
            .extend(processes.iter().map(|process| (process.id, process.cpu)));
        let living: Duration = processes
            .iter()
            .map(|process| process.cpu + process.children_cpu)
            .sum();
        self.living = self.reaped + living;
        self.weigh(&processes);

        self.samples += 1;
        let thorough = self.samples.is_multiple_of(5);
        if thorough || self.wall() > self.bounds.wall {
            self.queued
                .extend(processes.iter().flat_map(os::queue_times));
        }
        let excused = match self.bounds.patient {
            true => self
                .queued()
                .min(self.bounds.wall.saturating_mul(Bounds::PATIENCE - 1)),
            false => Duration::ZERO,
        };
        [
            (self.peak > self.bounds.memory, Stop::Memory),
            (self.cpu() > self.bounds.cpu, Stop::Cpu),
            (
                self.wall().saturating_sub(excused) > self.bounds.wall,
                Stop::Wall,
            ),
            (thorough && self.fills_the_disk(), Stop::Disk),
        ]
        .into_iter()
        .find_map(|(passed, stop)| passed.then_some(stop))
    }

    fn weigh(&mut self, processes: &[Process]) {
        let each = || processes.iter().map(|process| process.resident);
        self.peak = each().fold(self.peak, Size::max);
        let together = match each().map(|size| size.0).sum::<u64>() > self.peak.0 {
            true => Size(
                processes
                    .iter()
                    .map(|process| os::shared_resident(process).0)
                    .sum(),
            ),
            false => Size(0),
        };
        // For an instant a `vfork` child shows all its parent's memory, so a sum must hold twice.
        self.peak = self.peak.max(together.min(self.last_together));
        self.last_together = together;
    }

    fn fills_the_disk(&self) -> bool {
        let mut bytes = 0;
        let entries = self.folders.iter().flat_map(walkdir::WalkDir::new);
        entries.enumerate().any(
            |(count, entry)| match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => {
                    bytes += if metadata.is_file() {
                        metadata.len()
                    } else {
                        0
                    };
                    count > Bounds::FILES || bytes > self.bounds.disk.0
                }
                // A folder that cannot be measured could hold anything.
                Err(error) => error
                    .io_error()
                    .is_none_or(|error| error.kind() != std::io::ErrorKind::NotFound),
            },
        )
    }
}
