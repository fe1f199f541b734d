//! What the user asked for, which overrules what a problem says.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::base::model::{
    CaseFilter, ComparisonChanges, Interactor, Limits, Package, Shard, Size, TimeLimit, Tool,
};
use crate::base::{Result, say};
use crate::build::{Policy, include_flags};
use crate::run::sandbox::KeeperKind;

#[derive(Clone, Default)]
pub struct Options {
    pub jobs: Option<usize>,
    pub time: Option<Duration>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub comparison: ComparisonChanges,
    /// A checker that takes the place of the problem's comparison or checker.
    pub checker: Option<Tool>,
    pub interactor: Option<Tool>,
    /// Whether every case keeps the start of its output, its stderr and its whole dialogue.
    pub verbose: bool,
    pub ignore_prompts: bool,
    pub partial_credit: bool,
    pub policy: Policy,
    /// Whether a source is refused, and not only warned of, if its compiler could read a secret.
    pub needs_confinement: bool,
    pub flags: UserFlags,
    /// The cases to judge, if not all.
    pub filter: Option<CaseFilter>,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    /// The folder that gets the whole output of failing cases.
    pub save_output: Option<PathBuf>,
    pub reuse: Reuse,
    /// The names of the cases to start before the others.
    pub first: HashSet<String>,
    /// A keeper to start before all else, since it takes about as long to get ready as the judge.
    pub early_keeper: Option<KeeperKind>,
}

/// What is done with the results that earlier commands stored.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reuse {
    /// Every case runs, and no result is stored.
    #[default]
    Nothing,
    /// A stored result stands for a run, and new results are stored.
    Stored,
    /// Every case runs, and its result replaces the stored one.
    Fresh,
}

impl Options {
    pub fn limits(&self, stated: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(stated.time),
            memory: self.memory.unwrap_or(stated.memory),
            output: self.output.or(stated.output),
        }
    }

    /// Whether the user has said how outputs are judged.
    pub(super) fn replaces_checkers(&self) -> bool {
        let comparison = self.comparison;
        self.checker.is_some() || comparison.mode.is_some() || comparison.tolerance.is_some()
    }

    /// Overrules what a package says. From here on these are the package's own terms, so nothing that
    /// judges a case needs to know of the options.
    pub(super) fn apply_to(&self, package: &mut Package) -> Result<()> {
        let terms = &mut package.terms;
        terms.limits = self.limits(terms.limits);
        if self.time.is_some() {
            terms.time_limit = TimeLimit::Stated;
        }
        terms.comparison = terms.comparison.with(self.comparison);
        terms.course.ignore_prompts |= self.ignore_prompts;
        terms.course.partial_credit |= self.partial_credit;
        let replaces_checkers = self.replaces_checkers();
        if replaces_checkers {
            package.tools.checkers = Vec::from_iter(self.checker.clone());
            for variant in &mut terms.variants {
                variant.checker = None;
            }
        }
        if let Some(tool) = &self.interactor {
            package.tools.interactor = Some(Interactor::Program(tool.clone()));
            for case in package
                .cases
                .iter_mut()
                .filter(|_| package.lacks_interactor)
            {
                case.fault = None;
            }
        }
        let leaves_an_output = match &package.tools.interactor {
            None => true,
            Some(Interactor::Program(tool)) => tool.protocol.feeds_checkers,
            Some(Interactor::Dialogue(_)) => false,
        };
        if self.checker.is_some() && !leaves_an_output {
            return Err(say::nothing_for_checker(&package.name));
        }
        if replaces_checkers || self.comparison.ignore_case || self.comparison.ignore_accents {
            for options in package.cases.iter_mut().flat_map(|case| &mut case.options) {
                let options = Arc::make_mut(options);
                options.comparison = options.comparison.map(|own| own.with(self.comparison));
                options.expectation.take_if(|_| replaces_checkers);
                if self.checker.is_some() {
                    // They are meant for the problem's own checker.
                    options.checker_arguments.clear();
                }
            }
        }
        Ok(())
    }
}

/// The compiler flags that the user gave for this run.
#[derive(Clone, Default)]
pub struct UserFlags {
    pub for_solutions: Vec<String>,
    /// A checker, a generator or a reference may be in another language than the solution, so it
    /// gets only the folders of headers.
    pub for_tools: Vec<String>,
}

impl UserFlags {
    pub fn new(words: Vec<String>) -> Self {
        Self {
            for_tools: include_flags(&words),
            for_solutions: words,
        }
    }
}
