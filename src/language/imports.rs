//! The local headers and modules that a source names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::stage::read_source;
use super::{Language, java};
use crate::support::files::{folder_of, stem_of};
use crate::words::{Result, say};

const MOST_FILES: usize = 1000;

#[derive(Default)]
pub struct Gathered {
    /// Each file by its real path, with its text; the given ones first.
    pub files: Vec<(PathBuf, String)>,
    /// The ones that another file takes in by name, and so are not compiled by themselves.
    pub included: BTreeSet<PathBuf>,
    /// Whether it names a file that exists outside `roots`.
    pub reaches_out: bool,
}

/// Follows what `given` names, as far as `roots` allow. Only source files are followed: an
/// answer lying beside the source can be named too.
pub fn gather(
    language: &Language,
    given: Vec<(PathBuf, String)>,
    roots: &[PathBuf],
) -> Result<Gathered> {
    let top = given
        .first()
        .map(|(path, _)| folder_of(path).to_owned())
        .unwrap_or_default();
    let mut gathered = Gathered {
        files: given,
        ..Gathered::default()
    };
    let mut next = 0;
    while let Some((path, text)) = gathered.files.get(next) {
        next += 1;
        let bases = BTreeSet::from([folder_of(path), &top]);
        let named = candidates(language, path, text);
        let paths = named.iter().flat_map(|name| {
            bases
                .iter()
                .map(move |base| (base.join(name), name.starts_with('/')))
        });
        let mut found: Vec<(PathBuf, bool)> = Vec::new();
        for (path, absolute) in paths {
            let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
                continue;
            };
            let is_code = language.is_source(&real) || language.is_companion(&real);
            if absolute || !is_code || !roots.iter().any(|root| real.starts_with(root)) {
                gathered.reaches_out = true;
                continue;
            }
            // `util.h` brings `util.c`, to be compiled beside the program.
            if language.is_companion(&real) {
                let bodies = language
                    .extensions
                    .iter()
                    .map(|extension| real.with_extension(extension));
                found.extend(
                    bodies
                        .filter(|body| body.is_file() && !body.is_symlink())
                        .map(|body| (body, false)),
                );
            }
            found.push((real, !language.companions.is_empty()));
        }
        for (path, included) in found {
            if included {
                gathered.included.insert(path.clone());
            }
            if gathered.files.iter().any(|(known, _)| *known == path) {
                continue;
            }
            let text = read_source(&path)?;
            // A compiled file with a `main` of its own is somebody's solution, not a module.
            if language.script || language.is_companion(&path) || !language.entry.is_match(&text) {
                gathered.files.push((path, text));
            }
        }
        if gathered.files.len() > MOST_FILES {
            return Err(say::too_many_sources(MOST_FILES));
        }
    }
    Ok(gathered)
}

/// The paths that the imports of a file could mean.
fn candidates(language: &Language, path: &Path, text: &str) -> BTreeSet<String> {
    let Some(imports) = language.imports.get() else {
        return BTreeSet::new();
    };
    let declared = if language.class_files {
        java::declared_types(text)
    } else {
        Vec::new()
    };
    let mut paths = BTreeSet::new();
    for captures in imports.captures_iter(text) {
        let groups: Vec<_> = captures
            .iter()
            .skip(1)
            .flatten()
            .map(|group| group.as_str())
            .collect();
        if groups.is_empty() || declared.iter().any(|(name, _)| name == groups[0]) {
            continue;
        }
        for template in &language.import_paths {
            let template = template.replace("{self}", &stem_of(path));
            match template.contains("{.}") {
                true => paths.extend(
                    modules(&groups)
                        .iter()
                        .map(|module| template.replace("{.}", module)),
                ),
                false => drop(paths.insert(template.replace("{}", groups[0]))),
            }
        }
    }
    paths
}

/// `a.b, c as d` names `a`, `a/b` and `c`; a second list names modules within the first.
fn modules(groups: &[&str]) -> Vec<String> {
    let list = |group: &str| -> Vec<String> {
        group
            .split(',')
            .filter_map(|item| item.split_whitespace().next())
            .map(str::to_owned)
            .collect()
    };
    let mut dotted = list(groups[0]);
    dotted.extend(
        groups
            .get(1)
            .into_iter()
            .flat_map(|inner| list(inner))
            .map(|name| format!("{}.{name}", groups[0])),
    );
    let with_parents = |name: &String| {
        let parts: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
        (1..=parts.len())
            .map(|length| parts[..length].join("/"))
            .collect::<Vec<_>>()
    };
    dotted.iter().flat_map(with_parents).collect()
}
