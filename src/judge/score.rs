//! From the results of cases to what each scoring group earns.

use std::collections::HashMap;

use crate::model::{Accept, CaseResult, Fold, Group, Verdict, group_of, is_within};

/// What a scoring group, or one case, came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grade {
    pub accepted: bool,
    pub score: f64,
    /// Whether it is known to be rejected, rather than unfinished.
    failed: bool,
}

#[derive(Default)]
pub struct Grading {
    /// The grade of each group, by its name.
    pub grades: HashMap<String, Grade>,
    /// The positions of the cases that do not count, because their group had stopped.
    pub after_a_stop: Vec<usize>,
}

pub fn grade(root: &Group, cases: &[CaseResult]) -> Grading {
    let mut grading = Grading::default();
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
                Part::Case(position) => counted.push(grade_case(group, &cases[position])),
                Part::Group(inner, members) => {
                    let grade = self.grade_group(inner, &members, cases);
                    if !inner.ignored {
                        counted.push(grade);
                    }
                }
            }
        }
        let mut grade = fold(group, &counted);
        if !group
            .requires
            .iter()
            .all(|required| all_passed(required, cases))
        {
            grade.accepted = false;
            grade.score = 0.0;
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

fn all_passed(group: &str, cases: &[CaseResult]) -> bool {
    let mut within = cases.iter().filter(|case| is_within(&case.name, group));
    within.all(|case| case.verdict == Verdict::Ac)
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
    let score = match group.fold {
        _ if !accepted => 0.0,
        Fold::Sum => scores.sum(),
        Fold::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Fold::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Fold::Average => scores.sum::<f64>() / grades.len().max(1) as f64,
        Fold::AllOrNothing if all_accepted => group.max.unwrap_or(0.0),
        Fold::AllOrNothing => 0.0,
    };
    Grade {
        accepted,
        score,
        failed,
    }
}
