//! Laying a program's files out for its compiler.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::imports::Sources;
use super::java;
use super::recipe::{Purpose, Recipe};
use super::source_file::SourceFile;
use super::source_info::{FileName, SourceInfo};
use crate::execution::files::{self, Files, Links};
use crate::language::Language;
use crate::support::digest::Digest;
use crate::support::files::{name_of, stem_of};
use crate::words::Result;

/// A program's files, ready to be compiled.
#[derive(Default)]
pub struct Staged {
    /// For an executable or a folder with scripts, this is a row that was made up for it.
    pub language: Arc<Language>,
    pub files: Files,
    /// The folder, among `files`, in which the compiler runs. The names below are relative to it.
    pub folder: PathBuf,
    pub main: String,
    pub sources: Vec<String>,
    /// The files that the program must find in its working folder.
    pub data: Files,
    pub info: SourceInfo,
    /// Whether the files that the source names were looked for, which needs it to lie in a folder.
    pub imports_were_followed: bool,
}

impl Staged {
    /// Lays files out below the folder that holds them all, under names that the compiler takes.
    pub fn new(language: &Arc<Language>, sources: &Sources) -> Self {
        let main = &sources.files[0];
        let home = main.path.parent().unwrap_or(Path::new(""));
        let holds_all = |top: &&Path| sources.files.iter().all(|file| file.path.starts_with(top));
        let top = home.ancestors().find(holds_all).unwrap_or(home);
        let mut staged = Self {
            language: language.clone(),
            imports_were_followed: main.path.is_absolute(),
            folder: home.strip_prefix(top).unwrap_or(home).to_owned(),
            info: SourceInfo {
                language: Some(language.clone()),
                text: main.text.clone(),
                names_outside_file: sources.names_outside_file,
                ..SourceInfo::default()
            },
            ..Self::default()
        };
        let below_top =
            |file: &'_ SourceFile| file.path.strip_prefix(top).unwrap_or(&file.path).to_owned();
        let main_path = below_top(main).with_file_name(main_name(language, main));
        staged.main = staged.relative(&main_path);
        staged.sources.push(staged.main.clone());
        staged.add(main, main_path);
        for file in &sources.files[1..] {
            let name = class_file_name(language, file).unwrap_or_else(|| name_of(&file.path));
            let path = below_top(file).with_file_name(name);
            if language.is_source(&file.path) && !sources.included.contains(&file.path) {
                staged.sources.push(staged.relative(&path));
            }
            staged.add(file, path);
        }
        staged
    }

    /// A file that is run as it is.
    pub fn executable(name: &str, bytes: Vec<u8>) -> Self {
        Self::scripted(Files::from([(name.into(), bytes.into())]), &[], name)
    }

    /// Files of which one is run as it is, after the command `build` if that is not empty.
    pub fn scripted(files: Files, build: &[String], run: &str) -> Self {
        let mut language = Language::default();
        language.commands.compile = build.to_vec();
        language.commands.compile_seconds = Some(120);
        language.commands.run = vec!["{dir}/{main}".into()];
        Self {
            language: Arc::new(language),
            files,
            main: run.to_owned(),
            ..Self::default()
        }
    }

    fn add(&mut self, file: &SourceFile, path: PathBuf) {
        let original = name_of(&file.path);
        if let Some(line) = file.first_replaced_line(&self.language) {
            self.info
                .replaced_bytes
                .get_or_insert((original.clone(), line));
        }
        let compiled = name_of(&path);
        self.info.names.push(FileName { compiled, original });
        let bytes = file.bytes_for(&self.language);
        self.files
            .entry(path)
            .or_insert_with(|| bytes.to_vec().into());
    }

    /// A file's path as the compiler is given it.
    fn relative(&self, path: &Path) -> String {
        let relative = match path.strip_prefix(&self.folder) {
            Ok(below) if looks_like_an_option(&below.to_string_lossy()) => {
                Path::new(".").join(below)
            }
            Ok(below) => below.to_owned(),
            Err(_) => {
                let up = self.folder.iter().map(|_| Path::new(".."));
                up.chain([path]).collect()
            }
        };
        relative.display().to_string()
    }

    pub fn add_beside_main(&mut self, files: Files) {
        for (path, blob) in files {
            self.files.insert(self.folder.join(path), blob);
        }
    }

    /// Fills in the package's constants, and adds the files that it gives to every solution.
    pub fn add_extras(&mut self, recipe: Recipe) -> Result<()> {
        let extras = recipe.extras;
        if recipe.purpose.is_of_package() {
            fill_in(&extras.constants, &mut self.files)?;
        }
        if recipe.purpose == Purpose::Tool || self.info.language.is_none() {
            return Ok(());
        }
        let folder_for = |name: &str| {
            extras
                .includes
                .iter()
                .find(|(language, _)| language == name)
        };
        if let Some((_, folder)) = folder_for(&self.language.name).or_else(|| folder_for("")) {
            let mut included = files::open_below(folder, Links::Followed)?;
            fill_in(&extras.constants, &mut included)?;
            self.include(included)?;
        }
        Ok(())
    }

    /// An included source that is called `main` drives the solution.
    fn include(&mut self, included: Files) -> io::Result<()> {
        for (path, blob) in &included {
            if !self.language.is_source(path) {
                continue;
            }
            let name = path.display().to_string();
            if !self.sources.contains(&name) {
                self.sources.push(name.clone());
            }
            if is_called_main(path) {
                self.main = name;
                self.info.text = SourceFile::new(path, &blob.to_vec()?).text;
            }
        }
        self.add_beside_main(included.clone());
        self.data = included;
        Ok(())
    }

    /// The digest of the files and of how they are built and run. It is the same on any machine.
    pub fn digest(&self) -> io::Result<Digest> {
        let digester = Digest::of("source")
            .value((&self.language.commands, &self.language.tools.environment))
            .value((&self.folder, &self.main, &self.sources));
        Ok(files::add_to_digest(digester, &self.files)?.finish())
    }
}

pub fn is_called_main(path: &Path) -> bool {
    ["main", "__main__"].contains(&stem_of(path).to_lowercase().as_str())
}

/// Java demands that a file be named after its public class.
fn class_file_name(language: &Language, file: &SourceFile) -> Option<String> {
    if !language.sources.class_files {
        return None;
    }
    let class = java::public_class(&file.text)?;
    Some(format!("{class}.{}", language.sources.extensions[0]))
}

/// Nothing imports the main file, so it can be given any name that the compiler takes.
fn main_name(language: &Language, main: &SourceFile) -> String {
    let extensions = &language.sources.extensions;
    let extension = main.path.extension().unwrap_or_default();
    let name = class_file_name(language, main).unwrap_or_else(|| {
        if extensions.iter().any(|known| extension == known.as_str()) {
            name_of(&main.path)
        } else {
            format!("{}.{}", stem_of(&main.path), extensions[0])
        }
    });
    if looks_like_an_option(&name) {
        return format!("_{name}");
    }
    name
}

fn looks_like_an_option(name: &str) -> bool {
    name.starts_with(['-', '@'])
}

fn fill_in(constants: &[(String, String)], files: &mut Files) -> io::Result<()> {
    if constants.is_empty() {
        return Ok(());
    }
    for blob in files.values_mut() {
        let mut bytes = blob.to_vec()?;
        // A binary that happens to hold a constant's name must not change its length.
        if bytes.contains(&0) {
            continue;
        }
        for (name, value) in constants {
            bytes = replaced(&bytes, name.as_bytes(), value.as_bytes());
        }
        *blob = bytes.into();
    }
    Ok(())
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for start in memchr::memmem::find_iter(bytes, old) {
        result.extend_from_slice(&bytes[copied..start]);
        result.extend_from_slice(new);
        copied = start + old.len();
    }
    result.extend_from_slice(&bytes[copied..]);
    result
}
