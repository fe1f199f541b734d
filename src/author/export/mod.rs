//! A problem as a package for another judge, or as a kit for students.

mod boca;
mod bundle;
mod comparison;
mod kattis;
mod markdown;
mod names;
mod protocol;
mod soundness;
mod students;

pub use bundle::Bundle;

use std::path::{Path, PathBuf};

use crate::base::blob::Blob;
use crate::base::model::{Package, Size};
use crate::base::words::{Locale, Result};
use crate::build::Staged;
use crate::judge::Judge;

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

fn title_of(package: &Package) -> &str {
    let title = package.description.title.as_deref();
    title
        .filter(|title| !title.trim().is_empty())
        .unwrap_or(&package.name)
}

/// The limit on output, which other judges need as one figure for all the cases.
fn output_limit(package: &Package) -> Size {
    let answers = package.cases.iter().flat_map(|case| &case.answer);
    let longest = answers.flat_map(Blob::open).map(|blob| blob.len()).max();
    package.terms.limits.output_for(longest.unwrap_or(0))
}

/// The sources and the data of a tool, each at its path below `top`.
fn files_below<'a>(top: &'a Path, staged: &'a Staged) -> impl Iterator<Item = (PathBuf, &'a Blob)> {
    let sources = staged
        .files
        .iter()
        .map(|(path, blob)| (top.join(path), blob));
    let data = staged.data.iter();
    sources.chain(data.map(|(path, blob)| (top.join(&staged.folder).join(path), blob)))
}
