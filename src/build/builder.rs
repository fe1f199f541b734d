//! The steps from a source to a program.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::compile::{Compilation, Compiled};
use super::header::PrecompiledHeaders;
use super::java;
use super::program::Program;
use super::recipe::{Policy, Recipe};
use super::select::{SelectError, Selector};
use super::source_info::SourceInfo;
use super::stage::Staged;
use super::tools::LanguageTools;
use crate::execution::files::{self, Files};
use crate::language::{Language, Languages, Toolchain};
use crate::model::{Body, Source};
use crate::sandbox::Sandbox;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::lock;
use crate::words::{Result, Text, say};

pub enum Built {
    Ready(Program),
    /// The source does not compile, for this reason.
    Rejected(SourceInfo, Text),
    /// Its language is unknown, or is not installed.
    Unavailable(Text),
}

pub struct Builder {
    pub languages: Languages,
    pub cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
    policy: Policy,
    toolchains: Mutex<HashMap<String, Result<Toolchain>>>,
    headers: PrecompiledHeaders,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, policy: Policy) -> Result<Self> {
        let cache = Arc::new(Cache::open());
        Ok(Self {
            languages: Languages::load()?,
            headers: PrecompiledHeaders::new(sandbox.clone(), cache.clone()),
            toolchains: Mutex::default(),
            cache,
            sandbox,
            policy,
        })
    }

    pub fn build(&self, source: &Source, recipe: Recipe) -> Result<Built> {
        let label = &source.label;
        match &source.body {
            Body::Command(words) => Program::command(label, words).map(Built::Ready),
            Body::Missing(why) => Ok(Built::Rejected(SourceInfo::default(), why.clone())),
            // A module that has to be a process of its own is this binary's `solve` command.
            Body::Module(problem) => {
                let this = std::env::current_exe()?;
                let words = [this.into(), "solve".into(), problem.name().into()];
                Program::command(label, &words).map(Built::Ready)
            }
            Body::Path(_) | Body::Text(_) | Body::Scripted(_) => match self.stage(source, recipe) {
                Ok(staged) => self.build_staged(label, staged, recipe),
                Err(SelectError::UnknownLanguage(why)) => Ok(Built::Unavailable(why)),
                Err(SelectError::Other(why)) => Err(why),
            },
        }
    }

    /// The digest of all the files that a source is built from, and of how it is built. Nothing is
    /// compiled for it, and it is the same on any machine.
    pub fn source_digest(&self, source: &Source, recipe: Recipe) -> Digest {
        let staged = self.stage(source, recipe).ok();
        let files = staged.and_then(|staged| staged.digest().ok());
        // A source that cannot be staged is reported where it is built.
        files.unwrap_or_else(|| match &source.body {
            Body::Command(_) | Body::Module(_) => Digest::of("named").value(&source.body).finish(),
            _ => Digest::of("unreadable").finish(),
        })
    }

    fn stage(&self, source: &Source, recipe: Recipe) -> Result<Staged, SelectError> {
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

    fn build_staged(&self, label: &str, mut staged: Staged, recipe: Recipe) -> Result<Built> {
        let tools = match self.tools_for(&staged.language) {
            Ok(tools) => tools,
            Err(why) => return Ok(Built::Unavailable(why)),
        };
        let compilation = Compilation {
            staged: &staged,
            tools: &tools,
            flavour: recipe.flavour,
            sandbox: &self.sandbox,
            cache: &self.cache,
            headers: &self.headers,
        };
        let made = match compilation.run()? {
            Compiled::Made(files) => files,
            Compiled::Rejected(why) => return Ok(Built::Rejected(staged.info, why)),
        };
        let run = &staged.language.commands.run;
        if !made.is_empty() && run.iter().any(|word| word.contains("{class}")) {
            staged.info.class = java::main_class(&made, &staged.folder, &staged.info.text);
            if staged.info.class.is_none() {
                return Ok(Built::Rejected(staged.info, say::no_main_method()));
            }
        }
        let identity = Digest::of("program").value((staged.digest()?, recipe.flavour));
        self.install(label, staged, made, &tools, identity.finish())
            .map(Built::Ready)
    }

    /// Writes a program's files into a folder of its own, which is all that it may read of them.
    fn install(
        &self,
        label: &str,
        mut staged: Staged,
        made: Files,
        tools: &LanguageTools,
        identity: Digest,
    ) -> Result<Program> {
        let folder = self.sandbox.scratch.folder()?;
        staged.files.extend(made);
        files::write(folder.path(), &staged.files)?;
        staged.info.folder = folder.path().join(&staged.folder).components().collect();

        let fill = |word: &String| {
            tools
                .toolchain
                .fill(word)
                .replace("{dir}", &staged.info.folder.to_string_lossy())
                .replace("{class}", staged.info.class.as_deref().unwrap_or(""))
                .replace("{main}", &staged.main)
        };
        let words = staged.language.commands.run.iter().map(fill).collect();
        Ok(Program {
            label: label.to_owned(),
            executable: tools.executable(words, &[folder.path()], identity),
            info: staged.info,
            data: staged.data,
            folder: Some(folder),
        })
    }

    fn tools_for(&self, language: &Arc<Language>) -> Result<LanguageTools> {
        let runtime = match &language.tools.runtime {
            Some(name) => Some(self.toolchain(self.languages.named(name)?, None)?),
            None => None,
        };
        Ok(LanguageTools {
            toolchain: self.toolchain(language, runtime.as_ref())?,
            language: language.clone(),
            policy: self.policy.clone(),
        })
    }

    fn toolchain(&self, language: &Language, runtime: Option<&Toolchain>) -> Result<Toolchain> {
        if language.tools.programs.is_empty() {
            return Ok(Toolchain::system());
        }
        let find = || Toolchain::find(language, runtime, &self.cache);
        let mut known = lock(&self.toolchains);
        known
            .entry(language.name.clone())
            .or_insert_with(find)
            .clone()
    }
}
