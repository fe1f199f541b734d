//! Matching files to problems by the numbers in their names.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::bundle::{Bundle, SentFile};
use super::exercise::number_in;
use super::names::{normalised, split_copy_number};
use super::problem_names::ProblemNames;
use crate::base::files::name_of;

/// The exercise numbers in the names of one student's files.
pub struct Numbers {
    /// There is an entry for each of the bundle's files.
    of_files: Vec<Option<usize>>,
}

/// What numbers show of how their author counts the problems.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    /// They go from 1 to the number of problems.
    FromOne,
    /// They start elsewhere, go on past the last problem or contradict a problem's name.
    Otherwise,
    /// They would fit either way.
    Unknown,
}

impl Counting {
    /// A class counts otherwise if more of its students show that than show the contrary.
    pub fn of_class(students: &[Self]) -> Self {
        let count = |wanted| students.iter().filter(|one| **one == wanted).count();
        if count(Self::Otherwise) > count(Self::FromOne) {
            Self::Otherwise
        } else {
            Self::FromOne
        }
    }
}

impl Numbers {
    pub fn of(bundle: &Bundle, student: &str) -> Self {
        let student = normalised(student);
        let number_of = |name: &str| number_in(name).filter(|_| normalised(name) != student);
        let programs = programs_by_folder(bundle);
        // A folder with several programs, such as `p1/` for a whole exam, numbers none of them.
        let number_of_folder = |file: &SentFile| {
            let folders = file.path.ancestors().skip(1);
            folders
                .filter(|folder| programs.get(folder).is_none_or(|paths| paths.len() == 1))
                .find_map(|folder| number_of(split_copy_number(&name_of(folder)).0))
        };
        let files = bundle.files.iter();
        Self {
            of_files: files
                .map(|file| number_of(&file.stem).or_else(|| number_of_folder(file)))
                .collect(),
        }
    }

    /// Whether any file that names no problem has a number.
    pub fn may_match(&self, bundle: &Bundle) -> bool {
        self.with_files(bundle)
            .any(|(_, file)| file.problem.is_none())
    }

    pub fn counting(&self, bundle: &Bundle, problems: &ProblemNames) -> Counting {
        let last = problems.marked;
        let numbers: BTreeSet<_> = self.of_files.iter().flatten().copied().collect();
        let has = |number| numbers.contains(&number);
        let has_gaps = numbers.first().is_some_and(|low| *low <= last)
            && numbers.last().is_some_and(|high| *high > last)
            && !(1..=last).all(has);
        let contradicts_a_name = self.with_files(bundle).any(|(number, file)| {
            file.problem
                .is_some_and(|problem| problem < last && problem + 1 != number)
        });
        if has(0) || has(last + 1) || has_gaps || contradicts_a_name {
            Counting::Otherwise
        } else if has(1) && has(last) {
            Counting::FromOne
        } else {
            Counting::Unknown
        }
    }

    /// Gives each numbered file its problem, unless a file is named after that problem.
    pub fn assign(&self, bundle: &mut Bundle, problems: &ProblemNames, class: Counting) {
        let follows_order = problems.are_numbered_in_order()
            && class != Counting::Otherwise
            && self.counting(bundle, problems) != Counting::Otherwise;
        let named: BTreeSet<_> = bundle.sources().filter_map(|file| file.problem).collect();
        let problem_of = |number: usize| match problems.with_number(number) {
            None if follows_order && (1..=problems.marked).contains(&number) => Some(number - 1),
            stated => stated,
        };
        for (file, number) in bundle.files.iter_mut().zip(&self.of_files) {
            if file.problem.is_none() {
                let problem = number.and_then(problem_of);
                file.problem = problem.filter(|problem| !named.contains(problem));
            }
        }
    }

    fn with_files<'a>(&self, bundle: &'a Bundle) -> impl Iterator<Item = (usize, &'a SentFile)> {
        let pairs = self.of_files.iter().zip(&bundle.files);
        pairs.filter_map(|(number, file)| Some(((*number)?, file)))
    }
}

/// Returns the paths of the programs below each folder. Copies of one file share a path.
fn programs_by_folder(bundle: &Bundle) -> HashMap<&Path, BTreeSet<&Path>> {
    let mut programs = HashMap::<_, BTreeSet<_>>::new();
    for file in bundle.sources().filter(|file| file.is_program()) {
        for folder in file.path.ancestors().skip(1) {
            programs.entry(folder).or_default().insert(&*file.path);
        }
    }
    programs
}
