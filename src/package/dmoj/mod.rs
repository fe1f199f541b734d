//! DMOJ's problems, as `init.yml` describes them.

mod cases;
mod checkers;

mod data;
mod examples;
mod floats;
mod keys;
mod layout;

mod patterns;
mod rule;
mod signature;
mod tools;

use std::path::{Path, PathBuf};

use super::staging::Staging;
use super::yaml::{self, Node};
use crate::base::model::{NamedFiles, Package, seconds};
use crate::base::{At, Result, say, shown};
use cases::CaseBuilder;
use data::DataFiles;
use keys::CaseKeys;
use layout::{Layout, List};

const SETTINGS: &str = "init.yml";

pub fn is_in(folder: &Path) -> bool {
    folder.join(SETTINGS).symlink_metadata().is_ok()
}

pub fn read(name: &str, root: &Path, staging: &mut Staging) -> Result<Package> {
    let path = root.join(SETTINGS);
    let settings = yaml::read_value(&path)?;
    if !settings.is_object() {
        return Err(say::key_must_be(SETTINGS, say::kind_map())).at(&path);
    }
    let top = Node::top(&settings);
    let mut package = Package::new(name, root);
    package.warnings = keys::check(&top, &path).at(&path)?;
    describe(&top, root, staging, &mut package).at(&path)?;

    let limits = package.terms.limits;
    let defaults = say::limits_are_on_the_site(shown(&path), seconds(limits.time), limits.memory);
    package.warnings.push(defaults);
    if top.get("hints").is_some_and(|hints| hints.is_set()) {
        package.warnings.push(say::hints_not_enforced(shown(&path)));
    }
    Ok(package)
}

fn describe(top: &Node, root: &Path, staging: &mut Staging, package: &mut Package) -> Result<()> {
    let mut data = DataFiles::open(root, top, staging)?;
    package.location.folders.extend(data.archive.clone());
    package.location.folders.push(data.copies.clone());
    add_cases(top, &mut data, package)?;
    if let Some(settings) = top.get("signature_grader") {
        signature::add_grader(&settings, &mut data, &mut package.extras)?;
    }
    if let Some(settings) = top.get("file_io") {
        if package.is_interactive() {
            return Err(settings.unsupported());
        }
        package.terms.course.files = NamedFiles {
            input: settings.read("input", Node::file_name)?.map(PathBuf::from),
            output: settings.read("output", Node::file_name)?.map(PathBuf::from),
        };
    }
    if let Some(tests) = top.get("tests") {
        package.examples = examples::read(&tests, root, &package.cases)?;
    }
    Ok(())
}

fn add_cases(top: &Node, data: &mut DataFiles, package: &mut Package) -> Result<()> {
    let scope = CaseKeys::top(top);
    let found;
    let tests = match top.get("test_cases") {
        Some(listed) if listed.value.is_array() => listed,
        stated => {
            let settings = stated.map_or(scope.clone(), |patterns| scope.inner(&patterns));
            found = patterns::list_cases(&settings, &data.names())?;
            let key = "test_cases".to_owned();
            Node { value: &found, key }
        }
    };
    let mut layout = Layout::default();
    if let Some(pretests) = top.get("pretest_test_cases") {
        layout.add(List::Pretests, &pretests, &scope)?;
    }
    layout.add(List::Tests, &tests, &scope)?;

    let scoring = layout.scoring();
    package.terms.scored = scoring.max > Some(0.0);
    package.terms.scoring = Some(scoring);
    let mut builder = CaseBuilder::new(top, data, package)?;
    layout
        .cases
        .iter()
        .try_for_each(|listed| builder.add(listed))
}
