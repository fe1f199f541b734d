//! The cases that a search found.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::base::model::{Case, case_order};
use crate::base::{Text, say};

const MOST_WARNINGS: usize = 10;

/// Cases in case order, with warnings about their files.
#[derive(Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    pub warnings: Vec<Text>,
}

impl Suite {
    /// Adds the cases of `other` whose names are not taken.
    pub fn fill_from(&mut self, mut other: Self) {
        other.cases.retain(|case| !self.has_case(&case.name));
        self.cases.extend(other.cases);
        self.sort();
    }

    fn has_case(&self, name: &str) -> bool {
        self.cases
            .binary_search_by(|case| case_order(&case.name, name))
            .is_ok()
    }

    /// Records a warning. Those past the limit are replaced by one that says there are more.
    pub(super) fn warn(&mut self, warning: Text) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning),
            MOST_WARNINGS => self.warnings.push(say::more_odd_files()),
            _ => {}
        }
    }

    pub(super) fn sort(&mut self) {
        self.cases.sort_unstable_by(|a, b| {
            case_order(&a.name, &b.name).then_with(|| a.input.path().cmp(&b.input.path()))
        });
    }

    /// Renames cases that share a name after their inputs' paths below `root`.
    /// The suite must be sorted, and stays so.
    pub(super) fn make_names_unique(&mut self, root: &Path) {
        let mut renamed = false;
        for duplicates in self.duplicates() {
            for case in duplicates {
                if let Some(name) = name_by_path(case, root) {
                    case.name = name;
                    renamed = true;
                }
            }
        }
        if !renamed {
            return;
        }
        self.sort();
        // A case that is now called `x.in` can clash with the case of the file `x.in.in`.
        for duplicates in self.duplicates() {
            for (number, case) in (2..).zip(&mut duplicates[1..]) {
                case.name += &format!(" ({number})");
            }
        }
    }

    /// Returns each run of two or more cases that have the same name.
    fn duplicates(&mut self) -> impl Iterator<Item = &mut [Case]> {
        self.cases
            .chunk_by_mut(|a, b| a.name == b.name)
            .filter(|cases| cases.len() > 1)
    }
}

/// A path that is not UTF-8 is escaped, so that different paths give different names.
fn name_by_path(case: &Case, root: &Path) -> Option<String> {
    let path = case.input.path()?.strip_prefix(root).ok()?;
    Some(match path.to_str() {
        Some(text) => text.to_owned(),
        None => path.as_os_str().as_bytes().escape_ascii().to_string(),
    })
}
