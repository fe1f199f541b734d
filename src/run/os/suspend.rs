//! What the judge needs of the system in order to let many programs sleep at once.

use std::fs;
use std::os::unix::fs::FileTypeExt;

use rustix::process::{Resource, getrlimit};

use super::{Process, signal};

pub fn suspend(process: &Process) {
    signal(process.id, libc::SIGSTOP);
}

pub fn resume(process: &Process) {
    signal(process.id, libc::SIGCONT);
}

/// Whether a process has a socket open. Where the system will not say, it may have.
pub fn has_socket(process: &Process) -> bool {
    let Ok(descriptors) = fs::read_dir(format!("/proc/{}/fd", process.id)) else {
        return true;
    };
    let mut files = descriptors
        .flatten()
        .flat_map(|descriptor| fs::metadata(descriptor.path()));
    files.any(|file| file.file_type().is_socket())
}

/// How many descriptors this process may have.
pub fn most_open_files() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}
