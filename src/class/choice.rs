//! Which of a student's files is the solution to a problem.

use std::cmp::Reverse;

use super::bundle::{Bundle, File};
use super::names::Problems;
use crate::support::files::extension_of;
use crate::words::{Result, Text, say, some_names};

const MOST_NAMED: usize = 5;
/// Each is looked for in all that the student sent.
const MOST_MODULES: usize = 20;

/// The file to judge, or why there is none; and what the teacher should check.
pub fn choose<'a>(
    bundle: &'a Bundle,
    problem: usize,
    problems: &Problems,
) -> (Result<&'a File>, Vec<Text>) {
    let mut candidates = candidates(bundle, problem, problems);
    candidates.sort_by_key(|file| {
        let is_exact = problems.called(&file.stem) == Some(problem);
        let depth = file.path.components().count();
        let is_main = file.stem.eq_ignore_ascii_case("main");
        Reverse((
            file.is_program,
            !file.is_guessed,
            is_exact,
            file.copy,
            is_main,
            Reverse(depth),
        ))
    });
    let mut check: Vec<_> = bundle.obstacles.iter().take(MOST_NAMED).cloned().collect();
    let Some((&chosen, rest)) = candidates.split_first() else {
        let unclaimed = sources(bundle)
            .filter(|file| file.problem.is_none())
            .map(|file| &file.label);
        let documents = bundle
            .documents
            .iter()
            .filter(|_| sources(bundle).next().is_none());
        let reason = why_none(bundle, problems.name(problem), &check);
        check.extend(listed(unclaimed.chain(documents)).map(say::sent_unjudged));
        check.extend(
            (bundle.has_online_text && bundle.files.is_empty()).then(say::sent_online_text),
        );
        return (Err(reason), check);
    };
    let rivals = rest
        .iter()
        .filter(|file| file.is_program || !chosen.is_program || file.stem == chosen.stem);
    check.extend(
        listed(rivals.map(|file| &file.label))
            .map(|others| say::sent_several(&chosen.label, others)),
    );
    if chosen.problem.is_some_and(|named| named != problem) {
        check.push(say::sent_other_problem(&chosen.label));
    }
    if chosen.is_guessed {
        check.push(say::sent_without_extension(
            &chosen.label,
            extension_of(&chosen.path),
        ));
    }
    let beside = sources(bundle).filter(|file| file.path.parent() == chosen.path.parent());
    let modules = beside
        .filter(|file| !file.is_program && file.language == chosen.language)
        .take(MOST_MODULES);
    let unused = modules.filter(|module| !bundle.files.iter().any(|user| uses(user, module)));
    let unused = unused.filter(|_| chosen.is_program).map(|file| &file.label);
    check.extend(listed(unused).map(say::sent_unused));
    (Ok(chosen), check)
}

fn uses(user: &File, module: &File) -> bool {
    user.stem != module.stem && memchr::memmem::find(&user.bytes, module.stem.as_bytes()).is_some()
}

fn sources(bundle: &Bundle) -> impl Iterator<Item = &File> {
    bundle.files.iter().filter(|file| file.language.is_some())
}

fn candidates<'a>(bundle: &'a Bundle, problem: usize, problems: &Problems) -> Vec<&'a File> {
    let for_problem = |problem| {
        sources(bundle)
            .filter(|file| file.problem == problem)
            .collect::<Vec<_>>()
    };
    let (named, unnamed) = (for_problem(Some(problem)), for_problem(None));
    if named.iter().any(|file| file.is_program) {
        return named;
    }
    if !named.is_empty() {
        // `velha.c` may be a module, and the program the `main.c` that uses it.
        let users = unnamed
            .into_iter()
            .filter(|user| user.is_program && named.iter().any(|file| uses(user, file)));
        return users.chain(named.iter().copied()).collect();
    }
    match problems.marked {
        1 if unnamed.is_empty() => sources(bundle).collect(),
        1 => unnamed,
        _ => Vec::new(),
    }
}

fn why_none(bundle: &Bundle, problem: &str, obstacles: &[Text]) -> Text {
    let others = bundle
        .documents
        .iter()
        .chain(bundle.files.iter().map(|file| &file.label));
    if let Some(sources) = listed(sources(bundle).map(|file| &file.label)) {
        say::sent_no_match(problem, sources)
    } else if !obstacles.is_empty() {
        Text::join(obstacles.iter().cloned(), "; ")
    } else if let Some(others) = listed(others) {
        say::sent_no_source(others)
    } else if bundle.has_online_text {
        say::sent_online_text()
    } else {
        say::sent_nothing()
    }
}

fn listed<'a>(labels: impl Iterator<Item = &'a String>) -> Option<Text> {
    let labels: Vec<_> = labels.collect();
    (!labels.is_empty()).then(|| some_names(&labels, MOST_NAMED))
}
