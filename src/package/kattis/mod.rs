//! Kattis and ICPC packages (the legacy format, 2025-09, and the drafts between them), with what
//! DOMjudge and BAPCtools add to them.

mod contest;
mod data;
mod domjudge;
mod flags;
mod generators;
mod grader;
mod limits;
mod metadata;

mod output_validators;
mod scoring;
mod settings;
mod submissions;
mod validator_tests;

use std::path::Path;

use super::programs::tool;
use super::protocols::KATTIS;
use super::{leftovers, locale_of, misnamed};
use crate::base::model::{Content, Include, Package, Validator};
use crate::base::{Result, files, say, shown};
pub use contest::shared_with;
use metadata::Metadata;

const METADATA: &str = "problem.yaml";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    Legacy,
    Draft,
    Current,
}

/// Whether the package's own output validator judges, in place of the default one.
fn has_output_validator(package: &Package) -> bool {
    package.is_interactive() || !package.tools.checkers.is_empty()
}

/// juiz's name for a language of the format's table.
fn language(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "bash" => "shell",
        "default" => "",
        other => other,
    }
    .to_owned()
}

/// Whether a folder has the settings of a package. DOMjudge asks for only one of the two files.
pub fn has_settings(folder: &Path) -> bool {
    [METADATA, domjudge::FILE]
        .iter()
        .any(|file| folder.join(file).symlink_metadata().is_ok())
}

/// Whether a folder has the cases of a package, which may do without settings.
pub fn has_data(folder: &Path) -> bool {
    ["data/secret", "data/sample"].iter().any(|data| {
        files::descendants(&folder.join(data))
            .take(1000)
            .any(|file| files::extension_of(file.path()) == "ans")
    })
}

pub fn read(name: &str, root: &Path) -> Result<Package> {
    let mut package = Package::new(name, root);
    let (metadata, version) = Metadata::read(root, &mut package.warnings)?;
    let ini = domjudge::read_ini(root, &mut package.warnings)?;

    package.description.title = metadata
        .title()
        .or_else(|| ini.get("name").map(String::from));
    package.terms.scored = metadata.says("scoring");
    package.extras.constants = metadata.constants();
    package.extras.languages = metadata.allowed_languages()?;
    package.extras.examples_in_any_language = true;
    package.extras.includes = includes(root);
    package.tools.validators = input_validators(root);
    output_validators::read(root, &metadata, version, &mut package)?;
    domjudge::refuse_missing_programs(&ini, &package)?;
    statements(root, &mut package);

    generators::refuse_ungenerated(root, &package)?;
    let tree = data::read(root, &metadata, &mut package)?;
    if tree.contains_key("sample") && !tree.contains_key("secret") {
        package.warnings.push(say::no_secret_cases(shown(root)));
    }
    package
        .warnings
        .extend(misnamed::in_kattis_package(root, &package));
    package.terms.scoring = scoring::build(&tree, version, &mut package)?;
    package.validator_tests = validator_tests::read(root, &metadata, &package);
    let limits = metadata.limits.unwrap_or_default();
    submissions::read(root, version, limits.margin(), &mut package)?;
    limits::apply(root, limits, version, &ini, &mut package)?;
    Ok(package)
}

fn includes(root: &Path) -> Vec<Include> {
    let children = files::children(&root.join("include")).into_iter();
    children
        .filter(|folder| folder.is_dir())
        .map(|folder| Include::folder(&language(&files::name_of(&folder)), folder))
        .collect()
}

fn input_validators(root: &Path) -> Vec<Validator> {
    ["input_validators", "input_format_validators"]
        .iter()
        .flat_map(|folder| leftovers::tools(&root.join(folder)))
        .map(|path| Validator::Program(tool(root, &path, KATTIS)))
        .collect()
}

fn statements(root: &Path, package: &mut Package) {
    let paths = [
        files::children(&root.join("statement")),
        files::children(&root.join("problem_statement")),
        // DOMjudge keeps a statement at the top.
        files::children(root),
    ]
    .concat();
    for extension in ["md", "tex", "txt", "pdf"] {
        for path in paths
            .iter()
            .filter(|path| files::extension_of(path) == extension)
        {
            let code = match files::stem_of(path).as_str() {
                "problem" => Some("en".to_owned()),
                stem => stem.strip_prefix("problem.").map(str::to_owned),
            };
            package
                .description
                .statements
                .extend(code.map(|code| (locale_of(&code), Content::File(path.clone()))));
        }
    }
}
