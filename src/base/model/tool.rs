//! The programs that a package judges with. The package says how each is called and what its
//! reply means, so the judge needs to know no format.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use educe::Educe;

use super::Problem;
use super::limits::Size;
use super::source::Source;
use super::verdict::Verdict;
use crate::base::digest::DynHash;
use crate::base::words::Text;

/// All of a package's tools.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    /// All of them must accept. With none, the comparison decides.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Interactor>,
    pub validators: Vec<Validator>,
    pub generator: Option<Source>,
    /// The solution whose output is the answer, if that is not the first accepted example.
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
    pub protocol: &'static dyn Protocol,
}

#[derive(Clone, Debug, Hash)]
pub enum Interactor {
    /// A program that talks to the solution over pipes.
    Program(Tool),
    /// A module that talks to the solution on a terminal.
    Dialogue(&'static dyn Problem),
}

#[derive(Clone, Debug)]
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

/// How a tool is called, and what its reply means.
pub trait Protocol: Debug + DynHash + Sync {
    /// The name by which an export knows how a checker's reply becomes a verdict. An export refuses
    /// a protocol that has none.
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn call(&self) -> Call;

    /// The ruling of a checker or an interactor that has exited.
    fn ruling(&self, reply: &Reply) -> Result<Ruling, BadReply>;

    /// What a checker or an interactor had to say, however it ended.
    fn message(&self, reply: &Reply) -> String {
        let streams = [reply.stderr.trim(), reply.stdout.trim()];
        let said = streams.into_iter().find(|words| !words.is_empty());
        said.unwrap_or_default().to_owned()
    }

    /// The sentence that a message stands for, where the protocol has codes for some.
    fn stock_message(&self, _message: &str) -> Option<Text> {
        None
    }

    /// Whether a checker must see an answer that lacks its last newline as it is. Any other is
    /// given the newline.
    fn takes_answer_as_saved(&self) -> bool {
        false
    }

    /// The exit status by which a validator accepts an input.
    fn valid_status(&self) -> i32 {
        0
    }
}

/// How a checker or an interactor is called. It always finds the files [`Call::INPUT`] and
/// [`Call::ANSWER`] in its working folder.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub arguments: &'static [&'static str],
    /// The file in which a checker finds the solution's output. With `None` that is its stdin.
    pub output_file: Option<&'static str>,
    /// The empty folders that it needs.
    pub folders: &'static [&'static str],
    /// The files in which it may reply.
    pub reply_files: &'static [&'static str],
    /// The file that an interactor writes for the checkers to judge, if it writes one.
    pub file_for_checkers: Option<&'static str>,
}

impl Call {
    pub const INPUT: &str = "input";
    pub const ANSWER: &str = "answer";
}

/// What a checker or an interactor left.
#[derive(Debug, Default)]
pub struct Reply {
    pub status: i32,
    /// The end of its stdout.
    pub stdout: String,
    pub stderr: String,
    /// Whether its stderr tells of an uncaught exception.
    pub threw: bool,
    /// The start of each of [`Call::reply_files`] that it wrote.
    pub files: Vec<(&'static str, String)>,
}

impl Reply {
    pub fn file(&self, name: &str) -> Option<&str> {
        let (_, text) = self.files.iter().find(|(written, _)| *written == name)?;
        Some(text)
    }
}

/// What a checker or an interactor decided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// The points that the case earns, if the tool says. A `WA` with points is partly right.
    pub score: Option<f64>,
    /// The share of the case's points that it earns, if the tool says.
    pub multiplier: Option<f64>,
}

impl Ruling {
    /// The ruling of a checker that gives a case a share of its points, from 0 to 1.
    pub fn of_share(share: f64) -> Self {
        if share >= 1.0 {
            return Verdict::Ac.into();
        }
        Self {
            multiplier: Some(share),
            ..Verdict::Wa.into()
        }
    }
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: None,
            multiplier: None,
        }
    }
}

/// A reply that is no ruling.
#[derive(Debug)]
pub enum BadReply {
    /// The protocol gives the exit status no meaning.
    Status,
    /// What the tool did wrong, as the end of a sentence about it.
    Because(Text),
}

impl Hash for dyn Protocol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dyn_hash(state);
    }
}
