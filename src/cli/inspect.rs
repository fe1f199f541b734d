//! `juiz list` and `juiz show`

use std::path::Path;

use super::session::Session;
use crate::base::Result;
use crate::report::listing;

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
    package
        .warnings
        .iter()
        .for_each(|warning| session.console.warn(warning));
    session
        .console
        .print(|out| listing::cases(&package, session.locale, out))
}

pub fn show(problem: &Path, session: &Session) -> Result<()> {
    let text = match session.assignment(problem)? {
        Some(assignment) => {
            listing::statements_of(assignment.title(), &assignment.packages, session.locale)
        }
        None => listing::statement_of(&session.open(problem)?, session.locale)?,
    };
    session.console.print(|out| listing::statement(&text, out))
}
