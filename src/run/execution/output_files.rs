//! Finding the files that a program left, among which a build script may have put links.

use std::path::{Path, PathBuf};

use crate::base::files::children;
use crate::base::model::Size;
use crate::base::{Result, say};
use crate::run::sandbox::Bounds;

/// The regular files below `top`, without the hidden ones. A link stands for its target if that
/// lies in `own`, the real path of the program's folder, and is passed over otherwise.
///
/// Nothing of the program may be running. What links add is held to `space` and [`Bounds::FILES`].
pub fn paths_below(top: &Path, own: &Path, space: Size) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut linked_entries = 0;
    let mut linked_bytes = 0;
    // Each path comes with the real paths of the folders that led to it.
    let mut pending = vec![(top.to_owned(), Vec::new())];
    while let Some((path, mut above)) = pending.pop() {
        let Ok(real) = path.canonicalize() else {
            continue;
        };
        let is_loop = above
            .iter()
            .any(|folder: &PathBuf| folder.starts_with(&real));
        if !real.starts_with(own) || is_loop {
            continue;
        }
        let Ok(metadata) = real.metadata() else {
            continue;
        };
        if real != path {
            linked_entries += 1;
            linked_bytes += metadata.len();
            if linked_entries > Bounds::FILES || linked_bytes > space.0 {
                return Err(say::links_hold_too_much(Bounds::FILES, space));
            }
        }
        if metadata.is_file() {
            files.push(path);
        } else if metadata.is_dir() {
            above.push(real);
            let inner = children(&path).into_iter();
            pending.extend(inner.map(|child| (child, above.clone())));
        }
    }
    Ok(files)
}
