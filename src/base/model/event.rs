//! What happens while the judge works.

use std::path::PathBuf;

use crate::base::words::Text;

#[derive(Debug)]
pub enum Event<'a> {
    /// This many more cases lie ahead.
    Planned {
        cases: usize,
    },
    /// A case of a run has been judged or skipped.
    CaseDone {
        run: &'a str,
        case: &'a str,
    },
    /// A run ended before its cases, as when its solution does not compile.
    RunAbandoned {
        run: &'a str,
        cases: usize,
    },
    /// A build has ended, well or not.
    Built {
        /// The files that it read or looked for.
        files: &'a [PathBuf],
        /// The files and folders from which it may have taken more code, unlisted.
        libraries: &'a [PathBuf],
    },
    /// What somebody who is watching may like to know before the report.
    Progress(Text),
    Warning(Text),
    /// A part of the work cannot be done, and the rest goes on.
    Error(Text),
}
