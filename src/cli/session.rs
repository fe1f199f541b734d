//! What every command works with.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::watch::Watcher;
use crate::judge::{Judge, Settings};
use crate::model::{Package, Source};
use crate::package::Workspace;
use crate::report::{Console, printable};
use crate::support::cancel::{self, Cancel};
use crate::support::files::Scratch;
use crate::words::{Locale, Result, Text};

pub struct Session<'a> {
    pub console: &'a Console,
    pub locale: Locale,
    pub scratch: Arc<Scratch>,
    pub cancel: Cancel,
    /// With `--watch`: who is told of the files in use, and the cases that failed last time.
    pub watcher: Option<&'a Watcher>,
    pub failed_before: HashSet<String>,
    workspace: OnceLock<Result<Workspace>>,
}

impl<'a> Session<'a> {
    pub fn new(console: &'a Console, locale: Locale) -> Self {
        let (scratch, cancel, watcher, failed_before, workspace) = Default::default();
        Self {
            console,
            locale,
            scratch,
            cancel,
            watcher,
            failed_before,
            workspace,
        }
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace
            .get_or_init(Workspace::find)
            .as_ref()
            .map_err(Clone::clone)
    }

    pub fn open(&self, problem: &Path) -> Result<Package> {
        self.follow_file(problem);
        let package = self.workspace()?.open(problem, &self.scratch)?;
        Ok(self.follow(Package {
            argument: problem.to_string_lossy().into_owned(),
            ..package
        }))
    }

    /// Watches a problem's files, if anything is watched.
    pub fn follow(&self, package: Package) -> Package {
        if let Some(watcher) = self.watcher {
            let temporary = |folder: &&std::path::PathBuf| {
                self.scratch
                    .root()
                    .is_ok_and(|root| folder.starts_with(root))
            };
            package
                .folders
                .iter()
                .chain(&package.store)
                .filter(|folder| !temporary(folder))
                .for_each(|folder| watcher.add(folder));
        }
        package
    }

    pub fn follow_file(&self, path: &Path) {
        self.watcher
            .iter()
            .filter(|_| path.exists())
            .for_each(|watcher| watcher.add(path));
    }

    /// A solution that the user names.
    pub fn source(&self, path: &Path, language: Option<&str>) -> Result<Source> {
        use crate::words::At;
        self.follow_file(path);
        path.metadata().at(path)?;
        Ok(Source {
            language: language.map(Into::into),
            ..Source::at(path)
        })
    }

    pub fn judge(&self, settings: Settings) -> Result<Judge<'a>> {
        cancel::catch_interrupts();
        let (console, settings) = (
            self.console,
            Settings {
                first: self.failed_before.clone(),
                ..settings
            },
        );
        Judge::new(
            settings,
            self.scratch.clone(),
            self.cancel.clone(),
            Box::new(move |event| console.event(event)),
        )
    }

    /// Prints a command's result.
    pub fn tell(&self, text: &Text) -> Result<()> {
        self.console
            .print(|out| writeln!(out, "{}", printable(text.get(self.locale))))
    }
}
