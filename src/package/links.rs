//! Keeping a stranger's package from naming files that are not its own.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::cases::MOST_FILES;
use crate::support::files::is_hidden;
use crate::words::{At, Result, say};

/// Where a path ends up once its links are followed, even if nothing is there. `None` for a loop.
fn destination(path: &Path) -> Option<PathBuf> {
    fn follow(mut reached: PathBuf, rest: &Path, hops: &mut u32) -> Option<PathBuf> {
        for part in rest.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(reached.pop()),
                _ => reached.push(part),
            }
            if let Ok(target) = reached.read_link() {
                *hops = hops.checked_sub(1)?;
                reached.pop();
                reached = follow(reached, &target, hops)?;
            }
        }
        Some(reached)
    }
    path.canonicalize()
        .ok()
        .or_else(|| follow(PathBuf::new(), &std::path::absolute(path).ok()?, &mut 64))
}

/// Whether `path` leads out of `root`, which must be canonical.
pub fn leaves(root: &Path, path: &Path) -> bool {
    destination(path).is_some_and(|end| !end.starts_with(root))
}

/// A path that a package's settings give, if it stays within the package.
pub fn stated(root: &Path, path: &str) -> Result<PathBuf> {
    let joined = root.join(path.replace('\\', "/"));
    if leaves(&root.canonicalize().at(root)?, &joined) {
        Err(say::leads_outside(path))
    } else {
        Ok(joined)
    }
}

/// Refuses a package with any link that leads out of it. With `spare_loops`, a link to a folder
/// above the package is let be: the search for cases warns of it and does not follow it.
pub fn check(root: &Path, spare_loops: bool) -> Result<()> {
    let real = root.canonicalize().at(root)?;
    // Hidden folders such as `.venv` are no part of a package, unless a link leads into them.
    let mut pending = vec![real.clone()];
    let mut entered = HashSet::new();
    let mut seen = 0;
    while let Some(folder) = pending.pop() {
        if !entered.insert(folder.clone()) {
            continue;
        }
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            seen += 1;
            if seen > MOST_FILES {
                return Err(say::too_many_files(MOST_FILES)).at(root);
            }
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && !is_hidden(&entry.file_name()) => {
                    pending.push(entry.path())
                }
                Ok(kind) if kind.is_symlink() => match destination(&entry.path()) {
                    Some(end) if end.starts_with(&real) => pending.push(end),
                    Some(end) if !(spare_loops && real.starts_with(&end)) => {
                        let link = entry.path();
                        let name = link.strip_prefix(&real).unwrap_or(&link).display();
                        return Err(say::leads_outside(name)).at(root);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    Ok(())
}
