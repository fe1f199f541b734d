//! A task's checker, which prints a score from 0 to 1 and writes its message to stderr.

use std::path::{Path, PathBuf};

use super::plan::{Plan, ScoreType};
use super::settings::Task;
use super::sources::{files_called, is_source};
use crate::base::files::name_of;
use crate::base::model::{Protocol, Source, Tool};
use crate::base::{At, Result, Text, clip, say, shown};
use crate::package::protocols::CMS;

/// Where a checker may be, as a folder and a name.
const PLACES: [(&str, &str); 2] = [("check", "checker"), ("cor", "correttore")];

pub fn find(task: &Task, plan: &Plan) -> Result<Option<Tool>> {
    let threshold = task.in_key("score_type_parameters", lowest_threshold(plan))?;
    let Some(path) = program(task.root)? else {
        if threshold.is_some_and(|threshold| threshold < 1.0) {
            return Err(say::cms_threshold_unreachable()).at(&task.file);
        }
        return Ok(None);
    };
    let mut thresholds = plan.subtasks.iter().map(|(_, subtask)| subtask.threshold);
    if threshold.is_some() && thresholds.any(|own| own != threshold) {
        return Err(say::unsupported_feature(say::cms_thresholds_differ())).at(&task.file);
    }
    let protocol = Protocol { threshold, ..CMS };
    let source = Source::within(task.root, &path);
    Ok(Some(Tool { source, protocol }))
}

/// A warning for a program that has the name of a checker in the other place.
pub fn misplaced(root: &Path) -> Option<Text> {
    let [(check, checker), (cor, correttore)] = PLACES;
    let mut found = [(check, correttore), (cor, checker)]
        .into_iter()
        .flat_map(|(folder, name)| files_called(&root.join(folder), name));
    Some(say::cms_checker_misplaced(shown(&found.next()?)))
}

fn lowest_threshold(plan: &Plan) -> Result<Option<f64>> {
    if plan.score_type != ScoreType::GroupThreshold {
        return Ok(None);
    }
    let thresholds = plan.subtasks.iter().map(|(_, subtask)| subtask.threshold);
    let thresholds: Option<Vec<_>> = thresholds.collect();
    let thresholds = thresholds.ok_or_else(say::cms_threshold_missing)?;
    Ok(thresholds.into_iter().reduce(f64::min))
}

/// CMS runs the file with no extension. Where that is a binary, which may be for another machine,
/// its source is taken instead.
fn program(root: &Path) -> Result<Option<PathBuf>> {
    for (folder, name) in PLACES {
        let folder = root.join(folder);
        let bare = folder.join(name);
        let mut sources = files_called(&folder, name);
        sources.retain(|path| is_source(path));
        if sources.contains(&bare) || (sources.len() != 1 && bare.is_file()) {
            return Ok(Some(bare));
        }
        if sources.len() > 1 {
            let names: Vec<_> = sources.iter().map(|path| name_of(path)).collect();
            return Err(say::cms_several_checkers(clip(&names.join(", "), 200))).at(&folder);
        }
        if let Some(source) = sources.pop() {
            return Ok(Some(source));
        }
    }
    Ok(None)
}
