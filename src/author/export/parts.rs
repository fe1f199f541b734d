//! What several targets take from a problem alike.

use std::path::{Path, PathBuf};

use crate::base::blob::Blob;
use crate::base::model::{Package, Size, Source};
use crate::base::{Result, say};
use crate::build::{Purpose, Staged};
use crate::judge::Judge;

pub fn title_of(package: &Package) -> &str {
    let title = package.description.title.as_deref();
    title
        .filter(|title| !title.trim().is_empty())
        .unwrap_or(&package.name)
}

/// The limit on output, which other judges need as one figure for all the cases.
pub fn output_limit(package: &Package) -> Size {
    let answers = package.cases.iter().flat_map(|case| &case.answer);
    let longest = answers.flat_map(Blob::open).map(|blob| blob.len()).max();
    package.terms.limits.output_for(longest.unwrap_or(0))
}

/// The sources and the data of a tool, each at its path below `top`.
pub fn files_below<'a>(
    top: &'a Path,
    staged: &'a Staged,
) -> impl Iterator<Item = (PathBuf, &'a Blob)> {
    let sources = staged
        .files
        .iter()
        .map(|(path, blob)| (top.join(path), blob));
    let data = staged.data.iter();
    sources.chain(data.map(|(path, blob)| (top.join(&staged.folder).join(path), blob)))
}

/// The files of a checker or an interactor, which an export cannot do without.
pub fn stage(source: &Source, package: &Package, judge: &Judge) -> Result<Staged> {
    let staged = judge.toolbox(package).stage(source, Purpose::Tool)?;
    staged.ok_or_else(|| say::foreign_language(&source.label))
}
