//! The solutions in `sol/`, and what task-maker's `@check-…` comments expect of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::Glob;

use super::plan::Plan;
use super::sources::{GRADER_NAMES, SOLUTIONS, is_source};
use crate::base::files::{children, stem_of};
use crate::base::model::Requirement::{self, NotPartlyRight, PartlyRight, Permitted, Required};
use crate::base::model::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::base::model::{Example, Rule, Source};
use crate::base::{Text, clip, decode, say, shown};
use crate::package::example;

const OFFICIAL_NAMES: [&str; 2] = ["solution", "soluzione"];

const CHECK_MARK: &str = "@check-";

/// No more of a solution's checks than this are read.
const MOST_CHECKS: usize = 1000;

pub fn has_official(root: &Path) -> bool {
    solutions(root).iter().any(|path| is_official(path))
}

/// The official solutions come first.
pub fn read(root: &Path, plan: &Plan, warnings: &mut Vec<Text>) -> Vec<Example> {
    let mut paths = solutions(root);
    paths.sort_by_key(|path| !is_official(path));
    paths
        .iter()
        .map(|path| example_at(root, path, plan, warnings))
        .collect()
}

fn solutions(root: &Path) -> Vec<PathBuf> {
    let is_solution = |path: &PathBuf| {
        let stem = stem_of(path);
        !GRADER_NAMES.contains(&stem.as_str()) && !stem.starts_with("template") && is_source(path)
    };
    children(&root.join(SOLUTIONS))
        .into_iter()
        .filter(is_solution)
        .collect()
}

fn is_official(path: &Path) -> bool {
    OFFICIAL_NAMES.contains(&stem_of(path).as_str())
}

fn example_at(root: &Path, path: &Path, plan: &Plan, warnings: &mut Vec<Text>) -> Example {
    let accepted = is_official(path);
    let mut rules = Vec::new();
    let mut results = BTreeSet::new();
    if accepted {
        rules.extend([Permitted(vec![Ac]).into(), NotPartlyRight.into()]);
        results.insert("accepted");
    }
    // A source that cannot be read is reported where it is built.
    let text = decode::read_text(path).unwrap_or_default();
    let mut faults = Vec::new();
    for (result, pattern) in checks(&text, path, &mut faults) {
        let found = rules_of(result, pattern, plan);
        if found.is_empty() {
            faults.push(say::cms_check_without_subtask(
                shown(path),
                clip(pattern, 60),
            ));
        } else {
            results.insert(result);
        }
        rules.extend(found);
    }
    warnings.extend(faults.into_iter().take(3));
    let expected = Vec::from_iter(results).join(", ");
    example(Source::within(root, path), &expected, accepted, rules)
}

/// Each result that a source expects, with a pattern for the subtasks in which it expects it.
fn checks<'a>(text: &'a str, path: &Path, faults: &mut Vec<Text>) -> Vec<(&'a str, &'a str)> {
    let mut checks = Vec::new();
    let comments = text.lines().filter_map(|line| line.split_once(CHECK_MARK));
    for (_, check) in comments.take(MOST_CHECKS) {
        // The end of a block comment is no pattern.
        let check = check.trim_end().trim_end_matches("*/");
        match check.split_once(':') {
            Some((result, patterns)) if requirements(result).is_some() => {
                let patterns = patterns.split_whitespace().take(MOST_CHECKS - checks.len());
                checks.extend(patterns.map(|pattern| (result, pattern)));
            }
            _ => faults.push(say::cms_bad_check(
                shown(path),
                format!("{CHECK_MARK}{}", clip(check, 60)),
            )),
        }
    }
    checks
}

/// The rules for all the named subtasks that a pattern matches. Only `*` and `?` are special in it.
fn rules_of(result: &str, pattern: &str, plan: &Plan) -> Vec<Rule> {
    let pattern = globset::escape(&clip(pattern, 200))
        .replace("[*]", "*")
        .replace("[?]", "?");
    let Ok(glob) = Glob::new(&pattern) else {
        return Vec::new();
    };
    let matcher = glob.compile_matcher();
    let mut rules = Vec::new();
    for (group, subtask) in &plan.subtasks {
        if !subtask
            .name
            .as_ref()
            .is_some_and(|name| matcher.is_match(name))
        {
            continue;
        }
        for requirement in requirements(result).unwrap_or_default() {
            let scope = Some(globset::escape(group));
            rules.push(Rule { scope, requirement });
        }
    }
    rules
}

fn requirements(result: &str) -> Option<Vec<Requirement>> {
    Some(match result {
        "accepted" => vec![Permitted(vec![Ac]), NotPartlyRight],
        "partial-score" => vec![Permitted(vec![Ac]), PartlyRight],
        "wrong-answer" => vec![Required(vec![Wa])],
        "time-limit-exceeded" | "wall-time-limit-exceeded" => vec![Required(vec![Tle])],
        "memory-limit-exceeded" => vec![Required(vec![Mle])],
        "runtime-error" => vec![Required(vec![Re, Ole])],
        "zero" => vec![Required(vec![Wa, Tle, Mle, Re, Ole])],
        _ => return None,
    })
}
