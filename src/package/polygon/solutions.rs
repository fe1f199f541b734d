//! The example solutions, and what their tags ask of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use roxmltree::Node;

use super::assets::source;
use super::testset;
use super::xml::{all, stated};
use crate::base::Result;
use crate::base::model::Verdict::{self, Ac, Mle, Ole, Pe, Re, Tle, Wa};
use crate::base::model::{Case, Example, Requirement, Rule, group_of};
use crate::package::example;

pub fn examples(root: &Path, problem: Node, testset: Node, cases: &[Case]) -> Result<Vec<Example>> {
    let groups: BTreeSet<_> = cases.iter().map(|case| group_of(&case.name)).collect();
    let mut solutions = all(problem, "assets/solutions/solution");
    solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
    let mut examples = Vec::new();
    for solution in solutions {
        let (tag, by_group) = tags(solution, testset);
        let accepted = is_accepted(tag) && by_group.values().all(|tag| is_accepted(tag));
        let rules = rules(tag, &by_group, &groups);
        examples.push(example(source(root, solution)?, tag, accepted, rules));
    }
    Ok(examples)
}

/// The tags that ask nothing of a solution, though they are not among those that say so.
pub fn unknown_tags(problem: Node) -> Vec<String> {
    let tagged = [
        "assets/solutions/solution",
        "assets/solutions/solution/extra-tags/extra-tag",
    ];
    let tags = tagged
        .iter()
        .flat_map(|path| all(problem, path))
        .filter_map(|node| node.attribute("tag"));
    tags.filter(|tag| requirements(tag).is_empty() && !["failed", "do-not-run"].contains(tag))
        .map(|tag| format!("tag=\"{tag}\""))
        .collect()
}

fn is_accepted(tag: &str) -> bool {
    ["main", "accepted"].contains(&tag)
}

/// A solution's tag on the judged testset, and the tags that it has on single groups.
fn tags<'a>(solution: Node<'a, 'a>, testset: Node) -> (&'a str, BTreeMap<String, &'a str>) {
    let mut tag = solution.attribute("tag").unwrap_or_default();
    let mut by_group = BTreeMap::new();
    for extra in all(solution, "extra-tags/extra-tag") {
        let extra_tag = extra.attribute("tag").unwrap_or_default();
        if stated(extra, "testset").is_some_and(|name| name != testset::name(testset)) {
            continue;
        }
        match stated(extra, "group") {
            Some(group) => {
                by_group.insert(testset::group_name(group), extra_tag);
            }
            None => tag = extra_tag,
        }
    }
    (tag, by_group)
}

/// A group's own tag takes the place of the solution's in that group.
fn rules(tag: &str, by_group: &BTreeMap<String, &str>, groups: &BTreeSet<&str>) -> Vec<Rule> {
    if by_group.is_empty() {
        return requirements(tag).into_iter().map(Rule::from).collect();
    }
    let (on_each, mut on_some): (Vec<_>, Vec<_>) = requirements(tag)
        .into_iter()
        .partition(|requirement| matches!(requirement, Requirement::Permitted(_)));
    // A failure that a group's tag asks for may be the only one.
    if !by_group.values().all(|tag| is_accepted(tag)) {
        on_some.clear();
    }
    let mut rules: Vec<_> = on_some.into_iter().map(Rule::from).collect();
    for group in groups {
        let own = by_group
            .get(*group)
            .map_or_else(|| on_each.clone(), |tag| requirements(tag));
        rules.extend(own.into_iter().map(|requirement| Rule {
            scope: Some(globset::escape(group)),
            requirement,
        }));
    }
    rules
}

fn requirements(tag: &str) -> Vec<Requirement> {
    use Requirement::{Permitted, Required};
    let fails_only_by = |verdicts: &[Verdict]| {
        vec![
            Permitted([&[Ac], verdicts].concat()),
            Required(verdicts.to_vec()),
        ]
    };
    match tag {
        _ if is_accepted(tag) => vec![Permitted(vec![Ac])],
        "rejected" => vec![Required(vec![Wa, Pe, Tle, Mle, Ole, Re])],
        "wrong-answer" => fails_only_by(&[Wa, Pe]),
        "presentation-error" => fails_only_by(&[Pe]),
        "time-limit-exceeded" => fails_only_by(&[Tle]),
        "memory-limit-exceeded" => fails_only_by(&[Mle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => fails_only_by(&[Tle, Mle]),
        "time-limit-exceeded-or-accepted" => vec![Permitted(vec![Ac, Tle])],
        _ => Vec::new(),
    }
}
