//! The program that makes a problem's inputs from seeds.

use super::Toolbox;
use crate::base::model::{Body, Problem, Source};
use crate::base::{Result, Text, say};
use crate::build::{Program, Purpose};

pub enum Generator<'a> {
    Module(&'static dyn Problem),
    Program(Box<Program>, Toolbox<'a>),
}

impl<'a> Generator<'a> {
    pub fn build(toolbox: Toolbox<'a>, source: &Source) -> Result<Self> {
        Ok(match source.body {
            Body::Module(module) => Self::Module(module),
            _ => Self::Program(toolbox.build(source, Purpose::Tool)?.into(), toolbox),
        })
    }

    /// Input number `index`, or `None` after the last that there is.
    pub fn draw(&self, seed: u64, index: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Module(module) => Ok(module.generate(seed, index)),
            Self::Program(program, toolbox) => {
                let seed = seed.wrapping_add(index).to_string();
                let printed = toolbox.output_of(program, std::slice::from_ref(&seed));
                let printed =
                    printed.map_err(|why| Text::join([why, say::given_a_seed(seed)], "\n"))?;
                Ok(Some(printed.clean()?.to_vec()?))
            }
        }
    }
}
