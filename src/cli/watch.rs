//! `--watch`: judging again when a file changes.

use std::collections::HashSet;
use std::sync::mpsc;
use std::time::Duration;

use super::session::{Session, Status};
use super::watcher::{OwnOutput, Watcher};
use crate::base::model::Report;
use crate::base::{Result, cancel, say};

/// An editor's save is several events, which are over once it has been quiet for this long.
const DEBOUNCE: Duration = Duration::from_millis(80);

/// Calls `once` now and after every change, until Ctrl-C.
pub fn repeat(
    session: &Session,
    own: OwnOutput,
    once: impl Fn(&Session) -> Result<(Report, Status)>,
) -> Result<Status> {
    let (sender, changes) = mpsc::channel();
    let watcher = Watcher::new(sender, own)?;
    let mut failed = HashSet::new();
    let mut is_first = true;
    while !cancel::interrupted() {
        let mut round = Session::new(session.console, session.locale, session.modules);
        round.watcher = Some(&watcher);
        round.failed_before.clone_from(&failed);
        watcher.cancel_on_change(round.cancel.clone());
        match once(&round) {
            _ if round.cancel.is_set() => {}
            // After a compile error, the last failures are still the best guess.
            Ok((report, _)) => failed = failed_cases(report).unwrap_or(failed),
            Err(why) if is_first => return Err(why),
            Err(why) => session.console.error(&why),
        }
        is_first = false;
        if !round.cancel.is_set() {
            session.console.status(&say::watching());
        }
        while !round.cancel.is_set() {
            let _ = changes.recv_timeout(DEBOUNCE);
        }
        while changes.recv_timeout(DEBOUNCE).is_ok() && !cancel::interrupted() {}
    }
    Ok(Status::Interrupted)
}

/// The names of the cases that failed, if any did.
fn failed_cases(report: Report) -> Option<HashSet<String>> {
    let cases = report.runs.into_iter().flat_map(|run| run.cases);
    let failed = cases.filter(|case| case.verdict.is_failure());
    let names: HashSet<_> = failed.map(|case| case.name).collect();
    (!names.is_empty()).then_some(names)
}
