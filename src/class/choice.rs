//! Which of a student's files is the solution to a problem.

use std::cmp::Reverse;

use super::bundle::{Bundle, SourceFile};
use super::problem_names::ProblemNames;
use crate::support::files::extension_of;
use crate::words::{Result, Text, say, some_names};

/// How many files or errors a row names.
const MOST_LISTED: usize = 5;

pub struct Choice<'a> {
    /// The file to judge and those that rank as high, or the reason why there is none.
    pub files: Result<Vec<&'a SourceFile>>,
    /// What the teacher should check.
    pub notes: Vec<Text>,
}

pub fn choose<'a>(bundle: &'a Bundle, problem: usize, problems: &ProblemNames) -> Choice<'a> {
    let mut candidates = candidates(bundle, problem, problems);
    candidates.sort_by_key(|file| Reverse(preference(file, problem, problems)));
    let mut notes: Vec<_> = bundle
        .read_errors
        .iter()
        .take(MOST_LISTED)
        .cloned()
        .collect();
    let files = match candidates.split_first() {
        Some((&chosen, others)) => {
            notes.extend(notes_on_choice(chosen, others, problem));
            let rank = |file: &SourceFile| preference(file, problem, problems);
            let equals = others
                .iter()
                .filter(|file| file.is_program && rank(file) == rank(chosen));
            Ok([chosen].into_iter().chain(equals.copied()).collect())
        }
        None => {
            let reason = reason_for_none(bundle, problems.name(problem), &notes);
            notes.extend(notes_on_unjudged(bundle));
            Err(reason)
        }
    };
    Choice { files, notes }
}

fn candidates<'a>(
    bundle: &'a Bundle,
    problem: usize,
    problems: &ProblemNames,
) -> Vec<&'a SourceFile> {
    let sources_for = |problem| -> Vec<_> {
        bundle
            .sources()
            .filter(|file| file.problem == problem)
            .collect()
    };
    let named = sources_for(Some(problem));
    let mut unnamed = sources_for(None);
    if named.iter().any(|file| file.is_program) {
        return named;
    }
    if !named.is_empty() {
        // `velha.c` may be a module, and the program may be the `main.c` that uses it.
        unnamed.retain(|file| file.is_program && named.iter().any(|module| file.mentions(module)));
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
fn preference(file: &SourceFile, problem: usize, problems: &ProblemNames) -> impl Ord + use<> {
    let has_exact_name = problems.exact(&file.stem) == Some(problem);
    let is_main = file.stem.eq_ignore_ascii_case("main");
    let depth = file.path.components().count();
    (
        file.is_program,
        !file.is_guessed,
        has_exact_name,
        file.copy,
        is_main,
        Reverse(depth),
    )
}

fn notes_on_choice(chosen: &SourceFile, others: &[&SourceFile], problem: usize) -> Vec<Text> {
    let mut notes = Vec::new();
    let rivals = others
        .iter()
        .filter(|file| file.is_program || !chosen.is_program || file.stem == chosen.stem);
    if let Some(rivals) = listed(rivals.map(|file| &file.label)) {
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

/// Names what a student with no solution sent instead.
fn notes_on_unjudged(bundle: &Bundle) -> Vec<Text> {
    let unjudged = if bundle.sources().next().is_some() {
        let unassigned = bundle.sources().filter(|file| file.problem.is_none());
        listed(unassigned.map(|file| &file.label))
    } else {
        listed(bundle.documents.iter())
    };
    let mut notes = Vec::from_iter(unjudged.map(say::sent_unjudged));
    if bundle.has_online_text && bundle.files.is_empty() {
        notes.push(say::sent_online_text());
    }
    notes
}

fn reason_for_none(bundle: &Bundle, problem: &str, read_errors: &[Text]) -> Text {
    let file_labels = bundle.files.iter().map(|file| &file.label);
    if let Some(sources) = listed(bundle.sources().map(|file| &file.label)) {
        say::sent_no_match(problem, sources)
    } else if !read_errors.is_empty() {
        Text::join(read_errors.iter().cloned(), "; ")
    } else if let Some(others) = listed(bundle.documents.iter().chain(file_labels)) {
        say::sent_no_source(others)
    } else if bundle.has_online_text {
        say::sent_online_text()
    } else {
        say::sent_nothing()
    }
}

/// Lists the first few labels, or returns `None` if there are none.
fn listed<'a>(labels: impl Iterator<Item = &'a String>) -> Option<Text> {
    let labels: Vec<_> = labels.collect();
    (!labels.is_empty()).then(|| some_names(&labels, MOST_LISTED))
}
