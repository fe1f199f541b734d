//! Recognising the downloads of course sites, by the names that each gives to its files.

mod blackboard;
pub mod canvas;
pub mod moodle;
mod named;
pub mod vpl;

use std::collections::HashSet;
use std::path::Path;

use super::item::Item;
use super::upload::{Content, Upload};
use crate::base::model::{Account, Site};
use crate::base::{LazyRegex, say};
use crate::course::dates;
use crate::source::language::Languages;
use named::Named;

/// How one site names what a student sent.
struct Layout {
    site: Site,
    /// The name of a file or folder at the top of a download. These groups are read, where it has
    /// them: `name`, `id`, `login`, `late`, `time`, `file`, and `text` for what was typed into the site.
    pattern: LazyRegex,
    /// The site's own files beside the work.
    paperwork: &'static [&'static str],
    /// Adds what the names alone do not say, and takes back those that are not the site's after all.
    complete: fn(&mut [Named], &[&Item]),
}

/// An item is of the first layout that takes it.
static LAYOUTS: [Layout; 5] = [
    // Ana Souza_12345_assignsubmission_file_velha.c
    Layout {
        site: Site::Moodle,
        pattern: LazyRegex::new(
            r"(?s)^(?<name>.*?)(?:_(?<id>\d+))?_+assignsubmission_(?:(?<text>onlinetext)|[a-z]*)_?(?<file>.*)$",
        ),
        paperwork: &[],
        complete: moodle::complete,
    },
    // 70001-5100 - Ana Souza - 12 September, 2018 21:05
    Layout {
        site: Site::Brightspace,
        pattern: LazyRegex::new(
            r"(?s)^(?<id>\d+)-\d+ ?- (?<name>.+?) ?- (?<time>[^-]*\b20\d\d\b[^-]*?(?:-\d\d[^-]*?)*)(?: - (?<file>.+))?$",
        ),
        paperwork: &["index.html"],
        complete: |_, _| {},
    },
    // Souza Ana 41 asouza/2026-03-02-10-30-00/velha.c
    Layout {
        site: Site::Vpl,
        pattern: LazyRegex::new(
            r"^(?:(?<name>.+) (?<id>\d+) (?<login>\S+)|(?<team>.+?)(?: Group)? (?<number>\d+)) *$",
        ),
        paperwork: &[vpl::REPORT, vpl::ERRORS],
        complete: vpl::complete,
    },
    // Lista 1_asouza_attempt_2026-03-02-10-30-00_velha.c
    Layout {
        site: Site::Blackboard,
        pattern: LazyRegex::new(
            r"(?s)^(?<attempt>(?<name>.+?_.+?)_(?<word>[^_]+)_(?<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?<file>.+))$",
        ),
        paperwork: &[],
        complete: blackboard::complete,
    },
    // souzaana_LATE_3104_200711_velha.c
    Layout {
        site: Site::Canvas,
        pattern: LazyRegex::new(
            r"(?s)^(?:(?<name>[^A-Z .]*?)_)??(?<late>LATE_|late_)?(?:(?<code>anon_[[:alnum:]]{5})|(?<id>\d+))_(?:(?<attachment>\d+)_(?<file>.+)|(?<text>(?:text|link)\.html))$",
        ),
        paperwork: &[],
        complete: canvas::complete,
    },
];

impl Layout {
    fn read<'a>(&self, position: usize, item: &'a Item) -> Option<Named<'a>> {
        let parts = self.pattern.captures(&item.name)?;
        let part = |name| Some(parts.name(name)?.as_str().trim().to_owned());
        let account = Account {
            site: self.site,
            name: part("name").unwrap_or_default(),
            id: part("id"),
            login: part("login"),
        };
        let mut upload = Upload::new(account, &part("file").unwrap_or_default());
        upload.late = part("late").is_some();
        if part("text").is_some() {
            upload.content = Content::OnlineText;
        }
        if let Some(time) = part("time") {
            upload.submitted_at = dates::timestamp(&time);
            upload.missing = (upload.submitted_at.is_none()).then(|| say::date_unread(time));
        }
        Some(Named {
            position,
            item,
            parts,
            upload: Some(upload),
        })
    }
}

/// Lists a folder, with what a site says about each item that comes from one.
pub fn items_in(folder: &Path, languages: &Languages) -> Vec<Item> {
    let mut items = Item::all_in(folder, languages);
    for layout in &LAYOUTS {
        let (mut named, mut others) = (Vec::new(), Vec::new());
        for (position, item) in items
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_from_a_site())
        {
            match layout.read(position, item) {
                Some(one) => named.push(one),
                None => others.push(item),
            }
        }
        (layout.complete)(&mut named, &others);
        let uploads = Vec::from_iter(named.into_iter().map(|one| (one.position, one.upload)));
        for (position, upload) in uploads {
            items[position].upload = upload;
        }
    }
    items
}

/// The names of the files that the sites of some items put beside the work.
pub fn paperwork_among(items: &[Item]) -> Vec<&'static str> {
    let uploads = || items.iter().filter_map(|item| item.upload.as_ref());
    let is_there = |layout: &&Layout| uploads().any(|upload| upload.account.site == layout.site);
    let layouts = LAYOUTS.iter().filter(is_there);
    layouts
        .flat_map(|layout| layout.paperwork)
        .copied()
        .collect()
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
    // Any name with a number may be VPL's, so there the folders of attempts tell.
    let mut layouts = LAYOUTS.iter().filter(|layout| layout.site != Site::Vpl);
    vpl::is_attempt(name) || layouts.any(|layout| layout.pattern.is_match(name))
}
