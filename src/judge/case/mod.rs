//! From a program and a case to a result.

mod batch;
mod debug;
mod dialogue;
mod habits;
mod harness;
mod interact;
mod memory_check;
mod module;
pub mod named_files;
mod output;
mod partial;
mod prompts;
mod relay;
mod screen;
pub use screen::prompt_start;
mod streams;
mod transcript;

pub use harness::{Attempt, Harness, execution_on};
pub use memory_check::{Filling, Leaks, SanitizedBuilds};
pub use streams::{SingleRun, Streams};

use crate::base::Result;
use crate::build::Program;
use crate::run::fault;

impl Harness<'_> {
    /// Runs a program on a case in the way that the problem asks. With `sanitized` builds of it,
    /// its memory is checked too.
    pub fn judge_program(
        &self,
        program: &Program,
        sanitized: Option<SanitizedBuilds>,
        attempt: &mut Attempt,
    ) -> Result<()> {
        if attempt.case.options().only_compiles {
            return Ok(());
        }
        match (self.interactor, self.dialogue) {
            (Some(interactor), _) => self.interact(program, interactor, attempt)?,
            (None, Some(module)) => self.converse(program, module, attempt)?,
            (None, None) => {
                self.run(program, attempt)?;
                self.forgive_last_pause(program, attempt)?;
                if let Some(sanitized) = sanitized {
                    self.check_memory(sanitized, attempt)?;
                }
            }
        }
        self.keep_streams(program, attempt)?;
        self.read_debug_output(program, attempt)?;
        fault::check_rejection(
            &attempt.result,
            attempt.exposure,
            &self.limits,
            attempt.which_try,
        )
    }
}
