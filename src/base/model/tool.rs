//! The programs that a package judges with.

use std::time::Duration;

use educe::Educe;

use super::Problem;
use super::limits::Size;
use super::protocol::Protocol;
use super::source::Source;

/// All of a package's tools.
#[derive(Clone, Debug, Default, Educe)]
#[educe(Hash)]
pub struct Tools {
    /// All of them must accept. With none, the comparison decides.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Interactor>,
    #[educe(Hash(ignore))]
    pub validators: Vec<Validator>,
    #[educe(Hash(ignore))]
    pub generator: Option<Source>,
    /// The solution whose output is the answer, if that is not the first accepted example.
    #[educe(Hash(ignore))]
    pub reference: Option<Source>,
    /// A module that understands the inputs, and so can explain, tidy and shrink them.
    pub input_expert: Option<&'static dyn Problem>,
    pub limits: ToolLimits,
}

impl Tools {
    pub fn interactor_program(&self) -> Option<&Tool> {
        match &self.interactor {
            Some(Interactor::Program(tool)) => Some(tool),
            _ => None,
        }
    }
}

/// The limits that a package states for its checkers, interactor and validators.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct ToolLimits {
    pub time: Option<Duration>,
    pub memory: Option<Size>,
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug, Educe)]
#[educe(Hash)]
pub struct Tool {
    #[educe(Hash(ignore))]
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, Hash)]
#[allow(clippy::large_enum_variant, reason = "a package has only a few")]
pub enum Interactor {
    /// A program that talks to the solution over pipes.
    Program(Tool),
    /// A module that talks to the solution on a terminal.
    Dialogue(&'static dyn Problem),
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a package has only a few")]
pub enum Validator {
    Program(Tool),
    Module(&'static dyn Problem),
}

impl Validator {
    pub fn program(&self) -> Option<&Tool> {
        match self {
            Self::Program(tool) => Some(tool),
            Self::Module(_) => None,
        }
    }
}
