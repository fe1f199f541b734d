//! All that the other rooms can ask of the judge.

use std::sync::Arc;

use super::case::Attempt;
use super::context::{Context, Observer};
use super::judged::Judged;
use super::options::Options;
use super::problem::PreparedProblem;
use super::solution::{self, Readied};
use super::submission::Submission;
use super::toolbox::Toolbox;
use super::{prepare, shards};
use crate::base::blob::Blob;
use crate::base::cancel::Cancel;
use crate::base::files::Scratch;
use crate::base::model::{
    Case, CaseResult, Confinement, Event, Kind, Package, Report, Run, Shard, Source,
};
use crate::base::{Result, say};
use crate::build::Flavour;
use crate::run::fault::Try;
use crate::run::os;
use crate::run::scheduler::Scheduler;
use crate::source::language::{Language, Languages};

pub struct Judge<'a> {
    context: Context<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        options: Options,
        scratch: Arc<Scratch>,
        cancel: Cancel,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let context = Context::new(options, scratch, cancel, observer)?;
        Ok(Self { context })
    }

    /// Fails if the problem has no cases, or has a tool that does not build.
    pub fn prepare(&self, package: Package) -> Result<PreparedProblem> {
        prepare::require_cases(&self.context, &package)?;
        self.prepare_even_without_cases(package)
    }

    pub fn prepare_even_without_cases(&self, package: Package) -> Result<PreparedProblem> {
        prepare::prepare(&self.context, package)
    }

    /// Builds a source and gives it all that judging it needs. An `Err` is never the source's fault.
    pub fn ready<'s>(
        &'s self,
        problem: &'s PreparedProblem,
        source: &Source,
        flavour: Flavour,
    ) -> Result<Readied<'s>> {
        solution::ready(&self.context, problem, source, flavour, &[])
    }

    /// Judges submissions side by side, and returns in their order what `then` makes of each. A
    /// program is removed as soon as its [`Judged`] is dropped.
    pub fn judge_many<'s, T: Send>(
        &'s self,
        submissions: &'s [Submission<'s>],
        then: impl Fn(Judged<'s>) -> T + Sync,
    ) -> Vec<T> {
        let cases = submissions.iter().map(|one| one.problem.selected.len());
        self.context.plan(cases.sum());
        self.scheduler()
            .map(submissions, |one| then(Judged::new(&self.context, one)))
    }

    /// Readies a submission again, for more work on the run that it got.
    pub fn reopen<'s>(&'s self, submission: &'s Submission<'s>, run: Run) -> Result<Judged<'s>> {
        Judged::reopen(&self.context, submission, run)
    }

    /// It changes with anything in the problem that bears on a verdict.
    pub fn digest_of(&self, problem: &PreparedProblem) -> String {
        shards::problem_digest(&self.context, problem).to_string()
    }

    /// The languages that are installed. Fails unless a program in any of them is kept from the
    /// problems' secrets, and from other processes.
    pub fn confined_languages(&self, problems: &[PreparedProblem]) -> Result<Vec<Arc<Language>>> {
        match os::confinement() {
            Confinement::None => return Err(say::cannot_confine()),
            Confinement::Partial => return Err(say::cannot_confine_wholly()),
            Confinement::Full => {}
        }
        let mut installed = Vec::new();
        for language in self
            .languages()
            .all()
            .iter()
            .filter(|it| !it.is_for_debugging)
        {
            if let Ok(readable) = self.context.builder.readable_by(language) {
                problems
                    .iter()
                    .try_for_each(|it| it.check_unreadable_from(&readable))?;
                installed.push(language.clone());
            }
        }
        Ok(installed)
    }

    /// The result that a solution would get for printing `output`.
    pub fn judge_output(
        &self,
        problem: &PreparedProblem,
        case: &Case,
        output: &Blob,
    ) -> Result<CaseResult> {
        let harness = problem.harness(&self.context);
        let mut attempt = Attempt::new(case, Try::Last)?;
        self.context
            .on_a_core(|| harness.judge_whole_output(output, &mut attempt))?;
        Ok(attempt.result)
    }

    /// The report that the runs of `submissions` will go in, as one `shard` of that work if it is
    /// dealt out. Fails if a `--case` matches nothing.
    pub fn start_report(
        &self,
        kind: Kind,
        shard: Option<&Shard>,
        problems: &[PreparedProblem],
        submissions: &[Submission],
    ) -> Result<Report> {
        if let Some(filter) = &self.context.options.filter {
            filter.check(
                problems
                    .iter()
                    .flat_map(|problem| problem.package.cases.iter().chain(&problem.unanswered))
                    .map(|case| &*case.name),
            )?;
        }
        let mut report = Report::new(kind);
        report.shard = shard.map(|shard| Shard {
            work: shards::work_digest(&self.context, kind, problems, submissions).to_string(),
            ..*shard
        });
        Ok(report)
    }

    /// A package's own programs.
    pub fn toolbox<'s>(&'s self, package: &'s Package) -> Toolbox<'s> {
        Toolbox::new(&self.context, package)
    }

    pub fn options(&self) -> &Options {
        &self.context.options
    }

    pub fn languages(&self) -> &Languages {
        &self.context.builder.languages
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.context.sandbox.scheduler
    }

    pub fn cancel(&self) -> &Cancel {
        &self.context.sandbox.cancel
    }

    pub fn tell(&self, event: Event) {
        self.context.tell(event);
    }
}
