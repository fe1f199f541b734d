//! A student's program: its main file, and those of the student's other files that it uses.

use std::path::Path;

use blake3::{Hash, Hasher};

use super::outline::Outline;
use crate::base::decode;
use crate::base::files::{folder_of, name_of, stem_of};
use crate::source::language::Language;

/// A program of more bytes is not split into tokens.
const MAX_BYTES: usize = 1 << 20;

/// A file with one of these names is imported by the name of its folder.
const FOLDER_MODULES: [&str; 3] = ["mod", "__init__", "index"];

pub struct Program<'a> {
    /// The main file is first, and the others are in the order in which they are first used.
    pub files: Vec<File<'a>>,
    pub language: &'a Language,
}

pub struct File<'a> {
    pub label: &'a str,
    pub path: &'a Path,
    pub bytes: &'a [u8],
}

impl Program<'_> {
    /// A digest of the files' bytes, whatever their names.
    pub fn content(&self) -> Hash {
        let mut hasher = Hasher::new();
        for file in &self.files {
            hasher.update(blake3::hash(file.bytes).as_bytes());
        }
        hasher.finalize()
    }

    /// A digest of the outline. There is none if the program is too short to tell, or too long.
    pub fn fingerprint(&self) -> Option<Hash> {
        let size: usize = self.files.iter().map(|file| file.bytes.len()).sum();
        if size > MAX_BYTES {
            return None;
        }
        let texts: Vec<_> = self
            .files
            .iter()
            .map(|file| decode::text(file.bytes))
            .collect();
        let syntax = self.language.syntax();
        let modules = self.files[1..].iter().map(module_name);
        let outline = Outline::of(&texts, &modules.collect(), syntax);
        let is_trivial = outline.length < syntax.trivial_length;
        (!is_trivial).then(|| blake3::hash(outline.text.as_bytes()))
    }
}

fn module_name(file: &File) -> String {
    let stem = stem_of(file.path);
    if FOLDER_MODULES.contains(&stem.as_str()) && file.path.components().count() > 1 {
        name_of(folder_of(file.path))
    } else {
        stem
    }
}
