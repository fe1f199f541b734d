//! Who sent what, in a class's folder or zip.
//!
//! 1. `layout` finds the submissions, `attribution` says whose each one is, and `students` groups
//!    them by student.
//! 2. `collect` reads one student's submissions into a `bundle` of source files.
//! 3. A file is for the problem in its name (`problem_names`) or with its number (`numbering`), and
//!    `choice` picks among several. `matching` places the rest, by `trial`.

mod attribution;
mod bundle;
mod choice;
mod collect;
mod contents;
mod copies;
mod exercise;
mod export;
mod item;
mod labelled;
mod layout;
mod losses;
mod matching;
mod names;
mod namesakes;
mod numbering;
mod problem_names;
mod sites;
mod students;
mod submission;
#[cfg(test)]
mod tests;
mod trial;
mod unmatched;
mod upload;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::cancel::Cancel;
use crate::base::files::Scratch;
use crate::base::model::{Body, Marking, Source, SourceText};
use crate::base::{Result, Text};
use crate::source::language::Languages;
use bundle::{Bundle, SentFile};
use copies::Copies;
pub use export::exported_sources;
use matching::Matching;
use numbering::{Counting, Numbers};
pub use problem_names::ProblemNames;
use students::Student;
pub use trial::{Fit, RunTrials, Trial};

/// Students are matched in batches, whose programs are tried together. A batch ends at either of
/// these, which bounds the memory that a class takes.
const BATCH_STUDENTS: usize = 128;
const BATCH_BYTES: usize = 8 << 20;

pub struct HandIns {
    /// There is one hand-in for each student and problem, ordered by student.
    pub hand_ins: Vec<HandIn>,
    /// The students' programs, by the keys that the hand-ins' markings give.
    pub sources: BTreeMap<String, Vec<SourceText>>,
    /// The files and folders that were read as somebody's work.
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<Text>,
}

/// One student's solution to one problem.
pub struct HandIn {
    pub marking: Marking,
    /// The problem's index among those being marked.
    pub problem: usize,
    pub source: Source,
    /// The files that make up the program, within the source's folder. The main one is first.
    pub files: Vec<PathBuf>,
    /// Whether nothing but a number says that the program is for this problem.
    pub is_by_number: bool,
}

/// Reads a class's folder or zip, and finds every student's solution to each of `problems`.
pub fn hand_ins(
    submissions: &Path,
    problems: &ProblemNames,
    scratch: &Scratch,
    languages: &Languages,
    run_trials: RunTrials,
) -> Result<HandIns> {
    let class = layout::read(submissions, problems, scratch, languages)?;
    let mut reader = BundleReader {
        students: &class.students,
        problems,
        scratch,
        languages,
        counting: None,
    };
    let mut hand_ins = Vec::new();
    let mut copies = Copies::default();
    let mut waiting = &class.students[..];
    while !waiting.is_empty() {
        let bundles = reader.read_batch(waiting)?;
        let batch;
        (batch, waiting) = waiting.split_at(bundles.len());
        let matchings: Vec<_> = (bundles.iter())
            .map(|bundle| Matching::new(bundle, problems))
            .collect();
        let mut trials = Vec::new();
        for matching in &matchings {
            Cancel::default().check()?;
            trials.extend(matching.trials(scratch)?);
        }
        let mut results = run_trials(&trials).into_iter();
        for ((student, bundle), matching) in batch.iter().zip(&bundles).zip(matchings) {
            Cancel::default().check()?;
            for (problem, matched) in matching.conclude(&mut results).into_iter().enumerate() {
                let mut marking = student.marking(problem);
                marking.check.splice(..0, matched.notes);
                marking.submitted = matched.submitted;
                let main = matched.files.as_ref().ok().map(|files| files[0]);
                let is_by_number = marking.check.is_empty()
                    && main.is_some_and(|file| is_only_numbered(file, problems));
                let source = match matched.files {
                    Ok(files) => {
                        copies.add(hand_ins.len(), problem, files[0], bundle);
                        bundle.write_out(&files, scratch)?
                    }
                    Err(reason) => Source::new("", Body::Missing(reason)),
                };
                hand_ins.push(HandIn {
                    marking,
                    problem,
                    source,
                    files: Vec::new(),
                    is_by_number,
                });
            }
        }
    }
    let submissions = class
        .students
        .iter()
        .flat_map(|student| &student.submissions);
    Ok(HandIns {
        sources: copies.finish(&mut hand_ins),
        hand_ins,
        paths: submissions
            .map(|submission| submission.path.clone())
            .collect(),
        warnings: class.warnings,
    })
}

fn is_only_numbered(file: &SentFile, problems: &ProblemNames) -> bool {
    problems.marked > 1
        && problems.named_in(&file.label).is_none()
        && exercise::number_in(&file.stem).is_some()
}

/// Reads students' files, and gives each the problem that its name or its number says.
struct BundleReader<'a> {
    /// The whole class.
    students: &'a [Student],
    problems: &'a ProblemNames,
    scratch: &'a Scratch,
    languages: &'a Languages,
    /// How the class counts the problems, once a file's number has made that matter.
    counting: Option<Counting>,
}

impl BundleReader<'_> {
    /// Reads the first of `students`, and as many more as a batch holds.
    fn read_batch(&mut self, students: &[Student]) -> Result<Vec<Bundle>> {
        let mut bundles = Vec::new();
        let mut size = 0;
        for student in students.iter().take(BATCH_STUDENTS) {
            let mut bundle = self.read(student)?;
            let numbers = Numbers::of(&bundle, &student.name);
            if self.problems.marked > 1 && numbers.may_match(&bundle) {
                numbers.assign(&mut bundle, self.problems, self.class_counting()?);
            }
            size += bundle.size();
            bundles.push(bundle);
            if size >= BATCH_BYTES {
                break;
            }
        }
        Ok(bundles)
    }

    fn read(&self, student: &Student) -> Result<Bundle> {
        Cancel::default().check()?;
        collect::bundle_of(student, self.problems, self.scratch, self.languages)
    }

    fn class_counting(&mut self) -> Result<Counting> {
        if let Some(counting) = self.counting {
            return Ok(counting);
        }
        let mut countings = Vec::new();
        for student in self.students {
            let bundle = self.read(student)?;
            countings.push(Numbers::of(&bundle, &student.name).counting(&bundle, self.problems));
        }
        Ok(*self.counting.insert(Counting::of_class(&countings)))
    }
}
