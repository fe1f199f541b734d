//! A solution that is ready for a problem's cases. [`ready`] is the only way to get one.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use educe::Educe;

use super::case::{Attempt, Filling, Harness, Leaks, SanitizedBuilds, SingleRun, Streams};
use super::context::Context;
use super::failure::evidence;
use super::failure::sanitizer::Finding;
use super::problem::PreparedProblem;
use super::runtime::{self, RuntimeHealth};
use super::toolbox::Toolbox;
use crate::base::blob::Blob;
use crate::base::model::{
    Body, Case, CaseResult, Cause, Comparison, Confinement, Limits, Package, Problem, Rewrite,
    Source, Verdict,
};
use crate::base::{Result, Text, say};
use crate::build::{Built, Flavour, Program, Purpose, Recipe, SourceInfo};
use crate::compare::{Match, Matcher};
use crate::run::execution::Recording;
use crate::run::fault::{Retries, Try};
use crate::run::scheduler::Scheduler;
use crate::source::language::Language;

pub enum Readied<'a> {
    Ready(Solution<'a>),
    /// The source does not compile, for this reason.
    CompileError(SourceInfo, Text),
}

/// A program with all that judging it needs. Its hash is the key of its results.
#[derive(Clone, Educe)]
#[educe(Hash)]
pub struct Solution<'a> {
    code: Code,
    harness: Harness<'a>,
    #[educe(Hash(ignore))]
    origin: Arc<Origin<'a>>,
}

#[derive(Clone, Hash)]
enum Code {
    Program(Arc<Program>),
    /// A problem's own `solve`, which runs in this process.
    Module(&'static dyn Problem),
}

/// Where a solution came from, and what has been learnt of it since. Its copies share this.
struct Origin<'a> {
    context: &'a Context<'a>,
    problem: &'a PreparedProblem,
    source: Source,
    confinement: Confinement,
    retries: Retries,
    /// Its builds for the sanitizers, by their [`Filling`].
    sanitized: [OnceLock<Result<Built>>; 2],
    runtime: RuntimeHealth,
}

pub struct JudgedCase {
    pub result: CaseResult,
    /// All that the solution printed, if it was to be recorded.
    pub recording: Option<Recording>,
}

/// Builds a source, with `more_flags` after the user's, and gives it the terms of its language.
pub fn ready<'a>(
    context: &'a Context<'a>,
    problem: &'a PreparedProblem,
    source: &Source,
    flavour: Flavour,
    more_flags: &[&str],
) -> Result<Readied<'a>> {
    let code = match source.body {
        Body::Module(module) if module.dialogue().is_none() => Code::Module(module),
        _ => {
            let recipe = recipe(context, &problem.package, source, flavour);
            let mut flags = recipe.flags.to_vec();
            flags.extend(more_flags.iter().map(ToString::to_string));
            let flags = &flags;
            let built = context.build(source, Recipe { flags, ..recipe })?;
            if context.options.needs_confinement {
                let (Built::Ready(Program { info, .. }) | Built::Rejected(info, _)) = &built;
                problem.check_unreadable_from(&info.compiler_reads)?;
            }
            match built {
                Built::Ready(program) => Code::Program(program.into()),
                Built::Rejected(info, reason) => return Ok(Readied::CompileError(info, reason)),
            }
        }
    };
    Solution::new(context, problem, source, code).map(Readied::Ready)
}

/// How a solution is built for a problem.
pub fn recipe<'a>(
    context: &'a Context,
    package: &'a Package,
    source: &Source,
    flavour: Flavour,
) -> Recipe<'a> {
    let purpose = if is_part_of(package, source) {
        Purpose::Example
    } else {
        Purpose::Solution
    };
    Recipe {
        flags: &context.options.flags.for_solutions,
        flavour,
        ..Toolbox::new(context, package).recipe(purpose)
    }
}

fn is_part_of(package: &Package, source: &Source) -> bool {
    let folders = &package.location.folders;
    if source
        .root
        .as_ref()
        .is_some_and(|root| folders.contains(root))
    {
        return true;
    }
    // One of its examples may be submitted by path, and needs the package's constants then too.
    let lies_within = |path: &Path| {
        let real = path.canonicalize().unwrap_or_default();
        let mut real_folders = folders.iter().flat_map(|folder| folder.canonicalize());
        real_folders.any(|folder| real.starts_with(folder))
    };
    !package.extras.constants.is_empty() && source.path().is_some_and(lies_within)
}

impl Code {
    fn program(&self) -> Option<&Program> {
        match self {
            Self::Program(program) => Some(program),
            Self::Module(_) => None,
        }
    }

    fn language(&self) -> Option<&Arc<Language>> {
        self.program()?.info.language.as_ref()
    }
}

impl<'a> Solution<'a> {
    fn new(
        context: &'a Context<'a>,
        problem: &'a PreparedProblem,
        source: &Source,
        code: Code,
    ) -> Result<Self> {
        let language = code.language().map(Arc::as_ref);
        let mut harness = problem.harness_for(context, language)?;
        let mut confinement = Confinement::None;
        if let Some(program) = code.program() {
            confinement = context.confinement_of(program, &problem.secrets);
            harness.limits = program.flavour.limits(harness.limits);
        }
        let runtime =
            language.map(|language| context.runtimes.health(language, harness.limits.memory));
        let origin = Arc::new(Origin {
            context,
            problem,
            source: source.clone(),
            confinement,
            retries: Retries::default(),
            sanitized: Default::default(),
            runtime: runtime.unwrap_or_default(),
        });
        Ok(Self {
            code,
            harness,
            origin,
        })
    }

    /// Readies the same program for another problem, which must add the same to a solution.
    pub fn for_problem(&self, problem: &'a PreparedProblem) -> Result<Self> {
        assert!(problem.package.extras == self.problem().package.extras);
        Self::new(self.context(), problem, self.source(), self.code.clone())
    }

    pub fn problem(&self) -> &'a PreparedProblem {
        self.origin.problem
    }

    pub fn source(&self) -> &Source {
        &self.origin.source
    }

    /// A problem's module has none.
    pub fn program(&self) -> Option<&Program> {
        self.code.program()
    }

    pub fn limits(&self) -> Limits {
        self.harness.limits
    }

    pub fn comparison(&self, case: &Case) -> Comparison {
        self.harness.comparison(case)
    }

    pub fn has_checker(&self) -> bool {
        !self.harness.checkers.is_empty()
    }

    pub fn scheduler(&self) -> &'a Scheduler {
        &self.context().sandbox.scheduler
    }

    pub(super) fn harness(&self) -> &Harness<'a> {
        &self.harness
    }

    pub(super) fn context(&self) -> &'a Context<'a> {
        self.origin.context
    }

    pub(super) fn confinement(&self) -> Confinement {
        self.origin.confinement
    }

    /// The same solution, which keeps all that it prints.
    pub fn recording(&self) -> Self {
        self.changed(|harness| harness.records = true)
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        self.changed(|harness| harness.limits.time = time)
    }

    pub fn ignoring_prompts(&self) -> Self {
        self.changed(|harness| harness.course.ignore_prompts = true)
    }

    pub fn without_memory_check(&self) -> Self {
        self.changed(|harness| harness.course.check_memory = false)
    }

    fn changed(&self, change: impl FnOnce(&mut Harness)) -> Self {
        let mut copy = self.clone();
        change(&mut copy.harness);
        copy
    }

    /// Readies it with another text for its main file, to try something out. A `rough` copy is built
    /// quickly, and whatever the warnings.
    pub fn variation(
        &self,
        text: String,
        is_rough: bool,
        more_flags: &[&str],
    ) -> Result<Readied<'a>> {
        let info = &self.program().ok_or_else(say::not_a_file)?.info;
        let source = Source {
            rewrite: Some(Box::new(Rewrite {
                old: info.text.clone(),
                new: text,
                was_plain: info.is_plain,
            })),
            ..self.source().clone()
        };
        let rough: &[&str] = match info.language.as_deref() {
            // A level of optimisation would rule out the precompiled header.
            Some(language) if is_rough && language.is_a("cpp") => &["-w"],
            Some(language) if is_rough && language.is_a("c") => &["-w", "-O0"],
            _ => &[],
        };
        let flags = [rough, more_flags].concat();
        Ok(
            match ready(
                self.context(),
                self.problem(),
                &source,
                Flavour::Plain,
                &flags,
            )? {
                Readied::Ready(copy) if is_rough => Readied::Ready(copy.without_memory_check()),
                readied => readied,
            },
        )
    }

    /// The same, or `None` if it does not compile.
    pub fn rewritten(&self, text: String, is_rough: bool) -> Result<Option<Self>> {
        Ok(match self.variation(text, is_rough, &[])? {
            Readied::Ready(copy) => Some(copy),
            Readied::CompileError(..) => None,
        })
    }

    pub fn toolbox(&self) -> Toolbox<'a> {
        Toolbox::new(self.context(), &self.problem().package)
    }

    /// Where an output first differs from a case's answer. A checker does not say.
    pub fn first_wrong_byte(&self, case: &Case, output: &[u8]) -> Result<Option<usize>> {
        let answer = Attempt::new(case, Try::Last)?.answer;
        let mut matcher = Matcher::new(&answer);
        matcher.write_all(output)?;
        Ok(
            match matcher.finish(self.comparison(case), Some(self.harness.wording))? {
                Match::Different(mismatch) if !self.has_checker() => {
                    Some(mismatch.in_output.offset as usize)
                }
                _ => None,
            },
        )
    }

    /// A case that could not be judged is a `JE`, or a `SKIP` if the work was cancelled.
    pub fn judge_case(&self, case: &Case) -> JudgedCase {
        self.try_case(case).unwrap_or_else(|why| {
            let mut result = CaseResult::new(&case.name, Verdict::Skip);
            if !self.context().is_cancelled() {
                result.fail(Verdict::Je, Cause::NotJudged, why);
            }
            JudgedCase {
                result,
                recording: None,
            }
        })
    }

    fn try_case(&self, case: &Case) -> Result<JudgedCase> {
        let Origin {
            context,
            problem,
            retries,
            ..
        } = &*self.origin;
        context.sandbox.cancel.check()?;
        problem.check_case(case)?;
        let builds: SanitizedBuilds = &|filling| self.for_memory_check(filling);
        let sanitized = self.checks_memory().then_some(builds);
        if sanitized.is_some() {
            builds(Filling::Pattern)?;
        }
        let attempt = |which_try| {
            context.sandbox.cancel.check()?;
            let mut attempt = Attempt::new(case, which_try)?;
            match &self.code {
                Code::Program(program) => {
                    self.harness
                        .judge_program(program, sanitized, &mut attempt)?
                }
                Code::Module(module) => self.harness.solve(*module, &mut attempt)?,
            }
            Ok(attempt)
        };
        let Attempt {
            mut result,
            input,
            recording,
            ..
        } = retries.conclusive(&context.sandbox.scheduler, attempt)?;
        self.check_runtime(result.verdict)?;
        // The input of a dialogue is the judge's own script, of which the program sees nothing.
        if result.verdict.is_rejection() && self.harness.dialogue.is_none() {
            evidence::show_input(&mut result, &input.blob)?;
        }
        Ok(JudgedCase { result, recording })
    }

    /// Runs it on a case without looking at its output, which is returned unless it wrote none.
    /// The result has a message only if it did not end well.
    pub fn run_unjudged(&self, case: &Case) -> Result<(CaseResult, Result<Blob>)> {
        let program = self.program().ok_or_else(say::not_a_file)?;
        let mut attempt = Attempt::new(case, Try::Last)?;
        let output = self
            .context()
            .on_a_core(|| self.harness.run_unjudged(program, &mut attempt))?;
        Ok((attempt.result, output))
    }

    /// Runs it once on the user's own streams, with nothing to compare its output with.
    pub fn run_once(&self, arguments: &[OsString], streams: Streams) -> Result<SingleRun> {
        let program = self.program().ok_or_else(say::not_a_file)?;
        self.harness.run_once(program, arguments, streams)
    }

    /// Fails if the machine has turned out unable to judge this solution on any case.
    pub(super) fn check_machine(&self) -> Result<()> {
        if self.checks_memory()
            && self.origin.sanitized[Filling::Pattern as usize]
                .get()
                .is_some()
        {
            self.for_memory_check(Filling::Pattern)?;
        }
        self.origin.runtime.get().cloned().unwrap_or(Ok(()))
    }

    /// Unless the language has been seen to work, a run-time error stands only if a trivial program
    /// does not end in one too.
    fn check_runtime(&self, verdict: Verdict) -> Result<()> {
        let Context {
            builder, sandbox, ..
        } = self.context();
        let check = || match self.code.language() {
            Some(language) if verdict == Verdict::Re => {
                runtime::try_trivial_program(builder, sandbox, language, &self.limits())
            }
            _ => Ok(()),
        };
        self.origin.runtime.get_or_init(check).clone()
    }

    fn has_sanitizers(&self) -> bool {
        let language = self.code.language();
        language.is_some_and(|language| !language.commands.sanitize.is_empty())
    }

    fn checks_memory(&self) -> bool {
        self.harness.course.check_memory && !self.harness.is_interactive() && self.has_sanitizers()
    }

    /// The same source built with the sanitizers.
    fn sanitized(&self, filling: Filling) -> Result<&Built> {
        let build = || {
            let recipe = recipe(
                self.context(),
                &self.problem().package,
                self.source(),
                Flavour::Sanitized,
            );
            let can_fill = self.code.language().is_some_and(|language| {
                language
                    .versions
                    .if_known
                    .iter()
                    .any(|flag| flag == filling.flag())
            });
            let more_flags = Vec::from_iter(can_fill.then(|| filling.flag().to_owned()));
            let flags = &[recipe.flags, &more_flags].concat();
            self.context()
                .build(self.source(), Recipe { flags, ..recipe })
        };
        let cell = &self.origin.sanitized[filling as usize];
        // Zeros are first needed within a case, which must not wait for another while it holds a core.
        if matches!(filling, Filling::Zeros) && cell.get().is_none() {
            let _ = cell.set(build());
        }
        cell.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    fn for_memory_check(&self, filling: Filling) -> Result<&Program> {
        match self.sanitized(filling)? {
            Built::Ready(program) => Ok(program),
            Built::Rejected(_, why) => Err(say::memory_check_failed(why)),
        }
    }

    /// The first bad access that the sanitizers find on a case.
    pub fn sanitizer_finding(&self, case: &Case) -> Result<Option<Finding>> {
        if !self.has_sanitizers() {
            return Ok(None);
        }
        let Built::Ready(sanitized) = self.sanitized(Filling::Pattern)? else {
            return Ok(None);
        };
        let attempt = Attempt::new(case, Try::Last)?;
        let run = || {
            self.harness
                .run_sanitized(sanitized, Filling::Pattern, &attempt, Leaks::Ignored)
        };
        Ok(self.context().on_a_core(run)?.finding)
    }
}
