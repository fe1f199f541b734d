//! Bringing one listed case up to date: generate, validate, answer, write.

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use super::case_files::{CaseFiles, digest_of, open_clean};
use super::journal;
use super::record::RecordedCase;
use super::survey::{ListedCase, Survey};
use crate::author::validators::Validators;
use crate::base::blob::Blob;
use crate::base::model::{Case, Content, GeneratedCase, Package};
use crate::base::{Result, say};
use crate::build::{Program, Purpose};
use crate::judge::Reference;
use crate::judge::{Judge, Toolbox};
use crate::run::execution::Input;

/// What became of a case's files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Unchanged,
    Written,
    /// The input stayed, and the answer is new.
    Answered,
    /// They are a person's.
    Kept,
}

pub struct Made {
    pub change: Change,

    pub recorded: RecordedCase,
    /// When its generator ran, if it had to.
    pub generated_at: Option<SystemTime>,
}

/// The programs that make cases, ready to run.
pub struct Maker<'a> {
    toolbox: Toolbox<'a>,
    package: &'a Package,
    survey: &'a Survey<'a>,
    /// The generators by their labels.
    generators: HashMap<&'a str, Program>,
    validators: Validators<'a>,
    reference: Option<Reference<'a>>,
}

impl<'a> Maker<'a> {
    /// Builds the programs that `cases` need, side by side.
    pub fn new(
        judge: &'a Judge,
        package: &'a Package,
        survey: &'a Survey,
        cases: &[&'a ListedCase],
    ) -> Result<Self> {
        let sources = cases.iter().map(|case| &case.wanted.generator);
        let sources: BTreeMap<_, _> = sources.map(|one| (one.label.as_str(), one)).collect();
        let (toolbox, scheduler) = (judge.toolbox(package), judge.scheduler());
        let sources = Vec::from_iter(sources);
        let build_generators = || {
            let built = scheduler.map(&sources, |(label, source)| {
                Ok((*label, toolbox.build(source, Purpose::Tool)?))
            });
            built.into_iter().collect::<Result<_>>()
        };
        let build_reference = || {
            let reference = || Reference::of(judge, package, Some(say::name_the_reference()));
            (!package.is_interactive()).then(reference).transpose()
        };
        let (generators, (reference, validators)) = scheduler.join(build_generators, || {
            scheduler.join(build_reference, || Validators::build(judge, package))
        });
        let validators = validators?;
        if let Some(why) = validators.skipped.first() {
            return Err(why.clone());
        }
        Ok(Self {
            toolbox,
            package,
            survey,
            generators: generators?,
            reference: reference?,
            validators,
        })
    }

    /// Redoes the steps that a change affects. Nothing is written unless all of them succeed.
    pub fn make(&self, case: &ListedCase) -> Result<Made> {
        let name = &case.wanted.name;
        let files = self.survey.files(name)?;
        let old = case.recorded.as_ref();

        let (input, generated_at) = if has_current_input(case, &files) {
            (open_clean(&Content::File(files.input_path.clone()))?, None)
        } else {
            (self.generate(case.wanted)?, Some(SystemTime::now()))
        };
        let input_digest = digest_of(&input)?;
        let same = old.filter(|old| old.input == input_digest);
        if same.is_none_or(|same| same.made_from.validators != case.ingredients.validators) {
            self.validate(name, &input)?;
        }
        let has_current_answer = same.is_some_and(|same| {
            same.made_from.reference == case.ingredients.reference && files.has_answer_of(same)
        });
        let answer = match &self.reference {
            None => None,
            Some(_) if has_current_answer => {
                Some(open_clean(&Content::File(files.answer_path.clone()))?)
            }
            Some(reference) => Some(reference.answer_to(input.clone())?.clean()?),
        };
        let new = RecordedCase {
            input: input_digest,
            answer: answer.as_ref().map(digest_of).transpose()?,
            made_from: case.ingredients.clone(),
            varies: generated_at.is_none() && old.is_some_and(|old| old.varies),
        };

        // The programs took time, in which a person may have saved one of the files.
        let files = self.survey.files(name)?;
        let generated: Vec<_> = old.into_iter().chain([&new]).collect();
        if files.hold_persons_work(&generated) {
            return Ok(Made {
                change: Change::Kept,
                // If the edit is undone, the files must be known again for what they were.
                recorded: old.cloned().unwrap_or(new),
                generated_at: None,
            });
        }
        journal::note(self.survey.folder, name, &new)?;
        files.write(&new, &input, answer.as_ref())?;
        let change = match (files.has_input_of(&new), files.has_answer_of(&new)) {
            (true, true) => Change::Unchanged,
            (true, false) => Change::Answered,
            (false, _) => Change::Written,
        };
        Ok(Made {
            change,
            recorded: new,
            generated_at,
        })
    }

    pub fn generate(&self, case: &GeneratedCase) -> Result<Blob> {
        let program = &self.generators[case.generator.label.as_str()];

        let printed = self.toolbox.output_of(program, &case.arguments)?;
        Ok(printed.clean()?)
    }

    fn validate(&self, name: &str, input: &Blob) -> Result<()> {
        // Only a validator can vouch that the problem allows an empty input.
        if input.len() == 0 && self.validators.is_empty() {
            return Err(say::generator_printed_nothing());
        }
        let case = Case {
            options: self.package.plan.options_for(name),
            ..Case::new(name.to_owned(), Content::Embedded(b""), None)
        };
        let input = Input::of(input.clone());
        match self.validators.objection_to(&case, &input)? {
            Some(objection) => Err(objection),
            None => Ok(()),
        }
    }
}

fn has_current_input(case: &ListedCase, files: &CaseFiles) -> bool {
    case.recorded.as_ref().is_some_and(|recorded| {
        files.has_input_of(recorded) && recorded.made_from.generator == case.ingredients.generator
    })
}
