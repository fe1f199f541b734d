//! `juiz stress`

use std::path::PathBuf;
use std::time::Duration;

use super::flags;
use super::output::emit;
use super::session::{Session, Status};
use crate::author::stress::{StressOutcome, StressSearch, stress};
use crate::base::model::{Package, Source, Verdict};
use crate::base::{Result, Text, quoted, say, shown};
use crate::report::{self, Format};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name, a folder or a zip. Alone, a source file is the solution, and its cases lie beside it
    problem: PathBuf,
    /// A source file, a folder of sources or an executable
    solution: Option<PathBuf>,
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
    debugging: flags::Debugging,
    #[command(flatten)]
    judging: flags::Judging,
    #[command(flatten)]
    output: flags::Output,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    arguments.output.check()?;
    let mut formats: Vec<_> = arguments
        .output
        .formats()?
        .into_iter()
        .map(|(_, format)| format)
        .collect();
    formats.push(arguments.output.format());
    if formats
        .iter()
        .any(|format| ![Format::Human, Format::Json].contains(format))
    {
        return Err(say::stress_formats());
    }
    let judge = session.judge(arguments.judging.options()?)?;
    let problem = judge.prepare_even_without_cases(arguments.package(session)?)?;
    arguments.output.check()?;
    if arguments.debugging.debug {
        let heading = Text::join([say::label_debug(), say::debug_terms()], ": ");
        session.console.status(&heading);
    }
    let outcome = stress(&judge, &problem, &arguments.search(session)?);
    session.console.clear();
    let (search, saved) = match outcome? {
        StressOutcome::Searched(search, saved) => (search, saved),
        StressOutcome::CompileError(why) => return Ok(session.fail(Verdict::Ce, why)),
    };

    emit(&arguments.output, session, |format, out| {
        report::stress::write(&search, format, session.locale, out)
    })?;
    saved?;
    Ok(if search.counterexample.is_some() {
        Status::Failed
    } else {
        Status::Passed
    })
}

impl Arguments {
    fn package(&self, session: &Session) -> Result<Package> {
        if let Some(solution) = &self.solution {
            session.open_for(&self.problem, solution)
        } else if super::submit::is_solution(&self.problem, session)? {
            session.open_beside(&self.problem)
        } else {
            Err(say::stress_needs_solution(quoted(&shown(&self.problem))))
        }
    }

    fn search(&self, session: &Session) -> Result<StressSearch> {
        let program = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(|path| session.source(path, None))
                .transpose()
        };
        let solution = self.solution.as_ref().unwrap_or(&self.problem);
        Ok(StressSearch {
            solution: session.source(solution, self.lang.as_deref())?,
            flavour: self.debugging.flavour(),
            generator: program(&self.generator)?.map(Source::with_its_scripts),
            reference: program(&self.reference)?,
            // The seed fits any generator's `int`, even with the count of inputs added.
            seed: self
                .seed
                .unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
            time: self.seconds,
            saves: self.save,
        })
    }
}
