//! The files that go into a working folder and come out of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::blob::Blob;
use super::files::{descendants, folder_of};
use super::model::Content;
use super::{At, Result};

/// Files by their paths within a folder.
pub type Files = BTreeMap<PathBuf, Blob>;

/// Whether a link to a file stands for that file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// The links are a package's, which were checked when it was read.
    Followed,
    /// The links could be a stranger's, and lead to the user's own files.
    Skipped,
}

/// The paths of the files below a folder, without the hidden ones.
pub fn paths_below(folder: &Path, links: Links) -> Vec<PathBuf> {
    let is_file = |entry: &walkdir::DirEntry| {
        entry.file_type().is_file() || (links == Links::Followed && entry.path().is_file())
    };
    let entries = descendants(folder).filter(is_file);
    entries.map(walkdir::DirEntry::into_path).collect()
}

/// Opens files that lie below `folder`.
pub fn open(folder: &Path, paths: impl IntoIterator<Item = PathBuf>) -> Result<Files> {
    let open_one = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(&path).to_owned();
        Ok((name, Blob::open(&Content::File(path))?))
    };
    paths.into_iter().map(open_one).collect()
}

pub fn open_below(folder: &Path, links: Links) -> Result<Files> {
    open(folder, paths_below(folder, links))
}

/// Every file is made executable, since a confined linker cannot do that itself. Where
/// a file and a folder have the same name, the folder is left out.
pub fn write(folder: &Path, files: &Files) -> Result<()> {
    for (name, blob) in files {
        let mut folders = name.ancestors().skip(1);
        if folders.any(|above| files.contains_key(above)) {
            continue;
        }
        let path = folder.join(name);
        let write_one = || {
            if name.components().count() > 1 {
                fs::create_dir_all(folder_of(&path))?;
            }
            let mut options = File::options();
            let mut file = options
                .write(true)
                .create_new(true)
                .mode(0o700)
                .open(&path)?;
            blob.copy_to(&mut file)
        };
        write_one().at(&path)?;
    }
    Ok(())
}
