//! Finding the programs that several students sent.
//!
//! A `program` is a main file and the files that it uses. Each has a digest of its bytes and a
//! digest of its `outline`, and programs are grouped by these, so no two are ever compared.

mod outline;
mod program;
mod shown;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::HandIn;
use crate::base::model::SourceText;
use blake3::Hash;
pub use program::{File, Program};
use shown::ShownSources;

/// How many other students a row names for each kind of copy.
const MOST_NAMED: usize = 5;

/// Takes in the class's programs one at a time, since only one student's files are held at once.
#[derive(Default)]
pub struct Copies {
    sent: Vec<SentProgram>,
    /// The fingerprint of each distinct program that has one, by its content and language.
    fingerprints: HashMap<(Hash, String), Option<Hash>>,
    shown: ShownSources,
}

struct SentProgram {
    /// The hand-in's position in the class.
    position: usize,
    problem: usize,
    content: Hash,
    fingerprint: Option<Hash>,
    files: Vec<PathBuf>,
}

impl Copies {
    /// Notes the program of the hand-in at `position`.
    pub fn add(&mut self, position: usize, problem: usize, program: Program) {
        let content = program.content();
        let fingerprint = *self
            .fingerprints
            .entry((content, program.language.name.clone()))
            .or_insert_with(|| program.fingerprint());
        self.shown.add(content, &program);
        self.sent.push(SentProgram {
            position,
            problem,
            content,
            fingerprint,
            files: program
                .files
                .iter()
                .map(|file| file.path.to_owned())
                .collect(),
        });
    }

    /// Tells each hand-in of its copies and of its source, and returns the sources by their keys.
    pub fn finish(self, hand_ins: &mut [HandIn]) -> BTreeMap<String, Vec<SourceText>> {
        for identical in groups(&self.sent, |sent| Some(sent.content)) {
            name_identical(&identical, hand_ins);
        }
        for alike in groups(&self.sent, |sent| sent.fingerprint) {
            name_similar(&alike, hand_ins);
        }
        for sent in self.sent {
            let hand_in = &mut hand_ins[sent.position];
            hand_in.marking.source = self.shown.key_of(sent.content);
            hand_in.files = sent.files;
        }
        self.shown.into_map()
    }
}

/// Groups the programs for one problem that have the same digest, each group in the class's order.
fn groups<'a>(
    programs: impl IntoIterator<Item = &'a SentProgram>,
    digest: impl Fn(&SentProgram) -> Option<Hash>,
) -> impl Iterator<Item = Vec<&'a SentProgram>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for sent in programs {
        if let Some(digest) = digest(sent) {
            groups.entry((sent.problem, digest)).or_default().push(sent);
        }
    }
    groups.into_values()
}

fn name_identical(identical: &[&SentProgram], hand_ins: &mut [HandIn]) {
    for sent in identical {
        let others = identical
            .iter()
            .filter(|other| other.position != sent.position);
        let names = first_students(others, hand_ins);
        let marking = &mut hand_ins[sent.position].marking;
        marking.identical_to = names;
        marking.identical_count = identical.len() - 1;
    }
}

/// Programs that are identical are not also named as similar.
fn name_similar(alike: &[&SentProgram], hand_ins: &mut [HandIn]) {
    for identical in groups(alike.iter().copied(), |sent| Some(sent.content)) {
        let others = alike
            .iter()
            .filter(|other| other.content != identical[0].content);
        let names = first_students(others, hand_ins);
        for sent in &identical {
            let marking = &mut hand_ins[sent.position].marking;
            marking.similar_to.clone_from(&names);
            marking.similar_count = alike.len() - identical.len();
        }
    }
}

fn first_students<'a>(
    programs: impl Iterator<Item = &'a &'a SentProgram>,
    hand_ins: &[HandIn],
) -> Vec<String> {
    let student = |sent: &&SentProgram| hand_ins[sent.position].marking.student.clone();
    programs.take(MOST_NAMED).map(student).collect()
}
