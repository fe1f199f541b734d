//! Keeping an untrusted package from naming files that are not its own.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::cases::MOST_FILES;
use crate::base::files::{descendants, is_hidden};
use crate::base::paths::{At, leaves, resolve};
use crate::base::{Result, say};

/// Joins a path from a package's settings to `root`, and refuses it if it leaves the package.
pub fn stated(root: &Path, path: &str) -> Result<PathBuf> {
    let joined = root.join(path.replace('\\', "/"));
    let real_root = root.canonicalize().at(root)?;
    // The check of a whole package passes over hidden folders, so one that is named is checked here.
    let is_hidden_folder = Path::new(path)
        .iter()
        .any(|part| part != "." && is_hidden(part))
        && joined.is_dir();
    let has_link_out = || descendants(&joined).any(|entry| leaves(&real_root, entry.path()));
    if leaves(&real_root, &joined) || (is_hidden_folder && has_link_out()) {
        Err(say::leads_outside(path))
    } else {
        Ok(joined)
    }
}

/// Refuses a package with any link that leads out of it. With `allow_loops`, a link to a folder
/// above the package is allowed, because the search for cases warns of it and does not follow it.
pub fn check(root: &Path, allow_loops: bool) -> Result<()> {
    check_sharing(root, allow_loops, &|_| false)
}

/// The same, but a link may lead to a path that `is_shared`. All that lies in a shared folder must
/// be shared too, and that folder must not hold the package.
pub fn check_sharing(
    root: &Path,
    allow_loops: bool,
    is_shared: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let real_root = root.canonicalize().at(root)?;
    // Each folder goes with the path by which the package reaches it.
    let mut pending = vec![(real_root.clone(), PathBuf::new())];
    let mut visited = HashSet::new();
    let mut entries_seen = 0;
    while let Some((folder, folder_name)) = pending.pop() {
        if !visited.insert(folder.clone()) {
            continue;
        }
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            entries_seen += 1;
            if entries_seen > MOST_FILES {
                return Err(say::too_many_files(MOST_FILES)).at(root);
            }
            let Some(target) = target_of(&entry) else {
                continue;
            };
            let name = folder_name.join(entry.file_name());
            if !target.starts_with(&real_root) {
                let is_above = real_root.starts_with(&target);
                if is_above && allow_loops {
                    continue;
                }
                if is_above || !is_shared(&target) {
                    return Err(say::leads_outside(name.display())).at(root);
                }
            }
            if entry.file_type().is_ok_and(|kind| !kind.is_file()) {
                pending.push((target, name));
            }
        }
    }
    Ok(())
}

/// Where an entry of a folder really is, if it is part of the package. What is hidden, such as
/// `.venv`, is part of it only if a link leads there.
fn target_of(entry: &DirEntry) -> Option<PathBuf> {
    if entry.file_type().ok()?.is_symlink() {
        resolve(&entry.path())
    } else {
        (!is_hidden(&entry.file_name())).then(|| entry.path())
    }
}
