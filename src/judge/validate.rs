//! Whether inputs are ones that the statement allows.

use std::path::Path;

use rayon::prelude::*;

use super::Judge;
use super::checker::{Helper, tool_limits};
use super::execute::Input;
use crate::explain;
use crate::language::{Built, Flavour};
use crate::model::{Case, Package, Protocol};
use crate::sandbox::End;
use crate::support::files::stem_of;
use crate::words::{Result, Text, clip, say, shown};

pub struct Validators<'a> {
    package: &'a Package,
    helpers: Vec<Helper>,
    /// The ones in a language that juiz does not have.
    pub skipped: Vec<Text>,
}

impl Validators<'_> {
    /// Whether anything can vouch for an input.
    pub fn any(&self) -> bool {
        self.package.builtin.is_some() || !self.helpers.is_empty()
    }
}

impl Judge<'_> {
    pub fn validators<'p>(&self, package: &'p Package) -> Result<Validators<'p>> {
        let mut validators = Validators {
            package,
            helpers: Vec::new(),
            skipped: Vec::new(),
        };
        let build =
            |tool: &crate::model::Tool| self.build(package, &tool.source, true, Flavour::Faster);
        let built: Vec<_> = self.pool.install(|| {
            package
                .validators
                .par_iter()
                .map(build)
                .collect::<Result<_>>()
        })?;
        for (tool, built) in package.validators.iter().zip(built) {
            match built {
                Built::Ready(program) => validators.helpers.push(Helper::new(tool, program)),
                Built::Rejected(_, words) => {
                    return Err(say::does_not_compile(&tool.source.label, words));
                }
                Built::Unavailable(_) => validators
                    .skipped
                    .push(say::validator_skipped(&tool.source.label)),
            }
        }
        Ok(validators)
    }

    /// Why a case's input is not allowed, if it is not.
    pub fn objection(&self, validators: &Validators, case: &Case) -> Result<Option<Text>> {
        let input = Input::open(&case.input)?;
        if let Some(problem) = validators.package.builtin
            && let Err(error) = problem.validate(&input.blob.slice(0, u64::MAX)?)
        {
            return Ok(Some(error.into()));
        }
        let (options, limits) = (case.options(), tool_limits(&validators.package.limits));
        for Helper {
            program,
            protocol,
            label,
        } in &validators.helpers
        {
            let path = Path::new(label);
            let names = [
                stem_of(path),
                crate::support::files::name_of(path),
                String::new(),
            ];
            let own = names
                .iter()
                .find_map(|name| options.validator_arguments.get(name));
            let arguments: Vec<_> = own
                .into_iter()
                .flatten()
                .chain(&options.arguments)
                .cloned()
                .collect();
            let (outcome, printed) = self.shared(|| {
                self.capture(
                    program,
                    &limits,
                    &arguments,
                    &input,
                    options.files.as_deref(),
                )
            })?;
            if outcome.end != End::Exited(if *protocol == Protocol::Kattis { 42 } else { 0 }) {
                let words = program
                    .listing
                    .translate(&[outcome.stderr, printed.slice(0, 1000)?].concat());
                return Ok(Some(
                    say::refused_by(label, explain::crash::ending(outcome.end))
                        .then(Text::verbatim(clip(words.trim(), 1000))),
                ));
            }
        }
        Ok(None)
    }

    /// A sentence for each input of the problem that is not allowed. One that cannot be read is
    /// left for judging to report.
    pub fn invalid_inputs(&self, validators: &Validators) -> Vec<Text> {
        let describe = |case: &Case| {
            let name = case
                .input
                .path()
                .filter(|_| validators.package.store.is_some())
                .map_or_else(|| case.name.clone(), shown);
            Some(say::invalid_input(
                name,
                self.objection(validators, case).ok()??,
            ))
        };
        self.pool.install(|| {
            validators
                .package
                .cases
                .par_iter()
                .filter_map(describe)
                .collect()
        })
    }
}
