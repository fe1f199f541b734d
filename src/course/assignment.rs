//! An assignment's file: its problems, and how their marks make a total.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chrono::{FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};
use serde::Deserialize;
use toml::Spanned;
use toml::value::{Datetime, Offset};

use super::dates;
use super::feedback::Disclosure;
use super::gradebook::{Weighting, adjustments, check_scale, check_weights};
use super::sitting::{Counts, Scoreboard, Sitting};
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
    opens: Option<Spanned<Datetime>>,
    closes: Option<Spanned<Datetime>>,
    #[serde(default)]
    counts: Counts,
    #[serde(default)]
    reveal: Disclosure,
    scoreboard: Option<Spanned<Scoreboard>>,
    freeze: Option<Spanned<Datetime>>,
    /// Each problem reads this for itself.
    #[serde(rename = "settings")]
    _settings: Option<toml::Table>,
}

pub struct Assignment {
    /// They have the assignment's settings.
    pub packages: Vec<Package>,
    pub weighting: Weighting,
    pub sitting: Sitting,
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
        let due = time_of("due", &keys.due, file)?;
        let beside =
            |name: &String| PathBuf::from_iter(folder.join(name.replace('\\', "/")).components());
        Ok(Self {
            packages: Vec::new(),
            sitting: sitting(keys, file)?,
            weighting: Weighting {
                weights: keys.weights.clone().map(Spanned::into_inner),
                scale: file.figure(&keys.scale, |scale| check_scale(scale, "scale"))?,
            },
            rules: MarkingRules {
                is_of_server: false,
                title: keys.title.clone(),
                files: vec![path.to_owned()],
                roster: keys.roster.as_ref().map(beside),
                due: due.map(dates::written),
                late_penalty: file.figure(&keys.late_penalty, share)?,
                adjustments: Vec::new(),
            },
            adjustments: keys.adjustments.as_ref().map(beside),
        })
    }

    /// Problems with no file to say more of them.
    pub fn of_packages(packages: Vec<Package>) -> Self {
        Self {
            packages,
            weighting: Weighting::default(),
            sitting: Sitting::default(),
            rules: MarkingRules::default(),
            adjustments: None,
        }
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

fn sitting(keys: &AssignmentKeys, file: &TomlText) -> Result<Sitting> {
    let sitting = Sitting {
        opens: time_of("opens", &keys.opens, file)?,
        closes: time_of("closes", &keys.closes, file)?,
        counts: keys.counts,
        reveal: keys.reveal,
        scoreboard: keys.scoreboard.as_ref().map(|it| *it.get_ref()),
        freeze: time_of("freeze", &keys.freeze, file)?,
    };
    let in_order = [
        ("opens", sitting.opens),
        ("freeze", sitting.freeze),
        ("closes", sitting.closes),
    ];
    let stated = Vec::from_iter(
        in_order
            .into_iter()
            .filter_map(|(key, time)| Some((key, time?))),
    );
    if let Some(pair) = stated.windows(2).find(|pair| pair[0].1 > pair[1].1) {
        return Err(say::times_out_of_order(pair[1].0, pair[0].0));
    }
    match (&keys.scoreboard, &keys.freeze) {
        (None, Some(freeze)) => {
            Err(file.at_line_of(freeze, say::key_needs_key("freeze", "scoreboard")))
        }
        (Some(board), _) if *board.get_ref() == Scoreboard::Icpc && keys.opens.is_none() => {
            Err(file.at_line_of(board, say::key_needs_key("scoreboard = \"icpc\"", "opens")))
        }
        _ => Ok(sitting),
    }
}

/// A date with no time opens at its start, and is otherwise its end.
fn time_of(
    key: &str,
    value: &Option<Spanned<Datetime>>,
    file: &TomlText,
) -> Result<Option<NaiveDateTime>> {
    let usual = if key == "opens" {
        Some(NaiveTime::MIN)
    } else {
        NaiveTime::from_hms_opt(23, 59, 59)
    };
    let read = |time: &Datetime| local_time(time, usual).ok_or_else(|| say::bad_time(key));
    value
        .as_ref()
        .map(|value| file.check(value, read))
        .transpose()
}

fn local_time(stated: &Datetime, usual: Option<NaiveTime>) -> Option<NaiveDateTime> {
    let date = stated.date?;
    let date = NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?;
    let time = date.and_time(stated.time.map_or(usual, |time| {
        NaiveTime::from_hms_opt(
            time.hour.into(),
            time.minute.into(),
            time.second.unwrap_or(0).into(),
        )
    })?);
    let minutes: i32 = match stated.offset {
        None => return Some(time),
        Some(Offset::Z) => 0,
        Some(Offset::Custom { minutes }) => minutes.into(),
    };
    let zoned = FixedOffset::east_opt(60 * minutes)?
        .from_local_datetime(&time)
        .single()?;
    Some(zoned.with_timezone(&Local).naive_local())
}
