//! Grouping that keeps the order in which things first appear.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::base::model::{Report, Run};

/// Groups the items that share a key.
pub fn group_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut indices = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let index = *indices.entry(key(&item)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(item);
    }
    groups
}

/// Lists each name once.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let names = names.into_iter().map(String::as_str);
    names.filter(|name| seen.insert(*name)).collect()
}

pub fn by_problem(report: &Report) -> Vec<Vec<&Run>> {
    group_by(&report.runs, |run| &run.problem)
}
