//! Finding the submissions of a class, however its folders and zips are nested.

use std::path::{Path, PathBuf};

use super::attribution::{Attributor, Download, KnownNames};
use super::item::Item;
use super::losses::Losses;
use super::names::display_name;
use super::problem_names::ProblemNames;
use super::sites::{self, vpl};
use super::students::{self, Student};
use super::submission::{Sender, Submission};
use crate::base::archive::{self, Budget, Loss};
use crate::base::cancel::Cancel;
use crate::base::files::{Folder, Scratch};
use crate::base::{At, Result, Text, say, shown};
use crate::source::language::Languages;

/// How many folders or zips may lie between the class's folder and the submissions.
const DEEPEST_NESTING: usize = 8;

pub struct Class {
    pub students: Vec<Student>,
    pub warnings: Vec<Text>,
    /// The submissions lie in these unpacked zips, which are removed when the class is dropped.
    _unpacked: Vec<Folder>,
}

impl Class {
    /// A class of one, whose work is the file, folder or zip at `path`.
    pub fn of_one(path: &Path) -> Self {
        let name = display_name(path);
        let sender = Sender {
            name: shown(path),
            ..Sender::default()
        };
        let mut student = Student::new(&sender);
        student.submissions.push(Submission {
            sender,
            path: path.to_owned(),
            label: name.clone(),
            name,
            problem: None,
            named_problem: None,
            download: 0,
            upload: None,
            attempt: None,
            losses: Vec::new(),
        });
        Self {
            students: vec![student],
            warnings: Vec::new(),
            _unpacked: Vec::new(),
        }
    }
}

pub fn read(
    path: &Path,
    problems: &ProblemNames,
    scratch: &Scratch,
    languages: &Languages,
) -> Result<Class> {
    if !path.metadata().at(path)?.is_dir() && !archive::is_zip(path) && !archive::is_tar(path) {
        return Err(say::class_not_a_folder()).at(path);
    }
    let mut reader = ClassReader {
        problems,
        scratch,
        languages,
        budget: Budget::default(),
        unpacked: Vec::new(),
        losses: Losses::default(),
        downloads: 0,
        known_names: KnownNames::default(),
        submissions: Vec::new(),
        warnings: Vec::new(),
    };
    let folder = reader.open(path)?;
    // An unreadable folder must be reported as such, and not as an empty class.
    folder.read_dir().at(path)?;
    reader.read_folder(&folder, None, 0);
    Cancel::default().check()?;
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
    languages: &'a Languages,
    budget: Budget,
    unpacked: Vec<Folder>,
    losses: Losses,
    /// How many folders of submissions have been read.
    downloads: usize,
    known_names: KnownNames,
    submissions: Vec<Submission>,
    warnings: Vec<Text>,
}

/// Whether an item shares its folder with others. Documents do not count.
#[derive(Clone, Copy, PartialEq)]
enum Siblings {
    Absent,
    Present,
}

/// An opened folder or zip that holds a course site's files.
struct SiteFolder {
    path: PathBuf,
    senders: usize,
}

impl ClassReader<'_> {
    /// Returns a folder as it is, and unpacks a zip into a temporary folder.
    fn open(&mut self, path: &Path) -> Result<PathBuf> {
        if path.is_dir() {
            return Ok(path.to_owned());
        }
        let folder = self.scratch.folder()?;
        if archive::is_tar(path) {
            archive::unpack_tar(path, folder.path(), &mut self.budget).at(path)?;
        } else {
            let losses = archive::salvage(path, folder.path(), &mut self.budget)?;
            self.losses.extend(losses);
        }
        let path = folder.path().to_owned();
        self.unpacked.push(folder);
        Ok(path)
    }

    /// Reads a folder that holds submissions, or further folders of them.
    fn read_folder(&mut self, folder: &Path, problem: Option<usize>, depth: usize) {
        self.warnings.extend(self.losses.at(folder).map(lost));
        let (strays, items): (Vec<_>, Vec<_>) = self
            .items_without_paperwork(folder)
            .into_iter()
            .partition(|item| self.losses.is_stray(&item.path) && !item.is_from_a_site());
        let mut submitted = if depth < DEEPEST_NESTING {
            self.read_shared_folders(items, problem, depth)
        } else {
            items
        };
        // An entry such as `../bia.c` may be a student's only where others are named that way.
        if submitted
            .iter()
            .any(|item| !item.is_from_a_site() && !item.is_document())
        {
            submitted.extend(strays);
        } else {
            strays.iter().for_each(|item| self.leave_out(item));
        }
        self.add_submissions(submitted, problem);
    }

    /// Lists a folder, less the teacher's files and the site's reports.
    fn items_without_paperwork(&mut self, folder: &Path) -> Vec<Item> {
        let mut items = sites::items_in(folder, self.languages);
        let paperwork = sites::paperwork_among(&items);
        items.retain(|item| {
            match item.name.as_str() {
                vpl::ERRORS if paperwork.contains(&vpl::ERRORS) => {
                    self.warnings.push(say::vpl_had_errors(&item.name));
                }
                name if paperwork.contains(&name) => {}
                name if name == vpl::REPORT || item.is_teachers() => self.leave_out(item),
                _ => return true,
            }
            false
        });
        items
    }

    fn leave_out(&mut self, item: &Item) {
        let warning = match self.losses.within(&item.path).next() {
            Some(loss) => lost(loss),
            None => say::class_skipped(&item.name),
        };
        self.warnings.push(warning);
    }

    /// Reads the items that hold the work of several students, and returns the other items.
    fn read_shared_folders(
        &mut self,
        items: Vec<Item>,
        problem: Option<usize>,
        depth: usize,
    ) -> Vec<Item> {
        let siblings = match items.iter().filter(|item| !item.is_document()).count() {
            1 => Siblings::Absent,
            _ => Siblings::Present,
        };
        let downloads = match siblings {
            Siblings::Absent => Vec::new(),
            Siblings::Present => self.open_downloads(&items),
        };
        let mut downloads = downloads.into_iter();
        let mut others = Vec::new();
        for item in items {
            let exact = self.problems.exact(&item.stem);
            let (inner, named) = if let Some(download) = downloads.next().flatten() {
                // A site puts the assignment's title among other words: `PROG1-velha-4711.zip`.
                (download, self.problems.named_in(&item.stem))
            } else if (siblings == Siblings::Absent || exact.is_some())
                && let Some(inner) = self.open_if_shared(&item)
            {
                (inner, exact)
            } else {
                others.push(item);
                continue;
            };
            if !item.is_folder {
                self.warnings.extend(self.losses.at(&item.path).map(lost));
            }
            match named {
                Some(named) if named < self.problems.marked => {
                    self.read_folder(&inner, Some(named), depth + 1);
                }
                Some(_) if siblings == Siblings::Present => {
                    self.warnings.push(say::class_other_problem(&item.name));
                }
                _ => self.read_folder(&inner, problem, depth + 1),
            }
        }
        others
    }

    fn add_submissions(&mut self, mut items: Vec<Item>, problem: Option<usize>) {
        // Documents come last, so that they can join the students whom the other items name.
        items.sort_by_key(Item::is_document);
        self.downloads += 1;
        let number = self.downloads;
        let download = Download { number, problem };
        let attributor = Attributor::new(&items, download, self.problems, self.languages);
        for item in &items {
            let Some(mut submission) = attributor.attribute(item, &self.known_names) else {
                self.leave_out(item);
                continue;
            };
            let is_superseded = |loss: &Loss| {
                submission.path != item.path && vpl::is_superseded(&loss.path, &submission.path)
            };
            let losses = self.losses.within(&item.path);
            submission.losses = losses
                .filter(|loss| !is_superseded(loss))
                .cloned()
                .collect();
            self.known_names.add(&submission.sender.name);
            self.submissions.push(submission);
        }
    }

    /// Returns, for each item, the folder of the course site's download that it is, if it is one.
    fn open_downloads(&mut self, items: &[Item]) -> Vec<Option<PathBuf>> {
        let folders: Vec<_> = items
            .iter()
            .map(|item| self.open_site_folder(item))
            .collect();
        // One sender's files alone may be a student's folder that the teacher made.
        let has_class = folders.iter().flatten().any(|folder| folder.senders > 1);
        let download = |(item, folder): (&Item, Option<SiteFolder>)| {
            let folder = folder?;
            (has_class || self.problems.named_in(&item.stem).is_some()).then_some(folder.path)
        };
        items.iter().zip(folders).map(download).collect()
    }

    fn open_site_folder(&mut self, item: &Item) -> Option<SiteFolder> {
        if !can_be_shared(item)
            || !(item.is_folder || archive::holds_name(&item.path, sites::may_have_named))
        {
            return None;
        }
        let path = self.open(&item.path).ok()?;
        let senders = sites::count_senders(&path, self.languages);
        (senders > 0).then_some(SiteFolder { path, senders })
    }

    /// Opens a wrapper around the whole class, or a problem's folder. Returns `None` if the item
    /// turns out to be one student's.
    fn open_if_shared(&mut self, item: &Item) -> Option<PathBuf> {
        if !can_be_shared(item) {
            return None;
        }
        let folder = self.open(&item.path).ok()?;
        (!self.belongs_to_one_student(&folder, 0)).then_some(folder)
    }

    /// Whether a folder holds work that names no student, so that the folder's name must.
    fn belongs_to_one_student(&self, folder: &Path, depth: usize) -> bool {
        let items = sites::items_in(folder, self.languages);
        if items.iter().any(Item::is_from_a_site) {
            return false;
        }
        let (named, unnamed): (Vec<_>, Vec<_>) = items
            .iter()
            .partition(|item| self.problems.student_in(&item.stem).is_some());
        // Beside a header, a file such as `board.c` is a module and not a student's name.
        let has_header = items
            .iter()
            .any(|item| self.languages.is_companion(item.name.as_ref()));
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

fn can_be_shared(item: &Item) -> bool {
    item.is_container() && !item.is_from_a_site() && !item.path.is_symlink()
}

/// Reports a loss that is no student's.
fn lost(loss: &Loss) -> Text {
    say::entry_lost(display_name(&loss.path), &loss.reason)
}
