//! Whose work an item is, going by how a learning platform or a person named it.

use std::cmp::Reverse;

use super::item::Item;
use super::names::{FileName, MoodleName, is_generic, normalised_words};
use super::problem_names::ProblemNames;
use super::recognise::Recognise;
use super::students::{Sender, Submission};

/// Attributes the items of one folder.
pub struct Attributor<'a> {
    pub problems: &'a ProblemNames,
    pub languages: &'a dyn Recognise,
    /// All the submissions in the folder.
    pub items: &'a [Item],
    /// The result of [`assignment_prefix`] for `items`.
    pub prefix: &'a str,
    /// The problem that the folder is for.
    pub problem: Option<usize>,
}

/// The two halves of a Google Classroom name.
struct ClassroomName<'a> {
    student: &'a str,
    work: &'a str,
}

impl Attributor<'_> {
    /// Returns `None` for a document that names no student. `earlier` holds the submissions so far.
    pub fn attribute(&self, item: &Item, earlier: &[Submission]) -> Option<Submission> {
        let mut submission = Submission {
            sender: Sender::default(),
            path: item.path.clone(),
            label: item.name.clone(),
            name: item.name.clone(),
            problem: self.problem,
            is_online_text: false,
        };
        let student = if let Some(moodle) = MoodleName::parse(&item.name) {
            submission.label = moodle.file.to_owned();
            submission.name = moodle.file.to_owned();
            submission.is_online_text = moodle.is_online_text;
            submission.sender.moodle_id = Some(moodle.id.to_owned());
            Some(moodle.student.to_owned())
        } else if let Some(classroom) = self.classroom_name(item) {
            submission.name = with_stem(item, classroom.work);
            Some(classroom.student.to_owned())
        } else if item.is_folder && !self.prefix.is_empty() {
            item.stem.strip_prefix(self.prefix).map(str::to_owned)
        } else {
            self.student_by_plain_name(item, earlier)
        };
        if student.is_none() && item.is_document() {
            return None;
        }
        let sender = &mut submission.sender;
        sender.anonymous = student.is_none();
        sender.name = student.unwrap_or_else(|| item.name.clone());
        sender.invalid_bytes = invalid_bytes(item, &sender.name);
        Some(submission)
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
        let occurrences = self
            .items
            .iter()
            .filter(|item| item.stem.split(" - ").any(|part| part == text))
            .count();
        (
            !self.describes_work(text),
            !text.contains(char::is_numeric),
            capitalised_words.min(2),
            Reverse(occurrences),
        )
    }

    /// Finds the student in a name such as `ana_velha.c`, spelt as in their earlier submissions.
    fn student_by_plain_name(&self, item: &Item, earlier: &[Submission]) -> Option<String> {
        let student = self.problems.student_in(&item.stem)?;
        let mut known = earlier.iter().map(|submission| &submission.sender.name);
        if item.is_document() {
            // `ana_relatorio.pdf` belongs to the known student with the longest name that
            // starts it.
            let words: Vec<_> = normalised_words(&student).collect();
            let longest = known
                .filter(|name| words.starts_with(&normalised_words(name).collect::<Vec<_>>()))
                .max_by_key(|name| name.len());
            return match longest {
                Some(name) => Some(name.clone()),
                None if self.languages.is_companion(&item.name) => None,
                None => Some(student),
            };
        }
        // `Ana.c` and `ana.c` are two students, but `Ana_ex1.c` and `ana_ex2.c` are one.
        if student == item.stem {
            return Some(student);
        }
        let lower_case = student.to_lowercase();
        let same = known.find(|name| name.to_lowercase() == lower_case);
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
pub fn assignment_prefix(items: &[Item]) -> &str {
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
