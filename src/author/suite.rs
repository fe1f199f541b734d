//! Running the case suites on the problems' reference solutions.

use crate::base::model::{Event, Kind, Package, Report};
use crate::base::{Result, quoted, say};
use crate::explain::explain;
use crate::judge::{Judge, PreparedProblem, Submission};

/// Tests problems that the user named, all of which must have a reference.
pub fn test_named(judge: &Judge, packages: Vec<Package>, flags: &str) -> Result<Report> {
    let mut problems = Vec::new();
    for package in packages {
        if package.reference().is_none() {
            let advice = say::submit_instead(quoted(&package.location.argument));
            return Err(say::no_reference(&package.name).then(advice));
        }
        problems.push(judge.prepare(package)?);
    }
    test(judge, &problems, flags)
}

/// Tests those of a workspace's problems that can be. A broken one does not stop the others.
pub fn test_all(judge: &Judge, packages: Vec<Result<Package>>, flags: &str) -> Result<Report> {
    let (mut problems, mut skipped, mut incomplete) = (Vec::new(), Vec::new(), false);
    for package in packages {
        if let Ok(package) = &package
            && package.reference().is_none()
        {
            skipped.push(say::no_reference(&package.location.argument));
            continue;
        }
        match package.and_then(|package| judge.prepare(package)) {
            Ok(problem) => problems.push(problem),
            Err(why) => {
                judge.tell(Event::Error(why));
                incomplete = true;
            }
        }
    }
    Ok(Report {
        skipped,
        incomplete,
        ..test(judge, &problems, flags)?
    })
}

/// `flags` are those of the command that tests a problem again.
fn test(judge: &Judge, problems: &[PreparedProblem], flags: &str) -> Result<Report> {
    let chosen = problems.iter().filter(|problem| problem.total > 0);
    let submissions = Vec::from_iter(chosen.filter_map(|problem| {
        Some(Submission::new(
            problem,
            problem.package.reference()?.clone(),
        ))
    }));
    let shard = judge.options().shard.as_ref();
    let mut report = judge.start_report(Kind::Test, shard, problems, &submissions)?;
    report.runs = judge.judge_many(&submissions, explain);
    for (run, submission) in report.runs.iter_mut().zip(&submissions) {
        let name = quoted(&submission.problem.package.location.argument);
        run.setup.rerun = Some((format!("juiz test {name}{flags}"), String::new()));
    }
    Ok(report)
}
