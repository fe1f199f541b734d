//! Laying a program's files out for its compiler.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dependencies::Dependencies;
use super::driver;
use super::imports::{Sources, has_headers};
use super::naming::compiled_name;
use super::recipe::{Purpose, Recipe};
use super::source_file::SourceFile;
use super::source_info::{FileName, SourceInfo};
use crate::base::digest::Digest;
use crate::base::files::{name_of, stem_of};
use crate::base::fileset::Files;
use crate::base::model::Size;
use crate::base::words::{Result, Text, say};
use crate::source::language::{Language, Languages};

/// A program's files, ready to be compiled.
#[derive(Clone, Default)]
pub struct Staged {
    /// What reports call the program.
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
    pub info: SourceInfo,
    /// Whether the files that the source names were looked for, which needs it to lie in a folder.
    pub imports_were_followed: bool,
}

#[derive(Clone)]
pub struct OptionalSource {
    /// Its name among [`Staged::sources`].
    pub name: String,
    /// Its path among [`Staged::files`].
    path: PathBuf,
    /// The name by which the user knows it.
    original: String,
    /// Whether the main file leads to it, by what it names.
    pub is_reached: bool,
}

impl Staged {
    /// Lays files out below the folder that holds them all, under names that the compiler takes.
    /// The first `reached` of them are those that the main file leads to.
    pub fn new(language: &Arc<Language>, sources: &Sources, reached: usize) -> Self {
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
                files_read: sources.paths(),
                ..SourceInfo::default()
            },
            ..Self::default()
        };
        for (position, file) in sources.files.iter().enumerate() {
            let own_path = file.path.strip_prefix(top).unwrap_or(&file.path);
            let path = own_path.with_file_name(compiled_name(language, sources, position));
            if staged.files.contains_key(&path) {
                continue;
            }
            let is_reached = position < reached;
            if position == 0 {
                staged.main = staged.relative(&path);
                staged.sources.push(staged.main.clone());
            } else if is_compiled(language, sources, file, is_reached) {
                staged.add_source(&path, own_path, is_reached);
            } else if !is_reached && language.is_companion(&file.path) {
                staged.add_header_folders(&path);
            }
            staged.add(file, path);
        }
        let support = language.commands.support_files.iter();
        staged.add_beside_main(
            support
                .map(|(name, text)| (name.into(), text.clone().into_bytes().into()))
                .collect(),
        );
        staged
    }

    fn add_source(&mut self, path: &Path, own_path: &Path, is_reached: bool) {
        let name = self.relative(path);
        self.sources.push(name.clone());
        // A script's module is checked only if it is imported, and then the script needs it.
        if !self.language.sources.script {
            let original = own_path.display().to_string();
            self.optional.push(OptionalSource {
                name,
                path: path.to_owned(),
                original,
                is_reached,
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
            self.files.remove(&source.path);
            self.info.remarks.push(say::left_out(&source.original));
        }
        !left_out.is_empty()
    }

    /// Notes the files that the compiler says it read. Of several sources, it may tell of one only.
    pub fn note_dependencies(&mut self, dependencies: &Dependencies) {
        let paths = dependencies.paths();
        self.info.lists_all_files_read = paths.len() > 0 && self.sources.len() == 1;
        self.info.files_read.extend(paths);
    }

    /// The smallest program of a language, if its row has one.
    pub fn trivial(language: &Arc<Language>) -> Option<Self> {
        let text = language.sources.trivial.as_ref()?;
        let files = vec![SourceFile::new("trivial".as_ref(), text.as_bytes())];
        Some(Self::new(
            language,
            &Sources {
                files,
                ..Sources::default()
            },
            1,
        ))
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

    pub fn add_beside_main(&mut self, files: Files) {
        for (path, blob) in files {
            self.files.insert(self.folder.join(path), blob);
        }
    }

    /// Applies what the package says of its programs: its constants, and for a solution the
    /// languages that it takes and the files that it adds.
    pub fn add_extras(&mut self, recipe: Recipe, languages: &Languages) -> Result<()> {
        let extras = recipe.extras;
        if recipe.purpose.is_of_package() {
            fill_in(&extras.constants, &mut self.files)?;
            fill_in(&extras.constants, &mut self.data)?;
        }
        if recipe.purpose == Purpose::Tool || self.refusal.is_some() {
            return Ok(());
        }
        let size = Size(self.files.values().map(|file| file.len()).sum());
        self.refusal = self.refusal_of(size, recipe, languages);
        if self.refusal.is_some() {
            return Ok(());
        }
        let title = self.language_title();
        let mut include = None;
        if self.info.language.is_some() {
            include = driver::include_for(extras, &self.language, languages);
        }
        match include {
            Some(include) => {
                let mut files = driver::files_of(include, extras, &self.language, languages)?;
                fill_in(&extras.constants, &mut files)?;
                let mut data = std::mem::take(&mut self.data);
                driver::add(
                    self,
                    files,
                    extras.module.as_deref(),
                    include.grader.as_ref(),
                )?;
                // The package's files take the place of the solution's own of the same names.
                data.append(&mut self.data);
                self.data = data;
            }
            None if extras
                .includes
                .iter()
                .any(|include| include.grader.is_some()) =>
            {
                self.refusal = Some(say::no_driver(title));
            }
            None if extras.module.is_some() => self.refusal = Some(say::no_driver(title)),
            None => {}
        }
        Ok(())
    }

    fn language_title(&self) -> Text {
        match &self.info.language {
            Some(language) => Text::verbatim(&language.title),
            None => say::a_compiled_program(),
        }
    }

    /// Why the package does not take a solution in this language, or of this size.
    fn refusal_of(&self, size: Size, recipe: Recipe, languages: &Languages) -> Option<Text> {
        let extras = recipe.extras;
        let is_allowed = extras.languages.is_empty()
            || extras.languages.iter().any(|name| self.language.is_a(name));
        let is_exempt = recipe.purpose == Purpose::Reference
            || (recipe.purpose == Purpose::Example && extras.examples_in_any_language);
        if !is_allowed && !is_exempt {
            let allowed = extras
                .languages
                .iter()
                .flat_map(|name| languages.named(name));
            let titles: Vec<_> = allowed.map(|language| language.title.as_str()).collect();
            return Some(say::language_not_allowed(
                self.language_title(),
                titles.join(", "),
            ));
        }
        let limit = extras.code_limit?;
        let is_limited = self.info.language.is_some() && recipe.purpose != Purpose::Reference;
        (is_limited && size > limit).then(|| say::code_too_long(size, limit))
    }

    /// Stands for a solution that is refused for its main file alone, which need not be searched.
    pub fn refused(
        language: &Arc<Language>,
        main: &SourceFile,
        recipe: Recipe,
        languages: &Languages,
    ) -> Option<Self> {
        let mut staged = Self {
            language: language.clone(),
            ..Self::default()
        };
        staged.info.language = Some(language.clone());
        let size = Size(main.bytes_for(language).len() as u64);
        staged.refusal = Some(staged.refusal_of(size, recipe, languages)?);
        let name = name_of(&main.path);
        staged.info.names.push(FileName {
            compiled: name.clone(),
            original: name,
        });
        Some(staged)
    }

    /// The digest of the files and of how they are built and run. It is the same on any machine.
    pub fn digest(&self) -> Digest {
        let how = (
            &self.language.commands,
            &self.language.tools.environment,
            self.uses_make,
        );
        let layout = (
            &self.entry,
            &self.folder,
            &self.main,
            &self.sources,
            &self.header_folders,
        );
        Digest::of("source", (how, layout, &self.files, &self.data))
    }
}

pub fn is_called_main(path: &Path) -> bool {
    ["main", "__main__"].contains(&stem_of(path).to_lowercase().as_str())
}

/// Whether a file other than the main one is given to the compiler.
fn is_compiled(
    language: &Language,
    sources: &Sources,
    file: &SourceFile,
    is_reached: bool,
) -> bool {
    let rules = &language.sources;
    let is_included = has_headers(language) && sources.named.contains(&file.path);
    let is_beside_main = file.path.parent() == sources.files[0].path.parent();
    language.is_source(&file.path)
        && language
            .commands
            .compile
            .iter()
            .any(|word| word == "{sources}")
        && !is_included
        && (is_reached || !rules.script)
        && (is_beside_main || !rules.one_folder)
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
