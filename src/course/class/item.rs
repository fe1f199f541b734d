//! A file or folder in a class's folder, before it is known whose it is.

use std::path::{Path, PathBuf};

use super::attempt::Attempt;
use super::names::{FileName, display_name, is_listed, normalised, normalised_words};
use super::upload::Upload;
use crate::base::archive;
use crate::base::files::{children, extension_of};
use crate::source::language::Languages;
use crate::source::notebook::is_notebook;

/// A teacher's own files have these names or these extensions.
const TEACHER_FILE_NAMES: &str =
    "readme leiame leia license notas grades marks enunciado statement gabarito makefile feedback";
const TEACHER_FILE_EXTENSIONS: &str =
    "csv tsv xls xlsx ods json xml html htm md toml yml yaml log in out ans";

pub struct Item {
    pub path: PathBuf,
    pub name: String,
    /// The name without its attempt, and a file's without its extension and copy number too.
    pub stem: String,
    pub attempt: Option<i64>,
    pub extension: String,
    pub is_folder: bool,
    pub is_source: bool,
    /// What a course site says about the item, once `sites` has recognised it.
    pub upload: Option<Upload>,
}

impl Item {
    pub fn all_in(folder: &Path, languages: &Languages) -> Vec<Self> {
        children(folder)
            .into_iter()
            .map(|path| Self::new(path, languages))
            .collect()
    }

    fn new(path: PathBuf, languages: &Languages) -> Self {
        let is_source = |name: &str| {
            languages.by_extension(name.as_ref()).is_some() || is_notebook(name.as_ref())
        };
        let name = display_name(&path);
        let is_folder = path.is_dir() && !path.is_symlink();
        let parts = if is_folder {
            FileName {
                stem: name.clone(),
                copy: 0,
                extension: String::new(),
            }
        } else {
            FileName::parse(&name, is_source)
        };
        // A name that has nothing else, such as `v2`, is all that its student is called.
        let attempt = Attempt::in_name(&parts.stem).filter(|attempt| !attempt.rest.is_empty());
        Self {
            is_source: is_source(&parts.clean()),
            path,
            name,
            attempt: attempt.as_ref().map(|attempt| attempt.order),
            stem: attempt.map_or(parts.stem, |attempt| attempt.rest),
            extension: parts.extension,
            is_folder,
            upload: None,
        }
    }

    pub fn name_without_attempt(&self) -> String {
        match self.attempt {
            Some(_) => format!("{}{}", self.stem, self.extension),
            None => self.name.clone(),
        }
    }

    /// Whether the item is a folder, a zip or a tar file.
    pub fn is_container(&self) -> bool {
        self.is_folder || archive::is_zip(&self.path) || archive::is_tar(&self.path)
    }

    /// Whether the item neither is source code nor may hold any.
    pub fn is_document(&self) -> bool {
        !self.is_source && !self.is_container()
    }

    pub fn is_from_a_site(&self) -> bool {
        self.upload.is_some()
    }

    /// Whether the item is one that a teacher keeps beside the submissions, such as `notas.csv`.
    pub fn is_teachers(&self) -> bool {
        if self.is_from_a_site() || self.stem.contains(" - ") {
            return false;
        }
        if self.is_document() {
            let first_word = normalised_words(&self.stem).next();
            return first_word.is_some_and(|word| is_listed(TEACHER_FILE_NAMES, &word))
                || is_listed(TEACHER_FILE_EXTENSIONS, &extension_of(&self.path));
        }
        // Source code and folders must match by their whole name. Leia is also a person's name.
        let name = normalised(&self.stem);
        is_listed(TEACHER_FILE_NAMES, &name) && name != "leia"
    }
}
