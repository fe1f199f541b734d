//! What every command works with.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::watcher::Watcher;
use crate::base::cancel::{self, Cancel};
use crate::base::files::Scratch;
use crate::base::model::{Body, Event, Package, Source, Verdict};
use crate::base::{At, Locale, Result, Text, decode, overwriting, say};
use crate::course::assignment::{Assignment, in_kit};
use crate::judge::{Judge, Options};
use crate::package::{Modules, Workspace, fit_to_solution, is_assignment, protect, spare_solution};
use crate::report::{Console, printable};
use crate::source::file::SOURCE_LIMIT;
use crate::source::language::Languages;
use crate::source::notebook::is_notebook;

/// How a command ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

pub struct Session<'a> {
    pub console: &'a Console,
    pub locale: Locale,
    pub modules: &'a Modules,
    pub scratch: Arc<Scratch>,
    pub cancel: Cancel,
    /// With `--watch`, this is told of every file in use.
    pub watcher: Option<&'a Watcher>,
    /// With `--watch`, these are the cases that failed last time.
    pub failed_before: HashSet<String>,
    workspace: OnceLock<Result<Workspace>>,
}

impl<'a> Session<'a> {
    pub fn new(console: &'a Console, locale: Locale, modules: &'a Modules) -> Self {
        Self {
            console,
            locale,
            modules,
            scratch: Arc::default(),
            cancel: Cancel::default(),
            watcher: None,
            failed_before: HashSet::new(),
            workspace: OnceLock::new(),
        }
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        let workspace = self.workspace.get_or_init(|| Workspace::find(self.modules));
        workspace.as_ref().map_err(Clone::clone)
    }

    /// A source stands for its problem.
    pub fn open(&self, problem: &Path) -> Result<Package> {
        self.watch_path(problem);
        if self.is_source(problem)? {
            return self.open_beside(problem);
        }
        let mut package = self.workspace()?.open(problem, &self.scratch)?;
        package.location.argument = problem.to_string_lossy().into_owned();
        self.note_package(&package);
        Ok(package)
    }

    /// Whether a path is named as a source is, and is no problem's name. It need not exist, so that
    /// an error is about the file.
    pub fn is_source(&self, path: &Path) -> Result<bool> {
        let is_named_so = path.extension().is_some()
            && !path.is_dir()
            && (is_notebook(path) || Languages::load()?.by_extension(path).is_some());
        let is_problem = |it: &Workspace| it.names().iter().any(|name| path == Path::new(name));
        Ok(is_named_so && (path.exists() || !is_problem(self.workspace()?)))
    }

    /// The assignment, if the path names one.
    pub fn assignment(&self, path: &Path) -> Result<Option<Assignment>> {
        let own = is_assignment(path).then(|| path.to_owned());
        let Some(file) = own.or(in_kit(path, &self.scratch)?) else {
            return Ok(None);
        };
        self.watch_path(path);
        let assignment = Assignment::read(&file, self.modules, &self.scratch)?;
        (assignment.packages.iter()).for_each(|package| self.note_package(package));
        Ok(Some(assignment))
    }

    /// The assignment that a word names, or one of the problems that it lists with commas.
    pub fn assignment_or_problems(&self, word: &str) -> Result<Assignment> {
        if let Some(assignment) = self.assignment(word.as_ref())? {
            return Ok(assignment);
        }
        let names = word
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let packages = names
            .map(|name| self.open(name.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        match packages.is_empty() {
            true => Err(say::no_problem_named()),
            false => Ok(Assignment::of_packages(packages)),
        }
    }

    /// The problem, fitted to the solution that it is to judge.
    pub fn open_for(&self, problem: &Path, solution: &Path) -> Result<Package> {
        let mut package = self.open(problem)?;
        // A source that stands for the problem has chosen its cases already.
        match self.is_source(problem)? {
            true => spare_solution(&mut package, solution),
            false => fit_to_solution(&mut package, solution),
        }
        Ok(package)
    }

    /// The problem of a solution that is given alone.
    pub fn open_beside(&self, solution: &Path) -> Result<Package> {
        solution.metadata().at(solution)?;
        let package = self.workspace()?.beside(solution, &self.scratch)?;
        self.note_package(&package);
        Ok(package)
    }

    /// Keeps results from replacing a problem's files, and watches its folders if anything is watched.
    pub fn note_package(&self, package: &Package) {
        protect(package);
        let Some(watcher) = self.watcher else { return };
        let location = &package.location;
        let group = location.added_group.as_deref().unwrap_or_default();
        if let Some(store) = &location.store {
            watcher.add_folder(&store.join(group));
        }
        for folder in &location.folders {
            let is_temporary = self
                .scratch
                .root()
                .is_ok_and(|root| folder.starts_with(root));
            if !is_temporary {
                watcher.add(folder);
            }
        }
    }

    pub fn watch_path(&self, path: &Path) {
        if let Some(watcher) = self.watcher {
            watcher.add(path);
        }
    }

    /// The program that the user names by `path`. For `-` its text is read from stdin.
    pub fn source(&self, path: &Path, language: Option<&str>) -> Result<Source> {
        let mut source = if path == Path::new("-") {
            overwriting::protect(std::fs::canonicalize("/dev/stdin"));
            let text = decode::read_within(std::io::stdin(), SOURCE_LIMIT).at("stdin".as_ref())?;
            Source::new("stdin", Body::Text(text))
        } else {
            self.watch_path(path);
            path.metadata().at(path)?;
            overwriting::protect(path.is_file().then(|| path.to_owned()));
            Source::at(path)
        };
        source.language = language.map(Into::into);
        Ok(source)
    }

    pub fn judge(&self, mut options: Options) -> Result<Judge<'a>> {
        cancel::catch_interrupts();
        options.first.clone_from(&self.failed_before);
        for path in options
            .checker
            .iter()
            .chain(&options.interactor)
            .filter_map(|tool| tool.source.path())
        {
            self.watch_path(path);
        }
        let (console, watcher, scratch) = (self.console, self.watcher, self.scratch.clone());
        let observer = move |event: Event| match (event, watcher) {
            (Event::Built { files, libraries }, Some(watcher)) => {
                watcher.add_files_read(&lasting(files, &scratch));
                watcher.add_libraries(&lasting(libraries, &scratch));
            }
            (event, _) => console.event(event),
        };
        Judge::new(
            options,
            self.scratch.clone(),
            self.cancel.clone(),
            Box::new(observer),
        )
    }

    /// Prints a command's result.
    pub fn tell(&self, text: &Text) -> Result<()> {
        self.console
            .print(|out| writeln!(out, "{}", printable(text.get(self.locale))))
    }

    /// Tells of a failure that has no report to go in.
    pub fn fail(&self, verdict: Verdict, why: Text) -> Status {
        self.console.status(&Text::join(
            [Text::verbatim(verdict), verdict.meaning(), why],
            ": ",
        ));
        Status::Failed
    }
}

/// Those of `paths` that are not juiz's own temporary files, such as a zip's.
fn lasting<'p>(paths: &'p [PathBuf], scratch: &Scratch) -> Vec<&'p Path> {
    let root = scratch
        .root()
        .ok()
        .and_then(|root| root.canonicalize().ok());
    let is_temporary = |path: &Path| root.as_ref().is_some_and(|root| path.starts_with(root));
    let paths = paths.iter().map(PathBuf::as_path);
    paths.filter(|path| !is_temporary(path)).collect()
}
