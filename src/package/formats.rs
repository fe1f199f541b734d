//! The formats of a problem's folder. A new one is a module, and a row here.

use std::path::Path;

use super::modules::Modules;
use super::staging::Staging;
use super::{boca, cms, course, dmoj, kattis, library_checker, links, own, polygon, unsupported};
use crate::base::Result;
use crate::base::model::Package;

/// A function that reads a folder, given the problem's name, by what else it needs.
#[derive(Clone, Copy)]
pub enum Format {
    Plain(fn(&str, &Path) -> Result<Package>),
    /// It lays some files out anew.
    Staged(fn(&str, &Path, &mut Staging) -> Result<Package>),
    /// It checks the folder's links itself, since not all that lead out of it are faults.
    Linked(fn(&str, &Path, &Modules) -> Result<Package>),
}

const KATTIS: Format = Format::Linked(|name, root, _| kattis::read(name, root));

type Recognises = fn(&Path) -> bool;

/// A folder is in the first format that recognises it.
const FORMATS: [(Recognises, Format); 10] = [
    (own::has_settings, Format::Linked(own::read)),
    (kattis::has_settings, KATTIS),
    (polygon::is_in, Format::Plain(polygon::read)),
    (cms::is_in, Format::Plain(cms::read)),
    (dmoj::is_in, Format::Staged(dmoj::read)),
    (
        library_checker::is_in,
        Format::Staged(library_checker::read),
    ),
    (boca::is_in, Format::Plain(boca::read)),
    (kattis::has_data, KATTIS),
    (course::is_in, Format::Linked(own::read)),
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
        match self {
            Self::Plain(read) => links::check(root, false).and_then(|()| read(name, root)),
            Self::Staged(read) => {
                links::check(root, false).and_then(|()| read(name, root, staging))
            }
            Self::Linked(read) => read(name, root, modules),
        }
    }
}
