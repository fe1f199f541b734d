//! Everything that one run of a program depends on, as a value.

use std::ffi::OsString;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use educe::Educe;

use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::digest::Digest;
use crate::base::fileset::Files;
use crate::base::model::Content;
use crate::run::os::{Access, Allowance};
use crate::run::sandbox::Bounds;

/// Its hash is the key of its result. A stdin that is not a file adds only that fact.
#[derive(Educe)]
#[educe(Hash)]
pub struct Execution<'a> {
    pub program: Executable,
    pub arguments: Vec<OsString>,
    pub working_folder: WorkingFolder,
    /// The files that the program finds in its folder.
    pub files_in: Files,
    /// The empty folders that it finds there.
    pub folders_in: Vec<PathBuf>,
    pub stdin: Stdin<'a>,
    pub stdout: Stdout,
    pub stderr: Stderr,
    pub limits: Bounds,
    pub files_out: FilesOut,
    /// The seed of Python's hashes of strings, and so of the order of its sets.
    pub hash_seed: Option<u8>,
    /// Whether its whole stdout and stderr are kept, as a [`Recording`](super::Recording).
    #[educe(Hash(ignore))]
    pub records: bool,
}

/// A command, with the environment and the confinement that it runs in.
#[derive(Clone, Debug, Educe)]
#[educe(Hash)]
pub struct Executable {
    #[educe(Hash(ignore))]
    pub command: Vec<OsString>,
    /// Each is `NAME=value`.
    #[educe(Hash(ignore))]
    pub environment: Vec<OsString>,
    /// With `None` it runs unconfined.
    #[educe(Hash(ignore))]
    pub access: Option<Arc<Access>>,
    /// The digest of the program and its toolchain. It stands for the fields above, which may hold
    /// temporary paths.
    pub digest: Digest,
}

impl Executable {
    pub fn allow_reading(&mut self, path: impl Into<OsString>) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).read.push(path.into());
        }
    }

    pub fn allow_tracing_itself(&mut self) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).allowance = Allowance::Tracing;
        }
    }

    pub fn allow_scripting(&mut self) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).allowance = Allowance::Scripting;
        }
    }

    pub fn allow_writing(&mut self, path: impl Into<OsString>) {
        if let Some(access) = &mut self.access {
            Arc::make_mut(access).write.push(path.into());
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub enum WorkingFolder {
    /// The execution's own folder, which holds nothing but its files.
    Own,
    /// A folder at this path within its own.
    Within(PathBuf),
    /// The user's current folder.
    Users,
}

#[derive(Educe)]
#[educe(Hash)]
pub enum Stdin<'a> {
    /// A regular file, as on other judges, which the program may also reopen as `/dev/stdin`.
    File(Input<'a>),
    /// A pipe that the judge writes to while the program runs.
    Pipe,
    /// The terminal that is also its stdout, on which the judge types.
    Terminal,
    /// One of the judge's own descriptors.
    Inherited(#[educe(Hash(ignore))] BorrowedFd<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stdout {
    Pipe,
    /// A pseudo-terminal, on which programs flush as they do for a person.
    Terminal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stderr {
    /// Its start and end come back in the outcome.
    Apart,
    WithStdout,
    /// A pipe that the judge reads while the program runs.
    Pipe,
}

/// The files to take from an execution's folder once it has ended.
#[derive(Clone, Debug, Hash)]
pub enum FilesOut {
    /// Those of these that exist.
    Named(Vec<PathBuf>),
    /// All that lie below this folder, by their paths within it.
    Below(PathBuf),
}

/// The bytes for a program's stdin.
#[derive(Clone, Educe)]
#[educe(Hash)]
pub struct Input<'a> {
    pub blob: Blob,
    /// The file that holds exactly these bytes, where it is too large to be worth copying.
    #[educe(Hash(ignore))]
    pub(super) path: Option<&'a Path>,
}

impl<'a> Input<'a> {
    /// Opens a case's input as the clean file would read.
    pub fn open(content: &'a Content) -> Result<Self> {
        let saved = Blob::open(content)?;
        if let Some(cleaned) = saved.cleaned(0)? {
            return Ok(Self::of(cleaned));
        }
        let path = match saved {
            Blob::File(..) => content.path(),
            _ => None,
        };
        Ok(Self { blob: saved, path })
    }

    pub fn of(blob: Blob) -> Self {
        Self { blob, path: None }
    }
}

impl Execution<'_> {
    /// An execution with no arguments, no files and an empty stdin.
    pub fn new(program: Executable, limits: Bounds) -> Self {
        Self {
            program,
            arguments: Vec::new(),
            working_folder: WorkingFolder::Own,
            files_in: Files::new(),
            folders_in: Vec::new(),
            stdin: Stdin::File(Input::of(Blob::EMPTY)),
            stdout: Stdout::Pipe,
            stderr: Stderr::Apart,
            limits,
            files_out: FilesOut::Named(Vec::new()),
            hash_seed: None,
            records: false,
        }
    }
}
