//! A problem that is ready to judge with: its tools built, its limits known, its cases chosen.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::case::Harness;
use super::context::Context;
use super::digest::CaseDigests;
use super::tool::BuiltTool;
use super::toolbox::Toolbox;
use crate::base::model::{Case, CaseResult, ExitStatuses, Interactor, Limits, Package, Variant};
use crate::base::{At, ErrorKind, Result, Text, decode, quoted, say, shown};
use crate::build::Purpose;
use crate::compare::AnswerPrompts;
use crate::compare::wording::Wording;
use crate::package::cases;
use crate::source::language::Language;

pub struct PreparedProblem {
    /// The package, with the user's options in place of what they overrule.
    pub package: Package,
    /// How many cases all shards have together.
    pub total: usize,
    /// A source's own inputs that have no answer. They are run, and are not among the package's cases.
    pub unanswered: Vec<Case>,
    /// The real paths that no solution should be able to read.
    pub(super) secrets: Vec<PathBuf>,

    wording: Wording,
    answer_prompts: AnswerPrompts,
    pub(super) selected: Vec<usize>,
    pub(super) checkers: Vec<BuiltTool>,
    pub(super) interactor: Option<BuiltTool>,
    pub(super) digests: CaseDigests,
    /// What the examples got while a time limit was derived, by their labels and the cases' names.
    pub(super) timed: HashMap<String, HashMap<String, CaseResult>>,
    /// Each of the package's variants is prepared when a solution first needs it.
    variants: Vec<OnceLock<Result<PreparedVariant>>>,
}

/// What holds for the solutions in one language.
struct PreparedVariant {
    limits: Limits,
    checker: Option<BuiltTool>,
}

impl PreparedProblem {
    /// Builds the package's checkers and interactor, and selects all its cases.
    pub(super) fn new(context: &Context, package: Package) -> Result<Self> {
        let toolbox = Toolbox::new(context, &package);
        let interactor = package.tools.interactor_program();
        let tools = Vec::from_iter(package.tools.checkers.iter().chain(interactor));
        let built = context
            .sandbox
            .scheduler
            .map(&tools, |tool| toolbox.build_tool(tool));
        let mut checkers = built.into_iter().collect::<Result<Vec<_>>>()?;
        let folders = package.location.folders.iter();
        Ok(Self {
            total: package.cases.len(),
            unanswered: Vec::new(),
            secrets: folders.flat_map(|folder| folder.canonicalize()).collect(),
            wording: Wording::of_problem(&package)?,
            answer_prompts: AnswerPrompts::of_problem(&package)?,
            selected: (0..package.cases.len()).collect(),
            interactor: interactor.and_then(|_| checkers.pop()),
            checkers,
            digests: CaseDigests::default(),
            timed: HashMap::new(),
            variants: Vec::from_iter(package.terms.variants.iter().map(|_| OnceLock::new())),
            package,
        })
    }

    /// Adds to the places that no solution should be able to read.
    pub fn keep_secret(&mut self, path: &Path) {
        self.secrets.extend(path.canonicalize());
    }

    /// Fails if whoever may read these paths can read one of its secrets.
    pub(super) fn check_unreadable_from(&self, readable: &[PathBuf]) -> Result<()> {
        for folder in readable.iter().flat_map(|path| path.canonicalize()) {
            if let Some(secret) = self.secrets.iter().find(|it| it.starts_with(&folder)) {
                return Err(say::secret_is_readable(shown(secret), shown(&folder)));
            }
        }
        Ok(())
    }

    /// The positions in the package of the cases to judge.
    pub fn selected(&self) -> &[usize] {
        &self.selected
    }

    /// The selected case at `position`.
    pub fn case(&self, position: usize) -> &Case {
        &self.package.cases[self.selected[position]]
    }

    /// The terms for a solution whose language has none of its own.
    pub(super) fn harness<'a>(&'a self, context: &'a Context) -> Harness<'a> {
        let Package { terms, tools, .. } = &self.package;
        Harness {
            limits: terms.limits,
            exit_statuses: ExitStatuses::OnlyZero,
            comparison: terms.comparison,
            wording: &self.wording,
            answer_prompts: &self.answer_prompts,
            checkers: &self.checkers,
            interactor: self.interactor.as_ref(),
            dialogue: match tools.interactor {
                Some(Interactor::Dialogue(module)) => Some(module),
                _ => None,
            },
            input_expert: tools.input_expert,
            scoring: terms.scoring.as_ref(),
            course: terms.course.clone(),
            lenient: self.package.extras.lenient,
            records: context.options.save_output.is_some() || context.options.verbose,
            is_verbose: context.options.verbose,
            pauses: Arc::default(),
            sandbox: &context.sandbox,
        }
    }

    /// The terms by the package's variant for a language, or else by its first, if it has any.
    pub(super) fn harness_for<'a>(
        &'a self,
        context: &'a Context,
        language: Option<&Language>,
    ) -> Result<Harness<'a>> {
        let mut harness = self.harness(context);
        let variants = &self.package.terms.variants;
        let Some(first) = variants.first() else {
            return Ok(harness);
        };
        let own = language.and_then(|language| self.own_variant(language));
        match (own, language) {
            // No language borrows these, since in most an exception ends in an exit status.
            (Some(own), _) => harness.exit_statuses = variants[own].exit_statuses,
            (None, Some(language)) => context.warn(say::borrowed_limits(
                &self.package.name,
                &language.name,
                &first.language,
            )),
            (None, None) => {}
        }
        let at = own.unwrap_or(0);
        let prepared =
            self.variants[at].get_or_init(|| self.prepare_variant(context, &variants[at]));
        // A tool whose language is missing is not a solution whose language is.
        let prepared = prepared
            .as_ref()
            .map_err(|why| why.clone().of_kind(ErrorKind::Other))?;
        harness.limits = context.options.limits(prepared.limits);
        if let Some(checker) = &prepared.checker {
            harness.checkers = std::slice::from_ref(checker);
        }
        Ok(harness)
    }

    /// The position of the variant that the package has for a language.
    fn own_variant(&self, language: &Language) -> Option<usize> {
        let position = |name: &String| {
            let mut variants = self.package.terms.variants.iter();
            variants.position(|variant| variant.language == *name)
        };
        position(&language.name).or_else(|| position(language.like.as_ref()?))
    }

    fn prepare_variant(&self, context: &Context, variant: &Variant) -> Result<PreparedVariant> {
        let toolbox = Toolbox::new(context, &self.package);
        let checker = variant.checker.as_ref();
        let checker = checker.map(|tool| toolbox.build_tool(tool)).transpose()?;
        let mut limits = self.package.terms.limits;
        if let Some(script) = &variant.limits_script {
            let program = toolbox.build(&script.source, Purpose::Tool)?;
            let printed = toolbox.output_of(&program, &[])?.to_vec()?;
            limits = (script.read)(&decode::text(&printed), limits).at(program.label.as_ref())?;
        }
        Ok(PreparedVariant { limits, checker })
    }

    /// Fails if a case cannot be judged, whatever the solution does.
    pub(super) fn check_case(&self, case: &Case) -> Result<()> {
        match &case.fault {
            Some(fault) => Err(fault.clone()),
            None if case.answer.is_none() && !self.package.is_interactive() => {
                Err(self.no_answer(case))
            }
            None => Ok(()),
        }
    }

    fn no_answer(&self, case: &Case) -> Text {
        let package = &self.package;
        let Some(input) = case.input.path() else {
            return say::no_answer(&case.name);
        };
        // Another judge's package names its answers in its own way, and takes none from `juiz add`.
        if package.location.store.is_none() {
            return say::no_answer(shown(input)).then(say::answer_as_the_others());
        }
        let answer = shown(&cases::answer_path(input));
        let problem = quoted(&package.location.argument);
        say::no_answer(shown(input)).then(match package.reference() {
            Some(_) => say::write_answer_by_command(answer, problem),
            None => say::write_answer(answer, problem),
        })
    }
}
