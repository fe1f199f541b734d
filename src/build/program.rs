//! A program that is ready to run.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use educe::Educe;

use super::recipe::Flavour;
use super::source_info::SourceInfo;
use crate::base::digest::Digest;
use crate::base::files::Folder;
use crate::base::fileset::{self, Files, Links};
use crate::base::model::{Confinement, Limits, Size};
use crate::base::{Result, say};
use crate::run::execution::{Executable, Execution, WorkingFolder};
use crate::run::fault::{self, Fault, Role, SOLUTION_DISK, Try};
use crate::run::os;
use crate::run::sandbox::{Bounds, Outcome};
use crate::source::language::{memory, search_path};

#[derive(Debug, Educe)]
#[educe(Hash)]
pub struct Program {
    /// What reports call it.
    pub label: String,
    #[educe(Hash(method(hash_names)))]
    pub info: SourceInfo,
    pub flavour: Flavour,
    /// Whether Python's hash seed may bear on what it prints.
    pub may_depend_on_hashes: bool,
    /// The files that it must find in its working folder.
    pub(super) data: Files,
    pub(super) executable: Executable,
    /// The folder that holds it. The user's own command has none, and runs in the user's folder.
    #[educe(Hash(method(hash_built_files)))]
    pub(super) folder: Option<Folder>,
}

impl Program {
    /// The user's own command, in their folder and environment.
    pub(super) fn command(label: &str, words: &[OsString], flavour: Flavour) -> Result<Self> {
        let (name, arguments) = words
            .split_first()
            .ok_or_else(|| say::no_such_command(""))?;
        let path =
            search_path::on_path(name).ok_or_else(|| say::no_such_command(name.display()))?;
        let pair = |(name, value)| [name, "=".into(), value].into_iter().collect();
        Ok(Self {
            label: label.to_owned(),
            info: SourceInfo::default(),
            flavour,
            may_depend_on_hashes: true,
            data: Files::new(),
            executable: Executable {
                command: [&[path.into()], arguments].concat(),
                environment: std::env::vars_os().map(pair).collect(),
                access: None,
                digest: Digest::of("command", words),
            },
            folder: None,
        })
    }

    /// An execution of the program within `limits`, to which the caller adds its input.
    pub fn execution(&self, limits: &Limits) -> Execution<'static> {
        let mib = (limits.memory.0 >> 20).max(16);
        let bounds = Bounds {
            cpu: limits.near_miss(),
            wall: limits.wall(),
            memory: limits.memory,
            stack: Size::mib(mib.min(4096) + 1),
            output: limits.output_for(0),
            tasks: Bounds::TASKS,
            disk: SOLUTION_DISK,
        };
        let mut execution = Execution::new(self.executable.clone(), bounds);
        // A check's report may be longer than the part of stderr that an outcome keeps.
        execution.records = self.flavour == Flavour::Debug;
        if self.folder.is_some() {
            self.fit_runtime_to(mib, &mut execution.program);
            self.allow_for_checks(mib, &mut execution);
            execution.files_in = self.data.clone();
            // A script of no known language may start Python.
            let language = self.info.language.as_ref();
            execution.hash_seed = language.is_none_or(|it| it.is_a("python")).then_some(1);
        } else {
            execution.working_folder = WorkingFolder::Users;
        }
        execution
    }

    /// Tells the language's runtime of a memory limit of `mib`, by arguments and variables.
    fn fit_runtime_to(&self, mib: u64, program: &mut Executable) {
        for word in &mut program.command {
            if let Some(template) = word.to_str() {
                *word = memory::fill(template, mib).into();
            }
        }
        if let Some(language) = &self.info.language {
            let pairs = language.tools.environment.iter();
            let pairs = pairs.filter(|pair| memory::has_placeholder(pair));
            let filled = pairs.map(|pair| memory::fill(pair, mib).into());
            program.environment.extend(filled);
        }
    }

    fn allow_for_checks(&self, mib: u64, execution: &mut Execution) {
        if let Some(language) = &self.info.language
            && language.is_for_debugging
        {
            for path in &language.debug.reads {
                execution.program.allow_reading(path);
            }
            if language.debug.sanitizers {
                // Endless recursion then ends in a report with its line, and not in `MLE`.
                execution.limits.stack = Size::mib((mib / 2).min(1024));
            }
        }
    }

    /// Whose fault its ending was, where it ran as a solution.
    pub fn fault(&self, outcome: &Outcome, limits: &Limits, which_try: Try) -> Option<Fault> {
        let language = self.info.language.as_ref();
        // Compiling the pattern takes longer than a small case does, so a clean exit does without.
        let out_of_memory = match language {
            Some(language) if !outcome.stderr.is_empty() => language.errors.out_of_memory.get(),
            _ => None,
        };
        let role = Role::Solution {
            limits,
            which_try,
            out_of_memory,
        };
        fault::of(role, outcome)
    }

    /// Whether its hash covers all that it is. That of the user's own command does not.
    pub fn is_built_here(&self) -> bool {
        self.folder.is_some()
    }

    pub fn is_confined(&self) -> bool {
        self.executable.access.is_some()
    }

    /// Its confinement, and the readable folder that lowers it by holding one of `secrets`.
    pub fn confinement(&self, secrets: &[PathBuf]) -> (Confinement, Option<PathBuf>) {
        let Some(access) = &self.executable.access else {
            return (Confinement::None, None);
        };
        let mut readable = access
            .read
            .iter()
            .flat_map(|path| Path::new(path).canonicalize());
        match readable.find(|path| secrets.iter().any(|secret| secret.starts_with(path))) {
            Some(folder) => (os::confinement().min(Confinement::Partial), Some(folder)),
            None => (os::confinement(), None),
        }
    }
}

/// The rest of what is known of a source follows from its files.
fn hash_names(info: &SourceInfo, state: &mut impl Hasher) {
    info.names.hash(state);
}

/// The files that were built cover the libraries that no compiler lists.
fn hash_built_files(folder: &Option<Folder>, state: &mut impl Hasher) {
    let open = |folder: &Folder| fileset::open_below(folder.path(), Links::Skipped);
    let built = folder.as_ref().map(open);
    built.hash(state);
}
