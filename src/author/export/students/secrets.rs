//! The files that a kit must not hold, whichever program would bring them in.

use std::path::{Path, PathBuf};

use crate::base::model::{Case, Content, Package};
use crate::base::{Result, say, shown};
use crate::package::place_of;

/// The real paths of the hidden cases' files, and of the solutions and generators.
pub struct Secrets(Vec<PathBuf>);

impl Secrets {
    pub fn of(package: &Package, samples: &[&Case]) -> Self {
        let is_hidden = |case: &&Case| !samples.iter().any(|sample| sample.name == case.name);
        let hidden = package.cases.iter().filter(is_hidden);
        let contents = hidden.flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
        let case_files = contents.flatten().filter_map(Content::path);

        let examples = package.examples.iter().map(|example| &example.source);
        let generators = package.plan.generated.iter().map(|case| &case.generator);
        let sources = examples.chain(&package.tools.reference).chain(generators);
        let paths = case_files.chain(sources.filter_map(place_of));
        Self(paths.flat_map(Path::canonicalize).collect())
    }

    /// Fails if one of the files of the program called `owner` is a secret, or lies within one.
    pub fn refuse_among(&self, paths: &[PathBuf], owner: &str) -> Result<()> {
        let mut real_paths = paths.iter().flat_map(|path| path.canonicalize());
        match real_paths.find(|path| self.0.iter().any(|secret| path.starts_with(secret))) {
            Some(path) => Err(say::kit_would_reveal(owner, shown(&path))),
            None => Ok(()),
        }
    }
}
