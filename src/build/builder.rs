//! The steps from a source to a program.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::attempts::Compiler;
use super::compile::{Compiled, Failure, Made};
use super::flags::CompilerFlags;
use super::go_library::GoLibraries;
use super::header::PrecompiledHeaders;
use super::health::ToolchainHealth;
use super::program::Program;
use super::recipe::{Flavour, Policy, Purpose, Recipe};
use super::select::{Selection, Selector};
use super::source_info::SourceInfo;
use super::stage::Staged;
use super::tools::LanguageTools;
use super::{diagnostics, driver, habits, hashes, java, scripts, warnings};
use crate::base::cache::Cache;
use crate::base::digest::{Digest, LastingDigest};
use crate::base::model::{Body, Extras, Source};
use crate::base::{ErrorKind, Result, Text, decode, fileset, lock, say};
use crate::run::sandbox::Sandbox;
use crate::source::language::{Language, Languages, Toolchain, find_toolchain, search_path};

/// How many times a program is compiled again with the files at fault left out.
const MOST_RETRIES: usize = 4;

pub enum Built {
    Ready(Program),
    /// The source does not compile, for this reason.
    Rejected(SourceInfo, Text),
}

pub struct Builder {
    pub languages: Languages,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    policy: Policy,
    toolchains: Mutex<HashMap<String, Result<Toolchain>>>,
    headers: PrecompiledHeaders,
    go_libraries: GoLibraries,
    health: ToolchainHealth,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, policy: Policy) -> Result<Self> {
        let cache = Arc::new(Cache::open());
        Ok(Self {
            languages: Languages::load()?,
            headers: PrecompiledHeaders::new(sandbox.clone(), cache.clone()),
            toolchains: Mutex::default(),
            go_libraries: GoLibraries::default(),
            health: ToolchainHealth::default(),
            cache,
            sandbox,
            policy,
        })
    }

    /// An `Err` means that the machine, not the source, kept it from being built.
    pub fn build(&self, source: &Source, recipe: Recipe) -> Result<Built> {
        let label = &source.label;
        match &source.body {
            Body::Command(words) => {
                Program::command(label, words, recipe.flavour).map(Built::Ready)
            }
            Body::Missing(why) => Ok(Built::Rejected(SourceInfo::default(), why.clone())),
            // A module that has to be a process of its own is this binary's `solve` command.
            Body::Module(problem) => {
                let this = std::env::current_exe()?;
                let words = [this.into(), "solve".into(), problem.name().into()];
                Program::command(label, &words, recipe.flavour).map(Built::Ready)
            }
            Body::Path(_) | Body::Project(_) | Body::Text(_) | Body::Scripted(_) => {
                let selection = self.select(source, recipe);
                let built = selection.and_then(|found| self.build_selection(found, recipe));
                with_advice_on_cargo(built, source)
            }
        }
    }

    /// The files that a program is built from, laid out as its compiler gets them but without
    /// those that only juiz needs. It is `None` if the language is unknown.
    pub fn stage(&self, source: &Source, recipe: Recipe) -> Result<Option<Staged>> {
        let mut selection = match self.select(source, recipe) {
            Err(why) if why.kind() == ErrorKind::LanguageMissing => return Ok(None),
            selection => selection?,
        };
        if let Some(why) = selection.ambiguity {
            return Err(why);
        }
        let mut staged = selection.candidates.swap_remove(0);
        // Only the compiler says whether a file that was taken on a guess belongs.
        if staged.optional.iter().any(|source| source.is_guessed)
            && let Ok(tools) = self.tools_for(&staged, recipe)
            && let compiler = self.compiler(&tools, recipe.flavour)
            && let Compiled::Failed(failure) = compiler.compile(&staged)?
            && let Some((smaller, _)) = compile_without_spare_files(&compiler, &staged, &failure)?
        {
            staged = smaller;
        }
        // Only the compiler's output says which class the program starts from.
        if staged.language.sources.class_files
            && let Ok(Built::Ready(program)) = self.build_staged(staged.clone(), recipe)
        {
            staged.info.class.clone_from(&program.info.class);
        }
        staged.drop_support();
        Ok(Some(staged))
    }

    /// Builds the smallest program of a language, if its row has one.
    pub fn build_trivial(&self, language: &Arc<Language>) -> Result<Option<Program>> {
        let Some(staged) = Staged::trivial(language) else {
            return Ok(None);
        };
        let recipe = Recipe {
            extras: &Extras::default(),
            cases: &[],
            problem_folders: &[],
            flags: &[],
            purpose: Purpose::Tool,
            flavour: Flavour::Plain,
        };
        match self.build_staged(staged, recipe)? {
            Built::Ready(program) => Ok(Some(program)),
            _ => Ok(None),
        }
    }

    /// The digest of all the files that a source is built from, and of how it is built. Nothing is
    /// compiled for it, and it is the same on any machine.
    pub fn source_digest(&self, source: &Source, recipe: Recipe) -> Digest {
        let files = match &source.body {
            Body::Command(words) => Some(Digest::of("command", words)),
            Body::Module(module) => Some(Digest::of("module", module)),
            // A source that cannot be read is reported where it is built.
            _ => (self.select(source, recipe).ok()).map(|found| Digest::of("staged", found)),
        };
        Digest::of("selection", (recipe.flags, files))
    }

    /// Starts a lasting digest of the user's files that a source is built from.
    pub fn files_digest(&self, source: &Source, recipe: Recipe) -> LastingDigest {
        let mut digester = LastingDigest::new("files");
        if let Body::Module(module) = source.body {
            return digester.bytes(module.name());
        }
        // A source that cannot be read is reported where it is built.
        let selection = self.select(source, recipe).into_iter();
        for mut staged in selection.flat_map(|selection| selection.candidates) {
            staged.drop_support();
            for (path, blob) in staged.files.iter().chain(&staged.data) {
                let bytes = decode::clean(&blob.to_vec().unwrap_or_default());
                if !driver::is_node_loader(&staged, path) {
                    digester = digester
                        .bytes(path.as_os_str().as_encoded_bytes())
                        .bytes(bytes);
                }
            }
        }
        digester
    }

    fn select(&self, source: &Source, recipe: Recipe) -> Result<Selection> {
        let everywhere = [PathBuf::from("/")];
        let allowed = if self.policy.unconfined {
            &everywhere
        } else {
            &self.policy.allow_read[..]
        };
        let languages = &self.languages;
        Selector {
            languages,
            source,
            recipe,
            allowed,
        }
        .select()
    }

    fn build_selection(&self, selection: Selection, recipe: Recipe) -> Result<Built> {
        let mut ready = Vec::new();
        let mut failed = Vec::new();
        for staged in selection.candidates {
            let label = staged.label.clone();
            match self.build_forgiving(staged, recipe) {
                Ok(Built::Ready(program)) => ready.push(program),
                // The first candidate may well be right, so no other is judged in its place.
                Err(why) if failed.is_empty() || why.kind() != ErrorKind::LanguageMissing => {
                    return Err(why);
                }
                other => failed.push((label, other)),
            }
            if selection.ambiguity.is_none() && !ready.is_empty() {
                break;
            }
        }
        if let Some(why) = selection.ambiguity
            && ready.len() != 1
        {
            return Err(why);
        }
        let Some(mut program) = ready.pop() else {
            return failed.swap_remove(0).1;
        };
        for (label, built) in failed {
            let remark = match (&built, label == program.label) {
                (Ok(Built::Rejected(info, _)), true) => {
                    say::judged_instead(info.main_name(), program.info.main_name())
                }
                _ => say::judged_instead(label, &program.label),
            };
            program.info.remarks.push(remark);
        }
        Ok(Built::Ready(program))
    }

    /// Only a program that does not compile as it is gets stand-ins, so a portable one is left alone.
    fn build_forgiving(&self, mut staged: Staged, recipe: Recipe) -> Result<Built> {
        if !staged.is_lenient {
            return self.build_staged(staged, recipe);
        }
        habits::wrap_void_main(&mut staged)?;
        let built = self.build_staged(staged.clone(), recipe)?;
        if matches!(built, Built::Rejected(..))
            && let Some(staged) = habits::with_stand_ins(staged)?
        {
            return self.build_staged(staged, recipe);
        }
        Ok(built)
    }

    fn build_staged(&self, mut staged: Staged, recipe: Recipe) -> Result<Built> {
        if let Some(refusal) = staged.refusal {
            return Ok(Built::Rejected(staged.info, refusal));
        }
        let tools = self
            .tools_for(&staged, recipe)
            .map_err(|why| why.of_kind(ErrorKind::LanguageMissing))?;
        staged.info.compiler_reads.clone_from(&tools.flags.reads);
        let compiler = self.compiler(&tools, recipe.flavour);
        let mut made = match compiler.compile(&staged)? {
            Compiled::Made(made) => made,
            Compiled::Refused(reason) => return Ok(Built::Rejected(staged.info, reason)),
            Compiled::Failed(failure) => {
                self.health.check(&compiler, &failure)?;
                let Some((smaller, made)) =
                    compile_without_spare_files(&compiler, &staged, &failure)?
                else {
                    return Ok(Built::Rejected(staged.info, failure.reason));
                };
                staged = smaller;
                made
            }
        };
        staged.note_dependencies(&made.dependencies);
        warnings::note(&mut staged, &tools, &made.printed);
        staged.info.is_plain = made.is_plain;
        if made.is_plain {
            let preferences = tools.preferences().into_iter();
            let flags = Vec::from_iter(preferences.filter(|flag| !flag.starts_with("-W")));
            staged
                .info
                .remarks
                .push(say::compiled_plainly(flags.join(" ")));
        }
        if staged.is_scripted {
            match scripts::working_files(&staged, std::mem::take(&mut made.files)) {
                Ok(files) => staged.data = files,
                Err(why) => return Ok(Built::Rejected(staged.info, why)),
            }
        }
        if !made.files.is_empty() && staged.language.starts_from_class() {
            let (name, text) = match &staged.entry {
                Some((name, text)) => (name, text),
                None => (&staged.main, &staged.info.text),
            };
            staged.info.class = java::main_class(&made.files, &staged.folder, name, text);
            if staged.info.class.is_none() {
                return Ok(Built::Rejected(staged.info, say::no_main_method()));
            }
        }
        self.install(staged, made, &compiler).map(Built::Ready)
    }

    /// Writes a program's files into a folder of its own, which is all that it may read of them.
    fn install(&self, mut staged: Staged, made: Made, compiler: &Compiler) -> Result<Program> {
        let tools = compiler.tools;
        let identity = Digest::of("program", (&staged, compiler.flavour, &made.dependencies));
        let may_depend_on_hashes = hashes::may_matter(&staged);
        let folder = self.sandbox.scratch.folder()?;
        staged.files.extend(made.files);
        fileset::write(folder.path(), &staged.files)?;
        staged.info.folder = folder.path().join(&staged.folder).components().collect();

        let fill = |word: &String| {
            tools
                .toolchain
                .fill(word)
                .replace("{dir}", &staged.info.folder.to_string_lossy())
                .replace("{class}", staged.info.class.as_deref().unwrap_or(""))
                .replace(
                    "{main}",
                    staged.entry.as_ref().map_or(&staged.main, |(name, _)| name),
                )
        };
        let words = staged.language.commands.run.iter().map(fill).collect();
        // A driver's class is not the solution's to rename.
        if staged.entry.is_some() {
            staged.info.class = None;
        }
        let mut executable = tools.executable(words, &[folder.path()], identity);
        // The user's own sanitizers look for leaks as juiz's do.
        if tools
            .flags
            .words
            .iter()
            .any(|flag| flag.starts_with("-fsanitize="))
        {
            executable.allow_reading("/proc/self");
            executable.allow_tracing_itself();
        }
        Ok(Program {
            may_depend_on_hashes,
            label: staged.label,
            executable,
            info: staged.info,
            flavour: compiler.flavour,
            data: staged.data,
            folder: Some(folder),
        })
    }

    fn compiler<'a>(&'a self, tools: &'a LanguageTools, flavour: Flavour) -> Compiler<'a> {
        Compiler {
            tools,
            flavour,
            sandbox: &self.sandbox,
            cache: &self.cache,
            headers: &self.headers,
            go_libraries: &self.go_libraries,
        }
    }

    fn tools_for(&self, staged: &Staged, recipe: Recipe) -> Result<LanguageTools> {
        let language = &staged.language;
        if staged.uses_make && search_path::on_path("make".as_ref()).is_none() {
            return Err(say::no_compiler("Makefile", "make", "make"));
        }
        let mut flags = CompilerFlags::new(language, recipe.flags);
        if let Some(words) = recipe.extras.flags.get(&language.name)
            && recipe.purpose != Purpose::Tool
            && !language.sources.script
        {
            flags = flags.after_those_of_package(words);
        }
        let runtime = match &language.tools.runtime {
            Some(name) => Some(self.toolchain(self.languages.named(name)?, None)?),
            None => None,
        };
        let toolchain = self.toolchain(language, runtime.as_ref())?;
        flags
            .words
            .retain(|flag| !toolchain.unknown_flags.contains(flag));
        Ok(LanguageTools {
            toolchain,
            language: language.clone(),
            policy: self.policy.clone(),
            flags,
        })
    }

    /// What a language's compiler and programs may read. Fails if it is not installed.
    pub fn readable_by(&self, language: &Language) -> Result<Vec<PathBuf>> {
        let runtime = language.tools.runtime.as_ref();
        let runtime = runtime.map(|name| self.toolchain(self.languages.named(name)?, None));
        Ok(self
            .toolchain(language, runtime.transpose()?.as_ref())?
            .reads)
    }

    fn toolchain(&self, language: &Language, runtime: Option<&Toolchain>) -> Result<Toolchain> {
        if language.tools.programs.is_empty() {
            return Ok(Toolchain::system());
        }
        let find = || find_toolchain(language, runtime, &self.cache);
        let mut known = lock(&self.toolchains);
        known
            .entry(language.name.clone())
            .or_insert_with(find)
            .clone()
    }
}

/// A file that a whole program does not need costs nothing. Those that the compiler finds fault with
/// are left out; if it names none, so are all that the main file does not lead to.
fn compile_without_spare_files(
    compiler: &Compiler,
    staged: &Staged,
    failure: &Failure,
) -> Result<Option<(Staged, Made)>> {
    let mut smaller = staged.clone();
    let mut printed = failure.printed.clone();
    for retry in 1..=MOST_RETRIES {
        let blamed: Vec<_> = diagnostics::blamed(&printed, &smaller.sources)
            .into_iter()
            .cloned()
            .collect();
        let is_smaller = if blamed.is_empty() || retry == MOST_RETRIES {
            smaller.leave_out(|source| !source.is_used)
        } else {
            smaller.leave_out(|source| blamed.contains(&source.name))
        };
        if !is_smaller {
            break;
        }
        match compiler.compile(&smaller)? {
            Compiled::Made(made) => return Ok(Some((smaller, made))),
            Compiled::Failed(failure) => printed = failure.printed,
            Compiled::Refused(_) => break,
        }
    }
    Ok(None)
}

/// Adds advice to the failure of a Rust source that lies in a Cargo project.
fn with_advice_on_cargo(built: Result<Built>, source: &Source) -> Result<Built> {
    let is_in_project = || match &source.body {
        Body::Path(path) if path.is_dir() => path.join("Cargo.toml").is_file(),
        // A program is `src/main.rs` or `src/bin/NAME.rs`.
        Body::Path(path) if path.extension().is_some_and(|extension| extension == "rs") => {
            let real = path.canonicalize().unwrap_or_default();
            let mut folders = real.ancestors().skip(1).take(2);
            folders.any(|folder| {
                folder.ends_with("src") && folder.with_file_name("Cargo.toml").is_file()
            })
        }
        _ => false,
    };
    match built {
        Ok(Built::Rejected(mut info, reason)) if is_in_project() => {
            info.remarks.push(say::cargo_project());
            Ok(Built::Rejected(info, reason))
        }
        Err(why) if is_in_project() => Err(Text::join([why, say::cargo_project()], "\n")),
        built => built,
    }
}
