//! Deriving a time limit from a package's own solutions.

use std::time::Duration;

use super::context::Context;
use super::options::Reuse;
use super::problem::PreparedProblem;
use super::solution::{self, Readied, Solution};
use crate::base::digest::Digest;
use crate::base::model::{Case, CaseResult, Event, Example, Scope, Verdict, seconds};
use crate::base::{Result, say};
use crate::build::Flavour;

/// The examples are timed under this limit.
const TIMING_LIMIT: Duration = Duration::from_secs(60);

/// The label of each example that was timed, and its results.
type Timings = Vec<(String, Vec<CaseResult>)>;

/// Sets the limit to the time of the slowest example on the cases that it is timed on, times
/// `multiplier`, rounded up to a whole `step`.
pub fn derive(
    context: &Context,
    problem: &mut PreparedProblem,
    multiplier: f64,
    step: Duration,
) -> Result<()> {
    let (slowest, timings) = slowest_example(context, problem)?;
    let limits = &mut problem.package.terms.limits;
    match slowest {
        Some(slowest) => {
            let steps = slowest.as_secs_f64() * multiplier / step.as_secs_f64();
            limits.time = step.mul_f64(steps.ceil().clamp(1.0, 1e6));
        }
        None => context.warn(say::no_time_limit(
            &problem.package.name,
            seconds(limits.time),
        )),
    }
    for (label, mut results) in timings {
        // These are the results that a run under the new limit would have given too.
        results.retain(|result| result.cpu <= limits.time && result.wall <= limits.wall());
        let by_name = results
            .into_iter()
            .map(|result| (result.name.clone(), result));
        problem.timed.insert(label, by_name.collect());
    }
    Ok(())
}

/// The time is kept in the cache, so that the limit holds from run to run.
fn slowest_example(
    context: &Context,
    problem: &PreparedProblem,
) -> Result<(Option<Duration>, Timings)> {
    let Context {
        sandbox, builder, ..
    } = context;
    let examples = problem.package.examples.iter();
    let examples = Vec::from_iter(examples.filter(|example| example.bounds_time()));
    // An example that does not build is reported where it is judged.
    let ready = |example: &&Example| match solution::ready(
        context,
        problem,
        &example.source,
        Flavour::Faster,
        &[],
    ) {
        Ok(Readied::Ready(solution)) => Some((
            solution.with_time_limit(TIMING_LIMIT),
            example.timed_on.clone(),
        )),
        _ => None,
    };
    let timed = Vec::from_iter(
        sandbox
            .scheduler
            .map(&examples, ready)
            .into_iter()
            .flatten(),
    );
    let key = Digest::of(
        "time limit",
        (
            &timed,
            problem
                .digests
                .of_all(&problem.package.cases, &sandbox.scheduler),
        ),
    );
    if context.options.reuse != Reuse::Fresh
        && let Some(slowest) = builder.cache.load(key)
    {
        return Ok((Some(slowest), Timings::new()));
    }
    let timings = sandbox.scheduler.map(&timed, |(solution, globs)| {
        (solution.source().label.clone(), time(solution, globs))
    });
    sandbox.cancel.check()?;
    let results = timings.iter().flat_map(|(_, results)| results);
    let slowest = results.map(|result| result.cpu).max();
    if let Some(slowest) = slowest {
        builder.cache.save(key, &slowest);
    }
    Ok((slowest, timings))
}

/// The results of a solution on those of the cases that any of the globs is about, and that it finishes.
fn time(solution: &Solution, globs: &[String]) -> Vec<CaseResult> {
    let context = solution.context();
    let scopes = Vec::from_iter(globs.iter().filter_map(|glob| Scope::of_glob(glob)));
    let is_timed = |case: &&Case| scopes.iter().any(|scope| scope.holds(&case.name));
    let cases = Vec::from_iter(solution.problem().package.cases.iter().filter(is_timed));
    context.plan(cases.len());
    let mut results = context.sandbox.scheduler.map(&cases, |case| {
        let result = solution.judge_case(case).result;
        let (run, case) = (&*solution.source().label, &*case.name);
        context.tell(Event::CaseDone { run, case });
        result
    });
    results.retain(|result| !matches!(result.verdict, Verdict::Tle | Verdict::Je | Verdict::Skip));
    results
}
