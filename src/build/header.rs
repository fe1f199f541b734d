//! The precompiled `bits/stdc++.h`. It takes seconds to make and a tenth of a gigabyte to keep, so
//! it is made only when a second compile shows that it will pay, and beside that compile.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::SystemTime;

use super::tools::LanguageTools;
use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::fileset::Files;
use crate::run::execution::Execution;
use crate::run::sandbox::{End, Sandbox};
use crate::source::language::Precompile;
use crate::source::lexer::{self, Token};

pub struct PrecompiledHeaders {
    sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    /// The thread that is making a header. One judge makes one at most.
    maker: OnceLock<JoinHandle<()>>,
}

impl PrecompiledHeaders {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Self {
        let maker = OnceLock::new();
        Self {
            sandbox,
            cache,
            maker,
        }
    }

    /// The folder to put first on the include path, if a header is ready that suits `source`.
    pub fn folder_for(&self, source: &str, tools: &LanguageTools) -> Option<PathBuf> {
        let commands = &tools.language.commands;
        let precompile = commands.precompile.as_ref()?;
        // A pragma or a macro before the include could change what the header means.
        let tokens = lexer::tokens(source, tools.language.syntax());
        if tokens.first() != Some(&Token::Include(&precompile.header)) {
            return None;
        }
        let command = command(precompile, tools);
        let key = Digest::of("header", (&tools.toolchain, &commands.compile, &command));
        let folder = self.cache.path(key)?;
        let file = folder.join(format!("{}.gch", precompile.header));
        if file.is_file() {
            let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
            return Some(folder);
        }
        let counter = Digest::of("requests", key);
        if self.is_worth_making(counter) {
            let execution = precompilation(&precompile.header, command, tools);
            self.start_making(execution, file, counter);
        }
        None
    }

    /// Counts a request. The header is tried at the 2nd, 4th, 8th and so on, so that a toolchain
    /// that cannot make it is asked ever less often.
    fn is_worth_making(&self, counter: Digest) -> bool {
        let counted = self.cache.get(counter).unwrap_or_default();
        let requests = counted.first().unwrap_or(&0).wrapping_add(1);
        self.cache.put(counter, &[requests]);
        requests > 1 && requests.is_power_of_two()
    }

    fn start_making(&self, execution: Execution<'static>, file: PathBuf, counter: Digest) {
        let sandbox = self.sandbox.clone();
        let cache = self.cache.clone();
        // Without the header a compile is only slower, so a failure is not reported.
        let make = move || {
            if let Ok(finished) = execution.run(&sandbox, &mut std::io::sink())
                && finished.outcome.end == End::Exited(0)
                && let Some(made) = finished.files.get(Path::new("header.gch"))
            {
                cache.store(&file, |file| made.copy_to(file));
                cache.put(counter, &[0]);
            }
        };
        self.maker.get_or_init(|| std::thread::spawn(make));
    }
}

impl Drop for PrecompiledHeaders {
    fn drop(&mut self) {
        if let Some(maker) = self.maker.take() {
            let _ = maker.join();
        }
    }
}

/// A header serves only the standard that it was made for, so it follows the row's own `-std`.
fn command(precompile: &Precompile, tools: &LanguageTools) -> Vec<String> {
    let commands = &tools.language.commands;
    let mut compile = commands.compile.iter().chain(&commands.flags);
    let stated = compile.rfind(|word| word.starts_with("-std="));
    let fill = |word: &String| match stated {
        Some(standard) if word == "{standard}" => standard.clone(),
        _ => tools.toolchain.fill(word),
    };
    precompile.command.iter().map(fill).collect()
}

fn precompilation(header: &str, command: Vec<String>, tools: &LanguageTools) -> Execution<'static> {
    let include = format!("#include <{header}>\n");
    let files = Files::from([("header.h".into(), include.into_bytes().into())]);
    tools.compilation(command, &files, Path::new(""))
}
