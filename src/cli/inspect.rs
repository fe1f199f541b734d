//! `juiz list` and `juiz show`

use std::path::{Path, PathBuf};

use super::session::Session;
use crate::base::Result;
use crate::report::{listing, statement};

#[derive(clap::Args)]
pub struct ShowArguments {
    problem: PathBuf,
    /// How to write the statement
    #[arg(long, value_enum, default_value_t)]
    format: StatementFormat,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum StatementFormat {
    /// The text as it was written
    #[default]
    Human,
    /// One page with the mathematics, pictures, limits and samples, which prints as a booklet
    Html,
}

pub fn list(problem: Option<&Path>, session: &Session) -> Result<()> {
    let Some(problem) = problem else {
        let packages: Vec<_> = session
            .workspace()?
            .names()
            .iter()
            .map(|name| session.open(name.as_ref()))
            .collect();
        return session
            .console
            .print(|out| listing::problems(&packages, session.locale, out));
    };
    if let Some(assignment) = session.assignment(problem)? {
        let packages = Vec::from_iter(assignment.packages.into_iter().map(Ok));
        return session
            .console
            .print(|out| listing::problems(&packages, session.locale, out));
    }
    let package = session.open(problem)?;
    if let Some(why) = package
        .incomplete
        .as_ref()
        .filter(|_| package.location.is_of_source)
    {
        return Err(why.clone());
    }
    package
        .warnings
        .iter()
        .for_each(|warning| session.console.warn(warning));
    session
        .console
        .print(|out| listing::cases(&package, session.locale, out))
}

pub fn show(arguments: &ShowArguments, session: &Session) -> Result<()> {
    match arguments.format {
        StatementFormat::Human => show_text(&arguments.problem, session),
        StatementFormat::Html => show_page(&arguments.problem, session),
    }
}

fn show_page(problem: &Path, session: &Session) -> Result<()> {
    let locale = session.locale;
    let page = match session.assignment(problem)? {
        Some(assignment) => statement::booklet(assignment.title(), &assignment.packages, locale)?,
        None => statement::page(&[(locale, statement::of(&session.open(problem)?, locale)?)]),
    };
    session
        .console
        .print_raw(|out| out.write_all(page.as_bytes()))
}

fn show_text(problem: &Path, session: &Session) -> Result<()> {
    let text = match session.assignment(problem)? {
        Some(assignment) => {
            listing::statements_of(assignment.title(), &assignment.packages, session.locale)
        }
        None => listing::statement_of(&session.open(problem)?, session.locale)?,
    };
    session.console.print(|out| listing::statement(&text, out))
}
