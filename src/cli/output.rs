//! Sending a report where the user asked, and the exit status that goes with it.

use std::io::{self, Write};

use super::flags::Output;
use super::session::{Session, Status};
use crate::base::files::{is_device, save};
use crate::base::model::{Kind, Report, Run, Verdict};
use crate::base::{Result, say, shown};
use crate::report::{self, Format};

pub fn deliver(report: &Report, output: &Output, session: &Session) -> Result<Status> {
    emit(output, session, |format, out| {
        report::write(report, format, session.locale, out)
    })?;
    Ok(status(report))
}

fn status(report: &Report) -> Status {
    let failed = |run: &Run| match report.command {
        Kind::Test | Kind::Submit => run.verdict.is_failure() || run.marking.is_some(),
        Kind::Verify => run.as_expected == Some(false),
        Kind::Grade => false,
    };
    if report.interrupted {
        Status::Interrupted
    } else if report.incomplete || report.runs.iter().any(|run| run.verdict == Verdict::Je) {
        Status::CouldNotJudge
    } else if report.runs.iter().any(failed)
        || !report.invalid.is_empty()
        || !report.verification.stale.is_empty()
        || report.verification.failed_tests() > 0
    {
        Status::Failed
    } else {
        Status::Passed
    }
}

/// Sends a report to stdout, or to its files with the human one on stdout. The report of work that
/// was interrupted replaces no earlier one.
pub fn emit(
    output: &Output,
    session: &Session,
    write: impl Fn(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let print_human = || session.console.print(|out| write(Format::Human, out));
    if output.files.is_empty() {
        return match output.format() {
            Format::Human => print_human(),
            format => session.console.print_raw(|out| write(format, out)),
        };
    }
    let write_plain = |format, out: &mut dyn Write| {
        if format != Format::Human {
            return write(format, out);
        }
        let mut styled = Vec::new();
        write(format, &mut styled)?;
        out.write_all(&anstream::adapter::strip_bytes(&styled).into_vec())
    };
    let mut saved = Ok(());
    for (file, format) in output.formats()? {
        let has_content = file
            .metadata()
            .is_ok_and(|old| old.is_file() && old.len() > 0);
        if session.cancel.is_set() && has_content && !is_device(file) {
            session.console.warn(&say::earlier_file_kept(shown(file)));
        } else {
            saved = saved.and(save(file, |out| write_plain(format, out)));
        }
    }
    // Whatever became of the files, the results are not lost.
    print_human().and(saved)
}
