mod blocked_call;
mod footprint;
mod landlock;
mod modes;
mod procfs;
mod requests;
mod seccomp;
mod signals;
mod spawn;
mod warm;

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{MemfdFlags, Mode};

pub use procfs::{
    activity, awaits_input, descendants, kill_session, shared_resident, tasks_of_user,
};
pub(super) use signals::send_signal;
pub use spawn::Launcher;
pub use warm::Interpreters;

use crate::base::model::Confinement;

pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);

/// Children made with a bare `clone` count too.
pub(super) const EVERY_CHILD: i32 = libc::__WALL;

/// The confinement that this kernel can give.
pub fn confinement() -> Confinement {
    static LEVEL: LazyLock<Confinement> = LazyLock::new(|| match landlock::abi() {
        0 => Confinement::None,
        _ if !seccomp::available() => Confinement::Partial,
        ..landlock::SCOPES_ABI if !seccomp::can_listen() => Confinement::Partial,
        _ => Confinement::Full,
    });
    *LEVEL
}

/// This program, even if its file has been replaced since it started.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A file with no name, open for writing and for reading. A confined program that is given the
/// second may reopen it, but only to read.
pub fn nameless_file() -> io::Result<(File, File)> {
    let writer = File::from(rustix::fs::memfd_create(c"input", MemfdFlags::CLOEXEC)?);
    rustix::fs::fchmod(&writer, Mode::RUSR)?;
    let reader = File::open(format!("/proc/self/fd/{}", writer.as_raw_fd()))?;
    Ok((writer, reader))
}

/// Lets a pipe hold more, so that a long output takes fewer switches between processes.
pub fn enlarge_pipe(pipe: BorrowedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}
