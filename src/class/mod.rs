//! Who sent what, in a class's folder or zip: `layout` finds the students, `bundle` reads what
//! each one sent, and `choice` picks a file for each problem.

mod bundle;
mod choice;
mod layout;
mod names;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use crate::model::{Body, Marking, Source};
use crate::support::cancel::Cancel;
use crate::support::files::Scratch;
use crate::words::{Result, Text, say};
use bundle::Bundle;
use names::Problems;

/// What has to be known of programming languages.
pub trait Recognise {
    /// By extension, in any letter case.
    fn language_of(&self, file_name: &str) -> Option<String>;
    /// Whether programs use such a file, as they do a header.
    fn is_companion(&self, file_name: &str) -> bool;
    /// The extension of the language that a text is written in.
    fn extension_for(&self, text: &str) -> Option<String>;
    /// Whether it has a main function. A script always has.
    fn is_program(&self, file_name: &str, text: &str) -> bool;
}

pub struct Roster {
    /// Student by student, and one for every problem.
    pub hand_ins: Vec<HandIn>,
    pub warnings: Vec<Text>,
}

pub struct HandIn {
    pub marking: Marking,
    /// A position among the problems being marked.
    pub problem: usize,
    pub source: Source,
}

pub fn roster(
    submissions: &Path,
    problems: &[String],
    scratch: &Scratch,
    languages: &dyn Recognise,
) -> Result<Roster> {
    let problems = Problems::new(problems);
    let class = layout::read(submissions, &problems, scratch, languages)?;
    let mut hand_ins = Vec::new();
    let mut senders = HashMap::<_, Vec<usize>>::new();
    for student in &class.students {
        let bundle = Bundle::of(student, &problems, scratch, languages)?;
        Cancel::default().check()?;
        for problem in 0..problems.marked {
            let (chosen, mut check) = choice::choose(&bundle, problem, &problems);
            check.extend(student.anonymous.then(say::sent_anonymously));
            let source = match chosen {
                Ok(file) => {
                    senders
                        .entry((problem, blake3::hash(&file.bytes)))
                        .or_default()
                        .push(hand_ins.len());
                    bundle.set_apart(file, scratch)?
                }
                Err(reason) => Source::new("", Body::Missing(reason)),
            };
            let marking = Marking {
                student: student.name.clone(),
                check,
                identical_to: Vec::new(),
            };
            hand_ins.push(HandIn {
                marking,
                problem,
                source,
            });
        }
    }
    for alike in senders.values() {
        for &one in alike {
            let others = alike.iter().filter(|other| **other != one);
            hand_ins[one].marking.identical_to = others
                .map(|other| hand_ins[*other].marking.student.clone())
                .collect();
        }
    }
    Ok(Roster {
        hand_ins,
        warnings: class.warnings,
    })
}
