//! The files `input/inputN.txt` and `output/outputN.txt`, as the cases of each subtask.

use std::collections::HashSet;
use std::path::Path;

use super::numbering::{codename, input_path, output_path};
use super::plan::Plan;
use super::settings::Task;
use super::{Dialect, examples, listing};
use crate::base::files::{children, name_of};
use crate::base::model::{Case, Content};
use crate::base::{At, Result, Text, say, shown};

const TASK_MAKER: &str = "task-maker-rust";

/// A case that is in several subtasks is a case of each. One that is in none is in no group.
pub fn read(task: &Task, plan: &Plan, warnings: &mut Vec<Text>) -> Result<Vec<Case>> {
    check_files(task, plan)?;
    warnings.extend(unused_input(task.root, plan.case_count));
    let case = |name: String, number: usize| {
        let file = |path: String| Content::File(task.root.join(path));
        Case::new(
            name,
            file(input_path(number)),
            Some(file(output_path(number))),
        )
    };
    let mut cases = Vec::new();
    let mut grouped = HashSet::new();
    for (group, subtask) in &plan.subtasks {
        for &number in &subtask.cases {
            cases.push(case(format!("{group}/{}", codename(number)), number));
            grouped.insert(number);
        }
    }
    let others = (0..plan.case_count).filter(|number| !grouped.contains(number));
    cases.extend(others.map(|number| case(codename(number), number)));
    Ok(cases)
}

/// Refuses a task that lacks the file of any case, and says how to come by it.
fn check_files(task: &Task, plan: &Plan) -> Result<()> {
    let first_missing = |path_of: fn(usize) -> String| {
        (0..plan.case_count)
            .map(path_of)
            .find(|path| !task.root.join(path).exists())
    };
    let missing_input = first_missing(input_path);
    if plan.case_count == 0 || (plan.listing_file.is_none() && !task.root.join("input").is_dir()) {
        return Err(say::cms_no_cases()).at(&task.file);
    }
    // Even with no listing, task-maker writes the outputs with the official solution.
    let lacks_only_outputs = missing_input.is_none();
    let Some(missing) = missing_input.or_else(|| first_missing(output_path)) else {
        return Ok(());
    };
    let (file, advice) = match &plan.listing_file {
        Some(file) if task.dialect == Dialect::Cms && listing::is_for_cms_make(file) => (
            file,
            say::not_generated(TASK_MAKER).then(say::cms_or_cms_make()),
        ),
        Some(file) => (file, say::not_generated(TASK_MAKER)),
        None if lacks_only_outputs && examples::has_official(task.root) => {
            (&task.file, say::not_generated(TASK_MAKER))
        }
        None => (&task.file, say::cms_case_missing()),
    };
    Err(say::cms_file_missing(missing).then(advice)).at(file)
}

/// A warning of the first input whose number is past the task's cases.
fn unused_input(root: &Path, case_count: usize) -> Option<Text> {
    let number_of = |path: &Path| -> Option<usize> {
        name_of(path)
            .strip_prefix("input")?
            .strip_suffix(".txt")?
            .parse()
            .ok()
    };
    let mut inputs = children(&root.join("input")).into_iter();
    let unused = inputs.find(|path| number_of(path) >= Some(case_count))?;
    Some(say::cms_input_unused(shown(&unused), case_count))
}
