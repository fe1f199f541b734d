//! What a report has to say besides its runs, which every format shows in its own way.

use crate::base::model::{Report, ValidatorTestResult};
use crate::base::{Text, say};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// Something is wrong with the package.
    Failure,
    /// Something could not be judged.
    Error,
    Skipped,
    /// How the work was done: in shards, with stored results, or with needless cases left out.
    Method,
    Interrupted,
}

/// The remarks on the report as a whole, failures first.
pub fn remarks(report: &Report) -> Vec<(Remark, Text)> {
    let verification = &report.verification;
    let mut remarks = Vec::new();
    for why in &report.invalid {
        remarks.push((Remark::Failure, say::invalid_line(why)));
    }
    for why in &verification.stale {
        remarks.push((Remark::Failure, say::stale_line(why)));
    }
    for test in &verification.validator_tests {
        if let Some(why) = &test.failure {
            let line = say::failed_test_line(test_name(test), why);
            remarks.push((Remark::Failure, line));
        }
    }
    for why in &verification.errors {
        remarks.push((Remark::Error, say::error_line(why)));
    }
    if report.incomplete && verification.errors.is_empty() {
        remarks.push((Remark::Error, say::report_incomplete()));
    }
    for why in &report.skipped {
        remarks.push((Remark::Skipped, say::skipped_line(why)));
    }
    remarks.extend(work_saved(report).map(|text| (Remark::Method, text)));
    if let Some(shard) = &report.shard {
        remarks.push((Remark::Method, say::part_of_work(shard.index, shard.count)));
    }
    if report.interrupted {
        remarks.push((Remark::Interrupted, say::report_interrupted()));
    }
    remarks
}

/// What the report says of the cases that were not run, because they did not need to be.
fn work_saved(report: &Report) -> impl Iterator<Item = Text> {
    let (mut judged, mut reused, mut settled) = (0, 0, 0);
    for run in &report.runs {
        let skipped = run.skipped();
        judged += run.cases.len() - skipped;
        reused += run.reused;
        if run.setup.stops_when_settled && !report.interrupted {
            settled += skipped;
        }
    }
    let lines = [
        (settled > 0).then(|| say::cases_settled(settled)),
        (reused > 0).then(|| say::results_reused(reused, judged)),
    ];
    lines.into_iter().flatten()
}

pub fn test_name(test: &ValidatorTestResult) -> String {
    format!("{}: {}", test.problem, test.name)
}
