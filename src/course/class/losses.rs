//! The entries of a class's zips that could not be unpacked, found by where they belong.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::base::archive::Loss;

#[derive(Default)]
pub struct Losses {
    by_path: BTreeMap<PathBuf, Loss>,
    strays: HashSet<PathBuf>,
}

impl Losses {
    pub fn extend(&mut self, losses: Vec<Loss>) {
        for loss in losses {
            self.strays.extend(loss.stray.clone());
            self.by_path.entry(loss.path.clone()).or_insert(loss);
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Loss> {
        self.by_path.get(path)
    }

    /// Returns the losses at `path` and below it.
    pub fn within<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Loss> {
        self.by_path
            .range::<Path, _>((Bound::Included(path), Bound::Unbounded))
            .map(|(_, loss)| loss)
            .take_while(move |loss| loss.path.starts_with(path))
    }

    /// Whether `path` exists only because some entry's name leads outside its zip.
    pub fn is_stray(&self, path: &Path) -> bool {
        self.strays.contains(path)
    }
}
