//! The folder that holds `problems/` and `cases/`, and what a problem's name means there.

use std::path::{Path, PathBuf};

use super::course::{self, CasesFile};
use super::formats::Format;
use super::locate::{Contests, Locator};
use super::modules::Modules;
use super::{cases, cph, own};
use crate::base::files::{self, Scratch};
use crate::base::model::{Package, case_order};
use crate::base::{At, Result, Text, archive, clip, say, unaccented};
use crate::problems::builtin;

pub struct Workspace {
    pub root: PathBuf,
    /// Whether `root` holds problems or cases, rather than being only the current folder.
    pub found: bool,
    pub(super) modules: Modules,
}

/// Whether a path names an assignment's file. It need not exist, so that an error is about the file.
pub fn is_assignment(path: &Path) -> bool {
    files::extension_of(path) == "toml"
        && !path.is_dir()
        && !path.ends_with(own::SETTINGS)
        && CasesFile::at(path).is_none()
}

impl Workspace {
    pub fn find(modules: &Modules) -> Result<Self> {
        Self::seen_from(std::env::current_dir().at(Path::new("."))?, modules)
    }

    /// The workspace of whoever stands in the folder `here`, which is a real path.
    pub fn seen_from(here: PathBuf, modules: &Modules) -> Result<Self> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        for folder in here.ancestors() {
            let candidate = Self {
                root: folder.to_owned(),
                found: true,
                modules: modules.clone(),
            };
            if candidate.defined().next().is_some()
                || candidate
                    .case_folders()
                    .any(|f| cases::any_below(&f, 6) || course::is_in(&f))
            {
                return Ok(candidate);
            }
            if folder.join(".git").exists() || Some(folder) == home.as_deref() {
                break;
            }
        }
        Ok(Self {
            root: here,
            found: false,
            modules: modules.clone(),
        })
    }

    pub(super) fn problem_folder(&self, name: &str) -> PathBuf {
        self.root.join("problems").join(name)
    }

    pub(super) fn case_folder(&self, name: &str) -> PathBuf {
        self.root.join("cases").join(name)
    }

    fn defined(&self) -> impl Iterator<Item = PathBuf> {
        files::children(&self.root.join("problems"))
            .into_iter()
            .filter(|folder| own::has_settings(folder))
    }

    fn case_folders(&self) -> impl Iterator<Item = PathBuf> {
        files::children(&self.root.join("cases"))
            .into_iter()
            .filter(|folder| folder.is_dir())
    }

    /// Every name that means a problem here.
    pub fn names(&self) -> Vec<String> {
        let own = self
            .defined()
            .chain(self.case_folders())
            .map(|folder| files::name_of(&folder));
        let mut names: Vec<_> = self
            .modules
            .names()
            .into_iter()
            .map(str::to_owned)
            .chain(own)
            .collect();
        names.sort_by(|a, b| case_order(a, b));
        names.dedup();
        names
    }

    /// Whether the current folder is no workspace, but is a problem or holds cases itself.
    pub fn has_loose_cases(&self) -> bool {
        let holds = |inner: &str| cases::any_below(&self.root.join(inner), 2);
        let grouped = ["test", "tests", "sample", "samples", "1"]
            .into_iter()
            .any(holds);
        let sided = files::children(&self.root).iter().any(|folder| {
            let has_answer = |input: &PathBuf| cases::answer_path(input).is_file();
            cases::is_side_folder(&files::name_of(folder))
                && files::children(folder).iter().any(has_answer)
        });
        !self.found
            && (Format::of(&self.root).is_some()
                || cases::any_below(&self.root, 1)
                || grouped
                || sided)
    }

    /// The one problem that a name or a path means.
    pub fn open(&self, problem: &Path, scratch: &Scratch) -> Result<Package> {
        self.read(
            problem,
            Locator::new(scratch, &self.modules, Contests::Refused),
        )?
        .swap_remove(0)
    }

    /// The problem that `word` means to somebody who stands in `folder`.
    pub fn open_from(&self, folder: &Path, word: &str, scratch: &Scratch) -> Result<Package> {
        let word = &word.replace('\\', "/");
        let is_name = !word.contains('/')
            && (self.names().iter().any(|name| name == word) || !folder.join(word).exists());
        let problem = match is_name {
            true => PathBuf::from(word),
            false => folder.join(word).components().collect(),
        };
        let mut package = self.open(&problem, scratch)?;
        package.location.argument = problem.to_string_lossy().into_owned();
        Ok(package)
    }

    /// The same as [`Self::open`], but a contest stands for all its problems.
    pub fn open_all(&self, problem: &Path, scratch: &Scratch) -> Result<Vec<Result<Package>>> {
        self.read(
            problem,
            Locator::new(scratch, &self.modules, Contests::Expanded),
        )
    }

    fn read(&self, problem: &Path, mut locator: Locator) -> Result<Vec<Result<Package>>> {
        if cph::is_problem(problem) {
            return Ok(vec![Ok(cph::read(problem)?)]);
        }
        if is_assignment(problem) {
            return Err(say::assignment_has_several()).at(problem);
        }
        let word = problem.to_string_lossy();
        let is_path = word.contains('/')
            || [".", ".."].contains(&&*word)
            || archive::is_zip(problem)
            || (problem.is_file() && CasesFile::at(problem).is_some());
        let name = if is_path {
            self.name_at(problem)
        } else {
            Some(word.to_string())
        };
        match name
            .filter(|name| !name.is_empty())
            .and_then(|name| self.named(&name, &mut locator))
        {
            Some(package) => Ok(vec![Ok(package?)]),
            None if is_path || problem.is_dir() => locator.read(problem),
            None => Err(self.unknown(&word)),
        }
    }

    /// The name of this workspace's `problems/<name>` or `cases/<name>`, if the path is one.
    fn name_at(&self, path: &Path) -> Option<String> {
        let path = if path.file_name().is_some() {
            path.to_owned()
        } else {
            path.canonicalize().ok()?
        };
        let (name, parent) = (
            files::name_of(&path),
            files::folder_of(&path).canonicalize().ok()?,
        );
        let is = |top: &str| {
            self.root
                .join(top)
                .canonicalize()
                .is_ok_and(|top| top == parent)
        };
        let foreign = Format::of(&path).is_some() && !own::has_settings(&path);
        (path.is_dir() && !foreign && (is("problems") || is("cases"))).then_some(name)
    }

    pub(super) fn named(&self, name: &str, locator: &mut Locator) -> Option<Result<Package>> {
        let root = self.problem_folder(name);
        let store = self.case_folder(name);
        if own::has_settings(&root) {
            Some(self.defined_in(name, &root, &store))
        } else if let Some(problem) = self.modules.named(name) {
            let package = own::of_module(problem, &store);
            // Another crate's problem keeps its statements and example solutions on disk.
            if builtin(name).is_none() && root.is_dir() {
                return Some(
                    package.and_then(|package| own::define(package, &root, &self.modules)),
                );
            }
            Some(package)
        } else if let Some(format) = Format::of(&store) {
            Some(locator.package(format, &store))
        } else if store.is_dir() {
            Some(own::stored(name, &store))
        } else {
            None
        }
    }

    /// The problem that the settings in `root` define. Its cases are in `store`, or else in `root`.
    fn defined_in(&self, name: &str, root: &Path, store: &Path) -> Result<Package> {
        for folder in [root, store] {
            if let Some(file) = CasesFile::in_folder(folder)? {
                return own::of_course(name, &file, root, &self.modules);
            }
        }
        let package = if !store.exists() && cases::any_below(root, 3) {
            own::plain(name, root, own::cases_in(root)?)?
        } else {
            own::stored(name, store)?
        };
        own::define(package, root, &self.modules)
    }

    fn unknown(&self, word: &str) -> Text {
        let names = self.names();
        let plain = |name: &str| unaccented(&clip(name, 100)).to_lowercase();
        let likeness = names
            .iter()
            .map(|name| (strsim::jaro_winkler(&plain(word), &plain(name)), name));
        let hint = match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > 0.75 => say::nearest_problem(name),
            _ => say::known_problems(clip(&names.join(", "), 300)),
        };
        say::unknown_problem(clip(word, 100), hint)
    }
}
