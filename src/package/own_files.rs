//! The files that a problem is made of.

use std::path::{Path, PathBuf};

use super::misnamed::SETTINGS;
use super::programs::place_of;
use crate::base::model::{Case, Package, Validator};
use crate::base::overwriting;

/// The files and folders that a problem's solutions are judged with, and its own programs.
pub fn judged_with(package: &Package) -> impl Iterator<Item = PathBuf> {
    let cases = package.cases.iter().flat_map(Case::paths);
    let tools = &package.tools;
    let validators = tools.validators.iter().filter_map(Validator::program);
    let variants = &package.terms.variants;
    let checkers = tools
        .checkers
        .iter()
        .chain(variants.iter().flat_map(|own| &own.checker));
    let scripts = variants.iter().flat_map(|own| &own.limits_script);
    let programs = (checkers.chain(validators).chain(tools.interactor_program()))
        .map(|tool| &tool.source)
        .chain(scripts.map(|script| &script.source))
        .chain(&tools.generator)
        .chain(&tools.reference)
        .chain(package.plan.generated.iter().map(|case| &case.generator))
        .chain(package.examples.iter().map(|example| &example.source));
    let included = package
        .extras
        .includes
        .iter()
        .flat_map(|include| match &include.files {
            Some(names) => names.iter().map(|name| include.folder.join(name)).collect(),
            None => vec![include.folder.clone()],
        });
    (cases.chain(programs.filter_map(place_of)))
        .map(Path::to_owned)
        .chain(included)
        .chain(package.extras.data.values().cloned())
}

/// Keeps any result from replacing one of those, a statement or the settings.
pub fn protect(package: &Package) {
    let statements = package.description.statements.iter();
    let statements = statements.filter_map(|(_, content)| content.path().map(Path::to_owned));
    let folders = package.location.folders.iter();
    let settings = folders.flat_map(|folder| SETTINGS.map(|name| folder.join(name)));
    overwriting::protect(judged_with(package).chain(statements).chain(settings));
}
