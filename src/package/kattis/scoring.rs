//! The legacy default grader and the aggregation of 2025-09, as trees of groups.

use std::path::Path;

use super::Version;
use super::data::{Aggregation, Folder, OnReject, Settings, Tree};
use super::yaml::Words;
use crate::model::{Accept, Fold, Group, case_order, group_of, is_within};
use crate::words::{At, Result, Text, clip, say};

pub fn build(tree: &Tree, version: Version, scored: bool) -> Result<Option<Group>> {
    let any = |test: fn(&Settings) -> bool| tree.values().any(|folder| test(&folder.settings));
    let graded =
        any(|own| own.grader_flags.is_some() || own.accept_score.is_some() || own.range.is_some());
    if tree.is_empty() || !scored && !any(|own| own.on_reject == Some(OnReject::Break)) {
        return Ok(None);
    }
    if !scored || graded || version == Version::Legacy {
        return graded_group(tree, "", scored).map(Some);
    }
    let mut groups = Vec::new();
    if tree.contains_key("sample") {
        groups.push(Group {
            ignored: true,
            ..Group::all_or_nothing("sample", 0.0)
        });
    }
    if tree.contains_key("secret") {
        groups.push(aggregated_group(tree, "secret", version, Some(100.0))?);
    }
    Ok(Some(Group::sum_of(groups)))
}

fn inner_names<'a>(tree: &'a Tree, outer: &str) -> Vec<&'a str> {
    let mut names: Vec<_> = tree
        .keys()
        .map(String::as_str)
        .filter(|name| !name.is_empty() && group_of(name) == outer)
        .collect();
    names.sort_by(|a, b| case_order(a, b));
    names
}

fn fault<T>(folder: &Folder, what: Text) -> Result<T> {
    Err(what).at(folder.file.as_deref().unwrap_or(Path::new("data")))
}

fn graded_group(tree: &Tree, name: &str, scored: bool) -> Result<Group> {
    let folder = &tree[name];
    let settings = &folder.settings;
    let mut group = Group {
        name: name.to_owned(),
        case_points: settings.accept_score.unwrap_or(1.0),
        rejected_points: settings.reject_score.unwrap_or(0.0),
        stops: settings
            .on_reject
            .map_or(scored, |policy| policy == OnReject::Break),
        ..Group::default()
    };
    if let Some(range) = settings.range.as_ref().map(Words::list) {
        match range
            .iter()
            .map(|end| end.parse::<f64>())
            .collect::<Vec<_>>()[..]
        {
            [Ok(low), Ok(high)] if low <= high => group.max = high.is_finite().then_some(high),
            _ => {
                return fault(
                    folder,
                    say::unknown_value("range", clip(&range.join(" "), 40)),
                );
            }
        }
    }
    let flags = settings.grader_flags.clone().unwrap_or_default();
    for flag in flags.list() {
        match flag.as_str() {
            "sum" => group.fold = Fold::Sum,
            "avg" => group.fold = Fold::Average,
            "min" => group.fold = Fold::Min,
            "max" => group.fold = Fold::Max,
            "worst_error" | "first_error" => group.accept = Accept::All,
            "always_accept" => group.accept = Accept::Always,
            "accept_if_any_accepted" | "ignore_sample" => {}
            _ => return fault(folder, say::unknown_value("grader_flags", clip(&flag, 40))),
        }
    }
    if flags.has("accept_if_any_accepted") && group.accept == Accept::All {
        group.accept = Accept::Any;
    }
    for inner in inner_names(tree, name) {
        let ignored = inner == "sample" && flags.has("ignore_sample");
        group.groups.push(Group {
            ignored,
            ..graded_group(tree, inner, scored)?
        });
    }
    Ok(group)
}

fn scoring_keys(folder: &Folder) -> &Settings {
    folder
        .settings
        .scoring
        .as_deref()
        .unwrap_or(&folder.settings)
}

/// The best score that a folder states; `Some(None)` is `unbounded`.
fn stated_max(folder: &Folder) -> Result<Option<Option<f64>>> {
    let Some(word) = scoring_keys(folder)
        .max_score
        .as_ref()
        .map(|words| words.list().concat())
    else {
        return Ok(None);
    };
    match word.parse::<f64>() {
        Ok(max) if max >= 0.0 && max.is_finite() => Ok(Some(Some(max))),
        _ if word == "unbounded" => Ok(Some(None)),
        _ => fault(folder, say::unknown_value("max_score", clip(&word, 40))),
    }
}

fn aggregated_group(
    tree: &Tree,
    name: &str,
    version: Version,
    usual_max: Option<f64>,
) -> Result<Group> {
    let folder = &tree[name];
    let keys = scoring_keys(folder);
    let max = stated_max(folder)?.unwrap_or(usual_max);
    let usual = if name == "secret" {
        Aggregation::Sum
    } else {
        Aggregation::PassFail
    };
    let aggregation = keys.score_aggregation.unwrap_or(usual);

    // Only a folder with settings is a group; the cases of any other belong to the group above.
    let mut inner = inner_names(tree, name);
    inner.retain(|inner| version == Version::Draft || tree[*inner].file.is_some());
    let is_own =
        |other: &str| is_within(other, name) && !inner.iter().any(|inner| is_within(other, inner));
    let cases: usize = tree
        .iter()
        .filter(|(other, _)| is_own(other))
        .map(|(_, folder)| folder.cases)
        .sum();

    // What no inner group claims is shared by the rest, and by the cases.
    let claims = inner
        .iter()
        .map(|inner| stated_max(&tree[*inner]))
        .collect::<Result<Vec<_>>>()?;
    let claimed: f64 = claims.iter().filter_map(|claim| claim.flatten()).sum();
    let sharers = cases + claims.iter().filter(|claim| claim.is_none()).count();
    let share = match aggregation {
        Aggregation::Sum => max.map(|max| (max - claimed).max(0.0) / sharers.max(1) as f64),
        Aggregation::Min | Aggregation::PassFail => max,
    };
    if aggregation == Aggregation::Sum && max.is_some_and(|max| claimed > max + 1e-9) {
        return fault(folder, say::groups_exceed_max(name, claimed));
    }
    let mut group = match (aggregation, max) {
        (Aggregation::PassFail, None) => return fault(folder, say::max_score_needed(name)),
        (Aggregation::PassFail, Some(max)) => Group::all_or_nothing(name, max),
        _ => Group {
            name: name.to_owned(),
            fold: if aggregation == Aggregation::Min {
                Fold::Min
            } else {
                Fold::Sum
            },
            accept: Accept::Always,
            max,
            case_points: share.unwrap_or(0.0),
            ..Group::default()
        },
    };
    group.requires = keys
        .require_pass
        .as_ref()
        .map(Words::list)
        .unwrap_or_default();
    if let Some(unknown) = group
        .requires
        .iter()
        .find(|other| !tree.contains_key(*other) && *other != "sample")
    {
        return fault(
            folder,
            say::unknown_value("require_pass", clip(unknown, 60)),
        );
    }
    let inherited =
        share.filter(|_| version == Version::Draft || aggregation == Aggregation::PassFail);
    for inner in inner {
        group
            .groups
            .push(aggregated_group(tree, inner, version, inherited)?);
    }
    Ok(group)
}
