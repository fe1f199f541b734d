//! What `test`, `submit`, `verify` and `grade` share: a judge in, a report and an exit status out.

use std::path::PathBuf;

use super::flags::Suite;
use super::output::deliver;
use super::session::{Session, Status};
use super::watch;
use super::watcher::OwnOutput;
use crate::base::model::Report;
use crate::base::{At, Result, cancel};
use crate::judge::{Judge, Options};

/// Judges and reports, once or whenever a file changes. `work` is handed a judge that is dropped
/// only after the report is out, since it may still be filling the cache.
pub fn report_on(
    suite: &Suite,
    options: Options,
    session: &Session,
    work: impl Fn(&Session, &Judge) -> Result<Report>,
) -> Result<Status> {
    suite.output.check()?;
    let own = OwnOutput {
        reports: suite.output.files.clone(),
        saved_output: make_output_folder(suite)?,
    };
    let once = |session: &Session| {
        let judge = session.judge(options.clone())?;
        let report = work(session, &judge);
        session.console.clear();
        let mut report = report?;
        report.interrupted = session.cancel.is_set();
        // A run that a change cut short is about to be replaced, so it is not reported.
        if report.interrupted && !cancel::interrupted() {
            return Ok((report, Status::Interrupted));
        }
        let status = deliver(&report, &suite.output, session)?;
        Ok((report, status))
    };
    if suite.watch {
        watch::repeat(session, own, once)
    } else {
        once(session).map(|(_, status)| status)
    }
}

/// Makes the folder that `--save-output` names, and returns its real path.
fn make_output_folder(suite: &Suite) -> Result<Option<PathBuf>> {
    let Some(folder) = &suite.save_output else {
        return Ok(None);
    };
    std::fs::create_dir_all(folder).at(folder)?;
    folder.canonicalize().map(Some).at(folder)
}
