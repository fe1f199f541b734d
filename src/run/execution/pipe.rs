//! The end from which the judge reads a program's output, without ever blocking.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use crate::run::os;

const CHUNK: usize = 1 << 16;
/// A pipe that has carried this many bytes is made wider.
const LONG_OUTPUT: u64 = 1 << 20;

pub struct OutputPipe {
    reader: OwnedFd,
    buffer: Vec<u8>,
    closed: bool,
    /// How many bytes have been read.
    pub total: u64,
}

impl OutputPipe {
    pub fn new(reader: OwnedFd) -> io::Result<Self> {
        os::set_nonblocking(&reader)?;
        Ok(Self {
            reader,
            buffer: Vec::with_capacity(CHUNK),
            closed: false,
            total: 0,
        })
    }

    /// The descriptor to wait on, until the other end has closed.
    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        (!self.closed).then(|| self.reader.as_fd())
    }

    /// Returns what there is to read now, which may be nothing.
    pub fn read(&mut self) -> &[u8] {
        self.buffer.clear();
        match os::read_into(&self.reader, &mut self.buffer).map_err(|error| error.kind()) {
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => self.closed = true,
            Ok(count) => {
                let was_short = self.total < LONG_OUTPUT;
                self.total += count as u64;
                if was_short && self.total >= LONG_OUTPUT {
                    os::enlarge_pipe(self.reader.as_fd());
                }
            }
        }
        &self.buffer
    }
}
