//! Keeping results from being written over the files that they were made from.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{At, Result, say};

/// What tells a regular file from all others, whichever link or spelling leads to it.
fn identity(path: &Path) -> Option<(u64, u64)> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.dev(), metadata.ino()))
}

/// Fails if one of `outputs` is among `inputs`. Those are looked at only if some output exists.
pub fn refuse(outputs: &[PathBuf], inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    let existing = outputs
        .iter()
        .filter_map(|path| Some((identity(path)?, path)));
    let existing: HashMap<_, _> = existing.collect();
    if existing.is_empty() {
        return Ok(());
    }
    match inputs
        .into_iter()
        .find_map(|input| existing.get(&identity(&input)?))
    {
        Some(output) => Err(say::would_overwrite_input()).at(output),
        None => Ok(()),
    }
}

/// Fails if two of `outputs` are the same file.
pub fn refuse_repeats(outputs: &[PathBuf]) -> Result<()> {
    let mut seen = HashSet::new();
    for path in outputs.iter().filter(|path| !path.starts_with("/dev")) {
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

/// A file, or all the files in a folder.
pub fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(path).into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path)
}
