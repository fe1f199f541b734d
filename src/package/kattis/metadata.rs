//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::limits::StatedLimits;
use super::{METADATA, Version};
use crate::base::{At, Result, Text, clip, say, shown};
use crate::package::yaml::{self, Words, plain};
use crate::source::language::Languages;

/// The keys of the format and of BAPCtools that do not bear on judging.
const HARMLESS_KEYS: &[&str] = &[
    "ans_is_output",
    "author",
    "comment",
    "credits",
    "embargo_until",
    "keywords",
    "license",
    "rights_owner",
    "source",
    "source_url",
    "uuid",
    "verified",
    "version",
    "grading.custom_scoring",
    "grading.show_test_data_groups",
    "scoring.show_test_data_groups",
    "limits.generator_time",
    "limits.validation_passes",
    "limits.visualizer_time",
];

/// The keys that bear on judging.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Words,
    name: Value,
    pub limits: Option<StatedLimits>,
    validation: Words,
    pub validator_flags: Words,
    #[serde(alias = "scoring")]
    pub grading: Option<Grading>,
    languages: Words,
    allow_file_writing: Value,
    constants: Option<BTreeMap<String, Value>>,
}

/// All but `objective` are older than the legacy format, which moved them to `testdata.yaml`.
#[derive(Clone, Default, Deserialize)]
pub struct Grading {
    objective: Option<Objective>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<Words>,
    pub on_reject: Option<OldOnReject>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Objective {
    Min,
    Max,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OldOnReject {
    FirstError,
    WorstError,
    Grade,
}

impl Metadata {
    /// Reads the file, which may be missing, and refuses a problem that juiz cannot judge.
    pub fn read(root: &Path, warnings: &mut Vec<Text>) -> Result<(Self, Version)> {
        let path = root.join(METADATA);
        let (metadata, unread) = yaml::read::<Self>(&path, &[])?;
        let version = metadata.version().at(&path)?;
        if let Some(feature) = metadata.unsupported_feature(root) {
            return Err(say::unsupported_feature(feature)).at(&path);
        }
        metadata.check_words().at(&path)?;
        warnings.extend(unread.warnings(&path, HARMLESS_KEYS));
        let writing = (metadata.allow_file_writing == false).then_some("allow_file_writing");
        let limits = metadata.limits.unwrap_or_default();
        let unenforced = writing.into_iter().chain(limits.unenforced_keys());
        warnings.extend(unenforced.map(|key| say::key_not_enforced(shown(&path), key)));
        Ok((metadata, version))
    }

    fn version(&self) -> Result<Version> {
        match self.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Ok(Version::Legacy),
            Some("2023-07-draft" | "2023-07" | "2025-09-draft" | "draft") => Ok(Version::Draft),
            Some("2025-09") => Ok(Version::Current),
            Some(other) => Err(say::unknown_format_version(clip(other, 40))),
        }
    }

    /// Whether `type` or `validation` has a word; early drafts write `validation: {word: true}`.
    pub fn says(&self, word: &str) -> bool {
        let is_set = self
            .validation
            .by_name()
            .remove(word)
            .is_some_and(|own| own == ["true"]);
        is_set || self.kind.has(word) || self.validation.has(word)
    }

    fn unsupported_feature(&self, root: &Path) -> Option<Text> {
        let objective = self.grading.as_ref().and_then(|grading| grading.objective);
        if self.says("multi-pass") || self.says("multipass") {
            Some(say::several_passes())
        } else if let Some(kind) = other_than(&["pass-fail", "scoring", "interactive"], &self.kind)
        {
            Some(say::problem_type(kind))
        } else if objective == Some(Objective::Min) {
            Some(say::lowest_score_wins())
        } else if root.join("static_validator").exists() {
            Some(say::static_validator())
        } else {
            None
        }
    }

    fn check_words(&self) -> Result<()> {
        if self.kind.has("pass-fail") && self.kind.has("scoring") {
            return Err(say::unknown_value("type", "pass-fail scoring"));
        }
        let known = ["default", "custom", "interactive", "score", "true", "false"];
        match other_than(&known, &self.validation) {
            Some(word) => Err(say::unknown_value("validation", word)),
            None => Ok(()),
        }
    }

    /// juiz's names for the only languages that solutions may be in. With none, they may be in any.
    pub fn allowed_languages(&self) -> Result<Vec<String>> {
        if self.languages.has("all") || self.languages.list().is_empty() {
            return Ok(Vec::new());
        }
        let without_library = |code: &String| match code.as_str() {
            "cgmp" => "c".to_owned(),
            "cppgmp" => "cpp".to_owned(),
            "javaalgs4" => "java".to_owned(),
            other => super::language(other),
        };
        let mut names: Vec<_> = self.languages.list().iter().map(without_library).collect();
        let languages = Languages::load()?;
        let is_known = |name: &String| languages.named(name).is_ok_and(|own| own.name == *name);
        // With none that juiz has, the judge names them.
        if names.iter().any(is_known) {
            names.retain(is_known);
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    pub fn title(&self) -> Option<String> {
        let any = self
            .name
            .as_object()
            .and_then(|names| names.values().next());
        let name = self
            .name
            .get("en")
            .or(self.name.get("pt"))
            .or(any)
            .unwrap_or(&self.name);
        (!name.is_null()).then(|| plain(name))
    }

    pub fn constants(&self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        for (name, value) in self.constants.iter().flatten() {
            let main = value.get("value").unwrap_or(value);
            constants.push((format!("{{{{{name}}}}}"), plain(main)));
            let scalar = serde_json::Map::from_iter([("value".to_owned(), main.clone())]);
            for (variant, value) in value.as_object().unwrap_or(&scalar) {
                constants.push((format!("{{{{{name}.{variant}}}}}"), plain(value)));
            }
        }
        constants
    }
}

/// The first of the words that is not `known`, as a message shows it.
fn other_than(known: &[&str], words: &Words) -> Option<String> {
    let mut words = words.list().into_iter();
    let other = words.find(|word| !known.contains(&word.as_str()))?;
    Some(clip(&other, 40))
}
