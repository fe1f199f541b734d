//! Choosing the files of a program, so that they can be copied away from the answers beside them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::imports::{self, Sources};
use super::recipe::{Purpose, Recipe};
use super::source_file::{SOURCE_LIMIT, SourceFile};
use super::stage::{Staged, is_called_main};
use crate::execution::files::{self, Links};
use crate::language::{Language, Languages, toolchain};
use crate::model::{Body, Size, Source};
use crate::support::decode;
use crate::support::files::{extension_of, folder_of, name_of, stem_of};
use crate::words::{At, Result, Text, say};

const EXECUTABLE_LIMIT: Size = Size::mib(256);

/// Tools fill these folders with files that are no part of the program.
const GENERATED: [&str; 3] = ["target", "node_modules", "venv"];

pub enum SelectError {
    /// juiz has no language for the source.
    UnknownLanguage(Text),
    Other(Text),
}

impl From<Text> for SelectError {
    fn from(why: Text) -> Self {
        Self::Other(why)
    }
}

pub struct Selector<'a> {
    pub languages: &'a Languages,
    pub source: &'a Source,
    pub recipe: Recipe<'a>,
    /// Where else the source's headers and modules may lie.
    pub allowed: &'a [PathBuf],
}

impl Selector<'_> {
    pub fn select(&self) -> Result<Staged, SelectError> {
        let mut staged = match &self.source.body {
            Body::Path(path) if path.is_dir() => self.folder(&path.canonicalize().at(path)?)?,
            Body::Path(path) => self.file(path)?,
            Body::Text(bytes) => self.text(bytes)?,
            Body::Scripted(scripted) => {
                let folder = &scripted.folder;
                let files = files::open(folder, self.paths_in(folder))?;
                Staged::scripted(files, &scripted.build, &scripted.run)
            }
            _ => return Err(say::not_a_file().into()),
        };
        staged.add_extras(self.recipe)?;
        Ok(staged)
    }

    fn stated_language(&self) -> Result<Option<&Arc<Language>>, SelectError> {
        let name = self.source.language.as_deref();
        let language = name.map(|name| self.languages.named(name)).transpose();
        language.map_err(SelectError::UnknownLanguage)
    }

    fn unknown_language(&self) -> SelectError {
        let label = &self.source.label;
        // `--lang` speaks only for the user's solution.
        SelectError::UnknownLanguage(match self.recipe.purpose {
            Purpose::Solution => say::which_language(label, self.languages.names()),
            Purpose::Example | Purpose::Tool => say::foreign_language(label),
        })
    }

    fn text(&self, bytes: &[u8]) -> Result<Staged, SelectError> {
        let name = Path::new(&self.source.label);
        let file = SourceFile::new(name_of(name).as_ref(), bytes);
        if file.text.trim().is_empty() {
            return Err(say::empty_source().into());
        }
        let language = (self.stated_language()?)
            .or_else(|| self.languages.of_file(name, &file.text))
            .or_else(|| self.languages.of_text(&file.text))
            .ok_or_else(|| self.unknown_language())?;
        let sources = Sources {
            files: vec![file],
            ..Sources::default()
        };
        Ok(Staged::new(language, &sources))
    }

    fn file(&self, path: &Path) -> Result<Staged, SelectError> {
        let stated = self.stated_language()?;
        let limit = match stated.or(self.languages.by_extension(path)) {
            Some(_) => SOURCE_LIMIT,
            None => EXECUTABLE_LIMIT,
        };
        let bytes = decode::read_file(path, limit)?;
        if is_binary_executable(&bytes) {
            return Ok(Staged::executable(&name_of(path), bytes));
        }
        let real = folder_of(path).canonicalize().at(path)?.join(name_of(path));
        let file = SourceFile::new(&real, &bytes);
        let Some(language) = stated.or_else(|| self.language_of(&file)) else {
            let may_run = self.recipe.purpose == Purpose::Tool || toolchain::is_executable(path);
            if may_run && file.text.starts_with("#!") {
                return Ok(Staged::executable(&name_of(path), decode::clean(&bytes)));
            }
            return Err(self.unknown_language());
        };
        let sources = imports::follow(language, vec![file], &self.roots(folder_of(&real)))?;
        Ok(Staged::new(language, &sources))
    }

    fn language_of(&self, file: &SourceFile) -> Option<&Arc<Language>> {
        let by_name = self.languages.of_file(&file.path, &file.text);
        if by_name.is_none() && ["", "txt"].contains(&extension_of(&file.path).as_str()) {
            return self.languages.of_text(&file.text);
        }
        by_name
    }

    /// The folders from which headers and modules may be taken.
    fn roots(&self, own: &Path) -> Vec<PathBuf> {
        let mut roots = vec![own.to_owned()];
        roots.extend(self.source.root.iter().flat_map(|root| root.canonicalize()));
        roots.extend_from_slice(self.allowed);
        roots
    }

    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let links = match self.recipe.purpose {
            Purpose::Solution => Links::Skipped,
            Purpose::Example | Purpose::Tool => Links::Followed,
        };
        let mut paths = files::paths_below(folder, links);
        paths.retain(|path| {
            !GENERATED
                .iter()
                .any(|name| path.starts_with(folder.join(name)))
        });
        paths
    }

    fn folder(&self, folder: &Path) -> Result<Staged, SelectError> {
        let paths = self.paths_in(folder);
        let language = self.language_among(&paths)?;
        let read = |fits: fn(&Language, &Path) -> bool| -> Result<Vec<_>> {
            let fitting = paths.iter().filter(|path| fits(language, path));
            fitting.map(|path| SourceFile::read(path)).collect()
        };
        let mut others = read(Language::is_source)?;
        let main = others.remove(self.main_among(language, &others)?);
        // Another file with a `main` is another program.
        let rules = &language.sources;
        others
            .retain(|file| rules.script || rules.class_files || !rules.entry.is_match(&file.text));
        let given = [vec![main], others, read(Language::is_companion)?].concat();

        let mut staged = Staged::new(
            language,
            &imports::follow(language, given, &self.roots(folder))?,
        );
        if self.recipe.purpose == Purpose::Tool {
            let is_data =
                |path: &PathBuf| !language.is_source(path) && !language.is_companion(path);
            staged.add_beside_main(files::open(folder, paths.into_iter().filter(is_data))?);
        }
        Ok(staged)
    }

    fn language_among(&self, paths: &[PathBuf]) -> Result<&Arc<Language>, SelectError> {
        if let Some(stated) = self.stated_language()? {
            return Ok(stated);
        }
        let mut present: Vec<_> = paths
            .iter()
            .filter_map(|path| self.languages.by_extension(path))
            .collect();
        present.sort_by_key(|language| &language.name);
        present.dedup_by_key(|language| &language.name);
        // A script that builds or tests the program is not the program.
        if present.len() > 1 {
            present.retain(|language| language.name != "shell");
        }
        match present[..] {
            [language] => Ok(language),
            [] => Err(self.unknown_language()),
            _ => {
                let names: Vec<_> = present.iter().map(|language| &*language.name).collect();
                Err(say::several_languages(&self.source.label, names.join(", ")).into())
            }
        }
    }

    /// The position of the file to start from. The first test that any file passes decides.
    fn main_among(&self, language: &Language, files: &[SourceFile]) -> Result<usize> {
        let tests: [&dyn Fn(&SourceFile) -> bool; 4] = [
            &|file| self.is_stated_entry(&file.path),
            &|file| is_called_main(&file.path) && language.is_program(&file.text),
            &|file| language.sources.entry.is_match(&file.text),
            &|_| true,
        ];
        for test in tests {
            let passing: Vec<_> = (0..files.len()).filter(|at| test(&files[*at])).collect();
            match passing[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let names: Vec<_> =
                        passing.iter().map(|at| name_of(&files[*at].path)).collect();
                    return Err(say::several_programs(&self.source.label, names.join(", ")));
                }
            }
        }
        Err(say::no_sources(&self.source.label, &language.title))
    }

    /// A package states an entry as a file's path, or as a class with its package.
    fn is_stated_entry(&self, path: &Path) -> bool {
        self.source.entry.as_deref().is_some_and(|entry| {
            path.ends_with(entry) || entry.rsplit('.').next() == Some(&stem_of(path))
        })
    }
}

/// Whether a file starts as an ELF or a Mach-O program does.
fn is_binary_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\xcf\xfa\xed\xfe")
}
