//! The problem of a solution that is given alone.

mod added;
mod ownership;
mod stored;

use std::path::{Path, PathBuf};

use super::cases::{self, Scheme, Suite};
use super::formats::Format;
use super::locate::{Contests, Locator, listed};
use super::workspace::Workspace;
use super::{cph, own};
use crate::base::files::{self, Scratch};
use crate::base::model::{ADDED_CASES, Package, is_added_group};
use crate::base::{Result, Text, quoted, say, shown, some_names};
use ownership::{OwnCases, Owners};

const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
/// The cases of a solution in one of these folders lie beside the folder.
const SOLUTION_FOLDERS: [&str; 5] = ["sol", "sols", "solution", "solutions", "submissions"];
/// How many folders above a solution's own its package may be.
const DEEPEST_IN_PACKAGE: usize = 3;
/// A source may lie in a home folder, of which this many folders are searched for its cases.
const MOST_FOLDERS_SEARCHED: usize = 100;

impl Workspace {
    /// The solution's problem, with the cases that were added to the solution.
    pub fn beside(&self, solution: &Path, scratch: &Scratch) -> Result<Package> {
        added::include(self.problem_of(solution, scratch)?, solution)
    }

    /// The problem named like the solution, else the cases by it, else the package that it is in,
    /// else the workspace's problem that its name abbreviates, else its cases in any folder by it.
    fn problem_of(&self, solution: &Path, scratch: &Scratch) -> Result<Package> {
        if let Some(package) = self.stated_for(solution, scratch) {
            return package;
        }
        let stem = files::stem_of(solution);
        let folder = files::folder_of(solution);
        let own_cases = cases_of(solution, folder)?;
        let others = own_cases.others.clone();
        let stored = stored::problems_for(self, &stem);
        if let Some(mut package) = self.next_to(solution, own_cases, scratch)? {
            package.warnings.extend(passed_over(&stored, solution));
            return Ok(package);
        }
        if let Some(package) = self.around(solution, scratch)? {
            return Ok(package);
        }
        let mut elsewhere = in_other_folders(solution)?;
        if stored.is_empty() && elsewhere.len() > 1 {
            let folders = Vec::from_iter(elsewhere.into_iter().map(|(folder, _)| folder));
            return Err(several(&folders, solution));
        }
        if let Some((folder, suite)) = elsewhere.pop().filter(|_| stored.is_empty()) {
            return loose(solution, &folder, suite);
        }
        match &stored[..] {
            [only] => self.open(only, scratch),
            [] => {
                let mut package = Package::new(&stem, folder);
                package.location.argument = shown(solution);
                package.location.origin = Text::verbatim(shown(folder));
                package.incomplete = Some(match others.is_empty() {
                    true => say::no_problem_beside(shown(solution), stem),
                    false => say::only_others_cases(
                        shown(solution),
                        some_names(&others, 6),
                        stem,
                        quoted(&shown(folder)),
                    ),
                });
                Ok(added::adopt(package, solution))
            }
            _ => Err(several(&stored, solution)),
        }
    }

    /// The problem that has the solution's very name, or whose settings lie beside it.
    fn stated_for(&self, solution: &Path, scratch: &Scratch) -> Option<Result<Package>> {
        let stem = files::stem_of(solution);
        let mut names = [stem.clone(), stem.to_lowercase()]
            .into_iter()
            .filter(|name| !name.trim_matches('.').is_empty());
        let mut locator = Locator::new(scratch, &self.modules, Contests::Refused);
        if let Some(package) = names.find_map(|name| self.named(&name, &mut locator)) {
            return Some(package);
        }
        let folder = files::folder_of(solution);
        if Format::of(folder).is_some() {
            return Some(self.open(&folder.join("."), scratch));
        }
        let mut inner = TEST_FOLDERS.iter().map(|name| folder.join(name));
        let inner = inner.find(|inner| own::has_settings(inner))?;
        Some(self.open(&inner.join("."), scratch))
    }

    /// The problem in the solution's own folder: its share of the case files, cph's file for it, or
    /// a folder of its name.
    fn next_to(
        &self,
        solution: &Path,
        own_cases: OwnCases,
        scratch: &Scratch,
    ) -> Result<Option<Package>> {
        let folder = files::folder_of(solution);
        let mut candidates = cph::problems_of(solution);
        candidates.extend(namesake_folders(solution));
        if !own_cases.suite.cases.is_empty() && (own_cases.is_by_name || candidates.is_empty()) {
            let mut package = loose(solution, folder, own_cases.suite)?;
            package.warnings.extend(passed_over(&candidates, solution));
            return Ok(Some(package));
        }
        if own_cases
            .suite
            .cases
            .iter()
            .any(|case| case.answer.is_some())
        {
            candidates.push(folder.to_owned());
        }
        match &candidates[..] {
            [] => Ok(None),
            [only] if cph::is_problem(only) => Ok(Some(added::adopt(cph::read(only)?, solution))),
            [only] => {
                let mut package = self.open(only, scratch)?;
                package.location.is_of_source =
                    package.location.is_plain && !package.location.has_own_settings;
                Ok(Some(package))
            }
            _ => Err(several(&candidates, solution)),
        }
    }

    /// The package that holds the solution's folder.
    fn around(&self, solution: &Path, scratch: &Scratch) -> Result<Option<Package>> {
        let Ok(start) = files::folder_of(solution).canonicalize() else {
            return Ok(None);
        };
        for inner in start.ancestors().take(DEEPEST_IN_PACKAGE) {
            let Some(folder) = inner.parent().filter(|_| !inner.join(".git").exists()) else {
                break;
            };
            if Format::of(folder).is_some() {
                return self.open(folder, scratch).map(Some);
            }
            if SOLUTION_FOLDERS.contains(&files::name_of(inner).to_lowercase().as_str()) {
                let suite = cases_of(solution, folder)?.suite;
                if !suite.cases.is_empty() {
                    return loose(solution, folder, suite).map(Some);
                }
            }
        }
        Ok(None)
    }
}

/// A problem of loose cases has the solution's name, but a command must name it by its folder.
fn loose(solution: &Path, folder: &Path, suite: Suite) -> Result<Package> {
    let mut package = own::plain(&files::stem_of(solution), folder, suite)?;
    package.location.argument = shown(folder);
    spare_solution(&mut package, solution);
    package.unused.retain(|file| !own::is_everyday(&file.path));
    Ok(added::adopt(package, solution))
}

/// The solution's cases in the folders beside it, of any name, that have some named after it.
fn in_other_folders(solution: &Path) -> Result<Vec<(PathBuf, Suite)>> {
    let mut found = Vec::new();
    let beside = files::children(files::folder_of(solution)).into_iter();
    for folder in beside
        .filter(|path| path.is_dir() && !is_added_group(&files::name_of(path)))
        .take(MOST_FOLDERS_SEARCHED)
    {
        if Format::of(&folder).is_none() && cases::any_below(&folder, 2) {
            let suite = cases::find(&folder, Scheme::Any, |inner| inner.iter().count() <= 2)?;
            let own = ownership::select(solution, suite);
            found.extend(own.is_by_name.then_some((folder, own.suite)));
        }
    }
    Ok(found)
}

/// Fits a plain folder that the user named to the solution that it is to judge. Where it holds the
/// cases of several exercises, only the solution's own stay.
pub fn fit_to_solution(package: &mut Package, solution: &Path) {
    spare_solution(package, solution);
    if package.location.is_plain {
        added::leave_to_others(package, solution);
    }
    // `.` is the way to ask for every case beside a source.
    let location = &mut package.location;
    if location.is_plain && location.argument == "." && files::folder_of(solution) == Path::new(".")
    {
        location.added_group = Some(added::group_of(solution));
    }
    if !location.is_plain || location.argument == "." {
        return;
    }
    let owners = Owners::of(solution, &package.cases);
    if !owners.are_by_name() {
        return;
    }
    let suite = Suite {
        cases: package.cases.clone(),
        warnings: Vec::new(),
    };
    let own = owners.select(solution, suite);
    if own.others.is_empty() || ownership::names_no_problem(solution) {
        return;
    }
    // Folders may be the groups of one problem, which `small.py` is meant to fail in part.
    let is_grouped = package.cases.iter().any(|case| case.name.contains('/'));
    if own.has_rival || (ownership::are_by_exercise(&package.cases) && !is_grouped) {
        location.origin = say::cases_named_after(&location.origin, files::name_of(solution));
        location.added_group = Some(added::group_of(solution));
        package.cases = own.suite.cases;
        package.warnings.extend(own.suite.warnings);
    } else if is_grouped {
        let warning = say::groups_may_be_exercises(some_names(&own.others, 3));
        package.warnings.push(warning);
    }
}

/// A solution may be called `compare.py`, and is then no checker. Nor is what it was compiled to.
pub fn spare_solution(package: &mut Package, solution: &Path) {
    let bare = |path: &Path| Some(path.canonicalize().ok()?.with_extension(""));
    let own = bare(solution);
    package.unused.retain(|file| bare(&file.path) != own);
}

/// The solution's share of the cases in `folder`, and in the folders there that only hold cases.
fn cases_of(solution: &Path, folder: &Path) -> Result<OwnCases> {
    let near = |inner: &Path| {
        let top = inner.iter().next().unwrap_or_default().to_string_lossy();
        let is_side = cases::is_side_folder(top.strip_suffix('s').unwrap_or(&top));
        TEST_FOLDERS.contains(&&*top) || top == ADDED_CASES || is_side
    };
    let suite = cases::find(folder, Scheme::Any, near)?;
    Ok(ownership::select(solution, suite))
}

/// The folders beside a solution that have its name and hold a problem.
fn namesake_folders(solution: &Path) -> Vec<PathBuf> {
    let stem = files::stem_of(solution).to_lowercase();
    if TEST_FOLDERS.contains(&stem.as_str()) || cases::is_side_folder(&stem) {
        return Vec::new();
    }
    let mut folders = files::children(files::folder_of(solution));
    folders.retain(|path| {
        files::name_of(path).to_lowercase() == stem
            && path.is_dir()
            && (Format::of(path).is_some() || cases::any_below(path, 3))
    });
    folders
}

fn several(candidates: &[PathBuf], solution: &Path) -> Text {
    say::several_candidates(shown(solution), listed(candidates))
}

fn passed_over(candidates: &[PathBuf], solution: &Path) -> Option<Text> {
    (!candidates.is_empty())
        .then(|| say::candidates_passed_over(listed(candidates), shown(solution)))
}
