//! A problem in the package format of Kattis, DOMjudge and BAPCtools.

mod case_rules;
mod data;
mod folder;
mod input_validator;
mod latex;
mod metadata;

mod output_validator;
mod refusals;
mod solution_files;
mod statements;
mod submissions;
mod subtasks;
mod tool_folder;

use super::{Bundle, names};
use crate::base::model::{Limits, Package, TimeLimit};
use crate::base::{At, Result, say};
use crate::judge::Judge;
use data::DataFolder;
use output_validator::OutputValidator;

/// No version of the format is read by both problemtools and BAPCtools, so there are two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// The one that DOMjudge, Kattis and problemtools all read in full.
    Legacy,
    /// 2025-09, as far as BAPCtools reads it, which is without scoring.
    Bapctools,
}

pub fn export(package: &Package, version: Version, judge: &Judge) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    refusals::check(package, &mut bundle.warnings).at(package.name.as_ref())?;
    // The package's own warnings are told once by the command, and not again by the judge.
    let mut package = Package {
        warnings: Vec::new(),
        ..package.clone()
    };
    package.terms.limits = settled_limits(&package, judge)?;
    package.terms.time_limit = TimeLimit::Stated;
    let package = &package;

    let mut subtasks = subtasks::of(package, &mut bundle.warnings);
    if version == Version::Bapctools && subtasks.take().is_some() {
        bundle.warnings.push(say::kattis_bapctools_has_no_points());
    }
    if subtasks.is_some() {
        bundle.warnings.push(say::kattis_points_on_domjudge());
    }
    let output_validator = OutputValidator::of(package, version, judge, &mut bundle.warnings)?;
    let data = DataFolder::of(package, subtasks, &output_validator).at(package.name.as_ref())?;

    data.add_to(&mut bundle, version);
    output_validator.add_to(&mut bundle);
    input_validator::add(&mut bundle, package, version, judge)?;
    let titles = statements::add(&mut bundle, package, version)?;
    submissions::add(&mut bundle, package, &data, judge)?;
    let keys = match version {
        Version::Legacy => metadata::legacy_keys(package, &data),
        Version::Bapctools => metadata::current_keys(package, &titles),
    };
    metadata::add(&mut bundle, package, version, keys);
    Ok(bundle)
}

/// An export always states its time limit, so one that is derived is measured here.
fn settled_limits(package: &Package, judge: &Judge) -> Result<Limits> {
    match package.terms.time_limit {
        TimeLimit::Stated => Ok(package.terms.limits),
        TimeLimit::Derived { .. } => Ok(judge.prepare(package.clone())?.package.terms.limits),
    }
}

/// Text as a YAML string, whatever it holds. JSON's strings are YAML's too.
fn yaml_string(text: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    serde_json::Value::from(text.replace(is_break, " ")).to_string()
}
