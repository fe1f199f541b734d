//! Generating the cases that a problem's settings list.
//!
//! `survey` finds what each case needs, `make` does it, `case_files` keeps a person's files safe,
//! and `record` remembers the result for the next run.

mod case_files;
mod journal;
mod make;
mod record;
mod survey;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::base::model::{Content, Event, Package, case_order};
use crate::base::{At, Result, Text, clip, quoted, say, some_names};
use crate::judge::Judge;
use case_files::{Found, digest_of, open_clean};
use make::{Change, Made, Maker};
use record::Record;
pub use survey::stale_cases;
use survey::{ListedCase, State, Survey};

/// What `generate` did.
#[derive(Default)]
pub struct Generation {
    pub written: usize,
    /// The cases whose input stayed, and whose answer is new.
    pub answered: usize,
    pub unchanged: usize,
    pub removed: usize,
    /// The listed cases that a person wrote or edited.
    pub kept: usize,
    pub failures: Vec<Text>,
    pub warnings: Vec<Text>,
}

/// Whether a problem lists cases to generate, or has some that were generated.
pub fn has_work(package: &Package) -> bool {
    let has_record = |folder| !Record::read(folder).is_ok_and(|record| record.cases.is_empty());
    !package.plan.generated.is_empty() || package.store().is_ok_and(has_record)
}

/// Brings the generated cases in `folder` up to date. A case that fails stays as it was.
pub fn generate(judge: &Judge, package: &Package, folder: &Path) -> Result<Generation> {
    if !has_work(package) {
        return Err(say::nothing_to_generate(&package.name));
    }
    fs::create_dir_all(folder).at(folder)?;
    // `add` takes the same lock. Where there are no locks, a person's files are still safe.
    let folder_lock = fs::File::open(folder).at(folder)?;
    let _ = folder_lock.lock();

    let survey = Survey::of(judge, package, folder)?;
    let outcomes = make_listed(judge, package, &survey)?;
    let mut generation = Generation::default();
    let mut record = survey.record.clone();
    generation.count(&survey, outcomes, &mut record);
    if judge.cancel().is_set() {
        // A case that an interruption kept from being made has not failed.
        generation.failures.clear();
    } else if generation.failures.is_empty() {
        generation.remove_unlisted(&survey, &mut record);
    } else {
        // A mistyped command must not cost the cases that it was to replace.
        let names: Vec<_> = survey.unlisted().map(|(name, _)| name).collect();
        if !names.is_empty() {
            generation
                .warnings
                .push(say::removal_waits(some_names(&names, 3)));
        }
    }
    record.write(folder)?;
    if judge.cancel().is_set() {
        return Ok(generation);
    }
    generation
        .warnings
        .extend(old_answers(package, &survey, &record)?);
    generation.warnings.splice(..0, unanswered_by_hand(package));
    generation.warn_of_varying_generators(&survey, &record);
    generation
        .warnings
        .extend(duplicates(judge, package, &survey));
    Ok(generation)
}

/// What became of each listed case that needed work, by name.
fn make_listed<'s>(
    judge: &Judge,
    package: &Package,
    survey: &'s Survey,
) -> Result<HashMap<&'s str, Result<Made>>> {
    let needs_work = |case: &&ListedCase| !matches!(case.state, State::UpToDate | State::Edited);
    let cases: Vec<_> = survey.listed.iter().filter(needs_work).collect();
    if cases.is_empty() {
        return Ok(HashMap::new());
    }
    // Each case is one step to make, and one to generate again.
    judge.tell(Event::Planned {
        cases: 2 * cases.len(),
    });
    let maker = Maker::new(judge, package, survey, &cases)?;
    let step_done = |case: &ListedCase| {
        judge.tell(Event::CaseDone {
            run: &package.name,
            case: &case.wanted.name,
        });
    };
    let mut outcomes = judge.scheduler().map(&cases, |case| {
        let outcome = judge.cancel().check().and_then(|()| maker.make(case));
        step_done(case);
        (*case, outcome)
    });
    outcomes.sort_by_key(|(_, outcome)| outcome.as_ref().ok().map(|made| made.generated_at));
    judge.scheduler().map_mut(&mut outcomes, |(case, outcome)| {
        if let Ok(made) = outcome {
            generate_again(judge, &maker, case, made);
        }
        step_done(case);
    });
    let by_name = outcomes.into_iter();
    Ok(by_name
        .map(|(case, outcome)| (case.wanted.name.as_str(), outcome))
        .collect())
}

/// Notes whether a generator prints the same again. It runs in a later second than before,
/// because `srand(time(0))` repeats itself within one.
fn generate_again(judge: &Judge, maker: &Maker, case: &ListedCase, made: &mut Made) {
    let Some(first_run) = made.generated_at else {
        return;
    };
    // `time` reads a clock that is some milliseconds behind.
    let since_epoch = first_run
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    let to_next_second = Duration::from_millis(u64::from(1020 - since_epoch.subsec_millis()));
    std::thread::sleep(to_next_second.saturating_sub(first_run.elapsed().unwrap_or_default()));
    let again = maker
        .generate(case.wanted)
        .and_then(|input| digest_of(&input));
    made.recorded.varies = !judge.cancel().is_set() && again.as_ref() != Ok(&made.recorded.input);
}

/// A warning for each set of cases with the same input, of which some were generated.
fn duplicates(judge: &Judge, package: &Package, survey: &Survey) -> Vec<Text> {
    let mut inputs = BTreeMap::new();
    for case in &survey.listed {
        let name = case.wanted.name.as_str();
        inputs.insert(
            name,
            (
                Content::File(survey.folder.join(format!("{name}.in"))),
                true,
            ),
        );
    }
    for case in &package.cases {
        inputs
            .entry(&case.name)
            .or_insert_with(|| (case.input.clone(), false));
    }
    // A file that failed to be made, or has just been removed, is the same as no other.
    let inputs = Vec::from_iter(inputs);
    let digests = judge
        .scheduler()
        .map_in_process(&inputs, |(name, (content, is_listed))| {
            Some((
                digest_of(&open_clean(content).ok()?).ok()?,
                *name,
                *is_listed,
            ))
        });
    let mut sets = HashMap::<_, (Vec<_>, bool)>::new();
    for (digest, name, is_listed) in digests.into_iter().flatten() {
        let (names, has_listed) = sets.entry(digest).or_default();
        names.push(name);
        *has_listed |= is_listed;
    }
    let is_duplicated = |(names, has_listed): &(Vec<_>, bool)| names.len() > 1 && *has_listed;
    let mut sets: Vec<_> = sets.into_values().filter(is_duplicated).collect();
    sets.sort_by(|(a, _), (b, _)| case_order(a[0], b[0]));
    let warning = |(names, _): &(Vec<_>, _)| say::duplicate_inputs(some_names(names, 4));
    sets.iter().map(warning).collect()
}

/// A person's inputs are left alone, so those with no answer are only pointed out.
fn unanswered_by_hand(package: &Package) -> Option<Text> {
    let mut names = Vec::new();
    for case in package.cases.iter().filter(|case| case.answer.is_none()) {
        let answer = case.input.path().map(crate::package::cases::answer_path);
        if case.input.path().is_some_and(|input| input.exists())
            && !answer.is_some_and(|answer| answer.exists())
        {
            names.push(&case.name);
        }
    }
    if names.is_empty() || package.is_interactive() {
        return None;
    }
    let problem = quoted(&package.location.argument);
    Some(say::inputs_without_answers(some_names(&names, 3), problem))
}

/// A warning for the cases whose input a person has changed, and whose answer is still the old one.
fn old_answers(package: &Package, survey: &Survey, record: &Record) -> Result<Option<Text>> {
    let mut names = Vec::new();
    for case in &survey.listed {
        let name = &case.wanted.name;
        if matches!(case.state, State::Edited | State::Unaccounted)
            && let Some(recorded) = record.cases.get(name)
            && recorded.answer.is_some()
        {
            let files = survey.files(name)?;
            if !files.has_input_of(recorded) && files.has_answer_of(recorded) {
                names.push(name);
            }
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    let finding = say::answers_of_old_inputs(some_names(&names, 3));
    let advice = say::answer_again(quoted(&package.location.argument));
    Ok(Some(Text::join([finding, advice], ": ")))
}

impl Generation {
    fn count(
        &mut self,
        survey: &Survey,
        mut outcomes: HashMap<&str, Result<Made>>,
        record: &mut Record,
    ) {
        let mut kept = Vec::new();
        for case in &survey.listed {
            let name = &case.wanted.name;
            let change = match outcomes.remove(name.as_str()) {
                None if case.state == State::Edited => Change::Kept,
                None => Change::Unchanged,
                Some(Ok(made)) => {
                    record.cases.insert(name.clone(), made.recorded);
                    made.change
                }
                Some(Err(why)) => {
                    let command = clip(&case.wanted.command(), 200);
                    self.failures
                        .push(say::case_not_generated(command, name, why));
                    continue;
                }
            };
            match change {
                Change::Unchanged => self.unchanged += 1,
                Change::Written => self.written += 1,
                Change::Answered => self.answered += 1,
                Change::Kept => kept.push(name),
            }
        }
        self.kept = kept.len();
        if !kept.is_empty() {
            self.warnings
                .push(say::kept_as_edited(some_names(&kept, 5)));
        }
    }

    fn remove_unlisted(&mut self, survey: &Survey, record: &mut Record) {
        let mut kept = Vec::new();
        for (name, recorded) in survey.unlisted() {
            let dealt_with = survey.files(name).and_then(|files| {
                if files.hold_persons_work(&[recorded]) {
                    kept.push(name);
                    return Ok(());
                }
                files.remove(survey.folder)?;
                self.removed += usize::from(files.input != Found::Nothing);
                Ok(())
            });
            match dealt_with {
                Ok(()) => drop(record.cases.remove(name)),
                Err(why) => self.failures.push(why),
            }
        }
        if !kept.is_empty() {
            self.warnings
                .push(say::kept_though_unlisted(some_names(&kept, 5)));
        }
    }

    /// One warning for each generator, which names the first command that showed it.
    fn warn_of_varying_generators(&mut self, survey: &Survey, record: &Record) {
        let mut commands = BTreeMap::new();
        for case in survey.listed.iter().map(|case| case.wanted) {
            if record
                .cases
                .get(&case.name)
                .is_some_and(|recorded| recorded.varies)
            {
                commands
                    .entry(&case.generator.label)
                    .or_insert_with(|| case.command());
            }
        }
        let warning = |command: String| say::generator_varies(clip(&command, 200));
        self.warnings.extend(commands.into_values().map(warning));
    }
}
