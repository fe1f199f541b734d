//! `juiz test`

use std::path::{Path, PathBuf};

use super::flags;
use super::judging::report_on;
use super::session::{Session, Status};
use crate::author::suite::{test_all, test_named};
use crate::base::{Result, say};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Names or paths [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    verbosity: flags::Verbosity,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let Arguments {
        problems,
        suite,
        verbosity,
    } = arguments;
    let options = crate::judge::Options {
        verbose: verbosity.verbose,
        ..suite.options()?
    };
    let flags = suite.judging.words();
    report_on(suite, options, session, |session, judge| {
        let open = |name: &Path| {
            let package = session.open(name)?;
            suite.output.check().map(|()| package)
        };
        if !problems.is_empty() {
            let packages = problems.iter().map(|name| open(name));
            return test_named(judge, packages.collect::<Result<_>>()?, &flags);
        }
        let workspace = session.workspace()?;
        if workspace.has_loose_cases() {
            return Err(say::test_or_submit());
        }
        let names = workspace.names();
        let packages = Vec::from_iter(names.iter().map(|name| session.open(name.as_ref())));
        suite.output.check()?;
        test_all(judge, packages, &flags)
    })
}
