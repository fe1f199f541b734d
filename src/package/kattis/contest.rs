//! The contest around a package, whose problems may share files by links.

use std::path::{Path, PathBuf};

use super::has_settings;
use crate::base::files;
use crate::base::paths::UNPACKED_FOLDER;

/// The files by which DOMjudge, BAPCtools and the ICPC's tools know the folder of a contest.
const MARKERS: [&str; 3] = ["contest.yaml", "problems.yaml", "problemset.yaml"];

/// How many folders above a problem its contest may be marked.
const MOST_LEVELS: usize = 4;

/// The extensions of what problems share: programs, test data and parts of statements.
const SHARED_EXTENSIONS: &[&str] = &[
    "ans", "c", "cc", "cls", "cpp", "ctd", "cxx", "h", "hh", "hpp", "in", "java", "kt", "py", "rs",
    "sty", "tex", "viva",
];

enum Contest {
    /// A zip, or a folder that says that it is a contest. Any file in it may be shared.
    Known(PathBuf),
    /// A folder with several packages. It may as well be where a user keeps downloads, so only the
    /// files of those packages and the kinds of file that problems share count as part of it.
    Presumed(PathBuf),
}

/// Tells whether a path is one that the contest around the package at `root` shares with it.
pub fn shared_with(root: &Path) -> impl Fn(&Path) -> bool {
    let contest = std::cell::LazyCell::new(|| Contest::around(&root.canonicalize().ok()?));
    move |path| contest.as_ref().is_some_and(|contest| contest.shares(path))
}

impl Contest {
    fn around(problem: &Path) -> Option<Self> {
        let is_zip = |folder: &&Path| files::folder_of(folder).ends_with(UNPACKED_FOLDER);
        let is_marked = |folder: &&Path| MARKERS.iter().any(|file| folder.join(file).is_file());
        let marked = || {
            problem
                .ancestors()
                .skip(1)
                .take(MOST_LEVELS)
                .find(is_marked)
        };
        if let Some(folder) = problem.ancestors().find(is_zip).or_else(marked) {
            return Some(Self::Known(folder.to_owned()));
        }
        let parent = problem.parent()?;
        let is_sibling =
            |path: &PathBuf| path != problem && !path.is_symlink() && has_settings(path);
        if !files::children(parent).iter().any(is_sibling) {
            return None;
        }
        let folder = if parent.ends_with("problems") {
            parent.parent()?
        } else {
            parent
        };
        Some(Self::Presumed(folder.to_owned()))
    }

    /// Whether a link may lead to `path`, which has no links in it.
    fn shares(&self, path: &Path) -> bool {
        let (Self::Known(folder) | Self::Presumed(folder)) = self;
        let Ok(inner) = path.strip_prefix(folder) else {
            return false;
        };
        if inner.iter().any(files::is_hidden) {
            return false;
        }
        // The files in a shared folder are asked about one by one.
        matches!(self, Self::Known(_))
            || path.is_dir()
            || SHARED_EXTENSIONS.contains(&files::extension_of(path).as_str())
            || path
                .ancestors()
                .take_while(|above| above != folder)
                .any(has_settings)
    }
}
