//! Choosing the files of a program, so that they can be copied away from the answers beside them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::{Language, Languages, Listing, Recipe, imports, java, toolchain};
use crate::model::{Body, Size, Source};
use crate::support::decode;
use crate::support::files::{descendants, extension_of, folder_of, name_of, stem_of};
use crate::words::{At, Result, Text, say};

pub const SOURCE_LIMIT: Size = Size::mib(16);
const EXECUTABLE_LIMIT: Size = Size::mib(256);

/// A program's files, by their paths in its own folder.
#[derive(Default)]
pub struct Staged {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Where the compiler runs. The names below are relative to it.
    pub folder: PathBuf,
    pub main: String,
    pub sources: Vec<String>,
    /// Files that it must find in its working folder.
    pub data: Vec<(PathBuf, Vec<u8>)>,
    /// No language means that `main` is run as it is, after a `build` script if there is one.
    pub listing: Listing,
}

pub enum Refusal {
    /// juiz has no language for it.
    Unknown(Text),
    Other(Text),
}

impl From<Text> for Refusal {
    fn from(why: Text) -> Self {
        Self::Other(why)
    }
}

/// The text of a source, as UTF-8 with LF whatever it was saved as.
pub fn source_text(bytes: &[u8]) -> String {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A((?:[^\n]*\n)?[ \t]*#[^\n]*coding[:=][ \t]*)[-\w.]+")
            .expect("the pattern is valid")
    });
    let text = decode::text(bytes);
    // Python and Ruby would go by a declaration of the encoding that the text no longer has.
    if text.as_bytes() == bytes {
        text
    } else {
        DECLARATION.replace(&text, "${1}utf-8").into_owned()
    }
}

pub fn read_source(path: &Path) -> Result<String> {
    Ok(source_text(&decode::read_file(path, SOURCE_LIMIT)?))
}

pub struct Stager<'a> {
    pub languages: &'a Languages,
    pub source: &'a Source,
    pub recipe: Recipe<'a>,
    /// Where else its headers and modules may lie.
    pub allowed: &'a [PathBuf],
}

impl Stager<'_> {
    pub fn stage(&self) -> Result<Staged, Refusal> {
        let stated = self
            .source
            .language
            .as_deref()
            .map(|name| self.languages.named(name));
        let stated = stated.transpose().map_err(Refusal::Unknown)?;
        let mut staged = match &self.source.body {
            Body::Path(path) if path.is_dir() => {
                self.folder(&path.canonicalize().at(path)?, stated)?
            }
            Body::Path(path) => self.file(path, stated)?,
            Body::Text(bytes) => self.text(&source_text(bytes), stated)?,
            _ => return Err(say::not_a_file().into()),
        };
        if self.recipe.own {
            self.fill_in_constants(&mut staged.files);
        }
        if !self.recipe.tool {
            self.add_included(&mut staged)?;
        }
        Ok(staged)
    }

    fn unknown(&self) -> Refusal {
        // `--lang` speaks only for the user's solution.
        if self.recipe.own {
            return Refusal::Unknown(say::foreign_language(&self.source.label));
        }
        Refusal::Unknown(say::which_language(
            &self.source.label,
            self.languages.names(),
        ))
    }

    fn text(&self, text: &str, stated: Option<&Arc<Language>>) -> Result<Staged, Refusal> {
        if text.trim().is_empty() {
            return Err(say::empty_source().into());
        }
        let name = Path::new(&self.source.label);
        let language = stated
            .or_else(|| self.languages.of_file(name, text))
            .or_else(|| self.languages.of_text(text));
        let gathered = imports::Gathered {
            files: vec![(name_of(name).into(), text.to_owned())],
            ..Default::default()
        };
        Ok(arrange(language.ok_or_else(|| self.unknown())?, gathered))
    }

    fn file(&self, path: &Path, stated: Option<&Arc<Language>>) -> Result<Staged, Refusal> {
        let by_extension = self.languages.by_extension(path);
        let named = stated.or(by_extension).is_some();
        let bytes = decode::read_file(
            path,
            if named {
                SOURCE_LIMIT
            } else {
                EXECUTABLE_LIMIT
            },
        )?;
        if bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\xcf\xfa\xed\xfe") {
            return Ok(as_it_is(
                vec![(name_of(path).into(), bytes)],
                &name_of(path),
            ));
        }
        let text = source_text(&bytes);
        let by_text = || {
            self.languages
                .of_text(&text)
                .filter(|_| ["", "txt"].contains(&extension_of(path).as_str()))
        };
        let Some(language) = stated
            .or_else(|| self.languages.of_file(path, &text))
            .or_else(by_text)
        else {
            let runs =
                text.starts_with("#!") && (self.recipe.tool || toolchain::is_executable(path));
            let script = || as_it_is(vec![(name_of(path).into(), text.into())], &name_of(path));
            return runs.then(script).ok_or_else(|| self.unknown());
        };
        let real = folder_of(path).canonicalize().at(path)?.join(name_of(path));
        let roots = self.roots(folder_of(&real));
        Ok(arrange(
            language,
            imports::gather(language, vec![(real, text)], &roots)?,
        ))
    }

    fn roots(&self, own: &Path) -> Vec<PathBuf> {
        let stated = self
            .source
            .root
            .iter()
            .filter_map(|root| root.canonicalize().ok());
        stated
            .chain([own.to_owned()])
            .chain(self.allowed.iter().cloned())
            .collect()
    }

    fn folder(&self, folder: &Path, stated: Option<&Arc<Language>>) -> Result<Staged, Refusal> {
        // A package's links have been checked; anybody else's could lead to the user's files.
        let is_file = |entry: &walkdir::DirEntry| {
            entry.file_type().is_file() || (self.recipe.own && entry.path().is_file())
        };
        let is_built = |path: &PathBuf| {
            ["target", "node_modules", "venv"]
                .iter()
                .any(|name| path.starts_with(folder.join(name)))
        };
        let paths = descendants(folder)
            .filter(is_file)
            .map(walkdir::DirEntry::into_path)
            .filter(|path| !is_built(path));
        let paths: Vec<_> = paths.collect();
        if self.recipe.tool
            && ["build", "run"]
                .iter()
                .any(|script| folder.join(script).is_file())
        {
            return Ok(as_it_is(read_all(folder, &paths)?, "run"));
        }

        let mut present: Vec<_> = paths
            .iter()
            .filter_map(|path| self.languages.by_extension(path))
            .collect();
        present.sort_by_key(|language| &language.name);
        present.dedup_by_key(|language| &language.name);
        // A script that builds or tests the program is not the program.
        if present.len() > 1 {
            present.retain(|language| language.name != "shell");
        }
        let language = match (stated, &present[..]) {
            (Some(language), _) | (None, &[language]) => language,
            (None, []) => return Err(self.unknown()),
            (None, several) => {
                let names: Vec<_> = several
                    .iter()
                    .map(|language| language.name.as_str())
                    .collect();
                return Err(say::several_languages(&self.source.label, names.join(", ")).into());
            }
        };
        let read = |path: &PathBuf| Ok((path.clone(), read_source(path)?));
        let mut given: Vec<_> = paths
            .iter()
            .filter(|path| language.is_source(path))
            .map(read)
            .collect::<Result<_>>()?;
        let main = self.entry(language, &given)?;
        given.swap(0, main);
        // Another file with a `main` is another program.
        let main = given[0].0.clone();
        given.retain(|(path, text)| {
            *path == main
                || language.script
                || language.class_files
                || !language.entry.is_match(text)
        });
        for header in paths.iter().filter(|path| language.is_companion(path)) {
            given.push(read(header)?);
        }
        let mut staged = arrange(
            language,
            imports::gather(language, given, &self.roots(folder))?,
        );
        if self.recipe.tool {
            let others: Vec<_> = paths
                .into_iter()
                .filter(|p| !language.is_source(p) && !language.is_companion(p))
                .collect();
            let beside_main = read_all(folder, &others)?
                .into_iter()
                .map(|(path, bytes)| (staged.folder.join(path), bytes));
            staged.files.extend(beside_main);
        }
        Ok(staged)
    }

    /// Which of a folder's sources to start from.
    fn entry(&self, language: &Language, sources: &[(PathBuf, String)]) -> Result<usize> {
        let stated = self.source.entry.as_deref();
        type Test<'a> = &'a dyn Fn(&Path, &str) -> bool;
        let tests: [Test; 4] = [
            &|path, _| {
                stated.is_some_and(|entry| {
                    path.ends_with(entry) || entry.rsplit('.').next() == Some(&stem_of(path))
                })
            },
            &|path, text| is_main(path) && language.is_program(text),
            &|_, text| language.entry.is_match(text),
            &|_, _| true,
        ];
        for test in tests {
            let passing: Vec<_> = (0..sources.len())
                .filter(|at| test(&sources[*at].0, &sources[*at].1))
                .collect();
            match passing[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let names: Vec<_> = passing.iter().map(|at| name_of(&sources[*at].0)).collect();
                    return Err(say::several_programs(&self.source.label, names.join(", ")));
                }
            }
        }
        Err(say::no_sources(&self.source.label, &language.title))
    }

    fn fill_in_constants(&self, files: &mut [(PathBuf, Vec<u8>)]) {
        for (_, bytes) in files {
            for (name, value) in &self.recipe.extras.constants {
                if let Some(text) = std::str::from_utf8(bytes)
                    .ok()
                    .filter(|text| text.contains(name))
                {
                    *bytes = text.replace(name, value).into();
                }
            }
        }
    }

    /// Adds the files that the package gives every solution. One called `main` drives it.
    fn add_included(&self, staged: &mut Staged) -> Result<()> {
        let Some(language) = staged.listing.language.clone() else {
            return Ok(());
        };
        let folder_for = |name: &str| {
            self.recipe
                .extras
                .includes
                .iter()
                .find(|(language, _)| language == name)
        };
        let Some((_, folder)) = folder_for(&language.name).or_else(|| folder_for("")) else {
            return Ok(());
        };
        let paths: Vec<_> = descendants(folder)
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.is_file())
            .collect();
        staged.data = read_all(folder, &paths)?;
        self.fill_in_constants(&mut staged.data);
        for (path, bytes) in &staged.data {
            staged
                .files
                .retain(|(own, _)| *own != staged.folder.join(path));
            staged.files.push((staged.folder.join(path), bytes.clone()));
            let name = path.display().to_string();
            if language.is_source(path) && !staged.sources.contains(&name) {
                staged.sources.push(name.clone());
            }
            if language.is_source(path) && is_main(path) {
                (staged.main, staged.listing.text) = (name, source_text(bytes));
            }
        }
        Ok(())
    }
}

fn is_main(path: &Path) -> bool {
    ["main", "__main__"].contains(&stem_of(path).to_lowercase().as_str())
}

fn read_all(folder: &Path, paths: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = |path: &PathBuf| {
        Ok((
            path.strip_prefix(folder).unwrap_or(path).to_owned(),
            decode::read_file(path, EXECUTABLE_LIMIT)?,
        ))
    };
    paths.iter().map(read).collect()
}

fn as_it_is(files: Vec<(PathBuf, Vec<u8>)>, main: &str) -> Staged {
    Staged {
        files,
        main: main.to_owned(),
        ..Staged::default()
    }
}

/// Lays files out below the folder that holds them all, under names that the compiler takes.
fn arrange(language: &Arc<Language>, gathered: imports::Gathered) -> Staged {
    let (main, text) = &gathered.files[0];
    let home = main.parent().unwrap_or(Path::new(""));
    let top = home
        .ancestors()
        .find(|top| gathered.files.iter().all(|(path, _)| path.starts_with(top)))
        .unwrap_or(home);
    let folder = home.strip_prefix(top).unwrap_or(home).to_owned();
    let listing = Listing {
        language: Some(language.clone()),
        text: text.clone(),
        reaches_out: gathered.reaches_out,
        ..Listing::default()
    };
    let mut staged = Staged {
        folder,
        listing,
        ..Staged::default()
    };
    for (path, text) in &gathered.files {
        let known = path
            .extension()
            .is_some_and(|e| language.extensions.iter().any(|known| e == known.as_str()));
        let class = language
            .class_files
            .then(|| java::public_class(text))
            .flatten();
        let name = match class {
            Some(class) => format!("{class}.{}", language.extensions[0]),
            None if path == main && !known => {
                format!("{}.{}", stem_of(path), language.extensions[0])
            }
            None => name_of(path),
        };
        // No compiler should take a file's name for an option.
        let name = if path == main && name.starts_with(['-', '@']) {
            format!("_{name}")
        } else {
            name
        };
        let below_top = path.strip_prefix(top).unwrap_or(path).with_file_name(&name);
        let from_home = match below_top.strip_prefix(&staged.folder) {
            Ok(below) if below.to_string_lossy().starts_with(['-', '@']) => {
                Path::new(".").join(below)
            }
            Ok(below) => below.to_owned(),
            Err(_) => staged
                .folder
                .iter()
                .map(|_| Path::new(".."))
                .chain([below_top.as_path()])
                .collect(),
        };
        if path == main || (language.is_source(path) && !gathered.included.contains(path)) {
            staged.sources.push(from_home.display().to_string());
        }
        staged.listing.names.push((name, name_of(path)));
        staged.files.push((below_top, text.clone().into()));
    }
    staged.main = staged.sources[0].clone();
    staged
}
