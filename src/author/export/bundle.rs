//! The files of an export, and the zip that they become.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use crate::base::blob::Blob;
use crate::base::files::Draft;
use crate::base::model::{Case, Content};
use crate::base::{At, Result, Text};

#[derive(Default)]
pub struct Bundle {
    /// The files by their paths in the zip. Each is opened only while it is written.
    files: BTreeMap<String, (Content, FileKind)>,
    /// How many cases it holds.
    pub cases: usize,
    /// What the target loses of the problem.
    pub warnings: Vec<Text>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    AsSaved,
    Executable,
    Folder,
    /// Other judges take a case's bytes as they are, so they get what juiz would have read.
    Input,
    Answer,
}

impl Bundle {
    /// Adds a file byte for byte.
    pub fn add(&mut self, path: impl Into<String>, content: Content) {
        self.files.insert(path.into(), (content, FileKind::AsSaved));
    }

    pub fn add_text(&mut self, path: impl Into<String>, text: &str) {
        self.add(path, Content::Memory(text.as_bytes().into()));
    }

    pub fn add_script(&mut self, path: impl Into<String>, text: &str) {
        let content = Content::Memory(text.as_bytes().into());
        self.files
            .insert(path.into(), (content, FileKind::Executable));
    }

    pub fn add_folder(&mut self, path: String) {
        self.files
            .insert(path, (Content::Embedded(b""), FileKind::Folder));
    }

    /// Adds all that another bundle has, within a folder.
    pub fn add_within(&mut self, folder: &str, other: Self) {
        let files = other.files.into_iter();
        (self.files).extend(files.map(|(path, file)| (format!("{folder}/{path}"), file)));
        self.cases += other.cases;
        let about = |warning| Text::join([Text::verbatim(folder), warning], ": ");
        self.warnings.extend(other.warnings.into_iter().map(about));
    }

    /// The files on disk that it copies.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &Path)> {
        let files = self.files.iter();
        files.filter_map(|(name, (content, _))| Some((name.as_str(), content.path()?)))
    }

    /// Adds a case under two paths. One of an interactive problem may get an empty answer.
    pub fn add_case(&mut self, case: &Case, input_path: String, answer_path: String) {
        let answer = case.answer.clone().unwrap_or(Content::Embedded(b""));
        self.files
            .insert(input_path, (case.input.clone(), FileKind::Input));
        self.files.insert(answer_path, (answer, FileKind::Answer));
        self.cases += 1;
    }

    /// Writes the zip whole or not at all. The same files always give the same bytes.
    pub fn write(&self, path: &Path) -> Result<()> {
        // A zip's writer seeks, which a draft does not offer.
        let mut zip = tempfile::tempfile().at(path)?;
        self.write_zip(&mut zip)?;
        zip.rewind().at(path)?;
        Draft::write(path, |file| io::copy(&mut zip, file).map(drop))?.replace()
    }

    fn write_zip(&self, out: impl Write + Seek) -> Result<()> {
        let mut zip = zip::ZipWriter::new(BufWriter::new(out));
        for (path, (content, kind)) in &self.files {
            let saved = Blob::open(content)?;
            let (blob, mode) = match kind {
                FileKind::Folder => {
                    let entry = zip.add_directory(path, SimpleFileOptions::default());
                    entry.map_err(io::Error::from)?;
                    continue;
                }
                FileKind::AsSaved => (saved, 0o644),
                FileKind::Executable => (saved, 0o755),
                FileKind::Input => (saved.clean()?, 0o644),
                FileKind::Answer => (saved.clean()?.with_last_newline()?, 0o644),
            };
            let options = SimpleFileOptions::default()
                .unix_permissions(mode)
                .large_file(blob.len() >= u32::MAX.into());
            zip.start_file(path, options).map_err(io::Error::from)?;
            blob.copy_to(&mut zip)?;
        }
        Ok(zip.finish().map_err(io::Error::from)?.flush()?)
    }
}
