//! The files outside a program's folder that its compiler read, by the compiler's own account.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// File times lag behind the clock by up to a tick of the kernel's.
const CLOCK_TICK: Duration = Duration::from_millis(10);

#[derive(Debug, Default, Hash, Serialize, Deserialize)]
pub struct Dependencies(Vec<(OsString, Option<Stamp>)>);

/// What changes whenever a file does. Unlike the time of modification, `changed` cannot be set.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Stamp {
    inode: u64,
    length: u64,
    changed: Duration,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Some(Self {
            inode: metadata.ino(),
            length: metadata.len(),
            changed,
        })
    }
}

impl Dependencies {
    /// Reads make rules from a compiler that ran in `folder`. Files below `own` are left out.
    pub fn read(rules: &[Vec<u8>], folder: &Path, own: &Path) -> Self {
        let named = rules.iter().flat_map(|rules| prerequisites(rules));
        let mut paths: Vec<_> = named.map(|path| resolved(folder, &path)).collect();
        paths.retain(|path| !path.starts_with(own));
        paths.sort();
        paths.dedup();
        let stamped = |path: PathBuf| {
            let stamp = Stamp::of(&path);
            (path.into(), stamp)
        };
        Self(paths.into_iter().map(stamped).collect())
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = PathBuf> {
        self.0.iter().map(|(path, _)| path.into())
    }

    pub fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(path, stamp)| Stamp::of(path.as_ref()) == *stamp)
    }

    /// Whether a file may have been edited after `start`, so that it is not what was compiled.
    pub fn changed_since(&self, start: SystemTime) -> bool {
        let start = start.duration_since(UNIX_EPOCH).unwrap_or_default();
        let is_late = |stamp: &Stamp| stamp.changed + CLOCK_TICK >= start;
        self.0
            .iter()
            .any(|(_, stamp)| stamp.as_ref().is_none_or(is_late))
    }
}

/// The compiler's folder is gone by now, so a leading `..` is resolved by name alone.
fn resolved(folder: &Path, path: &Path) -> PathBuf {
    let mut folder = folder.to_owned();
    let mut parts = path.components().peekable();
    while parts.next_if_eq(&Component::ParentDir).is_some() {
        folder.pop();
    }
    folder.extend(parts);
    folder
}

/// The paths to the right of the colon in each rule.
fn prerequisites(rules: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in lines_of_words(rules) {
        if line.first().is_some_and(|word| word.starts_with(b"#")) {
            continue;
        }
        let after_targets = line
            .into_iter()
            .skip_while(|word| !word.ends_with(b":"))
            .skip(1);
        paths.extend(after_targets.map(|word| PathBuf::from(OsString::from_vec(word))));
    }
    paths
}

/// In make's syntax a backslash continues a line or escapes a space or `#`, and `$$` is `$`.
fn lines_of_words(text: &[u8]) -> Vec<Vec<Vec<u8>>> {
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut word = Vec::new();
    let mut bytes = text.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(bytes.next()),
            (b'\\', Some(b'\n')) => {
                bytes.next();
            }
            (b' ' | b'\t' | b'\n', _) => {
                if !word.is_empty() {
                    line.push(std::mem::take(&mut word));
                }
                if byte == b'\n' {
                    lines.push(std::mem::take(&mut line));
                }
            }
            _ => word.push(byte),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_as_make_reads_them() {
        let rules = b"a.out: a.c /my\\ lib/b\\#1.h \\\n /c$$.h\n\n/c$$.h:\n# env-dep:A: b\n";
        assert_eq!(
            prerequisites(rules),
            ["a.c", "/my lib/b#1.h", "/c$.h"].map(PathBuf::from)
        );
    }

    #[test]
    fn only_files_outside_the_compilers_own_folder_count() {
        let rules = [b"a.out: a.c ../b.h ../../../c.h /d.h".to_vec()];
        let read = Dependencies::read(&rules, "/x/own/source/src".as_ref(), "/x/own".as_ref());
        let paths: Vec<_> = read.0.into_iter().map(|(path, _)| path).collect();
        assert_eq!(paths, ["/d.h", "/x/c.h"]);
    }
}
