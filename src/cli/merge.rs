//! `juiz merge`

use std::path::PathBuf;

use super::session::{Session, Status};
use super::{flags, marks, output};
use crate::base::model::{Event, Kind};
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
    output.check()?;
    let mut report = merge(reports)?;
    if report.command != Kind::Grade {
        if let Some(flag) = marks.first_given() {
            return Err(say::only_for_grade(flag));
        }
        overwriting::refuse(&output.files, reports.iter().cloned())?;
        return output::deliver(&report, output, session);
    }
    let tell = |event: Event| session.console.event(event);
    Marks::finish_merged(
        marks.request(),
        session.locale,
        &mut report,
        reports,
        &output.files,
        &tell,
    )?;
    output::deliver(&report, output, session)
}
