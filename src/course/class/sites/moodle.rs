//! Moodle's assignments: `Ana Souza_12345_assignsubmission_file_velha.c`, or a folder so named.

use super::is_number;
use crate::base::model::{Account, Site};
use crate::course::class::names::{is_listed, normalised};
use crate::course::class::upload::{Content, Upload};

/// Blind marking gives every student one of these for a name.
const BLIND_NAMES: &str = "participant participante";

pub fn upload(name: &str) -> Option<Upload> {
    let (sender, rest) = name.split_once("_assignsubmission_")?;
    let plugin_end = rest.find(|c: char| !c.is_ascii_lowercase());
    let (plugin, file) = rest.split_at(plugin_end.unwrap_or(rest.len()));
    // Students who are in no group hand in as the default group, which has no number.
    let sender = sender.trim_end_matches('_');
    let (student, id) = match sender.rsplit_once('_') {
        Some((student, id)) if is_number(id) => (student.trim(), Some(id)),
        _ => (sender.trim(), None),
    };
    let student = if student.is_empty() { id? } else { student };
    let account = Account {
        site: Site::Moodle,
        name: student.to_owned(),
        id: id.map(str::to_owned),
        login: None,
    };
    let mut upload = Upload::new(account, file.strip_prefix('_').unwrap_or(file));
    if plugin == "onlinetext" {
        upload.content = Content::OnlineText;
    }
    Some(upload)
}

/// Whether the account's name is the one that hides who the student is.
pub fn is_blind(account: &Account) -> bool {
    account.site == Site::Moodle && is_listed(BLIND_NAMES, &normalised(&account.name))
}
