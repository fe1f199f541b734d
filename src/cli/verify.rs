//! `juiz verify`

use std::path::PathBuf;

use super::judging::{Work, begin, report_on};
use super::{Session, Status, flags};
use crate::judge::{Entry, Judge, Judged, Prepared};
use crate::model::{Kind, Package};
use crate::words::{Result, Text, say};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Names, folders or zips; a contest stands for all its problems
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    report_on(&arguments.suite, session, |session, judge| {
        judge.settings.verifying = true;
        work(arguments, session, judge)
    })
}

fn work(
    Arguments { problems, suite }: &Arguments,
    session: &Session,
    judge: &Judge,
) -> Result<Work> {
    let mut packages = Vec::new();
    for problem in problems {
        session.follow_file(problem);
        packages.extend(session.workspace()?.open_all(problem, &session.scratch)?);
    }
    let several = packages.len() > 1;
    let (mut prepared, mut invalid, mut skipped, mut incomplete) =
        (Vec::new(), Vec::new(), Vec::new(), false);
    for package in packages {
        let checked = package.and_then(|package| {
            let ready = judge.prepare(session.follow(package))?;
            let validators = judge.validators(&ready.package)?;
            let about = |text: Text| about(&ready.package, text, several);
            invalid.extend(judge.invalid_inputs(&validators).into_iter().map(about));
            skipped.extend(validators.skipped.into_iter().map(about));
            Ok(ready)
        });
        match checked {
            Ok(ready) => prepared.push(ready),
            Err(why) if several && !session.cancel.is_set() => {
                session.console.error(&why);
                incomplete = true;
            }
            Err(why) => return Err(why),
        }
    }

    let mut entries = Vec::new();
    for ready in prepared.iter().filter(|ready| ready.total > 0) {
        for example in &ready.package.examples {
            match example.rules.is_empty() {
                true => skipped.push(about(
                    &ready.package,
                    say::nothing_expected(&example.source.label),
                    several,
                )),
                false => entries.push(Entry {
                    example: Some(example),
                    ..Entry::new(ready, example.source.clone())
                }),
            }
        }
    }
    let mut report = begin(Kind::Verify, suite, &prepared, &entries)?;
    for (entry, Judged { run, unavailable }) in entries.iter().zip(judge.judge(&entries)) {
        match run.message.0.as_ref().filter(|_| unavailable) {
            Some(why) => skipped.push(about(
                &entry.prepared.package,
                say::example_skipped(&run.solution, why),
                several,
            )),
            None => report.runs.push(run),
        }
    }
    // With no solution to run, nothing else would notice a case that cannot be judged.
    for Prepared { package, .. } in prepared.iter().filter(|ready| {
        ready.total > 0
            && report
                .runs
                .iter()
                .all(|run| run.problem != ready.package.name)
    }) {
        skipped.push(say::no_examples(&package.name));
        // Having examples and being able to run none of them is not a pass.
        incomplete |= package
            .examples
            .iter()
            .any(|example| !example.rules.is_empty());
        for case in &package.cases {
            let unanswered = || {
                (case.answer.is_none() && !package.is_interactive())
                    .then(|| say::no_answer(&case.name))
            };
            if let Some(why) = case.fault.clone().or_else(unanswered) {
                session.console.error(&why);
                incomplete = true;
            }
        }
    }
    (report.invalid, report.skipped) = (invalid, skipped);
    Ok(Work { report, incomplete })
}

fn about(package: &Package, text: Text, several: bool) -> Text {
    Text::join(
        several
            .then(|| Text::verbatim(&package.name))
            .into_iter()
            .chain([text]),
        ": ",
    )
}
