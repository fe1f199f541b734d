//! Everything that one student sent, with zips opened and names cleaned.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Recognise;
use super::layout::Student;
use super::names::{FileName, Problems, folded_words, readable, without_copy};
use crate::model::{Body, Size, Source};
use crate::package::archive::{self, Budget};
use crate::support::decode;
use crate::support::files::{Scratch, children, extension_of, folder_of};
use crate::words::{At, Locale, Result, Text, say, shown};

const LARGEST_FILE: Size = Size::mib(8);
const MOST_SOURCE: Size = Size::mib(32);
const MOST_FILES: usize = 2000;
const MOST_UNPACKED: Size = Size::mib(256);
const MOST_ZIP_ENTRIES: usize = 20_000;
const DEEPEST_ZIP: usize = 3;
/// Tools fill these with sources that the student did not write.
const GENERATED: [&str; 6] = [
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target",
    "nbproject",
];
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

#[derive(Default)]
pub struct Bundle {
    pub files: Vec<File>,
    /// The labels of what is not source at all.
    pub documents: Vec<String>,
    /// Why something that may be source could not be read.
    pub obstacles: Vec<Text>,
    pub has_online_text: bool,
}

pub struct File {
    pub label: String,
    /// Its clean name, within the student's folder.
    pub path: PathBuf,
    pub stem: String,
    pub copy: u32,
    pub problem: Option<usize>,
    pub bytes: Vec<u8>,
    /// None for a header or the like.
    pub language: Option<String>,
    /// Whether the language was told from the text.
    pub is_guessed: bool,
    pub is_program: bool,
}

/// Where in a student's work the reading has got to.
#[derive(Clone, Default)]
struct Place {
    label: String,
    folder: PathBuf,
    copy: u32,
    zips: usize,
    /// The problem under which it was handed in, whatever it is called.
    assigned: Option<usize>,
    /// The problem that the nearest folder is named after.
    suggested: Option<usize>,
}

struct Reader<'a> {
    problems: &'a Problems,
    scratch: &'a Scratch,
    languages: &'a dyn Recognise,
    budget: Budget,
    files_seen: usize,
    bytes_kept: u64,
    bundle: Bundle,
}

impl Bundle {
    /// An error is the judge's own: whatever is wrong with the work becomes an obstacle.
    pub fn of(
        student: &Student,
        problems: &Problems,
        scratch: &Scratch,
        languages: &dyn Recognise,
    ) -> Result<Self> {
        let (budget, bundle) = (
            Budget::new(MOST_UNPACKED, MOST_ZIP_ENTRIES),
            Self::default(),
        );
        let mut reader = Reader {
            problems,
            scratch,
            languages,
            budget,
            files_seen: 0,
            bytes_kept: 0,
            bundle,
        };
        for delivery in &student.deliveries {
            let mut place = Place {
                assigned: delivery.problem,
                ..Place::default()
            };
            if delivery.is_online_text {
                reader.bundle.has_online_text = true;
            } else if delivery.path.is_dir() && !delivery.path.is_symlink() {
                place.suggested = problems.named_in(&delivery.name);
                reader.folder(&delivery.path, &place)?;
            } else {
                place.label.clone_from(&delivery.label);
                reader.entry(&delivery.path, &delivery.name, place)?;
            }
        }
        if reader.is_full() {
            reader
                .bundle
                .obstacles
                .push(say::sent_too_much(MOST_FILES, MOST_SOURCE));
        }
        reader.bundle.demote_modules();
        Ok(reader.bundle)
    }

    /// Any script could be run, but one that another imports is not meant to be.
    fn demote_modules(&mut self) {
        let mut imports = std::collections::HashSet::new();
        let is_test = |file: &File| folded_words(&file.stem).any(|word| word.starts_with("test"));
        for file in self.files.iter().filter(|file| !is_test(file)) {
            let text = decode::text(&file.bytes);
            let importing = |line: &&str| {
                ["import ", "require(", "require_"]
                    .iter()
                    .any(|word| line.contains(word))
            };
            let words = text
                .lines()
                .filter(importing)
                .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            imports.extend(
                words
                    .filter(|word| *word != file.stem)
                    .map(|word| (file.language.clone(), word.to_owned())),
            );
        }
        for file in &mut self.files {
            file.is_program &= !imports.contains(&(file.language.clone(), file.stem.clone()));
        }
    }

    /// Writes `chosen` into a new folder, with whatever of the student's it may name.
    pub fn set_apart(&self, chosen: &File, scratch: &Scratch) -> Result<Source> {
        let root = scratch.lasting_folder()?;
        let mut files: Vec<_> = self.files.iter().collect();
        // Of files with one clean name, the first to be written stays.
        files.sort_by_key(|file| {
            (
                !std::ptr::eq(*file, chosen),
                file.problem != chosen.problem,
                Reverse(file.copy),
            )
        });
        for file in files {
            let path = root.join(&file.path);
            let written = fs::create_dir_all(folder_of(&path))
                .and_then(|()| fs::File::create_new(&path)?.write_all(&file.bytes));
            match written {
                Err(error) if error.kind() == io::ErrorKind::StorageFull => {
                    return Err(error).at(&root);
                }
                Err(error) if std::ptr::eq(file, chosen) => {
                    return Ok(Source::new(&chosen.label, Body::Missing(error.into())));
                }
                _ => {}
            }
        }
        let body = Body::Path(root.join(&chosen.path));
        Ok(Source {
            root: Some(root),
            ..Source::new(&chosen.label, body)
        })
    }
}

impl Reader<'_> {
    fn is_full(&self) -> bool {
        self.files_seen > MOST_FILES || self.bytes_kept > MOST_SOURCE.0
    }

    fn folder(&mut self, folder: &Path, place: &Place) -> Result<()> {
        if let Err(error) = folder.read_dir().at(folder) {
            self.obstacle(error, folder, &place.label);
        }
        // Files come first, so that a crowded folder cannot use up the count before them.
        let mut entries = children(folder);
        entries.sort_by_cached_key(|path| path.is_dir());
        for path in entries {
            let name = readable(&path);
            let label = if place.label.is_empty() {
                name.clone()
            } else {
                format!("{}/{name}", place.label)
            };
            self.entry(
                &path,
                &name,
                Place {
                    label,
                    ..place.clone()
                },
            )?;
        }
        Ok(())
    }

    fn entry(&mut self, path: &Path, name: &str, place: Place) -> Result<()> {
        self.files_seen += 1;
        if self.is_full() || GENERATED.contains(&name) {
            return Ok(());
        }
        let file_name = FileName::of(name, |name| self.is_source(name));
        if path.is_symlink() {
            self.bundle.obstacles.push(say::sent_a_link(place.label));
        } else if path.is_dir() {
            self.folder(path, &self.inside(place, name, without_copy(name).1))?;
        } else if file_name.extension.eq_ignore_ascii_case(".zip") {
            self.zip(path, self.inside(place, &file_name.stem, file_name.copy))?;
        } else if OTHER_ARCHIVES.contains(&extension_of(path).as_str()) {
            self.bundle
                .obstacles
                .push(say::sent_other_archive(place.label));
        } else {
            self.file(path, file_name, place);
        }
        Ok(())
    }

    fn is_source(&self, name: &str) -> bool {
        self.languages.language_of(name).is_some() || self.languages.is_companion(name)
    }

    fn inside(&self, place: Place, name: &str, copy: u32) -> Place {
        let suggested = self
            .problems
            .named_in(without_copy(name).0)
            .or(place.suggested);
        // What is left of `...zip` must not lead out of the student's folder.
        let folder = place.folder.join(if name.trim_matches('.').is_empty() {
            "_"
        } else {
            name
        });
        Place {
            folder,
            copy: place.copy.max(copy),
            suggested,
            ..place
        }
    }

    fn zip(&mut self, zip: &Path, place: Place) -> Result<()> {
        if place.zips == DEEPEST_ZIP {
            self.bundle
                .obstacles
                .push(say::sent_deep_zip(place.label, DEEPEST_ZIP));
            return Ok(());
        }
        let folder = self.scratch.folder()?;
        match archive::unpack(zip, folder.path(), &mut self.budget) {
            Ok(()) => self.folder(
                folder.path(),
                &Place {
                    zips: place.zips + 1,
                    ..place
                },
            )?,
            Err(error) => self.obstacle(error, zip, &place.label),
        }
        Ok(())
    }

    fn file(
        &mut self,
        path: &Path,
        FileName {
            stem,
            copy,
            mut extension,
        }: FileName,
        place: Place,
    ) {
        let is_guessed = !self.is_source(&format!("{stem}{extension}"));
        if is_guessed && !["", ".txt"].contains(&extension.to_lowercase().as_str()) {
            return self.bundle.documents.push(place.label);
        }
        let bytes = match decode::read_file(path, LARGEST_FILE) {
            Ok(bytes) => bytes,
            Err(_) if is_guessed => return self.bundle.documents.push(place.label),
            Err(error) => return self.obstacle(error, path, &place.label),
        };
        let text = decode::text(&bytes);
        if is_guessed {
            let is_prose = ["readme", "leiame", "makefile", "cmakelists", "license"]
                .contains(&stem.to_lowercase().as_str());
            let guess =
                (!is_prose && !text.contains('\0')).then(|| self.languages.extension_for(&text));
            let Some(guess) = guess.flatten() else {
                return self.bundle.documents.push(place.label);
            };
            extension = format!(".{}", guess.trim_start_matches('.'));
        }
        // To a compiler `VELHA.C` is C++, but a header must keep the name that it is included by.
        let name = format!("{stem}{extension}");
        let language = self
            .languages
            .language_of(&name)
            .filter(|_| !self.languages.is_companion(&name));
        let name = if language.is_some() {
            format!("{stem}{}", extension.to_lowercase())
        } else {
            name
        };
        self.bytes_kept += bytes.len() as u64;
        self.bundle.files.push(File {
            is_program: language.is_some() && self.languages.is_program(&name, &text),
            problem: place
                .assigned
                .or_else(|| self.problems.named_in(&stem))
                .or(place.suggested),
            path: place.folder.join(name),
            copy: copy.max(place.copy),
            label: place.label,
            stem,
            bytes,
            language,
            is_guessed,
        });
    }

    /// Notes an error under the name that the student knows, not that of a temporary copy.
    fn obstacle(&mut self, error: Text, path: &Path, label: &str) {
        let label = if label.is_empty() { "." } else { label };
        let [en, pt] = [Locale::En, Locale::Pt]
            .map(|locale| error.get(locale).replacen(&shown(path), label, 1));
        self.bundle.obstacles.push(Text::new(en, pt));
    }
}
