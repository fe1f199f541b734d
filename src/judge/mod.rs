//! Judging: solutions and cases in, runs out. `test`, `submit`, `verify`, `grade` and `stress`
//! differ only in what they hand to the one judge.

mod case;
mod checker;
mod cuts;
mod execute;
mod expect;
pub mod fingerprint;
mod interact;
mod ledger;
pub mod merge;
mod once;
mod prepare;
mod reference;
mod schedule;
mod score;
mod stress;
mod terminal;
mod validate;

use std::collections::HashSet;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use globset::GlobSet;

pub use once::Streams;
pub use prepare::Prepared;
pub use schedule::{Entry, Judged};
pub use score::conclude;
pub use stress::Hunt;
pub use validate::Validators;

use crate::language::{Builder, Languages, Policy};
use crate::model::{Event, Limits, Mode, Shard, Size};
use crate::sandbox::Sandbox;
use crate::support::cancel::Cancel;
use crate::support::files::Scratch;
use crate::words::{Result, Text};

/// What the user asked for, which beats what a problem says.
#[derive(Clone, Default)]
pub struct Settings {
    pub jobs: Option<usize>,
    pub time: Option<Duration>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub mode: Option<Mode>,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub policy: Policy,
    /// The cases to judge, if not all.
    pub filter: Option<GlobSet>,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    /// Judge every case even where its group stops, and spend nothing on explaining.
    pub verifying: bool,
    /// Cases to start before the others.
    pub first: HashSet<String>,
}

impl Settings {
    pub fn limits(&self, stated: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(stated.time),
            memory: self.memory.unwrap_or(stated.memory),
            output: self.output.or(stated.output),
        }
    }

    /// Whether a comparison that the user asked for takes the place of the problem's checker.
    fn compares(&self) -> bool {
        self.mode.is_some() || self.tolerance.is_some()
    }
}

pub struct Judge<'a> {
    pub settings: Settings,
    builder: Builder,
    sandbox: Arc<Sandbox>,
    pool: rayon::ThreadPool,
    /// Work holds this to read. A case that must run alone holds it to write.
    machine: RwLock<()>,
    observer: Box<dyn Fn(Event) + Sync + 'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        settings: Settings,
        scratch: Arc<Scratch>,
        cancel: Cancel,
        observer: Box<dyn Fn(Event) + Sync + 'a>,
    ) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.jobs.unwrap_or_else(cores))
            .build();
        let sandbox = Arc::new(Sandbox::new(scratch, cancel));
        let builder = Builder::new(sandbox.clone(), settings.policy.clone())?;
        Ok(Self {
            settings,
            builder,
            sandbox,
            pool: pool.map_err(Text::verbatim)?,
            machine: RwLock::new(()),
            observer,
        })
    }

    /// Gets ready to run a program while the caller is still finding its cases.
    pub fn warm_up(&self, confined: bool) {
        self.sandbox
            .warm_up(confined && !self.settings.policy.unconfined);
    }

    pub fn languages(&self) -> &Languages {
        &self.builder.languages
    }

    fn warn(&self, warning: Text) {
        (self.observer)(Event::Warning(warning));
    }

    /// Does `work` beside the other workers. It must not call into the pool.
    fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.machine.read();
        work()
    }

    /// Does `work` once the other workers have paused.
    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.machine.write();
        work()
    }
}
