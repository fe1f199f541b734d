//! JUnit XML: a suite per run, a test per case.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::diff::DiffBudget;
use super::failures::{self, ReportBudget};
use super::grouping::by_problem;
use super::phrases::{
    author, case_reason, lacks_verdict, reason, terms, undecided, unmet_expectation, warnings,
};
use super::remarks::{Remark, remarks, test_name};
use super::run::notes;
use super::sheet::{Sheet, localised, one_line};
use super::{evidence, rerun, verify};
use crate::base::model::{CaseResult, Kind, Report, Run, Verdict};
use crate::base::{Locale, Text, say};

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let mut document = quick_junit::Report::new("juiz");
    if report.command == Kind::Verify {
        // A wrong solution is meant to fail its cases, so here the solution is the test.
        for runs in by_problem(report) {
            let tests = runs
                .iter()
                .map(|run| run_as_test(run, &run.solution, locale));
            document.add_test_suite(suite(&runs[0].problem, &runs, tests, locale));
        }
    } else {
        document.add_test_suites(report.runs.iter().map(|run| run_suite(run, locale)));
    }
    let remarks = remarks_as_tests(report, locale);
    if !remarks.is_empty() {
        document.add_test_suite(suite("juiz", &[], remarks, locale));
    }
    let suites = document.test_suites.iter();
    document.set_time(suites.filter_map(|suite| suite.time).sum());
    out.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}

fn suite(
    name: &str,
    runs: &[&Run],
    tests: impl IntoIterator<Item = TestCase>,
    locale: Locale,
) -> TestSuite {
    let name = one_line(name);
    let mut suite = TestSuite::new(&name);
    for (label, value) in terms(runs) {
        suite.add_property((label.to_string(), one_line(value.get(locale))));
    }
    for mut test in tests {
        test.set_classname(&name);
        suite.add_test_case(test);
    }
    suite.set_time(runs.iter().map(|run| wall_time(run)).sum());
    suite
}

fn run_suite(run: &Run, locale: Locale) -> TestSuite {
    // A run can fail with no case to show for it, as one that does not compile does.
    let unexplained = run.verdict.is_failure() && run.deciding_case().is_none();
    let unexplained =
        unexplained || run.is_unsent() || (lacks_verdict(run) && run.for_teacher().is_some());
    let step = if lacks_verdict(run) {
        "submission"
    } else {
        "build"
    };
    let build = unexplained.then(|| run_as_test(run, step, locale));
    let cases = run.cases.iter().map(|case| case_as_test(run, case, locale));
    suite(
        &format!("{}: {}", run.problem, author(run)),
        &[run],
        build.into_iter().chain(cases),
        locale,
    )
}

fn case_as_test(run: &Run, case: &CaseResult, locale: Locale) -> TestCase {
    let mut status = status_of(case.verdict);
    if case.verdict.is_failure() {
        let mut sheet = Sheet::new(locale);
        evidence::show(&mut sheet, case, DiffBudget::FIRST_HUNKS);
        rerun::show(&mut sheet, run, case);
        status
            .set_message(one_line(&case_reason(case, locale)))
            .set_description(sheet.plain());
    }
    let mut test = TestCase::new(one_line(&case.name), status);
    test.set_time(case.wall);
    test
}

fn run_as_test(run: &Run, name: &str, locale: Locale) -> TestCase {
    let mut status = match (run.verdict, run.as_expected) {
        _ if run.is_unsent() => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (Verdict::Je, _) | (Verdict::Skip, None) => status_of(run.verdict),
        (_, Some(true)) => TestCaseStatus::success(),
        (_, None) if run.expected.is_some() => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if matches!(status, TestCaseStatus::NonSuccess { .. }) {
        let mut sheet = Sheet::new(locale);
        notes(&mut sheet, 0, run);
        failures::show(&mut sheet, run, ReportBudget::SCREEN);
        let message = unmet_expectation(run)
            .map_or_else(|| reason(run, locale), |text| localised(text, locale));
        status
            .set_type(run.verdict.to_string())
            .set_message(one_line(&message))
            .set_description(sheet.plain());
    }
    if let Some(why) = undecided(run).or(run.for_teacher().cloned()) {
        status.set_message(localised(why, locale));
    }
    let mut test = TestCase::new(one_line(name), status);
    if !warnings(run).is_empty() {
        let lines = Text::join(warnings(run).iter().map(say::warning_line), "\n");
        test.set_system_out(localised(lines, locale));
    }
    test.set_time(wall_time(run));
    test
}

fn wall_time(run: &Run) -> Duration {
    run.cases.iter().map(|case| case.wall).sum()
}

fn status_of(verdict: Verdict) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.to_string());
    status
}

/// Makes a test of each remark, so that invalid inputs and an interruption do not look like success.
fn remarks_as_tests(report: &Report, locale: Locale) -> Vec<TestCase> {
    let test = |text: Text, mut status: TestCaseStatus| {
        let words = one_line(text.get(locale));
        status.set_message(&words);
        TestCase::new(words, status)
    };
    let mut tests = Vec::new();
    for result in &report.verification.validator_tests {
        if result.failure.is_none() {
            let name = one_line(&test_name(result));
            tests.push(TestCase::new(name, TestCaseStatus::success()));
        }
    }
    for (kind, text) in remarks(report) {
        let status = match kind {
            Remark::Failure => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Remark::Error | Remark::Interrupted => {
                TestCaseStatus::non_success(NonSuccessKind::Error)
            }
            Remark::Skipped => TestCaseStatus::skipped(),
            Remark::Method => continue,
        };
        tests.push(test(text, status));
    }
    if report.command == Kind::Verify {
        tests.extend(verify::unverified(report).map(|text| test(text, TestCaseStatus::skipped())));
    }
    tests
}
