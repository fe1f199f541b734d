//! Paths as people know them, and where they really lead.

use std::path::{Component, Path, PathBuf};

use super::words::{Result, Text};

const MOST_LINKS_FOLLOWED: u32 = 64;

/// Says which file an error is about.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Text>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Text::join([Text::verbatim(shown(path)), error.into()], ": "))
    }
}

/// A zip is unpacked into `<this name>/<its stem>`, beside a link called [`ZIP_LINK`] that holds
/// the zip's path as the user knows it. That lets any message name a file within the zip.
pub const UNPACKED_FOLDER: &str = ".juiz-unpacked";
pub const ZIP_LINK: &str = ".juiz-zip";

/// The path of an unpacked file, as if its zip were a folder.
fn within_its_zip(path: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        folder
            .parent()
            .is_some_and(|above| above.ends_with(UNPACKED_FOLDER))
    };
    let root = path.ancestors().find(is_root)?;
    let zip = root.parent()?.with_file_name(ZIP_LINK).read_link().ok()?;
    Some(zip.iter().chain(path.strip_prefix(root).ok()?).collect())
}

/// A path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    if let Some(path) = within_its_zip(path) {
        return path.display().to_string();
    }
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".into(),
        Ok(rest) if here.parent().is_some() => rest.display().to_string(),
        _ => path.display().to_string(),
    }
}

/// Follows the links in a path, even if nothing is at its end. Returns `None` for a loop.
pub fn resolve(path: &Path) -> Option<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Some(real);
    }
    let mut links_left = MOST_LINKS_FOLLOWED;
    resolve_from(
        PathBuf::new(),
        &std::path::absolute(path).ok()?,
        &mut links_left,
    )
}

fn resolve_from(mut resolved: PathBuf, rest: &Path, links_left: &mut u32) -> Option<PathBuf> {
    for part in rest.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            _ => resolved.push(part),
        }
        if let Ok(target) = resolved.read_link() {
            *links_left = links_left.checked_sub(1)?;
            resolved.pop();
            resolved = resolve_from(resolved, &target, links_left)?;
        }
    }
    Some(resolved)
}

/// Whether `path` leads out of `root`, which must be canonical.
pub fn leaves(root: &Path, path: &Path) -> bool {
    resolve(path).is_some_and(|end| !end.starts_with(root))
}
