//! The example solutions that `--solution` chooses.

use std::path::Path;

use globset::Glob;

use crate::base::model::{Example, Package};
use crate::base::{Result, say, some_names};

/// A glob may match an example's whole label, or any part of it from one slash to another, so
/// `wrong_answer`, `*.py` and `accepted/a.c` all work. So does the path of its file.
pub fn chooses(pattern: &str, example: &Example) -> bool {
    let glob = Glob::new(pattern.trim_end_matches('/')).map(|glob| glob.compile_matcher());
    let parts = Vec::from_iter(example.source.label.split('/'));
    let mut stretches = (1..=parts.len())
        .flat_map(|length| parts.windows(length))
        .map(|it| it.join("/"));
    let real = |path: &Path| path.canonicalize().ok();
    stretches.any(|it| it == pattern || glob.as_ref().is_ok_and(|glob| glob.is_match(&it)))
        || example
            .source
            .path()
            .and_then(real)
            .is_some_and(|own| real(pattern.as_ref()) == Some(own))
}

/// Fails if one of the patterns chooses nothing.
pub fn check<'a>(patterns: &[String], packages: impl Iterator<Item = &'a Package>) -> Result<()> {
    let examples = Vec::from_iter(packages.flat_map(|package| &package.examples));
    match patterns
        .iter()
        .find(|pattern| !examples.iter().any(|it| chooses(pattern, it)))
    {
        Some(pattern) => {
            let labels = Vec::from_iter(examples.iter().map(|it| &it.source.label));
            Err(say::no_solution_matches(pattern, some_names(&labels, 8)))
        }
        None => Ok(()),
    }
}
