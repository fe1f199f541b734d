//! Whether inputs are ones that the statement allows.

use crate::base::model::{Case, Package, Problem, Validator};
use crate::base::{ErrorKind, Result, Text, say, shown};
use crate::build::Program;
use crate::judge::{BuiltTool, Judge};
use crate::run::execution::Input;

/// A package's validators, ready to run.
pub struct Validators<'a> {
    judge: &'a Judge<'a>,
    package: &'a Package,
    modules: Vec<&'static dyn Problem>,
    programs: Vec<BuiltTool>,
    /// A sentence for each one in a language that juiz does not have.
    pub skipped: Vec<Text>,
}

impl<'a> Validators<'a> {
    pub fn build(judge: &'a Judge, package: &'a Package) -> Result<Self> {
        let mut validators = Self {
            judge,
            package,
            modules: Vec::new(),
            programs: Vec::new(),
            skipped: Vec::new(),
        };
        let mut tools = Vec::new();
        for validator in &package.tools.validators {
            match validator {
                Validator::Module(module) => validators.modules.push(*module),
                Validator::Program(tool) => tools.push(tool),
            }
        }
        let toolbox = judge.toolbox(package);
        let built = judge
            .scheduler()
            .map(&tools, |tool| toolbox.build_tool(tool));
        for (tool, built) in tools.into_iter().zip(built) {
            match built {
                Err(why) if why.kind() == ErrorKind::LanguageMissing => validators
                    .skipped
                    .push(say::validator_skipped(&tool.source.label)),
                built => validators.programs.push(built?),
            }
        }
        Ok(validators)
    }

    /// Whether there is nothing that can vouch for an input.
    pub fn is_empty(&self) -> bool {
        self.modules.is_empty() && self.programs.is_empty()
    }

    /// Why a case's input is not allowed, if it is not.
    pub fn objection(&self, case: &Case) -> Result<Option<Text>> {
        self.objection_to(case, &Input::open(&case.input)?)
    }

    pub fn objection_to(&self, case: &Case, input: &Input) -> Result<Option<Text>> {
        for module in &self.modules {
            if let Err(error) = module.validate(&input.blob.to_vec()?) {
                return Ok(Some(error.into()));
            }
        }
        let toolbox = self.judge.toolbox(self.package);
        for validator in &self.programs {
            if let Some(objection) = toolbox.objection_of(validator, case, input)? {
                let advice = advice_to_edit(&validator.program, self.package);
                return Ok(Some(Text::join(
                    [objection].into_iter().chain(advice),
                    "\n",
                )));
            }
        }
        Ok(None)
    }

    /// A sentence for each input of the problem that is not allowed. One that cannot be read is
    /// left for judging to report.
    pub fn invalid_inputs(&self) -> Vec<Text> {
        let describe = |case: &Case| {
            let objection = match self.objection_to(case, &Input::open(&case.input).ok()?) {
                _ if self.judge.cancel().is_set() => return None,
                Ok(objection) => objection?,
                // A validator that cannot be run has not vouched for the input.
                Err(why) => why,
            };
            // A file is named where it is the user's own to mend.
            let name = match case.input.path() {
                Some(path) if self.package.location.store.is_some() => shown(path),
                _ => case.name.clone(),
            };
            Some(Text::join([Text::verbatim(name), objection], ": "))
        };
        let sentences = self.judge.scheduler().map(&self.package.cases, describe);
        sentences.into_iter().flatten().collect()
    }
}

/// A problem that is the user's own may still have the validator that `juiz new` wrote.
fn advice_to_edit(validator: &Program, package: &Package) -> Option<Text> {
    package.location.store.as_ref()?;
    let mut paths = package
        .location
        .folders
        .iter()
        .map(|folder| folder.join(&validator.label));
    paths
        .find(|path| path.exists())
        .map(|path| say::edit_the_validator(shown(&path)))
}
