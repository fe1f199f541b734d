//! Who sent what, in a class's folder or zip.
//!
//! 1. `layout` finds the submissions, `attribution` says whose each one is, and `students` groups
//!    them by student.
//! 2. `collect` reads one student's submissions into a `bundle` of source files.
//! 3. `choice` picks the bundle's file for each problem.

mod attribution;
mod bundle;
mod choice;
mod collect;
mod item;
mod layout;
mod names;
mod problem_names;
mod recognise;
mod students;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use crate::model::{Body, Marking, Source};
use crate::support::cancel::Cancel;
use crate::support::files::Scratch;
use crate::words::{Result, Text, say};
use problem_names::ProblemNames;
pub use recognise::Recognise;

pub struct Roster {
    /// There is one hand-in for each student and problem, ordered by student.
    pub hand_ins: Vec<HandIn>,
    pub warnings: Vec<Text>,
}

/// One student's solution to one problem.
pub struct HandIn {
    pub marking: Marking,
    /// The problem's index among those being marked.
    pub problem: usize,
    pub source: Source,
}

/// Reads a class's folder or zip, and finds every student's solution to each of `problems`.
pub fn roster(
    submissions: &Path,
    problems: &[String],
    scratch: &Scratch,
    languages: &dyn Recognise,
) -> Result<Roster> {
    let problems = ProblemNames::new(problems);
    let class = layout::read(submissions, &problems, scratch, languages)?;
    let mut hand_ins = Vec::new();
    let mut by_content = HashMap::<_, Vec<usize>>::new();
    for student in &class.students {
        let bundle = collect::bundle_of(student, &problems, scratch, languages)?;
        Cancel::default().check()?;
        for problem in 0..problems.marked {
            let mut choice = choice::choose(&bundle, problem, &problems);
            if student.anonymous {
                choice.notes.push(say::sent_anonymously());
            }
            let source = match choice.files {
                Ok(files) => {
                    let content = (problem, blake3::hash(&files[0].bytes));
                    by_content.entry(content).or_default().push(hand_ins.len());
                    bundle.write_out(&files, scratch)?
                }
                Err(reason) => Source::new("", Body::Missing(reason)),
            };
            let marking = Marking {
                student: student.name.clone(),
                check: choice.notes,
                identical_to: Vec::new(),
            };
            hand_ins.push(HandIn {
                marking,
                problem,
                source,
            });
        }
    }
    for identical in by_content.values() {
        mark_identical(&mut hand_ins, identical);
    }
    Ok(Roster {
        hand_ins,
        warnings: class.warnings,
    })
}

/// Makes each hand-in at one of the `identical` indices name the students of the others.
fn mark_identical(hand_ins: &mut [HandIn], identical: &[usize]) {
    for &index in identical {
        hand_ins[index].marking.identical_to = identical
            .iter()
            .filter(|other| **other != index)
            .map(|other| hand_ins[*other].marking.student.clone())
            .collect();
    }
}
