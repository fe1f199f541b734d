//! A program of another crate that hands its own problem to the command line. Run with no
//! [`AS_COMMAND`] in its environment, it tests itself as that program.

#[allow(dead_code, unused_imports, reason = "the suite uses the rest")]
#[path = "suite/common/mod.rs"]
mod common;

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use common::*;
use juiz::{InputError, Problem, SolveError, Text};

const AS_COMMAND: &str = "OTHER_CRATE_AS_COMMAND";

struct Double;

fn read(input: &str) -> Result<i64, InputError> {
    let advice = || Text::new("write one integer", "escreva um inteiro");
    input
        .trim()
        .parse()
        .map_err(|_| InputError::new(1, advice()))
}

impl Problem for Double {
    fn name(&self) -> &'static str {
        "double"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        let number = read(&io::read_to_string(input)?)?;
        Ok(writeln!(output, "{}", 2 * number)?)
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        read(&String::from_utf8_lossy(input)).map(drop)
    }

    fn generate(&self, _seed: u64, index: u64) -> Option<Vec<u8>> {
        (index < 10).then(|| format!("{index}\n").into_bytes())
    }
}

fn main() -> ExitCode {
    if std::env::var_os(AS_COMMAND).is_some() {
        return juiz::main_with(&[&Double]);
    }
    // A test runner that asks for a list of tests must get only that.
    if !std::env::args().any(|argument| argument == "--list") {
        every_command_knows_the_problem();
        println!("other_crate: 1 passed, 0 failed");
    }
    ExitCode::SUCCESS
}

fn every_command_knows_the_problem() {
    let lab = Lab::new();
    let own = |arguments: &str| {
        let mut command = lab.program(std::env::current_exe().unwrap());
        command.env(AS_COMMAND, "1").args(arguments.split(' '));
        Ran::from(command.output().unwrap())
    };
    lab.write("three", "3\n").write("word", "three\n");
    own("add double three").exits(0);
    assert_eq!(lab.read("cases/double/custom/1.out"), "6\n");
    own("add double word").exits(2).says("write one integer");
    own("test double").exits(0);
    own("list").exits(0).says("double").says("sudoku");

    lab.write("problems/double/statement.en.md", "Print twice the number.");
    lab.write(
        "problems/double/solutions/wrong_answer/square.sh",
        "read n; echo $((n * n))",
    );
    own("show double").exits(0).says("twice the number");
    own("verify double --time-limit 20")
        .exits(0)
        .says("square.sh");
    let square = "problems/double/solutions/wrong_answer/square.sh --time-limit 20 --format json";
    assert_verdict(&own(&format!("submit double {square}")).run(), "WA");
    let search = own(&format!("stress double {square} --seconds 300"))
        .exits(1)
        .json();
    assert_eq!(search["counterexample"]["input"], "1\n");
}
