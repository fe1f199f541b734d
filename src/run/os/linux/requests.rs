//! Answering the system calls that the kernel holds for the keeper.
//!
//! Until the keeper has received a call, a signal makes it fail with `EINTR`, which no program
//! expects of `kill`. The kernel numbers the calls that it holds, so such a loss leaves a gap.

use std::cell::Cell;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use super::{modes, seccomp, signals};
use crate::run::os;

pub struct Requests {
    listener: OwnedFd,
    last_id: Cell<Option<u64>>,
    has_gap: Cell<bool>,
    has_seen_kill: Cell<bool>,
}

impl Requests {
    pub fn new(listener: OwnedFd) -> Self {
        const SET_FLAGS: libc::Ioctl = 0x4008_2104;
        const WAKE_ON_SAME_CORE: u64 = 1;
        // Since Linux 6.6, the keeper can take the caller's core, and so receives a call sooner.
        // SAFETY: the request takes no pointer.
        unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS, WAKE_ON_SAME_CORE) };
        Self {
            listener,
            last_id: Cell::new(None),
            has_gap: Cell::new(false),
            has_seen_kill: Cell::new(false),
        }
    }

    /// A descriptor that is readable when a call waits for [`Self::answer`].
    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    /// Answers one call of the program that leads `group`.
    pub fn answer(&self, group: i32, folder: &Path) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: all zeroes is a valid request, and is what the kernel wants to be given.
        let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a live local of the type that this request writes.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } != 0 {
            // The caller has been killed or interrupted meanwhile.
            return;
        }
        let last_id = self.last_id.replace(Some(request.id));
        if last_id.is_some_and(|last| request.id != last.wrapping_add(1)) {
            self.has_gap.set(true);
        }
        let call = request.data.nr.into();
        if call == libc::SYS_kill {
            self.has_seen_kill.set(true);
        }
        let mut response = libc::seccomp_notif_resp {
            id: request.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        if seccomp::SIGNALS.contains(&call) {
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

    /// Whether the program that has just ended may have lost a `kill`. Runtimes that signal their
    /// own threads have such calls restarted, so a gap alone shows nothing.
    pub fn has_lost_a_kill(&self, folder: &Path) -> bool {
        if self.has_seen_kill.get() {
            self.make_a_last_call(folder);
        }
        self.has_seen_kill.take() & self.has_gap.take()
    }

    /// A gap at the end shows only once another call has come.
    fn make_a_last_call(&self, folder: &Path) {
        // SAFETY: the keeper has one thread, and no call here takes a pointer but a null one.
        unsafe {
            match libc::fork() {
                0 => libc::_exit(libc::syscall(libc::SYS_kill, 0, 0, 0, 0) as i32),
                ..0 => {}
                child => {
                    if os::wait_until_readable(self.descriptor(), Duration::from_secs(10)).is_ok() {
                        self.answer(child, folder);
                    }
                    os::kill(child);
                    libc::waitpid(child, std::ptr::null_mut(), 0);
                }
            }
        }
    }
}
