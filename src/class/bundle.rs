//! Everything that one student sent, with zips opened and names cleaned.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::names::normalised_words;
use crate::model::{Body, Source};
use crate::support::decode;
use crate::support::files::{Scratch, folder_of};
use crate::words::{At, Result, Text};

/// A line that holds one of these may import a module.
const IMPORT_KEYWORDS: [&str; 3] = ["import ", "require(", "require_"];

#[derive(Default)]
pub struct Bundle {
    pub files: Vec<SourceFile>,
    /// The labels of the files that are not source code.
    pub documents: Vec<String>,
    /// Each says why something that may be source code could not be read.
    pub read_errors: Vec<Text>,
    pub has_online_text: bool,
}

pub struct SourceFile {
    /// What reports call the file.
    pub label: String,
    /// The file's clean path within the student's folder.
    pub path: PathBuf,
    pub stem: String,
    pub copy: u32,
    pub problem: Option<usize>,
    /// The content, exactly as the student saved it.
    pub bytes: Vec<u8>,
    /// A companion file, such as a header, has no language.
    pub language: Option<String>,
    /// Whether the language was guessed from the text.
    pub is_guessed: bool,
    /// Whether the file is a program rather than a module.
    pub is_program: bool,
}

impl Bundle {
    /// Returns the files that have a language, which leaves out headers.
    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| file.language.is_some())
    }

    /// Marks each script that another imports as a module. Imports by tests do not count.
    pub fn mark_modules(&mut self) {
        let mut imported = HashSet::new();
        for file in self.files.iter().filter(|file| !file.is_test()) {
            for name in file.imported_names() {
                imported.insert((file.language.clone(), name));
            }
        }
        for file in &mut self.files {
            if imported.contains(&(file.language.clone(), file.stem.clone())) {
                file.is_program = false;
            }
        }
    }

    /// Writes the student's files into a new folder, and returns `chosen` as the source to build.
    pub fn write_out(&self, chosen: &SourceFile, scratch: &Scratch) -> Result<Source> {
        let root = scratch.lasting_folder()?;
        let is_chosen = |file: &SourceFile| std::ptr::eq(file, chosen);
        let mut files: Vec<_> = self.files.iter().collect();
        // Where files have the same clean path, the first to be written stays.
        files.sort_by_key(|file| {
            (
                !is_chosen(file),
                file.problem != chosen.problem,
                Reverse(file.copy),
            )
        });
        for file in files {
            let Err(error) = file.write_below(&root) else {
                continue;
            };
            if error.kind() == io::ErrorKind::StorageFull {
                return Err(error).at(&root);
            }
            if is_chosen(file) {
                return Ok(Source::new(&chosen.label, Body::Missing(error.into())));
            }
        }
        let mut source = Source::new(&chosen.label, Body::Path(root.join(&chosen.path)));
        source.root = Some(root);
        Ok(source)
    }
}

impl SourceFile {
    /// Whether this file's content holds the name of `module`.
    pub fn mentions(&self, module: &Self) -> bool {
        self.stem != module.stem
            && memchr::memmem::find(&self.bytes, module.stem.as_bytes()).is_some()
    }

    fn is_test(&self) -> bool {
        normalised_words(&self.stem).any(|word| word.starts_with("test"))
    }

    /// Returns every word on the file's import lines, except the file's own name.
    fn imported_names(&self) -> Vec<String> {
        decode::text(&self.bytes)
            .lines()
            .filter(|line| IMPORT_KEYWORDS.iter().any(|keyword| line.contains(keyword)))
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .filter(|word| *word != self.stem)
            .map(str::to_owned)
            .collect()
    }

    fn write_below(&self, root: &Path) -> io::Result<()> {
        let path = root.join(&self.path);
        fs::create_dir_all(folder_of(&path))?;
        fs::File::create_new(&path)?.write_all(&self.bytes)
    }
}
