//! Running a compiler within its own limits and confinement.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Language;
use super::program::environment;
use super::toolchain::Toolchain;
use crate::model::Size;
use crate::os::Access;
use crate::sandbox::{Bounds, End, Job, Pipe, Sandbox};
use crate::words::Result;

const COMPILE_SECONDS: u16 = 30;
pub const COMPILE_MEMORY: Size = Size::mib(2048);
pub const COMPILE_DISK: Size = Size::mib(512);

/// What only compilers read. Each path that a program is allowed costs it time at every start.
const TO_COMPILE: [&str; 4] = [
    "/usr/include",
    "/usr/local/include",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

/// What the user lets programs do.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub unconfined: bool,
    /// Real paths.
    pub allow_read: Vec<PathBuf>,
}

/// One language's tools, and the terms on which they run.
#[derive(Clone)]
pub struct Compiler {
    pub sandbox: Arc<Sandbox>,
    pub language: Arc<Language>,
    pub policy: Policy,
    pub toolchain: Toolchain,
}

impl Compiler {
    pub fn fill(&self, word: &str) -> String {
        let Toolchain {
            tool,
            bin,
            prefix,
            runtime,
            ..
        } = &self.toolchain;
        let paths = [
            ("{tool}", tool),
            ("{bin}", bin),
            ("{prefix}", prefix),
            ("{runtime}", runtime),
        ];
        paths.iter().fold(word.to_owned(), |word, (name, path)| {
            word.replace(name, &path.to_string_lossy())
        })
    }

    /// A user's row may start a command with a bare name.
    pub fn on_path(&self, mut command: Vec<OsString>) -> Vec<OsString> {
        if let Some(name) = command
            .first_mut()
            .filter(|name| !name.as_bytes().contains(&b'/'))
        {
            *name = super::toolchain::on_path(name).map_or_else(|| name.clone(), Into::into);
        }
        command
    }

    pub fn time(&self) -> Duration {
        Duration::from_secs(
            self.language
                .compile_seconds
                .unwrap_or(COMPILE_SECONDS)
                .into(),
        )
    }

    pub fn access(&self, read: &[&Path], write: &[&Path]) -> Option<Arc<Access>> {
        let granted = self
            .toolchain
            .reads
            .iter()
            .chain(&self.policy.allow_read)
            .map(PathBuf::as_path);
        let read = granted
            .chain(read.iter().copied())
            .map(Into::into)
            .collect();
        let write = write
            .iter()
            .copied()
            .chain([Path::new("/dev/null")])
            .map(Into::into)
            .collect();
        (!self.policy.unconfined).then(|| Access { read, write }.into())
    }

    /// Runs a compiler in `folder`, free to write below `top`. Returns how it ended and what it printed.
    pub fn run(
        &self,
        command: Vec<OsString>,
        top: &Path,
        folder: &Path,
        also: Option<&Path>,
    ) -> Result<(End, Vec<u8>)> {
        let (cpu, memory, disk) = (self.time(), COMPILE_MEMORY, COMPILE_DISK);
        let job = Job {
            command: self.on_path(command),
            environment: environment(&self.language, &self.toolchain),
            folder: Some(folder.into()),
            access: self.access(
                &TO_COMPILE
                    .iter()
                    .map(Path::new)
                    .chain(also)
                    .collect::<Vec<_>>(),
                &[top],
            ),
            bounds: Bounds {
                cpu,
                wall: cpu * 2,
                patient: true,
                memory,
                stack: Size::mib(64),
                tasks: 1024,
                disk,
            },
        };
        let mut cell = self.sandbox.cell(&job)?;
        let (pipe, writer) = Pipe::new()?;
        cell.start(
            &job,
            &[
                File::open("/dev/null")?.as_fd(),
                writer.as_fd(),
                writer.as_fd(),
            ],
        )?;
        let mut printed = Vec::new();
        let outcome = cell.follow(pipe, Size::mib(8), &mut printed)?;
        Ok((outcome.end, printed))
    }
}
