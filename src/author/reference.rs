//! The solution whose output is taken as the answer.

use crate::base::blob::{Blob, Spool};
use crate::base::model::{Body, Problem, Source};
use crate::base::words::Result;
use crate::build::{Program, Purpose};
use crate::judge::Toolbox;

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

    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(self.answer_to(Blob::Memory(input.into()))?.to_vec()?)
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
