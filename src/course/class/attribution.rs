//! Whose work an item is, going by how a learning platform or a person named it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::item::Item;
use super::labelled::Labelled;
use super::names::{FileName, is_generic, normalised, normalised_words};
use super::problem_names::ProblemNames;
use super::sites::canvas::OriginalNames;
use super::submission::{MayBe, Sender, Submission};
use super::upload::Upload;
use crate::base::say;
use crate::source::language::Languages;

/// Attributes the items of one folder.
pub struct Attributor<'a> {
    problems: &'a ProblemNames,
    languages: &'a Languages,
    folder: Download,
    /// The result of [`assignment_prefix`] for the items.
    prefix: &'a str,
    /// How many items have each text between the ` - ` of their names.
    occurrences: HashMap<&'a str, usize>,
    original_names: OriginalNames<'a>,
    labelled: Labelled,
    /// Whether the items' names give the titles of more than one assignment.
    has_several_titles: bool,
}

/// A folder of submissions.
#[derive(Clone, Copy)]
pub struct Download {
    pub number: usize,
    /// The problem that the folder is for.
    pub problem: Option<usize>,
}

/// The names of the students found so far.
#[derive(Default)]
pub struct KnownNames {
    /// By the name without its letter case, accents and separators.
    by_letters: HashMap<String, String>,
    by_words: HashMap<Vec<String>, String>,
}

impl KnownNames {
    pub fn add(&mut self, name: &str) {
        self.by_letters
            .entry(normalised(name))
            .or_insert_with(|| name.to_owned());
        self.by_words
            .insert(normalised_words(name).collect(), name.to_owned());
    }

    /// Returns the longest name whose words start `text`.
    fn starting(&self, text: &str) -> Option<&String> {
        let words: Vec<_> = normalised_words(text).collect();
        (1..=words.len())
            .rev()
            .find_map(|count| self.by_words.get(&words[..count]))
    }
}

/// The two halves of a Google Classroom name.
struct ClassroomName<'a> {
    student: &'a str,
    work: &'a str,
}

impl<'a> Attributor<'a> {
    pub fn new(
        items: &'a [Item],
        folder: Download,
        problems: &'a ProblemNames,
        languages: &'a Languages,
    ) -> Self {
        let mut occurrences = HashMap::new();
        for item in items {
            for part in item.stem.split(" - ").collect::<HashSet<_>>() {
                *occurrences.entry(part).or_default() += 1;
            }
        }
        let titles: HashSet<_> = items
            .iter()
            .filter_map(|item| item.upload.as_ref()?.assignment.as_ref())
            .collect();
        Self {
            problems,
            languages,
            folder,
            prefix: assignment_prefix(items),
            occurrences,
            original_names: OriginalNames::among(items, problems),
            labelled: Labelled::among(items, problems, folder.problem),
            has_several_titles: titles.len() > 1,
        }
    }

    /// Returns `None` for a document that names no student.
    pub fn attribute(&self, item: &Item, known: &KnownNames) -> Option<Submission> {
        let mut submission = Submission {
            sender: Sender::default(),
            path: item.path.clone(),
            label: item.name.clone(),
            name: item.name_without_attempt(),
            problem: self.folder.problem,
            named_problem: None,
            download: self.folder.number,
            upload: item.upload.clone(),
            attempt: item.attempt,
            losses: Vec::new(),
        };
        let student = if let Some(upload) = &item.upload {
            self.describe_upload(upload, &mut submission);
            Some(upload.account.name.clone())
        } else if let Some(classroom) = self.classroom_name(item) {
            submission.name = with_stem(item, classroom.work);
            Some(classroom.student.to_owned())
        } else if item.is_folder && !self.prefix.is_empty() {
            item.stem.strip_prefix(self.prefix).map(str::to_owned)
        } else if let Some(student) = self.labelled.student_of(item, self.problems) {
            let student = known
                .by_letters
                .get(&normalised(student))
                .map_or(student, String::as_str);
            submission.sender.doubt = Some(say::joined_by_name(&item.name, student));
            Some(student.to_owned())
        } else {
            self.student_by_plain_name(item, known)
        };
        if student.is_none() && item.is_document() {
            return None;
        }
        let sender = &mut submission.sender;
        if student.is_none() {
            sender.doubt = Some(say::sent_anonymously());
            sender.may_be = MayBe::Anybody;
        }
        sender.name = student.unwrap_or_else(|| item.name.clone());
        sender.invalid_bytes = invalid_bytes(item, &sender.name);
        Some(submission)
    }

    fn describe_upload(&self, upload: &Upload, submission: &mut Submission) {
        submission.label.clone_from(&upload.file);
        let original = self.original_names.of(upload);
        submission.name = original.unwrap_or_else(|| upload.file.clone());
        submission.named_problem = self.problems.named_in(&submission.name);
        if let Some(attempt) = &upload.latest_attempt {
            submission.path.clone_from(attempt);
        }
        // The title of the only assignment may name one of several problems that it holds.
        if submission.problem.is_none()
            && let Some(title) = &upload.assignment
        {
            submission.problem = if self.has_several_titles {
                self.problems.named_in(title)
            } else {
                self.problems.exact(title)
            }
            .filter(|problem| *problem < self.problems.marked);
        }
    }

    /// Parses Google Classroom's `Ana Souza - velha` or `velha - Ana Souza`.
    fn classroom_name<'i>(&self, item: &'i Item) -> Option<ClassroomName<'i>> {
        let (student, work) = item.stem.split_once(" - ")?;
        let student_first = ClassroomName { student, work };
        let (work, student) = item.stem.rsplit_once(" - ")?;
        let student_last = ClassroomName { student, work };
        let ClassroomName { student, work } = [student_last, student_first]
            .into_iter()
            .max_by_key(|name| self.likeness_to_a_person(name.student))?;
        // A folder may also be called `12345 - Ana Souza`, all of which is the student's name.
        if student.trim().is_empty() || (item.is_folder && !self.describes_work(work)) {
            return None;
        }
        Some(ClassroomName {
            student: student.trim(),
            work: work.trim(),
        })
    }

    fn describes_work(&self, text: &str) -> bool {
        self.problems.named_in(text).is_some() || is_generic(text)
    }

    /// Ranks a text higher the more it looks like a person's name.
    fn likeness_to_a_person(&self, text: &str) -> impl Ord + use<> {
        let capitalised_words = text
            .split(' ')
            .filter(|word| word.starts_with(char::is_uppercase))
            .count();
        // The assignment's title recurs across the class, and a student's name does not.
        let occurrences = self.occurrences.get(text).copied().unwrap_or(0);
        (
            !self.describes_work(text),
            !text.contains(char::is_numeric),
            capitalised_words.min(2),
            Reverse(occurrences),
        )
    }

    /// Finds the student in a name such as `ana_velha.c`, spelt as in their earlier submissions.
    fn student_by_plain_name(&self, item: &Item, known: &KnownNames) -> Option<String> {
        let student = self.problems.student_in(&item.stem)?;
        if item.is_document() {
            // `ana_relatorio.pdf` belongs to the known student with the longest name that
            // starts it.
            return match known.starting(&student) {
                Some(name) => Some(name.clone()),
                None if self.languages.is_companion(item.name.as_ref()) => None,
                None => Some(student),
            };
        }
        // `Ana.c` and `ana.c` are two students, but `Ana_ex1.c` and `ana_ex2.c` are one.
        if student == item.stem {
            return Some(student);
        }
        let same = known.by_letters.get(&normalised(&student));
        Some(same.cloned().unwrap_or(student))
    }
}

/// Returns the item's name with another stem, keeping its copy number and extension.
fn with_stem(item: &Item, stem: &str) -> String {
    let copy = FileName::parse(&item.name, |_| true).copy;
    if copy > 0 && !item.is_folder {
        format!("{stem} ({copy}){}", item.extension)
    } else {
        format!("{stem}{}", item.extension)
    }
}

/// Returns the bytes behind the replacement characters in `student`, a part of the item's name.
fn invalid_bytes(item: &Item, student: &str) -> Vec<u8> {
    let replacements = |text: &str| text.matches(char::REPLACEMENT_CHARACTER).count();
    let start = item.name.find(student).unwrap_or(0);
    let raw_name = item.path.file_name().unwrap_or_default().as_encoded_bytes();
    raw_name
        .utf8_chunks()
        .skip(replacements(&item.name[..start]))
        .take(replacements(student))
        .flat_map(|chunk| chunk.invalid())
        .copied()
        .collect()
}

/// Returns the prefix, such as `lista-1-`, that GitHub Classroom gives to every repository.
/// The result is empty if the folders share none.
fn assignment_prefix(items: &[Item]) -> &str {
    let folders: Vec<_> = items
        .iter()
        .filter(|item| item.is_folder)
        .map(|item| item.stem.as_str())
        .collect();
    if folders.len() < 2 || folders.iter().any(|name| name.contains(' ')) {
        return "";
    }
    let has_login_after = |name: &str, prefix: &str| {
        name.strip_prefix(prefix)
            .is_some_and(|login| login.contains(char::is_alphabetic))
    };
    folders[0]
        .rmatch_indices('-')
        .map(|(dash, _)| &folders[0][..=dash])
        .find(|prefix| folders.iter().all(|name| has_login_after(name, prefix)))
        .unwrap_or("")
}
