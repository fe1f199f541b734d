//! From the results of cases to what each scoring group earns.

use std::collections::{HashMap, HashSet};

use crate::base::model::{Accept, CaseResult, Fold, Group, Verdict, group_of, is_within};

/// What a scoring group, or one case, came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grade {
    pub accepted: bool,
    pub score: f64,
    /// How much of its worth it earned, from 0 to 1.
    share: f64,
    /// What it would have earned by passing.
    worth: f64,
    /// Whether it is known to be rejected, rather than unfinished.
    failed: bool,
}

#[derive(Default)]
pub struct Grading {
    /// The grade of each group, by its name.
    pub grades: HashMap<String, Grade>,
    /// The positions of the cases that do not count, because their group had stopped.
    pub after_a_stop: Vec<usize>,
    pe_credit: Option<f64>,
    /// The names of the groups that earn nothing, because one that they require did not pass.
    blocked: HashSet<String>,
}

pub fn grade(root: &Group, cases: &[CaseResult], pe_credit: Option<f64>) -> Grading {
    let mut grading = Grading {
        pe_credit,
        blocked: blocked_groups(root, cases),
        ..Grading::default()
    };
    let all: Vec<_> = (0..cases.len()).collect();
    grading.grade_group(root, &all, cases);
    grading
}

/// One of the things that a group is made of.
enum Part<'a> {
    Case(usize),
    Group(&'a Group, Vec<usize>),
}

impl Grading {
    /// `members` are the positions of the cases that lie within the group.
    fn grade_group(&mut self, group: &Group, members: &[usize], cases: &[CaseResult]) -> Grade {
        let mut counted: Vec<Grade> = Vec::new();
        for part in parts(group, members, cases) {
            let has_stopped = group.stops && counted.last().is_some_and(|grade| grade.failed);
            match part {
                Part::Case(position) if has_stopped => self.after_a_stop.push(position),
                Part::Group(inner, members) if has_stopped => {
                    self.after_a_stop.extend(members);
                    self.grades.insert(inner.name.clone(), Grade::default());
                }
                Part::Case(position) => {
                    counted.push(grade_case(group, &cases[position], self.pe_credit))
                }
                Part::Group(inner, members) => {
                    let grade = self.grade_group(inner, &members, cases);
                    if !inner.ignored {
                        counted.push(grade);
                    }
                }
            }
        }
        let mut grade = fold(group, &counted);
        if self.blocked.contains(&group.name) {
            grade.accepted = false;
            grade.score = 0.0;
            grade.share = 0.0;
        }
        self.grades.insert(group.name.clone(), grade);
        grade
    }
}

/// A group's own cases and its inner groups, each in the place where it first appears.
fn parts<'a>(group: &'a Group, members: &[usize], cases: &[CaseResult]) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    let mut places = HashMap::new();
    for &member in members {
        let folder = group_of(&cases[member].name);
        let Some(inner) = group
            .groups
            .iter()
            .find(|inner| is_within(folder, &inner.name))
        else {
            parts.push(Part::Case(member));
            continue;
        };
        let place = *places.entry(&inner.name).or_insert_with(|| {
            parts.push(Part::Group(inner, Vec::new()));
            parts.len() - 1
        });
        if let Part::Group(_, inner_members) = &mut parts[place] {
            inner_members.push(member);
        }
    }
    parts
}

/// The groups whose requirements are not met. Such a group counts as never run, so it blocks the
/// groups within it, and those that require it in turn.
fn blocked_groups(root: &Group, cases: &[CaseResult]) -> HashSet<String> {
    let mut dependents: HashMap<&str, Vec<&Group>> = HashMap::new();
    for group in root.all_groups() {
        for required in &group.requires {
            dependents.entry(required).or_default().push(group);
        }
    }
    let failures = cases.iter().filter(|case| case.verdict != Verdict::Ac);
    let mut not_passed: Vec<&str> = failures.map(|case| case.name.as_str()).collect();
    let mut blocked = HashSet::new();
    while let Some(name) = not_passed.pop() {
        // Each list of dependents is taken only once, so a cycle comes to an end.
        let newly_blocked = with_enclosing(name).filter_map(|name| dependents.remove(name));
        for group in newly_blocked.flatten().flat_map(Group::all_groups) {
            if blocked.insert(group.name.clone()) {
                not_passed.push(&group.name);
            }
        }
    }
    blocked
}

/// A name, and those of the folders that it lies within.
fn with_enclosing(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        (!name.is_empty()).then(|| group_of(name))
    })
}

/// How much of its worth a case earns, from 0 to 1.
pub fn share(case: &CaseResult, pe_credit: Option<f64>) -> f64 {
    match case.verdict {
        Verdict::Ac => 1.0,
        Verdict::Pe => pe_credit.unwrap_or(0.0),
        _ => case.credit.unwrap_or(0.0),
    }
}

fn grade_case(group: &Group, case: &CaseResult, pe_credit: Option<f64>) -> Grade {
    let share = share(case, pe_credit);
    let worth = case.points.unwrap_or(group.case_points);
    let accepted = share > 0.0;
    let score = if accepted {
        share * worth
    } else {
        group.rejected_points
    };
    Grade {
        accepted,
        score,
        share,
        worth,
        failed: !accepted && case.verdict.is_failure(),
    }
}

fn fold(group: &Group, grades: &[Grade]) -> Grade {
    let all_accepted = grades.iter().all(|grade| grade.accepted);
    let accepted = match group.accept {
        Accept::All => all_accepted,
        Accept::Any => all_accepted || grades.iter().any(|grade| grade.accepted),
        Accept::Always => true,
    };
    let failed = match group.accept {
        Accept::All => grades.iter().any(|grade| grade.failed),
        Accept::Any => grades.iter().all(|grade| grade.failed),
        Accept::Always => false,
    };
    let scores = grades.iter().map(|grade| grade.score);
    let shares = || grades.iter().map(|grade| grade.share);
    let least_share = shares().fold(1.0, f64::min);
    let count = grades.len().max(1) as f64;
    let worth = group.max.unwrap_or(0.0);
    let score = match group.fold {
        _ if !accepted => 0.0,
        Fold::Sum => scores.sum(),
        Fold::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Fold::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Fold::Average => scores.sum::<f64>() / count,
        Fold::AllOrNothing => worth * least_share,
        Fold::Product => worth * shares().product::<f64>(),
        Fold::Share => worth * shares().sum::<f64>() / count,
        Fold::Deduction => {
            let lost: f64 = grades
                .iter()
                .map(|grade| grade.worth * (1.0 - grade.share))
                .sum();
            (worth - lost).clamp(0.0, worth)
        }
    };
    let share = if accepted { least_share } else { 0.0 };
    Grade {
        accepted,
        score,
        share,
        worth,
        failed,
    }
}
