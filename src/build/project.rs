//! The files of a folder that make one program together with a given main file.

use std::path::{Path, PathBuf};

use super::source_file::SourceFile;
use crate::base::files::{folder_of, name_of};
use crate::base::words::Result;
use crate::source::language::Language;

/// The files that a folder has in one language.
pub struct Project<'a> {
    language: &'a Language,
    pub sources: Vec<SourceFile>,
    /// Its headers, and its manifests such as `go.mod`.
    others: Vec<SourceFile>,
}

impl<'a> Project<'a> {
    pub fn read(language: &'a Language, paths: &[PathBuf]) -> Result<Self> {
        let mut project = Self {
            language,
            sources: Vec::new(),
            others: Vec::new(),
        };
        for path in paths {
            if language.is_source(path) {
                project.sources.push(SourceFile::read(path)?);
            } else if language.is_companion(path) {
                project.others.push(SourceFile::read(path)?);
            } else if language.sources.manifests.contains(&name_of(path)) {
                project.others.push(SourceFile::read_data(path)?);
            }
        }
        Ok(project)
    }

    /// The files that go with `main`. The nearest come first, so that where two define the same
    /// thing, the compiler finds fault with the farther one.
    pub fn files_beside(&self, main: &SourceFile) -> Vec<SourceFile> {
        let rivals: Vec<_> = self
            .sources
            .iter()
            .filter(|file| self.is_rival(file, main))
            .collect();
        // A folder with a program of its own, such as an earlier version, is another project.
        let is_elsewhere = |file: &SourceFile| {
            let mut folders = rivals.iter().map(|rival| folder_of(&rival.path));
            folders.any(|folder| file.path.starts_with(folder) && !main.path.starts_with(folder))
        };
        let is_rival = |file: &SourceFile| rivals.iter().any(|rival| rival.path == file.path);
        let all = self.sources.iter().chain(&self.others);
        let mut files: Vec<_> = all
            .filter(|file| file.path != main.path && !is_rival(file) && !is_elsewhere(file))
            .cloned()
            .collect();
        files.sort_by_key(|file| distance(&main.path, &file.path));
        files
    }

    /// Whether a file is another program, which cannot be built together with `main`. Any script
    /// or Java class may have a `main` of its own and still be used by another.
    fn is_rival(&self, file: &SourceFile, main: &SourceFile) -> bool {
        let rules = &self.language.sources;
        if file.path == main.path || rules.script {
            false
        } else if rules.class_files {
            name_of(&file.path) == name_of(&main.path)
        } else {
            rules.entry.is_match(&file.text)
        }
    }
}

/// How many folders lie on the way from one file to another.
fn distance(from: &Path, to: &Path) -> usize {
    let from = folder_of(from);
    let to = folder_of(to);
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().count() + to.iter().count() - 2 * shared
}
