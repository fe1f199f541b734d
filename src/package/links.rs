//! Keeping an untrusted package from naming files that are not its own.

use std::path::{Path, PathBuf};

use crate::base::files::{descendants, is_hidden};
use crate::base::paths::{At, leaves};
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
