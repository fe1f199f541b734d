//! The cases that were added to one source. They lie in a folder that is named after it, so no guess
//! is needed at whose they are.

use std::path::Path;

use crate::base::Result;
use crate::base::files::{children, folder_of, stem_of};
use crate::base::model::{ADDED_CASES, Package, is_within};
use crate::package::cases::{self, Scheme};

/// The folder `A-custom` of `A.cpp`.
pub fn group_of(solution: &Path) -> String {
    format!("{}-{ADDED_CASES}", stem_of(solution))
}

/// Puts in the cases that were added to the source, whatever has since become its problem.
pub fn include(mut package: Package, solution: &Path) -> Result<Package> {
    let group = group_of(solution);
    let folder = folder_of(solution).join(&group);
    let is_there = package.cases.iter().any(|it| is_within(&it.name, &group));
    if folder.is_dir() && !is_there {
        let mut added = cases::find(&folder, Scheme::Any, |_| true)?;
        for case in &mut added.cases {
            case.name = format!("{group}/{}", case.name);
        }
        let is_of_source = package.location.is_of_source;
        (package.incomplete).take_if(|_| is_of_source && !added.cases.is_empty());
        package.cases.extend(added.cases);
        package.warnings.extend(added.warnings);
        package.location.folders.push(folder);
    }
    Ok(package)
}

/// Makes a package the source's own, so that a case which is added to it is no other's.
pub fn adopt(mut package: Package, solution: &Path) -> Package {
    let location = &mut package.location;
    location.store = Some(folder_of(solution).to_owned());
    (location.added_group, location.is_of_source) = (Some(group_of(solution)), true);
    package
}

/// Takes out of a folder's cases those that were added to the other sources beside `solution`.
pub fn leave_to_others(package: &mut Package, solution: &Path) {
    let mut others = children(folder_of(solution));
    others.retain(|it| it.is_file() && group_of(it) != group_of(solution));
    let groups = Vec::from_iter(others.iter().map(|it| folder_of(it).join(group_of(it))));
    let groups = Vec::from_iter(groups.iter().filter_map(|it| it.canonicalize().ok()));
    let is_anothers = |input: &Path| {
        let real = input.canonicalize();
        real.is_ok_and(|real| groups.iter().any(|group| real.starts_with(group)))
    };
    if !groups.is_empty() {
        (package.cases).retain(|case| !case.input.path().is_some_and(is_anothers));
    }
}
