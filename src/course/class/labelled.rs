//! Flat files such as `rui_1001.c` and `rui_1005.c`, whose names end in a label that is no problem's.

use std::collections::HashMap;

use super::item::Item;
use super::names::{is_generic, is_listed, normalised, word_ranges};
use super::problem_names::ProblemNames;

/// What follows one of these tells students apart, and not one student's files.
const ROLES: &str =
    "aluno aluna estudante student user usuario grupo group equipe team dupla time a s";

/// A longer number is an enrolment.
const MOST_DIGITS: usize = 4;

/// The students whose files differ only in such labels.
pub struct Labelled {
    /// How many sources start with each name, normalised.
    files: HashMap<String, usize>,
    problems: usize,
}

impl Labelled {
    /// In a folder for one problem, everybody has one file, so nothing is joined.
    pub fn among(items: &[Item], problems: &ProblemNames, folder_problem: Option<usize>) -> Self {
        let mut files = HashMap::new();
        if folder_problem.is_none() {
            for item in items
                .iter()
                .filter(|item| item.is_source && !item.is_from_a_site())
            {
                let by_problem = problems
                    .student_in(&item.stem)
                    .filter(|student| *student != item.stem);
                let name = by_problem.as_deref().or(before_label(&item.stem));
                if let Some(name) = name {
                    *files.entry(normalised(name)).or_default() += 1;
                }
            }
        }
        Self {
            files,
            problems: problems.marked,
        }
    }

    /// The name before the item's label, if it starts another file too, but no more files than there
    /// are problems.
    pub fn student_of<'a>(&self, item: &'a Item, problems: &ProblemNames) -> Option<&'a str> {
        let has_plain_name = problems.student_in(&item.stem)? == item.stem;
        let name = before_label(&item.stem)?;
        let count = self.files.get(&normalised(name))?;
        (item.is_source && has_plain_name && (2..=self.problems).contains(count)).then_some(name)
    }
}

/// What comes before a last word that is a short number, a letter, or a word such as `trabalho`.
fn before_label(stem: &str) -> Option<&str> {
    let last = word_ranges(stem).pop()?;
    let label = normalised(&stem[last.clone()]);
    let name = stem[..last.start].trim_end_matches([' ', '_', '-', '.']);
    // The `B` of `Ana B` is an initial.
    let is_letter = label.len() == 1 && stem[..last.start].ends_with(['_', '-']);
    let is_number = label.len() <= MOST_DIGITS && label.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_name = !is_generic(name) && !is_listed(ROLES, &normalised(name));
    ((is_letter || is_number || is_generic(&label)) && is_a_name).then_some(name)
}
