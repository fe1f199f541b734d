//! The solution whose output is taken as the answer.

use super::tool::tool_limits;
use super::{Judge, named_files};
use crate::build::Program;
use crate::execution::{Input, Stdin};
use crate::model::{Body, Limits, NamedFiles, Package, Source};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::words::{At, Result};

pub enum Reference {
    Module(&'static dyn Problem),
    Program(Box<Program>, Limits, NamedFiles),
}

impl Judge<'_> {
    pub fn reference(&self, package: &Package, source: &Source) -> Result<Reference> {
        if let Body::Module(module) = source.body {
            return Ok(Reference::Module(module));
        }
        let program = self.build_required(source, self.reference_recipe(package))?;
        Ok(Reference::Program(
            program.into(),
            self.settings.limits(package.terms.limits),
            package.terms.course.files.clone(),
        ))
    }

    pub fn answer(&self, reference: &Reference, mut input: &[u8]) -> Result<Vec<u8>> {
        match reference {
            Reference::Module(module) => {
                let mut answer = Vec::new();
                module.solve(&mut input, &mut answer)?;
                Ok(answer)
            }
            Reference::Program(program, limits, files) => {
                let mut execution = program.execution(&tool_limits(limits));
                execution.stdin = Stdin::File(Input::of(Blob::Memory(input.into())));
                named_files::apply(files, &mut execution);
                let (finished, stdout) = self.run_provider(program, execution)?;
                let answer =
                    named_files::output(files, &finished, stdout).at(program.label.as_ref())?;
                Ok(answer.to_vec()?)
            }
        }
    }
}
