//! Compiling staged files, or taking the result from the cache.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::header::PrecompiledHeaders;
use super::recipe::Flavour;
use super::stage::Staged;
use super::tools::{COMPILE_DISK, COMPILE_MEMORY, LanguageTools, SOURCE_FOLDER};
use crate::execution::fault::{self, Role};
use crate::execution::files::Files;
use crate::execution::{Execution, Finished};
use crate::model::{Confinement, seconds};
use crate::sandbox::{End, Sandbox, Stop};
use crate::support::blob::Blob;
use crate::support::cache::Cache;
use crate::words::{Result, Text, clip, say};

pub enum Compiled {
    /// The files that the compiler made or changed.
    Made(Files),
    /// The source is at fault, for this reason.
    Rejected(Text),
}

pub struct Compilation<'a> {
    pub staged: &'a Staged,
    pub tools: &'a LanguageTools,
    pub flavour: Flavour,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub headers: &'a PrecompiledHeaders,
}

/// One run of the compiler.
struct Attempt {
    finished: Finished,
    /// What it printed, with the user's own file names in it.
    printed: String,
}

impl Compilation<'_> {
    pub fn run(&self) -> Result<Compiled> {
        let language = &self.tools.language;
        if language.commands.compile.is_empty() {
            return Ok(Compiled::Made(Files::new()));
        }
        if !self.is_cacheable() {
            return self.compile();
        }
        let key = self.execution(self.flavour.flags(language)).digest()?;
        if let Some(made) = self.cache.get(key).and_then(|entry| unpack(&entry)) {
            return Ok(Compiled::Made(made));
        }
        let compiled = self.compile()?;
        if let Compiled::Made(made) = &compiled {
            self.cache.put(key, &pack(made)?);
        }
        Ok(compiled)
    }

    /// A compiler with a wider view may read files that the digest knows nothing of.
    fn is_cacheable(&self) -> bool {
        let policy = &self.tools.policy;
        let sees_more = policy.unconfined
            || !policy.allow_read.is_empty()
            || crate::os::confinement() == Confinement::None;
        let info = &self.staged.info;
        !sees_more || (self.staged.imports_were_followed && !info.names_outside_file)
    }

    fn execution(&self, flags: &[String]) -> Execution<'static> {
        let staged = self.staged;
        let mut words = Vec::new();
        for word in self.tools.language.commands.compile.iter().chain(flags) {
            match word.as_str() {
                "{sources}" => words.extend_from_slice(&staged.sources),
                _ => words.push(
                    self.tools
                        .toolchain
                        .fill(word)
                        .replace("{main}", &staged.main),
                ),
            }
        }
        self.tools.compilation(words, &staged.files, &staged.folder)
    }

    /// What only makes the build faster is tried first, and dropped if it may be why that failed.
    fn compile(&self) -> Result<Compiled> {
        let flags = self.flavour.flags(&self.tools.language);
        let header = match self.flavour {
            Flavour::Sanitized => None,
            _ => self.headers.folder_for(&self.staged.info.text, self.tools),
        };
        let mut attempt = self.attempt(flags, header.as_deref())?;
        let took_shortcuts =
            header.is_some() || (self.flavour == Flavour::Faster && !flags.is_empty());
        if took_shortcuts && self.failed_outside_the_sources(&attempt) {
            attempt = self.attempt(&[], None)?;
            if let (End::Exited(0), Some(damaged)) = (attempt.finished.outcome.end, &header) {
                let _ = std::fs::remove_dir_all(damaged);
            }
        }
        Ok(match fault::of(Role::Compiler, &attempt.finished.outcome) {
            None => Compiled::Made(self.without_inputs(attempt.finished.files)?),
            Some(_) => Compiled::Rejected(self.reason(&attempt)),
        })
    }

    fn attempt(&self, flags: &[String], header: Option<&Path>) -> Result<Attempt> {
        let mut execution = self.execution(flags);
        if let Some(folder) = header {
            execution.arguments = vec!["-I".into(), folder.into()];
            execution.program.allow_reading(folder);
        }
        let mut printed = Vec::new();
        let finished = execution.run(self.sandbox, &mut printed)?;
        let folder = finished
            .folder
            .join(SOURCE_FOLDER)
            .join(&self.staged.folder);
        let folder: PathBuf = folder.components().collect();
        let printed = self.staged.info.with_names_from(&folder, &printed);
        Ok(Attempt { finished, printed })
    }

    fn failed_outside_the_sources(&self, attempt: &Attempt) -> bool {
        let names = &self.staged.info.names;
        let blames_a_source = |line: &str| {
            line.contains(": error: ") && names.iter().any(|name| line.starts_with(&name.original))
        };
        matches!(attempt.finished.outcome.end, End::Exited(1..))
            && !attempt.printed.lines().any(blames_a_source)
    }

    fn reason(&self, attempt: &Attempt) -> Text {
        match attempt.finished.outcome.end {
            End::Stopped(Stop::Cpu | Stop::Wall) => {
                say::compile_too_slow(seconds(self.tools.compile_time_limit()))
            }
            End::Stopped(Stop::Memory) => say::compile_too_big(COMPILE_MEMORY),
            End::Stopped(Stop::Disk | Stop::Tasks) => say::compile_too_much(COMPILE_DISK),
            _ if attempt.printed.trim().is_empty() => say::compile_silent(),
            _ => Text::verbatim(clip(attempt.printed.trim_end(), 16_000)),
        }
    }

    fn without_inputs(&self, mut files: Files) -> io::Result<Files> {
        for (path, given) in &self.staged.files {
            if let Some(left) = files.get(path)
                && left.to_vec()? == given.to_vec()?
            {
                files.remove(path);
            }
        }
        Ok(files)
    }
}

fn pack(files: &Files) -> Result<Vec<u8>> {
    let contents = files.values().map(|blob| blob.to_vec());
    let contents = contents.collect::<io::Result<Vec<_>>>()?;
    let paths = files.keys().map(|path| path.as_os_str().as_bytes());
    let pairs: Vec<(&[u8], &[u8])> = paths.zip(contents.iter().map(Vec::as_slice)).collect();
    postcard::to_stdvec(&pairs).map_err(Text::verbatim)
}

fn unpack(entry: &[u8]) -> Option<Files> {
    let pairs: Vec<(&[u8], &[u8])> = postcard::from_bytes(entry).ok()?;
    let file = |(path, bytes): (&[u8], &[u8])| {
        let blob = Blob::Memory(bytes.into());
        (PathBuf::from(OsStr::from_bytes(path)), blob)
    };
    Some(pairs.into_iter().map(file).collect())
}
