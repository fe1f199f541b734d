//! A pseudo-terminal, on which programs flush their output as they do for a person.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};

pub struct Pty {
    /// The judge's side.
    pub controller: OwnedFd,
    /// The program's side.
    pub terminal: OwnedFd,
    pub path: OsString,
}

impl Pty {
    /// A terminal that neither echoes nor changes what is printed.
    pub fn open() -> io::Result<Self> {
        let controller = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&controller, rustix::io::FdFlags::CLOEXEC)?;
        pty::grantpt(&controller)?;
        pty::unlockpt(&controller)?;
        let path = pty::ptsname(&controller, Vec::new())?;
        let terminal = rustix::fs::open(
            &path,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let mut modes = termios::tcgetattr(&terminal)?;
        modes.local_modes -= LocalModes::ECHO | LocalModes::ECHONL;
        modes.output_modes -= OutputModes::OPOST;
        termios::tcsetattr(&terminal, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(
            &terminal,
            termios::Winsize {
                ws_row: 50,
                ws_col: 120,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )?;
        Ok(Self {
            controller,
            terminal,
            path: OsString::from_vec(path.into_bytes()),
        })
    }
}

/// Opens the terminal behind a descriptor again, for reading only. Returns `None` if it is not a
/// terminal, or cannot be opened.
pub fn reopen_terminal_to_read(descriptor: BorrowedFd) -> Option<OwnedFd> {
    let name = termios::ttyname(descriptor, Vec::new()).ok()?;
    let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::open(name, flags, Mode::empty()).ok()
}

/// Whether a terminal hands its reader whole lines. A line editor turns that off.
pub fn is_in_line_mode(terminal: impl AsFd) -> bool {
    let modes = termios::tcgetattr(terminal);
    modes.is_ok_and(|modes| modes.local_modes.contains(LocalModes::ICANON))
}
