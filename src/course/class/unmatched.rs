//! Why a student has no file to judge for a problem, and whether they sent anything for it.

use super::bundle::{Bundle, SentFile};
use super::exercise::number_in;
use super::problem_names::ProblemNames;
use crate::base::files::stem_of;
use crate::base::{Result, Text, say, some_names};

/// How many files or errors a row names.
const MOST_LISTED: usize = 5;

/// What is judged for one problem.
pub struct Matched<'a> {
    /// The file to judge and those that rank as high, or the reason why there is none.
    pub files: Result<Vec<&'a SentFile>>,
    /// What the teacher should check.
    pub notes: Vec<Text>,
    pub submitted: bool,
    /// Why anything less than full marks would not be sure.
    pub doubt: Option<Text>,
}

/// `spare` are the student's files that may be a solution, and matched no problem.
pub fn explain(
    bundle: &Bundle,
    spare: &[&SentFile],
    problem: usize,
    problems: &ProblemNames,
) -> Matched<'static> {
    let name = problems.name(problem);
    let has_sources = bundle.sources().next().is_some();
    let is_unmarked = |file: &&SentFile| file.problem.is_some_and(|one| one >= problems.marked);
    let strays = (spare.iter().copied()).chain(bundle.sources().filter(is_unmarked));
    let strays = listed(strays.map(|file| &file.label));
    // Beside sources for other problems, a document is their report unless it is named for this one.
    let may_be_for_it = |label: &&String| match problems.named_in(label) {
        Some(named) if named < problems.marked => named == problem,
        _ => !has_sources || number_in(label) == Some(problem + 1),
    };
    let headers = bundle.files.iter().filter(|file| file.is_header);
    let others = (bundle.documents.iter()).chain(headers.map(|file| &file.label));
    let others = listed(others.filter(may_be_for_it));
    // Some sites' attempts hold only the files that were added each time.
    let is_for_it = |name: &&String| match problems.named_in(name) {
        Some(named) => named == problem,
        None => !has_sources || number_in(&stem_of(name.as_ref())) == Some(problem + 1),
    };
    // `entrega1` and `entrega2` may be two exercises, rather than two attempts at one.
    let unnamed = bundle.sources().filter(|file| file.problem.is_none());
    let replaced = unnamed.flat_map(|file| &file.replaces);
    let earlier = listed(bundle.earlier.iter().filter(is_for_it).chain(replaced));
    let earlier = earlier.map(say::only_in_earlier_attempt);
    let has_only_text = bundle.has_online_text && bundle.files.is_empty();

    let mut notes = read_errors(bundle);
    let sources = listed(bundle.sources().map(|file| &file.label));
    let reason = match (sources, &others) {
        (Some(sources), _) if strays.is_some() => say::sent_no_match(name, sources),
        _ if !notes.is_empty() => Text::join(notes.iter().cloned(), "; "),
        (_, Some(others)) => say::sent_no_source(others.clone()),
        _ if has_only_text => say::sent_online_text(),
        _ if earlier.is_some() => Text::join(earlier.clone(), ""),
        _ if bundle.files.is_empty() && bundle.documents.is_empty() => say::sent_nothing(),
        _ => say::sent_nothing_for(name),
    };
    notes.extend(
        [strays, others]
            .into_iter()
            .flatten()
            .map(say::sent_unjudged),
    );
    notes.extend(has_only_text.then(say::sent_online_text));
    notes.extend(earlier);
    Matched {
        doubt: None,
        files: Err(reason),
        submitted: !notes.is_empty(),
        notes,
    }
}

/// The first few reasons why something that the student sent could not be read.
pub fn read_errors(bundle: &Bundle) -> Vec<Text> {
    let errors = bundle.read_errors.iter();
    errors.take(MOST_LISTED).cloned().collect()
}

/// Lists the first few labels, or returns `None` if there are none.
pub fn listed<'a>(labels: impl Iterator<Item = &'a String>) -> Option<Text> {
    let labels: Vec<_> = labels.collect();
    (!labels.is_empty()).then(|| some_names(&labels, MOST_LISTED))
}
