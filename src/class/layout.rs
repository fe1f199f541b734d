//! Finding the submissions of a class, however its folders and zips are nested.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::attribution::{Attributor, assignment_prefix};
use super::item::Item;
use super::names::MoodleName;
use super::problem_names::ProblemNames;
use super::recognise::Recognise;
use super::students::{self, Student, Submission};
use crate::package::archive::{self, Budget};
use crate::support::files::{Folder, Scratch};
use crate::words::{At, Result, Text, say};

/// How many folders or zips may lie between the class's folder and the submissions.
const DEEPEST_NESTING: usize = 8;

pub struct Class {
    pub students: Vec<Student>,
    pub warnings: Vec<Text>,
    /// The submissions lie in these unpacked zips, which are removed when the class is dropped.
    _unpacked: Vec<Folder>,
}

pub fn read(
    path: &Path,
    problems: &ProblemNames,
    scratch: &Scratch,
    languages: &dyn Recognise,
) -> Result<Class> {
    if !path.metadata().at(path)?.is_dir() && !archive::is_zip(path) {
        return Err(say::class_not_a_folder()).at(path);
    }
    let mut reader = ClassReader {
        problems,
        scratch,
        languages,
        budget: Budget::default(),
        unpacked: Vec::new(),
        submissions: Vec::new(),
        warnings: Vec::new(),
    };
    let folder = reader.open(path)?;
    // An unreadable folder must be reported as such, and not as an empty class.
    folder.read_dir().at(path)?;
    reader.read_folder(&folder, None, 0);
    if reader.submissions.is_empty() {
        return Err(say::class_is_empty()).at(path);
    }
    Ok(Class {
        students: students::group(reader.submissions),
        warnings: reader.warnings,
        _unpacked: reader.unpacked,
    })
}

struct ClassReader<'a> {
    problems: &'a ProblemNames,
    scratch: &'a Scratch,
    languages: &'a dyn Recognise,
    budget: Budget,
    unpacked: Vec<Folder>,
    submissions: Vec<Submission>,
    warnings: Vec<Text>,
}

/// Whether an item shares its folder with others. Documents do not count.
#[derive(Clone, Copy, PartialEq)]
enum Siblings {
    Absent,
    Present,
}

impl ClassReader<'_> {
    /// Returns a folder as it is, and unpacks a zip into a temporary folder.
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

    /// Reads a folder that holds submissions, or further folders of them.
    fn read_folder(&mut self, folder: &Path, problem: Option<usize>, depth: usize) {
        let (teachers, items): (Vec<_>, Vec<_>) = Item::all_in(folder, self.languages)
            .into_iter()
            .partition(Item::is_teachers);
        for item in teachers {
            self.warnings.push(say::class_skipped(&item.name));
        }
        let siblings = match items.iter().filter(|item| !item.is_document()).count() {
            1 => Siblings::Absent,
            _ => Siblings::Present,
        };
        let mut submitted = Vec::new();
        for item in items {
            if depth < DEEPEST_NESTING
                && let Some(inner) = self.open_if_shared(&item, siblings)
            {
                match self.problems.exact(&item.stem) {
                    Some(named) if named < self.problems.marked => {
                        self.read_folder(&inner, Some(named), depth + 1);
                    }
                    Some(_) if siblings == Siblings::Present => {
                        self.warnings.push(say::class_other_problem(&item.name));
                    }
                    _ => self.read_folder(&inner, problem, depth + 1),
                }
            } else {
                submitted.push(item);
            }
        }
        self.add_submissions(submitted, problem);
    }

    fn add_submissions(&mut self, mut items: Vec<Item>, problem: Option<usize>) {
        // Documents come last, so that they can join the students whom the other items name.
        items.sort_by_key(Item::is_document);
        let attributor = Attributor {
            problems: self.problems,
            languages: self.languages,
            items: &items,
            prefix: assignment_prefix(&items),
            problem,
        };
        for item in &items {
            match attributor.attribute(item, &self.submissions) {
                Some(submission) => self.submissions.push(submission),
                None => self.warnings.push(say::class_skipped(&item.name)),
            }
        }
    }

    /// Opens an item that holds the work of several students: a wrapper around the whole class,
    /// a problem's folder or a section's. Returns `None` for any other item.
    fn open_if_shared(&mut self, item: &Item, siblings: Siblings) -> Option<PathBuf> {
        if item.is_from_moodle() || !item.is_container() || item.path.is_symlink() {
            return None;
        }
        if siblings == Siblings::Absent || self.problems.exact(&item.stem).is_some() {
            let folder = self.open(&item.path).ok()?;
            return (!self.belongs_to_one_student(&folder, 0)).then_some(folder);
        }
        let moodle_ids: HashSet<_> = Item::all_in(&item.path, self.languages)
            .iter()
            .filter_map(|inner| Some(MoodleName::parse(&inner.name)?.id.to_owned()))
            .collect();
        (moodle_ids.len() > 1).then(|| item.path.clone())
    }

    /// Whether a folder holds work that names no student, so that the folder's name must.
    fn belongs_to_one_student(&self, folder: &Path, depth: usize) -> bool {
        let items = Item::all_in(folder, self.languages);
        if items.iter().any(Item::is_from_moodle) {
            return false;
        }
        let (named, unnamed): (Vec<_>, Vec<_>) = items
            .iter()
            .partition(|item| self.problems.student_in(&item.stem).is_some());
        // Beside a header, a file such as `board.c` is a module and not a student's name.
        let has_header = items
            .iter()
            .any(|item| self.languages.is_companion(&item.name));
        let possible_students = named
            .iter()
            .filter(|item| item.is_container() || (item.is_source && !has_header))
            .count();
        let is_work = |item: &Item| {
            let can_enter = item.is_folder && depth < DEEPEST_NESTING;
            item.is_source || (can_enter && self.belongs_to_one_student(&item.path, depth + 1))
        };
        possible_students < 2 && unnamed.into_iter().any(is_work)
    }
}
