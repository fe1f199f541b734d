//! From a package to a problem that is ready to judge with, and what the user should know of it.

use std::collections::HashSet;

use super::context::Context;
use super::problem::PreparedProblem;
use super::time_limit;
use crate::base::model::{Case, Content, Extras, Package, TimeLimit, UnusedFile, UnusedKind};
use crate::base::{At, Result, Text, number, quoted, say, shown, some_names};
use crate::package::cases::is_for_checker;

pub fn require_cases(context: &Context, package: &Package) -> Result<()> {
    if let Some(why) = &package.incomplete {
        return Err(why.clone());
    }
    if package.cases.is_empty() {
        pass_on_warnings(context, package);
        return Err(say::no_cases(&package.name, &package.location.origin));
    }
    warn_of_cases_to_generate(context, package);
    Ok(())
}

pub fn prepare(context: &Context, mut package: Package) -> Result<PreparedProblem> {
    pass_on_warnings(context, &package);
    refuse_unused_files(context, &package)?;
    resolve_languages(context, &mut package.extras).at(package.name.as_ref())?;
    for variant in &mut package.terms.variants {
        if let Ok(language) = context.builder.languages.named(&variant.language) {
            variant.language.clone_from(&language.name);
        }
    }
    context.options.apply_to(&mut package)?;
    package.extras.takes_windows_1252 =
        package.extras.lenient || package.terms.comparison.ignores_accents;
    let changes = context.options.comparison;
    if (changes.ignore_case || changes.ignore_accents) && !package.tools.checkers.is_empty() {
        context.warn(say::checker_decides());
    }
    answer_for_checker(context, &mut package);
    let unanswered = take_unanswered(&mut package);
    let mut problem = PreparedProblem::new(context, package)?;
    problem.unanswered = unanswered;
    if let TimeLimit::Derived { multiplier, step } = problem.package.terms.time_limit {
        time_limit::derive(context, &mut problem, multiplier, step)?;
    }
    select_cases(context, &mut problem);
    warn_of_large_tolerance(context, &problem);
    Ok(problem)
}

/// An input that `stress` stored with no reference is judged as it was then: by `--checker`, which
/// is given an empty answer.
fn answer_for_checker(context: &Context, package: &mut Package) {
    for case in package.cases.iter_mut().filter(|it| is_for_checker(it)) {
        match context.options.checker {
            Some(_) => case.answer = Some(Content::Memory(Default::default())),
            None => case.fault = Some(say::case_needs_checker()),
        }
    }
}

/// Takes out those of a source's own cases that nothing can judge.
fn take_unanswered(package: &mut Package) -> Vec<Case> {
    if !package.location.is_of_source || package.is_interactive() {
        return Vec::new();
    }
    let lacks_answer = |case: &mut Case| case.answer.is_none() && case.fault.is_none();
    package.cases.extract_if(.., lacks_answer).collect()
}

fn select_cases(context: &Context, problem: &mut PreparedProblem) {
    if let Some(filter) = &context.options.filter {
        let cases = &problem.package.cases;
        problem
            .selected
            .retain(|at| filter.chooses(&cases[*at].name));
        problem.total = problem.selected.len();
        problem.unanswered.retain(|case| filter.chooses(&case.name));
    }
    if let Some(shard) = &context.options.shard {
        problem.unanswered.retain(|_| shard.holds(0));
        let numbered = problem.selected.iter().copied().enumerate();
        let held = numbered.filter(|(position, _)| shard.holds(*position));
        problem.selected = held.map(|(_, at)| at).collect();
    }
}

fn pass_on_warnings(context: &Context, package: &Package) {
    for warning in &package.warnings {
        context.warn(warning.clone());
    }
}

/// A file that seems to bear on judging stops it, unless the user has said what holds in its place.
fn refuse_unused_files(context: &Context, package: &Package) -> Result<()> {
    let options = &context.options;
    let is_overruled = |file: &&UnusedFile| match file.looks_like {
        UnusedKind::Checker => options.replaces_checkers(),
        UnusedKind::Interactor => options.interactor.is_some(),
        UnusedKind::Settings => options.time.is_some(),
    };
    let refused = package.unused.iter().filter(|file| !is_overruled(file));
    let refusals = Vec::from_iter(refused.take(3).map(UnusedFile::refusal));
    if refusals.is_empty() {
        let files = package.unused.iter();
        for file in files.filter(|file| file.looks_like == UnusedKind::Settings) {
            context.warn(say::unused_passed_over(shown(&file.path)));
        }
        return Ok(());
    }
    Err(Text::join(refusals, "\n"))
}

/// A package may call a language by an extension, or by a name that juiz does not know.
fn resolve_languages(context: &Context, extras: &mut Extras) -> Result<()> {
    let resolved = |name: &str| {
        context
            .builder
            .languages
            .named(name)
            .map(|language| language.name.clone())
    };
    for name in &mut extras.languages {
        *name = resolved(name)?;
    }
    for (name, flags) in std::mem::take(&mut extras.flags) {
        extras.flags.insert(resolved(&name)?, flags);
    }
    Ok(())
}

/// People write 6 for six decimal places, which lets almost any number pass.
fn warn_of_large_tolerance(context: &Context, problem: &PreparedProblem) {
    let package = &problem.package;
    let cases = package.cases.iter();
    let of_cases = cases.filter_map(|case| case.options().comparison);
    let largest = of_cases
        .chain([package.terms.comparison])
        .flat_map(|comparison| [comparison.absolute, comparison.relative])
        .flatten()
        .fold(0.0, f64::max);
    if largest <= 1.0 || !problem.checkers.is_empty() {
        return;
    }
    let could_be_places = largest.fract() == 0.0 && largest <= 18.0;
    let places = if could_be_places { largest } else { 6.0 };
    let warning = say::large_tolerance(number(largest), places);
    context.warn(match context.options.comparison.tolerance {
        Some(_) => warning,
        None => Text::join([Text::verbatim(&package.name), warning], ": "),
    });
}

fn warn_of_cases_to_generate(context: &Context, package: &Package) {
    if package.plan.generated.is_empty() {
        return;
    }
    let present: HashSet<_> = package.cases.iter().map(|case| &case.name).collect();
    let listed = package.plan.generated.iter().map(|case| &case.name);
    let missing: Vec<_> = listed.filter(|name| !present.contains(name)).collect();
    if !missing.is_empty() {
        let advice = say::run_generate(quoted(&package.location.argument));
        context.warn(Text::join(
            [say::stale_missing(some_names(&missing, 3)), advice],
            ": ",
        ));
    }
}
