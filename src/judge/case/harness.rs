//! All that a verdict depends on besides the program and the case, and one attempt at a case.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use educe::Educe;

use super::named_files;
use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::fileset::{self, Links};
use crate::base::model::{
    Case, CaseResult, Comparison, CourseTerms, ExitStatuses, Group, Limits, Problem, Verdict,
};
use crate::build::Program;
use crate::compare::AnswerPrompts;
use crate::compare::wording::Wording;
use crate::judge::failure::crash::{self, Output};
use crate::judge::failure::{driver, evidence, refusal};
use crate::judge::tool::{BuiltTool, CheckerFiles};
use crate::run::execution::{Execution, Input, Recording, Stdin};
use crate::run::fault::{self, Fault, Try};
use crate::run::sandbox::{End, Exposure, Outcome, Sandbox};

/// Each seed costs a warm interpreter, and halves the chance that one order of a set comes every time.
/// The number shares no factor with ten, so that every part of a case's name counts.
const HASH_SEEDS: u32 = 13;

/// The terms of a problem as they hold for one solution. The code that judges a case can reach
/// nothing else of the problem or of the user's options, so this is part of a result's key.
#[derive(Clone, Educe)]
#[educe(Hash)]
pub struct Harness<'a> {
    pub limits: Limits,
    pub exit_statuses: ExitStatuses,
    pub comparison: Comparison,
    pub wording: &'a Wording,
    pub answer_prompts: &'a AnswerPrompts,
    pub checkers: &'a [BuiltTool],
    pub interactor: Option<&'a BuiltTool>,
    /// A module that talks to the solution on a terminal.
    pub dialogue: Option<&'static dyn Problem>,
    pub input_expert: Option<&'static dyn Problem>,
    pub scoring: Option<&'a Group>,
    pub course: CourseTerms,
    pub lenient: bool,
    /// Whether all that the solution prints is kept.
    #[educe(Hash(ignore))]
    pub records: bool,
    /// Whether a case keeps its output, its stderr and all of its dialogue, even if it passes.
    pub is_verbose: bool,
    /// Whether the solution has been seen to pause in a dialogue.
    #[educe(Hash(ignore))]
    pub pauses: Arc<AtomicBool>,
    #[educe(Hash(ignore))]
    pub sandbox: &'a Sandbox,
}

/// One attempt at a case.
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub input: Input<'a>,
    /// The answer file as it was saved.
    pub answer: Blob,
    /// How much of that is known to be ASCII.
    pub ascii_in_answer: u64,
    pub which_try: Try,
    /// Whether the program is known to wait for Enter once its input has ended.
    pub ends_by_pausing: bool,
    /// How many bytes the program printed.
    pub printed: u64,
    pub exposure: Exposure,
    pub result: CaseResult,
    pub recording: Option<Recording>,
}

impl<'a> Attempt<'a> {
    pub fn new(case: &'a Case, which_try: Try) -> Result<Self> {
        Ok(Self {
            case,
            answer: case.answer.as_ref().map_or(Ok(Blob::EMPTY), Blob::open)?,
            input: Input::open(&case.input)?,
            ascii_in_answer: 0,
            which_try,
            ends_by_pausing: false,
            printed: 0,
            exposure: Exposure::default(),
            result: case.passing_result(),
            recording: None,
        })
    }

    /// The result that `judge` gives it afresh. Its own stays as it is.
    pub fn result_by(&mut self, judge: impl FnOnce(&mut Self) -> Result<()>) -> Result<CaseResult> {
        let own = std::mem::replace(&mut self.result, self.case.passing_result());
        let judged = judge(self);
        let result = std::mem::replace(&mut self.result, own);
        judged.map(|()| result)
    }

    pub fn checker_files(&self) -> io::Result<CheckerFiles<'_>> {
        Ok(CheckerFiles {
            input: &self.input.blob,
            answer: self.answer.clone().clean()?,
            arguments: &self.case.options().checker_arguments,
        })
    }
}

impl AsRef<CaseResult> for Attempt<'_> {
    fn as_ref(&self) -> &CaseResult {
        &self.result
    }
}

/// An execution of `program` on a case, with the case's input, arguments and files.
pub fn execution_on<'a>(
    program: &Program,
    case: &Case,
    input: &Input<'a>,
    limits: &Limits,
) -> Result<Execution<'a>> {
    let mut execution = program.execution(limits);
    let options = case.options();
    execution
        .arguments
        .extend(options.arguments.iter().map(Into::into));
    if let Some(folder) = &options.files {
        execution
            .files_in
            .extend(fileset::open_below(folder, Links::Followed)?);
    }
    execution.stdin = Stdin::File(input.clone());
    Ok(execution)
}

/// A case has the same seed for every program and every run. Numbered cases take the seeds in turn,
/// so a program that relies on the order of a set meets them all.
fn hash_seed(case: &Case) -> u8 {
    let add_digit = |number: u32, byte| (number * 10 + u32::from(byte)) % HASH_SEEDS;
    1 + case.name.bytes().fold(0, add_digit) as u8
}

impl Harness<'_> {
    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some() || self.dialogue.is_some()
    }

    pub fn comparison(&self, case: &Case) -> Comparison {
        case.options().comparison.unwrap_or(self.comparison)
    }

    /// Whose fault the ending of a solution was.
    pub fn fault(&self, program: &Program, outcome: &Outcome, which_try: Try) -> Option<Fault> {
        let is_forgiven =
            self.exit_statuses == ExitStatuses::Any && matches!(outcome.end, End::Exited(_));
        let fault = program.fault(outcome, &self.limits, which_try);
        fault.filter(|fault| !is_forgiven || *fault != Fault::Solution(Verdict::Re))
    }

    /// The limits of one case, whose output limit may depend on its answer.
    pub fn limits_for(&self, attempt: &Attempt) -> Limits {
        Limits {
            output: Some(self.limits.output_for(attempt.answer.len())),
            ..self.limits
        }
    }

    pub fn execution<'i>(&self, program: &Program, attempt: &Attempt<'i>) -> Result<Execution<'i>> {
        let limits = self.limits_for(attempt);
        let mut execution = execution_on(program, attempt.case, &attempt.input, &limits)?;
        named_files::apply(&self.course.files, &mut execution);
        execution.records |= self.records;
        if program.may_depend_on_hashes {
            execution.hash_seed = execution.hash_seed.map(|_| hash_seed(attempt.case));
        }
        Ok(execution)
    }

    /// Notes a program's figures and, if it failed, what it wrote to stderr.
    pub fn note_usage(&self, program: &Program, outcome: &Outcome, attempt: &mut Attempt) {
        attempt.exposure.add(outcome.exposure);
        let result = &mut attempt.result;
        result.cpu = outcome.cpu;
        result.wall = outcome.wall;
        result.memory = outcome.memory;
        if !result.verdict.is_rejection() {
            return;
        }
        result.depends_on_machine = fault::depends_on_machine(outcome);
        let named = &self.course.files;
        let is_provided = |name: &str| {
            let is_named = [&named.input, &named.output]
                .into_iter()
                .flatten()
                .any(|file| file.as_os_str() == name);
            let folder = attempt.case.options().files.as_ref();
            is_named || folder.is_some_and(|folder| folder.join(name).exists())
        };
        evidence::show_stderr(result, program, &outcome.stderr);
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let note = driver::missing_function(&program.info, &stderr)
            .or_else(|| named_files::note(named, program));
        match note {
            Some(note) => result.message.add(note),
            None => result.advise(refusal::note(program, &stderr, &is_provided)),
        }
    }

    /// Fails an attempt for how its program ended. The error says that the machine may be to blame.
    pub fn apply_fault(
        &self,
        fault: Fault,
        program: &Program,
        outcome: &Outcome,
        output: Output,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let verdict = fault.verdict()?;
        let limits = self.limits_for(attempt);
        let (cause, message) = crash::failure(verdict, outcome, &limits, &program.info, output);
        attempt.result.fail(verdict, cause, message);
        attempt.result.place = crash::exception_place(&program.info, &outcome.stderr);
        Ok(())
    }
}
