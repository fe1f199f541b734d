//! The formats of a problem's folder. A new one is a module, and a row here.

use std::path::Path;

use super::modules::Modules;
use super::staging::Staging;
use super::{boca, cms, course, dmoj, kattis, library_checker, outward, own, polygon, unsupported};
use crate::base::Result;
use crate::base::model::Package;

/// A function that reads a folder, given the problem's name, by what else it needs.
#[derive(Clone, Copy)]
pub enum Format {
    Plain(fn(&str, &Path) -> Result<Package>),
    /// It lays some files out anew.
    Staged(fn(&str, &Path, &mut Staging) -> Result<Package>),
    Own,
    /// Its links may lead to files that the problems of a contest share.
    Kattis,
}

type Recognises = fn(&Path) -> bool;

/// A folder is in the first format that recognises it.
const FORMATS: [(Recognises, Format); 10] = [
    (own::has_settings, Format::Own),
    (kattis::has_settings, Format::Kattis),
    (polygon::is_in, Format::Plain(polygon::read)),
    (cms::is_in, Format::Plain(cms::read)),
    (dmoj::is_in, Format::Staged(dmoj::read)),
    (
        library_checker::is_in,
        Format::Staged(library_checker::read),
    ),
    (boca::is_in, Format::Plain(boca::read)),
    (kattis::has_data, Format::Kattis),
    (course::is_in, Format::Own),
    (
        unsupported::is_in,
        Format::Plain(|_, root| unsupported::refuse(root)),
    ),
];

impl Format {
    pub fn of(folder: &Path) -> Option<Self> {
        let (_, format) = FORMATS.iter().find(|(recognises, _)| recognises(folder))?;
        Some(*format)
    }

    pub fn read(
        self,
        name: &str,
        root: &Path,
        modules: &Modules,
        staging: &mut Staging,
    ) -> Result<Package> {
        let is_shared = kattis::shared_with(root);
        let is_shared = |path: &Path| matches!(self, Self::Kattis) && is_shared(path);
        outward::guarded(root, &is_shared, || match self {
            Self::Plain(read) => read(name, root),
            Self::Staged(read) => read(name, root, staging),
            Self::Own => own::read(name, root, modules),
            Self::Kattis => kattis::read(name, root),
        })
    }
}
