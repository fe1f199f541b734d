//! Storing a case that a person gives, and answering the inputs that have no answer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::validators::Validators;
use crate::base::files::Draft;
use crate::base::model::{Case, CaseOptions, Content, Event, Package, Size};
use crate::base::{At, Result, decode, quoted, say, shown};
use crate::judge::Judge;
use crate::judge::Reference;
use crate::package::cases;

/// The most that is read for a problem that is not built in, or stored as a case.
pub const INPUT_LIMIT: Size = Size::mib(1024);

pub struct NewCase<'a> {
    pub name: Option<&'a str>,
    /// The input as it was saved, and what to call the place that it came from.
    pub input: &'a [u8],
    pub origin: &'a Path,
    /// Without this, the answer is the reference's.
    pub answer: Option<Vec<u8>>,
}

/// Validates and stores a case, and returns the path of its input.
pub fn add(judge: &Judge, package: &Package, case: NewCase) -> Result<PathBuf> {
    let input = tidy(package, case.input);
    let options = package.plan.options_for(case.name.unwrap_or("custom/1"));
    check(&Validators::build(judge, package)?, &input, options).at(case.origin)?;
    let by_reference = || Reference::of(judge, package, Some(say::give_answer()))?.answer(&input);
    let answer = match case.answer.as_deref().map(decode::clean) {
        None if package.is_interactive() || package.location.is_of_source => None,
        None => Some(by_reference()?),
        Some(given) => {
            if package.tools.input_expert.is_some()
                && by_reference().is_ok_and(|own| own.trim_ascii_end() != given.trim_ascii_end())
            {
                judge.tell(Event::Warning(say::answer_disagrees()));
            }
            Some(given)
        }
    };
    cases::add(package, case.name, &input, answer.as_deref())
}

/// Answers each input that has no answer, and returns for each the file written or why none was.
pub fn answer_missing(judge: &Judge, package: &Package) -> Result<Vec<Result<PathBuf>>> {
    let unanswered = package
        .cases
        .iter()
        .filter(|case| case.answer.is_none() && !package.is_interactive());
    let inputs = Vec::from_iter(unanswered.filter_map(|case| Some((case, case.input.path()?))));
    if inputs.is_empty() {
        return Ok(Vec::new());
    }
    let reference = Reference::of(judge, package, None)?;
    let validators = Validators::build(judge, package)?;
    let answer = |(case, path): (&Case, &Path)| {
        let saved = decode::clean(&decode::read_file(path, INPUT_LIMIT)?);
        let input = match package.tools.input_expert {
            Some(_) => tidy(package, &saved),
            None => saved.clone(),
        };
        check(&validators, &input, case.options.clone()).at(path)?;
        if input != saved {
            let problem = quoted(&package.location.argument);
            judge.tell(Event::Warning(say::untidy_input(shown(path), problem)));
        }
        let target = cases::answer_path(path);
        Draft::of(&target, &reference.answer(&input).at(path)?)?.create()?;
        Ok(target)
    };
    let wanted = inputs.into_iter().take_while(|_| !judge.cancel().is_set());
    Ok(wanted.map(answer).collect())
}

fn tidy(package: &Package, saved: &[u8]) -> Vec<u8> {
    let mut input = decode::clean(saved);
    input.extend(
        input
            .last()
            .is_some_and(|last| *last != b'\n')
            .then_some(b'\n'),
    );
    match package.tools.input_expert {
        Some(problem) => problem.tidy(input),
        None => input,
    }
}

fn check(validators: &Validators, input: &[u8], options: Option<Arc<CaseOptions>>) -> Result<()> {
    let case = Case {
        options,
        ..Case::new(String::new(), Content::Memory(input.into()), None)
    };
    validators.objection(&case)?.map_or(Ok(()), Err)
}
