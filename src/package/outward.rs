//! Links that lead out of a package. Those that bear on judging refuse it.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::cases::MOST_FILES;
use super::own_files::judged_with;
use crate::base::files::{descendants, extension_of, is_hidden};
use crate::base::model::Package;
use crate::base::overwriting::was_read;
use crate::base::paths::{At, resolve};
use crate::base::{Result, say, shown};

/// Of a folder that a link leads to, this many files are looked at for one that was read.
const MOST_FILES_PROBED: usize = 5000;

/// The extensions of the files that are only for people to look at.
const FOR_PEOPLE: [&str; 17] = [
    "", "bmp", "css", "eps", "gif", "htm", "html", "jpeg", "jpg", "md", "pdf", "png", "sty", "svg",
    "tex", "txt", "webp",
];

/// Reads the package at `root`, and refuses it if a link that bears on judging leads out of it, other
/// than to a path that `is_shared`. All that lies in a shared folder must be shared too.
pub fn guarded(
    root: &Path,
    is_shared: &dyn Fn(&Path) -> bool,
    read: impl FnOnce() -> Result<Package>,
) -> Result<Package> {
    // What a reader says of a file that is not the package's is not passed on.
    let package = read();
    let links = outward_links(root, is_shared)?;
    if links.is_empty() {
        return package;
    }
    let used = package.iter().flat_map(judged_with);
    let used = Vec::from_iter(used.filter_map(|path| Some((resolve(&path)?, path))));
    if let Some(link) = links.iter().find(|link| link.bears_on_judging(root, &used)) {
        return Err(say::leads_outside(link.name.display())).at(root);
    }
    let mut package = package?;
    let is_outside = |path: &Path| {
        resolve(path).is_some_and(|real| links.iter().any(|link| link.leads_to(&real)))
    };
    package.description.statements.retain(|(_, content)| {
        let outside = content.path().filter(|path| is_outside(path));
        package
            .warnings
            .extend(outside.map(|path| say::linked_statement(shown(path))));
        outside.is_none()
    });
    Ok(package)
}

struct OutwardLink {
    /// The path by which the package reaches it.
    name: PathBuf,
    target: PathBuf,
    /// The real path of the package, which a link to a folder above it does not lead out of.
    root: PathBuf,
}

impl OutwardLink {
    fn leads_to(&self, real: &Path) -> bool {
        real.starts_with(&self.target) && !real.starts_with(&self.root)
    }

    /// `used` has the real and the given path of each file and folder that the package judges with.
    fn bears_on_judging(&self, root: &Path, used: &[(PathBuf, PathBuf)]) -> bool {
        let place = root.join(&self.name);
        let is_used = |(real, given): &(PathBuf, PathBuf)| {
            (given.starts_with(&place) || (given.starts_with(root) && self.leads_to(real)))
                || place.starts_with(given)
        };
        let is_above = self.root.starts_with(&self.target);
        let below = descendants(&self.target).take(if is_above { 0 } else { MOST_FILES_PROBED });
        let mut reached = below
            .map(walkdir::DirEntry::into_path)
            .chain([self.target.clone()]);
        // Any of the package's programs may include any other file.
        let is_for_people = FOR_PEOPLE.contains(&extension_of(&self.name).as_str());
        !(is_for_people || self.target.is_dir())
            || used.iter().any(is_used)
            || reached.any(|path| was_read(&path))
    }
}

fn outward_links(root: &Path, is_shared: &dyn Fn(&Path) -> bool) -> Result<Vec<OutwardLink>> {
    let real_root = root.canonicalize().at(root)?;
    // Each folder goes with the path by which the package reaches it.
    let mut pending = vec![(real_root.clone(), PathBuf::new())];
    let mut visited = HashSet::new();
    let mut links = Vec::new();
    let mut entries_seen = 0;
    while let Some((folder, folder_name)) = pending.pop() {
        if !visited.insert(folder.clone()) {
            continue;
        }
        let is_inside = folder.starts_with(&real_root);
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            entries_seen += 1;
            if entries_seen > MOST_FILES {
                return Err(say::too_many_files(MOST_FILES)).at(root);
            }
            let is_own_file = is_inside && entry.file_type().is_ok_and(|kind| kind.is_file());
            let Some(target) = (!is_own_file).then(|| target_of(&entry)).flatten() else {
                continue;
            };
            let name = folder_name.join(entry.file_name());
            let is_outside = !target.starts_with(&real_root);
            if is_outside && (real_root.starts_with(&target) || !is_shared(&target)) {
                let root = real_root.clone();
                links.push(OutwardLink { name, target, root });
            } else if entry.file_type().is_ok_and(|kind| !kind.is_file()) {
                pending.push((target, name));
            }
        }
    }
    Ok(links)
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
