//! `juiz solve` and `juiz play`

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::os::fd::AsFd;
use std::path::Path;

use super::session::Session;
use crate::author::add::INPUT_LIMIT;
use crate::base::model::{Problem, SolveError};
use crate::base::{At, Locale, Result, decode, say};
use crate::judge::Reference;

pub fn solve(name: &Path, session: &Session) -> Result<()> {
    let package = session.open(name)?;
    let Some(problem) = package.tools.input_expert else {
        let reference = package
            .reference()
            .ok_or_else(|| say::no_reference(&package.name))?;
        if package.is_interactive() {
            return Err(say::interactive_has_no_answer(&package.name));
        }
        let input = decode::clean(&read_input(None)?);
        let judge = session.judge(Default::default())?;
        let answer = Reference::build(judge.toolbox(&package), reference)?.answer(&input)?;
        return session.console.print_raw(|out| out.write_all(&answer));
    };
    // Unbuffered, since a problem buffers for itself and Rust's stdout would flush at every line.
    let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    if io::stdin().is_terminal() && problem.dialogue().is_none() {
        let typed = read_input(Some(problem))?;
        return finish(problem.solve(&mut &typed[..], &mut stdout));
    }
    let stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    crate::run::os::enlarge_pipe(stdin.as_fd());
    finish(problem.solve(&mut BufReader::with_capacity(1 << 18, stdin), &mut stdout))
}

pub fn play(seed: Option<u64>, locale: Locale) -> Result<()> {
    finish(crate::problems::velha_game::play(
        &mut io::stdin().lock(),
        &mut io::stdout().lock(),
        locale,
        seed,
    ))
}

fn finish(solved: Result<(), SolveError>) -> Result<()> {
    match solved {
        Err(SolveError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        solved => Ok(solved?),
    }
}

/// All of stdin; from a person at a terminal, only until the problem has what it needs.
pub fn read_input(problem: Option<&dyn Problem>) -> Result<Vec<u8>> {
    let mut stdin = io::stdin().lock();
    let Some(problem) = (if stdin.is_terminal() { problem } else { None }) else {
        return decode::read_within(stdin, INPUT_LIMIT).at("stdin".as_ref());
    };
    let mut typed = Vec::new();
    while stdin.read_until(b'\n', &mut typed)? > 0 && !problem.is_complete(&typed) {}
    Ok(typed)
}
