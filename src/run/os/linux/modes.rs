//! Answering a build script's calls to `chmod`.
//!
//! Landlock does not cover a file's mode, so the call itself can never be allowed. The kernel holds
//! it and tells the keeper, which opens up every regular file in the script's folder and reports
//! success. The call's arguments are never read, so no path or race can lead anywhere else.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};

/// One call looks at no more entries than this, which is more than a script may leave.
const MOST_ENTRIES: usize = 8192;
const MOST_DEPTH: usize = 64;

const WITHOUT_FOLLOWING: OFlags = OFlags::NOFOLLOW
    .union(OFlags::NONBLOCK)
    .union(OFlags::CLOEXEC);

pub struct ModeRequests {
    pub listener: OwnedFd,
    /// The filter lets the keeper's own `fchmod` through by this.
    pub password: u64,
}

impl ModeRequests {
    /// Answers one request. Call it when the listener is readable.
    pub fn answer(&self, folder: &Path) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: all zeroes is a valid request, and is what the kernel wants to be given.
        let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a live local of the type that this request writes.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } != 0 {
            // The caller has been killed or interrupted meanwhile.
            return;
        }
        if let Ok(top) = rustix::fs::open(folder, WITHOUT_FOLLOWING, Mode::empty()) {
            let mut entries_left = MOST_ENTRIES;
            self.open_up_below(top.as_fd(), 0, &mut entries_left);
        }
        let mut success = libc::seccomp_notif_resp {
            id: request.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        // SAFETY: the pointer is to a live local of the type that this request reads.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut success) };
    }

    /// Each step opens one name in an open folder and follows no link, so the walk stays inside
    /// whatever the script renames meanwhile. Landlock keeps it from hard-linking another's file.
    fn open_up_below(&self, folder: BorrowedFd, depth: usize, entries_left: &mut usize) {
        let Ok(entries) = Dir::read_from(folder) else {
            return;
        };
        for entry in entries.map_while(Result::ok) {
            let name = entry.file_name();
            if name == c"." || name == c".." {
                continue;
            }
            if *entries_left == 0 {
                return;
            }
            *entries_left -= 1;
            let Ok(status) = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) else {
                continue;
            };
            let open = || rustix::fs::openat(folder, name, WITHOUT_FOLLOWING, Mode::empty());
            let mode = Mode::from_raw_mode(status.st_mode);
            match FileType::from_raw_mode(status.st_mode) {
                FileType::Directory if depth < MOST_DEPTH => {
                    if let Ok(inner) = open() {
                        self.open_up_below(inner.as_fd(), depth + 1, entries_left);
                    }
                }
                FileType::RegularFile if !mode.contains(Mode::RWXU) => {
                    if let Ok(file) = open() {
                        self.open_up(file.as_fd());
                    }
                }
                _ => {}
            }
        }
    }

    fn open_up(&self, file: BorrowedFd) {
        let [low, high] = super::seccomp::halves(self.password);
        // SAFETY: the call takes no pointers.
        unsafe { libc::syscall(libc::SYS_fchmod, file.as_raw_fd(), 0o700, low, high) };
    }
}
