//! Moodle's assignments.

use super::named::Named;
use crate::base::LazyRegex;
use crate::base::model::{Account, Site};
use crate::course::class::item::Item;
use crate::course::class::names::{is_listed, normalised};

/// Blind marking gives every student one of these for a name.
const BLIND_NAMES: &str = "participant participante";

pub fn complete(named: &mut [Named], _: &[&Item]) {
    for upload in named.iter_mut().map(|one| &mut one.upload) {
        upload.take_if(|upload| upload.account.name.is_empty() && upload.account.id.is_none());
        if let Some(Account { name, id, .. }) = upload.as_mut().map(|it| &mut it.account) {
            *name = match id.clone().filter(|_| name.is_empty()) {
                Some(number) => number,
                None => unescaped(name),
            };
        }
    }
}

/// A group's name as it was typed. Moodle escapes it for HTML, and drops the `&` from a file's name.
pub fn unescaped(name: &str) -> String {
    static ENTITY: LazyRegex = LazyRegex::new(r"&?(amp|lt|gt|quot|#0?39);");
    let character = |found: &regex_lite::Captures| match &found[1] {
        "amp" => "&",
        "lt" => "<",
        "gt" => ">",
        "quot" => "\"",
        _ => "'",
    };
    ENTITY.replace_all(name, character).into_owned()
}

/// Whether the account's name is the one that hides who the student is.
pub fn is_blind(account: &Account) -> bool {
    account.site == Site::Moodle && is_listed(BLIND_NAMES, &normalised(&account.name))
}
