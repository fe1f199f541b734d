//! An assignment's file: its problems, and how their marks make a total.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chrono::{FixedOffset, Local, NaiveDate, TimeZone};
use serde::Deserialize;
use toml::Spanned;
use toml::value::{Datetime, Offset};

use super::dates;
use super::gradebook::{Weighting, adjustments, check_scale, check_weights};
use crate::base::archive;
use crate::base::files::{Scratch, children, folder_of};
use crate::base::model::{MarkingRules, Package};
use crate::base::{At, Result, decode, say};
use crate::package::{Modules, TomlText, Workspace, apply_defaults, is_assignment, share};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentKeys {
    title: Option<String>,
    problems: Option<Spanned<Vec<Spanned<String>>>>,
    weights: Option<Spanned<Vec<f64>>>,
    scale: Option<Spanned<f64>>,
    roster: Option<String>,
    adjustments: Option<String>,
    due: Option<Spanned<Datetime>>,
    late_penalty: Option<Spanned<f64>>,
    /// Each problem reads this for itself.
    #[serde(rename = "settings")]
    _settings: Option<toml::Table>,
}

pub struct Assignment {
    /// They have the assignment's settings.
    pub packages: Vec<Package>,
    pub weighting: Weighting,
    /// These lack the adjustments, which only marking needs.
    rules: MarkingRules,
    adjustments: Option<PathBuf>,
}

/// Unpacks a zip that is the kit of an assignment, and returns the assignment's file.
pub fn in_kit(zip: &Path, scratch: &Scratch) -> Result<Option<PathBuf>> {
    let is_kit = archive::is_zip(zip)
        && archive::holds_name(zip, |name| is_assignment(name.as_ref()))
        && archive::holds_name(zip, |name| name == "problem.toml");
    if !is_kit {
        return Ok(None);
    }
    let folder = crate::package::Staging::new(scratch).unpack(zip)?;
    let at_top = children(&folder);
    let is_one_problem = at_top.iter().any(|path| path.ends_with("problem.toml"));
    Ok((at_top.into_iter()).find(|path| !is_one_problem && is_assignment(path)))
}

impl Assignment {
    pub fn read(path: &Path, modules: &Modules, scratch: &Scratch) -> Result<Self> {
        let text = decode::read_text(path)?;
        let file = TomlText(&text);
        let keys: AssignmentKeys = file.parse().at(path)?;
        let mut assignment = Self::of(&keys, &file, path).at(path)?;
        let workspace = Workspace::seen_from(folder_of(path).canonicalize().at(path)?, modules)?;
        let mut names = HashSet::new();
        for word in keys.problems.iter().flat_map(Spanned::get_ref) {
            let open = |word: &String| {
                let package = workspace.open_from(folder_of(path), word, scratch)?;
                match names.insert(package.name.clone()) {
                    true => Ok(package),
                    false => Err(say::assignment_repeats(&package.name)),
                }
            };
            let mut package = file.check(word, open).at(path)?;
            apply_defaults(&text, folder_of(path), modules, &mut package).at(path)?;
            assignment.packages.push(package);
        }
        Ok(assignment)
    }

    fn of(keys: &AssignmentKeys, file: &TomlText, path: &Path) -> Result<Self> {
        let folder = folder_of(path);
        let count = keys
            .problems
            .as_ref()
            .map_or(0, |list| list.get_ref().len());
        if count == 0 {
            return Err(say::assignment_needs_problems());
        }
        if let Some(weights) = &keys.weights {
            file.check(weights, |weights| check_weights(weights, count, "weights"))?;
        }
        if let (Some(penalty), None) = (&keys.late_penalty, &keys.due) {
            return Err(file.at_line_of(penalty, say::penalty_needs_due()));
        }
        let due = keys
            .due
            .as_ref()
            .map(|due| file.check(due, |due| local_time(due).ok_or_else(say::bad_due)));
        let beside =
            |name: &String| PathBuf::from_iter(folder.join(name.replace('\\', "/")).components());
        Ok(Self {
            packages: Vec::new(),
            weighting: Weighting {
                weights: keys.weights.clone().map(Spanned::into_inner),
                scale: file.figure(&keys.scale, |scale| check_scale(scale, "scale"))?,
            },
            rules: MarkingRules {
                title: keys.title.clone(),
                files: vec![path.to_owned()],
                roster: keys.roster.as_ref().map(beside),
                due: due.transpose()?,
                late_penalty: file.figure(&keys.late_penalty, share)?,
                adjustments: Vec::new(),
            },
            adjustments: keys.adjustments.as_ref().map(beside),
        })
    }

    pub fn title(&self) -> Option<&str> {
        self.rules.title.as_deref()
    }

    pub fn rules(&self) -> Result<MarkingRules> {
        let mut rules = self.rules.clone();
        if let Some(path) = &self.adjustments {
            let problems = Vec::from_iter(self.packages.iter().map(|one| one.name.as_str()));
            rules.files.push(path.clone());
            rules.adjustments = adjustments::read(path, &problems)?;
        }
        Ok(rules)
    }
}

/// A date with no time is due at its end.
fn local_time(due: &Datetime) -> Option<String> {
    let date = due.date?;
    let date = NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?;
    let time = match due.time {
        Some(time) => date.and_hms_opt(
            time.hour.into(),
            time.minute.into(),
            time.second.unwrap_or(0).into(),
        )?,
        None => date.and_hms_opt(23, 59, 59)?,
    };
    let minutes: i32 = match due.offset {
        None => return Some(dates::written(time)),
        Some(Offset::Z) => 0,
        Some(Offset::Custom { minutes }) => minutes.into(),
    };
    let stated = FixedOffset::east_opt(60 * minutes)?
        .from_local_datetime(&time)
        .single()?;
    Some(dates::written(stated.with_timezone(&Local).naive_local()))
}
