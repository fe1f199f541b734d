//! A task's file of settings: `task.yaml`, or one from which task-maker writes that.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Dialect, listing};
use crate::base::files::{extension_of, name_of};
use crate::base::model::{Limits, NamedFiles, Size};
use crate::base::{At, Result, Text, clip, decode, say, shown};
use crate::package::file_name;
use crate::package::toml_text::TomlText;
use crate::package::yaml::{self, Words};

const TASK_YAML: &str = "task.yaml";

/// The files from which task-maker writes `task.yaml`, in its order of preference.
const TASK_MAKER_FILES: [&str; 2] = ["task.toml", "task.yaml.orig"];

/// task-maker puts this in each file that it writes.
const GENERATED_MARK: &str = "tm-allow-delete";

/// Other tools have a `task.yaml` too. One of these keys or paths tells a task from theirs.
const TELLING_KEYS: [&str; 10] = [
    "time_limit",
    "memory_limit",
    "memlimit",
    "n_input",
    "infile",
    "outfile",
    "nome_breve",
    "output_only",
    "score_type",
    "token_mode",
];
const TELLING_PATHS: [&str; 4] = ["input/input0.txt", "sol", "check/checker", "cor"];

/// The keys that are about the contest, the feedback or the statement, and those that only the
/// refused types of task read.
const HARMLESS_KEYS: [&str; 31] = [
    "controller_memory_limit",
    "controller_process_limit",
    "controller_time_limit",
    "controller_wall_time_limit",
    "difficulty",
    "feedback_level",
    "interactive_concurrent",
    "max_submission_number",
    "max_user_test_number",
    "min_submission_interval",
    "min_user_test_interval",
    "num_processes",
    "output_optional_testcases",
    "public_testcases",
    "risultati",
    "score_mode",
    "score_precision",
    "syllabuslevel",
    "token_gen_initial",
    "token_gen_interval",
    "token_gen_max",
    "token_gen_number",
    "token_gen_time",
    "token_initial",
    "token_max",
    "token_max_number",
    "token_min_interval",
    "token_mode",
    "token_total",
    "user_io",
    "version",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskKeys {
    name: Option<String>,
    pub title: Option<String>,
    pub primary_language: Option<String>,
    #[serde(deserialize_with = "number")]
    time_limit: Option<f64>,
    #[serde(deserialize_with = "number")]
    memory_limit: Option<f64>,
    #[serde(deserialize_with = "empty_if_null")]
    infile: Option<String>,
    #[serde(deserialize_with = "empty_if_null")]
    outfile: Option<String>,
    #[serde(deserialize_with = "number")]
    pub n_input: Option<usize>,
    #[serde(deserialize_with = "number")]
    pub total_value: Option<f64>,
    pub score_type: Option<String>,
    pub score_type_parameters: Option<Value>,
    task_type: Option<String>,
    output_only: Words,
    output_only_testcases: Words,
    // These are older names. Unlike serde's aliases, they may stand beside the newer ones.
    nome_breve: Option<String>,
    nome: Option<String>,
    #[serde(deserialize_with = "number")]
    timeout: Option<f64>,
    #[serde(deserialize_with = "number")]
    memlimit: Option<f64>,
}

fn empty_if_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(value)?.unwrap_or_default()))
}

/// CMS takes a number in quotes too.
fn number<'de, D: Deserializer<'de>, T: FromStr>(value: D) -> Result<Option<T>, D::Error> {
    let text = match Value::deserialize(value)? {
        Value::Null => return Ok(None),
        other => yaml::plain(&other),
    };
    let refusal = |_| D::Error::invalid_value(Unexpected::Str(&text), &"a number");
    text.trim().parse().map(Some).map_err(refusal)
}

pub struct Task<'a> {
    pub root: &'a Path,
    /// The file that the settings come from.
    pub file: PathBuf,
    pub dialect: Dialect,
    /// The name that a solution's file is given.
    pub name: String,
    pub settings: TaskKeys,
}

pub fn is_in(folder: &Path) -> bool {
    let Some((file, _)) = settings_file(folder) else {
        return false;
    };
    let has_telling_key = |text: String| TELLING_KEYS.iter().any(|key| text.contains(key));
    listing::is_in(folder)
        || TELLING_PATHS.iter().any(|path| folder.join(path).exists())
        // A file that cannot be read is left for the reader to report.
        || decode::read_text(&file).map_or(true, has_telling_key)
}

/// A `task.yaml` that task-maker wrote may be stale, so it gives way to the files that it came from.
fn settings_file(root: &Path) -> Option<(PathBuf, Dialect)> {
    let existing = |name| Some(root.join(name)).filter(|path| path.symlink_metadata().is_ok());
    let source = TASK_MAKER_FILES.into_iter().find_map(existing);
    let is_generated =
        |yaml: &Path| decode::read_text(yaml).is_ok_and(|text| text.contains(GENERATED_MARK));
    match (existing(TASK_YAML), source) {
        (Some(yaml), Some(source)) if listing::is_in(root) && is_generated(&yaml) => {
            Some((source, Dialect::TaskMaker))
        }
        (Some(yaml), _) => Some((yaml, Dialect::Cms)),
        (None, Some(source)) => Some((source, Dialect::TaskMaker)),
        (None, None) => Some((file_in_contest(root)?, Dialect::Cms)),
    }
}

/// Old contests keep the settings of the task `NAME` in `NAME.yaml`, beside `contest.yaml`.
fn file_in_contest(root: &Path) -> Option<PathBuf> {
    if !root.join("../contest.yaml").is_file() {
        return None;
    }
    let real = root.canonicalize().ok()?;
    let file = real.with_file_name(format!("{}.yaml", name_of(&real)));
    (file.is_file() && !file.is_symlink()).then_some(file)
}

impl<'a> Task<'a> {
    pub fn read(folder_name: &str, root: &'a Path, warnings: &mut Vec<Text>) -> Result<Self> {
        let (file, dialect) = settings_file(root).ok_or_else(say::not_found).at(root)?;
        let (mut settings, unread): (TaskKeys, _) = if extension_of(&file) == "toml" {
            TomlText(&decode::read_text(&file)?)
                .parse_with_unread()
                .at(&file)?
        } else {
            yaml::read(&file, &[])?
        };
        warnings.extend(unread.warnings(&file, &HARMLESS_KEYS));
        settings.title = settings.title.or(settings.nome.take());
        settings.time_limit = settings.time_limit.or(settings.timeout);
        settings.memory_limit = settings.memory_limit.or(settings.memlimit);
        if settings.title.is_none() && settings.time_limit.is_none() {
            return Err(say::cms_no_settings()).at(&file);
        }
        let name = match dialect {
            Dialect::Cms => settings.name.take().or(settings.nome_breve.take()),
            Dialect::TaskMaker => None,
        };
        let name = name.unwrap_or_else(|| folder_name.to_owned());
        Ok(Self {
            root,
            file,
            dialect,
            name,
            settings,
        })
    }

    /// Says which key of the settings an error is about.
    pub fn in_key<T>(&self, key: &str, result: Result<T>) -> Result<T> {
        result
            .map_err(|what| say::cms_in_key(key, what))
            .at(&self.file)
    }

    /// Refuses the settings of any task in which a solution is not one program, run once a case.
    pub fn refuse_other_types(&self) -> Result<()> {
        let settings = &self.settings;
        let output_only = settings.output_only.list().join(" ");
        let refusal = match output_only.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => say::unsupported_feature(say::cms_output_only()),
            "" | "false" | "no" | "off" | "0" => match settings.task_type.as_deref() {
                _ if !settings.output_only_testcases.list().is_empty() => {
                    say::unsupported_key("output_only_testcases")
                }
                None | Some("Batch" | "batch") => return Ok(()),
                Some(other) => say::unsupported_feature(say::problem_type(clip(other, 40))),
            },
            _ => say::unknown_value("output_only", clip(&output_only, 40)),
        };
        Err(refusal).at(&self.file)
    }

    pub fn limits(&self, warnings: &mut Vec<Text>) -> Result<Limits> {
        let settings = &self.settings;
        let mut limits = Limits::default();
        match settings.time_limit {
            Some(seconds) => limits.time = self.in_key("time_limit", Limits::time(seconds))?,
            None => warnings.push(say::cms_limit_unstated(shown(&self.file), "time_limit")),
        }
        match settings.memory_limit {
            Some(mib) => limits.memory = self.in_key("memory_limit", Size::limit(mib))?,
            None => warnings.push(say::cms_limit_unstated(shown(&self.file), "memory_limit")),
        }
        Ok(limits)
    }

    pub fn named_files(&self) -> Result<NamedFiles> {
        let (usual_input, usual_output) = match self.dialect {
            Dialect::Cms => ("input.txt", "output.txt"),
            Dialect::TaskMaker => ("", ""),
        };
        let input = self.settings.infile.as_deref().unwrap_or(usual_input);
        let output = self.settings.outfile.as_deref().unwrap_or(usual_output);
        if input == output && !input.is_empty() {
            let feature = say::cms_one_file_for_both(clip(input, 60));
            return Err(say::unsupported_feature(feature)).at(&self.file);
        }
        Ok(NamedFiles {
            input: self.in_key("infile", named_file(input))?,
            output: self.in_key("outfile", named_file(output))?,
        })
    }
}

/// The empty name stands for stdin or stdout.
fn named_file(name: &str) -> Result<Option<PathBuf>> {
    (!name.is_empty()).then(|| file_name(name)).transpose()
}
