//! A problem's scoring as a list of subtasks, which is the shape that judges show.

use crate::base::model::{Accept, Case, Fold, Group, Package, group_of, is_within};
use crate::base::{Text, say};

pub struct Subtask<'a> {
    pub name: &'a str,
    pub cases: Vec<&'a Case>,
    pub points: Points,
    /// The other cases that must pass for it to earn anything.
    pub required: Vec<&'a Case>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    /// The folder only passes or fails.
    None,
    /// It earns what its subtasks do.
    SumOfSubtasks,
    /// These are earned if every case passes.
    AllOrNothing(f64),
    /// These are earned by each case that passes.
    PerCase(f64),
}

/// The subtasks in the order of their cases, or `None` for a problem that is exported as pass-fail.
pub fn of<'a>(package: &'a Package, warnings: &mut Vec<Text>) -> Option<Vec<Subtask<'a>>> {
    let terms = &package.terms;
    if !terms.milder_failures.is_empty() {
        warnings.push(say::kattis_first_failure_decides());
    }
    if terms.course.pe_credit > 0.0 {
        warnings.push(say::kattis_loses_key("pe_credit"));
    }
    let Some(stated) = terms.scoring.as_ref().filter(|_| terms.scored) else {
        if terms.course.partial_credit {
            warnings.push(say::kattis_loses_key("partial_credit"));
        }
        return None;
    };
    let mut root = stated.clone();
    if terms.course.partial_credit {
        root = root.with_partial_credit();
    }
    let cases: Vec<_> = package.cases.iter().collect();
    let Some(mut subtasks) = split(&root, &cases) else {
        warnings.push(say::kattis_loses_scoring());
        return None;
    };
    // A sample that is worth nothing needs no copy among the secret cases.
    subtasks.retain(|subtask| {
        let is_worthless = matches!(
            subtask.points,
            Points::AllOrNothing(0.0) | Points::PerCase(0.0)
        );
        !(is_worthless && is_within(subtask.name, "sample"))
    });
    for subtask in &mut subtasks {
        subtask.required = required_cases(&root, subtask, &cases);
    }
    subtasks.sort_by_cached_key(|subtask| {
        let first = &subtask.cases[0].name;
        cases.iter().position(|case| case.name == *first)
    });
    (!subtasks.is_empty()).then_some(subtasks)
}

/// The subtasks of a group, or `None` if its score is not a sum of subtasks.
fn split<'a>(group: &Group, cases: &[&'a Case]) -> Option<Vec<Subtask<'a>>> {
    let Some(first) = cases.first() else {
        return Some(Vec::new());
    };
    // The group's name, borrowed from a case so that it outlives the group.
    let name = first.name.get(..group.name.len())?;
    let whole = |points| Some(vec![subtask(name, cases.to_vec(), points)]);
    if group.ignored {
        return whole(Points::AllOrNothing(0.0));
    }
    if group.rejected_points != 0.0 {
        return None;
    }
    let is_leaf = group.groups.is_empty();
    let worths = || cases.iter().map(|case| worth(group, case));
    match group.fold {
        Fold::AllOrNothing | Fold::Product => whole(Points::AllOrNothing(group.max?)),
        Fold::Min if is_leaf => whole(Points::AllOrNothing(worths().reduce(f64::min)?)),
        Fold::Sum if is_leaf && group.accept == Accept::All => {
            whole(Points::AllOrNothing(worths().sum()))
        }
        Fold::Share if is_leaf => whole(Points::PerCase(group.max? / cases.len() as f64)),
        Fold::Sum => split_sum(group, cases),
        _ => None,
    }
}

fn split_sum<'a>(group: &Group, cases: &[&'a Case]) -> Option<Vec<Subtask<'a>>> {
    let mut subtasks = Vec::new();
    let mut own = cases.to_vec();
    for inner in &group.groups {
        let is_member = |case: &mut &Case| is_within(group_of(&case.name), &inner.name);
        let members: Vec<_> = own.extract_if(.., is_member).collect();
        subtasks.extend(split(inner, &members)?);
    }
    // Where one part's failure costs the others their points, they are no subtasks.
    let parts = own.len() + group.groups.iter().filter(|inner| !inner.ignored).count();
    if parts > 1 && (group.accept == Accept::All || group.stops) {
        return None;
    }
    let are_alike = |a: &&Case, b: &&Case| {
        group_of(&a.name) == group_of(&b.name) && worth(group, a) == worth(group, b)
    };
    for alike in own.chunk_by(are_alike) {
        let points = match worth(group, alike[0]) {
            0.0 => Points::AllOrNothing(0.0),
            each => Points::PerCase(each),
        };
        subtasks.push(subtask(group_of(&alike[0].name), alike.to_vec(), points));
    }
    Some(subtasks)
}

fn worth(group: &Group, case: &Case) -> f64 {
    case.options().points.unwrap_or(group.case_points)
}

fn subtask<'a>(name: &'a str, cases: Vec<&'a Case>, points: Points) -> Subtask<'a> {
    Subtask {
        name,
        cases,
        points,
        required: Vec::new(),
    }
}

/// The cases of the groups that a subtask requires, and of those that they require in turn.
fn required_cases<'a>(root: &Group, subtask: &Subtask, cases: &[&'a Case]) -> Vec<&'a Case> {
    let enclosing = root.path_to(&subtask.cases[0].name);
    let mut pending: Vec<_> = enclosing.flat_map(|group| &group.requires).collect();
    let mut required: Vec<&str> = Vec::new();
    while let Some(name) = pending.pop() {
        if required.contains(&name.as_str()) {
            continue;
        }
        required.push(name);
        let is_related =
            |group: &&Group| is_within(name, &group.name) || is_within(&group.name, name);
        let related = root.all_groups().filter(is_related);
        pending.extend(related.flat_map(|group| &group.requires));
    }
    let is_required = |case: &&Case| required.iter().any(|name| is_within(&case.name, name));
    cases.iter().copied().filter(is_required).collect()
}
