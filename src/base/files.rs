//! Writing files whole or not at all, and temporary folders that go away.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::NamedTempFile;

use super::model::case_order;
use super::{At, Result, overwriting, say, shown};

/// A file that is complete on disk but has not got its name yet.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let write = || {
            let folder = folder_of(path);
            fs::create_dir_all(folder)?;
            let mode = Permissions::from_mode(0o666);
            let file = tempfile::Builder::new()
                .prefix(".juiz-")
                .permissions(mode)
                .tempfile_in(folder)?;
            let mut writer = BufWriter::new(file.as_file());
            fill(&mut writer)?;
            writer
                .into_inner()
                .map_err(io::IntoInnerError::into_error)?
                .sync_all()?;
            io::Result::Ok(file)
        };
        Ok(Self {
            file: write().at(path)?,
            path: path.to_owned(),
        })
    }

    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(path, |file| file.write_all(bytes))
    }

    /// Takes the place of whatever file has the name, unless that was read or is a problem's.
    pub fn replace(self) -> Result<()> {
        overwriting::check(&self.path)?;
        self.update()
    }

    /// Takes the place, and the permissions, of a file that juiz itself keeps up to date.
    pub fn update(self) -> Result<()> {
        if let Ok(old) = self.path.metadata() {
            self.file
                .as_file()
                .set_permissions(old.permissions())
                .at(&self.path)?;
        }
        self.file
            .persist(&self.path)
            .map(drop)
            .map_err(|failure| failure.error)
            .at(&self.path)
    }

    /// Fails if the name is taken.
    pub fn create(self) -> Result<()> {
        match self.file.persist_noclobber(&self.path) {
            Ok(_) => Ok(()),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                Err(say::already_exists(shown(&self.path)))
            }
            Err(failure) => Err(failure.error).at(&self.path),
        }
    }
}

pub fn is_device(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

/// Writes a result to a file that the user named.
pub fn save(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A device or a pipe is written to, never replaced.
    if is_device(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let file = fs::File::options().append(true).open(path).at(path)?;
        let mut stream = BufWriter::new(file);
        return fill(&mut stream).and_then(|()| stream.flush()).at(path);
    }
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Draft::write(&real, fill)?.replace()
}

/// The folder that a path lies in, `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The extension in lower case, or nothing if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A stranger's name as a relative path that cannot lead out of the folder that it is joined to.
pub fn plain_path(name: &str) -> PathBuf {
    let parts = name.split('/').filter(|part| !part.is_empty());
    let plain = |part: &str| match part {
        "." | ".." => part.replace('.', "_"),
        _ => part.replace('\0', "_"),
    };
    parts.map(plain).collect()
}

/// Whether a name is one that systems and editors leave about.
pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || name.ends_with(b"~")
        || [
            &b"__MACOSX"[..],
            b"__pycache__",
            b"Thumbs.db",
            b"desktop.ini",
        ]
        .contains(&name)
}

/// What a folder holds, in natural order and without hidden names. Nothing if it is no folder.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    children_named(folder, |_| true)
}

/// Those of them whose names fit. This is quick even among thousands of cases.
pub fn children_named(folder: &Path, fits: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
    names.retain(|name| !is_hidden(name) && fits(&name.to_string_lossy()));
    names.sort_by(|a, b| case_order(&a.to_string_lossy(), &b.to_string_lossy()));
    names.iter().map(|name| folder.join(name)).collect()
}

/// Everything below a folder that is not hidden, in order. Links are not followed.
pub fn descendants(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    let walk = walkdir::WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    walk.filter_entry(|entry| !is_hidden(entry.file_name()))
        .flatten()
}

/// `$variable/juiz`, else `~/fallback/juiz`.
pub fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let stated = std::env::var_os(variable).map(PathBuf::from);
    let absolute = stated.filter(|path| path.is_absolute());
    let folder = absolute.or_else(|| Some(std::env::home_dir()?.join(fallback)))?;
    Some(folder.join("juiz"))
}

/// The one temporary folder of this process, made when it is first needed.
#[derive(Default)]
pub struct Scratch {
    root: OnceLock<Result<Folder>>,
    next: AtomicU64,
}

impl Scratch {
    pub fn root(&self) -> Result<&Path> {
        let root = self.root.get_or_init(|| {
            let base = Self::base();
            let private = Permissions::from_mode(0o700);
            let root = tempfile::Builder::new()
                .prefix("juiz-")
                .permissions(private)
                .tempdir_in(&base);
            let root = root.at(&base).map_err(say::no_temporary_folder)?.keep();
            Ok(Folder(root.canonicalize().unwrap_or(root)))
        });
        root.as_ref().map(Folder::path).map_err(Clone::clone)
    }

    /// Programs are run from here, so a temporary folder mounted `noexec` will not do.
    pub fn base() -> PathBuf {
        let usual = std::env::temp_dir();
        let cache =
            || user_folder("XDG_CACHE_HOME", ".cache").filter(|f| fs::create_dir_all(f).is_ok());
        if forbids_programs(&usual) {
            cache().unwrap_or(usual)
        } else {
            usual
        }
    }

    pub fn folder(&self) -> Result<Folder> {
        let path = self
            .root()?
            .join(self.next.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path).at(&path)?;
        Ok(Folder(path))
    }

    /// A folder that lasts as long as the scratch space.
    pub fn lasting_folder(&self) -> Result<PathBuf> {
        self.folder()
            .map(|folder| std::mem::take(&mut std::mem::ManuallyDrop::new(folder).0))
    }
}

fn forbids_programs(folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(mount) = rustix::fs::statvfs(folder) {
        return mount.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    }
    let _ = folder;
    false
}

/// A folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes a folder as far as that is possible.
pub fn remove(folder: &Path) {
    let _ = empty(folder).and_then(|()| fs::remove_dir(folder));
}

/// Removes all that a folder holds, however a program left it. Inner folders are moved up rather
/// than entered, because a nest can be deeper than any path or stack.
pub fn empty(folder: &Path) -> io::Result<()> {
    let open_up = |path: &Path| drop(fs::set_permissions(path, Permissions::from_mode(0o700)));
    let mut pending = vec![folder.to_owned()];
    let mut free_names = (0u64..)
        .map(|n| folder.join(format!(".{n}")))
        .filter(|p| !p.exists());
    while let Some(current) = pending.pop() {
        for entry in fs::read_dir(&current)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path);
            if current != folder {
                let moved = free_names.next().unwrap_or_default();
                fs::rename(&path, &moved)?;
                path = moved;
            }
            pending.push(path);
        }
        if current != folder {
            fs::remove_dir(current)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("marks.csv");
        fs::write(&path, "old").unwrap();
        let draft = Draft::write(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(draft.is_err_and(|error| error.to_string().contains("disk is full")));
        assert!(Draft::of(&path, b"new").unwrap().create().is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
