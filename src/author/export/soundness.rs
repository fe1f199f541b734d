//! Whether a problem's cases are fit to be exported.

use crate::author::generate::stale_cases;
use crate::author::validators::Validators;
use crate::base::model::{Package, Verdict};
use crate::base::{Result, Text, quoted, say};
use crate::judge::{Judge, Submission};

/// Fails if a case cannot be judged, or is stale.
pub fn check(package: &Package, judge: &Judge) -> Result<()> {
    if let Some(why) = &package.incomplete {
        return Err(why.clone());
    }
    if let Some(file) = package.unused.first() {
        return Err(file.refusal());
    }
    if package.cases.is_empty() {
        return Err(say::no_cases(&package.name, &package.location.origin));
    }
    for case in &package.cases {
        if let Some(fault) = &case.fault {
            return Err(fault.clone());
        }
        if case.options().only_compiles {
            return Err(say::cannot_export_compile_test(&case.name));
        }
        if case.answer.is_none() && !package.is_interactive() {
            return Err(say::no_answer(&case.name));
        }
    }
    let stale = stale_cases(judge, package)?;
    stale.into_iter().next().map_or(Ok(()), Err)
}

/// The first input that the validator rejects, and the first answer that the reference does not
/// give. Fails if a tool cannot judge the reference. Another judge's package is passed on as its jury
/// left it.
pub fn warnings(package: &Package, judge: &Judge) -> Result<Vec<Text>> {
    if !package.location.has_own_settings {
        return Ok(Vec::new());
    }
    let objections = Validators::build(judge, package)?.invalid_inputs();
    let invalid = objections.first().map(say::invalid_line);
    Ok(invalid
        .into_iter()
        .chain(wrong_answer(package, judge)?)
        .collect())
}

/// A reference that is too slow, or cannot run here, says nothing against the answers.
fn wrong_answer(package: &Package, judge: &Judge) -> Result<Option<Text>> {
    let Some(reference) = package.reference() else {
        return Ok(None);
    };
    let problem = judge.prepare(package.clone())?;
    let runs = judge.judge_many(&[Submission::new(&problem, reference.clone())], |judged| {
        judged.run
    });
    let mut cases = runs.iter().flat_map(|run| &run.cases);
    // The other judge could give no verdict either, where a checker or an interactor crashes.
    let has_tool = !package.tools.checkers.is_empty() || package.is_interactive();
    if has_tool && let Some(case) = cases.clone().find(|case| case.verdict == Verdict::Je) {
        let finding = say::reference_disagrees(&reference.label, case.verdict, &case.name);
        return Err(Text::join(
            [finding].into_iter().chain(case.message.0.clone()),
            ": ",
        ));
    }
    let Some(case) = cases.find(|case| matches!(case.counted_as(), Verdict::Wa | Verdict::Pe))
    else {
        return Ok(None);
    };
    let advice = say::answer_again(quoted(&package.location.argument));
    let finding = say::reference_disagrees(&reference.label, case.verdict, &case.name);
    Ok(Some(Text::join([finding, advice], ": ")))
}
