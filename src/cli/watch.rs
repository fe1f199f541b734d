//! `--watch`: judging again when a file changes.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{EventKind, RecursiveMode, Watcher as _};

use super::{Session, Status};
use crate::language::Languages;
use crate::model::Report;
use crate::support::cancel::{self, Cancel};
use crate::support::files::{folder_of, is_hidden};
use crate::words::{Result, Text, say};

/// An editor's save is several events. This much quiet ends them.
const SETTLE: Duration = Duration::from_millis(80);

pub struct Watcher {
    notifier: Mutex<notify::RecommendedWatcher>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Of the run in progress.
    cancel: Cancel,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    fn new(changed: Sender<()>, report: Option<PathBuf>) -> Result<Self> {
        let (state, languages) = (Arc::new(Mutex::<State>::default()), Languages::load()?);
        let shared = state.clone();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let writes = match event.kind {
                EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
                kind => !matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))),
            };
            let state = lock(&shared);
            if writes
                && event.paths.iter().any(|path| {
                    state.cares_for(path, &languages) && !is_our_output(path, report.as_deref())
                })
            {
                state.cancel.set();
                let _ = changed.send(());
            }
        });
        Ok(Self {
            notifier: Mutex::new(notifier.map_err(Text::verbatim)?),
            state,
        })
    }

    /// A file is watched through its folder, since editors save by renaming another over it.
    pub fn add(&self, path: &Path) {
        let Ok(path) = path.canonicalize() else {
            return;
        };
        let (folder, mode) = if path.is_dir() {
            (&*path, RecursiveMode::Recursive)
        } else {
            (folder_of(&path), RecursiveMode::NonRecursive)
        };
        let mut state = lock(&self.state);
        let covered = !path.is_dir()
            && state
                .folders
                .iter()
                .any(|watched| folder.starts_with(watched));
        if path.is_dir() {
            &mut state.folders
        } else {
            &mut state.files
        }
        .insert(path.clone());
        drop(state);
        if !covered {
            let _ = lock(&self.notifier).watch(folder, mode);
        }
    }
}

impl State {
    fn cares_for(&self, path: &Path, languages: &Languages) -> bool {
        let is_code = languages.by_extension(path).is_some() || languages.is_companion(path);
        let beside = |file: &PathBuf| file == path || (is_code && file.parent() == path.parent());
        let below = |folder: &PathBuf| {
            path.strip_prefix(folder)
                .is_ok_and(|rest| !rest.iter().any(is_hidden))
        };
        !path.file_name().is_some_and(is_hidden)
            && (self.files.iter().any(beside) || self.folders.iter().any(below))
    }
}

/// A report written into a watched folder must not start another.
fn is_our_output(path: &Path, report: Option<&Path>) -> bool {
    let identity = |path: &Path| {
        path.metadata()
            .ok()
            .map(|metadata| (metadata.dev(), metadata.ino()))
    };
    let ours = ["/dev/stdout", "/dev/stderr"]
        .map(Path::new)
        .into_iter()
        .chain(report);
    identity(path).is_some_and(|file| ours.filter_map(identity).any(|our| our == file))
}

/// Calls `once` now and after every change, until Ctrl-C.
pub fn repeat(
    session: &Session,
    report: Option<&Path>,
    once: impl Fn(&Session) -> Result<(Report, Status)>,
) -> Result<Status> {
    let (sender, changes) = mpsc::channel();
    let watcher = Watcher::new(sender, report.map(Path::to_owned))?;
    let (mut failed, mut first) = (HashSet::new(), true);
    while !cancel::interrupted() {
        let mut round = Session::new(session.console, session.locale);
        (round.watcher, round.failed_before) = (Some(&watcher), failed.clone());
        lock(&watcher.state).cancel = round.cancel.clone();
        match once(&round) {
            _ if round.cancel.is_set() => {}
            Ok((report, _)) => {
                let cases = report.runs.into_iter().flat_map(|run| run.cases);
                let failures: HashSet<_> = cases
                    .filter(|case| case.verdict.is_failure())
                    .map(|case| case.name)
                    .collect();
                // A compile error leaves the last failures as the best guess.
                failed = if failures.is_empty() {
                    failed
                } else {
                    failures
                };
            }
            Err(why) if first => return Err(why),
            Err(why) => session.console.error(&why),
        }
        first = false;
        if !round.cancel.is_set() {
            session.console.status(&say::watching());
        }
        while !round.cancel.is_set() {
            let _ = changes.recv_timeout(SETTLE);
        }
        while changes.recv_timeout(SETTLE).is_ok() && !cancel::interrupted() {}
    }
    Ok(Status::Interrupted)
}
