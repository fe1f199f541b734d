//! `juiz generate`

use std::path::PathBuf;

use super::flags;
use super::session::{Session, Status};
use crate::author::generate::{Generation, generate, has_work};
use crate::base::model::Package;
use crate::base::{Result, Text, say, shown};
use crate::judge::{Judge, Options};

/// One fault in a generator fails every case of a range, so only the first failures are shown.
const MOST_SHOWN: usize = 10;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A name or a folder
    problem: PathBuf,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    #[command(flatten)]
    running: flags::Running,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    let packages = match session.assignment(&arguments.problem)? {
        Some(assignment) => Vec::from_iter(assignment.packages.into_iter().filter(has_work)),
        None => vec![session.open(&arguments.problem)?],
    };
    if packages.is_empty() {
        session.tell(&say::assignment_generates_nothing())?;
    }
    let judge = session.judge(Options {
        jobs: arguments.jobs.map(usize::from),
        ..arguments.running.options()?
    })?;
    let mut status = Status::Passed;
    for package in &packages {
        status = status.max(generate_one(&judge, package, session)?);
    }
    Ok(status)
}

fn generate_one(judge: &Judge, package: &Package, session: &Session) -> Result<Status> {
    let folder = package.store()?;
    let generation = generate(judge, package, folder);
    let console = session.console;
    console.clear();
    let generation = generation?;

    for warning in &package.warnings {
        console.warn(warning);
    }
    show_first(&generation.warnings, |text| console.warn(text));
    show_first(&generation.failures, |text| console.error(text));
    session.tell(&say::generated_in(shown(folder), counts(&generation)))?;
    if generation.failures.is_empty() {
        Ok(Status::Passed)
    } else {
        Ok(Status::CouldNotJudge)
    }
}

fn show_first(sentences: &[Text], show: impl Fn(&Text)) {
    sentences.iter().take(MOST_SHOWN).for_each(&show);
    if sentences.len() > MOST_SHOWN {
        show(&say::more_not_shown(sentences.len() - MOST_SHOWN));
    }
}

fn counts(generation: &Generation) -> Text {
    let Generation {
        written,
        answered,
        unchanged,
        removed,
        kept,
        ..
    } = *generation;
    let failed = generation.failures.len();
    let others = [
        (answered, say::count_answered(answered)),
        (unchanged, say::count_unchanged(unchanged)),
        (removed, say::count_removed(removed)),
        (kept, say::count_kept(kept)),
        (failed, say::count_failed(failed)),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    let others = others.map(|(_, words)| words);
    Text::join(
        [say::count_written(written)].into_iter().chain(others),
        ", ",
    )
}
