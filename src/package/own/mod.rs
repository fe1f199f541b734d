//! juiz's own problems: built in, in a workspace or in one folder. A plain folder of cases is
//! one of these with nothing else in it.

mod commands;
mod examples;
mod groups;
mod settings;

use std::path::{Path, PathBuf};

use super::cases::{self, Scheme, Suite};
use super::course::{self, CasesFile};
use super::modules::{self, Modules};
use super::{add_statement, links, locale_of};
use crate::base::model::{Content, Package, Problem, case_order};
use crate::base::{At, Result, decode, say, shown};
use crate::problems::{builtin, embedded};

pub use settings::SOURCE_COMMENT;

pub const SETTINGS: &str = "problem.toml";
const SOLUTIONS: &str = "solutions";

const STATEMENTS: [(&str, &str); 3] = [
    ("statement.en.md", "en"),
    ("statement.pt.md", "pt"),
    ("statement.md", ""),
];

/// Whether a folder is defined by settings, even ones that turn out to be unreadable.
pub fn has_settings(folder: &Path) -> bool {
    folder.join(SETTINGS).symlink_metadata().is_ok()
}

/// The cases of a folder that may hold `solutions/` too.
pub fn cases_in(folder: &Path) -> Result<Suite> {
    cases::find(folder, Scheme::Any, |inner| inner != Path::new(SOLUTIONS))
}

/// A package of nothing but cases, to which more can be added in `store`.
pub fn plain(name: &str, store: &Path, suite: Suite) -> Package {
    let mut package = Package::new(name, store);
    package.cases = suite.cases;
    package.warnings = suite.warnings;
    package.location.store = Some(store.to_owned());
    package
}

/// A package of all the cases in `store`.
pub fn stored(name: &str, store: &Path) -> Result<Package> {
    Ok(plain(
        name,
        store,
        cases::find(store, Scheme::Any, |_| true)?,
    ))
}

/// The problem that the folder `root` defines, with its cases there or else in its workspace.
pub fn read(name: &str, root: &Path, modules: &Modules) -> Result<Package> {
    if let Some(file) = CasesFile::in_folder(root)? {
        return of_course(name, &file, root, modules);
    }
    links::check(root, false)?;
    let mut package = plain(name, root, cases_in(root)?);
    if package.cases.is_empty()
        && let Some(store) = store_in_workspace(name, root)?
    {
        links::check(&store, true)?;
        if let Some(file) = CasesFile::in_folder(&store)? {
            return of_course(name, &file, root, modules);
        }
        package = stored(name, &store)?;
    }
    define(package, root, modules)
}

/// Somebody else's workspace keeps the cases of `problems/<name>` in `cases/<name>`.
fn store_in_workspace(name: &str, root: &Path) -> Result<Option<PathBuf>> {
    let real = root.canonicalize().at(root)?;
    let workspace = real
        .parent()
        .filter(|above| above.ends_with("problems"))
        .and_then(Path::parent);
    let store = workspace.map(|workspace| workspace.join("cases").join(name));
    Ok(store.filter(|store| store.is_dir()))
}

/// The problem of a course's file of cases, with what the problem folder `root` adds to it.
pub fn of_course(name: &str, file: &CasesFile, root: &Path, modules: &Modules) -> Result<Package> {
    let mut package = file.read(name)?;
    if package.cases.is_empty() {
        package = in_place_of(file, package)?;
    }
    // The folder may be a whole repository, so its links matter only if more of it is read.
    if has_definitions(root) {
        links::check(root, false)?;
        let marks = package.terms.scoring.take();
        package = define(package, root, modules)?;
        package.terms.scoring = package.terms.scoring.or(marks);
    }
    if has_settings(root) {
        course::yield_to_settings(&root.join(SETTINGS), &mut package)?;
    }
    file.add_statement(&mut package)?;
    Ok(package)
}

/// Where a course's file holds no cases, its folder is a plain one.
fn in_place_of(file: &CasesFile, empty: Package) -> Result<Package> {
    links::check(&file.root, true)?;
    let mut package = plain(&empty.name, &file.root, cases_in(&file.root)?);
    package.warnings.extend(empty.warnings);
    if package.cases.is_empty() {
        package
            .warnings
            .push(say::holds_no_cases(shown(&file.path)));
    }
    Ok(package)
}

/// Whether [`define`] would find anything in a folder.
fn has_definitions(root: &Path) -> bool {
    let statements = STATEMENTS.map(|(file, _)| file);
    let mut names = statements.iter().chain(&[SETTINGS, SOLUTIONS]);
    names.any(|name| root.join(name).symlink_metadata().is_ok())
}

/// Adds what the problem folder `root` says to a package of cases.
pub fn define(mut package: Package, root: &Path, modules: &Modules) -> Result<Package> {
    if !package.location.folders.iter().any(|folder| folder == root) {
        package.location.folders.push(root.to_owned());
    }
    examples::add_from_folders(&mut package, root);
    if has_settings(root) {
        let path = root.join(SETTINGS);
        settings::apply(&decode::read_text(&path)?, root, modules, &mut package).at(&path)?;
        examples::warn_of_strays(&mut package, root);
    }
    for (file, language) in STATEMENTS {
        add_statement(&mut package, locale_of(language), root.join(file));
    }
    Ok(package)
}

/// The problem of a module, with the cases in `store` laid over any that the binary carries.
pub fn of_module(problem: &'static dyn Problem, store: &Path) -> Result<Package> {
    let name = problem.name();
    let mut suite = cases::find(store, Scheme::Any, |_| true)?;
    let has_stored_cases = !suite.cases.is_empty();
    let is_built_in = builtin(name).is_some();
    if is_built_in {
        suite.fill_from(cases::embedded(name));
    }
    let mut package = plain(name, store, suite);
    package.location.folders.retain(|folder| folder.is_dir());
    modules::attach(problem, &mut package);
    if is_built_in {
        package.location.origin = if has_stored_cases {
            say::cases_built_in_and(shown(store))
        } else {
            say::cases_built_in()
        };
        add_embedded_files(&mut package)?;
    }
    Ok(package)
}

/// Adds the settings, statements and solutions that the binary carries for a built-in problem.
fn add_embedded_files(package: &mut Package) -> Result<()> {
    let root = format!("problems/{}", package.name);
    let mut carried: Vec<_> = embedded::below(&root).collect();
    carried.sort_by(|a, b| case_order(a.0, b.0));
    let file = |wanted: &str| {
        carried
            .iter()
            .find(|(path, _)| *path == wanted)
            .map(|(_, bytes)| *bytes)
    };
    let text = decode::text(file(SETTINGS).unwrap_or_default());
    settings::apply(&text, root.as_ref(), &Modules::with(&[]), package).at(root.as_ref())?;
    for (name, language) in STATEMENTS {
        let statement = file(name).map(|bytes| (locale_of(language), Content::Embedded(bytes)));
        package.description.statements.extend(statement);
    }
    examples::add_embedded(package, &carried);
    Ok(())
}
