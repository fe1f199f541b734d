//! The resource files that go with solutions: graders, their headers, and data.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::xml::{all, fault, stated};
use crate::base::files::{extension_of, folder_of, name_of, stem_of};
use crate::base::model::{Grader, Include};
use crate::base::paths::shown;
use crate::base::words::{Result, clip, say};
use crate::package::links;

/// The name by which a Python grader imports the solution.
const SOLUTION_NAME: &str = "solution";

/// A family of Polygon's source types.
struct Family {
    /// How their names begin.
    types: &'static str,
    language: &'static str,
    extensions: &'static [&'static str],
}

const fn family(
    types: &'static str,
    language: &'static str,
    extensions: &'static [&'static str],
) -> Family {
    Family {
        types,
        language,
        extensions,
    }
}

const FAMILIES: [Family; 10] = [
    family("cpp", "cpp", &["cpp", "cc", "cxx"]),
    family("c", "c", &["c"]),
    family("java", "java", &["java"]),
    family("kotlin", "kotlin", &["kt"]),
    family("python", "python", &["py"]),
    family("pas", "pascal", &["pas", "dpr"]),
    family("delphi", "pascal", &["pas", "dpr"]),
    family("csharp", "csharp", &["cs"]),
    family("go", "go", &["go"]),
    family("rust", "rust", &["rs"]),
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

    let mut includes: Vec<Include> = Vec::new();
    for family in &FAMILIES {
        let is_named = |resource: &Resource| {
            resource
                .languages
                .as_ref()
                .is_some_and(|all| all.contains(&family.language))
        };
        let own: Vec<_> = resources
            .iter()
            .filter(|one| one.languages.is_none() || is_named(one))
            .collect();
        let is_new = includes
            .iter()
            .all(|include| include.language != family.language);
        if is_new && resources.iter().any(is_named) {
            includes.push(include(
                family.language,
                &folder,
                &own,
                grader(family, &own),
            ));
        }
    }
    let common: Vec<_> = resources
        .iter()
        .filter(|one| one.languages.is_none())
        .collect();
    if !common.is_empty() && includes.iter().all(|include| include.grader.is_none()) {
        includes.push(include("", &folder, &common, None));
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
        _ => FAMILIES
            .iter()
            .find(|family| family.has_source(&path))
            .map(|family| vec![family.language]),
    };
    Ok(Resource {
        name: name_of(&path).into(),
        languages,
        is_main: file.attribute("main") == Some("true"),
    })
}

impl Family {
    fn has_source(&self, path: &Path) -> bool {
        self.extensions.contains(&extension_of(path).as_str())
    }
}

/// The languages of patterns such as `cpp.*;java*`.
fn languages_of(patterns: &str) -> Vec<&'static str> {
    let words: Vec<_> = patterns
        .split([';', ',', ' '])
        .filter_map(|pattern| pattern.split(|c: char| !c.is_ascii_alphabetic()).next())
        .collect();
    let named = FAMILIES
        .iter()
        .filter(|family| words.contains(&family.types));
    named.map(|family| family.language).collect()
}

/// A compiled source is always built with the solution. A Python file is the program only if it is
/// marked or named so, since it may also be a module for the solution to import.
fn grader(family: &Family, resources: &[&Resource]) -> Option<Grader> {
    let mut sources = resources
        .iter()
        .filter(|resource| family.has_source(&resource.name));
    let is_program = |resource: &&&Resource| {
        resource.is_main
            || ["main", "grader"].contains(&stem_of(&resource.name).to_lowercase().as_str())
    };
    let program = match sources.clone().find(is_program) {
        None if family.language != "python" => sources.next(),
        found => found,
    };
    Some(Grader {
        program: program?.name.clone(),
        solution_name: SOLUTION_NAME.to_owned(),
    })
}

fn include(
    language: &str,
    folder: &Path,
    resources: &[&Resource],
    grader: Option<Grader>,
) -> Include {
    Include {
        files: Some(
            resources
                .iter()
                .map(|resource| resource.name.clone())
                .collect(),
        ),
        grader,
        ..Include::folder(language, folder.to_owned())
    }
}
