//! Laying a program's files out for its compiler.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use educe::Educe;

use super::dependencies::Dependencies;
use super::naming::compiled_name;
use super::source_info::{FileName, SourceInfo};
use crate::base::blob::Blob;
use crate::base::files::name_of;
use crate::base::fileset::Files;
use crate::base::{Text, say};
use crate::source::file::SourceFile;
use crate::source::language::Language;
use crate::source::program::{Certainty, Member, ProgramFiles, ScannedFile};

/// A program's files, ready to be compiled. Its hash is the same on any machine.
#[derive(Clone, Default, Educe)]
#[educe(Hash)]
pub struct Staged {
    /// What reports call the program.
    #[educe(Hash(ignore))]
    pub label: String,
    /// For an executable or a folder with scripts, this is a row that was made up for it.
    pub language: Arc<Language>,
    pub files: Files,
    /// The folder, among `files`, in which the compiler runs. The names below are relative to it.
    pub folder: PathBuf,
    pub main: String,
    /// The files that the compiler is given.
    pub sources: Vec<String>,
    /// Those of them that are left out if the program builds only without them.
    pub optional: Vec<OptionalSource>,
    /// The folders in which the compiler also looks for headers.
    pub header_folders: BTreeSet<String>,
    /// The files that the program must find in its working folder.
    pub data: Files,
    /// The name and the text of the file to start from, where that is a driver's.
    pub entry: Option<(String, String)>,
    pub uses_make: bool,
    /// Whether it is built and run by scripts of its own.
    pub is_scripted: bool,
    /// Why the package does not take the solution, whatever it holds.
    pub refusal: Option<Text>,
    pub is_lenient: bool,
    /// Whether it is a copy of a program that compiled with the preferred flags, so that an error is not theirs.
    pub suits_preferences: bool,
    /// Those of `files` that are not UTF-8, as they read in Windows-1252.
    #[educe(Hash(ignore))]
    pub recoded: Files,
    #[educe(Hash(ignore))]
    pub info: SourceInfo,
    /// Whether the files that the source names were looked for, which needs it to lie in a folder.
    #[educe(Hash(ignore))]
    pub imports_were_followed: bool,
}

#[derive(Clone, Hash)]
pub struct OptionalSource {
    /// Its name among [`Staged::sources`].
    pub name: String,
    /// Its path among [`Staged::files`], and the name by which the user knows it. A file that is
    /// included by another has neither, since it stays even if it is not compiled by itself.
    own: Option<(PathBuf, String)>,
    /// Whether the main file leads to it.
    pub is_used: bool,
    /// Whether the text leaves it in doubt that the file is to be compiled.
    pub is_guessed: bool,
}

impl Staged {
    /// Lays files out below the folder that holds them all, under names that the compiler takes.
    /// `keeps_names` says that something which is added later may name any of them.
    pub fn new(language: &Arc<Language>, program: &ProgramFiles, keeps_names: bool) -> Self {
        let members = &program.members;
        let main = &members[0].file;
        let home = main.path.parent().unwrap_or(Path::new(""));
        let holds_all = |top: &&Path| members.iter().all(|one| one.file.path.starts_with(top));
        let top = home.ancestors().find(holds_all).unwrap_or(home);
        let mut staged = Self {
            language: language.clone(),
            imports_were_followed: main.path.is_absolute(),
            folder: home.strip_prefix(top).unwrap_or(home).to_owned(),
            info: SourceInfo {
                language: Some(language.clone()),
                text: main.text.clone(),
                names_outside_file: program.names_outside_file,
                files_read: program.paths(),
                ..SourceInfo::default()
            },
            ..Self::default()
        };
        for (position, member) in members.iter().enumerate() {
            let file = &member.file;
            let own_path = file.path.strip_prefix(top).unwrap_or(&file.path);
            let name = compiled_name(language, member, position, keeps_names);
            let path = own_path.with_file_name(name);
            if staged.files.contains_key(&path) {
                continue;
            }
            if position == 0 {
                staged.main = staged.relative(&path);
                staged.sources.push(staged.main.clone());
            } else if is_compiled(language, member, &main.path) {
                staged.add_source(member, &path, own_path);
            } else if member.is_linked && language.is_companion(&file.path) {
                staged.add_header_folders(&path);
            }
            staged.add(file, path);
        }
        // The program's own file of such a name stays.
        let mut support = language.commands.support_files.clone();
        support.retain(|name, _| !staged.files.contains_key(&staged.folder.join(name)));
        staged.add_beside_main(
            (support.into_iter())
                .map(|(name, text)| (name.into(), text.into_bytes().into()))
                .collect(),
        );
        staged
    }

    fn add_source(&mut self, member: &Member, path: &Path, own_path: &Path) {
        let name = self.relative(path);
        self.sources.push(name.clone());
        // A script's module is checked only if it is imported, and then the script needs it.
        if !self.language.sources.script {
            let is_included = self.language.has_headers() && member.named > Certainty::No;
            self.optional.push(OptionalSource {
                name,
                own: (!is_included).then(|| (path.to_owned(), own_path.display().to_string())),
                is_used: member.usage > Certainty::No,
                is_guessed: is_included || member.file.entry() > Certainty::No,
            });
        }
    }

    /// `include/lib/a.h` may be named as `a.h`, `lib/a.h` or `include/lib/a.h`.
    fn add_header_folders(&mut self, header: &Path) {
        for folder in header
            .ancestors()
            .skip(1)
            .filter(|folder| *folder != self.folder)
        {
            self.header_folders.insert(self.relative(folder));
        }
    }

    /// Takes out the optional sources that `unwanted` picks, and returns whether there were any.
    pub fn leave_out(&mut self, unwanted: impl Fn(&OptionalSource) -> bool) -> bool {
        let left_out: Vec<_> = self
            .optional
            .extract_if(.., |source| unwanted(source))
            .collect();
        for source in &left_out {
            self.sources.retain(|name| *name != source.name);
            if let Some((path, original)) = &source.own {
                self.files.remove(path);
                self.info.remarks.push(say::left_out(original));
            }
        }
        !left_out.is_empty()
    }

    /// Notes the files that the compiler says it read. Of several sources, it may tell of one only.
    pub fn note_dependencies(&mut self, dependencies: &Dependencies) {
        let paths = dependencies.paths();
        self.info.lists_all_files_read = paths.len() > 0 && self.sources.len() == 1;
        self.info.files_read.extend(paths);
    }

    /// Whether one of `files` is the language's own, and not the user's.
    pub fn is_support(&self, path: &Path, blob: &Blob) -> bool {
        let text = self.language.commands.support_files.get(&name_of(path));
        text.is_some_and(|text| blob.to_vec().is_ok_and(|bytes| bytes == text.as_bytes()))
    }

    pub fn drop_support(&mut self) {
        let mut files = std::mem::take(&mut self.files);
        files.retain(|path, blob| !self.is_support(path, blob));
        self.files = files;
    }

    /// The text of the file to start from.
    pub fn main_text(&self) -> &str {
        self.entry
            .as_ref()
            .map_or(&self.info.text, |(_, text)| text)
    }

    /// The smallest program of a language, if its row has one.
    pub fn trivial(language: &Arc<Language>) -> Option<Self> {
        let text = language.sources.trivial.as_ref()?;
        let file = SourceFile::new("trivial".as_ref(), text.as_bytes());
        let program = ProgramFiles::alone(ScannedFile::new(file, language));
        Some(Self::new(language, &program, false))
    }

    /// A file that is run as it is.
    pub fn executable(name: &str, bytes: Vec<u8>) -> Self {
        let files = Files::from([(name.into(), bytes.into())]);
        Self::as_it_is(files, &[], "{dir}/{main}", name)
    }

    /// Files of which `main` is run by the path `run`, after the command `build` if there is one.
    pub fn as_it_is(files: Files, build: &[String], run: &str, main: &str) -> Self {
        let mut language = Language::default();
        language.commands.compile = build.to_vec();
        language.commands.compile_seconds = Some(120);
        language.commands.run = vec![run.to_owned()];
        Self {
            language: Arc::new(language),
            files,
            main: main.to_owned(),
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
        if let Some(text) = file.as_windows_1252(&self.language) {
            self.recoded.insert(path.clone(), text.into_bytes().into());
        }
        self.files.insert(path, bytes.to_vec().into());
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

    pub fn rewrite_main(&mut self, text: &str) {
        let path = self.folder.join(self.main.trim_start_matches("./"));
        self.recoded.remove(&path);
        self.files.insert(path, Vec::from(text).into());
        self.info.text = text.to_owned();
    }

    pub fn add_beside_main(&mut self, files: Files) {
        for (path, blob) in files {
            self.files.insert(self.folder.join(path), blob);
        }
    }
}

/// Whether a file other than the main one is given to the compiler.
fn is_compiled(language: &Language, member: &Member, main: &Path) -> bool {
    let path = &member.file.path;
    let is_wanted = if language.sources.script {
        member.usage == Certainty::Certain
    } else {
        // An `#include` that the preprocessor may skip does not stand for compiling the file.
        !language.has_headers() || (member.is_linked && member.named < Certainty::Certain)
    };
    is_wanted
        && language.is_source(path)
        && language.compiles_all_sources()
        && (path.parent() == main.parent() || !language.sources.one_folder)
}

fn looks_like_an_option(name: &str) -> bool {
    name.starts_with(['-', '@'])
}

pub fn fill_in(constants: &[(String, String)], files: &mut Files) -> io::Result<()> {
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
            let places = memchr::memmem::find_iter(&bytes, name);
            bytes = crate::base::splice(
                &bytes,
                places.map(|at| (at..at + name.len(), value)).collect(),
            );
        }
        *blob = bytes.into();
    }
    Ok(())
}
