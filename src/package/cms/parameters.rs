//! The subtasks that `score_type_parameters` states.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use serde_json::Value;

use super::listing::{Subtask, check_case_count, check_points, check_subtask_count};
use super::numbering::codename;
use crate::base::{Result, clip, say};

/// The number of each case by its name. CMS takes cases in this order, so 1000 comes before 101.
type Codenames = BTreeMap<String, usize>;

/// A compiled regular expression may take this many bytes.
const LARGEST_PATTERN: usize = 1 << 20;

pub fn subtasks(parameters: &Value, case_count: usize) -> Result<Vec<Subtask>> {
    let entries = parameters.as_array().filter(|entries| !entries.is_empty());
    let entries = entries.ok_or_else(say::cms_bad_parameters)?;
    check_subtask_count(entries.len())?;
    let codenames: Codenames = (0..case_count).map(|case| (codename(case), case)).collect();
    let mut uncounted = codenames.values().copied();
    let first_choice = field(&entries[0], 1, "testcases");
    let mut subtasks = Vec::new();
    let mut total = 0;
    for entry in entries {
        let choice = field(entry, 1, "testcases");
        if discriminant(choice) != discriminant(first_choice) {
            return Err(say::cms_bad_parameters());
        }
        let cases: BTreeSet<_> = match choice {
            Value::String(pattern) => matching(pattern, &codenames)?,
            Value::Array(names) => named(names, &codenames)?,
            count => {
                let count = count.as_u64().ok_or_else(say::cms_bad_parameters)?;
                uncounted.by_ref().take(count as usize).collect()
            }
        };
        total = check_case_count(total + cases.len())?;
        let points = field(entry, 0, "max_score").as_f64();
        subtasks.push(Subtask {
            name: None,
            points: check_points(points.ok_or_else(say::cms_bad_parameters)?)?,
            cases,
            threshold: field(entry, 2, "threshold").as_f64(),
        });
    }
    Ok(subtasks)
}

/// A subtask is either a list or a map. A field that it lacks is null.
fn field<'a>(entry: &'a Value, position: usize, key: &str) -> &'a Value {
    if entry.is_array() {
        &entry[position]
    } else {
        &entry[key]
    }
}

/// The cases whose names start with a match, as with Python's `re.match`.
fn matching(pattern: &str, codenames: &Codenames) -> Result<BTreeSet<usize>> {
    let regex = Regex::builder()
        .syntax(
            regex_automata::util::syntax::Config::new()
                .unicode(false)
                .utf8(false),
        )
        .configure(Regex::config().nfa_size_limit(Some(LARGEST_PATTERN)))
        .build(pattern)
        .map_err(|error| {
            let why = match error.size_limit() {
                Some(_) => say::pattern_too_large(),
                None => say::cms_pattern_syntax(),
            };
            say::bad_pattern(clip(pattern, 60), why)
        })?;
    let fits = |name: &str| regex.is_match(Input::new(name).anchored(Anchored::Yes));
    let cases = codenames.iter().filter(|(name, _)| fits(name));
    Ok(cases.map(|(_, case)| *case).collect())
}

fn named(names: &[Value], codenames: &Codenames) -> Result<BTreeSet<usize>> {
    let case_called = |name: &Value| {
        let name = match name {
            Value::String(name) => name.clone(),
            // YAML reads a name with no quotes as a number.
            number => format!("{:0>3}", number.to_string()),
        };
        let case = codenames.get(&name).copied();
        case.ok_or_else(|| say::cms_unknown_case(clip(&name, 40)))
    };
    names.iter().map(case_called).collect()
}
