//! `juiz submit`

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::judging::{Work, begin, report_on};
use super::{Session, Status, flags};
use crate::judge::{Entry, Judge};
use crate::language::SOURCE_LIMIT;
use crate::model::{Body, Kind, Source, Verdict};
use crate::support::files::extension_of;
use crate::words::{At, Result, Text, quoted, say};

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
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let Arguments {
        problem,
        solution,
        command,
        suite,
        ..
    } = arguments;
    let lone = solution.is_none() && command.is_empty() && is_solution(problem)?;
    let path = if lone {
        Some(problem.as_path())
    } else {
        solution.as_deref().filter(|path| *path != Path::new("-"))
    };
    let piped = path.is_none() && command.is_empty();
    if piped && suite.watch {
        return Err(say::cannot_watch_stdin());
    }
    if piped && solution.is_none() && std::io::stdin().is_terminal() {
        session.open(problem)?;
        return Err(say::no_solution(quoted(&problem.to_string_lossy())));
    }
    // Stdin is read before Ctrl-C is caught, so that Ctrl-C can end the reading.
    let language = arguments.lang.as_deref();
    let piped = piped
        .then(|| source("-".as_ref(), language, session))
        .transpose()?;
    report_on(suite, session, |session, judge| {
        let own_command = || Source::new(command_line(command), Body::Command(command.clone()));
        let source = path.map_or_else(
            || Ok(piped.clone().unwrap_or_else(own_command)),
            |path| session.source(path, language),
        );
        work(arguments, lone, source, session, judge)
    })
}

/// The solution at `path`, or on stdin for `-`.
pub fn source(path: &Path, language: Option<&str>, session: &Session) -> Result<Source> {
    if path != Path::new("-") {
        return session.source(path, language);
    }
    let text =
        crate::support::decode::read_within(std::io::stdin(), SOURCE_LIMIT).at("stdin".as_ref())?;
    Ok(Source {
        language: language.map(Into::into),
        ..Source::new("stdin", Body::Text(text))
    })
}

/// Whether a lone argument is the solution. One that looks like a source is, even if it is
/// missing, so that the error is about the file.
fn is_solution(path: &Path) -> Result<bool> {
    let has_slash = path.as_os_str().as_encoded_bytes().contains(&b'/');
    let is_zip = ["zip", "kpp"].contains(&extension_of(path).as_str());
    let is_source = || {
        Ok::<_, Text>(
            crate::language::Languages::load()?
                .by_extension(path)
                .is_some(),
        )
    };
    Ok(!is_zip
        && !path.is_dir()
        && ((has_slash && path.is_file()) || (path.extension().is_some() && is_source()?)))
}

fn command_line(words: &[OsString]) -> String {
    words
        .iter()
        .map(|word| quoted(&word.to_string_lossy()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn work(
    arguments: &Arguments,
    lone: bool,
    source: Result<Source>,
    session: &Session,
    judge: &Judge,
) -> Result<Work> {
    let Arguments {
        problem,
        solution,
        command,
        lang,
        suite,
    } = arguments;
    judge.warm_up(command.is_empty());
    let package = match lone {
        true => source
            .clone()
            .and_then(|_| session.workspace()?.beside(problem, &session.scratch))
            .map(|package| session.follow(package))?,
        false => session.open(problem)?,
    };
    let source = source?;
    let prepared = [judge.prepare(package)?];

    let named: Vec<_> = [problem]
        .into_iter()
        .chain(solution)
        .map(OsString::from)
        .collect();
    let language = lang
        .as_ref()
        .map_or(String::new(), |name| format!(" --lang {}", quoted(name)));
    let before = format!(
        "juiz submit {}{language}{}",
        command_line(&named),
        suite.judging.words()
    );
    let after = match source.body {
        Body::Command(_) => format!(" -- {}", command_line(command)),
        Body::Text(_) => " < SOURCE".into(),
        _ => String::new(),
    };
    let entries = [Entry {
        rerun: Some((before, after)),
        ..Entry::new(&prepared[0], source)
    }];
    let mut report = begin(Kind::Submit, suite, &prepared, &entries)?;
    report.runs = judge
        .judge(&entries)
        .into_iter()
        .map(|judged| judged.run)
        .collect();
    match &report.runs[0] {
        run if run.verdict == Verdict::Je && run.cases.is_empty() => {
            Err(run.message.0.clone().unwrap_or_default())
        }
        _ => Ok(report.into()),
    }
}
