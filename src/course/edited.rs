//! Telling a file of marks or feedback that a person has changed since juiz wrote it.

use std::path::Path;

use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::{At, Result, say};

/// The key under which the digest of a file's content is kept, and that digest now.
fn key_and_digest(path: &Path) -> Option<(Digest, String)> {
    let real = path.canonicalize().ok().filter(|real| real.is_file())?;
    let content = Digest::of("content", std::fs::read(&real).ok()?);
    Some((Digest::of("marks written", real), content.to_string()))
}

pub fn note_written(path: &Path) {
    if let Some((key, digest)) = key_and_digest(path) {
        Cache::open().put(key, digest.as_bytes());
    }
}

pub fn refuse_if_edited(path: &Path) -> Result<()> {
    let is_edited = |(key, digest): (Digest, String)| {
        (Cache::open().get(key)).is_some_and(|written| written != digest.as_bytes())
    };
    match key_and_digest(path).is_some_and(is_edited) {
        true => Err(say::edited_by_hand()).at(path),
        false => Ok(()),
    }
}
