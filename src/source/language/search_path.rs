//! Looking programs up on `PATH`.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The executable that a shell would run for `name`.
pub fn on_path(name: &OsStr) -> Option<PathBuf> {
    all_on_path(name).next()
}

/// ccache, which needs its own folders, is passed over.
pub(super) fn all_on_path(name: &OsStr) -> impl Iterator<Item = PathBuf> {
    let folders = if name.as_encoded_bytes().contains(&b'/') {
        vec![PathBuf::new()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
    };
    folders
        .into_iter()
        .filter(|folder| !folder.iter().any(|part| part == "ccache"))
        .map(move |folder| folder.join(name))
        .filter(|path| is_executable(path))
        .filter_map(|path| std::path::absolute(path).ok())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}
