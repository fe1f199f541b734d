//! The settings that decide verdicts and that the format has no way to state.

use crate::base::model::{Case, Interactor, Package};
use crate::base::{Result, Text, say};

pub fn check(package: &Package, warnings: &mut Vec<Text>) -> Result<()> {
    if let Some(Interactor::Dialogue(_)) = package.tools.interactor {
        return Err(say::kattis_no_dialogue());
    }
    if !package.terms.variants.is_empty() {
        return Err(say::kattis_no_variants());
    }
    let course = &package.terms.course;
    let extras = &package.extras;
    if !extras.includes.is_empty() || extras.module.is_some() {
        return Err(say::kattis_no_driver());
    }
    let flags = extras.flags.values().flatten();
    let (cms_macros, flags): (Vec<_>, Vec<_>) = flags.partition(|flag| is_cms_macro(flag));
    let keys = [
        ("ignore_prompts", course.ignore_prompts),
        ("lenient", extras.lenient),
        ("input_file", course.files.input.is_some()),
        ("output_file", course.files.output.is_some()),
        ("check_memory", course.check_memory),
        ("files/", !extras.data.is_empty()),
        ("languages", !extras.languages.is_empty()),
        ("[flags]", !flags.is_empty()),
    ];
    let stated: Vec<_> = keys
        .into_iter()
        .filter_map(|(key, is_stated)| is_stated.then_some(key))
        .collect();
    if !stated.is_empty() {
        return Err(say::kattis_cannot_state(stated.join(", ")));
    }
    if !cms_macros.is_empty() {
        warnings.push(say::kattis_loses_eval());
    }
    package.cases.iter().try_for_each(check_case)
}

/// Every CMS task defines `EVAL`, as other judges define a macro of their own.
fn is_cms_macro(flag: &str) -> bool {
    ["-DEVAL", "-dEVAL", "-define:EVAL", "--cfg=EVAL"].contains(&flag)
}

fn check_case(case: &Case) -> Result<()> {
    let options = case.options();
    if let Some(expectation) = &options.expectation {
        Err(say::kattis_no_own_rule(&case.name, expectation.describe()))
    } else if !options.arguments.is_empty() {
        Err(say::kattis_no_arguments(&case.name))
    } else if options.files.is_some() {
        Err(say::kattis_no_case_files(&case.name))
    } else if options.unbuffered.solution || options.unbuffered.interactor {
        Err(say::kattis_cannot_state("unbuffered"))
    } else {
        Ok(())
    }
}
