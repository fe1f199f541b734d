//! What the files of feedback are called.

use std::collections::{BTreeMap, HashSet};

use crate::base::model::{Run, Site};
use crate::base::unaccented;
use crate::report::phrases::author;

/// Gives names that are safe on any system, and new even where letter case and accents do not count.
#[derive(Default)]
pub struct FileNames {
    taken: HashSet<String>,
}

impl FileNames {
    pub fn in_folder(&mut self, student: &str) -> String {
        let stem = safe(student);
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        while !self.taken.insert(unaccented(&name).to_lowercase()) {
            copy += 1;
            name = format!("{stem} ({copy}).txt");
        }
        name
    }

    /// Moodle splits a folder's name at its underscores, and goes by the number after the first. A
    /// student has a number in each assignment, and an upload passes over those of the others.
    pub(super) fn in_zip(&mut self, runs: &[&Run]) -> Vec<String> {
        let numbers = participant_numbers(runs);
        if numbers.is_empty() {
            return vec![self.in_folder(author(runs[0]))];
        }
        let path = |(number, name): (&str, &str)| {
            let name = safe(name).replace('_', " ");
            format!("{name}_{number}_assignsubmission_file_/feedback.txt")
        };
        let paths = numbers.into_iter().map(path);
        paths
            .filter(|path| self.taken.insert(path.clone()))
            .collect()
    }
}

/// The numbers that Moodle has for the student of some runs, each with the name that it writes.
pub fn participant_numbers<'a>(runs: &[&'a Run]) -> BTreeMap<&'a str, &'a str> {
    let accounts = runs
        .iter()
        .filter_map(|run| run.marking.as_ref()?.account.as_ref());
    accounts
        .filter(|account| account.site == Site::Moodle)
        .filter_map(|account| Some((account.id.as_deref()?, account.name.as_str())))
        .filter(|(number, _)| number.parse::<u64>().is_ok())
        .collect()
}

fn safe(student: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || " -_.'()".contains(c);
    let stem = student.replace(|c| !is_safe(c), "_");
    let stem = stem[..stem.floor_char_boundary(200)].trim_matches([' ', '.', '-']);
    if stem.is_empty() { "_" } else { stem }.to_owned()
}
