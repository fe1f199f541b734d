//! juiz's own problems: built in, in a workspace or in one folder. A plain folder of cases is
//! one of these with nothing else in it.

mod commands;
mod examples;
mod groups;
mod obi;
mod settings;
mod unused;

use std::path::{Path, PathBuf};

use super::cases::{self, Scheme, Suite};
use super::course::{self, CasesFile};
use super::modules::{self, Modules};
use super::programs::is_code;
use super::templates::is_template;
use super::{add_statement, locale_of, outward};
use crate::base::fileset::{self, Links};
use crate::base::model::{Case, Content, Package, Problem, case_order};
use crate::base::{At, Result, decode, say, shown};
use crate::problems::{builtin, embedded};

pub use settings::{KIT_COMMENT, SOURCE_COMMENT, WORDS_COMMENT, apply_defaults, share};
pub use unused::is_everyday;

pub const SETTINGS: &str = "problem.toml";
const SOLUTIONS: &str = "solutions";
/// The folder of the files that every case reads.
pub const DATA: &str = "files";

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

/// A package of the cases in `store`, to which more can be added there.
pub fn plain(name: &str, store: &Path, suite: Suite) -> Result<Package> {
    let mut package = Package::new(name, store);
    package.cases = suite.cases;
    package.warnings = suite.warnings;
    package.location.store = Some(store.to_owned());
    package.location.is_plain = true;
    add_data(&mut package, store);
    // Other tools keep their checkers and generators in such a folder.
    package.extras.data.retain(|name, _| !is_code(name));
    let used = match obi::apply(store, &mut package) {
        Err(_) if has_settings(store) => Vec::new(),
        applied => applied?,
    };
    package.unused = unused::find(store, &used);
    Ok(package)
}

/// A package of all the cases in `store`.
pub fn stored(name: &str, store: &Path) -> Result<Package> {
    plain(name, store, cases::find(store, Scheme::Any, |_| true)?)
}

/// Makes `files/` the data of every case, unless it is a group of cases with their answers.
fn add_data(package: &mut Package, root: &Path) {
    let folder = root.join(DATA);
    let is_inside = |case: &Case| {
        case.input
            .path()
            .is_some_and(|path| path.starts_with(&folder))
    };
    if (package.cases.iter()).any(|case| is_inside(case) && case.answer.is_some()) {
        return;
    }
    package.cases.retain(|case| !is_inside(case));
    for path in fileset::paths_below(&folder, Links::Followed) {
        let name = path.strip_prefix(&folder).unwrap_or(&path).to_owned();
        package.extras.data.insert(name, path);
    }
}

/// The problem that the folder `root` defines, with its cases there or else in its workspace.
pub fn read(name: &str, root: &Path, modules: &Modules) -> Result<Package> {
    if let Some(file) = CasesFile::in_folder(root)? {
        return of_course(name, &file, root, modules);
    }
    let package = plain(name, root, cases_in(root)?)?;
    if package.cases.is_empty()
        && let Some(store) = store_in_workspace(name, root)?
    {
        return outward::guarded(&store, &|_| false, || match CasesFile::in_folder(&store)? {
            Some(file) => of_course(name, &file, root, modules),
            None => define(stored(name, &store)?, root, modules),
        });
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
    package = define(package, root, modules)?;
    if has_settings(root) {
        course::yield_to_settings(&root.join(SETTINGS), &mut package)?;
    }
    file.add_statement(&mut package);
    Ok(package)
}

/// Where a course's file holds no cases, its folder is a plain one.
fn in_place_of(file: &CasesFile, empty: Package) -> Result<Package> {
    let mut package = plain(&empty.name, &file.root, cases_in(&file.root)?)?;
    package.warnings.extend(empty.warnings);
    if package.cases.is_empty() {
        package
            .warnings
            .push(say::holds_no_cases(shown(&file.path)));
    }
    Ok(package)
}

/// Adds what the problem folder `root` says to a package of cases.
pub fn define(mut package: Package, root: &Path, modules: &Modules) -> Result<Package> {
    if !package.location.folders.iter().any(|folder| folder == root) {
        package.location.folders.push(root.to_owned());
    }
    examples::add_from_folders(&mut package, root);
    if has_settings(root) {
        add_data(&mut package, root);
        let path = root.join(SETTINGS);
        settings::apply(&decode::read_text(&path)?, root, modules, &mut package).at(&path)?;
        examples::warn_of_strays(&mut package, root);
    }
    for (file, language) in STATEMENTS {
        add_statement(&mut package, locale_of(language), root.join(file));
    }
    // A statement that `new` wrote says nothing of a problem that has been given another.
    let statements = &mut package.description.statements;
    let is_template = |(_, content): &(_, Content)| content.path().is_some_and(is_template);
    if statements.len() > 1 && !statements.iter().all(is_template) {
        statements.retain(|statement| !is_template(statement));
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
    let mut package = plain(name, store, suite)?;
    package.location.is_plain = false;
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
