//! Temporary folders for what a reader must unpack or lay out anew. They last until juiz exits.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::base::archive::{self, Budget};
use crate::base::blob::Blob;
use crate::base::files::{self, Scratch};
use crate::base::model::{Content, Size};
use crate::base::paths::{At, UNPACKED_FOLDER, ZIP_LINK, shown};
use crate::base::{Result, say};

/// Settings can name one file many times over, so what is written for them has limits of its own.
const MOST_BYTES: Size = Size::mib(4096);
const MOST_FILES: usize = 200_000;

pub struct Staging<'a> {
    scratch: &'a Scratch,
    /// All the zips of one command draw on this.
    budget: Budget,
    bytes_written: u64,
    files_written: usize,
}

impl<'a> Staging<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self {
            scratch,
            budget: Budget::default(),
            bytes_written: 0,
            files_written: 0,
        }
    }

    /// Unpacks a zip, into a folder that messages call by the zip's path.
    pub fn unpack(&mut self, zip: &Path) -> Result<PathBuf> {
        let stem = files::stem_of(zip);
        let name = if stem.starts_with('.') { "zip" } else { &stem };
        let folder = self.folder()?;
        let root = folder.join(UNPACKED_FOLDER).join(name);
        std::os::unix::fs::symlink(shown(zip), folder.join(ZIP_LINK)).at(&folder)?;
        archive::unpack(zip, &root, &mut self.budget)?;
        Ok(root)
    }

    pub fn folder(&self) -> Result<PathBuf> {
        self.scratch.lasting_folder()
    }

    /// Writes a file below one of this staging's folders.
    pub fn write(&mut self, path: &Path, content: &Blob) -> Result<()> {
        self.bytes_written = self.bytes_written.saturating_add(content.len());
        self.files_written += 1;
        if self.bytes_written > MOST_BYTES.0 || self.files_written > MOST_FILES {
            return Err(say::too_much_to_copy(MOST_BYTES, MOST_FILES));
        }
        fs::create_dir_all(files::folder_of(path)).at(path)?;
        content.copy_to(&mut File::create(path).at(path)?).at(path)
    }

    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.write(to, &Blob::open(&Content::File(from.to_owned()))?)
    }
}
