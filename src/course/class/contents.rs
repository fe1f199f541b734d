//! The bytes of a student's file. A large file is read only if it is needed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Deref;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::files::folder_of;
use crate::base::model::Size;
use crate::base::{Result, decode, say};

/// Nobody types a longer source. It is generated, or is data.
pub const LARGE: Size = Size(256 << 10);

/// How much of each end of a large file is searched for hints.
const END_LENGTH: usize = 16 << 10;

/// The content of a file, exactly as it was saved. It dereferences to the bytes.
pub struct Contents {
    length: usize,
    excerpt: String,
    /// A large file stays open, since the zip that held it may be cleared away before it is read.
    unread: Option<File>,
    bytes: OnceLock<Vec<u8>>,
    /// Where it was first written.
    written: OnceLock<PathBuf>,
}

impl Contents {
    /// Opens a regular file no longer than `limit`. An error does not name it.
    pub fn open(path: &Path, limit: Size) -> Result<Self> {
        let (file, length) = decode::open_unnamed(path)?;
        if length > limit.0 {
            return Err(say::too_large(limit));
        }
        if length > LARGE.0 {
            let length = length as usize;
            return Ok(Self {
                length,
                excerpt: both_ends(&file, length)?,
                unread: Some(file),
                bytes: OnceLock::new(),
                written: OnceLock::new(),
            });
        }
        decode::read_within(file, limit).map(Self::of)
    }

    pub fn of(bytes: Vec<u8>) -> Self {
        Self {
            length: bytes.len(),
            excerpt: decode::text(&bytes),
            unread: None,
            bytes: bytes.into(),
            written: OnceLock::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_large(&self) -> bool {
        self.unread.is_some()
    }

    /// The text in which to look for hints: all of a small file, and both ends of a large one.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }

    /// Writes a new file. Later ones are links to the first, so each trial takes no more room.
    pub fn write_to(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(folder_of(path))?;
        let first = self.written.get();
        if first.is_none_or(|first| fs::hard_link(first, path).is_err()) {
            File::create_new(path)?.write_all(self.read()?)?;
            self.written.get_or_init(|| path.to_owned());
        }
        Ok(())
    }

    fn read(&self) -> io::Result<&[u8]> {
        if let (None, Some(file)) = (self.bytes.get(), &self.unread) {
            let mut bytes = vec![0; self.length];
            file.read_exact_at(&mut bytes, 0)?;
            return Ok(self.bytes.get_or_init(|| bytes));
        }
        Ok(self.bytes.get().map_or(&[], Vec::as_slice))
    }
}

impl Deref for Contents {
    type Target = [u8];

    /// A file that can no longer be read is empty here. It is reported where it is built.
    fn deref(&self) -> &[u8] {
        self.read().unwrap_or_default()
    }
}

fn both_ends(file: &File, length: usize) -> io::Result<String> {
    // The end starts at an even offset, which keeps UTF-16 in step.
    let end_offset = (length - END_LENGTH) / 2 * 2;
    let mut bytes = vec![0; END_LENGTH + length - end_offset];
    let (start, end) = bytes.split_at_mut(END_LENGTH);
    file.read_exact_at(start, 0)?;
    file.read_exact_at(end, end_offset as u64)?;
    Ok(decode::text(&bytes))
}
