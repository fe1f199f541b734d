//! The built-in problems, and the one that `juiz new` writes.

use std::io::Write;
use std::process::Stdio;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{examples, export, files_below, verifyproblem};
use crate::common::{Lab, needs, repository};

#[test]
fn every_example_of_velha_keeps_its_verdict_and_its_score() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = Lab::new();
    let ran = export(&lab, "velha").says("9.0 give no points");
    assert_eq!(ran.stderr.matches("warning").count(), 1, "{ran:?}");
    let exported = examples(&lab, "out.zip");
    assert_eq!(exported, examples(&lab, "velha"));
    assert_eq!(exported["no_newline"].0, "PE");
    assert_eq!(exported["collects_blanks"].0, "MLE");
    if let Some(ran) = verifyproblem(
        &lab,
        &["--submission_filter", "lines|first_winner|no_newline"],
    ) {
        ran.says("accepted/lines.c (C) OK: AC (100)")
            .says("partially_accepted/first_winner.c (C) OK: AC (80)")
            .says("wrong_answer/no_newline.c (C) OK: WA");
    }
}

#[test]
fn sudoku_is_exported_with_every_example_that_the_tools_can_run() {
    if !needs(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let lab = Lab::new();
    let ran = export(&lab, "sudoku").says("keys.js is left out");
    assert_eq!(ran.stderr.matches("left out").count(), 1, "{ran:?}");
    let solutions = walkdir::WalkDir::new(repository("problems/sudoku/solutions")).min_depth(2);
    // `submissions.yaml` makes up for the one that is left out.
    let submissions = files_below(&lab, "submissions");
    assert_eq!(submissions.len(), solutions.into_iter().count());
    assert!(submissions.contains(&"accepted/Main/Main.java".to_owned()));
    if let Some(ran) = verifyproblem(&lab, &["--submission_filter", "bits|diagonal"]) {
        ran.says("accepted/bits.c (C) OK: AC (100)");
    }
}

#[test]
fn a_new_contest_problem_passes_verifyproblem() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new soma").exits(0);
    export(&lab, "soma");
    let verdicts = |problem| {
        examples(&lab, problem)
            .into_iter()
            .map(|(name, run)| (name, run.0))
    };
    assert!(verdicts("out.zip").eq(verdicts("soma")));
    verifyproblem(&lab, &["--fixed_timelim", "10"]);
}

/// An input with one or two bytes or words changed, added or removed.
fn mutated(input: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    const PIECES: [&str; 19] = [
        "",
        "",
        " ",
        "\n",
        "\r",
        "\0",
        "0",
        "1",
        "9",
        "-",
        "+",
        "X",
        "O",
        "x",
        "é",
        "2147483647",
        "2147483648",
        "-2147483648",
        "-2147483649",
    ];
    let mut bytes = input.to_vec();
    for _ in 0..random.random_range(1..=2) {
        // The two ends have rules of their own, so they are chosen more often.
        let start = match random.random_range(0..8) {
            0 => 0,
            1 => bytes.len().saturating_sub(random.random_range(0..2)),
            _ => random.random_range(0..=bytes.len()),
        };
        let end = bytes.len().min(start + random.random_range(0..4).min(1));
        let piece = PIECES[random.random_range(0..PIECES.len())];
        bytes.splice(start..end, piece.bytes());
    }
    bytes
}

#[test]
fn the_portable_validators_agree_with_the_modules() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    let originals = [
        ("sudoku", "digits/01-rows"),
        ("sudoku", "sample/1"),
        ("velha", "sample/1"),
        ("velha", "spaced/20-tie"),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (problem, case) in originals {
        let source = repository(&format!("problems/{problem}/validator.c"));
        let flags = ["-Wall", "-Wextra", "-Werror", "-o", "validator", &source];
        assert!(lab.program("gcc").args(flags).status().unwrap().success());
        let original = std::fs::read(repository(&format!("cases/{problem}/{case}.in"))).unwrap();
        let mut inputs = vec![Vec::new(), b"0\n".to_vec(), original.repeat(2)];
        inputs.extend((0..600).map(|_| mutated(&original, &mut random)));

        let mut valid = 0;
        for input in &inputs {
            let mut command = lab.program(lab.path("validator"));
            let mut child = command
                .stdin(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            // The validator may refuse an input before it has read it all.
            let _ = child.stdin.take().unwrap().write_all(input);
            let is_valid = juiz::builtin(problem).unwrap().validate(input).is_ok();
            let status = child.wait().unwrap().code();
            let shown = String::from_utf8_lossy(input);
            assert_eq!(status, Some(i32::from(!is_valid)), "{problem}: {shown:?}");
            valid += usize::from(is_valid);
        }
        assert!((10..inputs.len() / 2).contains(&valid), "{valid} are valid");
    }
}
