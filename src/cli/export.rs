//! `juiz export`

use std::path::PathBuf;

use super::session::{Session, Status};
use crate::author::export::{self, Target};
use crate::base::files::name_of;
use crate::base::{At, Result, archive, say, shown};
use crate::judge::Options;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name, a folder or a zip
    problem: PathBuf,
    /// Who the zip is for
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let path = &arguments.output;
    if !archive::is_zip(path) {
        return Err(say::export_needs_zip()).at(path);
    }
    let judge = session.judge(Options::default())?;
    let (bundle, packages) = match session.assignment(&arguments.problem)? {
        Some(_) if arguments.to != Target::Students => {
            return Err(say::assignment_only_as_kit()).at(&arguments.problem);
        }
        Some(assignment) => {
            let (name, title) = (name_of(&arguments.problem), assignment.title());
            (
                export::kit_of_all(&name, title, &assignment.packages, &judge)?,
                assignment.packages,
            )
        }
        None => {
            let package = session.open(&arguments.problem)?;
            (
                export::export(&package, arguments.to, &judge, session.locale)?,
                vec![package],
            )
        }
    };
    for warning in packages
        .iter()
        .flat_map(|one| &one.warnings)
        .chain(&bundle.warnings)
    {
        session.console.warn(warning);
    }
    session.cancel.check()?;
    bundle.write(path)?;
    session.tell(&say::exported(shown(path), bundle.cases))?;
    Ok(Status::Passed)
}
