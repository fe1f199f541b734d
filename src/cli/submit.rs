//! `juiz submit`

use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::flags;
use super::judging::report_on;
use super::session::{Session, Status};
use crate::base::model::{Body, Kind, Package, Report, Source};
use crate::base::{Result, archive, overwriting, quoted, say};
use crate::course::own_work::{self, OwnWork};
use crate::explain::explain;
use crate::judge::{Judge, Options, Submission};
use crate::package::{CasesFile, is_assignment};
use crate::run::sandbox::KeeperKind;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name, a folder or a zip. Alone, a source file is the solution, and its cases lie beside it
    problem: PathBuf,
    /// A source file, a folder of sources, an executable, or - for stdin [default: stdin]
    solution: Option<PathBuf>,
    /// Your own command, run in your folder and environment
    #[arg(last = true, conflicts_with_all = ["solution", "lang"])]
    command: Vec<OsString>,
    /// The solution's language, such as c, cpp, rust, python, java or javascript
    #[arg(long)]
    lang: Option<String>,
    #[command(flatten)]
    debugging: flags::Debugging,
    #[command(flatten)]
    verbosity: flags::Verbosity,
    #[command(flatten)]
    suite: flags::Suite,
}

/// Where the solution comes from.
enum Given<'a> {
    /// The only argument is the solution, and its problem is found from it.
    Alone(&'a Path),
    Path(&'a Path),
    /// A source that was read from stdin, or the user's own command.
    Ready(Source),
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    // Stdin is read before Ctrl-C is caught, so that Ctrl-C can end the reading.
    let given = arguments.given(session)?;
    let is_confined = arguments.command.is_empty() && !arguments.suite.judging.running.no_confine;
    let keeper = if is_confined {
        KeeperKind::Confined(Default::default())
    } else {
        KeeperKind::Unconfined
    };
    let options = Options {
        early_keeper: Some(keeper),
        verbose: arguments.verbosity.verbose,
        ..arguments.suite.options()?
    };
    report_on(&arguments.suite, options, session, |session, judge| {
        work(arguments, &given, session, judge)
    })
}

fn work(arguments: &Arguments, given: &Given, session: &Session, judge: &Judge) -> Result<Report> {
    let suite = &arguments.suite;
    if let Some(assignment) = session.assignment(&arguments.problem)? {
        let work = OwnWork {
            source: match given {
                Given::Alone(path) | Given::Path(path) => {
                    session.source(path, arguments.lang.as_deref())?
                }
                Given::Ready(source) => source.clone(),
            },
            flavour: arguments.debugging.flavour(),
            shard: suite.shard.as_ref(),
        };
        suite.output.check()?;
        return own_work::submit(judge, &session.scratch, assignment.packages, work);
    }
    let (package, source) = arguments.open(given, session)?;
    suite.output.check()?;
    let rerun = arguments.rerun(&source);
    let problems = [judge.prepare(package)?];
    let submissions = [Submission {
        flavour: arguments.debugging.flavour(),
        output_folder: PathBuf::new(),
        ..Submission::new(&problems[0], source)
    }];
    let mut report =
        judge.start_report(Kind::Submit, suite.shard.as_ref(), &problems, &submissions)?;
    let mut run = judge.judge_many(&submissions, explain).remove(0).judged()?;
    run.setup.rerun = Some(rerun);
    run.heed_added_cases();
    report.runs.push(run);
    Ok(report)
}

impl Arguments {
    fn given(&self, session: &Session) -> Result<Given<'_>> {
        if !self.command.is_empty() {
            let paths = self.command.iter().map(PathBuf::from);
            overwriting::protect(paths.filter(|path| path.is_file()));
            let body = Body::Command(self.command.clone());
            return Ok(Given::Ready(Source::new(command_line(&self.command), body)));
        }
        let stdin = Path::new("-");
        match self.solution.as_deref() {
            Some(path) if path != stdin => Ok(Given::Path(path)),
            None if is_solution(&self.problem, session)? => Ok(Given::Alone(&self.problem)),
            _ if self.suite.watch => Err(say::cannot_watch_stdin()),
            None if std::io::stdin().is_terminal() => {
                if session.assignment(&self.problem)?.is_none() {
                    session.open(&self.problem)?;
                }
                Err(say::no_solution(quoted(&self.problem.to_string_lossy())))
            }
            _ => session
                .source(stdin, self.lang.as_deref())
                .map(Given::Ready),
        }
    }

    fn open(&self, given: &Given, session: &Session) -> Result<(Package, Source)> {
        let language = self.lang.as_deref();
        match given {
            Given::Alone(path) => {
                let source = session.source(path, language)?;
                Ok((session.open_beside(path)?, source))
            }
            Given::Path(path) => {
                // The solution is watched even while the problem cannot be opened.
                let source = session.source(path, language);
                Ok((session.open_for(&self.problem, path)?, source?))
            }
            Given::Ready(source) => Ok((session.open(&self.problem)?, source.clone())),
        }
    }

    /// The words before and after `--case NAME` in the command that judges `source` again.
    fn rerun(&self, source: &Source) -> (String, String) {
        let named = [&self.problem].into_iter().chain(&self.solution);
        let mut before = format!("juiz submit {}", command_line(named));
        if let Some(language) = &self.lang {
            before += &format!(" --lang {}", quoted(language));
        }
        if self.debugging.debug {
            before += " --debug";
        }
        let after = match source.body {
            Body::Command(_) => format!(" -- {}", command_line(&self.command)),
            Body::Text(_) => " < SOURCE".into(),
            _ => String::new(),
        };
        (before + &self.suite.judging.words(), after)
    }
}

/// Whether a lone argument is the solution. One that looks like a source is, even if it is
/// missing, so that the error is about the file.
pub(super) fn is_solution(path: &Path, session: &Session) -> Result<bool> {
    if path.is_dir()
        || archive::is_zip(path)
        || CasesFile::at(path).is_some()
        || is_assignment(path)
    {
        return Ok(false);
    }
    if path.as_os_str().as_encoded_bytes().contains(&b'/') && path.is_file() {
        return Ok(true);
    }
    session.is_source(path)
}

fn command_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let words = words
        .into_iter()
        .map(|word| quoted(&word.as_ref().to_string_lossy()));
    words.collect::<Vec<_>>().join(" ")
}
