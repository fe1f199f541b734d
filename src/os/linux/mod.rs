mod footprint;
mod landlock;
mod procfs;
mod seccomp;
mod spawn;

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, StatVfsMountFlags};

pub use procfs::{awaits_input, descendants, kill_session, queue_times, shared_resident};
pub use spawn::Launcher;

use crate::model::Confinement;

pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);

/// Children made with a bare `clone` count too.
pub(super) const EVERY_CHILD: i32 = libc::__WALL;

/// The confinement that this kernel can give.
pub fn confinement() -> Confinement {
    match landlock::abi() {
        0 => Confinement::None,
        6.. if seccomp::available() => Confinement::Full,
        _ => Confinement::Partial,
    }
}

/// This program, even if its file has been replaced since it started.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A file with no name that nobody can change, which a confined program may reopen.
pub fn sealed_file(fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(rustix::fs::memfd_create(c"input", flags)?);
    fill(&mut file)?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    file.rewind()?;
    Ok(file)
}

/// Lets a pipe hold more, so that a long output takes fewer switches between processes.
pub fn widen(pipe: BorrowedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn forbids_programs(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}
