//! A problem as a BOCA package.
//!
//! BOCA's autojudge knows nothing of a problem but four scripts for each language, so those carry
//! all its terms. `scripts` writes them, and `checkers` the parts that build and call the checkers.

mod checkers;
mod copy;
mod description;
mod scripts;
mod shell;
mod support;

use super::{Bundle, names};
use crate::base::blob::Blob;
use crate::base::model::{Case, Content, Package};
use crate::base::{Locale, Result, decode};
use crate::judge::Judge;
use checkers::Checkers;

/// A case's own name takes up this many characters of its file's name at most.
const LONGEST_CASE_NAME: usize = 60;

pub fn export(package: &Package, judge: &Judge, locale: Locale) -> Result<Bundle> {
    // Only a BOCA package has terms for each language.
    if !package.terms.variants.is_empty() {
        return copy::of(package);
    }
    support::refuse_what_boca_lacks(package)?;
    // This builds the checkers, derives the time limit and gives each language its usual name.
    let prepared = judge.prepare(Package {
        warnings: Vec::new(),
        ..package.clone()
    })?;
    let package = &prepared.package;
    support::refuse_languages_and_flags(package)?;

    let mut bundle = Bundle::default();
    bundle.warnings = support::losses(package, judge.languages());
    description::add(package, locale, &mut bundle)?;
    add_cases(package, &mut bundle)?;
    scripts::add(package, &Checkers::of(package, judge)?, &mut bundle)?;
    Ok(bundle)
}

/// BOCA runs the cases in the order of their names, so each name starts with the case's number.
fn add_cases(package: &Package, bundle: &mut Bundle) -> Result<()> {
    let width = package.cases.len().to_string().len();
    for (number, case) in (1..).zip(&package.cases) {
        let mut own_name = names::plain(&case.name);
        own_name.truncate(LONGEST_CASE_NAME);
        let name = format!("{number:0width$}-{own_name}");
        let answer_path = format!("output/{name}");
        bundle.add_case(case, format!("input/{name}"), answer_path.clone());
        if let Some(answer) = answer_without_added_newline(package, case)? {
            bundle.add(answer_path, answer);
        }
    }
    Ok(())
}

/// The answer for those who must see whether it ends in a newline: the checkers of some protocols,
/// and the comparison, under which the saved bytes always pass.
fn answer_without_added_newline(package: &Package, case: &Case) -> Result<Option<Content>> {
    let checkers = &package.tools.checkers;
    let wants_newline = checkers
        .iter()
        .any(|checker| !checker.protocol.takes_answer_as_saved);
    let Some(answer) = &case.answer else {
        return Ok(None);
    };
    if wants_newline {
        return Ok(None);
    }
    let saved = Blob::open(answer)?;
    if checkers.is_empty() && !decode::has_mark(&saved.slice(0, 3)?) {
        return Ok(Some(answer.clone()));
    }
    Ok(Some(match saved.cleaned(0)? {
        Some(cleaned) => Content::Memory(cleaned.to_vec()?.into()),
        None => answer.clone(),
    }))
}
