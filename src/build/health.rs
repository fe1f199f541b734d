//! Making sure that the machine was sound, before a compile error is laid to a source.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::attempts::Compiler;
use super::compile::Failure;
use super::stage::Staged;
use super::tools::{COMPILE_DISK, COMPILE_MEMORY};
use crate::base::{Result, Text, disk_space, lock, say};
use crate::run::fault::{self, Fault, Role};

/// A toolchain is tried once for each language and set of flags.
type Trials = HashMap<(String, Vec<String>), Arc<OnceLock<Result<()>>>>;

#[derive(Default)]
pub struct ToolchainHealth(Mutex<Trials>);

impl ToolchainHealth {
    /// Fails, with the cause, if a failed compile was the machine's fault.
    pub fn check(&self, compiler: &Compiler, failure: &Failure) -> Result<()> {
        fault::check_compile_error(COMPILE_MEMORY, failure.outcome.cpu)?;
        let trial = self.trial(compiler);
        let role = Role::Compiler {
            printed: &failure.printed,
            space_needed: COMPILE_DISK,
            builds_trivial_program: trial.is_ok(),
        };
        if fault::of(role, &failure.outcome) != Some(Fault::Machine) {
            return Ok(());
        }
        let shortage = disk_space::shortage(COMPILE_DISK);
        Err(match (shortage, trial) {
            (Some(shortage), _) if fault::lacked_space(&failure.outcome, &failure.printed) => {
                shortage
            }
            (shortage, Err(why)) => Text::join([why].into_iter().chain(shortage), "\n"),
            (_, Ok(())) => say::compiler_killed(),
        })
    }

    fn trial(&self, compiler: &Compiler) -> Result<()> {
        let tools = compiler.tools;
        let key = (tools.language.name.clone(), tools.flags.words.clone());
        let trial = lock(&self.0).entry(key.clone()).or_default().clone();
        let result = trial
            .get_or_init(|| build_trivial_program(compiler))
            .clone();
        // A fault may pass, as a full disk does, so only success is remembered.
        result.inspect_err(|_| drop(lock(&self.0).remove(&key)))
    }
}

fn build_trivial_program(compiler: &Compiler) -> Result<()> {
    let tools = compiler.tools;
    let Some(staged) = Staged::trivial(&tools.language) else {
        return Ok(());
    };
    let Some(Failure { reason, .. }) = compiler.try_afresh(&staged)? else {
        return Ok(());
    };
    let title = &tools.language.title;
    Err(match &tools.flags.words[..] {
        [] => say::toolchain_broken(title, reason),
        flags => say::toolchain_refuses_flags(title, flags.join(" "), reason),
    })
}
