//! Answering a build script's calls to `chmod`.
//!
//! Landlock does not cover a file's mode, so the call itself can never be allowed. The kernel holds
//! it and tells the keeper, which opens up every regular file in the script's folder and reports
//! success. The call's arguments are never read, so no path or race can lead anywhere else.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};

/// One call looks at no more entries than this, which is more than a script may leave.
const MOST_ENTRIES: usize = 8192;
const MOST_DEPTH: usize = 64;

const WITHOUT_FOLLOWING: OFlags = OFlags::NOFOLLOW
    .union(OFlags::NONBLOCK)
    .union(OFlags::CLOEXEC);

pub fn open_up_all(folder: &Path) {
    if let Ok(top) = rustix::fs::open(folder, WITHOUT_FOLLOWING, Mode::empty()) {
        let mut entries_left = MOST_ENTRIES;
        open_up_below(top.as_fd(), 0, &mut entries_left);
    }
}

/// Each step opens one name in an open folder and follows no link, so the walk stays inside
/// whatever the script renames meanwhile. Landlock keeps it from hard-linking another's file.
fn open_up_below(folder: BorrowedFd, depth: usize, entries_left: &mut usize) {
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
                    open_up_below(inner.as_fd(), depth + 1, entries_left);
                }
            }
            FileType::RegularFile if !mode.contains(Mode::RWXU) => {
                if let Ok(file) = open() {
                    open_up(file.as_fd());
                }
            }
            _ => {}
        }
    }
}

fn open_up(file: BorrowedFd) {
    let [low, high] = super::seccomp::password();
    // SAFETY: the call takes no pointers.
    unsafe { libc::syscall(libc::SYS_fchmod, file.as_raw_fd(), 0o700, low, high) };
}
