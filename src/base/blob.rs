//! Bytes that can be read at any offset, and need not fit in memory.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, Read, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bytes::Bytes;

use super::model::Content;
use super::{At, Result, decode};

/// Up to this many bytes are simply kept in memory.
const SMALL: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub enum Blob {
    Static(&'static [u8]),
    Memory(Bytes),
    File(Arc<File>, u64),
    /// The given number of bytes from the first blob, followed by all of the second.
    Joined(Arc<(Blob, u64, Blob)>),
}

impl Blob {
    pub const EMPTY: Self = Self::Static(b"");

    pub fn open(content: &Content) -> Result<Self> {
        match content {
            Content::Embedded(bytes) => Ok(Self::Static(bytes)),
            Content::Memory(bytes) => Ok(Self::Memory(Bytes::from_owner(bytes.clone()))),
            Content::File(path) => {
                let (file, length) = decode::open(path)?;
                let file = Self::File(Arc::new(file), length);
                if length > SMALL {
                    Ok(file)
                } else {
                    Ok(Self::Memory(file.slice(0, length).at(path)?.into()))
                }
            }
        }
    }

    pub fn joined(first: Self, length: u64, second: Self) -> Self {
        Self::Joined(Arc::new((first, length, second)))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Static(bytes) => bytes.len() as u64,
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) => *length,
            Self::Joined(parts) => parts.1 + parts.2.len(),
        }
    }

    /// Fills `buffer`, which must not reach past the end.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let bytes: &[u8] = match self {
            _ if buffer.is_empty() => return Ok(()),
            Self::Static(bytes) => bytes,
            Self::Memory(bytes) => bytes,
            Self::File(file, _) => return file.read_exact_at(buffer, offset),
            Self::Joined(parts) => {
                let (first, seam, second) = &**parts;
                let split = seam.saturating_sub(offset).min(buffer.len() as u64) as usize;
                first.read_at(&mut buffer[..split], offset)?;
                return second.read_at(&mut buffer[split..], offset.saturating_sub(*seam));
            }
        };
        buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
        Ok(())
    }

    /// The bytes from `start` up to `end`, or as many of them as there are.
    pub fn slice(&self, start: u64, end: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; end.min(self.len()).saturating_sub(start) as usize];
        self.read_at(&mut bytes, start)?;
        Ok(bytes)
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        self.slice(0, self.len())
    }

    pub fn reader(&self, offset: u64) -> Reader<'_> {
        Reader {
            blob: self,
            buffer: Vec::new(),
            start: offset,
            at: 0,
        }
    }

    pub fn copy_to(&self, output: &mut dyn Write) -> io::Result<()> {
        self.scan(0, self.len(), |chunk| output.write_all(chunk))
    }

    pub fn scan(
        &self,
        start: u64,
        end: u64,
        mut visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut reader = self.reader(start);
        while reader.offset() < end.min(self.len()) {
            let wanted = (end - reader.offset()) as usize;
            let chunk = reader.fill_buf()?;
            let length = chunk.len().min(wanted);
            visit(&chunk[..length])?;
            reader.consume(length);
        }
        Ok(())
    }

    /// The clean form of a case file, or `None` if it is clean already. The first `checked` bytes
    /// are known to hold no carriage return.
    pub fn cleaned(&self, checked: u64) -> io::Result<Option<Self>> {
        let mut dirty = decode::has_mark(&self.slice(0, 3)?);
        self.scan(checked, self.len(), |chunk| {
            dirty |= memchr::memchr(b'\r', chunk).is_some();
            Ok(())
        })?;
        if !dirty {
            return Ok(None);
        }
        let mut spool = Spool::default();
        decode::copy_clean(&mut self.reader(0), &mut spool)?;
        spool.finish()?.with_newlines().map(Some)
    }

    /// In a file with no LF, the lines end in CR.
    fn with_newlines(self) -> io::Result<Self> {
        if self.has_newline()? {
            return Ok(self);
        }
        let mut spool = Spool::default();
        self.scan(0, self.len(), |chunk| {
            let mut chunk = chunk.to_vec();
            decode::returns_to_newlines(&mut chunk);
            spool.write_all(&chunk)
        })?;
        spool.finish()
    }

    fn has_newline(&self) -> io::Result<bool> {
        let first_line = self.reader(0).skip_until(b'\n')? as u64;
        Ok(self.slice(first_line.saturating_sub(1), first_line)? == b"\n")
    }

    pub fn is_ascii_from(&self, offset: u64) -> io::Result<bool> {
        let mut is_ascii = true;
        self.scan(offset, self.len(), |chunk| {
            is_ascii &= chunk.is_ascii();
            Ok(())
        })?;
        Ok(is_ascii)
    }

    pub fn clean(self) -> io::Result<Self> {
        Ok(self.cleaned(0)?.unwrap_or(self))
    }

    /// An answer that lacks its last newline counts as having it.
    pub fn with_last_newline(self) -> io::Result<Self> {
        let length = self.len();
        let whole = length == 0 || self.slice(length - 1, length)? == b"\n";
        Ok(if whole {
            self
        } else {
            Self::joined(self, length, Self::Static(b"\n"))
        })
    }
}

/// A blob is hashed by its bytes. One that cannot be read is like no other.
impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        let read = self.scan(0, self.len(), |chunk| {
            state.write(chunk);
            Ok(())
        });
        if read.is_err() {
            rand::random::<u128>().hash(state);
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

pub struct Reader<'a> {
    blob: &'a Blob,
    buffer: Vec<u8>,
    /// The offset of the buffer's first byte.
    start: u64,
    at: usize,
}

impl Reader<'_> {
    pub fn offset(&self) -> u64 {
        self.start + self.at as u64
    }

    pub fn back(&mut self, count: usize) {
        if count <= self.at {
            self.at -= count;
        } else {
            self.start = self.offset() - count as u64;
            self.at = 0;
            self.buffer.clear();
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        // Tests use a tiny buffer, so that every seam is met.
        let capacity = if cfg!(test) { 5 } else { 1 << 16 };
        self.start = self.offset();
        self.at = 0;
        self.buffer.resize(
            self.blob.len().saturating_sub(self.start).min(capacity) as usize,
            0,
        );
        self.blob.read_at(&mut self.buffer, self.start)
    }
}

impl BufRead for Reader<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.at == self.buffer.len() {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.at += count;
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// Collects a stream: in memory while it is small, then in a file with no name.
#[derive(Default)]
pub struct Spool {
    held: Vec<u8>,
    file: Option<File>,
    length: u64,
}

impl Spool {
    pub fn finish(mut self) -> io::Result<Blob> {
        self.flush()?;
        Ok(match self.file {
            Some(file) => Blob::File(Arc::new(file), self.length),
            None => Blob::Memory(self.held.into()),
        })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len() as u64;
        if self.length > SMALL && self.file.is_none() {
            self.file = Some(tempfile::tempfile()?);
        }
        match &mut self.file {
            Some(file) if self.held.len() + bytes.len() > 1 << 15 => {
                file.write_all(&self.held)?;
                self.held.clear();
                file.write_all(bytes)?;
            }
            _ => self.held.extend_from_slice(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(file) = &mut self.file {
            file.write_all(&std::mem::take(&mut self.held))?;
        }
        Ok(())
    }
}
