//! What is worth keeping between runs, in the user's cache folder.
//!
//! An entry is one file that starts with its own checksum and arrives by a rename, so judges share
//! the cache without locks and a damaged entry reads as a missing one. Programs never run from
//! here. Without a writable folder there is no cache, and all else works.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::digest::Digest;
use super::model::Size;
use super::{decode, files};

/// The cache is trimmed each time that this many entries have been stored, and when it is dropped.
const TRIM_INTERVAL: usize = 64;

pub struct Cache {
    folder: Option<PathBuf>,
    bound: Size,
    stored: AtomicUsize,
}

impl Cache {
    pub fn open() -> Self {
        let folder = files::user_folder("XDG_CACHE_HOME", ".cache");
        let mib = std::env::var("JUIZ_CACHE_MIB").ok();
        let mib = mib.and_then(|value| value.parse().ok());
        Self {
            folder: folder.map(|folder| folder.join("entries")),
            bound: Size::mib(mib.unwrap_or(1024)),
            stored: AtomicUsize::new(0),
        }
    }

    pub fn path(&self, key: Digest) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(key.to_string()))
    }

    pub fn get(&self, key: Digest) -> Option<Vec<u8>> {
        let (mut file, length) = decode::open(&self.path(key)?).ok()?;
        let mut checksum = [0; 32];
        file.read_exact(&mut checksum).ok()?;
        let mut bytes = Vec::with_capacity(length as usize);
        file.read_to_end(&mut bytes).ok()?;
        let _ = file.set_modified(SystemTime::now());
        (blake3::hash(&bytes) == checksum).then_some(bytes)
    }

    pub fn put(&self, key: Digest, bytes: &[u8]) {
        let Some(path) = self.path(key) else { return };
        self.store(&path, |file| {
            file.write_all(blake3::hash(bytes).as_bytes())?;
            file.write_all(bytes)
        });
    }

    /// The value that was saved under a key.
    pub fn load<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        serde_json::from_slice(&self.get(key)?).ok()
    }

    pub fn save(&self, key: Digest, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.put(key, &json);
        }
    }

    /// Writes a file at or below an entry's path. A failure only means that it is not kept.
    pub fn store(&self, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) {
        let Some(folder) = &self.folder else { return };
        let write = || {
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(files::folder_of(path))?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            fill(file.as_file_mut())?;
            file.persist(path).map_err(|failure| failure.error)
        };
        if write().is_err() {
            return;
        }
        let stored = self.stored.fetch_add(1, Ordering::Relaxed) + 1;
        if stored.is_multiple_of(TRIM_INTERVAL) {
            self.trim();
        }
    }

    /// Removes the entries that were used longest ago, until the rest fit the bound.
    fn trim(&self) {
        let listing = self.folder.iter().flat_map(fs::read_dir).flatten();
        let mut entries: Vec<_> = listing.flatten().filter_map(last_use_and_size).collect();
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

fn last_use_and_size(entry: fs::DirEntry) -> Option<(SystemTime, u64, PathBuf)> {
    let metadata = entry.metadata().ok()?;
    let size = if metadata.is_dir() {
        let inner = files::descendants(&entry.path()).flat_map(|file| file.metadata());
        inner.map(|metadata| metadata.len()).sum()
    } else {
        metadata.len()
    };
    Some((metadata.modified().ok()?, size, entry.path()))
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.stored.get_mut() > 0 {
            self.trim();
        }
    }
}
