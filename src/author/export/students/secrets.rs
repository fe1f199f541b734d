//! The files that a kit must not hold, whichever program would bring them in.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use crate::base::model::{Case, Package};
use crate::base::{Result, say, shown};
use crate::package::place_of;

/// A shorter file may equal a secret one by chance.
const SHORTEST_COPY: u64 = 16;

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
        let is_public = |path: &PathBuf| public.iter().any(|own| own == path || is_copy(own, path));
        Self(real.filter(|path| !is_public(path)).collect())
    }

    /// Fails if one of the files of the program called `owner` is a secret, lies within one or is a
    /// copy of one.
    pub fn refuse_among(&self, paths: &[PathBuf], owner: &str) -> Result<()> {
        let mut real_paths = paths.iter().flat_map(|path| path.canonicalize());
        let reveals =
            |path: &Path, secret: &Path| path.starts_with(secret) || is_copy(path, secret);
        match real_paths.find(|path| self.0.iter().any(|secret| reveals(path, secret))) {
            Some(path) => Err(say::kit_would_reveal(owner, shown(&path))),
            None => Ok(()),
        }
    }
}

fn is_copy(one: &Path, other: &Path) -> bool {
    let length = |path: &Path| Some(path.metadata().ok().filter(Metadata::is_file)?.len());
    length(one).is_some_and(|own| own >= SHORTEST_COPY && Some(own) == length(other))
        && fs::read(one).ok() == fs::read(other).ok()
}
