//! Which of a student's files is the solution to a problem.

use std::cmp::Reverse;

use super::bundle::{Bundle, SentFile};
use super::problem_names::ProblemNames;
use super::unmatched::listed;
use crate::base::files::extension_of;
use crate::base::{Text, say};
use crate::source::program::{Certainty, is_called_main};

pub struct Choice<'a> {
    /// The file to judge, and those that rank as high.
    pub files: Vec<&'a SentFile>,
    /// All the files that it was chosen from.
    pub candidates: Vec<&'a SentFile>,
    /// What the teacher should check.
    pub notes: Vec<Text>,
    /// Why another file may be the one that was meant.
    pub doubt: Option<Text>,
}

impl<'a> Choice<'a> {
    /// The choice of one file over the other `candidates`.
    pub fn of(chosen: &'a SentFile, candidates: &[&'a SentFile], problem: usize) -> Self {
        let mut others = candidates.to_vec();
        others.retain(|file| !file.is(chosen));
        Self {
            files: vec![chosen],
            candidates: candidates.to_vec(),
            notes: notes_on_choice(chosen, &others, problem),
            doubt: chosen.doubt.clone(),
        }
    }
}

/// Chooses among the files that a name or a number gives to the problem, if there are any.
pub fn choose<'a>(
    bundle: &'a Bundle,
    problem: usize,
    problems: &ProblemNames,
) -> Option<Choice<'a>> {
    let rank = |file: &SentFile| preference(file, problem, problems);
    let mut candidates = candidates(bundle, problem, problems);
    candidates.sort_by_cached_key(|file| Reverse(rank(file)));
    let (&chosen, others) = candidates.split_first()?;
    let mut choice = Choice::of(chosen, &candidates, problem);
    // A large file is not worth preparing in case the first does not compile.
    let equals = others
        .iter()
        .filter(|file| file.is_program() && !file.bytes.is_large() && rank(file) == rank(chosen));
    choice.files.extend(equals);
    let is_rival = |file: &&&SentFile| {
        let is_earlier_copy = file.stem == chosen.stem && file.copy < chosen.copy;
        file.is_program() && !is_earlier_copy && file.bytes[..] != chosen.bytes[..]
    };
    let rivals = listed(others.iter().filter(is_rival).map(|file| &file.label));
    let doubt = rivals.map(|rivals| say::sent_several(&chosen.label, rivals));
    choice.doubt = choice.doubt.or(doubt);
    Some(choice)
}

fn candidates<'a>(
    bundle: &'a Bundle,
    problem: usize,
    problems: &ProblemNames,
) -> Vec<&'a SentFile> {
    let sources_for = |problem| -> Vec<_> {
        bundle
            .sources()
            .filter(|file| file.problem == problem)
            .collect()
    };
    let named = sources_for(Some(problem));
    let mut unnamed = sources_for(None);
    if named.iter().any(|file| file.is_program()) {
        return named;
    }
    if !named.is_empty() {
        // `velha.c` may be a module, and the program may be the `main.c` that uses it.
        unnamed.retain(|file| {
            file.is_program() && named.iter().any(|module| module.users.contains(&file.path))
        });
        return [unnamed, named].concat();
    }
    // A file that is not named after the problem will do only if no other problem is being marked.
    if problems.marked != 1 {
        Vec::new()
    } else if unnamed.is_empty() {
        bundle.sources().collect()
    } else {
        unnamed
    }
}

/// Ranks a candidate. The greatest is judged, and earlier fields count for more.
fn preference(file: &SentFile, problem: usize, problems: &ProblemNames) -> impl Ord + use<> {
    let has_exact_name = problems.exact(&file.stem) == Some(problem);
    let depth = file.path.components().count();
    (
        file.is_program(),
        !file.is_guessed,
        has_exact_name,
        file.copy,
        is_called_main(&file.path),
        file.excerpt.entry() != Certainty::Possible,
        Reverse(depth),
    )
}

fn notes_on_choice(chosen: &SentFile, others: &[&SentFile], problem: usize) -> Vec<Text> {
    let mut notes = Vec::new();
    let rivals = others.iter().filter(|file| {
        file.is_program()
            || file.may_be_program()
            || !chosen.is_program()
            || file.stem == chosen.stem
    });
    if let Some(rivals) = listed(rivals.map(|file| &file.label).chain(&chosen.replaces)) {
        notes.push(say::sent_several(&chosen.label, rivals));
    }
    if chosen.problem.is_some_and(|named| named != problem) {
        notes.push(say::sent_other_problem(&chosen.label));
    }
    if chosen.is_guessed {
        notes.push(say::sent_without_extension(
            &chosen.label,
            extension_of(&chosen.path),
        ));
    }
    notes
}
