//! Compiling staged files, or taking the result from the cache.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::SystemTime;

use bytes::Bytes;

use super::attempts::{Attempt, Compiler};
use super::dependencies::Dependencies;
use super::stage::Staged;
use super::tools::{COMPILE_DISK, COMPILE_MEMORY};
use super::{driver, make, scripts};
use crate::base::blob::Blob;
use crate::base::digest::Digest;
use crate::base::files::extension_of;
use crate::base::fileset::Files;
use crate::base::model::{Confinement, seconds};
use crate::base::{Result, Text, clip, say};
use crate::run::sandbox::{End, Outcome, Stop};

/// This many characters are kept of what a compiler that succeeded has printed.
const LONGEST_WARNINGS: usize = 1 << 16;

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
    /// The compiler's warnings, with the names under which the files were compiled.
    pub printed: String,
    /// Whether it compiled only without the row's preferences.
    pub is_plain: bool,
}

pub struct Failure {
    pub outcome: Outcome,
    /// What the compiler printed, with the names under which the files were compiled.
    pub printed: String,
    /// The failure in words for the user.
    pub reason: Text,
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
        let key = Digest::of("compile", self.execution(staged, &self.usual_flags()));
        let kept = self.cache.get(key).and_then(|entry| unpack(&entry.into()));
        if let Some(made) = kept
            && self.may_cache(staged)
            && made.dependencies.are_unchanged()
        {
            return Ok(Compiled::Made(made));
        }
        if let Some(difference) = driver::other_heading(self, staged)? {
            return Ok(Compiled::Refused(difference));
        }
        let started = SystemTime::now();
        let attempt = self.best_attempt(staged)?;
        if !attempt.has_succeeded() {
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
        if !attempt.has_succeeded() {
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
                printed: attempt.printed,
                ..Made::default()
            }),
            Err(reason) => Compiled::Refused(reason),
        })
    }

    /// Compiles without the cache or any optional flag, and returns the failure if there is one.
    pub fn try_afresh(&self, staged: &Staged) -> Result<Option<Failure>> {
        let attempt = self.attempt(staged, &self.preferences_and(&[]), None)?;
        let has_failed = !attempt.has_succeeded();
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
        finished,
        folder,
        printed,
        is_plain,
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
            printed: clip(&printed, LONGEST_WARNINGS),
            is_plain,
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
    postcard::to_stdvec(&(&made.dependencies, files, &made.printed, made.is_plain))
        .map_err(Text::verbatim)
}

fn unpack(entry: &Bytes) -> Option<Made> {
    let (dependencies, files, printed, is_plain): (_, PackedFiles, _, _) =
        postcard::from_bytes(entry).ok()?;
    let file = |(path, bytes): (&[u8], &[u8])| {
        (
            PathBuf::from(OsStr::from_bytes(path)),
            Blob::Memory(entry.slice_ref(bytes)),
        )
    };
    Some(Made {
        files: files.into_iter().map(file).collect(),
        dependencies,
        printed,
        is_plain,
    })
}
