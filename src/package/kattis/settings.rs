//! The settings of a group of cases, or of one case.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::flags;
use super::metadata::{Grading, OldOnReject};
use crate::base::model::CaseOptions;
use crate::base::{Result, clip, say};
use crate::package::yaml::Words;

/// `testdata.yaml` or `test_group.yaml`.
#[derive(Clone, Default, Deserialize)]
pub struct GroupKeys {
    args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    grading: Option<String>,
    static_validation_score: Option<IgnoredAny>,
    pub on_reject: Option<OnReject>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<Words>,
    #[serde(alias = "score")]
    pub max_score: Option<Words>,
    #[serde(alias = "aggregation")]
    pub score_aggregation: Option<Aggregation>,
    #[serde(alias = "require-pass")]
    pub require_pass: Option<Words>,
    /// Where the drafts keep the three keys above.
    pub scoring: Option<Box<GroupKeys>>,
}

/// A case's own `.yaml`.
#[derive(Default, Deserialize)]
pub(super) struct CaseKeys {
    args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
}

impl From<CaseKeys> for GroupKeys {
    fn from(own: CaseKeys) -> Self {
        Self {
            args: own.args,
            input_validator_args: own.input_validator_args,
            output_validator_args: own.output_validator_args,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

impl GroupKeys {
    /// These settings, with the inheritable ones that they leave out taken from `outer`.
    pub(super) fn within(self, outer: &Self) -> Self {
        let outer = outer.clone();
        Self {
            args: self.args.or(outer.args),
            input_validator_args: self.input_validator_args.or(outer.input_validator_args),
            output_validator_args: self.output_validator_args.or(outer.output_validator_args),
            on_reject: self.on_reject.or(outer.on_reject),
            grader_flags: self.grader_flags.or(outer.grader_flags),
            accept_score: self.accept_score.or(outer.accept_score),
            reject_score: self.reject_score.or(outer.reject_score),
            range: self.range.or(outer.range),
            ..self
        }
    }

    /// The old `grading` keys of `problem.yaml` hold for every group, whatever the group says.
    pub(super) fn overruled_by(self, grading: &Grading) -> Self {
        Self {
            accept_score: grading.accept_score.or(self.accept_score),
            reject_score: grading.reject_score.or(self.reject_score),
            range: grading.range.clone().or(self.range),
            on_reject: match grading.on_reject {
                Some(OldOnReject::FirstError) => Some(OnReject::Break),
                Some(OldOnReject::Grade) => Some(OnReject::Continue),
                Some(OldOnReject::WorstError) | None => self.on_reject,
            },
            ..self
        }
    }

    pub(super) fn refuse_unsupported(&self) -> Result<()> {
        if self.static_validation_score.is_some() {
            return Err(say::unsupported_feature(say::static_validator()));
        }
        match self.grading.as_deref() {
            None | Some("default") => Ok(()),
            Some("custom") => Err(say::unsupported_feature(say::custom_grader())),
            Some(other) => Err(say::unknown_value("grading", clip(other, 40))),
        }
    }

    /// Whether the legacy form `{name: …, flags: …}` chooses one of the output validators.
    pub(super) fn names_an_output_validator(&self) -> bool {
        let mut names = self
            .output_validator_args
            .iter()
            .flat_map(|words| words.by_name().into_keys());
        names.any(|name| !name.is_empty())
    }

    /// `common` are the flags of `problem.yaml`, which go to the package's own validator if `custom`.
    /// An input validator gets its `input_validator_args`, and then the `args`.
    pub(super) fn options(&self, common: &[String], custom: bool) -> Result<CaseOptions> {
        let list = |words: &Option<Words>| words.as_ref().map(Words::list).unwrap_or_default();
        let arguments = list(&self.args);
        let flags = [common, &list(&self.output_validator_args)].concat();
        let mut validator_arguments = self
            .input_validator_args
            .clone()
            .unwrap_or_default()
            .by_name();
        if !arguments.is_empty() {
            validator_arguments.entry(String::new()).or_default();
            validator_arguments
                .values_mut()
                .for_each(|own| own.extend(arguments.clone()));
        }
        Ok(CaseOptions {
            comparison: if custom {
                None
            } else {
                Some(flags::comparison(&flags)?)
            },
            checker_arguments: if custom { flags } else { Vec::new() },
            arguments,
            validator_arguments,
            ..CaseOptions::default()
        })
    }
}
