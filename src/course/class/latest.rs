//! Keeping only the latest of a student's files that differ in an attempt's number or date.

use std::collections::HashMap;

use super::attempt::Attempt;
use super::bundle::{Bundle, SentFile};
use super::exercise::number_in;
use super::names::normalised;
use super::problem_names::ProblemNames;
use crate::base::files::{folder_of, name_of};

/// Takes the earlier attempts out of a bundle, and tells the files that replace them.
pub fn keep_latest(bundle: &mut Bundle, problems: &ProblemNames) {
    let versions = Vec::from_iter(bundle.files.iter().map(|file| version(file, problems)));
    let mut latest = HashMap::<_, usize>::new();
    for (position, (work, order)) in versions.iter().enumerate() {
        let known = latest.entry(work).or_insert(position);
        if *order > versions[*known].1 {
            *known = position;
        }
    }
    let mut is_kept = Vec::new();
    for (position, (work, order)) in versions.iter().enumerate() {
        let last = latest[work];
        is_kept.push(*order == versions[last].1);
        if !is_kept[position] {
            let label = bundle.files[position].label.clone();
            bundle.files[last].replaces.push(label);
        }
    }
    if is_kept.contains(&false) {
        let mut is_kept = is_kept.into_iter();
        bundle.files.retain(|_| is_kept.next() == Some(true));
        bundle.mark_modules();
    }
}

/// What a file is an attempt at: its problem, and the parts of its path less their numbers.
type Work = (Option<usize>, Vec<String>);

fn version(file: &SentFile, problems: &ProblemNames) -> (Work, Vec<i64>) {
    let named = problems.named_in(&file.label);
    // Where the path names the problem without it, a bare number can only be an attempt's.
    let by_number = |name: &str| {
        let attempt = Attempt::by_last_number(name)?;
        let keeps_its_problem = problems.named_in(name) == problems.named_in(&attempt.rest);
        let is_told =
            named.is_some() || (attempt.rest.is_empty() && number_in(&file.stem).is_some());
        (keeps_its_problem && is_told).then_some(attempt)
    };
    let (mut parts, mut order) = (Vec::new(), Vec::new());
    for folder in folder_of(&file.path)
        .iter()
        .map(|name| name.to_string_lossy())
    {
        let attempt = Attempt::in_name(&folder).or_else(|| by_number(&folder));
        order.push(attempt.as_ref().map_or(Attempt::FIRST, |it| it.order));
        parts.push(attempt.map_or_else(|| normalised(&folder), |it| it.key()));
    }
    if !file.is_program() {
        // A module or a header is used by its name, so only a later folder replaces it.
        parts.extend([name_of(&file.path), String::new()]);
        return ((file.problem, parts), order);
    }
    let stem = &file.stem;
    let attempt = Attempt::in_name(stem).or_else(|| problems.named_in(stem).and(by_number(stem)));
    order.push(attempt.as_ref().map_or(Attempt::FIRST, |it| it.order));
    parts.push(attempt.map_or_else(|| normalised(stem), |it| it.key()));
    ((file.problem, parts), order)
}
