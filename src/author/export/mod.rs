//! A problem as a package for another judge, or as a kit for students.

mod boca;
mod bundle;
mod comparison;
mod kattis;
mod markdown;
mod names;
mod parts;
mod protocol;
mod soundness;
mod students;

pub use bundle::Bundle;

use crate::base::model::Package;
use crate::base::{Locale, Result};
use crate::judge::Judge;
use parts::{files_below, output_limit, stage, title_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The package format of Kattis and DOMjudge
    Kattis,
    /// The newer version of that format which BAPCtools reads, with no points
    Bapctools,
    /// BOCA's package
    Boca,
    /// The statement, samples and settings, with no hidden case and no solution
    Students,
}

/// Fails, and names the setting, where the target would judge the problem in another way.
pub fn export(package: &Package, target: Target, judge: &Judge, locale: Locale) -> Result<Bundle> {
    soundness::check(package, judge)?;
    let mut bundle = match target {
        Target::Students => students::export(package, judge),
        Target::Kattis => kattis::export(package, kattis::Version::Legacy, judge),
        Target::Bapctools => kattis::export(package, kattis::Version::Bapctools, judge),
        Target::Boca => boca::export(package, judge, locale),
    }?;
    bundle.warnings.extend(soundness::warnings(package, judge)?);
    Ok(bundle)
}

/// One kit for an assignment: a folder for each problem, and a file called `name` that lists them.
pub fn kit_of_all(
    name: &str,
    title: Option<&str>,
    packages: &[Package],
    judge: &Judge,
) -> Result<Bundle> {
    let mut kit = Bundle::default();
    let mut keys = toml::Table::from_iter(title.map(|title| ("title".into(), title.into())));
    for package in packages {
        kit.add_within(
            &package.name,
            export(package, Target::Students, judge, Locale::default())?,
        );
    }
    let folders = Vec::from_iter(packages.iter().map(|package| format!("./{}", package.name)));
    keys.insert("problems".into(), folders.into());
    kit.add_text(name, &keys.to_string());
    Ok(kit)
}
