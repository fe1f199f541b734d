//! The students of a class, however a learning platform or a person laid their work out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Recognise;
use super::names::{FileName, Moodle, Problems, folded, folded_words, is_generic, readable};
use crate::model::case_order;
use crate::package::archive::{self, Budget};
use crate::support::files::{Folder, Scratch, children, extension_of};
use crate::words::{At, Result, Text, say, unaccented};

/// What a teacher keeps beside the submissions, by first word and by extension.
const PAPERWORK: &str =
    "readme leiame leia license notas grades marks enunciado statement gabarito makefile feedback";
const PAPERWORK_EXTENSIONS: &str =
    "csv tsv xls xlsx ods json xml html htm md toml yml yaml log in out ans";
const DEEPEST_WRAPPER: usize = 8;

pub struct Class {
    pub students: Vec<Student>,
    pub warnings: Vec<Text>,
    /// The zips that the students' paths lie in.
    _unpacked: Vec<Folder>,
}

pub struct Student {
    pub name: String,
    /// Whether a file's name stands in for the student's.
    pub anonymous: bool,
    pub deliveries: Vec<Delivery>,
}

/// A file, a folder or a zip from one student.
pub struct Delivery {
    pub path: PathBuf,
    /// What reports call it.
    pub label: String,
    /// Its name without what the platform added.
    pub name: String,
    /// The problem in whose folder it lies.
    pub problem: Option<usize>,
    pub is_online_text: bool,
}

struct Claim {
    student: String,
    /// Moodle's number for the student, within one assignment.
    id: Option<String>,
    anonymous: bool,
    delivery: Delivery,
}

pub fn read(
    path: &Path,
    problems: &Problems,
    scratch: &Scratch,
    languages: &dyn Recognise,
) -> Result<Class> {
    if !path.metadata().at(path)?.is_dir() && !archive::is_zip(path) {
        return Err(say::class_not_a_folder()).at(path);
    }
    let (budget, unpacked, claims, warnings) = Default::default();
    let mut reader = Reader {
        problems,
        scratch,
        languages,
        budget,
        unpacked,
        claims,
        warnings,
    };
    let folder = reader.open(path)?;
    folder.read_dir().at(path)?;
    reader.level(&folder, None, 0);
    if reader.claims.is_empty() {
        return Err(say::class_is_empty()).at(path);
    }
    Ok(Class {
        students: students(reader.claims),
        warnings: reader.warnings,
        _unpacked: reader.unpacked,
    })
}

struct Reader<'a> {
    problems: &'a Problems,
    scratch: &'a Scratch,
    languages: &'a dyn Recognise,
    budget: Budget,
    unpacked: Vec<Folder>,
    claims: Vec<Claim>,
    warnings: Vec<Text>,
}

struct Entry {
    path: PathBuf,
    name: String,
    /// A folder's whole name; a file's without its extension and copy number.
    stem: String,
    extension: String,
    is_folder: bool,
    is_source: bool,
}

impl Entry {
    fn holds_files(&self) -> bool {
        self.is_folder || archive::is_zip(&self.path)
    }

    fn is_moodle(&self) -> bool {
        Moodle::of(&self.name).is_some()
    }

    fn is_paperwork(&self) -> bool {
        let listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        // Leia is somebody's name too, so only a document goes by its first word alone.
        let is_document = !self.is_source && !self.holds_files();
        let word = if is_document {
            folded_words(&self.stem).next()
        } else {
            Some(folded(&self.stem))
        };
        let by_name =
            word.is_some_and(|word| listed(PAPERWORK, &word) && (is_document || word != "leia"));
        let by_kind = is_document && listed(PAPERWORK_EXTENSIONS, &extension_of(&self.path));
        !self.is_moodle() && !self.stem.contains(" - ") && (by_name || by_kind)
    }
}

impl Reader<'_> {
    fn open(&mut self, path: &Path) -> Result<PathBuf> {
        if path.is_dir() {
            return Ok(path.to_owned());
        }
        let folder = self.scratch.folder()?;
        archive::unpack(path, folder.path(), &mut self.budget)?;
        let path = folder.path().to_owned();
        self.unpacked.push(folder);
        Ok(path)
    }

    fn entries(&self, folder: &Path) -> Vec<Entry> {
        let is_source = |name: &str| self.languages.language_of(name).is_some();
        let entry = |path: PathBuf| {
            let (name, is_folder) = (readable(&path), path.is_dir() && !path.is_symlink());
            let FileName {
                stem, extension, ..
            } = FileName::of(&name, is_source);
            let (stem, extension) = if is_folder {
                (name.clone(), String::new())
            } else {
                (stem, extension)
            };
            Entry {
                is_source: is_source(&format!("{stem}{extension}")),
                path,
                name,
                stem,
                extension,
                is_folder,
            }
        };
        children(folder).into_iter().map(entry).collect()
    }

    /// Reads a folder whose entries are students' work, or folders of that.
    fn level(&mut self, folder: &Path, problem: Option<usize>, depth: usize) {
        let (paperwork, entries): (Vec<_>, Vec<_>) = self
            .entries(folder)
            .into_iter()
            .partition(Entry::is_paperwork);
        self.warnings.extend(
            paperwork
                .iter()
                .map(|entry| say::class_skipped(&entry.name)),
        );
        let alone = entries
            .iter()
            .filter(|entry| entry.is_source || entry.holds_files())
            .count()
            == 1;
        let mut own = Vec::new();
        for entry in entries {
            let inner = (depth < DEEPEST_WRAPPER)
                .then(|| self.inner_class(&entry, alone))
                .flatten();
            match (inner, self.problems.called(&entry.stem)) {
                (None, _) => own.push(entry),
                (Some(_), Some(other)) if other >= self.problems.marked && !alone => {
                    self.warnings.push(say::class_other_problem(&entry.name));
                }
                (Some(inner), named) => {
                    let named = named.filter(|named| *named < self.problems.marked);
                    self.level(&inner, named.or(problem), depth + 1);
                }
            }
        }
        // Documents come last, to join the students that the rest has made known.
        own.sort_by_key(|entry| !entry.is_source && !entry.holds_files());
        let prefix = assignment_prefix(&own);
        own.iter()
            .for_each(|entry| self.claim(entry, &own, prefix, problem));
    }

    /// The folder to read, if an entry holds the work of many: a wrapper, a problem's or a section's.
    fn inner_class(&mut self, entry: &Entry, alone: bool) -> Option<PathBuf> {
        if entry.is_moodle() || !entry.holds_files() || entry.path.is_symlink() {
            return None;
        }
        if alone || self.problems.called(&entry.stem).is_some() {
            return self
                .open(&entry.path)
                .ok()
                .filter(|inner| !self.is_one_students(inner, 0));
        }
        let moodle = self
            .entries(&entry.path)
            .into_iter()
            .filter_map(|e| Some(Moodle::of(&e.name)?.id.to_owned()));
        let ids: Vec<_> = moodle.collect();
        ids.iter()
            .any(|id| *id != ids[0])
            .then(|| entry.path.clone())
    }

    /// Whether a folder holds work that bears nobody's name, and so goes by the folder's.
    fn is_one_students(&self, folder: &Path, depth: usize) -> bool {
        let entries = self.entries(folder);
        let (unsigned, signed): (Vec<_>, Vec<_>) = entries
            .iter()
            .partition(|entry| self.problems.owner(&entry.stem).is_none());
        let is_work = |entry: &&Entry| {
            entry.is_source
                || (entry.is_folder
                    && depth < DEEPEST_WRAPPER
                    && self.is_one_students(&entry.path, depth + 1))
        };
        let has_header = entries
            .iter()
            .any(|entry| self.languages.is_companion(&entry.name));
        let others = signed
            .iter()
            .filter(|entry| entry.holds_files() || (entry.is_source && !has_header))
            .count();
        unsigned.iter().any(is_work) && others < 2 && !entries.iter().any(Entry::is_moodle)
    }

    fn claim(&mut self, entry: &Entry, neighbours: &[Entry], prefix: &str, problem: Option<usize>) {
        let (path, label, name) = (entry.path.clone(), entry.name.clone(), entry.name.clone());
        let mut delivery = Delivery {
            path,
            label,
            name,
            problem,
            is_online_text: false,
        };
        let mut id = None;
        let student = if let Some(moodle) = Moodle::of(&entry.name) {
            (delivery.label, delivery.name) = (moodle.file.to_owned(), moodle.file.to_owned());
            delivery.is_online_text = moodle.is_online_text;
            id = Some(moodle.id.to_owned());
            Some(moodle.student.to_owned())
        } else if let Some((student, work)) = self.signed_with_dash(entry, neighbours) {
            let copy = FileName::of(&entry.name, |_| true).copy;
            let copy = if copy > 0 && !entry.is_folder {
                format!(" ({copy})")
            } else {
                String::new()
            };
            delivery.name = format!("{work}{copy}{}", entry.extension);
            Some(student.to_owned())
        } else if entry.is_folder && !prefix.is_empty() {
            entry.stem.strip_prefix(prefix).map(str::to_owned)
        } else {
            self.owner(entry)
        };
        if student.is_none() && !entry.is_source && !entry.holds_files() {
            return self.warnings.push(say::class_skipped(&entry.name));
        }
        let anonymous = student.is_none();
        self.claims.push(Claim {
            student: student.unwrap_or_else(|| entry.name.clone()),
            id,
            anonymous,
            delivery,
        });
    }

    /// Google Classroom's `Ana Souza - velha` or `velha - Ana Souza`, as the student and the work.
    fn signed_with_dash<'e>(
        &self,
        entry: &'e Entry,
        neighbours: &[Entry],
    ) -> Option<(&'e str, &'e str)> {
        let first = entry.stem.split_once(" - ")?;
        let last = entry
            .stem
            .rsplit_once(" - ")
            .map(|(work, student)| (student, work))?;
        let likeness = |(student, _): &(&str, &str)| {
            let capitals = student
                .split(' ')
                .filter(|word| word.starts_with(char::is_uppercase))
                .count();
            let bearers = neighbours
                .iter()
                .filter(|other| other.stem.split(" - ").any(|part| part == *student));
            let is_personal = self.problems.named_in(student).is_none() && !is_generic(student);
            let is_lettered = !student.contains(char::is_numeric);
            (
                is_personal,
                is_lettered,
                capitals.min(2),
                std::cmp::Reverse(bearers.count()),
            )
        };
        let (student, work) = [last, first].into_iter().max_by_key(likeness)?;
        // A folder may as well be called `12345 - Ana Souza`, which is all the student's name.
        let tells_of_work = self.problems.named_in(work).is_some() || is_generic(work);
        (!student.trim().is_empty() && (tells_of_work || !entry.is_folder))
            .then(|| (student.trim(), work.trim()))
    }

    /// The student that a plain name stands for, spelt as in their other files.
    fn owner(&self, entry: &Entry) -> Option<String> {
        let owner = self.problems.owner(&entry.stem)?;
        let mut known = self.claims.iter().map(|claim| &claim.student);
        if entry.is_source || entry.holds_files() {
            let respelt = known
                .find(|known| owner != entry.stem && known.to_lowercase() == owner.to_lowercase());
            return Some(respelt.cloned().unwrap_or(owner));
        }
        let words: Vec<_> = folded_words(&owner).collect();
        let known =
            known.filter(|known| words.starts_with(&folded_words(known).collect::<Vec<_>>()));
        let longest = known.max_by_key(|known| known.len()).cloned();
        longest.or((!self.languages.is_companion(&entry.name)).then_some(owner))
    }
}

/// The `lista-1-` with which GitHub Classroom starts the name of every repository.
fn assignment_prefix(entries: &[Entry]) -> &str {
    let names: Vec<_> = entries
        .iter()
        .filter(|entry| entry.is_folder)
        .map(|entry| entry.stem.as_str())
        .collect();
    let [first, _, ..] = names[..] else { return "" };
    let leaves_a_login = |prefix: &&str| {
        names.iter().all(|name| {
            !name.contains(' ')
                && name
                    .strip_prefix(prefix)
                    .is_some_and(|rest| rest.contains(char::is_alphabetic))
        })
    };
    first
        .rmatch_indices('-')
        .map(|(dash, _)| &first[..=dash])
        .find(leaves_a_login)
        .unwrap_or("")
}

/// Gathers deliveries by student. Moodle numbers students afresh for each assignment, so a number
/// is added only to a name that two students of one assignment bear.
fn students(mut claims: Vec<Claim>) -> Vec<Student> {
    let mut names = HashMap::new();
    let mut bearers = HashMap::<_, usize>::new();
    for claim in claims.iter_mut().filter(|claim| claim.id.is_some()) {
        let name = names
            .entry((claim.delivery.problem, claim.id.clone()))
            .or_insert_with(|| {
                *bearers
                    .entry((claim.delivery.problem, claim.student.clone()))
                    .or_default() += 1;
                claim.student.clone()
            });
        claim.student.clone_from(name);
    }
    let mut students = HashMap::new();
    for Claim {
        student,
        id,
        anonymous,
        delivery,
    } in claims
    {
        let is_shared = bearers
            .get(&(delivery.problem, student.clone()))
            .is_some_and(|count| *count > 1);
        let name = id
            .filter(|_| is_shared)
            .map_or(student.clone(), |id| format!("{student} ({id})"));
        let student = students.entry(name.clone()).or_insert(Student {
            name,
            anonymous,
            deliveries: Vec::new(),
        });
        student.deliveries.push(delivery);
    }
    let mut students: Vec<_> = students
        .into_values()
        .map(|student| (unaccented(&student.name), student))
        .collect();
    students
        .sort_by(|(a, one), (b, other)| case_order(a, b).then_with(|| one.name.cmp(&other.name)));
    students.into_iter().map(|(_, student)| student).collect()
}
