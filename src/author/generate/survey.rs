//! How the cases on disk stand with those that the settings ask for. No program is built or run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::case_files::{CaseFiles, Found};
use super::journal;
use super::record::{Ingredients, Record, RecordedCase};
use crate::base::digest::LastingDigest;
use crate::base::model::{Case, GeneratedCase, Package, Validator};
use crate::base::{Result, Text, quoted, say, some_names};
use crate::build::Purpose;
use crate::judge::{Judge, Toolbox};

/// What a case needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// One of its files is not there.
    Missing,
    GeneratorChanged,
    ReferenceChanged,
    ValidatorChanged,
    UpToDate,
    /// A person has edited it, and nothing that it was made from has changed since.
    Edited,
    /// The record does not account for its files. They are a person's, unless the programs turn
    /// out to print the very same.
    Unaccounted,
}

pub struct ListedCase<'a> {
    pub wanted: &'a GeneratedCase,
    pub ingredients: Ingredients,
    pub recorded: Option<RecordedCase>,
    pub state: State,
}

pub struct Survey<'a> {
    pub folder: &'a Path,
    pub record: Record,
    pub listed: Vec<ListedCase<'a>>,
    existing: HashMap<&'a str, &'a Case>,
}

impl<'a> Survey<'a> {
    pub fn of(judge: &Judge, package: &'a Package, folder: &'a Path) -> Result<Self> {
        let existing = package.cases.iter().map(|case| (case.name.as_str(), case));
        let mut survey = Survey {
            folder,
            record: Record::read(folder)?,
            listed: Vec::new(),
            existing: existing.collect(),
        };
        journal::recover(&mut survey.record, folder)?;
        let examine = |(wanted, ingredients): &(&'a GeneratedCase, Ingredients)| {
            let recorded = survey.record.cases.get(&wanted.name).cloned();
            let state = state(&survey.files(&wanted.name)?, recorded.as_ref(), ingredients);
            Ok(ListedCase {
                wanted,
                ingredients: ingredients.clone(),
                recorded,
                state,
            })
        };
        let ingredients = ingredients(judge.toolbox(package), package);
        let cases = Vec::from_iter(package.plan.generated.iter().zip(ingredients));
        let listed = judge.scheduler().map_in_process(&cases, examine);
        survey.listed = listed.into_iter().collect::<Result<_>>()?;
        Ok(survey)
    }

    pub fn files(&self, name: &str) -> Result<CaseFiles> {
        CaseFiles::look(self.folder, name, self.existing.get(name).copied())
    }

    /// The cases that were generated once, and that the settings no longer ask for.
    pub fn unlisted(&self) -> impl Iterator<Item = (&String, &RecordedCase)> {
        let listed: HashSet<_> = self.listed.iter().map(|case| &case.wanted.name).collect();
        let recorded = self.record.cases.iter();
        recorded.filter(move |(name, _)| !listed.contains(name))
    }
}

/// The ingredients of each case that the settings list.
fn ingredients(toolbox: Toolbox, package: &Package) -> Vec<Ingredients> {
    if package.plan.generated.is_empty() {
        return Vec::new();
    }
    let files_of_tool = |source| toolbox.files_digest(source, Purpose::Tool);
    let with_arguments = |digester: LastingDigest, arguments: &[String]| {
        let digester = arguments.iter().fold(digester, LastingDigest::bytes);
        digester.finish()
    };
    let mut validators = LastingDigest::new("validators");
    for validator in &package.tools.validators {
        validators = match validator {
            Validator::Module(module) => validators.bytes(module.name()),
            Validator::Program(tool) => validators
                .bytes(files_of_tool(&tool.source).finish())
                .bytes(tool.protocol.valid_status.to_string()),
        };
    }
    let reference = reference_digest(toolbox, package);
    let mut generators = HashMap::new();
    let mut ingredients = Vec::new();
    for case in &package.plan.generated {
        let generator = generators.entry(&case.generator.label);
        let generator = generator.or_insert_with(|| files_of_tool(&case.generator));
        let options = package.plan.options_for(&case.name).unwrap_or_default();
        let bounds = options.validator_arguments.get("");
        ingredients.push(Ingredients {
            generator: with_arguments(generator.clone(), &case.arguments),
            validators: with_arguments(validators.clone(), bounds.map_or(&[], Vec::as_slice)),
            reference: reference.clone(),
        });
    }
    ingredients
}

fn reference_digest(toolbox: Toolbox, package: &Package) -> Option<String> {
    if package.is_interactive() {
        return None;
    }

    let mut digester = toolbox.files_digest(package.reference()?, Purpose::Reference);
    for (language, flags) in &package.extras.flags {
        digester = flags
            .iter()
            .fold(digester.bytes(language), LastingDigest::bytes);
    }
    let named = &package.terms.course.files;
    for file in [&named.input, &named.output] {
        let name = file.as_deref().unwrap_or(Path::new(""));
        digester = digester.bytes(name.as_os_str().as_encoded_bytes());
    }
    Some(digester.finish())
}

/// A sentence for each way in which `generate` would change the problem's cases.
pub fn stale_cases(judge: &Judge, package: &Package) -> Result<Vec<Text>> {
    let location = &package.location;
    let (Some(folder), true) = (&location.store, location.has_own_settings) else {
        return Ok(Vec::new());
    };
    let survey = Survey::of(judge, package, folder)?;
    let mut by_state = BTreeMap::<State, Vec<&str>>::new();
    for case in &survey.listed {
        by_state
            .entry(case.state)
            .or_default()
            .push(&case.wanted.name);
    }
    let mut sentences = Vec::new();
    for (state, names) in by_state {
        let names = some_names(&names, 3);
        sentences.extend(match state {
            State::Missing => Some(say::stale_missing(names)),
            State::GeneratorChanged => Some(say::stale_inputs(names)),
            State::ReferenceChanged => Some(say::stale_answers(names)),
            _ => None,
        });
    }
    let mut unlisted = Vec::new();
    for (name, recorded) in survey.unlisted() {
        let files = survey.files(name)?;
        if files.input != Found::Nothing && !files.hold_persons_work(&[recorded]) {
            unlisted.push(name);
        }
    }
    if !unlisted.is_empty() {
        sentences.push(say::stale_unlisted(some_names(&unlisted, 3)));
    }
    let with_advice = |sentence| {
        let advice = say::run_generate(quoted(&location.argument));
        Text::join([sentence, advice], ": ")
    };
    Ok(sentences.into_iter().map(with_advice).collect())
}

fn state(files: &CaseFiles, recorded: Option<&RecordedCase>, wanted: &Ingredients) -> State {
    if files.hold_persons_work(recorded.as_slice()) {
        return match recorded {
            Some(recorded) if recorded.made_from == *wanted => State::Edited,
            _ => State::Unaccounted,
        };
    }
    match recorded {
        None => State::Missing,
        Some(recorded) if !files.has_input_of(recorded) => State::Missing,
        Some(recorded) if recorded.made_from.generator != wanted.generator => {
            State::GeneratorChanged
        }
        Some(recorded) if recorded.made_from.reference != wanted.reference => {
            State::ReferenceChanged
        }
        Some(recorded) if !files.has_answer_of(recorded) => State::Missing,
        Some(recorded) if recorded.made_from.validators != wanted.validators => {
            State::ValidatorChanged
        }
        Some(_) => State::UpToDate,
    }
}
