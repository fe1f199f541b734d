//! Moodle's Virtual Programming Lab: `Souza Ana 41 asouza/2026-03-02-10-30-00/velha.c`.
//!
//! Beside an attempt's folder, one that ends in `.ceg` holds VPL's own results for it.

use std::path::Path;

use super::{is_number, timestamp};
use crate::base::files::children;
use crate::base::model::{Account, Site};
use crate::course::class::item::Item;
use crate::course::class::names::display_name;
use crate::course::class::upload::Upload;

/// VPL counts the submissions in this file.
pub const REPORT: &str = "Report.txt";
/// VPL lists here the files that it could not pack.
pub const ERRORS: &str = "Errors.txt";

pub fn upload(item: &Item) -> Option<Upload> {
    if !item.is_folder {
        return None;
    }
    let account = account(&item.name)?;
    let (submitted_at, folder) = children(&item.path)
        .into_iter()
        .filter_map(|folder| Some((timestamp(&display_name(&folder))?, folder)))
        .max()?;
    Some(Upload {
        latest_attempt: Some(folder),
        submitted_at: Some(submitted_at),
        ..Upload::new(account, "")
    })
}

/// Parses `Souza Ana 41 asouza`. Older versions give no login, and a team is `Blue Group 7`.
fn account(folder: &str) -> Option<Account> {
    let (rest, last) = folder.trim().rsplit_once(' ')?;
    let (name, id, login) = match rest.rsplit_once(' ') {
        Some((name, id)) if is_number(id) => (name, id, Some(last)),
        _ if is_number(last) => (rest.strip_suffix(" Group").unwrap_or(rest), last, None),
        _ => return None,
    };
    Some(Account {
        site: Site::Vpl,
        name: name.trim().to_owned(),
        id: Some(id.to_owned()),
        login: login.map(str::to_owned),
    })
}

/// Whether a folder of this name holds an attempt, or VPL's results for one.
pub fn is_attempt(name: &str) -> bool {
    timestamp(name.strip_suffix(".ceg").unwrap_or(name)).is_some()
}

/// Whether `path` is part of an attempt other than `latest`, or of VPL's results.
pub fn is_superseded(path: &Path, latest: &Path) -> bool {
    path.ancestors()
        .find(|folder| folder.parent() == latest.parent())
        .is_some_and(|folder| folder != latest && is_attempt(&display_name(folder)))
}
