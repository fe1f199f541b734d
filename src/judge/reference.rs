//! The solution whose output is taken as the answer.

use super::{Judge, Toolbox};
use crate::base::blob::{Blob, Spool};
use crate::base::model::{Body, Package, Problem, Source};
use crate::base::{Result, Text, say};
use crate::build::{Program, Purpose};

pub enum Reference<'a> {
    Module(&'static dyn Problem),
    Program(Box<Program>, Toolbox<'a>),
}

impl<'a> Reference<'a> {
    pub fn build(toolbox: Toolbox<'a>, source: &Source) -> Result<Self> {
        if let Body::Module(module) = source.body {
            return Ok(Self::Module(module));
        }
        let program = toolbox.build(source, Purpose::Reference)?;
        Ok(Self::Program(program.into(), toolbox))
    }

    /// The package's own reference. `advice` says what to do if it has none.
    pub fn of(judge: &'a Judge, package: &'a Package, advice: Option<Text>) -> Result<Self> {
        let missing = || say::no_reference(&package.name).then(advice);
        Self::build(
            judge.toolbox(package),
            package.reference().ok_or_else(missing)?,
        )
    }

    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(self.answer_to(input.to_vec().into())?.to_vec()?)
    }

    /// The same for an input and an answer that need not fit in memory.
    pub fn answer_to(&self, input: Blob) -> Result<Blob> {
        match self {
            Self::Module(module) => {
                let mut answer = Spool::default();
                module.solve(&mut input.reader(0), &mut answer)?;
                Ok(answer.finish()?)
            }
            Self::Program(program, toolbox) => toolbox.answer_of(program, input),
        }
    }
}
