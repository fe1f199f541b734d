//! The files that a problem is made of, which no result may replace.

use std::path::{Path, PathBuf};

use super::misnamed::SETTINGS;
use crate::base::model::{Package, Source, Validator};

/// The cases, settings, statements and programs of a problem.
pub fn files_of(package: &Package) -> impl Iterator<Item = PathBuf> {
    let cases = package
        .cases
        .iter()
        .flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
    let statements = package
        .description
        .statements
        .iter()
        .map(|(_, content)| content);
    let contents = cases
        .flatten()
        .chain(statements)
        .filter_map(|content| content.path());

    let tools = &package.tools;
    let validators = tools.validators.iter().filter_map(Validator::program);
    let interactor = tools.interactor_program();
    let programs = (tools.checkers.iter().chain(validators).chain(interactor))
        .map(|tool| &tool.source)
        .chain(&tools.generator)
        .chain(package.plan.generated.iter().map(|case| &case.generator))
        .chain(package.examples.iter().map(|example| &example.source));

    let folders = package.location.folders.iter();
    let settings = folders.flat_map(|folder| SETTINGS.map(|name| folder.join(name)));
    (contents.map(Path::to_owned))
        .chain(programs.filter_map(Source::path).map(Path::to_owned))
        .chain(settings)
        .chain([PathBuf::from(&package.location.argument)])
}
