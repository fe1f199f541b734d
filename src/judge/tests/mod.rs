//! Unit tests of the judge's parts. Programs here are shell scripts, which need no toolchain.

mod interactor;
mod modules;
mod results;

use super::{Judge, Options, Submission};
use crate::base::Text;
use crate::base::model::{CaseResult, Cause, Package, Run, Source, Verdict};
use crate::score::tests::{setup, verdicts};

fn judge_one(package: Package, source: Source) -> Run {
    let observer = Box::new(|_: crate::base::model::Event| {});
    let judge = Judge::new(
        Options::default(),
        Default::default(),
        Default::default(),
        observer,
    )
    .unwrap();
    let problem = judge.prepare(package).unwrap();
    judge
        .judge_many(&[Submission::new(&problem, source)], |judged| judged.run)
        .remove(0)
}

fn failure(name: &str) -> CaseResult {
    let mut result = CaseResult::new(name, Verdict::Ac);
    result.fail(Verdict::Wa, Cause::Different, Text::default());
    result
}
