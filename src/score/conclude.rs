//! From the verdicts of cases to the verdict and score of a run.

use std::collections::HashMap;

use super::groups::{self, Grade};
use super::{early_stop, rules};
use crate::base::model::{CaseResult, GroupResult, Run, Verdict, group_of};

/// Fills in all that follows from a run's cases and set-up. The result is the same whatever order
/// the cases were judged in.
///
/// A run has no score if a filter, a shard or an interruption left cases out.
pub fn conclude(run: &mut Run, was_cut_short: bool) {
    run.complete = !(was_cut_short || run.setup.filtered || run.setup.sharded);
    run.max_score = run.setup.points().map_or(Some(100.0), |root| root.max);
    let mut grades = HashMap::new();
    let mut score = 0.0;
    early_stop::skip_settled_cases(run);
    // A solution that never ran, such as one that does not compile, keeps the verdict it has.
    if !run.cases.is_empty() || !run.verdict.is_failure() {
        grades = grade_and_skip(run);
        run.total = run.cases.len();
        let cases = || run.cases.iter();
        run.passed = cases().filter(|case| case.verdict == Verdict::Ac).count();
        run.verdict = verdict(&run.cases, &run.setup.milder_failures);
        run.groups = group_results(run, &grades);
        score = match run.setup.points().and_then(|root| grades.get(&root.name)) {
            Some(grade) => grade.score,
            None => {
                let shares = cases().map(|case| groups::share(case, run.setup.pe_credit));
                100.0 * shares.sum::<f64>() / run.total.max(1) as f64
            }
        };
    }
    run.reused = run.cases.iter().filter(|case| case.reused).count();
    run.score = run.complete.then(|| round(score));
    if run.setup.samples_only {
        (run.score, run.max_score) = (None, None);
    }
    if early_stop::leaves_score_open(run) {
        forget_unfinished_scores(run);
    }
    if !run.rules.is_empty() {
        rules::hold_to_rules(run, &grades);
    }
}

/// Where cases were left out, only a group that passed whole is sure of its score.
fn forget_unfinished_scores(run: &mut Run) {
    run.score = None;
    for group in &mut run.groups {
        if group.passed < group.total {
            group.score = None;
        }
    }
}

/// Grades the groups, and turns the cases that came after a stop into `SKIP`.
fn grade_and_skip(run: &mut Run) -> HashMap<String, Grade> {
    let skip = |case: &mut CaseResult| *case = CaseResult::new(&case.name, Verdict::Skip);
    if run.setup.fail_fast
        && let Some(first) = run.cases.iter().position(|case| case.verdict.is_failure())
    {
        run.cases[first + 1..].iter_mut().for_each(skip);
    }
    let Some(root) = &run.setup.scoring else {
        return HashMap::new();
    };
    let grading = groups::grade(root, &run.cases, run.setup.pe_credit);
    if run.setup.exhaustive || grading.after_a_stop.is_empty() {
        return grading.grades;
    }
    for position in grading.after_a_stop {
        skip(&mut run.cases[position]);
    }
    // A group may require one of these cases, which must not count just because it had started.
    groups::grade(root, &run.cases, run.setup.pe_credit).grades
}

/// The first of the gravest failures, if there is any.
fn verdict(cases: &[CaseResult], milder: &[Verdict]) -> Verdict {
    let verdicts = || cases.iter().map(|case| case.verdict);
    let has = |wanted| verdicts().any(|verdict| verdict == wanted);
    let mildness = |verdict: &Verdict| milder.iter().rev().position(|mild| mild == verdict);
    let failures = verdicts().filter(|verdict| verdict.is_failure());
    match failures.min_by_key(mildness) {
        _ if has(Verdict::Je) => Verdict::Je,
        Some(failure) => failure,
        None if cases.is_empty() || has(Verdict::Skip) => Verdict::Skip,
        None => Verdict::Ac,
    }
}

/// Rounds away the error of adding fractions. Adding zero turns `-0` into `0`.
fn round(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

/// A result for each folder of cases, but one for all the folders that earn points together.
fn group_results(run: &Run, grades: &HashMap<String, Grade>) -> Vec<GroupResult> {
    let mut results: Vec<GroupResult> = Vec::new();
    let mut positions = HashMap::new();
    for case in &run.cases {
        let innermost = run.setup.points().map(|root| root.innermost(&case.name));
        let scoring = innermost.filter(|group| !group.name.is_empty() && !group.ignored);
        let name = scoring.map_or(group_of(&case.name), |group| &group.name);
        let position = *positions.entry(name).or_insert_with(|| {
            let has_score = run.complete && scoring.is_some();
            let grade = if has_score { grades.get(name) } else { None };
            results.push(GroupResult {
                name: name.to_owned(),
                passed: 0,
                total: 0,
                score: grade.map(|grade| round(grade.score)),
                max_score: scoring.and_then(|group| group.max),
            });
            results.len() - 1
        });
        results[position].total += 1;
        results[position].passed += usize::from(case.verdict == Verdict::Ac);
    }
    results
}
