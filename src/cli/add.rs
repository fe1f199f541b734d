//! `juiz add`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::flags;
use super::session::{Session, Status};
use super::solve::read_input;
use crate::author::add::{INPUT_LIMIT, NewCase, add, answer_missing};
use crate::base::model::Package;
use crate::base::{At, Result, decode, say, shown};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name, a folder, or a source file that stands for its problem
    problem: PathBuf,
    /// The input file [default: stdin]
    input: Option<PathBuf>,
    /// The case's path under the problem's cases [default: the next number, in custom/ or a source's A-custom/]
    #[arg(long)]
    name: Option<String>,
    /// The answer file, or - to type it [default: what the reference solution prints, or else typed]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Write the answer of every input that has none
    #[arg(long, conflicts_with_all = ["input", "name", "answer"])]
    missing: bool,
    #[command(flatten)]
    running: flags::Running,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnswerSource<'a> {
    File(&'a Path),
    Stdin,
    /// Its reference solution gives the answer, or it is interactive and needs none.
    Problem,
}

impl Arguments {
    fn answer_source(&self, package: &Package) -> AnswerSource<'_> {
        let needs_answer = package.reference().is_none() && !package.is_interactive();
        match self.answer.as_deref() {
            Some(path) if path == Path::new("-") => AnswerSource::Stdin,
            Some(path) => AnswerSource::File(path),
            None if needs_answer && io::stdin().is_terminal() => AnswerSource::Stdin,
            None => AnswerSource::Problem,
        }
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let package = session.open(&arguments.problem)?;
    package.store()?;
    if arguments.missing {
        let judge = session.judge(arguments.running.options()?)?;
        return tell_of_answers(&answer_missing(&judge, &package)?, session);
    }
    let file = arguments
        .input
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let answer_source = arguments.answer_source(&package);
    if file.is_none() && io::stdin().is_terminal() {
        session.console.status(&say::type_input());
    } else if file.is_none() && answer_source == AnswerSource::Stdin {
        return Err(say::stdin_for_both());
    }
    let input = file.map_or_else(|| read_input(package.tools.input_expert), read)?;
    // The answer is read before Ctrl-C is caught, so that Ctrl-C can end the typing.
    let answer = match answer_source {
        AnswerSource::File(path) => Some(read(path)?),
        AnswerSource::Stdin => read_answer(session, &package)?,
        AnswerSource::Problem => None,
    };

    let judge = session.judge(arguments.running.options()?)?;
    let case = NewCase {
        name: arguments.name.as_deref(),
        input: &input,
        origin: file.unwrap_or("stdin".as_ref()),
        answer,
    };
    let path = add(&judge, &package, case)?;
    session.tell(&say::case_stored(shown(&path)))?;
    Ok(Status::Passed)
}

/// A source's own case may go without one.
fn read_answer(session: &Session, package: &Package) -> Result<Option<Vec<u8>>> {
    if !io::stdin().is_terminal() {
        return read_input(None).map(Some);
    }
    session.console.status(&say::type_answer());
    match read_input(None)? {
        typed if !typed.is_empty() => Ok(Some(typed)),
        _ if package.location.is_of_source => Ok(None),
        _ => Err(say::no_answer_typed()),
    }
}

/// A file that the user names, which may be a pipe.
fn read(path: &Path) -> Result<Vec<u8>> {
    decode::read_within(std::fs::File::open(path).at(path)?, INPUT_LIMIT).at(path)
}

fn tell_of_answers(answers: &[Result<PathBuf>], session: &Session) -> Result<Status> {
    if answers.is_empty() {
        session.tell(&say::nothing_missing())?;
    }
    let mut status = Status::Passed;
    for answer in answers {
        match answer {
            Ok(path) => session.tell(&say::answer_written(shown(path)))?,
            Err(why) => {
                session.console.error(why);
                status = Status::CouldNotJudge;
            }
        }
    }
    Ok(status)
}
