//! BOCA packages, whose limits and comparison are programs, one for each language.

mod compare;
pub mod exported;
mod inputs;
mod limits;

mod run;
mod shell;

use std::path::{Path, PathBuf};

use super::ini::Ini;
use super::programs::programs;
use super::{add_statement, links};
use crate::base::files::name_of;
use crate::base::model::{Comparison, ExitStatuses, Mode, Package, Variant, Verdict};
use crate::base::{At, Result, say};

/// BOCA's usual file names. The first that a package has stands in for the languages that it lacks.
const USUAL_NAMES: [&str; 9] = ["c", "cpp", "cc", "java", "py3", "py", "py2", "kt", "pas"];

const INFO_KEYS: [&str; 3] = ["basename", "fullname", "descfile"];

/// No contest has this many languages, and each has scripts to be read.
const MOST_LANGUAGES: usize = 100;

pub fn is_in(folder: &Path) -> bool {
    let has = |path: &str| folder.join(path).symlink_metadata().is_ok();
    has("description/problem.info") || has("input") && (has("limits") || has("compare"))
}

pub fn read(name: &str, root: &Path) -> Result<Package> {
    let mut package = Package::new(name, root);
    package.terms.variants = variants(root)?;
    run::refuse_interaction(root)?;
    inputs::read(root, &mut package)?;
    read_info(root, &mut package)?;
    package.terms.comparison = Comparison::new(Mode::Exact);
    // BOCA goes on after a `PE`, and stops at any other failure.
    package.terms.milder_failures = vec![Verdict::Pe];
    exported::read(root, &mut package)?;
    Ok(package)
}

fn read_info(root: &Path, package: &mut Package) -> Result<()> {
    let path = root.join("description/problem.info");
    let info = Ini::read(&path, &INFO_KEYS, &mut package.warnings)?;
    if let Some(name) = info.get("basename") {
        name.clone_into(&mut package.name);
    }
    package.description.title = info.get("fullname").map(String::from);
    if let Some(file) = info.get("descfile") {
        let statement = links::stated(root, &format!("description/{file}")).at(&path)?;
        add_statement(package, None, statement);
    }
    Ok(())
}

/// A script is named by whatever extension the contest gave its language. The judge knows languages
/// by their extensions too, so this only joins the names that stand for the same one.
fn language_of(name: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    match (name, name.trim_end_matches(is_digit)) {
        ("py2" | "python2", _) => "py2",
        (_, "py" | "python") => "py3",
        (_, "cc" | "cpp" | "cxx" | "c++") => "cpp",
        (_, "js" | "node" | "nodejs" | "javascript") => "js",
        (_, "kt" | "kotlin") => "kt",
        (_, plain @ ("c" | "java")) => plain,
        _ => name,
    }
}

/// The scripts in one of a package's folders, with the usual names first.
struct Scripts(Vec<PathBuf>);

impl Scripts {
    fn read(folder: &Path) -> Result<Self> {
        let mut paths: Vec<_> = programs(folder).filter(|path| path.is_file()).collect();
        if paths.len() > MOST_LANGUAGES {
            return Err(say::boca_too_many_scripts(MOST_LANGUAGES)).at(folder);
        }
        paths.sort_by_key(|path| {
            let position = USUAL_NAMES.iter().position(|name| path.ends_with(name));
            position.unwrap_or(USUAL_NAMES.len())
        });
        Ok(Self(paths))
    }

    fn of(&self, language: &str) -> Option<&PathBuf> {
        let mut paths = self.0.iter();
        paths.find(|path| language_of(&name_of(path)) == language)
    }

    fn of_or_first(&self, language: &str) -> Option<&PathBuf> {
        self.of(language).or(self.0.first())
    }
}

fn variants(root: &Path) -> Result<Vec<Variant>> {
    let limits = Scripts::read(&root.join("limits"))?;
    let compare = Scripts::read(&root.join("compare"))?;
    let run = Scripts::read(&root.join("run"))?;
    let mut variants: Vec<Variant> = Vec::new();
    for path in limits.0.iter().chain(&compare.0) {
        let name = name_of(path);
        let language = language_of(&name);
        if variants.iter().any(|variant| variant.language == language) {
            continue;
        }
        variants.push(Variant {
            language: language.to_owned(),
            limits_script: limits
                .of_or_first(language)
                .map(|path| limits::script(root, path)),
            checker: compare
                .of_or_first(language)
                .map(|path| compare::checker(root, path)),
            exit_statuses: run
                .of(language)
                .map_or(ExitStatuses::OnlyZero, |path| run::exit_statuses(path)),
        });
    }
    Ok(variants)
}
