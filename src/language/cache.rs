//! What is worth keeping between runs, in the user's cache folder.
//!
//! An entry is one file that starts with its own digest and arrives by a rename, so judges share
//! the cache without locks and a damaged entry reads as a missing one. Programs never run from
//! here. Without a writable folder there is no cache, and all else works.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use crate::model::Size;

/// Digests the parts that an entry depends on.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new())
            .and(kind)
            .and(env!("CARGO_PKG_VERSION"))
    }

    pub fn and(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0
            .update(&(part.as_ref().len() as u64).to_le_bytes())
            .update(part.as_ref());
        self
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..40].to_owned()
    }
}

pub struct Cache {
    folder: Option<PathBuf>,
    bound: Size,
    stored: AtomicUsize,
}

impl Cache {
    pub fn open() -> Self {
        let folder = crate::support::files::user_folder("XDG_CACHE_HOME", ".cache")
            .map(|folder| folder.join("entries"));
        let mib = std::env::var("JUIZ_CACHE_MIB")
            .ok()
            .and_then(|value| value.parse().ok());
        Self {
            folder,
            bound: Size::mib(mib.unwrap_or(1024)),
            stored: AtomicUsize::new(0),
        }
    }

    pub fn path(&self, key: &Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(key.name()))
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let (mut file, length) = crate::support::decode::open(&self.path(key)?).ok()?;
        let (mut digest, mut bytes) = ([0; 32], Vec::with_capacity(length as usize));
        file.read_exact(&mut digest)
            .and_then(|()| file.read_to_end(&mut bytes))
            .ok()?;
        let _ = file.set_modified(SystemTime::now());
        (blake3::hash(&bytes) == digest).then_some(bytes)
    }

    pub fn put(&self, key: &Key, bytes: &[u8]) {
        if let Some(path) = self.path(key) {
            self.store(&path, |file| {
                file.write_all(blake3::hash(bytes).as_bytes())
                    .and_then(|()| file.write_all(bytes))
            });
        }
    }

    /// Writes a file at or below an entry's path.
    pub fn store(&self, path: &Path, fill: impl FnOnce(&mut File) -> std::io::Result<()>) {
        let Some(folder) = &self.folder else { return };
        let write = || {
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(crate::support::files::folder_of(path))?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            fill(file.as_file_mut())?;
            file.persist(path).map_err(|failure| failure.error)
        };
        if write().is_ok() && self.stored.fetch_add(1, Ordering::Relaxed) % 64 == 63 {
            self.trim();
        }
    }

    /// Removes the entries that were used longest ago, until the rest fit the bound.
    fn trim(&self) {
        let entries = self
            .folder
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let mut entries: Vec<_> = entries
            .filter_map(|entry| {
                let (metadata, path) = (entry.metadata().ok()?, entry.path());
                let size = match metadata.is_dir() {
                    true => crate::support::files::descendants(&path)
                        .flat_map(|file| file.metadata())
                        .map(|m| m.len())
                        .sum(),
                    false => metadata.len(),
                };
                Some((metadata.modified().ok()?, size, path))
            })
            .collect();
        entries.sort_by(|a, b| b.cmp(a));
        let mut total = 0;
        for (_, size, path) in entries {
            total += size;
            if total > self.bound.0 {
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.stored.get_mut() > 0 {
            self.trim();
        }
    }
}
