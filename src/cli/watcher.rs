//! Noticing that a file which the last run used has changed.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{EventKind, RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use crate::base::cancel::Cancel;
use crate::base::files::{folder_of, is_hidden};
use crate::base::{Result, Text, lock};
use crate::source::language::Languages;

/// A library with more files and folders than this, such as a home folder, is not watched whole.
const LARGEST_LIBRARY: usize = 20_000;

pub struct Watcher {
    notifier: Mutex<notify::RecommendedWatcher>,
    watched: Arc<Mutex<Watched>>,
}

#[derive(Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// The files that a build read or looked for. Those beside them do not count.
    files_read: BTreeSet<PathBuf>,
    /// The folders in which any source code counts.
    libraries: BTreeSet<PathBuf>,
    /// This cancels the run in progress.
    cancel: Cancel,
    /// When that run began.
    started: Option<SystemTime>,
}

/// What juiz itself writes. A report in a watched folder must not start another run.
pub struct OwnOutput {
    pub reports: Vec<PathBuf>,
    /// The real path of the folder that `--save-output` names.
    pub saved_output: Option<PathBuf>,
}

impl Watcher {
    pub fn new(changed: Sender<()>, own: OwnOutput) -> Result<Self> {
        let languages = Languages::load()?;
        let watched = Arc::new(Mutex::<Watched>::default());
        let shared = watched.clone();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let watched = lock(&shared);
            let matters = |path: &PathBuf| watched.covers(path, &languages) && !own.includes(path);
            if is_a_write(event.kind) && event.paths.iter().any(matters) {
                watched.cancel.set();
                let _ = changed.send(());
            }
        });
        Ok(Self {
            notifier: Mutex::new(notifier.map_err(Text::verbatim)?),
            watched,
        })
    }

    /// Makes the next change set `cancel`.
    pub fn cancel_on_change(&self, cancel: Cancel) {
        let mut watched = lock(&self.watched);
        watched.cancel = cancel;
        watched.started = Some(SystemTime::now());
    }

    /// A file is watched through its folder, since editors save by renaming another file over it.
    pub fn add(&self, path: &Path) {
        let Ok(path) = path.canonicalize() else {
            return;
        };
        let mut watched = lock(&self.watched);
        let (folder, mode) = if path.is_dir() {
            watched.folders.insert(path.clone());
            (&*path, RecursiveMode::Recursive)
        } else {
            watched.files.insert(path.clone());
            if watched.is_in_a_watched_tree(&path) {
                return;
            }
            (folder_of(&path), RecursiveMode::NonRecursive)
        };
        drop(watched);
        let _ = lock(&self.notifier).watch(folder, mode);
    }

    /// Watches files that may not exist yet. They are known only after the build, so one that was
    /// saved in the meantime counts as a change at once.
    pub fn add_files_read(&self, paths: &[&Path]) {
        let files: Vec<_> = paths.iter().filter_map(|path| real_file(path)).collect();
        let mut folders = BTreeSet::new();
        let mut watched = lock(&self.watched);
        for file in files {
            if !watched.is_in_a_watched_tree(&file) {
                folders.insert(folder_of(&file).to_owned());
            }
            if watched.files_read.insert(file.clone()) && watched.was_saved_in_this_run(&file) {
                watched.cancel.set();
            }
        }
        drop(watched);
        for folder in folders {
            let _ = lock(&self.notifier).watch(&folder, RecursiveMode::NonRecursive);
        }
    }

    /// Watches the source code in folders, for a build that cannot say which of it was read.
    pub fn add_libraries(&self, paths: &[&Path]) {
        for path in paths {
            if !path.is_dir() {
                self.add_files_read(&[path]);
            } else if WalkDir::new(path)
                .into_iter()
                .nth(LARGEST_LIBRARY)
                .is_none()
            {
                lock(&self.watched).libraries.insert(path.to_path_buf());
                let _ = lock(&self.notifier).watch(path, RecursiveMode::Recursive);
            }
        }
    }
}

/// The real path of a file, or of where it would be.
fn real_file(path: &Path) -> Option<PathBuf> {
    match path.canonicalize() {
        Ok(real) => real.is_file().then_some(real),
        Err(_) => Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?)),
    }
}

fn is_a_write(kind: EventKind) -> bool {
    match kind {
        EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
        EventKind::Modify(ModifyKind::Metadata(_)) => false,
        _ => true,
    }
}

impl Watched {
    fn is_in_a_watched_tree(&self, path: &Path) -> bool {
        let mut trees = self.folders.iter().chain(&self.libraries);
        trees.any(|folder| path.starts_with(folder))
    }

    fn was_saved_in_this_run(&self, file: &Path) -> bool {
        let saved = file.metadata().and_then(|metadata| metadata.modified());
        match (self.started, saved) {
            (Some(started), Ok(saved)) => (started..SystemTime::now()).contains(&saved),
            _ => false,
        }
    }

    /// Source files beside a watched file count too, since it may use them.
    fn covers(&self, path: &Path, languages: &Languages) -> bool {
        let is_code = languages.by_extension(path).is_some() || languages.is_companion(path);
        let is_beside =
            |file: &PathBuf| file == path || (is_code && file.parent() == path.parent());
        let is_below = |folder: &PathBuf| {
            path.strip_prefix(folder)
                .is_ok_and(|rest| !rest.iter().any(is_hidden))
        };
        // A header needs no extension.
        let may_be_code = is_code || (path.extension().is_none() && !path.is_dir());
        let is_near_what_is_watched = self.files.iter().any(is_beside)
            || self.folders.iter().any(is_below)
            || (may_be_code && self.libraries.iter().any(is_below));
        self.files_read.contains(path)
            || (is_near_what_is_watched && !path.file_name().is_some_and(is_hidden))
    }
}

impl OwnOutput {
    fn includes(&self, path: &Path) -> bool {
        if self
            .saved_output
            .as_ref()
            .is_some_and(|folder| path.starts_with(folder))
        {
            let extension = path.extension().unwrap_or_default();
            if path.is_dir() || extension == "stdout" || extension == "stderr" {
                return true;
            }
        }
        let identity = |path: &Path| {
            path.metadata()
                .ok()
                .map(|metadata| (metadata.dev(), metadata.ino()))
        };
        let streams = ["/dev/stdout", "/dev/stderr"].map(Path::new);
        let mut ours = streams
            .into_iter()
            .chain(self.reports.iter().map(PathBuf::as_path))
            .filter_map(identity);
        identity(path).is_some_and(|file| ours.any(|our| our == file))
    }
}
