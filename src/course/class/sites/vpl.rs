//! Moodle's Virtual Programming Lab: `Souza Ana 41 asouza/2026-03-02-10-30-00/velha.c`.
//!
//! Beside an attempt's folder, one that ends in `.ceg` holds VPL's own results for it.

use std::path::Path;

use super::named::Named;
use crate::base::LazyRegex;
use crate::base::files::children;
use crate::course::class::item::Item;
use crate::course::class::names::display_name;
use crate::course::dates;

/// VPL counts the submissions in this file.
pub const REPORT: &str = "Report.txt";
/// VPL lists here the files that it could not pack.
pub const ERRORS: &str = "Errors.txt";

/// A student's folder is VPL's if it holds attempts. Older versions give no login, and a team is
/// `Blue Group 7`.
pub fn complete(named: &mut [Named], _: &[&Item]) {
    for one in named {
        let attempts = children(&one.item.path)
            .into_iter()
            .filter(|_| one.item.is_folder);
        let latest = attempts
            .filter_map(|folder| Some((time_of(&display_name(&folder))?, folder)))
            .max();
        let without_login = one.part("team").zip(one.part("number"));
        one.upload = one
            .upload
            .take()
            .zip(latest)
            .map(|(mut upload, (time, folder))| {
                if let Some((name, id)) = without_login {
                    upload.account.name = name.trim().to_owned();
                    upload.account.id = Some(id.to_owned());
                }
                (upload.submitted_at, upload.latest_attempt) = (Some(time), Some(folder));
                upload
            });
    }
}

fn time_of(attempt: &str) -> Option<String> {
    static SHAPE: LazyRegex = LazyRegex::new(r"^\d{4}(-\d\d){5}$");
    dates::timestamp(SHAPE.find(attempt)?.as_str())
}

/// Whether a folder of this name holds an attempt, or VPL's results for one.
pub fn is_attempt(name: &str) -> bool {
    time_of(name.strip_suffix(".ceg").unwrap_or(name)).is_some()
}

/// Whether `path` is part of an attempt other than `latest`, or of VPL's results.
pub fn is_superseded(path: &Path, latest: &Path) -> bool {
    path.ancestors()
        .find(|folder| folder.parent() == latest.parent())
        .is_some_and(|folder| folder != latest && is_attempt(&display_name(folder)))
}
