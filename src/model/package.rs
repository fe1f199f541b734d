//! The one model of a problem, whichever format it was read from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Comparison, Content, Group, Limits, Mode, Verdict};
use crate::problem::Problem;
use crate::words::{Locale, Text, shown};

#[derive(Clone)]
pub struct Package {
    pub name: String,
    /// How to name it in a command.
    pub argument: String,
    pub title: Option<String>,
    /// Where the cases come from, in words.
    pub origin: Text,
    /// The folders that hold its cases and settings.
    pub folders: Vec<PathBuf>,
    /// Where `juiz add` stores a case, if it may.
    pub store: Option<PathBuf>,
    pub cases: Vec<Case>,
    pub limits: Limits,
    pub time_limit: TimeLimit,
    pub comparison: Comparison,
    /// All of them must accept. With none, `comparison` decides.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    pub validators: Vec<Tool>,
    pub generator: Option<Source>,
    pub builtin: Option<&'static dyn Problem>,
    pub examples: Vec<Example>,
    pub scoring: Option<Group>,
    /// Whether a score is reported from `scoring`, which may only say where judging stops.
    pub scored: bool,
    pub variants: Vec<Variant>,
    pub extras: Extras,
    pub statements: Vec<(Option<Locale>, Content)>,
    pub warnings: Vec<Text>,
}

impl Package {
    pub fn new(name: &str, folder: &Path) -> Self {
        Self {
            name: name.to_owned(),
            argument: name.to_owned(),
            title: None,
            origin: Text::verbatim(shown(folder)),
            folders: vec![folder.to_owned()],
            store: None,
            cases: Vec::new(),
            limits: Limits::default(),
            time_limit: TimeLimit::Stated,
            comparison: Comparison::new(Mode::Lines),
            checkers: Vec::new(),
            interactor: None,
            validators: Vec::new(),
            generator: None,
            builtin: None,
            examples: Vec::new(),
            scoring: None,
            scored: true,
            variants: Vec::new(),
            extras: Extras::default(),
            statements: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
            || self
                .builtin
                .is_some_and(|problem| problem.dialogue().is_some())
    }

    /// The Rust module, else the first accepted solution.
    pub fn reference(&self) -> Option<Source> {
        let accepted = || self.examples.iter().find(|example| example.accepted);
        match self.builtin {
            Some(problem) => Some(Source::new("builtin", Body::Builtin(problem))),
            None => accepted().map(|example| example.source.clone()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Stated,
    /// The slowest example that must be in time, times `multiplier`, up to a whole `step`.
    Derived {
        multiplier: f64,
        step: Duration,
    },
}

/// Settings that hold for solutions in one language.
#[derive(Clone, Debug)]
pub struct Variant {
    pub language: String,
    /// Prints seconds, repetitions, MiB of memory and KiB of output, a line each.
    pub limits_script: Option<Source>,
    pub checker: Option<Tool>,
}

/// What a package puts into the programs that are built for it.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Folders of files to add to a solution, by language; the empty name is for all others.
    pub includes: Vec<(String, PathBuf)>,
    /// Text to replace in the package's own programs.
    pub constants: Vec<(String, String)>,
}

/// A program before it is built.
#[derive(Clone, Debug)]
pub struct Source {
    /// What reports call it. For [`Body::Text`], its file name too.
    pub label: String,
    pub body: Body,
    pub language: Option<String>,
    /// The file to start from, in a folder.
    pub entry: Option<String>,
    /// The folder whose files it may name; by default its own.
    pub root: Option<PathBuf>,
}

impl Source {
    pub fn new(label: impl Into<String>, body: Body) -> Self {
        Self {
            label: label.into(),
            body,
            language: None,
            entry: None,
            root: None,
        }
    }

    pub fn at(path: &Path) -> Self {
        Self::new(shown(path), Body::Path(path.to_owned()))
    }

    /// A program of the package at `root`.
    pub fn within(root: &Path, path: &Path) -> Self {
        let label = path
            .strip_prefix(root)
            .unwrap_or(path)
            .display()
            .to_string();
        Self {
            root: Some(root.to_owned()),
            ..Self::new(label, Body::Path(path.to_owned()))
        }
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    /// A source file, a folder of them or an executable.
    Path(PathBuf),
    Text(Vec<u8>),
    /// The user's own command.
    Command(Vec<OsString>),
    Builtin(&'static dyn Problem),
    /// Nothing that can be judged, and why.
    Missing(Text),
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Boca,
    Oj,
}

/// A solution that comes with the problem, and what must become of it.
#[derive(Clone, Debug)]
pub struct Example {
    pub source: Source,
    /// The package's word for the expectation, such as `wrong_answer`.
    pub expected: String,
    pub accepted: bool,
    /// Whether it must be in time everywhere, so that a time limit can be derived from it.
    pub bounds_time: bool,
    /// Empty when the package expects nothing that juiz knows.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    /// A glob of the cases or groups that it is about; by default all.
    pub scope: Option<String>,
    pub requirement: Requirement,
}

impl From<Requirement> for Rule {
    fn from(requirement: Requirement) -> Self {
        Self {
            scope: None,
            requirement,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// The run gets this verdict.
    Verdict(Verdict),
    /// Every case gets one of these.
    Permitted(Vec<Verdict>),
    /// Some case gets one of these.
    Required(Vec<Verdict>),
    /// The score lies in this closed range.
    Score(f64, f64),
    /// Some case's message holds this text.
    Message(String),
    /// The grader accepts it, with less than the best score.
    Partial,
}
