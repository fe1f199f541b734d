//! Statements in Markdown, and the pictures that they show.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::base::files;
use crate::base::model::Package;
use crate::base::paths::leaves;

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_MATH);

pub fn parse(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(markdown, OPTIONS).collect()
}

pub fn picture_addresses(markdown: &str) -> Vec<String> {
    let addresses = parse(markdown).into_iter().filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    addresses.collect()
}

/// Whether a file lies in the problem. A link that leads out of it may stand for any of the user's.
pub fn is_own_file(path: &Path, package: &Package) -> bool {
    let mut folders = package
        .location
        .folders
        .iter()
        .flat_map(|folder| folder.canonicalize());
    path.is_file() && folders.any(|folder| !leaves(&folder, path))
}

/// The problem's own picture at an address below `folder`, if it has one of these extensions.
pub fn picture_at(
    package: &Package,
    folder: &Path,
    address: &str,
    extensions: &[&str],
) -> Option<PathBuf> {
    let path = folder.join(files::plain_path(address.trim_start_matches("./")));
    (is_own_file(&path, package) && extensions.contains(&files::extension_of(&path).as_str()))
        .then_some(path)
}
