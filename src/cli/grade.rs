//! `juiz grade`

use std::path::PathBuf;

use super::judging::report_on;
use super::session::{Session, Status};
use super::{flags, marks};
use crate::base::{Result, say};
use crate::course::grade::{Grading, grade};
use crate::course::marks::Marks;
use crate::judge::Options;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// An assignment's file, or its problems separated by commas
    #[arg(value_name = "PROBLEM[,PROBLEM...]")]
    problems: String,
    /// A folder or a zip with the students' work, such as a course site's download
    submissions: PathBuf,
    #[command(flatten)]
    marks: marks::Flags,
    /// Write the programs that were judged in this folder, for Dolos or JPlag
    #[arg(long, value_name = "FOLDER")]
    export_sources: Option<PathBuf>,
    #[command(flatten)]
    storing: flags::Storing,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let suite = &arguments.suite;
    let options = Options {
        shard: None,
        reuse: arguments.storing.reuse(),
        ..suite.options()?
    };
    report_on(suite, options, session, |session, judge| {
        let mut request = arguments.marks.request();
        let packages = match session.assignment(arguments.problems.as_ref())? {
            Some(assignment) => {
                request = request.with(&assignment)?;
                assignment.packages
            }
            None => {
                let names = problem_names(&arguments.problems)?.into_iter();
                names
                    .map(|name| session.open(name.as_ref()))
                    .collect::<Result<_>>()?
            }
        };
        let marks = Marks::new(request, packages.len(), session.locale)?;
        session.watch_path(&arguments.submissions);
        let grading = Grading {
            packages,
            class: &arguments.submissions,
            shard: suite.shard.as_ref(),
            marks: &marks,
            export_sources: arguments.export_sources.as_deref(),
            reports: &suite.output.files,
        };
        grade(judge, &session.scratch, grading)
    })
}

fn problem_names(list: &str) -> Result<Vec<&str>> {
    let mut names: Vec<_> = list.split(',').map(str::trim).collect();
    names.retain(|name| !name.is_empty());
    if names.is_empty() {
        return Err(say::no_problem_named());
    }
    Ok(names)
}
