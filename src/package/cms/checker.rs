//! A task's checker, which prints a score from 0 to 1 and writes its message to stderr.

use std::path::{Path, PathBuf};

use super::plan::{Plan, ScoreType};
use super::programs::{files_called, is_source};
use super::settings::Task;
use crate::base::digest::hash_float;
use crate::base::files::name_of;
use crate::base::model::{BadReply, Call, Protocol, Reply, Ruling, Source, Tool, Verdict};
use crate::base::paths::{At, shown};
use crate::base::words::{Result, Text, clip, say};
use educe::Educe;

/// Where a checker may be, as a folder and a name.
const PLACES: [(&str, &str); 2] = [("check", "checker"), ("cor", "correttore")];

/// A score that is this far outside 0 to 1 is put down to rounding.
const ROUNDING: f64 = 1e-6;

const OUTPUT: &str = "output";

#[derive(Debug, Educe)]
#[educe(Hash)]
struct Cms {
    /// If set, a case passes with any score above 0 and up to this, and fails with any other.
    #[educe(Hash(method(hash_float)))]
    threshold: Option<f64>,
}

impl Protocol for Cms {
    fn name(&self) -> Option<&'static str> {
        self.threshold.is_none().then_some("cms")
    }

    fn call(&self) -> Call {
        Call {
            arguments: &[Call::INPUT, Call::ANSWER, OUTPUT],
            output_file: Some(OUTPUT),
            folders: &[],
            reply_files: &[],
            file_for_checkers: None,
        }
    }

    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply> {
        if reply.status != 0 {
            return Err(BadReply::Status);
        }
        let line = first_line(&reply.stdout);
        let score = line.parse().ok().filter(|score: &f64| !score.is_nan());
        let score = score.ok_or_else(|| BadReply::Because(say::cms_no_score(clip(line, 40))))?;
        match self.threshold {
            Some(threshold) if 0.0 < score && score <= threshold => Ok(Verdict::Ac.into()),
            Some(_) => Ok(Verdict::Wa.into()),
            None if (-ROUNDING..=1.0 + ROUNDING).contains(&score) => {
                Ok(Ruling::of_share(score.max(0.0)))
            }
            None => Err(BadReply::Because(say::cms_score_outside(clip(line, 40)))),
        }
    }

    /// The lines after the first are for the contest's staff, and so matter only if it failed.
    fn message(&self, reply: &Reply) -> String {
        if reply.status != 0 {
            return reply.stderr.trim().to_owned();
        }
        first_line(&reply.stderr).to_owned()
    }

    fn stock_message(&self, message: &str) -> Option<Text> {
        match message.strip_prefix("translate:")?.trim() {
            "success" => Some(say::cms_output_correct()),
            "partial" => Some(say::cms_output_partial()),
            "wrong" => Some(say::cms_output_wrong()),
            _ => None,
        }
    }

    fn takes_answer_as_saved(&self) -> bool {
        true
    }
}

fn first_line(text: &str) -> &str {
    text.trim_start()
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end()
}

pub fn find(task: &Task, plan: &Plan) -> Result<Option<Tool>> {
    let threshold = task.in_key("score_type_parameters", lowest_threshold(plan))?;
    let Some(path) = program(task.root)? else {
        if threshold.is_some_and(|threshold| threshold < 1.0) {
            return Err(say::cms_threshold_unreachable()).at(&task.file);
        }
        return Ok(None);
    };
    let mut thresholds = plan.subtasks.iter().map(|(_, subtask)| subtask.threshold);
    let protocol: &'static Cms = match plan.score_type {
        ScoreType::Sum | ScoreType::GroupMin | ScoreType::GroupMul => &Cms { threshold: None },
        // A protocol has to outlive its package, and this one is a few bytes.
        ScoreType::GroupThreshold if thresholds.all(|own| own == threshold) => {
            Box::leak(Box::new(Cms { threshold }))
        }
        ScoreType::GroupThreshold => {
            return Err(say::unsupported_feature(say::cms_thresholds_differ())).at(&task.file);
        }
    };
    let source = Source::within(task.root, &path);
    Ok(Some(Tool { source, protocol }))
}

/// A warning for a program that has the name of a checker in the other place.
pub fn misplaced(root: &Path) -> Option<Text> {
    let [(check, checker), (cor, correttore)] = PLACES;
    let mut found = [(check, correttore), (cor, checker)]
        .into_iter()
        .flat_map(|(folder, name)| files_called(&root.join(folder), name).collect::<Vec<_>>());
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
        let mut sources: Vec<_> = files_called(&folder, name)
            .filter(|path| is_source(path))
            .collect();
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
