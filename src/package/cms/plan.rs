//! How many cases a task has, and how they earn points.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;

use super::listing::{self, Listing, Subtask, check_case_count, check_points};
use super::settings::Task;
use super::{Dialect, numbering, parameters};
use crate::base::model::{Accept, Fold, Group};
use crate::base::{At, Result, Text, clip, say, shown};

const USUAL_TOTAL: f64 = 100.0;

/// How the scores of a subtask's cases make its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScoreType {
    Sum,
    GroupMin,
    GroupMul,
    GroupThreshold,
}

pub struct Plan {
    pub case_count: usize,
    /// The file in `gen/` that the cases are generated from.
    pub listing_file: Option<PathBuf>,
    pub score_type: ScoreType,
    /// Each subtask that has cases, by the name of its group.
    pub subtasks: Vec<(String, Subtask)>,
    /// The points that the cases share equally if there are no subtasks.
    total: f64,
}

impl Plan {
    pub fn of(task: &Task, warnings: &mut Vec<Text>) -> Result<Self> {
        let settings = &task.settings;
        let listing = listing::read(task.root, task.dialect);
        let score_type = settings.score_type.as_deref().map(ScoreType::named);
        let score_type = score_type.transpose().at(&task.file)?;
        let is_for_task_maker = task.dialect == Dialect::TaskMaker
            || matches!(settings.score_type.as_deref(), Some("sum" | "min"));
        match (score_type, &settings.score_type_parameters) {
            (Some(score_type), Some(parameters))
                if settings.n_input.is_some() || !listing::is_in(task.root) =>
            {
                // CMS does not read the listing then, so a fault in it costs nothing.
                Self::stated(task, score_type, parameters, listing.unwrap_or_default())
            }
            (None, None) => Self::listed(task, None, listing?),
            // task-maker takes its two with no parameters, and CMS none.
            (Some(ScoreType::Sum | ScoreType::GroupMin), None) if is_for_task_maker => {
                Self::listed(task, score_type, listing?)
            }
            _ => {
                warnings.push(say::cms_scoring_ignored(shown(&task.file)));
                Self::listed(task, None, listing?)
            }
        }
    }

    /// The plan that `score_type_parameters` gives. The listing only lends the subtasks' names.
    fn stated(
        task: &Task,
        score_type: ScoreType,
        parameters: &Value,
        listing: Option<Listing>,
    ) -> Result<Self> {
        let case_count = stated_case_count(task)?;
        let mut plan = Self {
            case_count,
            listing_file: listing.as_ref().map(|listing| listing.file.clone()),
            score_type,
            subtasks: Vec::new(),
            total: 0.0,
        };
        let key = "score_type_parameters";
        if let (ScoreType::Sum, Some(each)) = (score_type, parameters.as_f64()) {
            plan.total = task.in_key(key, check_points(each))? * case_count as f64;
            return Ok(plan);
        }
        let mut subtasks = task.in_key(key, parameters::subtasks(parameters, case_count))?;
        let listed = listing.map_or_else(Vec::new, |listing| listing.subtasks);
        if listed.len() == subtasks.len() {
            for (subtask, listed) in subtasks.iter_mut().zip(listed) {
                subtask.name = listed.name;
            }
        }
        plan.subtasks = task.in_key(key, with_group_names(subtasks))?;
        Ok(plan)
    }

    /// The plan that the listing gives. With none, all cases are worth the same.
    fn listed(
        task: &Task,
        score_type: Option<ScoreType>,
        listing: Option<Listing>,
    ) -> Result<Self> {
        let total = task.settings.total_value.unwrap_or(USUAL_TOTAL);
        let total = task.in_key("total_value", check_points(total))?;
        let Some(listing) = listing else {
            return Ok(Self {
                case_count: stated_case_count(task)?,
                listing_file: None,
                score_type: score_type.unwrap_or(ScoreType::Sum),
                subtasks: Vec::new(),
                total,
            });
        };
        if let Some(stated) = task.settings.n_input
            && stated != listing.case_count
        {
            let differs = say::cms_count_differs(stated, listing.case_count, shown(&listing.file));
            return Err(differs).at(&task.file);
        }
        let usual = match listing.subtasks.len() {
            0 => ScoreType::Sum,
            1 if task.dialect == Dialect::TaskMaker && !task.file.ends_with("task.toml") => {
                ScoreType::Sum
            }
            _ => ScoreType::GroupMin,
        };
        Ok(Self {
            case_count: listing.case_count,
            score_type: score_type.unwrap_or(usual),
            subtasks: with_group_names(listing.subtasks).at(&listing.file)?,
            listing_file: Some(listing.file),
            total,
        })
    }

    pub fn scoring(&self) -> Group {
        if self.subtasks.is_empty() {
            return self.group("", self.total);
        }
        let groups = self.subtasks.iter();
        Group::sum_of(
            groups
                .map(|(name, subtask)| self.group(name, subtask.points))
                .collect(),
        )
    }

    fn group(&self, name: &str, points: f64) -> Group {
        let group = Group::all_or_nothing(name, points);
        match self.score_type {
            ScoreType::Sum => Group {
                fold: Fold::Share,
                accept: Accept::Always,
                ..group
            },
            ScoreType::GroupMul => Group {
                fold: Fold::Product,
                ..group
            },
            ScoreType::GroupMin | ScoreType::GroupThreshold => group,
        }
    }
}

impl ScoreType {
    /// The names in small letters are task-maker's.
    fn named(name: &str) -> Result<Self> {
        match name {
            "Sum" | "sum" => Ok(Self::Sum),
            "GroupMin" | "min" => Ok(Self::GroupMin),
            "GroupMul" => Ok(Self::GroupMul),
            "GroupThreshold" => Ok(Self::GroupThreshold),
            _ => Err(say::unknown_value("score_type", clip(name, 40))),
        }
    }
}

fn stated_case_count(task: &Task) -> Result<usize> {
    let count = task
        .settings
        .n_input
        .unwrap_or_else(|| numbering::count_inputs(task.root));
    task.in_key("n_input", check_case_count(count))
}

/// Names the subtasks, from 0 as both tools do, and drops those with neither cases nor points.
fn with_group_names(subtasks: Vec<Subtask>) -> Result<Vec<(String, Subtask)>> {
    let mut named = Vec::new();
    let mut taken = HashSet::new();
    for (number, subtask) in subtasks.into_iter().enumerate() {
        let name = match &subtask.name {
            Some(name) if !name.trim_matches('.').is_empty() => {
                clip(name, 200).replace(['/', '\\'], "-")
            }
            _ => format!("subtask{number}"),
        };
        if !taken.insert(name.clone()) {
            return Err(say::cms_subtask_twice(name));
        }
        if !subtask.cases.is_empty() {
            named.push((name, subtask));
        } else if subtask.points > 0.0 {
            return Err(say::cms_subtask_empty(name));
        }
    }
    Ok(named)
}
