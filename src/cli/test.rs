//! `juiz test`

use std::path::PathBuf;

use super::judging::{Work, begin, report_on};
use super::{Session, Status, flags};
use crate::judge::{Entry, Judge};
use crate::model::Kind;
use crate::words::{Result, quoted, say};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Names or paths [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    report_on(&arguments.suite, session, |session, judge| {
        work(arguments, session, judge)
    })
}

fn work(
    Arguments { problems, suite }: &Arguments,
    session: &Session,
    judge: &Judge,
) -> Result<Work> {
    let (workspace, every) = (session.workspace()?, problems.is_empty());
    if every && !workspace.found && workspace.has_loose_cases() {
        return Err(say::test_or_submit());
    }
    let names = if every {
        workspace.names().into_iter().map(PathBuf::from).collect()
    } else {
        problems.clone()
    };
    let (mut prepared, mut skipped, mut incomplete) = (Vec::new(), Vec::new(), false);
    for name in &names {
        let ready = session
            .open(name)
            .and_then(|package| match package.reference() {
                Some(_) => judge.prepare(package).map(Some),
                None if every => Ok(None),
                None => Err(say::no_reference(&package.name)
                    .then(say::submit_instead(quoted(&package.argument)))),
            });
        match ready {
            Ok(Some(ready)) => prepared.push(ready),
            Ok(None) => skipped.push(say::no_reference(name.display())),
            // One broken problem does not keep the others from being tested.
            Err(why) if every => {
                session.console.error(&why);
                incomplete = true;
            }
            Err(why) => return Err(why),
        }
    }

    let entries = prepared
        .iter()
        .filter(|prepared| prepared.total > 0)
        .filter_map(|prepared| {
            let rerun = format!(
                "juiz test {}{}",
                quoted(&prepared.package.argument),
                suite.judging.words()
            );
            Some(Entry {
                rerun: Some((rerun, String::new())),
                ..Entry::new(prepared, prepared.package.reference()?)
            })
        });
    let entries: Vec<_> = entries.collect();
    let mut report = begin(Kind::Test, suite, &prepared, &entries)?;
    report.skipped = skipped;
    report.runs = judge
        .judge(&entries)
        .into_iter()
        .map(|judged| judged.run)
        .collect();
    Ok(Work { report, incomplete })
}
