//! Making sure that a language runs here at all, before a run-time error is laid to a solution.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::failure::crash;
use crate::base::model::{Limits, Size};
use crate::base::{Result, Text, clip, lock, say};
use crate::build::Builder;
use crate::run::fault::{self, Role};
use crate::run::sandbox::Sandbox;
use crate::run::scheduler::Claim;
use crate::source::language::Language;

/// Whether a runtime works, once that is known.
pub type RuntimeHealth = Arc<OnceLock<Result<()>>>;

/// A runtime may need more memory than a problem gives it, so each limit has its own answer.
#[derive(Default)]
pub struct Runtimes(Mutex<BTreeMap<(String, Size), RuntimeHealth>>);

impl Runtimes {
    pub fn health(&self, language: &Language, memory: Size) -> RuntimeHealth {
        let key = (language.name.clone(), memory);
        let mut known = lock(&self.0);
        // A fault may pass, as a full disk does, so the next solution looks again.
        known.retain(|_, health| !matches!(health.get(), Some(Err(_))));
        known.entry(key).or_default().clone()
    }
}

/// Fails if the smallest program of a language breaks down.
pub fn try_trivial_program(
    builder: &Builder,
    sandbox: &Sandbox,
    language: &Arc<Language>,
    limits: &Limits,
) -> Result<()> {
    sandbox.scheduler.with(Claim::Core, || {
        // If it cannot be built, nothing is known against the runtime.
        let Ok(Some(trivial)) = builder.build_trivial(language) else {
            return Ok(());
        };
        let (finished, stdout) = trivial.execution(limits).capture(sandbox)?;
        let outcome = finished.outcome;
        if fault::of(Role::Trivial, &outcome).is_none() {
            return Ok(());
        }
        let printed = [outcome.stderr, stdout.slice(0, 1000)?].concat();
        let printed = trivial.info.with_original_names(&printed);
        let broken = say::runtime_broken(&language.title, crash::ending(outcome.end));
        Err(broken.then(Text::verbatim(clip(printed.trim(), 1000))))
    })
}
