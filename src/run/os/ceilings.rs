//! The limits that the judge inherits from the user's shell, and that its programs would inherit.

use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};

use super::OPEN_FILES;
use crate::base::model::Size;

/// The hard limits that are left, each with `None` for no limit.
#[derive(Debug, Hash)]
pub struct Ceilings {
    pub address_space: Option<Size>,
    pub data: Option<Size>,
    pub stack: Option<Size>,
    pub cpu: Option<Duration>,
    pub open_files: Option<u64>,
    /// This counts all the user's processes and threads.
    pub tasks: Option<u64>,
}

/// The first call raises this process's soft limits to its hard ones.
pub fn ceilings() -> &'static Ceilings {
    static CEILINGS: LazyLock<Ceilings> = LazyLock::new(|| {
        let raised = |resource| raise(resource, u64::MAX);
        raised(Resource::Fsize);
        Ceilings {
            address_space: raised(Resource::As).map(Size),
            data: raised(Resource::Data).map(Size),
            stack: lift_hard_stack_limit().map(Size),
            cpu: raised(Resource::Cpu).map(Duration::from_secs),
            // `select` cannot take a higher descriptor.
            open_files: raise(Resource::Nofile, OPEN_FILES),
            tasks: raised(Resource::Nproc).filter(|_| !getuid().is_root()),
        }
    });
    &CEILINGS
}

/// Raises a soft limit towards `wanted`, and returns the hard one.
fn raise(resource: Resource, wanted: u64) -> Option<u64> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let allowed = wanted.min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < allowed) {
        let current = (allowed < u64::MAX).then_some(allowed);
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
    maximum
}

/// This takes root's powers. Returns the hard limit that is left.
fn lift_hard_stack_limit() -> Option<u64> {
    let inherited = getrlimit(Resource::Stack);
    // The ceiling on macOS is the system's own, which no shell can do without.
    let ceiling = inherited.maximum.filter(|_| !cfg!(target_os = "macos"))?;
    let lifted = Rlimit {
        maximum: None,
        ..inherited
    };
    setrlimit(Resource::Stack, lifted).err().map(|_| ceiling)
}
