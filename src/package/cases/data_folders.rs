//! `<case>.files/`: the files that a solution finds in its working folder.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::suite::Suite;
use crate::base::model::Case;
use crate::base::{say, shown};

pub fn is_data_folder(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "files")
}

pub fn data_folder_name(case: &str) -> String {
    format!("{case}.files")
}

/// Gives each case its folder among those `found` below `root`, and warns of the rest.
pub(super) fn attach(root: &Path, found: Vec<PathBuf>, suite: &mut Suite) {
    if found.is_empty() {
        return;
    }
    let found = BTreeSet::from_iter(found);
    let mut used = HashSet::new();
    for case in &mut suite.cases {
        if let Some(folder) = places(root, case).find_map(|place| found.get(&place)) {
            used.insert(folder);
            Arc::make_mut(case.options.get_or_insert_default()).files = Some(folder.clone());
        }
    }
    for orphan in found.iter().filter(|folder| !used.contains(folder)) {
        suite.warn(say::orphan_data_folder(shown(orphan)));
    }
}

/// The folder of the case `in/x` may be `x.files` or `in/x.files`.
fn places(root: &Path, case: &Case) -> impl Iterator<Item = PathBuf> + use<> {
    let by_name = root.join(data_folder_name(&case.name));
    let beside_input = case.input.path().zip(by_name.file_name());
    let beside_input = beside_input.map(|(input, name)| input.with_file_name(name));
    [by_name].into_iter().chain(beside_input)
}
