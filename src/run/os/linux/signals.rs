//! Keeping a program's signals among its own processes, where Landlock is too old to do so.
//!
//! The kernel holds each call and tells the keeper. The target is in a register, so it cannot change
//! once it has been checked. No process of a program can leave its group, and no other can join it.

use super::seccomp;

/// The error for a signal to `target` from the program that leads `group`, unless it may be sent.
pub fn refusal(target: i32, group: i32) -> Option<i32> {
    if target <= 0 {
        return (target != 0 && target != -group).then_some(libc::EPERM);
    }
    // SAFETY: the call takes no pointers.
    match unsafe { libc::getpgid(target) } {
        ..0 => Some(libc::ESRCH),
        own => (own != group).then_some(libc::EPERM),
    }
}

/// A keeper's own signals pass its filter by the password.
pub fn send_signal(target: i32, signal: i32) {
    let [low, high] = seccomp::password();
    // SAFETY: the call takes no pointers.
    unsafe { libc::syscall(libc::SYS_kill, target, signal, low, high) };
}
