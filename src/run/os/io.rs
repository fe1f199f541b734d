//! Descriptors: waiting on them, reading without blocking, and passing them over a socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{FdFlags, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};

/// The most descriptors that one message carries.
pub const MOST_DESCRIPTORS: usize = 8;
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));

/// Waits until one of `readers` can be read or one of `writers` written, or for `timeout`.
/// Returns which readers are ready. A signal ends the wait with none ready.
pub fn wait_for<const N: usize>(
    readers: [Option<BorrowedFd>; N],
    writers: &[BorrowedFd],
    timeout: Duration,
) -> [bool; N] {
    let reading = readers.iter().flatten();
    let reading = reading.map(|fd| PollFd::new(fd, PollFlags::IN));
    let writing = writers.iter().map(|fd| PollFd::new(fd, PollFlags::OUT));
    let mut all: Vec<_> = reading.chain(writing).collect();
    let _ = rustix::event::poll(&mut all, Timespec::try_from(timeout).ok().as_ref());
    let mut ready = all.iter().map(|fd| !fd.revents().is_empty());
    readers.map(|reader| reader.is_some() && ready.next() == Some(true))
}

/// Waits until `descriptor` can be read, and fails after `timeout`. The wait is made of many short
/// ones, so that time during which everything was suspended does not count.
pub fn wait_until_readable(descriptor: BorrowedFd, timeout: Duration) -> io::Result<()> {
    const STEP: Duration = Duration::from_millis(100);
    let mut steps = 0..timeout.as_millis() / STEP.as_millis();
    if steps.any(|_| wait_for([Some(descriptor)], &[], STEP)[0]) {
        Ok(())
    } else {
        Err(io::ErrorKind::TimedOut.into())
    }
}

/// Whether a read would return at once, with bytes or with the end of the file.
pub fn is_readable(descriptor: BorrowedFd) -> bool {
    wait_for([Some(descriptor)], &[], Duration::ZERO)[0]
}

/// Whether a write would return at once, with or without an error.
pub fn is_writable(descriptor: BorrowedFd) -> bool {
    let mut polled = [PollFd::new(&descriptor, PollFlags::OUT)];
    rustix::event::poll(&mut polled, Some(&Timespec::default())) == Ok(1)
}

pub fn set_nonblocking(descriptor: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(descriptor, true)?)
}

/// Clears flags such as `O_NONBLOCK` and `O_APPEND`.
pub fn clear_status_flags(descriptor: impl AsFd) -> io::Result<()> {
    let none = rustix::fs::OFlags::empty();
    Ok(rustix::fs::fcntl_setfl(descriptor, none)?)
}

/// Reads once, into the spare capacity of `buffer`.
pub fn read_into(descriptor: impl AsFd, buffer: &mut Vec<u8>) -> io::Result<usize> {
    let spare = rustix::buffer::spare_capacity(buffer);
    Ok(rustix::io::read(descriptor, spare)?)
}

/// Sends the start of `bytes` with the descriptors, and returns how many bytes went.
pub fn send_with_descriptors(
    socket: &UnixStream,
    bytes: &[u8],
    descriptors: &[BorrowedFd],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let slices = [IoSlice::new(bytes)];
    let send = || rustix::net::sendmsg(socket, &slices, &mut control, SendFlags::empty());
    Ok(retry_on_intr(send)?)
}

/// Fills the start of `buffer`. Returns how many bytes came, and the descriptors with them.
pub fn receive_with_descriptors(
    socket: &UnixStream,
    buffer: &mut [u8],
) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut slices = [IoSliceMut::new(buffer)];
    let receive = || rustix::net::recvmsg(socket, &mut slices, &mut control, RecvFlags::empty());
    let received = retry_on_intr(receive)?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    for descriptor in &descriptors {
        rustix::io::fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    Ok((received.bytes, descriptors))
}
