//! The diff of a wrong output, as each format shows it.

use crate::common::*;

/// The table of 7, and an output that lacks line 4 and has 9 × 7 wrong.
fn table() -> (String, String) {
    let answer: String = (1..=10).map(|n| format!("{n} x 7 = {}\n", n * 7)).collect();
    let output = answer.replace("4 x 7 = 28\n", "").replace("63", "64");
    (output, answer)
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| line(n) + "\n").collect()
}

/// A lab with one case, on which `cat` prints `output`.
fn lab(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/1.in", "7\n")
        .write("cases/p/1.out", answer)
        .write("printed", output);
    lab
}

fn submit(lab: &Lab, flags: &str) -> Ran {
    lab.juiz(&format!("submit p --time-limit 20 {flags} -- cat printed"))
        .exits(1)
}

fn unified(lab: &Lab, flags: &str) -> String {
    let run = submit(lab, &format!("{flags} --format json")).run();
    run["cases"][0]["detail"]["diff"].as_str().unwrap().into()
}

#[test]
fn a_dropped_line_and_a_second_fault_are_both_shown() {
    let (output, answer) = table();
    let lab = lab(output, answer);
    let ran = submit(&lab, "").says("missing 4");
    steady().bind(|| insta::assert_snapshot!(ran.stdout));
    submit(&lab, "--locale pt -v").says("Falta a linha 4 da resposta");
    submit(&lab, "--output r.json");
    for format in ["human", "junit"] {
        lab.juiz(&format!("merge r.json --format {format}"))
            .says("│ 4 x 7 = 28↵")
            .says("│ 9 x 7 = 64↵");
    }
}

#[test]
fn patch_turns_the_answer_into_the_output() {
    if !needs(&["patch"]) {
        return;
    }
    let long = numbered(60, |n| n.to_string());
    let edited = long.replace("\n30\n", "\n").replace("\n50\n", "\n50 \n\n");
    for (output, answer) in [
        table(),
        (format!("0\n{}", edited.trim_end()), long),
        (String::new(), "1\n2\n".into()),
        ("1\n".into(), String::new()),
    ] {
        let lab = lab(&output, answer);
        lab.write("fix.diff", unified(&lab, "--compare exact"));
        let mut patch = lab.program("patch");
        patch.args(["-F0", "-o", "patched", "cases/p/1.out", "fix.diff"]);
        Ran::from(patch.output().unwrap()).exits(0);
        assert_eq!(lab.read("patched"), output);
    }
}

#[test]
fn what_the_comparison_forgives_is_no_difference() {
    for (flags, output) in [
        ("--compare lines", "a 1  \nb 2\t\nc 9\n\n\n"),
        ("--compare lines --ignore-case", "A 1\nB 2\nc 9\n"),
        ("--compare tokens", "a\n1 b\n2\nc 9\n"),
        ("--float-tolerance 0.01", "a 1.001\nb 1.999\nc 9\n"),
    ] {
        let diff = unified(&lab(output, "a 1\nb 2\nc 3\n"), flags);
        let changes = diff
            .lines()
            .skip(2)
            .filter(|line| line.starts_with(['-', '+']));
        assert_eq!(Vec::from_iter(changes), ["-c 3", "+c 9"], "{flags}");
    }
}

#[test]
fn the_terminal_shows_the_first_hunks_and_counts_the_rest() {
    let output = numbered(100, |n| (n + usize::from(n % 10 == 0) * 1000).to_string());
    let lab = lab(output, numbered(100, |n| n.to_string()));
    let ran = submit(&lab, "").says("differing lines not shown: 9 (hunks: 9)");
    steady().bind(|| insta::assert_snapshot!(ran.stdout));
    submit(&lab, "--format html").says(">1100<");
}

#[test]
fn a_diff_that_was_cut_says_so_in_every_format() {
    let lab = lab("x\n".repeat(50_000), numbered(50_000, |n| n.to_string()));
    for format in ["human", "json", "junit", "html"] {
        let ran = submit(&lab, &format!("--format {format}")).says("the diff was cut");
        assert!(ran.stdout.len() < 100_000, "{format}");
    }
}

#[test]
fn a_wrong_word_is_shown_however_much_wrong_spacing_comes_first() {
    let output = numbered(500, |n| format!("{n} ")) + "wrong\n";
    let lab = lab(output, numbered(501, |n| n.to_string()));
    submit(&lab, "--compare exact").says("got 501 │ wrong↵");
    submit(&lab, "--compare exact -v")
        .says("Line 501 is changed. You printed \"wrong\" where \"501\" is expected.")
        .says("got 1 │ 1·↵")
        .says("got 501 │ wrong↵");
}

#[test]
fn an_output_that_is_not_utf8_is_named_and_such_an_answer_costs_nothing() {
    let latin1 = b"N\xC3O\n";
    let wrong_source = lab(latin1, "NÃO\n");
    submit(&wrong_source, "")
        .says("The output is not UTF-8")
        .says("Save the source file as UTF-8")
        .says(r"got 1 │ N\xC3O↵");
    submit(&wrong_source, "--locale pt").says("Salve o código-fonte como UTF-8");
    let saved_answer = lab("NÃO\n", latin1);
    saved_answer.juiz("submit p -- cat printed").exits(0);
    submit(&lab("N\u{fffd}O\n", "NÃO\n"), "").says("Save the source file as UTF-8");
}

#[test]
fn a_checker_s_refusal_is_not_blamed_on_the_diff() {
    if !needs(&["python3"]) {
        return;
    }
    let (output, answer) = table();
    let lab = lab(output, answer);
    lab.write(
        "problems/p/problem.toml",
        "checker = { source = \"check.py\", protocol = \"testlib\" }\n",
    )
    .write(
        "problems/p/check.py",
        "import sys\nprint('not a table', file=sys.stderr)\nsys.exit(1)\n",
    );
    let ran = submit(&lab, "")
        .says("not a table")
        .says("need not be why it was refused")
        .says("│ 4 x 7 = 28↵");
    assert!(!ran.stdout.contains("is missing"), "{}", ran.stdout);
}
