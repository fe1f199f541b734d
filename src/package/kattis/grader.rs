//! The legacy default grader, as a tree of groups.

use super::data::{Folder, Tree, settings_error, subfolders};
use super::settings::{GroupKeys, OnReject};
use crate::base::model::{Accept, Fold, Group, Verdict};
use crate::base::{Result, clip, say};
use crate::package::yaml::Words;

#[derive(Clone, Copy, PartialEq)]
pub enum ProblemType {
    PassFail,
    Scoring,
}

pub fn uses_legacy_grader(settings: &GroupKeys) -> bool {
    settings.grader_flags.is_some() || settings.accept_score.is_some() || settings.range.is_some()
}

/// A pass-fail problem is accepted only if all its cases are, which some grader flags would change.
pub fn refuse_lenient_grader(folder: &Folder) -> Result<()> {
    let flags = folder.settings.grader_flags.clone().unwrap_or_default();
    let lenient = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
    match lenient.iter().find(|flag| flags.has(flag)) {
        Some(flag) => settings_error(folder, say::flag_needs_scoring(flag)),
        None => Ok(()),
    }
}

/// The order in which the grader's default, `worst_error`, ranks failures, if it is to choose among
/// them. A pass-fail problem that stops at a failure has only the one.
pub fn milder_failures(tree: &Tree, problem_type: ProblemType) -> Vec<Verdict> {
    let mut flags = tree
        .values()
        .filter_map(|folder| folder.settings.grader_flags.as_ref());
    let mut with_cases = tree.values().filter(|folder| folder.cases > 0);
    let goes_on = with_cases.all(|folder| folder.settings.on_reject == Some(OnReject::Continue));
    if flags.any(|flags| flags.has("first_error"))
        || (problem_type == ProblemType::PassFail && !goes_on)
    {
        return Vec::new();
    }
    vec![
        Verdict::Pe,
        Verdict::Wa,
        Verdict::Ole,
        Verdict::Tle,
        Verdict::Mle,
    ]
}

/// Builds a group, and those inside it, as the legacy default grader scores them.
pub fn legacy_group(tree: &Tree, name: &str, problem_type: ProblemType) -> Result<Group> {
    let folder = &tree[name];
    let settings = &folder.settings;
    let points = |key: &str, stated: Option<f64>, usual: f64| match stated.unwrap_or(usual) {
        points if points.is_finite() => Ok(points),
        other => settings_error(folder, say::unknown_value(key, other)),
    };
    let mut group = Group {
        name: name.to_owned(),
        case_points: points("accept_score", settings.accept_score, 1.0)?,
        rejected_points: points("reject_score", settings.reject_score, 0.0)?,
        stops: match settings.on_reject {
            Some(policy) => policy == OnReject::Break,
            None => problem_type == ProblemType::Scoring,
        },
        max: range_max(folder)?,
        ..Group::default()
    };
    let flags = settings.grader_flags.clone().unwrap_or_default();
    apply_grader_flags(&mut group, &flags, folder)?;
    for subfolder in subfolders(tree, name) {
        let mut subgroup = legacy_group(tree, subfolder, problem_type)?;
        subgroup.ignored = subfolder == "sample" && flags.has("ignore_sample");
        group.groups.push(subgroup);
    }
    Ok(group)
}

/// Returns the upper end of the folder's `range`, if that is stated and finite.
fn range_max(folder: &Folder) -> Result<Option<f64>> {
    let Some(range) = folder.settings.range.as_ref().map(Words::list) else {
        return Ok(None);
    };
    let ends: Vec<_> = range.iter().map(|end| end.parse::<f64>()).collect();
    match ends[..] {
        [Ok(low), Ok(high)] if low <= high => Ok(high.is_finite().then_some(high)),
        _ => settings_error(
            folder,
            say::unknown_value("range", clip(&range.join(" "), 40)),
        ),
    }
}

fn apply_grader_flags(group: &mut Group, flags: &Words, folder: &Folder) -> Result<()> {
    for flag in flags.list() {
        match flag.as_str() {
            "sum" => group.fold = Fold::Sum,
            "avg" => group.fold = Fold::Average,
            "min" => group.fold = Fold::Min,
            "max" => group.fold = Fold::Max,
            "worst_error" | "no_errors" | "first_error" => group.accept = Accept::All,
            "always_accept" => group.accept = Accept::Always,
            "accept_if_any_accepted" | "ignore_sample" => {}
            _ => {
                return settings_error(folder, say::unknown_value("grader_flags", clip(&flag, 40)));
            }
        }
    }
    if flags.has("accept_if_any_accepted") && group.accept == Accept::All {
        group.accept = Accept::Any;
    }
    Ok(())
}
