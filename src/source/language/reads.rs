//! The paths that a confined toolchain, and the programs that it runs, may read.

use std::path::{Path, PathBuf};

use crate::base::files::{children, folder_of, name_of};

/// What every confined program may read: the system's programs and libraries.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec",
    "/usr/share", "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/nix/store", "/etc/ld.so.cache",
    "/etc/localtime", "/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu",
];

/// Under a toolchain's prefix. Not the whole prefix, which may be the user's home.
const UNDER_PREFIX: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "*-linux-gnu",
    "ssl/openssl.cnf",
];

pub fn system() -> Vec<PathBuf> {
    SYSTEM.iter().map(PathBuf::from).collect()
}

/// Whether a path belongs to the system's own packages. People put their own in `/usr/local`.
pub fn is_system_path(path: &Path) -> bool {
    !path.starts_with("/usr/local") && SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// The parts of a prefix that a toolchain is made of, and those that a row's `reads` names.
pub fn of_prefix(prefix: &Path, patterns: &[String]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let is_root = prefix == Path::new("/");
    if !is_root && prefix != Path::new("/usr") {
        paths.extend(UNDER_PREFIX.iter().map(|name| prefix.join(name)));
    }
    if !is_root {
        let own = patterns.iter().filter(|path| path.contains("{prefix}"));
        paths.extend(own.map(|path| path.replace("{prefix}", &prefix.to_string_lossy()).into()));
    }
    paths.iter().flat_map(|path| matching(path)).collect()
}

/// The paths in a row's `reads` that are the same for any prefix.
pub fn fixed(patterns: &[String]) -> Vec<PathBuf> {
    let fixed = patterns.iter().filter(|path| !path.contains("{prefix}"));
    fixed.flat_map(|path| matching(path.as_ref())).collect()
}

/// The existing paths that fit a path whose last part may hold one `*`.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    match name_of(pattern).split_once('*') {
        Some((start, end)) => {
            let mut paths = children(folder_of(pattern));
            paths.retain(|path| name_of(path).starts_with(start) && name_of(path).ends_with(end));
            paths
        }
        None if pattern.exists() => vec![pattern.to_owned()],
        None => Vec::new(),
    }
}
