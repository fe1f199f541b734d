//! Building and running a package's own programs, which are never judged.

use super::case::{execution_on, named_files};
use super::context::Context;
use super::failure::crash;
use super::tool::{BuiltTool, reason, tool_limits};
use crate::base::blob::Blob;
use crate::base::digest::LastingDigest;
use crate::base::model::{Case, Limits, Package, Source, Tool};
use crate::base::{At, ErrorKind, Result, Text, say};
use crate::build::{Built, Flavour, Program, Purpose, Recipe, Staged};
use crate::run::execution::{Execution, Finished, Input, Stdin};
use crate::run::fault::{self, Role};
use crate::run::sandbox::End;

#[derive(Clone, Copy)]
pub struct Toolbox<'a> {
    context: &'a Context<'a>,
    package: &'a Package,
}

impl<'a> Toolbox<'a> {
    pub(super) fn new(context: &'a Context<'a>, package: &'a Package) -> Self {
        Self { context, package }
    }

    pub(super) fn recipe(&self, purpose: Purpose) -> Recipe<'a> {
        Recipe {
            extras: &self.package.extras,
            cases: &self.package.cases,
            problem_folders: &self.package.location.folders,
            flags: &self.context.options.flags.for_tools,
            purpose,
            flavour: Flavour::Faster,
        }
    }

    /// Builds a program that the work cannot do without.
    pub fn build(&self, source: &Source, purpose: Purpose) -> Result<Program> {
        match self.context.build(source, self.recipe(purpose)) {
            Ok(Built::Ready(program)) => Ok(program),
            Ok(Built::Rejected(_, words)) => Err(say::does_not_compile(&source.label, words)),
            Err(why) if why.kind() == ErrorKind::LanguageMissing => {
                Err(Text::join([Text::verbatim(&source.label), why], ": "))
            }
            Err(why) => Err(why),
        }
    }

    pub fn build_tool(&self, tool: &Tool) -> Result<BuiltTool> {
        Ok(BuiltTool {
            program: self.build(&tool.source, Purpose::Tool)?,
            protocol: tool.protocol,
            stated_limits: self.package.tools.limits,
        })
    }

    /// The files that a program is built from, or `None` in an unknown language.
    pub fn stage(&self, source: &Source, purpose: Purpose) -> Result<Option<Staged>> {
        let builder = &self.context.builder;
        self.context
            .on_a_core(|| builder.stage(source, self.recipe(purpose)))
    }

    /// Starts a lasting digest of the user's files that a program is built from.
    pub fn files_digest(&self, source: &Source, purpose: Purpose) -> LastingDigest {
        self.context
            .builder
            .files_digest(source, self.recipe(purpose))
    }

    /// Runs a generator or a script, and returns what it printed.
    pub fn output_of(&self, program: &Program, arguments: &[String]) -> Result<Blob> {
        let mut execution = program.execution(&self.limits());
        execution.arguments.extend(arguments.iter().map(Into::into));
        let (_, stdout) = self.run_to_success(program, execution)?;
        Ok(stdout)
    }

    /// Runs a reference solution, and returns its answer.
    pub fn answer_of(&self, program: &Program, input: Blob) -> Result<Blob> {
        let files = &self.package.terms.course.files;
        let mut execution = program.execution(&self.limits());
        execution.stdin = Stdin::File(Input::of(input));
        named_files::apply(files, &mut execution);
        let (finished, stdout) = self.run_to_success(program, execution)?;
        named_files::output(files, &finished, stdout).at(program.label.as_ref())
    }

    /// Why a validator refuses an input of `case`, if it does.
    pub fn objection_of(
        &self,
        validator: &BuiltTool,
        case: &Case,
        input: &Input,
    ) -> Result<Option<Text>> {
        let program = &validator.program;
        let limits = validator.limits(&self.package.terms.limits);
        let mut execution = execution_on(program, case, input, &limits)?;
        let own_arguments = case.validator_arguments(&program.label).iter();
        execution.arguments = own_arguments.map(Into::into).collect();
        let (Finished { outcome, .. }, stdout) = self.capture(execution)?;
        let valid_status = validator.protocol.valid_status;
        if outcome.end == End::Exited(valid_status) {
            return Ok(None);
        }
        let stderr = program.info.with_original_names(&outcome.stderr);
        let said = stderr.clone() + &String::from_utf8_lossy(&stdout.slice(0, 1000)?);
        let refusal = say::refused_by(&program.label, crash::ending(outcome.end));
        let advice = (outcome.end == End::Exited(0)).then(|| say::accepts_with(valid_status));
        Ok(Some(
            refusal.then(reason(program, &stderr, &said)).then(advice),
        ))
    }

    fn limits(&self) -> Limits {
        tool_limits(&self.context.options.limits(self.package.terms.limits))
    }

    fn capture(&self, execution: Execution) -> Result<(Finished, Blob)> {
        self.context
            .on_a_core(|| execution.capture(&self.context.sandbox))
    }

    fn run_to_success(&self, program: &Program, execution: Execution) -> Result<(Finished, Blob)> {
        let (finished, stdout) = self.capture(execution)?;
        let outcome = &finished.outcome;
        if fault::of(Role::Provider, outcome).is_none() {
            return Ok((finished, stdout));
        }
        let stderr = program.info.with_original_names(&outcome.stderr);
        let failed = say::helper_failed(&program.label, crash::ending(outcome.end));
        Err(failed.then(reason(program, &stderr, &stderr)))
    }
}
