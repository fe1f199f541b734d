//! The local headers and modules that a source names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::java;
use super::source_file::SourceFile;
use crate::base::files::{folder_of, is_hidden, stem_of};
use crate::base::model::{Case, Content};
use crate::base::words::{Result, say};
use crate::source::language::Language;

const MOST_FILES: usize = 1000;

/// The source files of one program.
#[derive(Clone, Default)]
pub struct Sources {
    /// Each file has its real path, and the main file is first.
    pub files: Vec<SourceFile>,
    /// The files that another file names.
    pub named: BTreeSet<PathBuf>,
    /// Each path at which a named file was looked for.
    pub looked_for: BTreeSet<PathBuf>,
    /// Whether a file is named that exists but may not be taken.
    pub names_outside_file: bool,
    /// Whether something that is added later may name any of the files.
    pub keeps_names: bool,
}

/// Which files a source may take in. An answer that lies beside it can be named too, so a file is
/// taken only if it is source code or the user has vouched for it.
pub struct Reach<'a> {
    /// Source code may be taken from these folders.
    pub code: Vec<PathBuf>,
    /// Any file may be taken from these, which are the program's own, except a case's.
    pub own: Vec<PathBuf>,
    /// Any file at all may be taken from these, which the user allowed.
    pub allowed: Vec<PathBuf>,
    pub cases: &'a [Case],
    /// The package that the source is part of. Its reader has checked where its links lead, except
    /// those in hidden folders.
    pub package: Option<PathBuf>,
}

impl Reach<'_> {
    /// The path by which a file is taken in. A link in the package keeps its own name and place,
    /// which is where the compiler looks for it.
    fn locate(&self, named: &Path) -> Option<PathBuf> {
        if let Some(package) = &self.package
            && named.is_symlink()
            && let Ok(folder) = folder_of(named).canonicalize()
            && let Ok(inner) = folder.strip_prefix(package)
            && !inner.iter().any(is_hidden)
        {
            return Some(folder.join(named.file_name()?));
        }
        named.canonicalize().ok()
    }

    fn permits(&self, language: &Language, path: &Path) -> bool {
        let within = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        if within(&self.allowed) {
            return true;
        }
        if language.is_source(path) || language.is_companion(path) {
            return within(&self.code);
        }
        // Headers need no extension, as in the standard library of C++.
        let may_be_header = has_headers(language)
            && path.extension().is_none()
            && !path.iter().next_back().is_some_and(is_hidden);
        (within(&self.own) || (may_be_header && within(&self.code))) && !self.is_case_file(path)
    }

    pub fn is_case_file(&self, real: &Path) -> bool {
        let contents = self
            .cases
            .iter()
            .flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
        let mut paths = contents.flatten().filter_map(Content::path);
        paths.any(|path| {
            (path.file_name() == real.file_name() || path.is_symlink())
                && path.canonicalize().is_ok_and(|path| path == real)
        })
    }
}

/// How a file is named by another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Imported,
    Embedded,
}

impl Sources {
    /// Adds files, and all that they name as far as `reach` allows.
    pub fn extend(
        &mut self,
        language: &Language,
        given: Vec<SourceFile>,
        reach: &Reach,
    ) -> Result<()> {
        let mut next = self.files.len();
        for file in given {
            if !self.has(&file.path) {
                self.files.push(file);
            }
        }
        while let Some(file) = self.files.get(next) {
            next += 1;
            let from = file.path.clone();
            let folders = BTreeSet::from([
                folder_of(&from).to_owned(),
                folder_of(&self.files[0].path).to_owned(),
            ]);
            for (name, usage) in names_in(language, file) {
                for path in folders.iter().map(|folder| folder.join(&name)) {
                    let real = reach.locate(&path);
                    self.looked_for.insert(path);
                    let Some(real) = real else { continue };
                    if !real.is_file() || (real == from && !has_headers(language)) {
                        continue;
                    }
                    // A copy would not be found by an absolute path.
                    if name.starts_with('/') || !reach.permits(language, &real) {
                        self.names_outside_file = true;
                    } else {
                        self.add_named(language, real, usage)?;
                    }
                }
            }
            if self.files.len() > MOST_FILES {
                return Err(say::too_many_sources(MOST_FILES));
            }
        }
        Ok(())
    }

    /// The paths at which a change may change the program. A source from stdin has none.
    pub fn paths(&self) -> Vec<PathBuf> {
        let read = self.files.iter().map(|file| &file.path);
        let paths = read.chain(&self.looked_for);
        paths.filter(|path| path.is_absolute()).cloned().collect()
    }

    fn has(&self, path: &Path) -> bool {
        self.files.iter().any(|known| known.path == path)
    }

    fn add_named(&mut self, language: &Language, path: PathBuf, usage: Use) -> Result<()> {
        // `util.h` brings `util.c`, to be compiled beside the program.
        if language.is_companion(&path) {
            for extension in &language.sources.extensions {
                let body = path.with_extension(extension);
                if body.is_file() && !body.is_symlink() {
                    self.add(language, &body, Use::Imported)?;
                }
            }
        }
        self.add(language, &path, usage)?;
        self.named.insert(path);
        Ok(())
    }

    fn add(&mut self, language: &Language, path: &Path, usage: Use) -> Result<()> {
        if self.has(path) {
            return Ok(());
        }
        let is_code = language.is_source(path) || language.is_companion(path);
        if usage == Use::Embedded && !is_code {
            self.files.push(SourceFile::read_data(path)?);
            return Ok(());
        }
        let file = match SourceFile::read(path) {
            Ok(file) if is_code || !file.text.contains('\0') => file,
            Err(error) if is_code => return Err(error),
            // A compiled program called `queue` is not what `#include <queue>` means.
            _ => return Ok(()),
        };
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

fn names_in(language: &Language, file: &SourceFile) -> Vec<(String, Use)> {
    let imported = candidates(language, file).into_iter();
    let mut names: Vec<_> = imported.map(|name| (name, Use::Imported)).collect();
    if let Some(embeds) = language.sources.embeds.get() {
        let found = embeds
            .captures_iter(&file.text)
            .filter_map(|captures| captures.iter().skip(1).flatten().next());
        names.extend(found.map(|name| (name.as_str().to_owned(), Use::Embedded)));
    }
    names
}

/// In a language with headers, naming a file includes its text.
pub fn has_headers(language: &Language) -> bool {
    !language.sources.companions.is_empty()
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
