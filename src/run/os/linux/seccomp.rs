//! The system calls that Landlock leaves open and a confined program must not have.
//!
//! The filter is assembled here because it needs what seccompiler cannot express: an error number
//! per rule, and a ceiling on call numbers, which shuts out x32 and calls newer than this list.

use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::LazyLock;

use libc::{c_long, seccomp_data, sock_filter};

use super::landlock;
use crate::run::os::Allowance;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xC000_003E);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xC000_00B7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// `fchmodat2`. No runtime needs it or a later call, and several of those change files.
const FIRST_UNKNOWN: u32 = 452;

#[rustfmt::skip]
const REFUSED: &[c_long] = {
    use libc::*;
    &[
        SYS_socket, SYS_connect, SYS_bind,
        // Other processes, and leaving the process group that is killed at the end.
        SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_setsid,
        SYS_setpriority, SYS_ioprio_set, SYS_migrate_pages, SYS_move_pages,
        // Emptying a file by its name, which an older Landlock does not check.
        SYS_truncate,
        // Memory and state that outlast a process or do not show in it.
        SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
        SYS_msgctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
        SYS_add_key, SYS_request_key, SYS_keyctl,
        // Ways round these rules, or of watching the user.
        SYS_io_uring_setup, SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,
        SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog,
    ]
};

/// The calls that change a file's mode.
const MODES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

#[rustfmt::skip]
const OWNERS_AND_TIMES: &[c_long] = {
    use libc::*;
    &[
        SYS_fchown, SYS_fchownat, SYS_utimensat,
        #[cfg(target_arch = "x86_64")] SYS_chown,
        #[cfg(target_arch = "x86_64")] SYS_lchown,
        #[cfg(target_arch = "x86_64")] SYS_utime,
        #[cfg(target_arch = "x86_64")] SYS_utimes,
        #[cfg(target_arch = "x86_64")] SYS_futimesat,
    ]
};

#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = {
    use libc::*;
    &[
        SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
        SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_getxattr, SYS_lgetxattr,
    ]
};

/// Allowed only with 0, the caller itself, as the first argument.
const SELF_ONLY: [c_long; 4] = [
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// The calls that send a signal, each to its first argument.
pub const SIGNALS: [c_long; 5] = [
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// `F_SETOWN` and `F_SETOWN_EX`, which name a process for a descriptor to signal.
const SIGNALLING_FCNTLS: [u32; 2] = [8, 15];

/// Naming a process for a socket to signal, typing into a terminal, and setting a file's flags,
/// version, verity or encryption.
const REFUSED_IOCTLS: [u32; 9] = [
    0x8901,
    0x8902,
    libc::TIOCSTI as u32,
    libc::TIOCLINUX as u32,
    0x4008_6602,
    0x401C_5820,
    0x4008_7602,
    0x4080_6685,
    0x800C_6613,
];

/// The calls that open a file, each with the position of its flags. `creat` always opens for
/// writing, which every version of Landlock checks.
const OPENS: &[(c_long, usize)] = &[
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
    (libc::SYS_openat, 2),
];

pub fn available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call only reads `action`.
    let known = unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0,
            &action,
        )
    };
    ARCHITECTURE.is_some() && known == 0
}

/// Whether a filter can hand calls to its keeper. A process has one listener at most, and some
/// containers have taken it. The trial filter ends with its thread.
pub fn can_listen() -> bool {
    let trial = || {
        let filter = vec![give(libc::SECCOMP_RET_ALLOW)];
        rustix::thread::set_no_new_privs(true).is_ok() && apply_and_listen(filter).is_ok()
    };
    let thread = std::thread::Builder::new().spawn(trial);
    thread.is_ok_and(|thread| thread.join().unwrap_or(false))
}

/// A secret of this process, as the two spare arguments that carry it through its own filter.
///
/// With it the keeper sends signals, makes process groups and sets the limits of a process that a
/// warm interpreter forked. It is gone from a child once that has called `execve`.
pub fn password() -> [u32; 2] {
    static PASSWORD: LazyLock<[u32; 2]> = LazyLock::new(rand::random);
    *PASSWORD
}

/// Filters this process and all that it starts, for good. Returns the descriptor on which the calls
/// arrive that the keeper has to [answer](super::requests), if there are any.
pub fn install(landlock_abi: i32, allowance: Allowance) -> io::Result<Option<OwnedFd>> {
    let filter = |listens| assemble(landlock_abi, allowance, listens);
    if (allowance == Allowance::Scripting || landlock_abi < landlock::SCOPES_ABI)
        && let Ok(listener) = apply_and_listen(filter(true))
    {
        return Ok(Some(listener));
    }
    apply(filter(false), 0).map(|_| None)
}

fn apply_and_listen(filter: Vec<sock_filter>) -> io::Result<OwnedFd> {
    let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // Since Linux 5.19, a call that the keeper has received need not be interrupted by a signal.
    let uninterrupted = listen | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    let listener = apply(filter.clone(), uninterrupted).or_else(|_| apply(filter, listen))?;
    // SAFETY: with that flag the call returns a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

fn apply(mut filter: Vec<sock_filter>, flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_mut_ptr(),
    };
    // Without this flag some kernels slow a filtered process down with a Spectre mitigation.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` points at `filter`, which outlives the call.
    match unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &program,
        )
    } {
        ..0 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}

fn assemble(landlock_abi: i32, allowance: Allowance, listens: bool) -> Vec<sock_filter> {
    let notify = give(libc::SECCOMP_RET_USER_NOTIF);
    let allow = give(libc::SECCOMP_RET_ALLOW);
    let refuse = fail(libc::EPERM);
    let absent = fail(libc::ENOSYS);
    let mut filter = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(libc::BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
        absent,
        load(offset_of!(seccomp_data, nr)),
        jump(libc::BPF_JGE, FIRST_UNKNOWN, 0, 1),
        absent,
    ];
    let mut on = |call: c_long, body: &[sock_filter]| {
        filter.push(jump(libc::BPF_JEQ, call as u32, 0, body.len() as u8));
        filter.extend(body);
    };
    let equal = |value: u32, yes, no| jump(libc::BPF_JEQ, value, yes, no);

    // The C library falls back from these to calls that can be inspected or that obey rlimits.
    on(libc::SYS_clone3, &[absent]);
    on(libc::SYS_fallocate, &[fail(libc::EOPNOTSUPP)]);
    let escapes = (libc::CLONE_NEWUSER | libc::CLONE_PARENT) as u32;
    on(
        libc::SYS_clone,
        &[
            argument(0),
            jump(libc::BPF_JSET, escapes, 0, 1),
            refuse,
            allow,
        ],
    );
    // Runtimes talk to their children over stream pairs. A datagram pair can send to any socket.
    let kind = instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, 0xF, 0, 0);
    let stream = libc::SOCK_STREAM as u32;
    let packets = libc::SOCK_SEQPACKET as u32;
    on(
        libc::SYS_socketpair,
        &[
            argument(1),
            kind,
            equal(stream, 2, 0),
            equal(packets, 1, 0),
            refuse,
            allow,
        ],
    );
    on(libc::SYS_setpgid, &password_rule(2, refuse));
    let on_itself = [argument(0), equal(0, 0, 1), allow];
    on(
        libc::SYS_prlimit64,
        &[&on_itself[..], &password_rule(4, refuse)].concat(),
    );
    on(libc::SYS_ioctl, &refusing(&REFUSED_IOCTLS));
    if listens {
        // Once the keeper has gone, a listener of the program's own could let its calls through.
        on(libc::SYS_seccomp, &[refuse]);
    }
    if landlock_abi < landlock::SCOPES_ABI && listens {
        on(libc::SYS_kill, &password_rule(2, notify));
        for call in SIGNALS {
            on(call, &[notify]);
        }
        // The target of these is a descriptor, or behind a pointer, and could change once checked.
        on(libc::SYS_pidfd_send_signal, &[absent]);
        on(libc::SYS_fcntl, &refusing(&SIGNALLING_FCNTLS));
    }
    if landlock_abi < landlock::TRUNCATION_ABI {
        // The flags of `openat2` are behind a pointer, which a filter cannot follow.
        on(libc::SYS_openat2, &[absent]);
        for (call, flags) in OPENS {
            on(*call, &truncation_rule(*flags));
        }
    }
    if allowance == Allowance::Tracing {
        on(libc::SYS_ptrace, &leak_check_rule());
    }
    for call in SELF_ONLY {
        on(call, &[argument(0), equal(0, 1, 0), refuse, allow]);
    }
    let mut on_mode_change = refuse;
    let mut on_owner_or_time = refuse;
    let mut on_attribute = refuse;
    if allowance == Allowance::Scripting {
        on_mode_change = if listens { notify } else { fake_success() };
        on(libc::SYS_fchmod, &password_rule(2, on_mode_change));
        on_owner_or_time = fake_success();
        // `cp -p` and `install` then do without access control lists.
        on_attribute = fail(libc::EOPNOTSUPP);
    }
    for (calls, action) in [
        (REFUSED, refuse),
        (MODES, on_mode_change),
        (OWNERS_AND_TIMES, on_owner_or_time),
        (ATTRIBUTES, on_attribute),
    ] {
        for call in calls {
            on(*call, &[action]);
        }
    }
    filter.push(allow);
    filter
}

/// Allows a call if the password follows its own `arguments`.
fn password_rule(arguments: usize, otherwise: sock_filter) -> [sock_filter; 6] {
    let [low, high] = password();
    [
        argument(arguments),
        jump(libc::BPF_JEQ, low, 0, 2),
        argument(arguments + 1),
        jump(libc::BPF_JEQ, high, 1, 0),
        otherwise,
        give(libc::SECCOMP_RET_ALLOW),
    ]
}

/// Refuses a call whose second argument is one of `requests`.
fn refusing(requests: &[u32]) -> Vec<sock_filter> {
    let mut rule = vec![argument(1)];
    for &request in requests {
        rule.extend([jump(libc::BPF_JEQ, request, 0, 1), fail(libc::EPERM)]);
    }
    rule.push(give(libc::SECCOMP_RET_ALLOW));
    rule
}

/// Allows the `ptrace` requests of a leak check, none of which changes a process. Landlock keeps
/// them to the program's own processes.
fn leak_check_rule() -> Vec<sock_filter> {
    const CONTINUE: u32 = 7;
    const GET_REGISTERS: u32 = 12;
    const ATTACH: u32 = 16;
    const DETACH: u32 = 17;
    const GET_REGISTER_SET: u32 = 0x4204;
    let mut rule = vec![argument(0)];
    for request in [CONTINUE, GET_REGISTERS, ATTACH, DETACH, GET_REGISTER_SET] {
        rule.extend([
            jump(libc::BPF_JEQ, request, 0, 1),
            give(libc::SECCOMP_RET_ALLOW),
        ]);
    }
    rule.push(fail(libc::EPERM));
    rule
}

/// Refuses `O_TRUNC` unless the file is opened for writing. An older Landlock checks only the
/// access mode, and the mode 3, which neither reads nor writes, needs no right at all.
fn truncation_rule(flags: usize) -> [sock_filter; 7] {
    let mode = (libc::O_WRONLY | libc::O_RDWR) as u32;
    [
        argument(flags),
        jump(libc::BPF_JSET, libc::O_TRUNC as u32, 0, 4),
        instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mode, 0, 0),
        jump(libc::BPF_JEQ, libc::O_WRONLY as u32, 2, 0),
        jump(libc::BPF_JEQ, libc::O_RDWR as u32, 1, 0),
        fail(libc::EACCES),
        give(libc::SECCOMP_RET_ALLOW),
    ]
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    }
}

fn load(offset: usize) -> sock_filter {
    instruction(
        libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
        offset as u32,
        0,
        0,
    )
}

/// Loads the low half of an argument, which is all that the kernel reads of an `int`.
fn argument(index: usize) -> sock_filter {
    load(offset_of!(seccomp_data, args) + 8 * index)
}

/// Skips `yes` instructions if the test holds, else `no`.
fn jump(test: u32, value: u32, yes: u8, no: u8) -> sock_filter {
    instruction(libc::BPF_JMP | test | libc::BPF_K, value, yes, no)
}

fn give(action: u32) -> sock_filter {
    instruction(libc::BPF_RET | libc::BPF_K, action, 0, 0)
}

/// The call is not made, and returns success.
fn fake_success() -> sock_filter {
    fail(0)
}

fn fail(errno: i32) -> sock_filter {
    give(libc::SECCOMP_RET_ERRNO | errno as u32)
}
