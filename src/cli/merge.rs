//! `juiz merge`

use std::path::PathBuf;

use super::session::{Session, Status};
use super::{flags, marks, output};
use crate::base::model::{Event, Kind, Report};
use crate::base::{Result, overwriting, say};
use crate::course::marks::Marks;
use crate::report::merge::merge;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    marks: marks::Flags,
    #[command(flatten)]
    output: flags::Output,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let Arguments {
        reports,
        marks,
        output,
    } = arguments;
    let mut report = merge(reports)?;
    protect_inputs_of(&report, session);
    output.check()?;
    if report.command != Kind::Grade {
        if let Some(flag) = marks.first_given() {
            return Err(say::only_for_grade(flag));
        }
        return output::deliver(&report, output, session);
    }
    let tell = |event: Event| session.console.event(event);
    Marks::finish_merged(
        marks.request(),
        session.locale,
        &mut report,
        &output.files,
        &tell,
    )?;
    output::deliver(&report, output, session)
}

/// Keeps results from replacing the problems and the work that a report is of, where they are here.
fn protect_inputs_of(report: &Report, session: &Session) {
    let inputs = &report.inputs;
    for problem in &inputs.problems {
        // A problem that is not here has no file to lose.
        let _ = session.open(problem.as_ref());
    }
    let rules = report.gradebook.iter().map(|book| &book.rules);
    overwriting::protect(rules.flat_map(|rules| rules.files.clone()));
    overwriting::protect(inputs.work.iter().map(PathBuf::from));
}
