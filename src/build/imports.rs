//! The local headers and modules that a source names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::java;
use super::source_file::SourceFile;
use crate::language::Language;
use crate::support::files::{folder_of, stem_of};
use crate::words::{Result, say};

const MOST_FILES: usize = 1000;

/// The source files of one program.
#[derive(Default)]
pub struct Sources {
    /// Each file has its real path, and the main file is first.
    pub files: Vec<SourceFile>,
    /// The files that another file includes, and that are therefore not compiled by themselves.
    pub included: BTreeSet<PathBuf>,
    /// Whether a file is named that exists but may not be taken.
    pub names_outside_file: bool,
}

/// Follows what the `given` files name, as far as `roots` allow. Only source files are followed,
/// since an answer that lies beside the source can be named too.
pub fn follow(language: &Language, given: Vec<SourceFile>, roots: &[PathBuf]) -> Result<Sources> {
    let mut sources = Sources {
        files: given,
        ..Sources::default()
    };
    let mut next = 0;
    while let Some(file) = sources.files.get(next) {
        next += 1;
        for (path, is_absolute) in named_by(language, file, &sources.files[0]) {
            let is_code = language.is_source(&path) || language.is_companion(&path);
            if !is_absolute && is_code && roots.iter().any(|root| path.starts_with(root)) {
                sources.add_named(language, path)?;
            } else {
                sources.names_outside_file = true;
            }
        }
        if sources.files.len() > MOST_FILES {
            return Err(say::too_many_sources(MOST_FILES));
        }
    }
    Ok(sources)
}

impl Sources {
    fn add_named(&mut self, language: &Language, path: PathBuf) -> Result<()> {
        // `util.h` brings `util.c`, to be compiled beside the program.
        if language.is_companion(&path) {
            for extension in &language.sources.extensions {
                let body = path.with_extension(extension);
                if body.is_file() && !body.is_symlink() {
                    self.add(language, &body)?;
                }
            }
        }
        self.add(language, &path)?;
        // In a language with headers, naming a file includes its text.
        if !language.sources.companions.is_empty() {
            self.included.insert(path);
        }
        Ok(())
    }

    fn add(&mut self, language: &Language, path: &Path) -> Result<()> {
        if self.files.iter().any(|known| known.path == path) {
            return Ok(());
        }
        let file = SourceFile::read(path)?;
        // A compiled file with a `main` of its own is somebody's solution, not a module.
        let is_another_program = !language.sources.script
            && !language.is_companion(path)
            && language.sources.entry.is_match(&file.text);
        if !is_another_program {
            self.files.push(file);
        }
        Ok(())
    }
}

/// The real paths of the existing files that `file` names, each with whether it was named by an
/// absolute path. A name is looked for beside the file, and beside the main file.
fn named_by(language: &Language, file: &SourceFile, main: &SourceFile) -> Vec<(PathBuf, bool)> {
    let folders = BTreeSet::from([folder_of(&file.path), folder_of(&main.path)]);
    let mut found = Vec::new();
    for name in candidates(language, file) {
        for folder in &folders {
            if let Ok(real) = folder.join(&name).canonicalize()
                && real.is_file()
            {
                found.push((real, name.starts_with('/')));
            }
        }
    }
    found
}

/// The paths that the imports of a file could mean.
fn candidates(language: &Language, file: &SourceFile) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    let Some(imports) = language.sources.imports.get() else {
        return paths;
    };
    let mut declared = Vec::new();
    if language.sources.class_files {
        declared = java::declared_types(&file.text);
    }
    for captures in imports.captures_iter(&file.text) {
        let groups: Vec<_> = captures
            .iter()
            .skip(1)
            .flatten()
            .map(|group| group.as_str())
            .collect();
        if groups.is_empty() || declared.iter().any(|(name, _)| name == groups[0]) {
            continue;
        }
        for template in &language.sources.import_paths {
            let template = template.replace("{self}", &stem_of(&file.path));
            if template.contains("{.}") {
                paths.extend(
                    modules(&groups)
                        .iter()
                        .map(|module| template.replace("{.}", module)),
                );
            } else {
                paths.insert(template.replace("{}", groups[0]));
            }
        }
    }
    paths
}

/// `a.b, c as d` names `a`, `a/b` and `c`. A second list names modules within the first.
fn modules(groups: &[&str]) -> Vec<String> {
    let list = |group: &str| -> Vec<String> {
        let names = group
            .split(',')
            .filter_map(|item| item.split_whitespace().next());
        names.map(str::to_owned).collect()
    };
    let mut dotted = list(groups[0]);
    if let Some(inner) = groups.get(1) {
        dotted.extend(
            list(inner)
                .iter()
                .map(|name| format!("{}.{name}", groups[0])),
        );
    }
    let mut paths = Vec::new();
    for name in &dotted {
        let parts: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
        paths.extend((1..=parts.len()).map(|length| parts[..length].join("/")));
    }
    paths
}
