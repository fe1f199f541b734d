//! The files that a kit must not hold, whichever program would bring them in.

use std::path::{Path, PathBuf};

use crate::base::model::{Case, Package};
use crate::base::{Result, say, shown};
use crate::package::place_of;

/// The real paths of the hidden cases' files, and of the solutions and generators.
pub struct Secrets(Vec<PathBuf>);

impl Secrets {
    pub fn of(package: &Package, samples: &[&Case]) -> Self {
        let is_hidden = |case: &&Case| !samples.iter().any(|sample| sample.name == case.name);
        let hidden = package.cases.iter().filter(is_hidden);
        // A hidden case may be a link to a sample, as in a subtask that repeats it.
        let of_samples = samples.iter().flat_map(|case| case.paths());
        let public = Vec::from_iter(of_samples.flat_map(Path::canonicalize));

        let examples = package.examples.iter().map(|example| &example.source);
        let generators = package.plan.generated.iter().map(|case| &case.generator);
        let tools = &package.tools;
        let sources = (examples.chain(&tools.reference)).chain(generators.chain(&tools.generator));
        let paths = hidden
            .flat_map(Case::paths)
            .chain(sources.filter_map(place_of));
        let real = paths.flat_map(Path::canonicalize);
        Self(real.filter(|path| !public.contains(path)).collect())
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
