//! What a BOCA package cannot hold: refused if it decides a verdict, and otherwise warned of.

use super::scripts::LANGUAGES;
use crate::base::model::{Body, Case, Package, Size, Source, Verdict};
use crate::base::{Result, Text, say, some_names};
use crate::source::language::Languages;

/// BOCA's `safeexec` cannot count further.
const LARGEST_LIMIT: Size = Size::mib(2048);

pub fn refuse_what_boca_lacks(package: &Package) -> Result<()> {
    let course = &package.terms.course;
    let extras = &package.extras;
    if package.is_interactive() {
        return Err(say::boca_lacks_interaction(&package.name));
    }
    let keys = [
        ("driver", extras.module.is_some()),
        ("ignore_prompts", course.ignore_prompts),
        ("lenient", extras.lenient),
        ("check_memory", course.check_memory),
        ("files/", !extras.data.is_empty()),
    ];
    if let Some((key, _)) = keys.iter().find(|(_, is_set)| *is_set) {
        return Err(say::boca_lacks_key(&package.name, key));
    }
    if let Some(include) = extras.includes.first() {
        let folder = crate::base::shown(&include.folder);
        return Err(say::boca_lacks_includes(folder));
    }
    package.cases.iter().try_for_each(refuse_own_terms)
}

fn refuse_own_terms(case: &Case) -> Result<()> {
    let options = case.options();
    if let Some(rule) = &options.expectation {
        return Err(say::boca_lacks_rule(&case.name, rule.describe()));
    }
    if !options.arguments.is_empty() {
        return Err(say::boca_lacks_arguments(&case.name));
    }
    if options.files.is_some() {
        return Err(say::boca_lacks_case_files(&case.name));
    }
    Ok(())
}

/// The package must call each language by its usual name.
pub fn refuse_languages_and_flags(package: &Package) -> Result<()> {
    let allowed = &package.extras.languages;
    if !allowed.is_empty() && !allowed.iter().any(|name| is_in_boca(name)) {
        return Err(say::boca_lacks_languages(&package.name, allowed.join(", ")));
    }
    // A sanitizer can be neither linked statically nor run within a limit on reserved memory.
    let mut flags = package.extras.flags.values().flatten();
    match flags.find(|flag| flag.starts_with("-fsanitize=")) {
        Some(flag) => Err(say::boca_lacks_key(
            &package.name,
            format!("[flags] {flag}"),
        )),
        None => Ok(()),
    }
}

fn is_in_boca(name: &str) -> bool {
    LANGUAGES.iter().any(|[_, own, _]| *own == name)
}

pub fn losses(package: &Package, languages: &Languages) -> Vec<Text> {
    let terms = &package.terms;
    let mut warnings = Vec::new();
    let has_groups = terms.scored && terms.scoring.is_some();
    if has_groups || terms.course.partial_credit || terms.course.pe_credit > 0.0 {
        warnings.push(say::boca_loses_points());
    }
    if terms
        .milder_failures
        .iter()
        .any(|mild| *mild != Verdict::Pe)
    {
        warnings.push(say::boca_stops_at_first_failure());
    }
    let limits = [Some(terms.limits.memory), terms.limits.output];
    for limit in limits.into_iter().flatten() {
        if limit > LARGEST_LIMIT {
            warnings.push(say::boca_limit_lowered(limit, LARGEST_LIMIT));
        }
    }
    let sources = package.examples.iter().map(|example| &example.source);
    let foreign = sources.filter(|source| is_foreign(source, languages));
    let labels: Vec<_> = foreign.map(|source| &source.label).collect();
    if !labels.is_empty() {
        warnings.push(say::boca_foreign_examples(some_names(&labels, 3)));
    }
    warnings
}

/// Whether a solution is in a language for which the package has no scripts.
fn is_foreign(source: &Source, languages: &Languages) -> bool {
    let language = match (&source.language, &source.body) {
        (Some(name), _) => languages.named(name).ok(),
        (None, Body::Path(path)) => languages.by_extension(path),
        (None, _) => languages.by_extension(source.label.as_ref()),
    };
    language.is_some_and(|own| !LANGUAGES.iter().any(|[_, name, _]| own.is_a(name)))
}
