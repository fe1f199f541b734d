//! What the judge is handed, and the run that it starts from.

use std::path::PathBuf;

use super::case::Harness;
use super::context::Context;
use super::problem::PreparedProblem;
use crate::base::files::plain_path;
use crate::base::model::{Body, Confinement, Example, Group, Run, Setup, Source};
use crate::base::{Text, say};
use crate::build::Flavour;
use crate::run::os;
use crate::score::may_time_out;

/// A source that somebody sends for a problem.
pub struct Submission<'a> {
    pub problem: &'a PreparedProblem,
    pub source: Source,
    /// Who sent it: a student, or else the source's own label.
    pub author: String,
    pub flavour: Flavour,
    pub coverage: Coverage,
    /// The example that it is, whose expectations the run is held to.
    pub example: Option<&'a Example>,
    /// Where its output is saved, within the folder that the user names for that.
    pub output_folder: PathBuf,
}

/// Which cases are still judged after a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Those that count for the score.
    WhileScored,
    /// All, until a timeout has settled what is expected of the example.
    UntilSettled,
    All,
}

impl<'a> Submission<'a> {
    pub fn new(problem: &'a PreparedProblem, source: Source) -> Self {
        Self::by(source.label.clone(), problem, source)
    }

    pub fn by(author: String, problem: &'a PreparedProblem, source: Source) -> Self {
        Self {
            output_folder: plain_path(&problem.package.name).join(plain_path(&author)),
            problem,
            source,
            author,
            flavour: Flavour::Faster,
            coverage: Coverage::WhileScored,
            example: None,
        }
    }

    /// A run in which nothing has been built or judged yet.
    pub(super) fn empty_run(&self, context: &Context) -> Run {
        let Self {
            problem,
            source,
            example,
            ..
        } = self;
        let mut harness = problem.harness(context);
        harness.limits = self.flavour.limits(harness.limits);
        Run {
            language: matches!(source.body, Body::Module(_)).then(|| "rust".into()),
            confinement: if context.options.policy.unconfined {
                Confinement::None
            } else {
                os::confinement()
            },
            total: problem.total,
            expected: example.map(|example| example.expected.clone()),
            rules: example.map_or_else(Vec::new, |example| example.rules.clone()),
            ..Run::new(
                &problem.package.name,
                &source.label,
                self.setup(context, &harness),
            )
        }
    }

    pub(super) fn setup(&self, context: &Context, harness: &Harness) -> Setup {
        let package = &self.problem.package;
        let Harness { limits, course, .. } = harness;
        let own_rule = || package.cases.first()?.options().expectation.as_ref();
        let comparison = match (harness.interactor, harness.checkers, own_rule()) {
            (Some(interactor), ..) => say::by_interactor(&interactor.program.label),
            (None, [checker, ..], _) => say::by_checker(&checker.program.label),
            _ if harness.dialogue.is_some() => say::by_dialogue(),
            (.., Some(rule)) => rule.describe(),
            _ => harness.comparison.describe(),
        };
        let prompts = course.ignore_prompts.then(say::ignoring_prompts);
        let mut scoring = package.terms.scoring.clone();
        if package.terms.scored && course.partial_credit {
            scoring = scoring.map(Group::with_partial_credit);
        }
        let fail_fast = context.options.fail_fast;
        Setup {
            origin: package.location.origin.clone(),
            comparison: Text::join([comparison].into_iter().chain(prompts), ", "),
            time: limits.time,
            memory: limits.memory,
            output: limits.output_for(0),
            filtered: self.problem.total < package.cases.len(),
            sharded: context.options.shard.is_some(),
            debug: self.flavour == Flavour::Debug,
            verbose: context.options.verbose,
            fail_fast,
            exhaustive: self.coverage != Coverage::WhileScored,
            stops_when_settled: self.coverage == Coverage::UntilSettled
                && !fail_fast
                && self
                    .example
                    .is_some_and(|example| may_time_out(&example.rules)),
            scoring,
            scored: package.terms.scored,
            samples_only: package.terms.samples_only,
            pe_credit: (course.pe_credit > 0.0).then_some(course.pe_credit),
            milder_failures: package.terms.milder_failures.clone(),
            rerun: None,
        }
    }
}
