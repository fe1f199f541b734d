//! What `test`, `submit`, `verify` and `grade` share: from entries to a report and an exit status.

use std::io::{self, Write};
use std::path::Path;

use super::flags::{Output, Suite, globs};
use super::{Session, Status, watch};
use crate::judge::fingerprint;
use crate::judge::{Entry, Judge, Prepared};
use crate::model::{Kind, Report, Shard, Verdict};
use crate::report::{self, Format};
use crate::support::files::Draft;
use crate::words::{At, Result, say};

/// A report, and whether anything beside it could not be judged.
pub struct Work {
    pub report: Report,
    pub incomplete: bool,
}

impl From<Report> for Work {
    fn from(report: Report) -> Self {
        Self {
            report,
            incomplete: false,
        }
    }
}

/// Judges and reports, once or whenever a file changes. `work` is handed a judge that is dropped
/// only after the report is out, since it may still be filling the cache.
pub fn report_on(
    suite: &Suite,
    session: &Session,
    work: impl Fn(&Session, &mut Judge) -> Result<Work>,
) -> Result<Status> {
    suite.output.check()?;
    let once = |session: &Session| {
        let mut judge = session.judge(suite.settings()?)?;
        let work = work(session, &mut judge);
        session.console.clear();
        let Work {
            mut report,
            incomplete,
        } = work?;
        report.interrupted = session.cancel.is_set();
        // A run that a change cut short is about to be replaced.
        let superseded = report.interrupted && !crate::support::cancel::interrupted();
        let status = if superseded {
            Status::Interrupted
        } else {
            deliver(&report, &suite.output, session)?
        };
        Ok((
            report,
            if incomplete {
                status.max(Status::CouldNotJudge)
            } else {
                status
            },
        ))
    };
    if suite.watch {
        watch::repeat(session, suite.output.file.as_deref(), once)
    } else {
        once(session).map(|(_, status)| status)
    }
}

/// An empty report for judging `entries`. Fails if a `--case` matches nothing.
pub fn begin(
    kind: Kind,
    suite: &Suite,
    problems: &[Prepared],
    entries: &[Entry],
) -> Result<Report> {
    let cases = || problems.iter().flat_map(|prepared| &prepared.package.cases);
    for pattern in &suite.cases {
        let glob = globs(std::slice::from_ref(pattern))?;
        if let Some(example) = cases()
            .next()
            .filter(|_| !cases().any(|case| case.matches(&glob)))
        {
            return Err(say::no_case_matches(pattern, &example.name));
        }
    }
    let work = || {
        let problems = problems.iter().map(|Prepared { package, .. }| {
            format!(
                "{} {} {:?} {:?}",
                package.name,
                fingerprint::cases(package, true),
                package.comparison,
                package.scoring
            )
        });
        let solutions = entries.iter().map(|entry| {
            format!(
                "{:?} {}",
                entry.marking.as_ref().map(|m| &m.student),
                fingerprint::source(&entry.source)
            )
        });
        let terms = format!("{kind:?} {:?} {}", suite.cases, suite.judging.words());
        blake3::hash(
            problems
                .chain(solutions)
                .fold(terms, |all, part| all + &part)
                .as_bytes(),
        )
        .to_string()
    };
    Ok(Report {
        shard: suite.shard.clone().map(|shard| Shard {
            work: work(),
            ..shard
        }),
        ..Report::new(kind)
    })
}

pub fn deliver(report: &Report, output: &Output, session: &Session) -> Result<Status> {
    emit(output, session, |format, out| {
        report::write(report, format, session.locale, out)
    })?;
    let failed = |run: &crate::model::Run| match report.command {
        Kind::Test | Kind::Submit => run.verdict.is_failure(),
        Kind::Verify => run.as_expected == Some(false),
        Kind::Grade => false,
    };
    Ok(if report.interrupted {
        Status::Interrupted
    } else if report.runs.iter().any(|run| run.verdict == Verdict::Je) {
        Status::CouldNotJudge
    } else if report.runs.iter().any(failed) || !report.invalid.is_empty() {
        Status::Failed
    } else {
        Status::Passed
    })
}

/// Sends a report to stdout, or to its file with the human one on stdout.
pub fn emit(
    output: &Output,
    session: &Session,
    write: impl Fn(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let format = output.format()?;
    let human = || session.console.print(|out| write(Format::Human, out));
    match &output.file {
        Some(file) => {
            let saved = save(file, |out| match format {
                Format::Human => {
                    let mut styled = Vec::new();
                    write(format, &mut styled)?;
                    out.write_all(&anstream::adapter::strip_bytes(&styled).into_vec())
                }
                _ => write(format, out),
            });
            // Whatever became of the file, the results are not lost.
            human().and(saved)
        }
        None if format == Format::Human => human(),
        None => session.console.print_raw(|out| write(format, out)),
    }
}

fn save(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A device or a pipe is written to, never replaced.
    if path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
    {
        let mut stream =
            io::BufWriter::new(std::fs::File::options().append(true).open(path).at(path)?);
        return fill(&mut stream).and_then(|()| stream.flush()).at(path);
    }
    Draft::write(
        &path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        fill,
    )?
    .replace()
}
