//! Who sent what, in a class's folder or zip.
//!
//! 1. `layout` finds the submissions, `attribution` says whose each one is, and `students` groups
//!    them by student.
//! 2. `collect` reads one student's submissions into a `bundle` of source files.
//! 3. A file is for the problem in its name (`problem_names`) or with its number (`numbering`), and
//!    `choice` picks among several. `matching` places the rest, by `trial`.

mod attempt;
mod attribution;
mod bundle;
mod choice;
mod collect;
mod contents;
pub mod copies;
mod exercise;
mod export;
mod item;
mod labelled;
mod latest;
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

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::cancel::Cancel;
use crate::base::files::Scratch;
use crate::base::model::{Body, Marking, Source, SourceText};
use crate::base::{Result, Text, say};
use crate::source::language::Languages;
use bundle::{Bundle, SentFile};
use copies::Copies;
pub use exercise::number_in;
pub use export::exported_sources;
use matching::Matching;
use numbering::{Counting, Numbers};
pub use problem_names::ProblemNames;
pub use sites::moodle::{is_blind, unescaped};
use students::Student;
use submission::MayBe;
pub use trial::{Fit, RunTrials, Trial, Tried};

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
    /// Why anything less than full marks would not be sure.
    pub doubt: Option<Text>,
}

/// Whose work a folder or a zip holds.
pub enum Work<'a> {
    OfClass(&'a Path),
    /// It may lie among the problems' own files, which have these real paths.
    OfOne(&'a Path, HashSet<PathBuf>),
}

/// Finds every student's solution to each of `problems`.
pub fn hand_ins(
    work: Work,
    problems: &ProblemNames,
    scratch: &Scratch,
    languages: &Languages,
    run_trials: RunTrials,
) -> Result<HandIns> {
    let (class, passed_over) = match work {
        Work::OfClass(path) => (
            layout::read(path, problems, scratch, languages)?,
            HashSet::new(),
        ),
        Work::OfOne(path, passed_over) => (layout::Class::of_one(path), passed_over),
    };
    let mut reader = BundleReader {
        students: &class.students,
        problems,
        scratch,
        languages,
        passed_over,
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
                        copies.add(hand_ins.len(), problem, program_of(files[0], bundle));
                        bundle.write_out(&files, scratch)?
                    }
                    Err(reason) => Source::new("", Body::Missing(reason)),
                };
                if let Body::Missing(why) = &source.body {
                    marking.for_teacher = marking.submitted.then(|| why.clone());
                }
                hand_ins.push(HandIn {
                    doubt: matched.doubt,
                    marking,
                    problem,
                    source,
                    files: Vec::new(),
                    is_by_number,
                });
            }
        }
    }
    doubt_what_others_may_have_sent(&class.students, &mut hand_ins);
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

fn program_of<'a>(main: &'a SentFile, bundle: &'a Bundle) -> copies::Program<'a> {
    let file = |file: &'a SentFile| copies::File {
        label: &file.label,
        path: &file.path,
        bytes: &file.bytes,
    };
    copies::Program {
        files: bundle.used_by(main).into_iter().map(file).collect(),
        language: &main.language,
    }
}

/// Nobody surely sent nothing while work for that problem may be theirs.
fn doubt_what_others_may_have_sent(students: &[Student], hand_ins: &mut [HandIn]) {
    let problems = hand_ins.len() / students.len();
    let student_at = |position: usize| &students[position / problems];
    let mut unowned = HashMap::new();
    for (position, hand_in) in hand_ins.iter().enumerate() {
        let Student { may_be, name, .. } = student_at(position);
        if hand_in.marking.submitted && *may_be != MayBe::Nobody {
            unowned.entry((hand_in.problem, may_be)).or_insert(name);
        }
    }
    for (position, hand_in) in hand_ins.iter_mut().enumerate() {
        let owners = [&student_at(position).may_be, &MayBe::Anybody];
        let row = owners
            .iter()
            .find_map(|owner| unowned.get(&(hand_in.problem, *owner)));
        if !hand_in.marking.submitted {
            hand_in.marking.for_teacher = row.map(say::may_own);
        }
    }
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
    passed_over: HashSet<PathBuf>,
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
        collect::bundle_of(
            student,
            self.problems,
            self.scratch,
            self.languages,
            &self.passed_over,
        )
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
