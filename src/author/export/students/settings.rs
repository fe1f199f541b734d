//! The keys of a kit's `problem.toml` that name no file.

use clap::ValueEnum;
use toml::{Table, Value};

use crate::author::export::comparison;
use crate::base::model::{Case, Comparison, Folding, Package, Size};
use crate::base::{Result, say};

pub fn of(package: &Package, samples: &[&Case]) -> Result<Table> {
    refuse_what_no_key_states(package, samples)?;
    let terms = &package.terms;
    let course = &terms.course;
    let extras = &package.extras;
    let mebibytes = |size: Size| Value::from(size.0 as f64 / Size::mib(1).0 as f64);
    let text = |text: &str| Value::from(text);
    let path = |path: &std::path::Path| text(&path.to_string_lossy());
    let switch = |is_on: bool| is_on.then_some(Value::from(true));

    let mut keys = vec![
        ("title", package.description.title.as_deref().map(text)),
        (
            "builtin",
            package.tools.input_expert.map(|module| text(module.name())),
        ),
        ("time_limit", Some(terms.limits.time.as_secs_f64().into())),
        ("memory_limit", Some(mebibytes(terms.limits.memory))),
        ("output_limit", terms.limits.output.map(mebibytes)),
    ];
    if package.tools.checkers.is_empty() && !package.is_interactive() {
        let comparison = shared_comparison(package, samples)?;
        keys.extend([
            ("compare", Some(mode_name(comparison)?)),
            ("ignore_case", switch(comparison.folding != Folding::None)),
            ("ignore_accents", switch(comparison.ignores_accents)),
            ("float_tolerance", comparison.absolute.map(Value::from)),
        ]);
    }
    keys.extend([
        ("ignore_prompts", switch(course.ignore_prompts)),
        (
            "hints",
            Value::try_from(terms.hints)
                .ok()
                .filter(|_| terms.hints != Default::default()),
        ),
        ("lenient", switch(extras.lenient)),
        ("check_memory", switch(course.check_memory)),
        (
            "pe_credit",
            (course.pe_credit > 0.0).then(|| course.pe_credit.into()),
        ),
        ("input_file", course.files.input.as_deref().map(path)),
        ("output_file", course.files.output.as_deref().map(path)),
        (
            "languages",
            (!extras.languages.is_empty()).then(|| extras.languages.clone().into()),
        ),
        (
            "flags",
            (!extras.flags.is_empty()).then(|| extras.flags.clone().into()),
        ),
    ]);
    let stated = keys
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Ok(stated.collect())
}

fn refuse_what_no_key_states(package: &Package, samples: &[&Case]) -> Result<()> {
    let extras = &package.extras;
    let any_sample = |is_such: fn(&Case) -> bool| samples.iter().any(|case| is_such(case));
    let features = [
        (!package.terms.variants.is_empty(), say::terms_by_language()),
        (
            extras.module.is_none() && !extras.includes.is_empty(),
            say::included_files(),
        ),
        (
            any_sample(|case| case.options().expectation.is_some()),
            say::rules_of_cases(),
        ),
        (
            any_sample(|case| !case.options().arguments.is_empty()),
            say::solution_arguments(),
        ),
        (
            any_sample(|case| !case.options().checker_arguments.is_empty()),
            say::checker_arguments(),
        ),
        (
            any_sample(|case| {
                case.options().unbuffered.solution || case.options().unbuffered.interactor
            }),
            say::unbuffered_streams(),
        ),
    ];
    match features.into_iter().find(|(is_used, _)| *is_used) {
        Some((_, feature)) => Err(say::kit_cannot_state(feature)),
        None => Ok(()),
    }
}

fn shared_comparison(package: &Package, samples: &[&Case]) -> Result<Comparison> {
    let of = |case| comparison::of(package, case);
    let first = of(samples[0]);
    if samples.iter().any(|case| of(case) != first) {
        return Err(say::kit_cannot_state(say::rules_of_cases()));
    }
    Ok(first)
}

fn mode_name(comparison: Comparison) -> Result<Value> {
    // `float_tolerance` allows both kinds of error, and only where the output is split into tokens.
    let has_stateable_tolerance = comparison.absolute == comparison.relative
        && (comparison.absolute.is_none() || comparison.mode.forgives_spaces());
    let name = comparison
        .mode
        .to_possible_value()
        .filter(|_| has_stateable_tolerance);
    let name = name.map(|value| value.get_name().into());
    name.ok_or_else(|| say::kit_cannot_state(say::the_comparison(comparison.describe())))
}
