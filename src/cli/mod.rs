//! The command line: each command resolves its arguments and calls the library.

mod add;
mod export;
mod flags;
mod generate;
mod grade;
mod help;
mod inspect;
mod judging;
mod marks;
mod merge;
mod output;
mod portuguese;
mod run;
mod serve;
mod session;
mod solve;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;
mod watcher;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::model::Problem;
use crate::base::{Locale, Result, Text, cancel, say, shown};
use crate::package::{Modules, ProblemKind, scaffold};
use crate::report::Console;
use session::{Session, Status};

#[derive(Parser)]
#[command(name = "juiz", version, about, after_help = help::JUIZ, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The language of the help, reports and statements [default: from LC_ALL, LC_MESSAGES or LANG]
    #[arg(long, global = true, display_order = 900)]
    locale: Option<Locale>,
}

// Only the command that was typed has its flags built. A doc comment on a struct of flags would then
// replace the command's own, so those structs have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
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
    Show(inspect::ShowArguments),
    /// Start a problem folder
    New {
        name: String,
        /// The kind of problem to start from
        #[arg(long, value_enum, default_value_t)]
        kind: ProblemKind,
    },
    /// Write the cases that a problem's generators make
    #[command(after_help = help::GENERATE)]
    Generate(generate::Arguments),
    /// Check a problem's inputs and example solutions
    #[command(after_help = help::VERIFY)]
    Verify(verify::Arguments),
    /// Write a problem as a package for another judge, or as a kit for students
    #[command(after_help = help::EXPORT)]
    Export(export::Arguments),
    /// Search for an input that a solution fails, and shrink it
    #[command(after_help = help::STRESS)]
    Stress(stress::Arguments),
    /// Mark a class, from a folder or a zip
    #[command(after_help = help::GRADE)]
    Grade(grade::Arguments),
    /// Judge a class on a web page
    #[command(after_help = help::SERVE)]
    Serve(serve::Arguments),
    /// Join the JSON reports of shards
    #[command(after_help = help::MERGE)]
    Merge(merge::Arguments),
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

/// Runs the `juiz` command on this process's arguments.
pub fn main() -> ExitCode {
    main_with(&[])
}

/// Runs the `juiz` command with more problems beside the built-in ones. Each has its cases in the
/// workspace's `cases/<name>/`, and may have statements and solutions in `problems/<name>/`.
pub fn main_with(problems: &[&'static dyn Problem]) -> ExitCode {
    crate::run::os::survive_file_limit();
    let words: Vec<_> = std::env::args_os().collect();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => return answer_without_running(&error, &words),
    };
    let locale = arguments.locale.unwrap_or_else(Locale::from_environment);
    let console = Console::new(locale);
    let modules = Modules::with(problems);
    let status = match dispatch(arguments.command, &Session::new(&console, locale, &modules)) {
        _ if cancel::interrupted() => Status::Interrupted,
        Ok(status) => status,
        Err(error) => {
            console.error(&error);
            Status::CouldNotJudge
        }
    };
    ExitCode::from(status as u8)
}

/// Prints the help, the version or a usage error.
fn answer_without_running(error: &clap::Error, words: &[OsString]) -> ExitCode {
    if portuguese::locale_among(words) == Locale::En {
        error.exit();
    }
    let reply = portuguese::reply(Arguments::command(), words, error);
    // The reader may have closed the pipe, and there is nobody else to tell.
    let _ = if error.use_stderr() {
        io::stderr().write_all(reply.as_bytes())
    } else {
        io::stdout().write_all(reply.as_bytes())
    };
    ExitCode::from(error.exit_code() as u8)
}

fn dispatch(command: Command, session: &Session) -> Result<Status> {
    let passed = |()| Status::Passed;
    match command {
        Command::Test(arguments) => test::run(&arguments, session),
        Command::Submit(arguments) => submit::run(&arguments, session),
        Command::Run(arguments) => run::run(&arguments, session),
        Command::Add(arguments) => add::run(&arguments, session),
        Command::Generate(arguments) => generate::run(&arguments, session),
        Command::Verify(arguments) => verify::run(&arguments, session),
        Command::Export(arguments) => export::run(&arguments, session),
        Command::Stress(arguments) => stress::run(&arguments, session),
        Command::Grade(arguments) => grade::run(&arguments, session),
        Command::Merge(arguments) => merge::run(&arguments, session),
        Command::Serve(arguments) => serve::run(&arguments, session).map(passed),
        Command::Solve { problem } => solve::solve(&problem, session).map(passed),
        Command::Play { seed } => solve::play(seed, session.locale).map(passed),
        Command::List { problem } => inspect::list(problem.as_deref(), session).map(passed),
        Command::Show(arguments) => inspect::show(&arguments, session).map(passed),
        Command::New { name, kind } => new(&name, kind, session).map(passed),
        Command::Listen { port } => listen(port, session).map(passed),
        Command::Completions { shell } => completions(shell, session).map(passed),
        Command::Man => {
            let page = |out: &mut dyn Write| help::manual(Arguments::command(), out);
            session.console.print_raw(page).map(passed)
        }
    }
}

fn new(name: &str, kind: ProblemKind, session: &Session) -> Result<()> {
    let written = scaffold(session.workspace()?, name, kind, session.locale)?;
    let paths = written.iter().map(|path| Text::verbatim(shown(path)));
    session.tell(&Text::join(paths.chain([say::problem_started(name)]), "\n"))
}

fn listen(port: u16, session: &Session) -> Result<()> {
    let console = Console::new(session.locale);
    crate::serve::listen::serve(port, &session.workspace()?.root, move |news| match news {
        Ok(news) => console.status(&news),
        Err(refusal) => console.warn(&refusal),
    })
}

fn completions(shell: clap_complete::Shell, session: &Session) -> Result<()> {
    // The script goes into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "juiz", &mut script);
    session.console.print_raw(|out| out.write_all(&script))
}
