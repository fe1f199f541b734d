//! Recognising the downloads of course sites, by the names that each gives to its files.

mod blackboard;
pub mod canvas;
pub mod moodle;
pub mod vpl;

use std::collections::HashSet;
use std::path::Path;

use super::item::Item;
use crate::source::language::Languages;

/// Lists a folder, with what a site says about each item that comes from one.
pub fn items_in(folder: &Path, languages: &Languages) -> Vec<Item> {
    let mut items = Item::all_in(folder, languages);
    for item in &mut items {
        item.upload = moodle::upload(&item.name).or_else(|| vpl::upload(item));
    }
    blackboard::recognise(&mut items);
    canvas::recognise(&mut items);
    items
}

/// Counts the accounts whose files a folder holds. Unpacking a zip often puts one more folder
/// around its files, so an only folder is entered.
pub fn count_senders(folder: &Path, languages: &Languages) -> usize {
    let mut items = items_in(folder, languages);
    while let [only] = &items[..]
        && only.is_folder
        && !only.is_from_a_site()
    {
        items = items_in(&only.path, languages);
    }
    let accounts: HashSet<_> = items
        .iter()
        .filter_map(|item| Some(&item.upload.as_ref()?.account))
        .map(|account| (&account.name, &account.id, &account.login))
        .collect();
    accounts.len()
}

/// Whether a site may have given this name to a file or folder, at any depth of its download.
pub fn may_have_named(name: &str) -> bool {
    moodle::upload(name).is_some()
        || vpl::is_attempt(name)
        || blackboard::may_have_named(name)
        || canvas::may_have_named(name)
}

/// Turns the `2026-03-02-10-30-00` of a file's name into `2026-03-02 10:30:00`.
fn timestamp(text: &str) -> Option<String> {
    const SHAPE: &[u8] = b"0000-00-00-00-00-00";
    let shape = text
        .bytes()
        .map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    if !shape.eq(SHAPE.iter().copied()) {
        return None;
    }
    Some(format!("{} {}", &text[..10], text[11..].replace('-', ":")))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
