//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Language;
use super::toolchain::{self, Toolchain};
use crate::model::{Confinement, Limits, Size};
use crate::os::{self, Access};
use crate::sandbox::{Bounds, Job};
use crate::support::files::Folder;
use crate::words::{Result, say};

/// What explanations need to know of a program's source.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub language: Option<Arc<Language>>,
    /// Of the main file.
    pub text: String,
    /// Each file's name as it was compiled, and as the user knows it.
    pub names: Vec<(String, String)>,
    /// The class that a Java program starts from.
    pub class: Option<String>,
    /// Whether it names a file that exists but was not copied with it.
    pub reaches_out: bool,
    /// The folder that it was copied to.
    pub folder: PathBuf,
}

impl Listing {
    /// What a compiler or a program printed, with the user's own file names in it.
    pub fn translate(&self, bytes: &[u8]) -> String {
        let mut text = crate::support::decode::characters(bytes);
        if self.folder.is_absolute() {
            text = text.replace(&format!("{}/", self.folder.display()), "");
        }
        let renamed = self.names.iter().filter(|(ours, theirs)| ours != theirs);
        renamed.fold(text, |text, (ours, theirs)| text.replace(ours, theirs))
    }
}

#[derive(Debug)]
pub struct Program {
    pub listing: Listing,
    /// Files that it must find in its working folder.
    pub data: Vec<(PathBuf, Vec<u8>)>,
    pub(super) command: Vec<OsString>,
    pub(super) environment: Vec<OsString>,
    pub(super) access: Option<Arc<Access>>,
    /// Its own folder. A command has none, and runs in the user's.
    pub(super) folder: Option<Folder>,
}

impl Program {
    /// Processes and threads at once.
    pub const TASKS: usize = 256;
    /// What it may keep in its working folder.
    pub const DISK: Size = Size::mib(64);

    /// The user's own command, in their folder and environment.
    pub fn command(words: &[OsString]) -> Result<Self> {
        let name = words.first().cloned().unwrap_or_default();
        let program =
            toolchain::on_path(&name).ok_or_else(|| say::no_such_command(name.display()))?;
        let environment = std::env::vars_os()
            .map(|(name, value)| [name, "=".into(), value].into_iter().collect());
        Ok(Self {
            listing: Listing::default(),
            data: Vec::new(),
            command: [program.into()]
                .into_iter()
                .chain(words.iter().skip(1).cloned())
                .collect(),
            environment: environment.collect(),
            access: None,
            folder: None,
        })
    }

    /// How to run it within `limits`.
    pub fn job(&self, limits: &Limits) -> Job {
        let mib = (limits.memory.0 >> 20).max(16);
        // A runtime's own stack check must come before the system's, and Java takes 1 GiB at most.
        let stack_kib = (mib * 1024 - 2048).min(1 << 20);
        // The virtual machine needs room beside the heap, or garbage alone would pass the limit.
        let heap_mib = mib.saturating_sub(44).max(mib / 2);
        let numbers = [
            ("{memory_mib}", mib),
            ("{heap_mib}", heap_mib),
            ("{stack_kib}", stack_kib),
        ];
        let fill = |word: &OsString| match word
            .to_str()
            .filter(|word| self.folder.is_some() && word.contains('{'))
        {
            Some(word) => numbers
                .iter()
                .fold(word.to_owned(), |word, (name, n)| {
                    word.replace(name, &n.to_string())
                })
                .into(),
            None => word.clone(),
        };
        Job {
            command: self.command.iter().map(fill).collect(),
            environment: self.environment.clone(),
            folder: self
                .folder
                .is_none()
                .then(|| std::env::current_dir().unwrap_or_default().into()),
            access: self.access.clone(),
            bounds: Bounds {
                cpu: limits.near_miss(),
                wall: limits.wall(),
                patient: false,
                memory: limits.memory,
                stack: Size::mib(mib.min(4096) + 1),
                tasks: Self::TASKS,
                disk: Self::DISK,
            },
        }
    }

    pub fn is_confined(&self) -> bool {
        self.access.is_some()
    }

    /// Its confinement, and the allowed folder that lowers it by holding one of `secrets`.
    pub fn confinement(&self, secrets: &[PathBuf]) -> (Confinement, Option<PathBuf>) {
        let Some(access) = &self.access else {
            return (Confinement::None, None);
        };
        let mut readable = access
            .read
            .iter()
            .filter_map(|path| Path::new(path).canonicalize().ok());
        let exposing = readable.find(|path| secrets.iter().any(|secret| secret.starts_with(path)));
        let ceiling = if exposing.is_some() {
            Confinement::Partial
        } else {
            Confinement::Full
        };
        (os::confinement().min(ceiling), exposing)
    }
}

/// The little that a program is told of its surroundings.
pub fn environment(language: &Language, toolchain: &Toolchain) -> Vec<OsString> {
    let own = language.environment.iter();
    let own = own.map(|pair| {
        pair.replace("{prefix}", &toolchain.prefix.to_string_lossy())
            .into()
    });
    let path = ["PATH=".into(), toolchain.path_variable()]
        .into_iter()
        .collect();
    [path, "LANG=C.UTF-8".into(), "TERM=xterm".into()]
        .into_iter()
        .chain(own)
        .collect()
}
