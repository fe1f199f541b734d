//! Everything that one student sent, with zips opened and names cleaned.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::contents::Contents;
use crate::base::files::{Scratch, name_of};
use crate::base::model::{Body, Project, Source};
use crate::base::{At, Result, Text};
use crate::source::language::Language;
use crate::source::program::{Certainty, Folder, ScannedFile, Store};

#[derive(Default)]
pub struct Bundle {
    pub files: Vec<SentFile>,
    /// The labels of the files that are not source code.
    pub documents: Vec<String>,
    /// The clean paths and the contents of the small files that are not named as source code.
    pub attachments: Vec<(PathBuf, Contents)>,
    /// Each says why something that may be source code could not be read.
    pub read_errors: Vec<Text>,
    pub has_online_text: bool,
    /// The names of the files in the student's earlier attempts, which are not read.
    pub earlier: Vec<String>,
}

pub struct SentFile {
    /// What reports call the file.
    pub label: String,
    /// The file's clean path within the student's folder.
    pub path: PathBuf,
    pub stem: String,
    pub copy: u32,
    pub problem: Option<usize>,
    /// The content, exactly as the student saved it.
    pub bytes: Contents,
    /// The text in which to look for hints.
    pub excerpt: Arc<ScannedFile>,
    pub language: Arc<Language>,
    pub is_header: bool,
    /// Whether the language was guessed from the text.
    pub is_guessed: bool,
    /// The programs that use it as a module.
    pub users: Vec<PathBuf>,
    /// The labels of the earlier attempts that it takes the place of.
    pub replaces: Vec<String>,
    /// Why this text may not be the program that the student meant.
    pub doubt: Option<Text>,
}

/// A student's folder as it is written out: of the files that have one clean path, only one.
struct Layout<'a>(BTreeMap<&'a Path, &'a SentFile>);

impl Store for Layout<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let mut clean = PathBuf::new();
        for part in path.components().filter(|part| *part != Component::CurDir) {
            match part {
                Component::ParentDir => clean.pop().then_some(())?,
                _ => clean.push(part),
            }
        }
        self.0.contains_key(&*clean).then_some(clean)
    }

    fn read(&self, path: &Path, _: &Arc<Language>, _: bool) -> Result<Arc<ScannedFile>> {
        Ok(self.0[path].excerpt.clone())
    }
}

impl Layout<'_> {
    fn folder<'a>(&'a self, language: &'a Arc<Language>) -> Folder<'a> {
        let paths = Vec::from_iter(self.0.keys().map(PathBuf::from));
        Folder::read(language, &paths, self).expect("the files have been read")
    }
}

impl Bundle {
    /// Returns the files that are not headers.
    pub fn sources(&self) -> impl Iterator<Item = &SentFile> {
        self.files.iter().filter(|file| !file.is_header)
    }

    /// The length of all the sources and attachments.
    pub fn size(&self) -> usize {
        let sources = self.files.iter().map(|file| file.bytes.len());
        let attachments = self.attachments.iter().map(|(_, bytes)| bytes.len());
        sources.chain(attachments).sum()
    }

    /// The folder in which `mains` are built. Any other file is the latest copy for their problem.
    fn layout<'a>(&'a self, mains: &[&'a SentFile]) -> Layout<'a> {
        let problem = mains.first().map(|main| main.problem);
        let mut others = Vec::from_iter(&self.files);
        others.sort_by_key(|file| (Some(file.problem) != problem, Reverse(file.copy)));
        let last_first = mains.iter().chain(&others).rev();
        Layout(last_first.map(|file| (&*file.path, *file)).collect())
    }

    /// Tells each module which programs use it.
    pub fn mark_modules(&mut self) {
        let layout = self.layout(&[]);
        let mut languages = HashSet::new();
        let mut modules = BTreeMap::new();
        for file in self
            .sources()
            .filter(|file| languages.insert(&file.language.name))
        {
            modules.extend(layout.folder(&file.language).modules());
        }
        for file in &mut self.files {
            file.users = modules.get(&file.path).cloned().unwrap_or_default();
        }
    }

    /// `main` and the files that it uses, in the order in which they are first used.
    pub fn used_by<'a>(&'a self, main: &'a SentFile) -> Vec<&'a SentFile> {
        let layout = self.layout(&[main]);
        let Ok(program) = layout.folder(&main.language).used_by(&main.excerpt) else {
            return vec![main];
        };
        Vec::from_iter(program.members.iter().map(|one| layout.0[&*one.file.path]))
    }

    /// A module whose language was guessed is a header or data after all, if a source includes it.
    pub fn drop_included_guesses(&mut self) {
        let excerpts = Vec::from_iter(self.files.iter().map(|file| file.excerpt.clone()));
        let is_named = |path| excerpts.iter().any(|file| file.names(&name_of(path)));
        let is_included = |file: &SentFile| {
            let mut attachments = self.attachments.iter();
            attachments.any(|(path, bytes)| **bytes == *file.bytes && is_named(path))
        };
        self.files
            .retain(|file| !(file.is_guessed && !file.is_program() && is_included(file)));
    }

    /// Writes all the student's work into a new folder, and returns it as a project that starts from
    /// the first of `mains` that compiles. The build chooses among the files as in any folder.
    pub fn write_out(&self, mains: &[&SentFile], scratch: &Scratch) -> Result<Source> {
        let root = scratch.lasting_folder()?;
        let chosen = mains[0];
        let mut files = Vec::from_iter(self.layout(mains).0.into_values());
        files.sort_by_key(|file| !file.is(chosen));
        let sources = files.iter().map(|file| (&file.path, &file.bytes));
        let attachments = self.attachments.iter().map(|(path, bytes)| (path, bytes));
        for (position, (path, bytes)) in sources.chain(attachments).enumerate() {
            match bytes.write_to(&root.join(path)) {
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

/// Any other error in writing a file, such as a full disk, is not the student's doing.
fn is_about_the_name(error: &io::Error) -> bool {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory};
    matches!(
        error.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | NotADirectory
    )
}

impl SentFile {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether judging this file makes `other` needless: it is a later copy, or the same bytes.
    pub fn stands_for(&self, other: &Self) -> bool {
        (self.path == other.path && self.copy > other.copy) || *self.bytes == *other.bytes
    }

    /// Whether the file is a program rather than a module.
    pub fn is_program(&self) -> bool {
        !self.is_header && self.users.is_empty() && self.excerpt.may_run()
    }

    /// Whether it may be a program even if another seems to use it: it is compiled and has a `main`,
    /// or is a script in a language whose imports can only be guessed.
    pub fn may_be_program(&self) -> bool {
        if self.language.sources.script {
            self.language.sources.imports.get().is_none()
        } else {
            self.excerpt.entry() == Certainty::Certain
        }
    }
}
