//! juiz's own problems: built in, in a workspace or in one folder. A plain folder of cases is
//! one of these with nothing else in it.

use std::path::Path;

use super::cases::{self, Scheme, Suite};
use super::course::{self, CasesFile};
use super::modules::{self, Modules};
use super::programs::is_companion;
use super::{leftovers, links, locale_of, settings};
use crate::base::model::{
    Body, Content, Example, Package, Problem, Requirement, Source, Verdict, case_order,
};
use crate::base::paths::{At, shown};
use crate::base::words::{Result, say};
use crate::base::{decode, files};
use crate::problems::{builtin, embedded};

pub const SETTINGS: &str = "problem.toml";
pub const SOLUTIONS: &str = "solutions";

/// The folder of the solutions that earn some of the points, with any verdict.
pub const PARTIALLY_ACCEPTED: &str = "partially_accepted";

const EXPECTATIONS: [(&str, Verdict); 8] = [
    ("accepted", Verdict::Ac),
    ("wrong_answer", Verdict::Wa),
    ("presentation_error", Verdict::Pe),
    ("time_limit_exceeded", Verdict::Tle),
    ("memory_limit_exceeded", Verdict::Mle),
    ("output_limit_exceeded", Verdict::Ole),
    ("run_time_error", Verdict::Re),
    ("compile_error", Verdict::Ce),
];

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
    add_examples(&mut package, root);
    if has_settings(root) {
        let path = root.join(SETTINGS);
        settings::apply(&decode::read_text(&path)?, root, modules, &mut package).at(&path)?;
        warn_of_stray_solutions(&mut package, root);
    }
    for (file, language) in STATEMENTS
        .into_iter()
        .filter(|(file, _)| root.join(file).is_file())
    {
        package
            .description
            .statements
            .push((locale_of(language), Content::File(root.join(file))));
    }
    Ok(package)
}

fn add_examples(package: &mut Package, root: &Path) {
    let sources_in = |folder: &str| {
        let paths = leftovers::solutions(&root.join(SOLUTIONS).join(folder));
        let labelled = paths.iter().map(|path| Source {
            label: format!("{folder}/{}", files::name_of(path)),
            ..Source::within(root, path)
        });
        labelled.collect::<Vec<_>>()
    };
    for (expected, verdict) in EXPECTATIONS {
        for source in sources_in(expected) {
            package.examples.push(example(source, expected, verdict));
        }
    }
    let partial = sources_in(PARTIALLY_ACCEPTED).into_iter();
    package.examples.extend(partial.map(partial_example));
}

/// Warns of what lies in `solutions/` and is neither a known folder nor named by the settings.
fn warn_of_stray_solutions(package: &mut Package, root: &Path) {
    let mut known = EXPECTATIONS.map(|(expected, _)| expected).to_vec();
    known.push(PARTIALLY_ACCEPTED);
    let is_example = |path: &Path| {
        let mut examples = package.examples.iter();
        examples
            .any(|example| matches!(&example.source.body, Body::Path(own) if own.starts_with(path)))
    };
    let mut strays = leftovers::solutions(&root.join(SOLUTIONS));
    strays.retain(|path| !known.contains(&files::name_of(path).as_str()) && !is_example(path));
    for stray in strays {
        let warning = say::stray_solution(shown(&stray), known.join(", "));
        package.warnings.push(warning);
    }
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
    for (expected, verdict) in EXPECTATIONS {
        let folder = Path::new(SOLUTIONS).join(expected);
        for (name, bytes) in &carried {
            let path = Path::new(name);
            if path.parent() == Some(&folder) && !is_companion(path) {
                let source = Source::new(*name, Body::Text(bytes.to_vec()));
                package.examples.push(example(source, expected, verdict));
            }
        }
    }
    Ok(())
}

pub fn example(source: Source, expected: &str, verdict: Verdict) -> Example {
    let accepted = verdict == Verdict::Ac;
    let rules = vec![Requirement::Verdict(verdict).into()];
    Example {
        source,
        expected: expected.to_owned(),
        accepted,
        timed_on: Vec::new(),
        rules,
    }
}

pub fn partial_example(source: Source) -> Example {
    Example {
        rules: vec![Requirement::Partial.into()],
        ..example(source, PARTIALLY_ACCEPTED, Verdict::Wa)
    }
}
