//! Telling a package's programs from what compilers and editors have left beside them.

use std::path::{Path, PathBuf};

use super::cases::is_executable;
use super::programs::programs;
use crate::base::files;

/// Editors and merges leave these. Names that start with `.` or end in `~` are never listed at all.
const BACKUPS: [&str; 8] = ["bak", "old", "orig", "rej", "save", "swo", "swp", "tmp"];

/// Compilers leave these, and none of them runs by itself.
const BUILD_FILES: [&str; 15] = [
    "cmi", "cmo", "cmx", "dll", "dsym", "gch", "hi", "ilk", "obj", "pch", "pdb", "ppu", "pyc",
    "pyo", "so",
];

/// Trying a program by hand leaves these.
const TRIALS: [&str; 5] = ["ans", "err", "in", "log", "out"];

/// The checkers or validators in a folder. A binary is one only if the folder has no other kind.
pub fn tools(folder: &Path) -> Vec<PathBuf> {
    let (binaries, mut sources): (Vec<_>, Vec<_>) =
        programs(folder).partition(|path| is_binary(path));
    sources.retain(|path| !is_leftover(path));
    if !sources.is_empty() {
        return sources;
    }
    let named = without_strays(binaries.clone());
    if named.is_empty() { binaries } else { named }
}

/// The example solutions in a folder. Unlike a checker, a lone `a.out` is not missed.
pub fn solutions(folder: &Path) -> Vec<PathBuf> {
    without_strays(tools(folder))
}

/// Drops the binaries that nobody named, and those that cannot run here.
fn without_strays(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| {
        let is_unnamed = ["a.out", "core"].contains(&files::name_of(path).as_str());
        !((is_unnamed && is_binary(path)) || is_foreign_binary(path) || has_backup_name(path))
    });
    paths
}

fn is_binary(path: &Path) -> bool {
    let is_library = BUILD_FILES.contains(&files::extension_of(path).as_str());
    is_foreign_binary(path) || (!is_library && is_executable(path))
}

fn is_foreign_binary(path: &Path) -> bool {
    ["exe", "jar"].contains(&files::extension_of(path).as_str())
}

fn has_backup_name(path: &Path) -> bool {
    let name = files::name_of(path);
    BACKUPS.contains(&files::extension_of(path).as_str())
        || (name.starts_with('#') && name.ends_with('#'))
}

pub fn is_leftover(path: &Path) -> bool {
    let extension = files::extension_of(path);
    has_backup_name(path)
        || BUILD_FILES.contains(&extension.as_str())
        || TRIALS.contains(&extension.as_str())
        || path.ends_with("META-INF")
        || (path.is_dir() && files::children(path).is_empty())
}
