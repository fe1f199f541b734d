//! BAPCtools' `generators/generators.yaml`, which lists the cases that `bt generate` makes.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::base::model::{Package, group_of};
use crate::base::{At, Result, clip, files, say};
use crate::package::cases::MOST_FILES;
use crate::package::yaml::{self, Node, plain};

const FILE: &str = "generators/generators.yaml";
const JUDGED_FOLDERS: [&str; 2] = ["sample", "secret"];

/// A map with any of these keys describes a case, and any other map a folder.
const CASE_KEYS: &[&str] = &[
    "ans",
    "copy",
    "count",
    "generate",
    "in",
    "in.statement",
    "input",
    "interaction",
    "match",
    "out",
];

/// Refuses a package that lacks any sample or secret case that the file lists.
pub fn refuse_ungenerated(root: &Path, package: &Package) -> Result<()> {
    let path = root.join(FILE);
    let listed = yaml::read_value(&path)?;
    let top = Node::top(&listed);
    let mut listing = Listing::default();
    for name in JUDGED_FOLDERS {
        if let Some(folder) = top.get("data").and_then(|data| data.get(name)) {
            listing.add_folder(name, &folder).at(&path)?;
        }
    }
    if listing.places.is_empty() {
        return Ok(());
    }
    let mut present = present_cases(&root.join("data"), package);
    for (name, count) in &listing.places {
        let left = present.entry(unnumbered(name)).or_default();
        let Some(rest) = left.checked_sub(*count) else {
            let missing = say::listed_case_missing(clip(group_of(name), 80));
            return Err(say::not_generated("bt generate").then(missing)).at(&path);
        };
        *left = rest;
    }
    Ok(())
}

/// A path without the numbers around each name. BAPCtools numbers the items of a list and the cases
/// of a `count`, in ways that differ between its versions.
fn unnumbered(path: &str) -> String {
    let is_numbering = |letter: char| letter.is_ascii_digit() || letter == '-';
    let names: Vec<_> = path
        .split('/')
        .map(|name| name.trim_matches(is_numbering))
        .collect();
    names.join("/")
}

/// How many whole cases lie at each unnumbered path.
fn present_cases(data: &Path, package: &Package) -> HashMap<String, u64> {
    let mut names = BTreeSet::new();
    let walks =
        JUDGED_FOLDERS.map(|name| walkdir::WalkDir::new(data.join(name)).follow_links(true));
    for file in walks.into_iter().flatten().take(MOST_FILES).flatten() {
        let path = file.path();
        let name = path.strip_prefix(data).unwrap_or(path).to_string_lossy();
        let stem = if files::extension_of(path) == "in" {
            let is_whole = package.is_interactive() || path.with_extension("ans").exists();
            name.strip_suffix(".in").filter(|_| is_whole)
        } else {
            // A sample that is only shown in the statement has no input.
            let shown_only = [".interaction", ".in.statement"];
            shown_only
                .iter()
                .find_map(|ending| name.strip_suffix(ending))
        };
        names.extend(stem.map(str::to_owned));
    }
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(unnumbered(&name)).or_default() += 1;
    }
    counts
}

/// The cases that the file lists.
#[derive(Default)]
struct Listing<'a> {
    /// The key of each entry for a case, and how many cases it makes.
    entries: Vec<(&'a str, u64)>,
    /// The positions of the entries that a key stands for in an `include`.
    by_key: HashMap<String, BTreeSet<usize>>,
    /// Each path at which there must be cases, and how many.
    places: Vec<(String, u64)>,
    /// How many entries have been copied into folders, which `include` can multiply.
    copied: usize,
}

impl<'a> Listing<'a> {
    /// Returns the positions of all the entries within the folder.
    fn add_folder(&mut self, path: &str, folder: &Node<'a>) -> Result<BTreeSet<usize>> {
        let mut own = BTreeSet::new();
        let items = |key| {
            folder
                .get(key)
                .map(|node| node.one_or_more())
                .unwrap_or_default()
        };
        for key in items("include") {
            if let Some(included) = self.by_key.get(&plain(key.value)) {
                own.extend(included);
                self.count_copies(included.len())?;
            }
        }
        let mut all = BTreeSet::new();
        // A folder's `data` is a map or a list of maps.
        for (key, child) in items("data").iter().flat_map(Node::entries).flatten() {
            let is_case = CASE_KEYS.iter().any(|key| child.value.get(key).is_some());
            if child.value.is_object() && !is_case {
                all.extend(self.add_folder(&format!("{path}/{key}"), &child)?);
            } else {
                own.insert(self.entries.len());
                self.by_key
                    .insert(key.to_owned(), [self.entries.len()].into());
                self.entries
                    .push((key, child.get("count").map_or(1, count)));
            }
        }
        for (key, count) in own.iter().map(|&position| self.entries[position]) {
            self.places.push((format!("{path}/{key}"), count));
        }
        all.extend(own);
        self.count_copies(all.len())?;
        let key = path.rsplit('/').next().unwrap_or(path);
        self.by_key.insert(key.to_owned(), all.clone());
        Ok(all)
    }

    fn count_copies(&mut self, count: usize) -> Result<()> {
        self.copied += count;
        if self.copied > MOST_FILES {
            return Err(say::too_many_files(MOST_FILES));
        }
        Ok(())
    }
}

/// How many cases a `count` asks for: it is a number, a list, or a range such as `-4..=5`.
fn count(stated: Node) -> u64 {
    let text = plain(stated.value);
    let of_range = || {
        let (low, high) = text.split_once("..=")?;
        Some(
            high.parse::<i64>()
                .ok()?
                .abs_diff(low.parse().ok()?)
                .saturating_add(1),
        )
    };
    text.parse()
        .ok()
        .or_else(of_range)
        .unwrap_or(stated.one_or_more().len() as u64)
}
