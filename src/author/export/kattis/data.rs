//! `data/`: the folders of cases, and the settings that make subtasks of them.

use std::collections::HashMap;

use super::folder::{ArgumentsByCase, Folder};
use super::output_validator::OutputValidator;
use super::subtasks::{Points, Subtask};
use super::{Version, input_validator, names, yaml_string};
use crate::author::export::Bundle;
use crate::base::model::{Package, group_of, is_within};
use crate::base::{Result, clip, say};

pub struct DataFolder<'a> {
    sample: Option<Folder<'a>>,
    pub secret: Folder<'a>,
    arguments: ArgumentsByCase<'a>,
    pub output_validator: &'a OutputValidator<'a>,
}

impl<'a> DataFolder<'a> {
    pub fn of(
        package: &'a Package,
        subtasks: Option<Vec<Subtask<'a>>>,
        output_validator: &'a OutputValidator<'a>,
    ) -> Result<Self> {
        let mut arguments = HashMap::new();
        for case in &package.cases {
            let own = input_validator::arguments(package, case)?;
            // The legacy format has one string for them all, which is split at its spaces.
            let is_split = |word: &&String| word.is_empty() || word.contains(char::is_whitespace);
            if let Some(word) = own.iter().find(is_split) {
                return Err(say::kattis_spaced_argument(&case.name, clip(word, 60)));
            }
            arguments.insert(case.name.as_str(), own);
        }

        let cases = package.cases.iter();
        let (samples, secrets): (Vec<_>, Vec<_>) =
            cases.partition(|case| is_within(group_of(&case.name), "sample"));
        let (of_samples, secret) = match subtasks {
            Some(subtasks) => (
                Points::AllOrNothing(0.0),
                Folder::of_subtasks(subtasks, &arguments),
            ),
            // The format demands secret cases, so the samples stand in where there are none.
            None => {
                let cases = if secrets.is_empty() {
                    &samples
                } else {
                    &secrets
                };
                let secret = Folder::of_cases("secret", cases, Points::None, &arguments);
                (Points::None, secret)
            }
        };
        let sample = (!samples.is_empty())
            .then(|| Folder::of_cases("sample", &samples, of_samples, &arguments));
        Ok(Self {
            sample,
            secret,
            arguments,
            output_validator,
        })
    }

    pub fn is_scored(&self) -> bool {
        self.secret.points != Points::None
    }

    pub fn add_to(&self, bundle: &mut Bundle, version: Version) {
        if self.is_scored() {
            let best = self.secret.best_score();
            let settings = format!(
                "on_reject: continue\ngrader_flags: first_error ignore_sample\nrange: 0 {best}\n"
            );
            bundle.add_text("data/testdata.yaml", &settings);
        }
        if version == Version::Bapctools {
            bundle.add_text(
                "data/test_group.yaml",
                &arguments_line("output", &self.output_validator.flags(), version),
            );
        }
        if let Some(sample) = &self.sample {
            self.add_folder(bundle, "data/sample", sample, version);
        }
        self.add_folder(bundle, "data/secret", &self.secret, version);
    }

    fn add_folder(&self, bundle: &mut Bundle, path: &str, folder: &Folder, version: Version) {
        let mut settings = folder.grader_settings();
        if let Some(case) = folder.cases.first()
            && let words @ [_, ..] = &self.arguments[case.name.as_str()][..]
        {
            settings += &arguments_line("input", words, version);
        }
        // DOMjudge refuses a file of settings that is empty.
        if !settings.is_empty() {
            let file = match version {
                Version::Legacy => "testdata.yaml",
                Version::Bapctools => "test_group.yaml",
            };
            bundle.add_text(format!("{path}/{file}"), &settings);
        }

        let own_names = folder.cases.iter().map(|case| last_part(&case.name));
        for (case, name) in folder.cases.iter().zip(names::in_order(own_names)) {
            let stem = format!("{path}/{name}");
            let case = &self.output_validator.rules.exported(case);
            bundle.add_case(case, format!("{stem}.in"), format!("{stem}.ans"));
        }
        let own_names = folder.folders.iter().map(|inner| match inner.name {
            "" => "cases",
            name => name.strip_prefix("secret/").unwrap_or(name),
        });
        for (inner, name) in folder.folders.iter().zip(names::in_order(own_names)) {
            self.add_folder(bundle, &format!("{path}/{name}"), inner, version);
        }
    }
}

/// The setting that gives arguments to the `input` or the `output` validator.
fn arguments_line(side: &str, words: &[String], version: Version) -> String {
    match version {
        Version::Legacy => format!(
            "{side}_validator_flags: {}\n",
            yaml_string(&words.join(" "))
        ),
        Version::Bapctools => {
            let words: Vec<_> = words.iter().map(|word| yaml_string(word)).collect();
            format!("{side}_validator_args: [{}]\n", words.join(", "))
        }
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
