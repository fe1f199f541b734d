//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use crate::base::model::{
    CaseFilter, Comparison, ComparisonChanges, Limits, Mode, Shard, Size, Source, Tool,
};
use crate::base::{At, Result, overwriting, quoted, say, shown};
use crate::build::{Flavour, Policy};
use crate::judge::{Options, Reuse, UserFlags};
use crate::package::TESTLIB;
use crate::report::Format;

// How programs are run.
#[derive(Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct Running {
    /// CPU time for each case
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory for each case
    #[arg(long, value_name = "MIB", value_parser = size)]
    memory_limit: Option<Size>,
    /// Output for each case
    #[arg(long, value_name = "MIB", value_parser = size)]
    output_limit: Option<Size>,
    /// Let programs and their compilers read this file or folder
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// More flags for the compiler, such as "-I ../ac-library -std=c++26"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Let programs do whatever you can; the limits still hold
    #[arg(long)]
    pub no_confine: bool,
}

// How the user's own solution is built.
#[derive(Args)]
pub struct Debugging {
    /// Build with sanitizers and checks, define LOCAL, relax the limits and show stderr
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args)]
pub struct Verbosity {
    /// Show each case with its time, its output and stderr, or its whole dialogue
    #[arg(short, long)]
    pub verbose: bool,
}

// Whether `grade` and `verify` take the results that they stored before.
#[derive(Args)]
pub struct Storing {
    /// Run every case, even one that has a stored result
    #[arg(long)]
    fresh: bool,
}

// How cases are judged.
#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// How output is compared, in place of the problem's comparison or checker
    #[arg(long)]
    compare: Option<Mode>,
    /// A testlib checker, in place of the problem's comparison or checker
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "float_tolerance"])]
    checker: Option<PathBuf>,
    /// A testlib interactor, which talks with the solution
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "float_tolerance", "ignore_prompts"])]
    interactor: Option<PathBuf>,
    /// Forgive differences of letter case
    #[arg(long)]
    ignore_case: bool,
    /// Forgive differences of accents
    #[arg(long)]
    ignore_accents: bool,
    /// Leave out what a program has printed when it waits for input, such as "Digite a nota:"
    #[arg(long)]
    ignore_prompts: bool,
    /// Share each group's points among its cases
    #[arg(long)]
    partial_credit: bool,
    /// Compare tokens, and pass numbers whose absolute or relative difference is at most E
    #[arg(long, value_name = "E", value_parser = tolerance)]
    float_tolerance: Option<f64>,
    #[command(flatten)]
    pub running: Running,
}

// Which cases are judged, and where the report goes.
#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct Suite {
    /// Judge only the cases or groups that match, or with ./NAME just that case; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Do part K of N of the work, for `juiz merge` to join
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// Judge again whenever a source or a case changes
    #[arg(long)]
    pub watch: bool,
    /// Keep the whole stdout and stderr of each failing case in this folder
    #[arg(long, value_name = "FOLDER")]
    pub save_output: Option<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// The report's format [default: human, or by the extension of --output]
    #[arg(long)]
    format: Option<Format>,
    /// Write the report to a file, and the human one to the terminal; may be repeated
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

impl Running {
    pub fn options(&self) -> Result<Options> {
        let allow_read = self
            .allow_read
            .iter()
            .map(|path| path.canonicalize().at(path))
            .collect::<Result<_>>()?;
        let policy = Policy {
            unconfined: self.no_confine,
            allow_read,
        };
        let mut flags = Vec::new();
        for given in &self.flags {
            flags.extend(
                shlex::split(given)
                    .ok_or_else(say::unclosed_quote)
                    .at("--flags".as_ref())?,
            );
        }
        Ok(Options {
            flags: UserFlags::new(flags),
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
            policy,
            ..Options::default()
        })
    }
}

impl Debugging {
    pub fn flavour(&self) -> Flavour {
        if self.debug {
            Flavour::Debug
        } else {
            Flavour::Faster
        }
    }
}

impl Storing {
    pub fn reuse(&self) -> Reuse {
        if self.fresh {
            Reuse::Fresh
        } else {
            Reuse::Stored
        }
    }
}

fn testlib_tool(path: &Path) -> Result<Tool> {
    path.metadata().at(path)?;
    Ok(Tool {
        source: Source::at(path).with_its_scripts(),
        protocol: TESTLIB,
    })
}

impl Judging {
    pub fn options(&self) -> Result<Options> {
        if self.float_tolerance.is_some()
            && self
                .compare
                .is_some_and(|mode| matches!(mode, Mode::Exact | Mode::Lines))
        {
            return Err(say::tolerance_needs_tokens());
        }
        Ok(Options {
            jobs: self.jobs.map(Into::into),
            comparison: ComparisonChanges {
                mode: self.compare,
                ignore_case: self.ignore_case,
                ignore_accents: self.ignore_accents,
                tolerance: self.float_tolerance,
            },
            checker: self.checker.as_deref().map(testlib_tool).transpose()?,
            interactor: self.interactor.as_deref().map(testlib_tool).transpose()?,
            ignore_prompts: self.ignore_prompts,
            partial_credit: self.partial_credit,
            ..self.running.options()?
        })
    }

    /// The flags that bear on a verdict, as they are typed. Each has a space before it.
    pub fn words(&self) -> String {
        let Self { running, .. } = self;
        let mib = |size: Size| size.0 as f64 / Size::mib(1).0 as f64;
        let flags = [
            running
                .time_limit
                .map(|time| format!("time-limit {}", time.as_secs_f64())),
            running
                .memory_limit
                .map(|size| format!("memory-limit {}", mib(size))),
            running
                .output_limit
                .map(|size| format!("output-limit {}", mib(size))),
            self.compare
                .map(|mode| format!("compare {mode:?}").to_lowercase()),
            self.checker
                .as_ref()
                .map(|path| format!("checker {}", quoted(&path.to_string_lossy()))),
            self.interactor
                .as_ref()
                .map(|path| format!("interactor {}", quoted(&path.to_string_lossy()))),
            self.ignore_case.then(|| "ignore-case".into()),
            self.ignore_accents.then(|| "ignore-accents".into()),
            self.ignore_prompts.then(|| "ignore-prompts".into()),
            self.partial_credit.then(|| "partial-credit".into()),
            self.float_tolerance
                .map(|tolerance| format!("float-tolerance {tolerance:e}")),
            running.no_confine.then(|| "no-confine".into()),
        ];
        let allowed = running
            .allow_read
            .iter()
            .map(|path| format!("allow-read {}", quoted(&path.to_string_lossy())));
        let for_compiler = running
            .flags
            .iter()
            .map(|words| format!("flags {}", quoted(words)));
        flags
            .into_iter()
            .flatten()
            .chain(allowed)
            .chain(for_compiler)
            .map(|flag| format!(" --{flag}"))
            .collect()
    }
}

impl Suite {
    pub fn options(&self) -> Result<Options> {
        let filter = (!self.cases.is_empty())
            .then(|| CaseFilter::new(&self.cases))
            .transpose()?;
        Ok(Options {
            filter,
            shard: self.shard.clone(),
            fail_fast: self.fail_fast,
            save_output: self.save_output.clone(),
            ..self.judging.options()?
        })
    }
}

impl Output {
    /// The format for stdout where there is no file.
    pub fn format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    /// Each file with its format. Among several files, `--format` is for those whose names tell none.
    pub fn formats(&self) -> Result<Vec<(&Path, Format)>> {
        let mut formats = Vec::new();
        for file in &self.files {
            let format = match self.files.len() {
                1 => self.format.or(Format::of_path(file)),
                _ => Format::of_path(file).or(self.format),
            };
            formats.push((
                file.as_path(),
                format.ok_or_else(|| say::which_format(shown(file)))?,
            ));
        }
        Ok(formats)
    }

    /// Finds out now, rather than after an evening's marking, that a report has nowhere to go.
    pub fn check(&self) -> Result<()> {
        if let Some(folder) = self.files.iter().find(|file| file.is_dir()) {
            return Err(say::is_a_folder()).at(folder);
        }
        overwriting::check_all(&self.files)?;
        self.formats().map(drop)
    }
}

/// A number, with a decimal point or comma.
pub fn number(word: &str) -> Result<f64> {
    word.replace(',', ".")
        .parse()
        .map_err(|_| say::not_a_number(word))
}

pub fn seconds(word: &str) -> Result<Duration> {
    Limits::time(number(word)?)
}

fn size(word: &str) -> Result<Size> {
    Size::limit(word.parse().map_err(|_| say::bad_size(word))?)
}

fn tolerance(word: &str) -> Result<f64> {
    Comparison::tolerance(number(word)?)
}

fn shard(word: &str) -> Result<Shard> {
    let numbers = word
        .split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let (index, count) = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or_else(say::bad_shard)?;
    Ok(Shard {
        index,
        count,
        work: String::new(),
    })
}
