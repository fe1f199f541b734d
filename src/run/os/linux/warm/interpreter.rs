//! The keeper's side of one warm interpreter and its spares. `server.py` is the other side.
//!
//! | from | to | message |
//! |---|---|---|
//! | keeper | interpreter | The text of `server.py`, once. The answer is `ready`. |
//! | keeper | interpreter | A socket for each new spare. The answers are their ids, then `ready`. |
//! | keeper | spare | The folder and the arguments, with stdio and the Landlock rules. The answer is `ready`. |

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::Profile;
use crate::run::os::linux::procfs;
use crate::run::os::linux::spawn::{CONTROL_DESCRIPTOR, Launcher};
use crate::run::os::{self, Launch};

const SERVER: &str = include_str!("server.py");
const READY: &[u8] = b"ready";
/// `server.py` reads no longer a message.
const LONGEST_MESSAGE: usize = 1 << 14;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Interpreter {
    control: Channel,
    spares: Vec<(i32, Channel)>,
    /// How many spares to fork next. Each batch costs one more fork, so batches grow.
    batch: usize,
}

/// A child of the keeper that was forked from an interpreter, and waits for a job.
pub struct Spare {
    pub(super) id: i32,
    channel: Channel,
    /// How many words of the command it has already.
    interpreter_words: usize,
}

impl Interpreter {
    /// Starts an interpreter and waits for it. It is shown `stdin`, and reads nothing from it.
    pub(super) fn start(
        launcher: &mut Launcher,
        profile: &Profile,
        stdin: BorrowedFd,
    ) -> io::Result<Self> {
        let (control, theirs) = Channel::pair()?;
        (&control.0).write_all(SERVER.as_bytes())?;
        let (printed, output) = io::pipe()?;
        let launch = Launch {
            command: &profile.command,
            environment: &profile.environment,
            folder: Path::new("/"),
            stdio: [stdin, output.as_fd(), output.as_fd()],
            rlimits: &profile.stack,
            access: Some(&profile.access),
        };
        let id = launcher.launch_interpreter(&launch, theirs.0.as_fd())?;
        drop(theirs);
        control.wait_until_ready()?;
        // What a start-up hook prints or holds, each fresh process would print or hold for itself.
        let descriptors = CONTROL_DESCRIPTOR as usize + 1;
        if os::is_readable(printed.as_fd()) || !procfs::can_be_copied(id, descriptors) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(Self {
            control,
            spares: Vec::new(),
            batch: 2,
        })
    }

    pub(super) fn take_spare(&mut self, interpreter_words: usize) -> io::Result<Spare> {
        if self.spares.is_empty() {
            self.fork_spares()?;
        }
        let (id, channel) = self.spares.pop().ok_or(io::ErrorKind::InvalidData)?;
        Ok(Spare {
            id,
            channel,
            interpreter_words,
        })
    }

    fn fork_spares(&mut self) -> io::Result<()> {
        let pairs = (0..self.batch).map(|_| Channel::pair());
        let (ours, theirs): (Vec<_>, Vec<_>) = pairs.collect::<io::Result<_>>()?;
        let sockets: Vec<_> = theirs.iter().map(|channel| channel.0.as_fd()).collect();
        self.control.send(b"fork", &sockets)?;
        let ids = self.control.receive()?;
        let ids: Vec<i32> = String::from_utf8_lossy(&ids)
            .split(' ')
            .map(|id| id.parse().map_err(io::Error::other))
            .collect::<io::Result<_>>()?;
        self.control.wait_until_ready()?;
        self.spares = ids.into_iter().zip(ours).collect();
        self.batch = (self.batch * 2).min(os::MOST_DESCRIPTORS);
        Ok(())
    }
}

impl Spare {
    pub(super) fn give_job(&self, launcher: &mut Launcher, launch: &Launch) -> io::Result<()> {
        let mut message = launch.folder.as_os_str().as_bytes().to_vec();
        for argument in &launch.command[self.interpreter_words..] {
            // A zero would cut the argument in two. A fresh start reports it.
            if argument.as_bytes().contains(&0) {
                return Err(io::ErrorKind::InvalidInput.into());
            }
            message.push(0);
            message.extend(argument.as_bytes());
        }
        launcher.group_and_limit(self.id, launch.rlimits)?;
        let access = launch.access.ok_or(io::ErrorKind::Unsupported)?;
        let rules = launcher.ruleset_for(access, self.id)?;
        let [stdin, stdout, stderr] = launch.stdio;
        self.channel.send(&message, &[stdin, stdout, stderr, rules])
    }

    pub(super) fn wait_until_ready(&self) -> io::Result<()> {
        self.channel.wait_until_ready()
    }
}

/// One end of a pair of sockets that keep messages whole.
struct Channel(UnixStream);

impl Channel {
    fn pair() -> io::Result<(Self, Self)> {
        let (first, second) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self(first.into()), Self(second.into())))
    }

    fn send(&self, message: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
        if message.len() > LONGEST_MESSAGE {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        os::send_with_descriptors(&self.0, message, descriptors).map(drop)
    }

    /// The message is empty if the other end has closed.
    fn receive(&self) -> io::Result<Vec<u8>> {
        os::wait_until_readable(self.0.as_fd(), ANSWER_TIMEOUT)?;
        let mut message = [0; 128];
        let length = (&self.0).read(&mut message)?;
        Ok(message[..length].to_vec())
    }

    fn wait_until_ready(&self) -> io::Result<()> {
        if self.receive()? == READY {
            Ok(())
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}
