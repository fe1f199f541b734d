//! Everything that one student sent, with zips opened and names cleaned.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::names::normalised_words;
use crate::base::decode;
use crate::base::files::{Scratch, folder_of, name_of};
use crate::base::model::{Body, Project, Source};
use crate::base::paths::At;
use crate::base::words::{Result, Text};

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
    pub bytes: Contents,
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

    /// Returns every word in the files that are programs.
    pub fn words_of_programs(&self) -> HashSet<&str> {
        let programs = self.files.iter().filter(|file| file.is_program);
        programs
            .flat_map(|file| identifiers(file.bytes.excerpt()))
            .collect()
    }

    /// The length of all the sources and attachments.
    pub fn size(&self) -> usize {
        let sources = self.files.iter().map(|file| file.bytes.len());
        let attachments = self.attachments.iter().map(|(_, bytes)| bytes.len());
        sources.chain(attachments).sum()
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

    /// Keeps the attachments that a source may name. Such a file is a header or data, even if its
    /// text looks like a program.
    pub fn keep_named_attachments(&mut self) {
        let excerpts: Vec<_> = (self.files.iter())
            .map(|file| Cow::from(file.bytes.excerpt()))
            .collect();
        let (named, unnamed): (Vec<_>, Vec<_>) = std::mem::take(&mut self.attachments)
            .into_iter()
            .partition(|(path, _)| is_attachment_of(&excerpts, path));
        let is_attached = |file: &SourceFile| {
            let mut attached = named.iter().map(|(_, bytes)| &bytes[..]);
            attached.any(|bytes| bytes.len() == file.bytes.len() && *bytes == *file.bytes)
        };
        self.files
            .retain(|file| !(file.is_guessed && !file.is_program && is_attached(file)));
        self.attachments = named;
        // What a large source names is known only once it is read.
        if self.files.iter().any(|file| file.bytes.is_large()) {
            self.attachments.extend(unnamed);
        }
    }

    /// Returns the files that a build from `mains` may use, and the texts of all of them. A large
    /// file is among them only if something leads to it.
    fn files_for<'a>(
        &'a self,
        mains: &[&'a SourceFile],
    ) -> (Vec<&'a SourceFile>, Vec<Cow<'a, str>>) {
        let shares_language =
            |file: &SourceFile| mains.iter().any(|main| main.language == file.language);
        let is_linked = |file: &SourceFile| !file.is_program && shares_language(file);
        let is_named_in = |text: &str, file: &SourceFile| {
            has_word(text, &name_of(&file.path))
                || (shares_language(file) && has_word(text, &file.stem))
        };
        let (mut others, mut unused): (Vec<_>, Vec<_>) = (self.files.iter())
            .filter(|file| !mains.iter().any(|main| main.is(file)))
            .partition(|file| !file.bytes.is_large() || is_linked(file));
        let mut texts: Vec<_> = mains
            .iter()
            .chain(&others)
            .map(|file| file.text())
            .collect();
        let manifests = (self.attachments.iter()).filter(|(path, _)| is_manifest(path));
        texts.extend(manifests.map(|(_, bytes)| decode::text(bytes).into()));
        let mut searched = 0;
        while searched < texts.len() && !unused.is_empty() {
            let named: Vec<_> = unused
                .extract_if(.., |file| is_named_in(&texts[searched], file))
                .collect();
            texts.extend(named.iter().map(|file| file.text()));
            others.extend(named);
            searched += 1;
        }
        (others, texts)
    }

    /// Writes the student's work into a new folder, and returns it as a project that starts from
    /// the first of `mains` that compiles.
    pub fn write_out(&self, mains: &[&SourceFile], scratch: &Scratch) -> Result<Source> {
        let root = scratch.lasting_folder()?;
        let chosen = mains[0];
        let (mut others, texts) = self.files_for(mains);
        // Where files have the same clean path, the first to be written stays.
        others.sort_by_key(|file| (file.problem != chosen.problem, Reverse(file.copy)));
        let sources = mains
            .iter()
            .chain(&others)
            .map(|file| (&file.path, file.bytes.read()));
        let attachments = (self.attachments.iter())
            .filter(|(path, _)| is_attachment_of(&texts, path))
            .map(|(path, bytes)| (path, Ok(&bytes[..])));
        for (position, (path, bytes)) in sources.chain(attachments).enumerate() {
            match bytes.and_then(|bytes| write_new(&root.join(path), bytes)) {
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

fn is_manifest(path: &Path) -> bool {
    let name = name_of(path);
    MANIFESTS.contains(&name.as_str()) || name.ends_with(".mk")
}

/// Whether a build of sources with these `texts` may read the attachment at `path`.
fn is_attachment_of(texts: &[Cow<str>], path: &Path) -> bool {
    let name = name_of(path);
    is_manifest(path) || texts.iter().any(|text| quotes(text, &name))
}

/// Whether `text` has `name` at the end of a quoted path, as an `#include` does.
fn quotes(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        text[..at].ends_with(['"', '<', '/']) && text[at + name.len()..].starts_with(['"', '>'])
    })
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_in_identifier)
            && !text[at + word.len()..].starts_with(is_in_identifier)
    })
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_identifier(c))
}

fn is_in_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl SourceFile {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether judging this file makes `other` needless: it is a later copy, or the same bytes.
    pub fn stands_for(&self, other: &Self) -> bool {
        (self.path == other.path && self.copy > other.copy) || *self.bytes == *other.bytes
    }

    /// Whether this file's content holds the name of `module`.
    pub fn mentions(&self, module: &Self) -> bool {
        self.stem != module.stem && self.bytes.excerpt().contains(&module.stem)
    }

    /// The whole text, for which a large file is read.
    fn text(&self) -> Cow<'_, str> {
        if self.bytes.is_large() {
            decode::text(&self.bytes).into()
        } else {
            self.bytes.excerpt().into()
        }
    }

    fn is_test(&self) -> bool {
        normalised_words(&self.stem).any(|word| word.starts_with("test"))
    }

    /// Returns every word on the file's import lines, except the file's own name.
    fn imported_names(&self) -> Vec<String> {
        (self.bytes.excerpt().lines())
            .filter(|line| IMPORT_KEYWORDS.iter().any(|keyword| line.contains(keyword)))
            .flat_map(identifiers)
            .filter(|word| *word != self.stem)
            .map(str::to_owned)
            .collect()
    }
}
