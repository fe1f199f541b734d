//! Reading `submissions.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::entry::{Code, Demand, Entry, Timing};
use crate::base::model::{Case, Example, Package, Scope};
use crate::base::{At, Result, Text, clip, say, shown};
use crate::package::keys::unknown_key;
use crate::package::yaml;

/// The keys that do not bear on judging.
const HARMLESS: [&str; 3] = ["authors", "author", "model_solution"];

/// The file gets at most this many warnings of a kind.
const MOST_WARNINGS: usize = 10;

/// An entry, and the submissions that it is about.
pub struct Stated {
    pub glob: String,
    pub scope: Scope,
    pub entry: Entry,
}

#[derive(Default, Deserialize)]
struct EntryKeys {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<Code>>,
    required: Option<Vec<Code>>,
    score: Option<Score>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "a score, or a list of the lowest and the highest"
)]
enum Score {
    Exactly(f64),
    Between(f64, f64),
}

impl EntryKeys {
    fn demand(&self) -> Result<Demand> {
        Ok(Demand {
            scope: None,
            permitted: self.permitted.clone(),
            required: self.required.clone(),
            score: self.score.map(|score| match score {
                Score::Exactly(score) => (score, score),
                Score::Between(low, high) => (low, high),
            }),
            message: self.message.clone().filter(|message| !message.is_empty()),
            timing: self.timing()?,
        })
    }

    fn timing(&self) -> Result<Option<Timing>> {
        let Some(value) = &self.use_for_time_limit else {
            return Ok(None);
        };
        match yaml::plain(value).to_lowercase().as_str() {
            "true" => Ok(None),
            "false" => Ok(Some(Timing::Unused)),
            "lower" => Ok(Some(Timing::Lower)),
            "upper" => Ok(Some(Timing::Upper)),
            other => Err(say::unknown_value("use_for_time_limit", clip(other, 40))),
        }
    }

    fn unread(&self) -> impl Iterator<Item = (&String, &Value)> {
        let others = self.others.iter();
        others.filter(|(key, _)| !HARMLESS.contains(&key.as_str()))
    }
}

/// Reads the entries, and adds the file's warnings to the package.
pub fn read(path: &Path, package: &mut Package) -> Result<Vec<Stated>> {
    let (file, _): (BTreeMap<String, Option<EntryKeys>>, _) = yaml::read(path, &[])?;
    let mut parser = EntryParser {
        path,
        cases: &package.cases,
        warnings: Vec::new(),
    };
    let mut entries = Vec::new();
    for (key, keys) in file {
        let (glob, scope) = glob(&key).at(path)?;
        let entry = parser.entry(&key, keys.unwrap_or_default()).at(path)?;
        entries.push(Stated { glob, scope, entry });
    }
    let warnings = parser.warnings.into_iter().take(MOST_WARNINGS);
    package.warnings.extend(warnings);
    Ok(entries)
}

/// A warning for each entry that is about no submission.
pub fn unmatched(path: &Path, entries: &[Stated], examples: &[Example]) -> Vec<Text> {
    let labels = || examples.iter().map(|example| &example.source.label);
    entries
        .iter()
        .filter(|stated| !labels().any(|label| stated.scope.holds(label)))
        .take(MOST_WARNINGS)
        .map(|stated| say::matches_no_submission(shown(path), clip(&stated.glob, 60)))
        .collect()
}

struct EntryParser<'a> {
    path: &'a Path,
    cases: &'a [Case],
    warnings: Vec<Text>,
}

impl EntryParser<'_> {
    /// A key that the format does not name is a glob of cases if it holds more keys.
    fn entry(&mut self, name: &str, keys: EntryKeys) -> Result<Entry> {
        let own = keys.demand()?;
        let mut by_group = Vec::new();
        for (key, value) in keys.unread() {
            let name = format!("{name}.{key}");
            if !value.is_object() {
                self.warnings.push(unknown_key(self.path, &name));
                continue;
            }
            let mut demand = self.group_demand(&name, key, value)?;
            if own.timing == Some(Timing::Unused) {
                demand.timing.get_or_insert(Timing::Unused);
            }
            by_group.push(demand);
        }
        Ok(Entry {
            language: keys.language,
            entrypoint: keys.entrypoint,
            own,
            by_group,
        })
    }

    fn group_demand(&mut self, name: &str, key: &str, value: &Value) -> Result<Demand> {
        let (glob, scope) = glob(key)?;
        if !self.cases.iter().any(|case| scope.holds(&case.name)) {
            let warning = say::matches_no_case(shown(self.path), clip(key, 60));
            self.warnings.push(warning);
        }
        let keys = EntryKeys::deserialize(value).map_err(|error| {
            say::bad_yaml(Text::join(
                [Text::verbatim(clip(name, 80)), Text::complaint(error)],
                ": ",
            ))
        })?;
        let mut unread: Vec<_> = keys.unread().map(|(key, _)| key.as_str()).collect();
        unread.extend(keys.language.as_ref().map(|_| "language"));
        unread.extend(keys.entrypoint.as_ref().map(|_| "entrypoint"));
        for key in unread {
            let warning = unknown_key(self.path, &format!("{name}.{key}"));
            self.warnings.push(warning);
        }
        Ok(Demand {
            scope: Some(glob),
            ..keys.demand()?
        })
    }
}

/// A key as a glob. A slash at its end means nothing, and neither do spaces around the
/// alternatives in braces.
fn glob(key: &str) -> Result<(String, Scope)> {
    let mut glob = String::new();
    let mut is_in_braces = false;
    for piece in key.trim_end_matches('/').split_inclusive(['{', ',', '}']) {
        let text = piece.trim_end_matches(['{', ',', '}']);
        let mark = &piece[text.len()..];
        glob += if is_in_braces { text.trim() } else { text };
        glob += mark;
        is_in_braces = mark == "{" || (is_in_braces && mark == ",");
    }
    let scope = Scope::of_glob(&glob).ok_or_else(|| say::bad_package_glob(clip(key, 60)))?;
    Ok((glob, scope))
}
