//! From a path to the packages there: through zips, wrapping folders and whole contests.

use std::path::{Path, PathBuf};

use super::cases::{self, Scheme};
use super::course::CasesFile;
use super::formats::Format;
use super::modules::Modules;
use super::staging::Staging;
use super::{misnamed, outward, own};
use crate::base::files::{self, Scratch};
use crate::base::model::{Case, Package};
use crate::base::{At, Result, Text, archive, quoted, say, shown, some_names};

const MOST_NESTED: usize = 3;

/// How many folders down a contest may keep its problems.
const CONTEST_DEPTH: usize = 4;

fn name_of(folder: &Path) -> String {
    files::name_of(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))
}

/// The list is never empty.
type Packages = Result<Vec<Result<Package>>>;

/// What a folder or zip with several problems stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contests {
    Expanded,
    Refused,
}

pub struct Locator<'a> {
    staging: Staging<'a>,
    modules: &'a Modules,
    contests: Contests,
    nesting: usize,
}

impl<'a> Locator<'a> {
    pub fn new(scratch: &'a Scratch, modules: &'a Modules, contests: Contests) -> Self {
        Self {
            staging: Staging::new(scratch),
            modules,
            contests,
            nesting: 0,
        }
    }

    pub fn read(&mut self, path: &Path) -> Packages {
        if let Some(zip) = path
            .ancestors()
            .find(|zip| archive::is_zip(zip) && zip.exists())
        {
            return self.zip(zip, path.strip_prefix(zip).unwrap_or(path));
        }
        if path.metadata().at(path)?.is_dir() {
            return self.folder(path);
        }
        let file = CasesFile::at(path)
            .ok_or_else(say::not_a_problem)
            .at(path)?;
        let name = file.own_name().unwrap_or_else(|| name_of(&file.root));
        let read = || own::of_course(&name, &file, &file.root, self.modules);
        Ok(vec![Ok(outward::guarded(&file.root, &|_| false, read)?)])
    }

    /// Reads a folder whose format is known.
    pub fn package(&mut self, format: Format, root: &Path) -> Result<Package> {
        format.read(&name_of(root), root, self.modules, &mut self.staging)
    }

    fn folder(&mut self, root: &Path) -> Packages {
        if let Some(format) = Format::of(root) {
            return Ok(vec![Ok(self.package(format, root)?)]);
        }
        let mut members = members(root, CONTEST_DEPTH);
        let outside_members =
            |inner: &Path| inner != Path::new("solutions") && !members.contains(&root.join(inner));
        let suite = cases::find(root, Scheme::Any, outside_members)?;
        // Cases of its own make a folder a problem, whatever zips lie about in it.
        let only_zips = members.iter().all(|member| archive::is_zip(member));
        if suite
            .cases
            .iter()
            .any(|case| only_zips || !case.name.contains('/'))
        {
            members = subtask_folders(&suite.cases)
                .into_iter()
                .map(|folder| root.join(folder))
                .collect();
        }
        if members.is_empty() {
            let mut package = outward::guarded(root, &|_| false, || {
                own::define(own::plain(&name_of(root), root, suite)?, root, self.modules)
            })?;
            package.warnings.extend(misnamed::settings(root));
            return Ok(vec![Ok(package)]);
        }
        let mut packages = self.contest(root, &members)?;
        let used = packages
            .iter()
            .flatten()
            .flat_map(|one| &one.location.folders);
        let used = Vec::from_iter(used.chain(&members).flat_map(|path| path.canonicalize()));
        let is_used = |input: &Path| {
            let folder = files::folder_of(input).canonicalize().unwrap_or_default();
            used.iter().any(|used| folder.starts_with(used))
        };
        let mut inputs = suite.cases.iter().filter_map(|case| case.input.path());
        if let Some(stray) = inputs.find(|input| !is_used(input))
            && let Some(first) = packages.iter_mut().flatten().next()
        {
            first
                .warnings
                .push(say::cases_outside_packages(shown(files::folder_of(stray))));
        }
        Ok(packages)
    }

    fn contest(&mut self, root: &Path, members: &[PathBuf]) -> Packages {
        match members {
            [only] => self.read(only),
            _ if self.contests == Contests::Expanded => {
                let each = members
                    .iter()
                    .map(|member| self.read(member).unwrap_or_else(|error| vec![Err(error)]));
                Ok(each.flatten().collect())
            }
            _ => Err(say::several_problems(listed(members))).at(root),
        }
    }

    /// Reads what `inner` names in a zip.
    fn zip(&mut self, zip: &Path, inner: &Path) -> Packages {
        if self.nesting == MOST_NESTED {
            return Err(say::zips_too_nested(MOST_NESTED)).at(zip);
        }
        let root = self.staging.unpack(zip)?;
        self.nesting += 1;
        let packages = within(&root, inner).and_then(|path| self.read(&path));
        self.nesting -= 1;
        let mut packages = packages?;
        // A case that was added to the unpacked copy would be lost with it.
        for package in packages.iter_mut().flatten() {
            package.location.store = None;
        }
        Ok(packages)
    }
}

/// The path that `inner` means in an unpacked zip. Wrapping folders and a `.zip` may be left out.
fn within(root: &Path, inner: &Path) -> Result<PathBuf> {
    let unwrapped: Vec<_> = std::iter::successors(Some(root.to_owned()), |folder| wrapped(folder))
        .take(8)
        .collect();
    if inner.as_os_str().is_empty() {
        return Ok(unwrapped.last().map_or(root, PathBuf::as_path).to_owned());
    }
    if inner.iter().any(|part| part == "..") {
        return Err(say::not_found()).at(&root.join(inner));
    }
    let reaches = |path: &PathBuf| {
        path.exists()
            || path
                .ancestors()
                .any(|zip| archive::is_zip(zip) && zip.exists())
    };
    let members = members(root, CONTEST_DEPTH);
    let member = members
        .iter()
        .find(|path| path.ends_with(inner) || path.with_extension("").ends_with(inner));
    let found = unwrapped
        .iter()
        .map(|folder| folder.join(inner))
        .find(reaches)
        .or_else(|| member.cloned());
    let hint = (!members.is_empty()).then(|| say::zip_holds(listed(&members)));
    found
        .ok_or_else(|| say::not_found().then(hint))
        .at(&root.join(inner))
}

/// The one folder that holds all of a folder's content, unless it is a group of cases.
fn wrapped(folder: &Path) -> Option<PathBuf> {
    let [only] = <[PathBuf; 1]>::try_from(files::children(folder)).ok()?;
    let is_wrapper = Format::of(&only).is_some() || !is_group_name(&files::name_of(&only));
    (only.is_dir() && !only.is_symlink() && Format::of(folder).is_none() && is_wrapper)
        .then_some(only)
}

fn is_group_name(name: &str) -> bool {
    let is_subtask = name.len() <= 2 && name.bytes().all(|byte| byte.is_ascii_digit());
    is_subtask
        || cases::is_side_folder(name)
        || ["sample", "secret", "custom", "tests"].contains(&name)
}

/// The packages and zips below a folder. A zip beside its unpacked self counts once.
fn members(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let candidates = entries.filter(|entry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir()) || archive::is_zip(&entry.path())
    });
    let mut paths: Vec<_> = candidates
        .filter(|entry| !files::is_hidden(&entry.file_name()))
        .map(|e| e.path())
        .filter(|path| !cases::is_data_folder(path))
        .collect();
    paths.sort_by(|a, b| crate::base::model::case_order(&files::name_of(a), &files::name_of(b)));
    let mut found = Vec::new();
    for path in paths {
        if archive::is_zip(&path) {
            if Format::of(&path.with_extension("")).is_none() {
                found.push(path);
            }
        } else if Format::of(&path).is_some() {
            found.push(path);
        } else if depth > 1 {
            found.extend(members(&path, depth - 1));
        }
    }
    found
}

/// The problems of an OBI contest, which nothing marks but its shape: `problem/subtask/case`.
fn subtask_folders(cases: &[Case]) -> Vec<&str> {
    let problems = cases
        .iter()
        .map(|case| match case.name.split('/').collect::<Vec<_>>()[..] {
            [problem, subtask, _] if subtask.parse::<u8>().is_ok() && !is_group_name(problem) => {
                Some(problem)
            }
            _ => None,
        });
    let mut problems = problems.collect::<Option<Vec<_>>>().unwrap_or_default();
    problems.dedup();
    if problems.len() > 1 {
        problems
    } else {
        Vec::new()
    }
}

/// Some paths, as a command must be given them.
pub fn listed(paths: &[PathBuf]) -> Text {
    let words = paths.iter().map(|path| quoted(&shown(path)));
    some_names(&Vec::from_iter(words), 30)
}
