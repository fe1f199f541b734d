//! Limits that the kernel holds a process to.

use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::base::model::Size;

/// How many files a program may have open.
pub const OPEN_FILES: u64 = 1024;

/// The limits to set in a new process. None is above what this process may grant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rlimits(pub(super) Vec<(Resource, Rlimit)>);

impl Rlimits {
    /// Sets only the soft limit. A program may raise it, since its stack counts as memory.
    pub fn stack(mut self, size: Size) -> Self {
        let maximum = getrlimit(Resource::Stack).maximum;
        let current = Some(size.0.min(maximum.unwrap_or(u64::MAX)));
        self.0.push((Resource::Stack, Rlimit { current, maximum }));
        self
    }

    pub fn cpu(self, time: Duration) -> Self {
        self.with(Resource::Cpu, time.as_secs())
    }

    pub fn file_size(self, size: Size) -> Self {
        self.with(Resource::Fsize, size.0)
    }

    pub fn open_files(self) -> Self {
        self.with(Resource::Nofile, OPEN_FILES)
    }

    pub fn no_core_dumps(self) -> Self {
        self.with(Resource::Core, 0)
    }

    fn with(mut self, resource: Resource, value: u64) -> Self {
        let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let value = Some(value.min(ceiling));
        let limit = Rlimit {
            current: value,
            maximum: value,
        };
        self.0.push((resource, limit));
        self
    }

    /// Sets every limit that can be set, and returns the last failure. It makes system calls and
    /// nothing else, so a child may call it before `execve`.
    pub(super) fn apply(&self) -> Result<(), Errno> {
        let mut result = Ok(());
        for (resource, limit) in &self.0 {
            result = setrlimit(*resource, *limit).and(result);
        }
        result
    }
}
