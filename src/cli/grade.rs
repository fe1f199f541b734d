//! `juiz grade`

use std::path::PathBuf;

use super::judging::report_on;
use super::session::{Session, Status};
use super::{flags, marks};
use crate::base::Result;
use crate::course::grade::{Grading, grade};
use crate::course::marks::Marks;
use crate::judge::Options;
use crate::serve::Store;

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
        let assignment = session.assignment_or_problems(&arguments.problems)?;
        let mut request = arguments.marks.request().with(&assignment)?;
        let store = Store::is_in(&arguments.submissions)
            .then(|| Store::open(&arguments.submissions))
            .transpose()?;
        if store.is_some() {
            request = request.of_server();
        }
        let marks = Marks::new(request, assignment.packages.len(), session.locale)?;
        let attempts = store.as_ref().map(|store| {
            store.check_problems(&Vec::from_iter(
                assignment.packages.iter().map(|it| it.name.as_str()),
            ))?;
            store.class(assignment.sitting.counts)
        });
        session.watch_path(&arguments.submissions);
        let grading = Grading {
            attempts: attempts.transpose()?,
            packages: assignment.packages,
            class: &arguments.submissions,
            shard: suite.shard.as_ref(),
            marks,
            export_sources: arguments.export_sources.as_deref(),
            reports: &suite.output.files,
        };
        grade(judge, &session.scratch, grading)
    })
}
