//! Checking problems: their inputs, their validators, and what becomes of their example solutions.

mod choice;
mod margin;
mod quick_check;
mod validator_tests;

use super::generate::stale_cases;
use super::validators::Validators;
use crate::base::model::{Example, Kind, Package, Report, Run, ValidatorTestResult, Verification};
use crate::base::{ErrorKind, Result, Text, say};
use crate::explain;
use crate::judge::{Coverage, Judge, PreparedProblem, Submission};
use validator_tests::{TestOutcome, test_validators};

/// Among several problems, one that cannot be opened or prepared does not stop the others. With any
/// `solutions`, just the examples that they choose are checked.
pub fn verify(
    judge: &Judge,
    mut packages: Vec<Result<Package>>,
    coverage: Coverage,
    solutions: &[String],
) -> Result<Report> {
    if packages.iter().any(Result::is_ok) {
        choice::check(solutions, packages.iter().flatten())?;
    }
    let mut findings = Findings {
        judge,
        solutions,
        has_several_problems: packages.len() > 1,
        invalid: Vec::new(),
        skipped: Vec::new(),
        verification: Verification::default(),
    };
    if !solutions.is_empty() {
        packages.retain(|it| {
            it.as_ref()
                .map_or(true, |it| it.examples.iter().any(|it| findings.chooses(it)))
        });
        findings.verification.some_solutions = true;
        findings.skipped.push(say::only_chosen_solutions());
    }
    let mut problems = Vec::new();
    for package in packages {
        match package.and_then(|package| findings.prepare_and_validate(package)) {
            Ok(problem) => problems.push(problem),
            Err(why) if findings.has_several_problems && !judge.cancel().is_set() => {
                findings.error(&why)
            }
            Err(why) => return Err(why),
        }
    }
    let submissions = findings.examples(&problems, coverage);
    let shard = judge.options().shard.as_ref();
    let mut report = judge.start_report(Kind::Verify, shard, &problems, &submissions)?;
    for (submission, run) in
        submissions
            .iter()
            .zip(judge_examples(judge, &submissions, solutions.is_empty()))
    {
        match &run.message.0 {
            Some(why) if why.kind() == ErrorKind::LanguageMissing => {
                findings.skip(
                    &submission.problem.package,
                    say::example_skipped(&run.solution, why),
                );
            }
            _ => report.runs.push(run),
        }
    }
    for problem in &problems {
        let name = &problem.package.name;
        if report.runs.iter().any(|run| run.problem == *name) {
            continue;
        }
        findings.verification.unverified.push(name.clone());
        if problem.total == 0 {
            findings.skipped.push(say::no_case_chosen(name));
        } else {
            findings.check_without_examples(&problem.package);
        }
    }
    Ok(Report {
        incomplete: !findings.verification.errors.is_empty(),
        invalid: findings.invalid,
        skipped: findings.skipped,
        verification: findings.verification,
        ..report
    })
}

/// Of an explanation, an author needs only the hints for a compile error.
fn judge_examples(judge: &Judge, submissions: &[Submission], are_all: bool) -> Vec<Run> {
    let mut examples = judge.judge_many(submissions, |judged| judged);
    margin::check(judge, &mut examples, are_all);
    judge.scheduler().map_mut(&mut examples, |judged| {
        quick_check::check_skipped(judge, judged);
        judged.run.hints = explain::compile_hints(judged);
    });
    examples.into_iter().map(|judged| judged.run).collect()
}

/// What `verify` finds besides the runs.
struct Findings<'a> {
    judge: &'a Judge<'a>,
    solutions: &'a [String],
    has_several_problems: bool,
    invalid: Vec<Text>,
    skipped: Vec<Text>,
    verification: Verification,
}

impl Findings<'_> {
    /// Says which problem a sentence is about, where that is not plain.
    fn about(&self, package: &Package, text: Text) -> Text {
        if self.has_several_problems {
            return Text::join([Text::verbatim(&package.name), text], ": ");
        }
        text
    }

    fn chooses(&self, example: &Example) -> bool {
        self.solutions.is_empty() || self.solutions.iter().any(|it| choice::chooses(it, example))
    }

    fn skip(&mut self, package: &Package, why: Text) {
        self.skipped.push(self.about(package, why));
    }

    fn error(&mut self, why: &Text) {
        if !self.verification.errors.contains(why) {
            self.verification.errors.push(why.clone());
        }
    }

    fn prepare_and_validate(&mut self, mut package: Package) -> Result<PreparedProblem> {
        let judge = self.judge;
        if !self.solutions.is_empty() {
            return judge.prepare(package);
        }
        let stale = stale_cases(judge, &package);
        // The stale cases include those that are yet to be generated, so no warning need name them.
        package.plan.generated.clear();
        let problem = judge.prepare(package)?;
        for why in stale? {
            self.verification
                .stale
                .push(self.about(&problem.package, why));
        }
        let validators = Validators::build(judge, &problem.package)?;
        for objection in validators.invalid_inputs() {
            self.invalid.push(self.about(&problem.package, objection));
        }
        let outcomes = test_validators(judge, &problem, &validators);
        for why in validators.skipped {
            self.skip(&problem.package, why);
        }
        for (name, outcome) in outcomes {
            self.add_test(&problem.package, name, outcome);
        }
        Ok(problem)
    }

    fn add_test(&mut self, package: &Package, name: &str, outcome: TestOutcome) {
        let failure = match outcome {
            TestOutcome::Passed => None,
            TestOutcome::Failed(why) => Some(why),
            TestOutcome::Skipped(why) => {
                return self.skip(package, Text::join([Text::verbatim(name), why], ": "));
            }
        };
        self.verification.validator_tests.push(ValidatorTestResult {
            problem: package.name.clone(),
            name: name.to_owned(),
            failure,
        });
    }

    /// The example solutions of which something is expected.
    fn examples<'p>(
        &mut self,
        problems: &'p [PreparedProblem],
        coverage: Coverage,
    ) -> Vec<Submission<'p>> {
        let mut submissions = Vec::new();
        for problem in problems.iter().filter(|problem| problem.total > 0) {
            for example in &problem.package.examples {
                if !self.chooses(example) {
                    continue;
                }
                if example.rules.is_empty() {
                    self.skip(
                        &problem.package,
                        say::nothing_expected(&example.source.label),
                    );
                    continue;
                }
                let mut submission = Submission::new(problem, example.source.clone());
                submission.example = Some(example);
                submission.coverage = coverage;
                submissions.push(submission);
            }
        }
        submissions
    }

    /// With no solution to run, nothing else would notice a case that cannot be judged.
    fn check_without_examples(&mut self, package: &Package) {
        self.skipped.push(say::no_examples(&package.name));
        // Having examples and being able to run none of them is not a pass.
        if package
            .examples
            .iter()
            .any(|example| !example.rules.is_empty())
        {
            self.error(&say::no_example_runs_here(&package.name));
        }
        for case in &package.cases {
            if let Some(fault) = &case.fault {
                self.error(fault);
            } else if case.answer.is_none() && !package.is_interactive() {
                self.error(&say::no_answer(&case.name));
            }
        }
    }
}
