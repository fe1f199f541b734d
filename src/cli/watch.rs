//! `--watch`: judging again when a file changes.

use std::collections::HashSet;
use std::thread::{scope, sleep};
use std::time::Duration;

use super::session::{Session, Status};
use super::watcher::{OwnOutput, Watcher};
use crate::base::model::Report;
use crate::base::{Result, cancel, say};

const BETWEEN_LOOKS: Duration = Duration::from_millis(60);
/// An editor's save is several steps, which are over after this long.
const DEBOUNCE: Duration = Duration::from_millis(50);

/// Calls `once` now and after every change, until Ctrl-C.
pub fn repeat(
    session: &Session,
    own: OwnOutput,
    once: impl Fn(&Session) -> Result<(Report, Status)>,
) -> Result<Status> {
    let (watcher, here) = (Watcher::new(own)?, std::env::current_dir()?);
    let mut failed = HashSet::new();
    let mut is_first = true;
    while !cancel::interrupted() {
        // The folder that this process is in may have been deleted, and made again.
        let _ = std::env::set_current_dir(&here);
        let mut round = Session::new(session.console, session.locale, session.modules);
        round.watcher = Some(&watcher);
        round.failed_before.clone_from(&failed);
        if !is_first {
            session.console.start_afresh();
        }
        watcher.start_run();
        scope(|scope| {
            let (cancel, watcher) = (&round.cancel, &watcher);
            scope.spawn(move || {
                while !cancel.is_set() && !watcher.has_seen_a_change() {
                    sleep(BETWEEN_LOOKS);
                }
                cancel.set();
            });
            let time = chrono::Local::now().format("%H:%M:%S");
            match once(&round) {
                _ if round.cancel.is_set() => return Ok(()),
                // After a compile error, the last failures are still the best guess.
                Ok((report, _)) => {
                    failed = failed_cases(report).unwrap_or(std::mem::take(&mut failed))
                }
                Err(why) if is_first => {
                    round.cancel.set();
                    return Err(why);
                }
                Err(why) => session.console.error(&why),
            }
            session.console.status(&say::watching(time));
            Ok(())
        })?;
        is_first = false;
        sleep(DEBOUNCE);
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
