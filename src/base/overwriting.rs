//! Keeping results from being written over the files that they were made from.
//!
//! Whatever is opened for reading is noted here, and [`Draft::replace`](super::files::Draft::replace)
//! asks before it writes.

use std::collections::{BTreeSet, HashSet};
use std::fs::Metadata;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{At, Result, lock, say};

/// What tells a file from all others, whichever link or spelling leads to it. The time of its last
/// change tells it from a later file with the same inode. It is a hash, since every case has two.
type Identity = u64;

static READ: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());

/// Files and folders that are not looked at until some result would replace a file.
static PROTECTED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static PROTECTED_FILES: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());

fn identity(file: &Metadata) -> Identity {
    let parts = (file.dev(), file.ino(), file.mtime(), file.mtime_nsec());
    BuildHasherDefault::<DefaultHasher>::new().hash_one(parts)
}

fn identity_at(path: &Path) -> Option<Identity> {
    Some(identity(&path.metadata().ok().filter(Metadata::is_file)?))
}

pub fn note_read(file: &Metadata) {
    lock(&READ).insert(identity(file));
}

pub fn was_read(path: &Path) -> bool {
    identity_at(path).is_some_and(|file| lock(&READ).contains(&file))
}

/// Keeps results from replacing these files, or any in these folders, even if they are never read.
pub fn protect(paths: impl IntoIterator<Item = PathBuf>) {
    lock(&PROTECTED).extend(paths);
}

/// Fails if a result must not replace the file at `path`.
pub fn check(path: &Path) -> Result<()> {
    let Some(file) = identity_at(path) else {
        return Ok(());
    };
    let mut protected = lock(&PROTECTED_FILES);
    for path in std::mem::take(&mut *lock(&PROTECTED)) {
        let entries = walkdir::WalkDir::new(path).into_iter().flatten();
        protected.extend(entries.filter_map(|entry| identity_at(entry.path())));
    }
    if protected.contains(&file) || lock(&READ).contains(&file) {
        return Err(say::would_overwrite_input()).at(path);
    }
    Ok(())
}

/// Finds out early that one of `outputs` will be refused, or that two are the same file.
pub fn check_all(outputs: &[PathBuf]) -> Result<()> {
    let mut seen = HashSet::new();
    for path in outputs.iter().filter(|path| !path.starts_with("/dev")) {
        check(path)?;
        let real = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .at(path)?;
        if !seen.insert(real) {
            return Err(say::named_for_two_results()).at(path);
        }
    }
    Ok(())
}
