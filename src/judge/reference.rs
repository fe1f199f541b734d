//! The solution whose output is taken as the answer.

use super::Judge;
use crate::build::Program;
use crate::model::{Body, Limits, Package, Source};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::words::Result;

pub enum Reference {
    Module(&'static dyn Problem),
    Program(Box<Program>, Limits),
}

impl Judge<'_> {
    pub fn reference(&self, package: &Package, source: &Source) -> Result<Reference> {
        if let Body::Module(module) = source.body {
            return Ok(Reference::Module(module));
        }
        let program = self.build_required(source, self.reference_recipe(package, source))?;
        Ok(Reference::Program(
            program.into(),
            self.settings.limits(package.terms.limits),
        ))
    }

    pub fn answer(&self, reference: &Reference, mut input: &[u8]) -> Result<Vec<u8>> {
        match reference {
            Reference::Module(module) => {
                let mut answer = Vec::new();
                module.solve(&mut input, &mut answer)?;
                Ok(answer)
            }
            Reference::Program(program, limits) => {
                self.output_of(program, limits, &[], Blob::Memory(input.into()))
            }
        }
    }
}
