//! The resource files that go with solutions: graders, their headers, and data.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::xml::{all, fault, stated};
use crate::base::files::{extension_of, folder_of, name_of, stem_of};
use crate::base::model::{Grader, Include};
use crate::base::{Result, clip, say, shown};
use crate::package::links;

/// The name by which a Python grader imports the solution.
const SOLUTION_NAME: &str = "solution";

/// Each language, how the names of Polygon's types for it begin, and its extensions.
const LANGUAGES: [(&str, &[&str], &[&str]); 9] = [
    ("cpp", &["cpp"], &["cpp", "cc", "cxx"]),
    ("c", &["c"], &["c"]),
    ("java", &["java"], &["java"]),
    ("kotlin", &["kotlin"], &["kt"]),
    ("python", &["python"], &["py"]),
    ("pascal", &["pas", "delphi"], &["pas", "dpr"]),
    ("csharp", &["csharp"], &["cs"]),
    ("go", &["go"], &["go"]),
    ("rust", &["rust"], &["rs"]),
];

struct Resource {
    name: PathBuf,
    /// With `None` it is for every language.
    languages: Option<Vec<&'static str>>,
    is_main: bool,
}

pub fn includes(root: &Path, problem: Node) -> Result<Vec<Include>> {
    let folder = root.join("files");
    let mut resources = Vec::new();
    for file in all(problem, "files/resources/file") {
        let assets = all(file, "assets/asset");
        let mut names = assets.iter().filter_map(|asset| asset.attribute("name"));
        if names.any(|name| name.eq_ignore_ascii_case("solution")) {
            resources.push(resource(root, &folder, file).map_err(|what| fault(file, what))?);
        }
    }

    let include = |language: &str| {
        let serves = |one: &&Resource| {
            one.languages
                .as_ref()
                .is_none_or(|all| all.contains(&language))
        };
        let own = Vec::from_iter(resources.iter().filter(serves));
        Include {
            files: Some(own.iter().map(|one| one.name.clone()).collect()),
            grader: grader(language, &own),
            ..Include::folder(language, folder.clone())
        }
    };
    let named = Vec::from_iter(
        resources
            .iter()
            .flat_map(|one| one.languages.iter().flatten()),
    );
    let languages = LANGUAGES
        .iter()
        .map(|(language, ..)| language)
        .filter(|language| named.contains(language));
    let mut includes = Vec::from_iter(languages.map(|language| include(language)));
    let has_common = resources.iter().any(|one| one.languages.is_none());
    if has_common && includes.iter().all(|include| include.grader.is_none()) {
        includes.push(include(""));
    }
    Ok(includes)
}

fn resource(root: &Path, folder: &Path, file: Node) -> Result<Resource> {
    let stated_path = stated(file, "path").ok_or_else(|| say::element_missing("path"))?;
    let path = links::stated(root, stated_path)?;
    if folder_of(&path) != folder {
        return Err(say::resource_elsewhere(clip(stated_path, 80)));
    }
    if !path.is_file() {
        return Err(say::program_missing(shown(&path)));
    }
    let languages = match stated(file, "for-types") {
        Some(patterns) if !["*", "*.*"].contains(&patterns) => Some(languages_of(patterns)),
        // A source serves its own language alone.
        _ => language_of(&path).map(|language| vec![language]),
    };
    Ok(Resource {
        name: name_of(&path).into(),
        languages,
        is_main: file.attribute("main") == Some("true"),
    })
}

fn language_of(source: &Path) -> Option<&'static str> {
    let extension = extension_of(source);
    let row = LANGUAGES
        .iter()
        .find(|(.., all)| all.contains(&extension.as_str()));
    row.map(|(language, ..)| *language)
}

/// The languages of patterns such as `cpp.*;java*`.
fn languages_of(patterns: &str) -> Vec<&'static str> {
    let words: Vec<_> = patterns
        .split([';', ',', ' '])
        .filter_map(|pattern| pattern.split(|c: char| !c.is_ascii_alphabetic()).next())
        .collect();
    let named = LANGUAGES
        .iter()
        .filter(|(_, types, _)| types.iter().any(|kind| words.contains(kind)));
    named.map(|(language, ..)| *language).collect()
}

/// A compiled source is always built with the solution. A Python file is the program only if it is
/// marked or named so, since it may also be a module for the solution to import.
fn grader(language: &str, resources: &[&Resource]) -> Option<Grader> {
    let mut sources = resources
        .iter()
        .filter(|resource| language_of(&resource.name) == Some(language));
    let is_program = |resource: &&&Resource| {
        resource.is_main
            || ["main", "grader"].contains(&stem_of(&resource.name).to_lowercase().as_str())
    };
    let program = match sources.clone().find(is_program) {
        None if language != "python" => sources.next(),
        found => found,
    };
    Some(Grader {
        program: program?.name.clone(),
        solution_name: SOLUTION_NAME.to_owned(),
    })
}
