//! `juiz stress`

use std::path::PathBuf;
use std::time::Duration;

use super::judging::emit;
use super::{Session, Status, flags};
use crate::judge::Hunt;
use crate::model::Verdict;
use crate::report::{self, Format};
use crate::words::{Result, say};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name, a folder or a zip
    problem: PathBuf,
    /// A source file, a folder of sources or an executable
    solution: PathBuf,
    /// Repeat an earlier search
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search; compiling and shrinking take their own time
    #[arg(long, value_name = "S", default_value = "10", value_parser = flags::seconds)]
    seconds: Duration,
    /// A program that prints an input for the seed that is its argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A solution that is known to be right
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Store the failing input as a case
    #[arg(long)]
    save: bool,
    /// The solution's language
    #[arg(long)]
    lang: Option<String>,
    #[command(flatten)]
    judging: flags::Judging,
    #[command(flatten)]
    output: flags::Output,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    arguments.output.check()?;
    if ![Format::Human, Format::Json].contains(&arguments.output.format()?) {
        return Err(say::stress_formats());
    }
    let judge = session.judge(arguments.judging.settings()?)?;
    let prepared = judge.prepare_tools(session.open(&arguments.problem)?)?;
    let package = &prepared.package;
    let store = arguments
        .save
        .then(|| super::add::store_of(package))
        .transpose()?;
    let program = |path: &Option<PathBuf>| {
        path.as_ref()
            .map(|path| session.source(path, None))
            .transpose()
    };
    let hunt = Hunt {
        solution: super::submit::source(&arguments.solution, arguments.lang.as_deref(), session)?,
        generator: program(&arguments.generator)?,
        reference: program(&arguments.reference)?,
        // Small enough for any generator's `int`, with the count of inputs added.
        seed: arguments
            .seed
            .unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
        time: arguments.seconds,
    };
    let searched = judge.stress(&prepared, &hunt);
    session.console.clear();
    let mut search = match searched? {
        Ok(search) => search,
        Err(compiler) => return super::run::fail(Verdict::Ce, compiler, session),
    };

    let saved = store
        .zip(search.counterexample.as_ref())
        .map(|(store, found)| {
            let answer = (!package.is_interactive()).then_some(found.expected.as_bytes());
            crate::cases::store(store, None, &package.cases, found.input.as_bytes(), answer)
        });
    search.saved = saved.clone().and_then(Result::ok);
    emit(&arguments.output, session, |format, out| {
        report::stress::write(&search, format, session.locale, out)
    })?;
    saved.transpose()?;
    Ok(if search.counterexample.is_some() {
        Status::Failed
    } else {
        Status::Passed
    })
}
