//! The system call that a thread is blocked in.

use std::path::PathBuf;
use std::{fs, io};

use crate::run::os::AwaitsInput;

pub struct BlockedCall {
    process: i32,
    thread: i32,
    number: libc::c_long,
    arguments: Vec<u64>,
}

impl BlockedCall {
    /// Returns `None` for a thread that is running, and fails where the system will not say.
    pub fn of(process: i32, thread: i32) -> io::Result<Option<Self>> {
        let line = fs::read_to_string(format!("/proc/{process}/task/{thread}/syscall"))?;
        let mut words = line.split_whitespace();
        let number = words.next().and_then(|word| word.parse().ok());
        let argument = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        Ok(number.map(|number| Self {
            process,
            thread,
            number,
            arguments: words.filter_map(argument).collect(),
        }))
    }

    pub fn writes_stderr(&self) -> bool {
        matches!(
            (self.number, &self.arguments[..]),
            (libc::SYS_write | libc::SYS_writev, [2, ..])
        )
    }

    /// Whether the call reads the stdin of `program`, or polls descriptors that may include it.
    pub fn awaits_stdin_of(&self, program: i32) -> AwaitsInput {
        let is_stdin = |descriptor| file_of(self.process, descriptor) == file_of(program, 0);
        let is_timed = |milliseconds: u64| milliseconds as i32 != -1;
        // A runtime's helper threads always wait in epoll, so only its main thread counts.
        let epoll = |set, timeout| match is_timed(timeout) {
            _ if self.thread != self.process => (false, false),
            true => (self.descriptors_in(set).into_iter().any(is_stdin), true),
            false => (true, false),
        };
        let (would_take_input, has_timer) = match (self.number, &self.arguments[..]) {
            (libc::SYS_read | libc::SYS_readv, &[descriptor, ..]) => (is_stdin(descriptor), false),
            (libc::SYS_pselect6, &[count, _, _, _, timeout, ..])
            | (libc::SYS_ppoll, &[_, count, timeout, ..]) => (count > 0, timeout != 0),
            (libc::SYS_epoll_pwait, &[set, _, _, timeout, ..]) => epoll(set, timeout),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_select, &[count, _, _, _, timeout, ..]) => (count > 0, timeout != 0),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, &[_, count, timeout, ..]) => (count > 0, is_timed(timeout)),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_epoll_wait, &[set, _, _, timeout, ..]) => epoll(set, timeout),
            _ => (false, false),
        };
        match (would_take_input, has_timer) {
            (false, _) => AwaitsInput::No,
            (true, true) => AwaitsInput::OrTimer,
            (true, false) => AwaitsInput::Yes,
        }
    }

    /// The descriptors that an epoll set watches.
    fn descriptors_in(&self, set: u64) -> Vec<u64> {
        let listing = fs::read_to_string(format!("/proc/{}/fdinfo/{set}", self.process));
        let descriptor = |line: &str| {
            line.strip_prefix("tfd:")?
                .split_whitespace()
                .next()?
                .parse()
                .ok()
        };
        listing
            .unwrap_or_default()
            .lines()
            .filter_map(descriptor)
            .collect()
    }
}

fn file_of(process: i32, descriptor: u64) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/fd/{descriptor}")).ok()
}
