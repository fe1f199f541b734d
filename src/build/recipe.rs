//! What a build depends on besides the source's own files.

use std::path::PathBuf;

use crate::base::model::{Case, Extras, Limits, Size};
use crate::source::language::Language;

#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub extras: &'a Extras,
    /// The problem's cases, whose files no source may take in, whatever they are called.
    pub cases: &'a [Case],
    /// The folders that hold the problem's cases and settings.
    pub problem_folders: &'a [PathBuf],
    /// The compiler flags that the user gave for this run.
    pub flags: &'a [String],
    pub purpose: Purpose,
    pub flavour: Flavour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A solution from outside the package.
    Solution,
    /// A solution that is part of the package.
    Example,
    /// A solution whose output is taken as the answer, in whatever language it is.
    Reference,
    /// A checker, interactor, validator or generator.
    Tool,
}

impl Purpose {
    pub fn is_of_package(self) -> bool {
        self != Self::Solution
    }
}

/// Which of a language's optional flags a build takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavour {
    /// It takes none. For a program that is judged once, a longer link costs more than it saves.
    Plain,
    Faster,
    Sanitized,
    /// It is built by [`Language::for_debugging`], whose flags are not optional.
    Debug,
}

impl Flavour {
    pub(super) fn flags(self, language: &Language) -> &[String] {
        match self {
            Self::Plain | Self::Debug => &[],
            Self::Faster => &language.commands.faster,
            Self::Sanitized => &language.commands.sanitize,
        }
    }

    /// The limits of such a build, where an ordinary one has `usual`. Checks cost time and memory.
    pub fn limits(self, usual: Limits) -> Limits {
        match self {
            Self::Plain | Self::Faster => usual,
            Self::Sanitized | Self::Debug => Limits {
                time: usual.time * 10,
                memory: Size(usual.memory.0 * 2 + Size::mib(512).0),
                ..usual
            },
        }
    }
}

/// What the user lets programs and their compilers do.
#[derive(Clone, Debug, Default, Hash)]
pub struct Policy {
    pub unconfined: bool,
    /// These are real paths, with no links in them.
    pub allow_read: Vec<PathBuf>,
}
