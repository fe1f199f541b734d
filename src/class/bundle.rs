//! Everything that one student sent, with zips opened and names cleaned.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::names::normalised_words;
use crate::model::{Body, Project, Source};
use crate::support::decode;
use crate::support::files::{Scratch, folder_of, name_of};
use crate::words::{At, Result, Text};

/// A build reads these, though no source names them.
const MANIFESTS: [&str; 4] = ["go.mod", "Makefile", "makefile", "GNUmakefile"];

/// A line that holds one of these may import a module.
const IMPORT_KEYWORDS: [&str; 3] = ["import ", "require(", "require_"];

#[derive(Default)]
pub struct Bundle {
    pub files: Vec<SourceFile>,
    /// The labels of the files that are not source code.
    pub documents: Vec<String>,
    /// The clean paths and the contents of those documents that a source may need.
    pub attachments: Vec<(PathBuf, Vec<u8>)>,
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

    /// Keeps the attachments that a source names. Such a file is a header or data, even if its text
    /// looks like a program.
    pub fn keep_named_attachments(&mut self) {
        let sources: Vec<_> = self.files.iter().collect();
        self.attachments.retain(|(path, _)| {
            let name = name_of(path);
            MANIFESTS.contains(&name.as_str())
                || name.ends_with(".mk")
                || sources.iter().any(|file| file.quotes(&name))
        });
        let attachments = &self.attachments;
        let is_attached =
            |file: &SourceFile| attachments.iter().any(|(_, bytes)| *bytes == file.bytes);
        self.files
            .retain(|file| !(file.is_guessed && !file.is_program && is_attached(file)));
    }

    /// Writes the student's work into a new folder, and returns it as a project that starts from
    /// the first of `mains` that compiles.
    pub fn write_out(&self, mains: &[&SourceFile], scratch: &Scratch) -> Result<Source> {
        let root = scratch.lasting_folder()?;
        let chosen = mains[0];
        let is_main = |file: &SourceFile| mains.iter().any(|main| std::ptr::eq(*main, file));
        let mut others: Vec<_> = self.files.iter().filter(|file| !is_main(file)).collect();
        // Where files have the same clean path, the first to be written stays.
        others.sort_by_key(|file| (file.problem != chosen.problem, Reverse(file.copy)));
        let sources = mains
            .iter()
            .chain(&others)
            .map(|file| (&file.path, &file.bytes));
        let attachments = self.attachments.iter().map(|(path, bytes)| (path, bytes));
        for (position, (path, bytes)) in sources.chain(attachments).enumerate() {
            match write_new(&root.join(path), bytes) {
                Err(error) if !is_about_the_name(&error) => return Err(error).at(&root),
                Err(error) if position == 0 => {
                    return Ok(Source::new(&chosen.label, Body::Missing(error.into())));
                }
                _ => {}
            }
        }
        let mains = mains
            .iter()
            .map(|file| (file.label.clone(), root.join(&file.path)));
        let project = Project {
            mains: mains.collect(),
            folder: root,
        };
        Ok(Source::new(&chosen.label, Body::Project(project)))
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    fs::File::create_new(path)?.write_all(bytes)
}

/// Any other error in writing a file, such as a full disk, is not the student's doing.
fn is_about_the_name(error: &io::Error) -> bool {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory};
    matches!(
        error.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | NotADirectory
    )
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

    /// Whether the content has `name` at the end of a quoted path, as an `#include` does.
    fn quotes(&self, name: &str) -> bool {
        memchr::memmem::find_iter(&self.bytes, name.as_bytes()).any(|at| {
            let before = self.bytes[..at].last();
            let after = self.bytes.get(at + name.len());
            matches!(
                (before, after),
                (Some(b'"' | b'<' | b'/'), Some(b'"' | b'>'))
            )
        })
    }
}
