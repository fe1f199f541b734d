//! Running a compiler, and running it again where juiz's own flags may be why it failed.

use std::path::{Path, PathBuf};

use super::go_library::GoLibraries;
use super::header::PrecompiledHeaders;
use super::recipe::Flavour;
use super::source_info::without_folder;
use super::stage::Staged;
use super::tools::{LanguageTools, SOURCE_FOLDER};
use super::{diagnostics, go_library, habits, leaks, naming, warnings};
use crate::base::Result;
use crate::base::cache::Cache;
use crate::run::execution::{Execution, Finished};
use crate::run::sandbox::{End, Sandbox, Stop};

pub struct Compiler<'a> {
    pub tools: &'a LanguageTools,
    pub flavour: Flavour,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub headers: &'a PrecompiledHeaders,
    pub go_libraries: &'a GoLibraries,
}

/// What juiz adds to the user's flags.
pub struct Flags {
    preferences: Vec<String>,
    after: Vec<String>,
}

/// One run of the compiler.
pub struct Attempt {
    pub finished: Finished,
    /// The folder that it ran in.
    pub folder: PathBuf,
    pub printed: String,
    /// Whether it did without the row's preferences.
    pub is_plain: bool,
}

impl Attempt {
    pub fn has_succeeded(&self) -> bool {
        self.finished.outcome.end == End::Exited(0)
    }

    /// Optimising can take long, and warnings can be many.
    fn may_be_due_to_flags(&self) -> bool {
        matches!(
            self.finished.outcome.end,
            End::Exited(1..) | End::Stopped(Stop::Cpu | Stop::Output)
        )
    }

    fn has_failed_to_link(&self) -> bool {
        let says = |words| self.printed.contains(words);
        says("ld returned ") || says("linker command failed")
    }

    fn has_each_error_of(&self, other: &Self) -> bool {
        let mut errors = other
            .printed
            .lines()
            .filter(|line| line.contains("error: "));
        errors.all(|error| self.printed.contains(error))
    }
}

impl Compiler<'_> {
    /// All that juiz would like to add.
    pub(super) fn usual_flags(&self) -> Flags {
        let language = &self.tools.language;
        let optional = [
            warnings::flags(self.tools),
            self.flavour.flags(language),
            &language.commands.dependencies,
        ];
        self.preferences_and(&optional.concat())
    }

    pub(super) fn preferences_and(&self, after: &[String]) -> Flags {
        Flags {
            preferences: self.tools.preferences(),
            after: after.to_vec(),
        }
    }

    /// A source that the user's own command compiles is never refused for a flag of juiz's.
    pub(super) fn best_attempt(&self, staged: &Staged) -> Result<Attempt> {
        let usual = self.usual_attempt(staged)?;
        if !usual.may_be_due_to_flags()
            || staged.suits_preferences
            || usual.has_failed_to_link()
            || self.tools.preferences().is_empty()
        {
            return Ok(usual);
        }
        let mut needed = self.tools.language.commands.dependencies.clone();
        if self.flavour == Flavour::Sanitized {
            needed.extend_from_slice(self.flavour.flags(&self.tools.language));
        }
        let plain_flags = Flags {
            preferences: Vec::new(),
            after: needed.clone(),
        };
        let plain = self.attempt(staged, &plain_flags, None)?;
        if !plain.has_succeeded() {
            // The plain command's words are free of juiz's warnings, but may be of an older standard.
            return Ok(if plain.has_each_error_of(&usual) {
                plain
            } else {
                usual
            });
        }
        // Where only a warning stood in the way, the program is still optimised.
        needed.push("-w".into());
        let quiet = self.attempt(staged, &self.preferences_and(&needed), None)?;
        Ok(match quiet.has_succeeded() {
            true => Attempt {
                printed: plain.printed,
                ..quiet
            },
            false => Attempt {
                is_plain: true,
                ..plain
            },
        })
    }

    /// What is optional is tried first, and dropped if the toolchain may lack it.
    fn usual_attempt(&self, staged: &Staged) -> Result<Attempt> {
        let flags = self.usual_flags();
        let header = self.precompiled_header(staged);
        let first = self.attempt(staged, &flags, header.as_deref())?;
        let may_do_better = matches!(first.finished.outcome.end, End::Exited(1..))
            && self.flavour != Flavour::Sanitized
            && (header.is_some() || !flags.after.is_empty())
            && (first.printed.contains("PCH")
                || !diagnostics::blames_a_line(&first.printed, &staged.sources));
        if !may_do_better {
            return Ok(first);
        }
        let mut second = self.attempt(staged, &self.preferences_and(&[]), None)?;
        if second.has_succeeded() {
            if let Some(damaged) = &header {
                let _ = std::fs::remove_dir_all(damaged);
            }
            if !warnings::are_asked_for(self.tools) {
                second.printed = first.printed;
            }
        }
        Ok(second)
    }

    pub(super) fn execution(&self, staged: &Staged, flags: &Flags) -> Execution<'static> {
        let commands = &self.tools.language.commands;
        let fill = |word: &String| self.tools.toolchain.fill(word);
        let mut template: Vec<_> = commands.compile.iter().map(fill).collect();
        self.tools.flags.insert_into(&mut template);
        template.extend(flags.after.iter().map(fill));
        let mut words = Vec::new();
        for word in template {
            match word.as_str() {
                "{preferences}" => words.extend_from_slice(&flags.preferences),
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
        if habits::has_stand_ins(staged) {
            words.push(format!("-include{}", habits::HEADER));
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

    fn precompiled_header(&self, staged: &Staged) -> Option<PathBuf> {
        if self.flavour == Flavour::Sanitized || !self.tools.flags.keep_the_meaning_of_headers() {
            return None;
        }
        self.headers.folder_for(&staged.info.text, self.tools)
    }

    pub(super) fn attempt(
        &self,
        staged: &Staged,
        flags: &Flags,
        header: Option<&Path>,
    ) -> Result<Attempt> {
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

    pub(super) fn run(&self, staged: &Staged, execution: Execution) -> Result<Attempt> {
        let mut printed = Vec::new();
        let finished = execution.run(self.sandbox, &mut printed)?;
        let folder = finished.folder.join(SOURCE_FOLDER).join(&staged.folder);
        let folder: PathBuf = folder.components().collect();
        let printed = without_folder(&folder, &printed);
        Ok(Attempt {
            finished,
            folder,
            printed,
            is_plain: false,
        })
    }
}
