//! task-maker's `gen/gen.toml`. Any key that is not read here is a constant for the generators.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{CaseSets, check_points};
use crate::base::{At, Result, Text, clip, decode, say};
use crate::package::toml_text::TomlText;

type Tables = BTreeMap<Spanned<String>, Table>;

#[derive(Deserialize)]
struct GenToml {
    samples: Samples,
    #[serde(default)]
    group: Tables,
    subtask: Tables,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a count, or { num = COUNT }")]
enum Samples {
    Count(usize),
    Detailed {
        num: usize,
        group_name: Option<String>,
    },
}

/// A group or a subtask.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    score: Option<f64>,
    repeat: Option<usize>,
    include: Vec<String>,
    copy: Vec<IgnoredAny>,
    testcases: Vec<toml::Value>,
}

/// How a case is generated when it is written as a table, and not as a generator's arguments alone.
#[derive(Default, Deserialize)]
struct Testcase {
    repeat: Option<usize>,
    group_name: Option<String>,
}

pub(super) fn read(file: &Path) -> Result<CaseSets> {
    let listed = TomlText(&decode::read_text(file)?).parse().at(file)?;
    number_cases(&listed).at(file)
}

/// The samples come first, then the groups and then the subtasks, each in the file's order.
fn number_cases(listed: &GenToml) -> Result<CaseSets> {
    let mut listing = CaseSets::default();
    let (count, name) = match &listed.samples {
        Samples::Count(count) => (*count, None),
        Samples::Detailed { num, group_name } => (*num, group_name.as_deref()),
    };
    let samples = set_called(name.unwrap_or("samples"), &mut listing)?;
    listing.add_cases(count, &[samples])?;
    for (name, group) in in_file_order(&listed.group) {
        add_table(name, group, &mut listing)?;
    }
    for (name, subtask) in in_file_order(&listed.subtask) {
        let position = add_table(name, subtask, &mut listing)?;
        let no_score = || say::element_missing(format!("subtask.{}.score", clip(name, 60)));
        let points = check_points(subtask.score.ok_or_else(no_score)?)?;
        listing.subtasks.push((position, points));
    }
    Ok(listing)
}

fn in_file_order(tables: &Tables) -> impl Iterator<Item = (&str, &Table)> {
    let mut tables: Vec<_> = tables.iter().collect();
    tables.sort_by_key(|(name, _)| name.span().start);
    tables
        .into_iter()
        .map(|(name, table)| (name.get_ref().as_str(), table))
}

/// Adds a table's cases to the set of its name, and returns that set's position.
fn add_table(name: &str, table: &Table, listing: &mut CaseSets) -> Result<usize> {
    let own = set_called(name, listing)?;
    listing.sets[own]
        .includes
        .extend(table.include.iter().cloned());
    listing.add_cases(table.copy.len(), &[own])?;
    for testcase in &table.testcases {
        let mut options = Testcase::default();
        if testcase.is_table() {
            let read = Testcase::deserialize(testcase.clone());
            options = read
                .map_err(|error| say::cms_bad_toml(Text::complaint(clip(error.message(), 300))))?;
        }
        let mut sets = vec![own];
        if let Some(name) = &options.group_name {
            sets.push(set_called(name, listing)?);
        }
        listing.add_cases(options.repeat.or(table.repeat).unwrap_or(1), &sets)?;
    }
    Ok(own)
}

fn set_called(name: &str, listing: &mut CaseSets) -> Result<usize> {
    match listing
        .sets
        .iter()
        .position(|set| set.name.as_deref() == Some(name))
    {
        Some(position) => Ok(position),
        None => listing.add_set(Some(name.to_owned())),
    }
}
