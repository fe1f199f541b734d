//! Noticing that a file which the last run used has changed.
//!
//! Files are looked at again and again, by their paths. Unlike the system's events, that works on
//! WSL's `/mnt/c` and on network folders, and for a folder that is deleted and comes back.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::base::files::{children, folder_of, is_hidden};
use crate::base::{Result, lock};
use crate::source::language::Languages;

/// Only this many files and folders are looked at in one tree, which may be a home folder.
const LARGEST_TREE: usize = 20_000;
/// A look is followed by a rest this many times as long, so that a large or slow tree costs little.
const REST: u32 = 10;

/// Which files a watched path stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    /// A file that a build read or looked for.
    File,
    /// A file and the sources beside it, since it may use them.
    WithNeighbours,
    Tree,
    /// The source code in a tree.
    Library,
}

struct Look {
    stamp: u64,
    next: Instant,
}

/// What juiz itself writes. A report in a watched folder must not start another run.
pub struct OwnOutput {
    pub reports: Vec<PathBuf>,
    /// The real path of the folder that `--save-output` names.
    pub saved_output: Option<PathBuf>,
}

pub struct Watcher {
    languages: Languages,
    own: OwnOutput,
    watched: Mutex<BTreeMap<(Scope, PathBuf), Look>>,
    /// When the run in progress began, and whether a file was saved since then before it was watched.
    run: Mutex<(SystemTime, bool)>,
}

impl Watcher {
    pub fn new(mut own: OwnOutput) -> Result<Self> {
        own.reports = own.reports.iter().map(|path| whole(path)).collect();
        Ok(Self {
            languages: Languages::load()?,
            own,
            watched: Mutex::default(),
            run: Mutex::new((SystemTime::now(), false)),
        })
    }

    /// From now on, a change is one since this moment.
    pub fn start_run(&self) {
        *lock(&self.run) = (SystemTime::now(), false);
        for ((scope, path), look) in &mut *lock(&self.watched) {
            *look = self.look(*scope, path);
        }
    }

    pub fn has_seen_a_change(&self) -> bool {
        let mut watched = lock(&self.watched);
        let mut due = watched
            .iter_mut()
            .filter(|(_, look)| look.next <= Instant::now());
        lock(&self.run).1
            || due.any(|((scope, path), look)| {
                std::mem::replace(look, self.look(*scope, path)).stamp != look.stamp
            })
    }

    pub fn add(&self, path: &Path) {
        match path.metadata() {
            Ok(found) if found.is_dir() => self.watch(Scope::Tree, path),
            Ok(_) => self.watch(Scope::WithNeighbours, path),
            Err(_) => self.watch(Scope::File, path),
        };
    }

    /// Watches a folder that may not exist yet.
    pub fn add_folder(&self, path: &Path) {
        self.watch(Scope::Tree, path);
    }

    /// Watches files that may not exist yet. They are known only after the build, so one that was
    /// saved in the meantime counts as a change at once.
    pub fn add_files_read(&self, paths: &[&Path]) {
        for path in paths.iter().filter(|path| self.watch(Scope::File, path)) {
            let saved = path
                .metadata()
                .ok()
                .filter(Metadata::is_file)
                .and_then(|it| it.modified().ok());
            let (started, is_stale) = &mut *lock(&self.run);
            *is_stale |= saved.is_some_and(|saved| (*started..SystemTime::now()).contains(&saved));
        }
    }

    /// Watches the source code in folders, for a build that cannot say which of it was read.
    pub fn add_libraries(&self, paths: &[&Path]) {
        for path in paths {
            self.watch(
                if path.is_dir() {
                    Scope::Library
                } else {
                    Scope::File
                },
                path,
            );
        }
    }

    /// Returns whether it was not watched before.
    fn watch(&self, scope: Scope, path: &Path) -> bool {
        let (mut watched, key) = (lock(&self.watched), (scope, whole(path)));
        let is_new = !watched.contains_key(&key);
        watched
            .entry(key)
            .or_insert_with_key(|(scope, path)| self.look(*scope, path));
        is_new
    }

    fn look(&self, scope: Scope, path: &Path) -> Look {
        let start = Instant::now();
        let is_code = |path: &Path| {
            self.languages.by_extension(path).is_some() || self.languages.is_companion(path)
        };
        let tree = || {
            let entries = WalkDir::new(path)
                .follow_links(true)
                .into_iter()
                .filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
            entries
                .flatten()
                .take(LARGEST_TREE)
                .map(walkdir::DirEntry::into_path)
        };
        let files: Vec<_> = match scope {
            Scope::File => vec![path.to_owned()],
            Scope::WithNeighbours => children(folder_of(path))
                .into_iter()
                .filter(|it| is_code(it))
                .chain([path.to_owned()])
                .collect(),
            Scope::Tree => tree().collect(),
            // A header needs no extension.
            Scope::Library => tree()
                .filter(|it| is_code(it) || it.extension().is_none())
                .collect(),
        };
        let streams = ["/dev/stdout", "/dev/stderr"]
            .map(|it| Path::new(it).metadata().ok().map(|it| (it.dev(), it.ino())));
        let stamp = |path: &PathBuf| {
            let is_watched =
                |it: &Metadata| it.is_file() && !streams.contains(&Some((it.dev(), it.ino())));
            let file = path
                .metadata()
                .ok()
                .filter(is_watched)
                .filter(|_| !self.own.includes(path))?;
            let mut hasher = DefaultHasher::new();
            (
                path,
                file.len(),
                file.ino(),
                file.mtime(),
                file.mtime_nsec(),
            )
                .hash(&mut hasher);
            Some(hasher.finish())
        };
        Look {
            stamp: files.iter().filter_map(stamp).fold(0, u64::wrapping_add),
            next: Instant::now() + (REST * start.elapsed()).min(Duration::from_secs(5)),
        }
    }
}

/// A path that does not depend on the current folder. A file keeps its own name, even if it is a link.
fn whole(path: &Path) -> PathBuf {
    let beside = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    let real = if path.is_dir() {
        path.canonicalize().ok()
    } else {
        beside()
    };
    real.or_else(|| std::path::absolute(path).ok())
        .unwrap_or_default()
}

impl OwnOutput {
    fn includes(&self, path: &Path) -> bool {
        let is_stream = path
            .extension()
            .is_some_and(|it| it == "stdout" || it == "stderr");
        self.reports.iter().any(|report| report == path)
            || is_stream
                && self
                    .saved_output
                    .as_ref()
                    .is_some_and(|folder| path.starts_with(folder))
    }
}
