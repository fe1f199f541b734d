//! Keeping a stranger's package from naming files that are not its own.

use std::path::{Component, Path, PathBuf};

use crate::words::{At, Result, say};

/// Where a path ends up once its links are followed, even if nothing is there. `None` for a loop.
pub fn destination(path: &Path) -> Option<PathBuf> {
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
    path.canonicalize().ok().or_else(|| follow(PathBuf::new(), &std::path::absolute(path).ok()?, &mut 64))
}

/// Whether `path` leads out of `root`, which must be canonical.
pub fn leaves(root: &Path, path: &Path) -> bool {
    destination(path).is_some_and(|end| !end.starts_with(root))
}

/// A path that a package's settings give, if it stays within the package.
pub fn stated(root: &Path, path: &str) -> Result<PathBuf> {
    let joined = root.join(path.replace('\\', "/"));
    if leaves(&root.canonicalize().at(root)?, &joined) { Err(say::leads_outside(path)) } else { Ok(joined) }
}

/// Refuses a package with any link that leads out of it.
pub fn check(root: &Path) -> Result<()> {
    let real = root.canonicalize().at(root)?;
    let walk = walkdir::WalkDir::new(root).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git").flatten() {
        if entry.path_is_symlink() && leaves(&real, entry.path()) {
            return Err(say::leads_outside(entry.relative_path().display())).at(root);
        }
    }
    Ok(())
}
