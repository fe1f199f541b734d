//! Putting a package's validators and checkers to the tests that it brings for them.

use crate::author::validators::Validators;
use crate::base::blob::Blob;
use crate::base::model::{Case, TestClaim, ValidatorTest, Verdict};
use crate::base::{Result, Text, say};
use crate::judge::{Judge, PreparedProblem};
use crate::run::execution::Input;

pub enum TestOutcome {
    Passed,
    Failed(Text),
    Skipped(Text),
}

/// The name and the outcome of each test, but for those that an interruption cut short.
pub fn test_validators<'p>(
    judge: &Judge,
    problem: &'p PreparedProblem,
    validators: &Validators,
) -> Vec<(&'p str, TestOutcome)> {
    let named_outcome = |test: &'p ValidatorTest| {
        let outcome = match run_test(judge, problem, validators, test) {
            _ if judge.cancel().is_set() => return None,
            Ok(outcome) => outcome,
            Err(why) => TestOutcome::Failed(why),
        };
        Some((test.case.name.as_str(), outcome))
    };
    let outcomes = judge
        .scheduler()
        .map(&problem.package.validator_tests, named_outcome);
    outcomes.into_iter().flatten().collect()
}

/// What is invalid is tried as it was saved, since a stray CR may be the very fault.
fn run_test(
    judge: &Judge,
    problem: &PreparedProblem,
    validators: &Validators,
    ValidatorTest { case, claim }: &ValidatorTest,
) -> Result<TestOutcome> {
    judge.cancel().check()?;
    if let Some(fault) = &case.fault {
        return Err(fault.clone());
    }
    let (output, should_pass) = match claim {
        TestClaim::Unchecked(why) => return Ok(TestOutcome::Skipped(why.clone())),
        TestClaim::InvalidInput => return test_invalid_input(validators, case),
        TestClaim::InvalidOutput(output) => (Blob::open(output)?, false),
        TestClaim::ValidOutput(output) => (Blob::open(output)?.clean()?, true),
    };
    if let Some(objection) = validators.objection(case)? {
        return Ok(TestOutcome::Failed(say::test_input_invalid(objection)));
    }
    let result = judge.judge_output(problem, case, &output)?;
    let said = result.message.0;
    Ok(match (result.verdict, should_pass) {
        (Verdict::Je, _) => TestOutcome::Failed(said.unwrap_or_else(say::judge_error)),
        (Verdict::Ac, false) => TestOutcome::Failed(say::invalid_output_accepted()),
        (Verdict::Ac, true) | (_, false) => TestOutcome::Passed,
        (_, true) => TestOutcome::Failed(say::valid_output_rejected().then(said)),
    })
}

fn test_invalid_input(validators: &Validators, case: &Case) -> Result<TestOutcome> {
    let as_saved = Input::of(Blob::open(&case.input)?);
    Ok(match validators.objection_to(case, &as_saved)? {
        Some(_) => TestOutcome::Passed,
        None if validators.skipped.is_empty() => TestOutcome::Failed(say::invalid_input_accepted()),
        None => TestOutcome::Skipped(say::needs_skipped_validator()),
    })
}
