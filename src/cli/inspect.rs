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
    let package = session.open(problem)?;
    let text = listing::statement_of(&package, session.locale)?;
    session.console.print(|out| listing::statement(&text, out))
}
