//! Answering the system calls that the kernel holds for the keeper.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::Path;

use super::{modes, signals};

/// Answers one call of the program that leads `group`. Call it when `listener` is readable.
pub fn answer(listener: BorrowedFd, group: i32, folder: &Path) {
    let listener = listener.as_raw_fd();
    // SAFETY: all zeroes is a valid request, and is what the kernel wants to be given.
    let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live local of the type that this request writes.
    if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } != 0 {
        // The caller has been killed or interrupted meanwhile.
        return;
    }
    let mut response = libc::seccomp_notif_resp {
        id: request.id,
        val: 0,
        error: 0,
        flags: 0,
    };
    if signals::CALLS.contains(&request.data.nr.into()) {
        match signals::refusal(request.data.args[0] as i32, group) {
            Some(errno) => response.error = -errno,
            None => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        }
    } else {
        modes::open_up_all(folder);
    }
    // SAFETY: the pointer is to a live local of the type that this request reads.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
}
