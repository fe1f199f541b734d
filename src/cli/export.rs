//! `juiz export`

use std::path::PathBuf;

use super::session::{Session, Status};
use crate::author::export::{self, Target};
use crate::base::{At, Result, archive, overwriting, say, shown};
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
    let package = session.open(&arguments.problem)?;
    overwriting::check(path)?;
    let judge = session.judge(Options::default())?;
    let bundle = export::export(&package, arguments.to, &judge, session.locale)?;
    for warning in package.warnings.iter().chain(&bundle.warnings) {
        session.console.warn(warning);
    }
    session.cancel.check()?;
    bundle.write(path)?;
    session.tell(&say::exported(shown(path), bundle.cases))?;
    Ok(Status::Passed)
}
