//! The cases that were added to one source. They lie in a folder that is named after it, so no guess
//! is needed at whose they are.

use std::path::Path;

use crate::base::Result;
use crate::base::files::{folder_of, name_of, stem_of};
use crate::base::model::Package;
use crate::package::cases::{self, Scheme};

const SUFFIX: &str = "-custom";

/// The folder `A-custom` of `A.cpp`.
pub fn group_of(solution: &Path) -> String {
    stem_of(solution) + SUFFIX
}

pub fn is_group(folder: &Path) -> bool {
    name_of(folder).ends_with(SUFFIX)
}

/// Makes a package the source's own, with the cases that were added to it.
pub fn adopt(mut package: Package, solution: &Path) -> Result<Package> {
    let (folder, group) = (folder_of(solution), group_of(solution));
    if folder.join(&group).is_dir() {
        let mut added = cases::find(&folder.join(&group), Scheme::Any, |_| true)?;
        for case in &mut added.cases {
            case.name = format!("{group}/{}", case.name);
        }
        package.incomplete.take_if(|_| !added.cases.is_empty());
        package.cases.extend(added.cases);
        package.warnings.extend(added.warnings);
    }
    let location = &mut package.location;
    if !location.folders.iter().any(|known| known == folder) {
        location.folders.push(folder.join(&group));
    }
    (location.store, location.added_group, location.is_of_source) =
        (Some(folder.to_owned()), Some(group), true);
    Ok(package)
}
