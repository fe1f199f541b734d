//! `juiz verify`

use std::path::PathBuf;

use super::flags;
use super::judging::report_on;
use super::session::{Session, Status};
use crate::author::verify::verify;
use crate::base::Result;
use crate::judge::{Coverage, Options};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Names, folders or zips; a contest or an assignment stands for all its problems
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Check only the solutions whose path or name matches; may be repeated
    #[arg(long = "solution", value_name = "GLOB")]
    solutions: Vec<String>,
    /// Go on judging a too-slow solution after it has timed out
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    storing: flags::Storing,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let suite = &arguments.suite;
    let options = Options {
        reuse: arguments.storing.reuse(),
        ..suite.options()?
    };
    let coverage = if arguments.all {
        Coverage::All
    } else {
        Coverage::UntilSettled
    };
    report_on(suite, options, session, |session, judge| {
        let mut packages = Vec::new();
        for problem in &arguments.problems {
            if let Some(assignment) = session.assignment(problem)? {
                packages.extend(assignment.packages.into_iter().map(Ok));
                continue;
            }
            if session.is_source(problem)? {
                packages.push(session.open(problem));
                continue;
            }
            session.watch_path(problem);
            packages.extend(session.workspace()?.open_all(problem, &session.scratch)?);
        }
        for package in packages.iter().flatten() {
            session.note_package(package);
        }
        suite.output.check()?;
        verify(judge, packages, coverage, &arguments.solutions)
    })
}
