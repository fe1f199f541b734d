//! What all the work of one command shares.

use std::path::PathBuf;
use std::sync::Arc;

use super::options::Options;
use super::runtime::Runtimes;
use crate::base::cancel::Cancel;
use crate::base::files::Scratch;
use crate::base::model::{Confinement, Event, Source};
use crate::base::{Result, Text, overwriting, say, shown};
use crate::build::{Builder, Built, Program, Recipe, SourceInfo};
use crate::run::os;
use crate::run::sandbox::{Sandbox, sleep_slot_count};
use crate::run::scheduler::{Claim, Scheduler};

pub type Observer<'a> = Box<dyn Fn(Event) + Sync + 'a>;

pub struct Context<'a> {
    pub options: Options,
    pub builder: Builder,
    pub sandbox: Arc<Sandbox>,
    pub runtimes: Runtimes,
    observer: Observer<'a>,
}

impl<'a> Context<'a> {
    pub fn new(
        options: Options,
        scratch: Arc<Scratch>,
        cancel: Cancel,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        // Whoever asks for one job gets one program at a time, asleep or not.
        let sleep_slots = match options.jobs {
            Some(1) => 0,
            _ => sleep_slot_count(),
        };
        let scheduler = Scheduler::new(options.jobs.unwrap_or_else(cores), sleep_slots);
        let sandbox = Arc::new(Sandbox::new(scratch, cancel, scheduler));
        if let Some(kind) = options.early_keeper {
            sandbox.warm_up(kind);
        }
        Ok(Self {
            builder: Builder::new(sandbox.clone(), options.policy.clone())?,
            options,
            sandbox,
            runtimes: Runtimes::default(),
            observer,
        })
    }

    pub fn tell(&self, event: Event) {
        (self.observer)(event);
    }

    /// Says that this many more cases are to be judged.
    pub fn plan(&self, cases: usize) {
        self.sandbox.workload.plan(cases);
        self.tell(Event::Planned { cases });
    }

    pub fn warn(&self, warning: Text) {
        self.tell(Event::Warning(warning));
    }

    pub fn is_cancelled(&self) -> bool {
        self.sandbox.cancel.is_set()
    }

    pub fn on_a_core<T>(&self, work: impl FnOnce() -> T) -> T {
        self.sandbox.scheduler.with(Claim::Core, work)
    }

    pub fn build(&self, source: &Source, recipe: Recipe) -> Result<Built> {
        let built = self.on_a_core(|| self.builder.build(source, recipe))?;
        let (Built::Ready(Program { info, .. }) | Built::Rejected(info, _)) = &built;
        self.tell_files_read(info);
        Ok(built)
    }

    fn tell_files_read(&self, info: &SourceInfo) {
        overwriting::protect(
            info.files_read
                .iter()
                .filter(|path| path.is_file())
                .cloned(),
        );
        let mut libraries = Vec::new();
        if !info.lists_all_files_read {
            libraries.extend_from_slice(&info.compiler_reads);
            libraries.extend_from_slice(&self.options.policy.allow_read);
        }
        self.tell(Event::Built {
            files: &info.files_read,
            libraries: &libraries,
        });
    }

    /// The confinement that a program gets. It warns where that is less than was asked for.
    pub fn confinement_of(&self, program: &Program, secrets: &[PathBuf]) -> Confinement {
        let (mut level, mut exposing) = program.confinement(secrets);
        // A compiler that can read the answers can build them into the program.
        let holds_a_secret =
            |path: &&PathBuf| secrets.iter().any(|secret| secret.starts_with(path));
        if let Some(folder) = program.info.compiler_reads.iter().find(holds_a_secret) {
            level = level.min(Confinement::Partial);
            exposing.get_or_insert_with(|| folder.clone());
        }
        match (os::confinement(), exposing) {
            _ if !program.is_confined() => {}
            (Confinement::None, _) => self.warn(say::no_confinement()),
            (Confinement::Partial, _) => self.warn(say::partial_confinement()),
            (Confinement::Full, Some(folder)) => self.warn(say::answers_readable(shown(&folder))),
            (Confinement::Full, None) => {}
        }
        level
    }
}
