//! From the verdicts of cases to the verdict and score of a run.

use std::collections::HashMap;

use super::expect;
use crate::model::{
    Accept, CaseResult, Fold, Group, GroupResult, Run, Verdict, group_of, is_within,
};

/// What a scoring group came to.
#[derive(Clone, Copy, Debug)]
pub struct Grade {
    pub accepted: bool,
    pub score: f64,
    /// Whether it is known to be rejected, rather than unfinished.
    failed: bool,
}

/// Fills in all that follows from a run's cases and set-up, the same whatever order they were
/// judged in. `partial` says that cases were left out, which leaves no score.
pub fn conclude(run: &mut Run, partial: bool) {
    let scoring = run.setup.scoring.as_ref();
    let points = scoring.filter(|_| run.setup.scored);
    run.complete = !partial;
    run.max_score = points.map_or(Some(100.0), |root| root.max);

    let mut grades = HashMap::new();
    if run.cases.is_empty() && run.verdict.is_failure() {
        run.score = (!partial).then_some(0.0);
    } else {
        if run.setup.fail_fast
            && let Some(first) = run.cases.iter().position(|case| case.verdict.is_failure())
        {
            run.cases[first + 1..].iter_mut().for_each(skip);
        }
        if let Some(root) = scoring {
            let all: Vec<_> = (0..run.cases.len()).collect();
            Grader {
                cases: &mut run.cases,
                grades: &mut grades,
                skips: !run.setup.exhaustive,
            }
            .grade(root, &all);
        }
        let count = |verdict| {
            run.cases
                .iter()
                .filter(|case| case.verdict == verdict)
                .count()
        };
        (run.passed, run.total) = (count(Verdict::Ac), run.cases.len());
        let otherwise = if count(Verdict::Skip) > 0 {
            Verdict::Skip
        } else {
            Verdict::Ac
        };
        let first_failure = run
            .cases
            .iter()
            .map(|case| case.verdict)
            .find(|verdict| verdict.is_failure());
        run.verdict = if count(Verdict::Je) > 0 {
            Verdict::Je
        } else {
            first_failure.unwrap_or(otherwise)
        };

        let percentage = 100.0 * run.passed as f64 / run.total.max(1) as f64;
        let earned = points
            .and_then(|root| grades.get(&root.name))
            .map(|grade| grade.score);
        run.score = (!partial).then(|| round(earned.unwrap_or(percentage)));
        run.groups = groups(&run.cases, points, (!partial).then_some(&grades));
    }
    if !run.rules.is_empty() {
        let unmet = expect::unmet(run, &grades);
        run.as_expected = Some(unmet.is_empty());
        run.notes = unmet;
    }
}

fn round(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

fn skip(case: &mut CaseResult) {
    *case = CaseResult::new(&case.name, Verdict::Skip);
}

/// A line for each folder of cases, but one for all the folders that earn points together.
fn groups(
    cases: &[CaseResult],
    points: Option<&Group>,
    grades: Option<&HashMap<String, Grade>>,
) -> Vec<GroupResult> {
    let mut groups: Vec<GroupResult> = Vec::new();
    let mut positions = HashMap::new();
    for case in cases {
        let owner = points
            .and_then(|root| root.path_to(&case.name).last())
            .filter(|group| !group.name.is_empty() && !group.ignored);
        let name = owner.map_or(group_of(&case.name), |group| &group.name);
        let position = *positions.entry(name).or_insert_with(|| {
            let score = owner
                .and(grades)
                .and_then(|grades| grades.get(name))
                .map(|grade| round(grade.score));
            let max_score = owner.and_then(|group| group.max);
            groups.push(GroupResult {
                name: name.to_owned(),
                passed: 0,
                total: 0,
                score,
                max_score,
            });
            groups.len() - 1
        });
        groups[position].total += 1;
        groups[position].passed += usize::from(case.verdict == Verdict::Ac);
    }
    groups
}

struct Grader<'a> {
    cases: &'a mut [CaseResult],
    grades: &'a mut HashMap<String, Grade>,
    /// Whether the cases after a group's stop become `SKIP`, or only do not count.
    skips: bool,
}

impl Grader<'_> {
    fn grade(&mut self, group: &Group, members: &[usize]) -> Grade {
        // Its own cases and its inner groups, each where it first appears.
        let mut items: Vec<(Option<&Group>, Vec<usize>)> = Vec::new();
        let mut positions = HashMap::new();
        for &member in members {
            let folder = group_of(&self.cases[member].name);
            match group
                .groups
                .iter()
                .find(|inner| is_within(folder, &inner.name))
            {
                None => items.push((None, vec![member])),
                Some(inner) => {
                    let position = *positions.entry(&inner.name).or_insert(items.len());
                    if position == items.len() {
                        items.push((Some(inner), Vec::new()));
                    }
                    items[position].1.push(member);
                }
            }
        }

        let (mut grades, mut stopped) = (Vec::new(), false);
        for (inner, members) in items {
            if stopped {
                members
                    .iter()
                    .filter(|_| self.skips)
                    .for_each(|member| skip(&mut self.cases[*member]));
                self.grades.extend(inner.map(|inner| {
                    (
                        inner.name.clone(),
                        Grade {
                            accepted: false,
                            score: 0.0,
                            failed: false,
                        },
                    )
                }));
                continue;
            }
            let grade = match inner {
                Some(inner) => self.grade(inner, &members),
                None => grade_case(group, &self.cases[members[0]]),
            };
            if !inner.is_some_and(|inner| inner.ignored) {
                stopped = group.stops && grade.failed;
                grades.push(grade);
            }
        }

        let mut grade = fold(group, &grades);
        let passed = |name: &String| {
            self.cases
                .iter()
                .all(|case| case.verdict == Verdict::Ac || !is_within(&case.name, name))
        };
        if !group.requires.iter().all(passed) {
            (grade.accepted, grade.score) = (false, 0.0);
        }
        self.grades.insert(group.name.clone(), grade);
        grade
    }
}

fn grade_case(group: &Group, case: &CaseResult) -> Grade {
    let accepted = case.verdict == Verdict::Ac;
    let score = if accepted {
        case.points.unwrap_or(group.case_points)
    } else {
        group.rejected_points
    };
    Grade {
        accepted,
        score,
        failed: case.verdict.is_failure(),
    }
}

fn fold(group: &Group, grades: &[Grade]) -> Grade {
    let all_accepted = grades.iter().all(|grade| grade.accepted);
    let (accepted, failed) = match group.accept {
        Accept::All => (all_accepted, grades.iter().any(|grade| grade.failed)),
        Accept::Any => (
            all_accepted || grades.iter().any(|grade| grade.accepted),
            grades.iter().all(|grade| grade.failed),
        ),
        Accept::Always => (true, false),
    };
    let scores = || grades.iter().map(|grade| grade.score);
    let score = match group.fold {
        _ if !accepted => 0.0,
        Fold::Sum => scores().sum(),
        Fold::Min => scores().reduce(f64::min).unwrap_or(0.0),
        Fold::Max => scores().reduce(f64::max).unwrap_or(0.0),
        Fold::Average => scores().sum::<f64>() / grades.len().max(1) as f64,
        Fold::AllOrNothing => group.max.filter(|_| all_accepted).unwrap_or(0.0),
    };
    Grade {
        accepted,
        score,
        failed,
    }
}
