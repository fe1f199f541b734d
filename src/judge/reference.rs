//! The solution whose word is taken as the answer.

use super::Judge;
use super::checker::tool_limits;
use super::execute::Input;
use crate::explain;
use crate::language::Program;
use crate::model::{Body, Limits, Package, Source};
use crate::problem::Problem;
use crate::sandbox::{End, Outcome};
use crate::support::blob::Blob;
use crate::words::{Result, Text, clip, say};

pub enum Reference {
    Builtin(&'static dyn Problem),
    Program(Box<Program>, String, Limits),
}

/// The error for a program that had to succeed.
pub fn must_succeed(label: &str, program: &Program, outcome: &Outcome) -> Result<()> {
    if outcome.end == End::Exited(0) {
        return Ok(());
    }
    let stderr = Text::verbatim(clip(
        program.listing.translate(&outcome.stderr).trim(),
        2000,
    ));
    Err(say::helper_failed(label, explain::crash::ending(outcome.end)).then(stderr))
}

impl Judge<'_> {
    pub fn reference(&self, package: &Package, source: &Source) -> Result<Reference> {
        if let Body::Builtin(problem) = source.body {
            return Ok(Reference::Builtin(problem));
        }
        let limits = tool_limits(&self.settings.limits(package.limits));
        Ok(Reference::Program(
            self.require(package, source, false)?.into(),
            source.label.clone(),
            limits,
        ))
    }

    pub fn answer(&self, reference: &Reference, input: &[u8]) -> Result<Vec<u8>> {
        match reference {
            Reference::Builtin(problem) => {
                let mut answer = Vec::new();
                problem.solve(&mut &*input, &mut answer)?;
                Ok(answer)
            }
            Reference::Program(program, label, limits) => {
                let input = Input::of(Blob::Memory(input.into()));
                let (outcome, answer) =
                    self.shared(|| self.capture(program, limits, &[], &input, None))?;
                must_succeed(label, program, &outcome)?;
                Ok(answer.slice(0, u64::MAX)?)
            }
        }
    }
}
