//! The command line: each command resolves its arguments and calls the library.

mod add;
mod flags;
mod grade;
mod help;
mod inspect;
mod judging;
mod run;
mod session;
mod solve;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::Console;
use crate::sandbox::keeper;
use crate::words::{Locale, Result, say, shown};
use session::Session;

#[derive(Parser)]
#[command(name = "juiz", version, about, after_help = help::JUIZ, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The language of reports and statements [default: from LC_ALL, LC_MESSAGES or LANG]
    #[arg(long, global = true, display_order = 900)]
    locale: Option<Locale>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the case suite on each problem's reference solution
    #[command(after_help = help::TEST)]
    Test(test::Arguments),
    /// Compile a solution, run it on every case and give a verdict
    #[command(after_help = help::SUBMIT)]
    Submit(submit::Arguments),
    /// Be the solution: read stdin, write the answer to stdout
    #[command(after_help = help::SOLVE)]
    Solve { problem: PathBuf },
    /// Compile a solution and run it once on this stdin and stdout
    #[command(after_help = help::RUN)]
    Run(run::Arguments),
    /// Store a case
    #[command(after_help = help::ADD)]
    Add(add::Arguments),
    /// List the problems, or one problem's cases
    List { problem: Option<PathBuf> },
    /// Print a problem's statement
    Show { problem: PathBuf },
    /// Start a problem folder
    New { name: String },
    /// Check a problem's inputs and example solutions
    #[command(after_help = help::VERIFY)]
    Verify(verify::Arguments),
    /// Search for an input that a solution fails, and shrink it
    #[command(after_help = help::STRESS)]
    Stress(stress::Arguments),
    /// Mark a class, from a folder or a zip
    #[command(after_help = help::GRADE)]
    Grade(grade::Arguments),
    /// Join the JSON reports of shards
    #[command(after_help = help::MERGE)]
    Merge {
        #[arg(required = true, value_name = "REPORT.json")]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        output: flags::Output,
    },
    /// Receive problems from the Competitive Companion browser extension
    Listen {
        /// The port on this machine that the extension posts to
        #[arg(long, default_value_t = 10043, value_name = "N")]
        port: u16,
    },
    /// Play tic-tac-toe against the computer
    Play {
        /// Repeat the computer's draws
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Print a completion script for a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = help::MAN)]
    Man,
}

/// How a command ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

/// Runs the `juiz` command on this process's arguments.
pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| word == keeper::COMMAND) {
        keeper::serve(&words[2..]);
        return ExitCode::SUCCESS;
    }
    crate::os::survive_file_limit();
    let arguments = Arguments::parse_from(words);
    let locale = arguments.locale.unwrap_or_else(Locale::from_environment);
    let console = Console::new(locale);
    let status =
        dispatch(arguments.command, &Session::new(&console, locale)).unwrap_or_else(|error| {
            if !crate::support::cancel::interrupted() {
                console.error(&error);
            }
            Status::CouldNotJudge
        });
    ExitCode::from(if crate::support::cancel::interrupted() {
        Status::Interrupted
    } else {
        status
    } as u8)
}

fn dispatch(command: Command, session: &Session) -> Result<Status> {
    let Session {
        console, locale, ..
    } = *session;
    match command {
        Command::Test(arguments) => return test::run(&arguments, session),
        Command::Submit(arguments) => return submit::run(&arguments, session),
        Command::Run(arguments) => return run::run(&arguments, session),
        Command::Add(arguments) => return add::run(&arguments, session),
        Command::Verify(arguments) => return verify::run(&arguments, session),
        Command::Stress(arguments) => return stress::run(&arguments, session),
        Command::Grade(arguments) => return grade::run(&arguments, session),
        Command::Merge { reports, output } => {
            output.check()?;
            return judging::deliver(&crate::judge::merge::merge(&reports)?, &output, session);
        }
        Command::Solve { problem } => solve::solve(&problem, session)?,
        Command::Play { seed } => solve::play(seed, locale)?,
        Command::List { problem } => inspect::list(problem.as_deref(), session)?,
        Command::Show { problem } => inspect::show(&problem, session)?,
        Command::New { name } => {
            let written = crate::package::scaffold(session.workspace()?, &name)?;
            let lines: String = written.iter().map(|path| shown(path) + "\n").collect();
            session.tell(&crate::Text::join(
                [crate::Text::verbatim(lines), say::problem_started(&name)],
                "",
            ))?;
        }
        Command::Listen { port } => {
            let console = Console::new(locale);
            crate::listen::serve(port, &session.workspace()?.root, move |news| match news {
                Ok(news) => console.status(&news),
                Err(refusal) => console.warn(&refusal),
            })?;
        }
        Command::Completions { shell } => {
            // Into memory first, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "juiz", &mut script);
            console.print_raw(|out| out.write_all(&script))?;
        }
        Command::Man => console.print_raw(|out| help::manual(Arguments::command(), out))?,
    }
    Ok(Status::Passed)
}
