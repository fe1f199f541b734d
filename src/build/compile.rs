//! Compiling staged files, or taking the result from the cache.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::dependencies::Dependencies;
use super::go_library::{self, GoLibraries};
use super::header::PrecompiledHeaders;
use super::recipe::Flavour;
use super::source_info::without_folder;
use super::stage::Staged;
use super::tools::{COMPILE_DISK, COMPILE_MEMORY, LanguageTools, SOURCE_FOLDER};
use super::{diagnostics, leaks, make, naming, scripts};
use crate::base::blob::Blob;
use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::files::extension_of;
use crate::base::fileset::Files;
use crate::base::model::{Confinement, seconds};
use crate::base::{Result, Text, clip, say};
use crate::run::execution::{Execution, Finished};
use crate::run::sandbox::{End, Outcome, Sandbox, Stop};

pub enum Compiled {
    Made(Made),
    /// Whose fault this is has not been decided yet.
    Failed(Failure),
    /// The build ended well, but what it made cannot be judged, for this reason.
    Refused(Text),
}

#[derive(Default)]
pub struct Made {
    /// The files that the compiler made or changed.
    pub files: Files,
    pub dependencies: Dependencies,
}

pub struct Failure {
    pub outcome: Outcome,
    /// What the compiler printed, with the names under which the files were compiled.
    pub printed: String,
    /// The failure in words for the user.
    pub reason: Text,
}

pub struct Compiler<'a> {
    pub tools: &'a LanguageTools,
    pub flavour: Flavour,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub headers: &'a PrecompiledHeaders,
    pub go_libraries: &'a GoLibraries,
}

/// One run of the compiler.
struct Attempt {
    finished: Finished,
    /// The folder that it ran in.
    folder: PathBuf,
    printed: String,
}

impl Compiler<'_> {
    /// Compiles, unless the cache has the result and no file that went into it has changed.
    pub fn compile(&self, staged: &Staged) -> Result<Compiled> {
        if self.tools.language.commands.compile.is_empty() {
            return Ok(Compiled::Made(Made::default()));
        }
        if staged.uses_make {
            return self.make(staged);
        }
        let key = Digest::of("compile", self.execution(staged, &self.optional_flags()));
        let kept = self.cache.get(key).and_then(|entry| unpack(&entry));
        if let Some(made) = kept
            && self.may_cache(staged)
            && made.dependencies.are_unchanged()
        {
            return Ok(Compiled::Made(made));
        }
        let started = SystemTime::now();
        let attempt = self.best_attempt(staged)?;
        if attempt.finished.outcome.end != End::Exited(0) {
            return Ok(Compiled::Failed(self.failure(staged, attempt)));
        }
        let (made, rule_files) = made_by(staged, attempt)?;
        if self.may_cache(staged)
            && self.lists_all_it_read(staged, rule_files)
            && !made.dependencies.changed_since(started)
        {
            self.cache.put(key, &pack(&made)?);
        }
        Ok(Compiled::Made(made))
    }

    /// Nothing says which files `make` read, so its result is never cached.
    fn make(&self, staged: &Staged) -> Result<Compiled> {
        let execution = || make::execution(staged, self.tools, self.flavour);
        let mut as_script = execution();
        as_script.program.allow_scripting();
        let mut attempt = self.run(staged, as_script)?;
        if attempt.finished.outcome.end != End::Exited(0) {
            // Many first rules end by running the program, which may fail for want of input. As a
            // mere compiler, `make` stops at that very point.
            let mut until_the_run = None;
            if make::may_have_failed_in_program(&attempt.finished.files, &attempt.printed) {
                until_the_run = Some(self.run(staged, execution())?);
            }
            match until_the_run {
                Some(second)
                    if make::failed_only_to_run(&second.finished.files, &second.printed) =>
                {
                    attempt = second;
                }
                _ => return Ok(Compiled::Failed(self.failure(staged, attempt))),
            }
        }
        Ok(match make::program_among(&attempt.finished.files, staged) {
            Ok(files) => Compiled::Made(Made {
                files,
                ..Made::default()
            }),
            Err(reason) => Compiled::Refused(reason),
        })
    }

    /// Compiles without the cache or any optional flag, and returns the failure if there is one.
    pub fn try_afresh(&self, staged: &Staged) -> Result<Option<Failure>> {
        let attempt = self.attempt(staged, &[], None)?;
        let has_failed = attempt.finished.outcome.end != End::Exited(0);
        Ok(has_failed.then(|| self.failure(staged, attempt)))
    }

    /// Whether the compiler can read more than the program's files and the system's.
    fn has_wider_view(&self) -> bool {
        let policy = &self.tools.policy;
        policy.unconfined
            || !policy.allow_read.is_empty()
            || !self.tools.flags.reads.is_empty()
            || crate::run::os::confinement() == Confinement::None
    }

    /// A result is not kept where it may rest on a file that neither juiz nor the compiler lists.
    fn may_cache(&self, staged: &Staged) -> bool {
        let all_is_staged = staged.imports_were_followed && !staged.info.names_outside_file;
        !self.tools.flags.names_libraries && (all_is_staged || !self.has_wider_view())
    }

    /// Some compilers write the rules of each source over those of the one before.
    fn lists_all_it_read(&self, staged: &Staged, rule_files: usize) -> bool {
        if self.tools.language.commands.dependencies.is_empty() {
            return self.tools.flags.reads.is_empty();
        }
        rule_files >= staged.sources.len() || !self.has_wider_view()
    }

    /// The flags that a program builds without too.
    fn optional_flags(&self) -> Vec<String> {
        let language = &self.tools.language;
        [
            self.flavour.flags(language),
            &language.commands.dependencies,
        ]
        .concat()
    }

    fn execution(&self, staged: &Staged, optional_flags: &[String]) -> Execution<'static> {
        let commands = &self.tools.language.commands;
        let fill = |word: &String| self.tools.toolchain.fill(word);
        let mut template: Vec<_> = commands.compile.iter().map(fill).collect();
        self.tools.flags.insert_into(&mut template);
        template.extend(optional_flags.iter().map(fill));
        let mut words = Vec::new();
        for word in template {
            match word.as_str() {
                "{sources}" => words.extend_from_slice(&staged.sources),
                "{module}" => words.push(naming::module_name(&staged.language, staged.main_text())),
                _ => words.push(word.replace("{main}", &staged.main)),
            }
        }
        if let Some(flag) = &commands.include_flag {
            words.extend(
                staged
                    .header_folders
                    .iter()
                    .map(|folder| format!("{flag}{folder}")),
            );
        }
        let wraps_main = leaks::wraps_main(&staged.language, self.flavour);
        if wraps_main {
            let top = "../".repeat(1 + staged.folder.iter().count());
            words.extend(leaks::flags(&top));
        }
        let mut execution = self.tools.compilation(words, &staged.files, &staged.folder);
        execution.files_in.extend(wraps_main.then(leaks::header));
        if staged.is_scripted {
            execution.program.allow_scripting();
        }
        execution
    }

    /// What is optional is tried first, and dropped if it may be why the compile failed.
    fn best_attempt(&self, staged: &Staged) -> Result<Attempt> {
        let flags = self.optional_flags();
        let header = self.precompiled_header(staged);

        let first = self.attempt(staged, &flags, header.as_deref())?;
        let may_do_better = matches!(first.finished.outcome.end, End::Exited(1..))
            && self.flavour != Flavour::Sanitized
            && (header.is_some() || !flags.is_empty())
            && (first.printed.contains("PCH")
                || !diagnostics::blames_a_line(&first.printed, &staged.sources));
        if !may_do_better {
            return Ok(first);
        }
        let second = self.attempt(staged, &[], None)?;
        if let (End::Exited(0), Some(damaged)) = (second.finished.outcome.end, &header) {
            let _ = std::fs::remove_dir_all(damaged);
        }
        Ok(second)
    }

    /// What the compiler prints with `flags` added.
    pub(super) fn printed_with(&self, staged: &Staged, flags: &[String]) -> Result<String> {
        let header = self.precompiled_header(staged);
        Ok(self.attempt(staged, flags, header.as_deref())?.printed)
    }

    fn precompiled_header(&self, staged: &Staged) -> Option<PathBuf> {
        if self.flavour == Flavour::Sanitized || !self.tools.flags.keep_the_meaning_of_headers() {
            return None;
        }
        self.headers.folder_for(&staged.info.text, self.tools)
    }

    fn attempt(&self, staged: &Staged, flags: &[String], header: Option<&Path>) -> Result<Attempt> {
        let mut execution = self.execution(staged, flags);
        if let Some(folder) = header {
            execution.arguments = vec!["-I".into(), folder.into()];
            execution.program.allow_reading(folder);
        }
        let libraries = self.go_libraries;
        if let Some(folder) = libraries.folder_for(staged, self.tools, self.sandbox, self.cache) {
            go_library::read_from(&folder, &mut execution.program);
        }
        self.run(staged, execution)
    }

    fn run(&self, staged: &Staged, execution: Execution) -> Result<Attempt> {
        let mut printed = Vec::new();
        let finished = execution.run(self.sandbox, &mut printed)?;
        let folder = finished.folder.join(SOURCE_FOLDER).join(&staged.folder);
        let folder: PathBuf = folder.components().collect();
        let printed = without_folder(&folder, &printed);
        Ok(Attempt {
            finished,
            folder,
            printed,
        })
    }

    fn failure(
        &self,
        staged: &Staged,
        Attempt {
            finished, printed, ..
        }: Attempt,
    ) -> Failure {
        let reason = match finished.outcome.end {
            End::Stopped(Stop::Cpu | Stop::Wall) => {
                say::compile_too_slow(seconds(self.tools.compile_time_limit()))
            }
            End::Stopped(Stop::Memory) => say::compile_too_big(COMPILE_MEMORY),
            End::Stopped(Stop::Disk | Stop::Tasks) => say::compile_too_much(COMPILE_DISK),
            _ if printed.trim().is_empty() => say::compile_silent(),
            _ => Text::verbatim(staged.info.rename(clip(printed.trim_end(), 16_000))),
        };
        Failure {
            outcome: finished.outcome,
            printed,
            reason,
        }
    }
}

/// What a successful attempt made, and how many files of make rules were among that.
fn made_by(
    staged: &Staged,
    Attempt {
        finished, folder, ..
    }: Attempt,
) -> io::Result<(Made, usize)> {
    let lists_dependencies = !staged.language.commands.dependencies.is_empty();
    let mut files = Files::new();
    let mut rules = Vec::new();
    for (path, blob) in finished.files {
        match staged.files.get(&path) {
            Some(given) if given.to_vec()? == blob.to_vec()? => {}
            None if lists_dependencies && extension_of(&path) == "d" => rules.push(blob.to_vec()?),
            _ => {
                files.insert(path, blob);
            }
        }
    }
    if staged.is_scripted {
        scripts::relocate(&mut files, &folder)?;
    }
    let dependencies = Dependencies::read(&rules, &folder, &finished.folder);
    Ok((
        Made {
            files,
            dependencies,
        },
        rules.len(),
    ))
}

/// The path and the content of each file in a cache entry.
type PackedFiles<'a> = Vec<(&'a [u8], &'a [u8])>;

fn pack(made: &Made) -> Result<Vec<u8>> {
    let contents = made.files.values().map(Blob::to_vec);
    let contents = contents.collect::<io::Result<Vec<_>>>()?;
    let paths = made.files.keys().map(|path| path.as_os_str().as_bytes());
    let files: PackedFiles = paths.zip(contents.iter().map(Vec::as_slice)).collect();
    postcard::to_stdvec(&(&made.dependencies, files)).map_err(Text::verbatim)
}

fn unpack(entry: &[u8]) -> Option<Made> {
    let (dependencies, files): (Dependencies, PackedFiles) = postcard::from_bytes(entry).ok()?;
    let file = |(path, bytes): (&[u8], &[u8])| {
        (
            PathBuf::from(OsStr::from_bytes(path)),
            Blob::Memory(bytes.into()),
        )
    };
    Some(Made {
        files: files.into_iter().map(file).collect(),
        dependencies,
    })
}
