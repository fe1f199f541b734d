//! One language's tools on this machine, and the terms on which they run.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::flags::CompilerFlags;
use super::recipe::Policy;
use crate::base::digest::Digest;
use crate::base::fileset::Files;
use crate::base::model::Size;
use crate::run::execution::{Executable, Execution, FilesOut, Stderr, WorkingFolder};
use crate::run::os::{Access, Allowance};
use crate::run::sandbox::Bounds;
use crate::source::language::{Language, Toolchain, search_path};

const COMPILE_SECONDS: u16 = 30;
pub const COMPILE_MEMORY: Size = Size::mib(2048);
pub const COMPILE_DISK: Size = Size::mib(512);

/// A compiler finds the sources in this folder within its own. The rest of its own folder takes
/// its temporary files.
pub const SOURCE_FOLDER: &str = "source";

/// What only compilers read. Each path that a program is allowed costs it time at every start.
const READ_BY_COMPILERS: [&str; 4] = [
    "/usr/include",
    "/usr/local/include",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

#[derive(Clone, Hash)]
pub struct LanguageTools {
    pub language: Arc<Language>,
    pub toolchain: Toolchain,
    pub policy: Policy,
    pub flags: CompilerFlags,
}

impl LanguageTools {
    /// A command that may read the toolchain and `reads`. `identity` stands for its words.
    pub fn executable(&self, words: Vec<String>, reads: &[&Path], identity: Digest) -> Executable {
        let mut command: Vec<OsString> = words.into_iter().map(Into::into).collect();
        // A user's row may start a command with a bare name.
        if let Some(name) = command.first_mut()
            && !name.as_bytes().contains(&b'/')
            && let Some(path) = search_path::on_path(name)
        {
            *name = path.into();
        }
        Executable {
            command,
            environment: self.toolchain.environment(&self.language.tools.environment),
            access: self.access(reads),
            digest: Digest::of("executable", (identity, self)),
        }
    }

    fn access(&self, reads: &[&Path]) -> Option<Arc<Access>> {
        if self.policy.unconfined {
            return None;
        }
        let granted = self.toolchain.reads.iter().chain(&self.policy.allow_read);
        let read = granted.map(PathBuf::as_path).chain(reads.iter().copied());
        Some(Arc::new(Access {
            read: read.map(Into::into).collect(),
            write: vec!["/dev/null".into()],
            allowance: Allowance::Nothing,
        }))
    }

    /// The flags for `{preferences}`. None forgives a warning where the user forbids them all.
    pub fn preferences(&self) -> Vec<String> {
        let commands = &self.language.commands;
        if !commands.compile.iter().any(|word| word == "{preferences}") {
            return Vec::new();
        }
        let is_strict = self.flags.words.iter().any(|flag| flag == "-Werror");
        let is_wanted = |flag: &&String| {
            let undoes_strictness = is_strict && flag.starts_with("-Wno-error");
            !(undoes_strictness || self.toolchain.unknown_flags.contains(flag))
        };
        let wanted = commands.preferences.iter().filter(is_wanted);
        wanted.map(|flag| self.toolchain.fill(flag)).collect()
    }

    pub fn compile_time_limit(&self) -> Duration {
        let seconds = self.language.commands.compile_seconds;
        Duration::from_secs(seconds.unwrap_or(COMPILE_SECONDS).into())
    }

    /// An execution of a compiler on `files`, in the folder `folder` among them.
    pub fn compilation(
        &self,
        words: Vec<String>,
        files: &Files,
        folder: &Path,
    ) -> Execution<'static> {
        let identity = Digest::of("compiler", &words);
        let named = self.flags.reads.iter().map(PathBuf::as_path);
        let reads: Vec<_> = READ_BY_COMPILERS
            .map(Path::new)
            .into_iter()
            .chain(named)
            .collect();
        let mut compiler = self.executable(words, &reads, identity);
        compiler
            .environment
            .extend_from_slice(&self.flags.environment);
        let limits = Bounds {
            cpu: self.compile_time_limit(),
            wall: self.compile_time_limit() * 2,

            memory: COMPILE_MEMORY,
            stack: Size::mib(64),
            output: Size::mib(8),
            tasks: 1024,
            disk: COMPILE_DISK,
        };
        let top = Path::new(SOURCE_FOLDER);
        let below_top = files
            .iter()
            .map(|(path, blob)| (top.join(path), blob.clone()));
        Execution {
            files_in: below_top.collect(),
            working_folder: WorkingFolder::Within(top.join(folder)),
            stderr: Stderr::WithStdout,
            files_out: FilesOut::Below(top.into()),
            ..Execution::new(compiler, limits)
        }
    }
}
