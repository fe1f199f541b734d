//! How a problem is scored: by the legacy default grader, or else by the aggregation of 2025-09.

use super::data::{Folder, Tree, settings_error, subfolders};
use super::grader::{
    ProblemType, legacy_group, milder_failures, refuse_lenient_grader, uses_legacy_grader,
};
use super::settings::{Aggregation, GroupKeys, OnReject};
use super::{Version, has_output_validator};
use crate::base::model::{Accept, Fold, Group, Package, is_within};
use crate::base::{Result, Text, clip, say, shown};
use crate::package::yaml::Words;

/// The scores of inner groups may exceed their group's maximum by this much rounding error.
const SCORE_TOLERANCE: f64 = 1e-9;

/// Builds the tree of groups. A pass-fail problem gets one only if some group stops at its first
/// rejected case.
pub fn build(tree: &Tree, version: Version, package: &mut Package) -> Result<Option<Group>> {
    if tree.is_empty() {
        return Ok(None);
    }
    let mut settings = tree.values().map(|folder| &folder.settings);
    if !package.terms.scored {
        tree.values().try_for_each(refuse_lenient_grader)?;
        package.terms.milder_failures = milder_failures(tree, ProblemType::PassFail);
        if !settings.any(|settings| settings.on_reject == Some(OnReject::Break)) {
            return Ok(None);
        }
        return legacy_group(tree, "", ProblemType::PassFail).map(Some);
    }
    if version == Version::Legacy || settings.any(uses_legacy_grader) {
        package
            .warnings
            .extend(tree.values().find_map(newer_key_warning));
        package.terms.milder_failures = milder_failures(tree, ProblemType::Scoring);
        return legacy_group(tree, "", ProblemType::Scoring).map(Some);
    }
    let mut groups = Vec::new();
    if tree.contains_key("sample") {
        groups.push(Group {
            ignored: true,
            ..Group::all_or_nothing("sample", 0.0)
        });
    }
    if tree.contains_key("secret") {
        let secret = aggregated_group(tree, "secret", version, Some(100.0))?;
        check_unbounded(tree, &secret, package)?;
        groups.push(secret);
    }
    Ok(Some(Group::sum_of(groups)))
}

/// Warns of a key of 2025-09 in a folder that the legacy grader scores.
fn newer_key_warning(folder: &Folder) -> Option<Text> {
    let settings = scoring_settings(folder);
    let keys = [
        ("max_score", settings.max_score.is_some()),
        ("score_aggregation", settings.score_aggregation.is_some()),
        ("require_pass", settings.require_pass.is_some()),
    ];
    let (key, _) = keys.into_iter().find(|(_, is_stated)| *is_stated)?;
    Some(say::key_of_newer_scoring(shown(folder.file.as_ref()?), key))
}

/// Refuses a group without a maximum that lies in one with a maximum, or that has no validator to
/// score its cases.
fn check_unbounded(tree: &Tree, group: &Group, package: &Package) -> Result<()> {
    if group.max.is_none() && group.groups.is_empty() && !has_output_validator(package) {
        return settings_error(
            &tree[&group.name],
            say::unbounded_needs_validator(&group.name),
        );
    }
    for inner in &group.groups {
        if group.max.is_some() && inner.max.is_none() {
            let message = say::unbounded_within_bounded(&inner.name, &group.name);
            return settings_error(&tree[&inner.name], message);
        }
        check_unbounded(tree, inner, package)?;
    }
    Ok(())
}

/// Returns the settings under `scoring:` if the folder has that key, or else its top-level ones.
fn scoring_settings(folder: &Folder) -> &GroupKeys {
    folder
        .settings
        .scoring
        .as_deref()
        .unwrap_or(&folder.settings)
}

/// What a folder's `max_score` says.
enum MaxScore {
    Unstated,
    Unbounded,
    Points(f64),
}

fn max_score(folder: &Folder) -> Result<MaxScore> {
    let Some(words) = &scoring_settings(folder).max_score else {
        return Ok(MaxScore::Unstated);
    };
    let word = words.list().concat();
    match word.parse::<f64>() {
        Ok(max) if max >= 0.0 && max.is_finite() => Ok(MaxScore::Points(max)),
        _ if word == "unbounded" => Ok(MaxScore::Unbounded),
        _ => settings_error(folder, say::unknown_value("max_score", clip(&word, 40))),
    }
}

/// Builds a group, and those inside it, as version 2025-09 scores them.
fn aggregated_group(
    tree: &Tree,
    name: &str,
    version: Version,
    default_max: Option<f64>,
) -> Result<Group> {
    let folder = &tree[name];
    let max = match max_score(folder)? {
        MaxScore::Unstated => default_max,
        MaxScore::Unbounded => None,
        MaxScore::Points(max) => Some(max),
    };
    let aggregation = aggregation_of(folder, name);
    // Only a folder with settings is a group. The cases of any other belong to the group above it.
    let mut subgroups = subfolders(tree, name);
    subgroups.retain(|subgroup| version == Version::Draft || tree[*subgroup].file.is_some());

    let share = match (aggregation, max) {
        (Aggregation::Sum, Some(max)) => Some(equal_share(tree, name, &subgroups, max)?),
        _ => max,
    };
    let by_parts = |fold| Group {
        name: name.to_owned(),
        fold,
        accept: Accept::Always,
        max,
        case_points: share.unwrap_or(0.0),
        ..Group::default()
    };
    let mut group = match (aggregation, max) {
        (Aggregation::PassFail, None) => {
            return settings_error(folder, say::max_score_needed(name));
        }
        (Aggregation::PassFail, Some(max)) => Group::all_or_nothing(name, max),
        (Aggregation::Sum, _) => by_parts(Fold::Sum),
        (Aggregation::Min, _) => by_parts(Fold::Min),
    };
    group.requires = required_groups(tree, folder)?;

    let subgroups_inherit = version == Version::Draft || aggregation == Aggregation::PassFail;
    let subgroup_max = if subgroups_inherit { share } else { None };
    for subgroup in subgroups {
        group
            .groups
            .push(aggregated_group(tree, subgroup, version, subgroup_max)?);
    }
    Ok(group)
}

fn aggregation_of(folder: &Folder, name: &str) -> Aggregation {
    match scoring_settings(folder).score_aggregation {
        Some(stated) => stated,
        None if name == "secret" => Aggregation::Sum,
        None => Aggregation::PassFail,
    }
}

/// Divides the points that no subgroup claims among the group's own cases and the subgroups that
/// state no `max_score`.
fn equal_share(tree: &Tree, name: &str, subgroups: &[&str], max: f64) -> Result<f64> {
    let is_own = |folder: &str| {
        is_within(folder, name) && !subgroups.iter().any(|subgroup| is_within(folder, subgroup))
    };
    let own_folders = tree.iter().filter(|(folder, _)| is_own(folder));
    let mut sharers: usize = own_folders.map(|(_, folder)| folder.cases).sum();
    let mut claimed = 0.0;
    for subgroup in subgroups {
        match max_score(&tree[*subgroup])? {
            MaxScore::Unstated => sharers += 1,
            MaxScore::Unbounded => {}
            MaxScore::Points(points) => claimed += points,
        }
    }
    if claimed > max + SCORE_TOLERANCE {
        return settings_error(&tree[name], say::groups_exceed_max(name, claimed));
    }
    Ok((max - claimed).max(0.0) / sharers.max(1) as f64)
}

/// Returns the groups that the folder's `require_pass` names, and refuses any that does not exist.
fn required_groups(tree: &Tree, folder: &Folder) -> Result<Vec<String>> {
    let stated = scoring_settings(folder).require_pass.as_ref();
    let required = stated.map(Words::list).unwrap_or_default();
    for name in &required {
        if name != "sample" && !tree.contains_key(name) {
            return settings_error(folder, say::unknown_value("require_pass", clip(name, 60)));
        }
    }
    Ok(required)
}
