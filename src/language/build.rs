//! Compiling a source, confined, once.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::JoinHandle;

use super::cache::{Cache, Key};
use super::compiler::{COMPILE_DISK, COMPILE_MEMORY, Compiler, Policy};
use super::header::{self, Header};
use super::program::environment;
use super::stage::{Refusal, Staged, Stager};
use super::toolchain::Toolchain;
use super::{Language, Languages, Listing, Program, java};
use crate::model::{Body, Confinement, Extras, Source, seconds};
use crate::sandbox::{End, Sandbox, Stop};
use crate::support::files::{descendants, folder_of};
use crate::words::{At, Result, Text, clip, say};

type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub extras: &'a Extras,
    /// Whether the source is part of the package.
    pub own: bool,
    /// Whether it is a checker or the like, rather than a solution.
    pub tool: bool,
    pub flavour: Flavour,
}

/// Which of a language's optional flags a build takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// None: for a program that is judged once, a longer link costs more than it saves.
    Plain,
    Faster,
    Sanitized,
}

impl Flavour {
    fn flags(self, language: &Language) -> &[String] {
        match self {
            Self::Plain => &[],
            Self::Faster => &language.faster,
            Self::Sanitized => &language.sanitize,
        }
    }
}

pub enum Built {
    Ready(Program),
    /// With the compiler's words.
    Rejected(Listing, Text),
    /// Its language is unknown, or not installed.
    Unavailable(Text),
}

pub struct Builder {
    pub languages: Languages,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    policy: Policy,
    toolchains: Mutex<HashMap<String, Result<Toolchain>>>,
    header: OnceLock<JoinHandle<()>>,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, policy: Policy) -> Result<Self> {
        let (toolchains, header) = Default::default();
        Ok(Self {
            languages: Languages::load()?,
            cache: Arc::new(Cache::open()),
            sandbox,
            policy,
            toolchains,
            header,
        })
    }

    pub fn build(&self, source: &Source, recipe: Recipe) -> Result<Built> {
        match &source.body {
            Body::Command(words) => return Program::command(words).map(Built::Ready),
            Body::Missing(why) => return Ok(Built::Rejected(Listing::default(), why.clone())),
            Body::Builtin(problem) => {
                let words = [
                    std::env::current_exe()?.into(),
                    "solve".into(),
                    problem.name().into(),
                ];
                return Program::command(&words).map(Built::Ready);
            }
            Body::Path(_) | Body::Text(_) => {}
        }
        let everywhere = [PathBuf::from("/")];
        let allowed = if self.policy.unconfined {
            &everywhere
        } else {
            &self.policy.allow_read[..]
        };
        let staged = match (Stager {
            languages: &self.languages,
            source,
            recipe,
            allowed,
        })
        .stage()
        {
            Ok(staged) => staged,
            Err(Refusal::Unknown(why)) => return Ok(Built::Unavailable(why)),
            Err(Refusal::Other(why)) => return Err(why),
        };
        let language = staged
            .listing
            .language
            .clone()
            .unwrap_or_else(|| Arc::new(as_it_is(&staged)));
        match self.toolchain(&language) {
            Ok(toolchain) => {
                let (sandbox, policy) = (self.sandbox.clone(), self.policy.clone());
                self.make(
                    staged,
                    &Compiler {
                        sandbox,
                        policy,
                        language,
                        toolchain,
                    },
                    recipe.flavour,
                    matches!(source.body, Body::Path(_)),
                )
            }
            Err(why) => Ok(Built::Unavailable(why)),
        }
    }

    fn toolchain(&self, language: &Language) -> Result<Toolchain> {
        if language.programs.is_empty() {
            return Ok(Toolchain::system());
        }
        let find = |language: &Language, runtime: Option<&Toolchain>| {
            let mut known = self
                .toolchains
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            known
                .entry(language.name.clone())
                .or_insert_with(|| Toolchain::find(language, runtime, &self.cache))
                .clone()
        };
        let runtime = language
            .runtime
            .as_ref()
            .map(|name| find(self.languages.named(name)?, None))
            .transpose()?;
        find(language, runtime.as_ref())
    }

    /// `followed` says whether the files that it names were looked for.
    fn make(
        &self,
        mut staged: Staged,
        compiler: &Compiler,
        flavour: Flavour,
        followed: bool,
    ) -> Result<Built> {
        let Compiler {
            language,
            toolchain,
            policy,
            ..
        } = compiler;
        let folder = self.sandbox.scratch.folder()?;
        let home = folder
            .path()
            .join(&staged.folder)
            .components()
            .collect::<PathBuf>();
        staged.listing.folder = home.clone();

        let contents = |key: Key, (path, bytes): &(PathBuf, Vec<u8>)| {
            key.and(path.as_os_str().as_bytes()).and(bytes)
        };
        let digest = staged.files.iter().fold(
            Key::new("program").and(&staged.main).and(&language.name),
            contents,
        );
        let flags = (
            &language.compile,
            &language.environment,
            flavour.flags(language),
        );
        let key = digest
            .and(&toolchain.identity)
            .and(format!("{flags:?} {policy:?}"));
        // A compiler with a wider view may have read files that the key knows nothing of.
        let sees_more = policy.unconfined
            || !policy.allow_read.is_empty()
            || crate::os::confinement() == Confinement::None;
        let cacheable = !(sees_more && (staged.listing.reaches_out || !followed));

        write_files(
            folder.path(),
            staged
                .files
                .iter()
                .map(|(path, bytes)| (path.as_path(), &bytes[..])),
        )?;
        if !language.compile.is_empty() {
            let entry = match self.cache.get(&key).filter(|_| cacheable) {
                Some(entry) => entry,
                None => {
                    if let Some(words) = self.compile(&staged, compiler, folder.path(), flavour)? {
                        return Ok(Built::Rejected(staged.listing, words));
                    }
                    let entry = pack(folder.path(), &staged.files)?;
                    if cacheable {
                        self.cache.put(&key, &entry);
                    }
                    entry
                }
            };
            let made: Vec<(&[u8], &[u8])> = postcard::from_bytes(&entry).map_err(Text::verbatim)?;
            let made = made
                .iter()
                .map(|(path, bytes)| (Path::new(OsStr::from_bytes(path)), *bytes));
            if language.class_files {
                let classes: Files = made
                    .clone()
                    .map(|(path, bytes)| (path.into(), bytes.into()))
                    .collect();
                staged.listing.class =
                    java::main_class(&classes, &staged.folder, &staged.listing.text);
                if staged.listing.class.is_none() {
                    return Ok(Built::Rejected(staged.listing, say::no_main_method()));
                }
            }
            write_files(folder.path(), made)?;
        }

        let class = staged.listing.class.clone().unwrap_or_default();
        let word = |word: &String| {
            let word = compiler
                .fill(word)
                .replace("{dir}", &home.to_string_lossy());
            OsString::from(
                word.replace("{class}", &class)
                    .replace("{main}", &staged.main),
            )
        };
        Ok(Built::Ready(Program {
            command: compiler.on_path(language.run.iter().map(word).collect()),
            environment: environment(language, toolchain),
            access: compiler.access(&[folder.path()], &[]),
            listing: staged.listing,
            data: staged.data,
            folder: Some(folder),
        }))
    }

    /// Compiles in `top`, and returns the reason if it fails. What only makes it faster is
    /// tried first, and dropped if the failure may be its doing.
    fn compile(
        &self,
        staged: &Staged,
        compiler: &Compiler,
        top: &Path,
        flavour: Flavour,
    ) -> Result<Option<Text>> {
        let language = &compiler.language;
        let attempt = |flags: &[String], header: Option<&Path>| {
            let words = language
                .compile
                .iter()
                .chain(flags)
                .flat_map(|word| match word.as_str() {
                    "{sources}" => staged.sources.clone(),
                    _ => vec![compiler.fill(word).replace("{main}", &staged.main)],
                });
            let include = header
                .into_iter()
                .flat_map(|folder| ["-I".into(), folder.into()]);
            let (end, printed) = compiler.run(
                words.map(Into::into).chain(include).collect(),
                top,
                &top.join(&staged.folder),
                header,
            )?;
            Ok::<_, Text>((end, staged.listing.translate(&printed)))
        };
        let header = if flavour == Flavour::Sanitized {
            None
        } else {
            self.header(staged, compiler)
        };
        let (mut end, mut printed) = attempt(flavour.flags(language), header.as_deref())?;
        let in_a_source = |line: &str| {
            staged
                .listing
                .names
                .iter()
                .any(|(_, name)| line.starts_with(name))
        };
        let sources_fault = printed
            .lines()
            .any(|line| line.contains(": error: ") && in_a_source(line));
        if matches!(end, End::Exited(1..))
            && !sources_fault
            && (header.is_some() || (flavour == Flavour::Faster && !language.faster.is_empty()))
        {
            (end, printed) = attempt(&[], None)?;
            if let (End::Exited(0), Some(header)) = (end, &header) {
                let _ = fs::remove_dir_all(header);
            }
        }
        let words = Text::verbatim(clip(printed.trim_end(), 16_000));
        Ok(Some(match end {
            End::Exited(0) => return Ok(None),
            End::Stopped(Stop::Cpu | Stop::Wall) => say::compile_too_slow(seconds(compiler.time())),
            End::Stopped(Stop::Memory) => say::compile_too_big(COMPILE_MEMORY),
            End::Stopped(Stop::Disk | Stop::Tasks) => say::compile_too_much(COMPILE_DISK),
            _ if printed.trim().is_empty() => say::compile_silent(),
            _ => words,
        }))
    }

    fn header(&self, staged: &Staged, compiler: &Compiler) -> Option<PathBuf> {
        let precompile = compiler.language.precompile.as_ref()?;
        let identity = format!(
            "{} {:?}",
            compiler.toolchain.identity, compiler.language.compile
        );
        match header::look_up(precompile, &staged.listing.text, &identity, &self.cache) {
            Header::Ready(folder) => return Some(folder),
            Header::Wanted(key) => {
                let (compiler, cache) = (compiler.clone(), self.cache.clone());
                // Without the header a compile is only slower, so its failure is nobody's concern.
                self.header.get_or_init(|| {
                    std::thread::spawn(move || drop(header::make(&compiler, &key, &cache)))
                });
            }
            Header::Absent => {}
        }
        None
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.header.take().map(JoinHandle::join);
    }
}

/// The row for an executable, or for a folder with `build` and `run` scripts.
fn as_it_is(staged: &Staged) -> Language {
    // Scripts end by making `run` executable, which confinement refuses and the builder does itself.
    let build = "mkdir \"$TMPDIR/bin\" && cp /bin/true \"$TMPDIR/bin/chmod\"; PATH=\"$TMPDIR/bin:$PATH\" ./build";
    let builds = staged.main == "run"
        && staged
            .files
            .iter()
            .any(|(path, _)| path == Path::new("build"));
    let compile = ["/bin/sh", "-c", build]
        .map(String::from)
        .into_iter()
        .filter(|_| builds)
        .collect();
    Language {
        compile,
        run: vec!["{dir}/{main}".into()],
        compile_seconds: Some(120),
        ..Language::default()
    }
}

/// Every file is made executable, since a confined linker cannot do that for its result.
fn write_files<'a>(top: &Path, files: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    for (name, bytes) in files {
        let path = top.join(name);
        let write = || {
            if name.components().count() > 1 {
                fs::create_dir_all(folder_of(&path))?;
            }
            let _ = fs::remove_file(&path);
            File::options()
                .write(true)
                .create_new(true)
                .mode(0o700)
                .open(&path)?
                .write_all(bytes)
        };
        write().at(&path)?;
    }
    Ok(())
}

/// The files that a compile made or changed, as a cache entry.
fn pack(top: &Path, given: &Files) -> Result<Vec<u8>> {
    let mut made = Vec::new();
    for entry in descendants(top).filter(|entry| entry.file_type().is_file()) {
        let file = (
            entry
                .path()
                .strip_prefix(top)
                .unwrap_or(entry.path())
                .to_owned(),
            fs::read(entry.path()).at(entry.path())?,
        );
        if !given.contains(&file) {
            made.push(file);
        }
    }
    let made: Vec<_> = made
        .iter()
        .map(|(path, bytes)| (path.as_os_str().as_bytes(), &bytes[..]))
        .collect();
    postcard::to_stdvec(&made).map_err(Text::verbatim)
}
