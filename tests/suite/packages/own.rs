//! Workspaces, problem folders, `new` and `add`.

use super::{CRASH, DOUBLE, Lab, SQUARE};
use crate::common::json;

#[test]
fn a_new_problem_passes_verify_and_is_never_overwritten() {
    let lab = Lab::with(&[]);
    lab.exits("new soma", 0);
    let runs = lab.runs("verify soma", 0);
    assert_eq!([&runs[0]["verdict"], &runs[1]["verdict"]], ["AC", "WA"]);
    lab.exits(
        "stress soma problems/soma/solutions/wrong_answer/overflow.c --seed 1",
        1,
    );

    lab.put(&[
        ("problems/soma/statement.en.md", "mine"),
        ("ok.txt", "20 22\n"),
        ("bad.txt", "1 -1\n"),
    ]);
    lab.refuses("new soma", "already exists");
    assert_eq!(lab.read("problems/soma/statement.en.md"), "mine");
    lab.refuses("new ../soma", "cannot name");
    lab.refuses("new sudoku", "built-in");

    lab.exits("add soma ok.txt", 0);
    assert_eq!(lab.read("cases/soma/custom/1.out"), "42\n");
    lab.refuses("add soma bad.txt", "two numbers");
    lab.refuses("add soma ok.txt --name sample/1", "already exists");
    lab.put(&[("cases/soma/in/x", "1 1\n")]);
    lab.exits("add soma --missing", 0);
    assert_eq!(lab.read("cases/soma/out/x"), "2\n");

    lab.put(&[
        ("cases/soma/bad.in", "1  1\n"),
        ("cases/soma/bad.out", "2\n"),
    ]);
    lab.exits("verify soma", 1);
}

#[test]
fn a_folder_gives_points_and_holds_its_solutions_to_their_verdicts() {
    let lab = Lab::with(&[
        (
            "p/problem.toml",
            "\u{feff}[points]\r\nsmall = 30\r\nlarge = 70\r\n",
        ),
        ("p/solutions/accepted/a.py", DOUBLE),
        ("p/solutions/wrong_answer/w.py", SQUARE),
    ]);
    lab.doubles(
        "p",
        "out",
        &[("small/1", 2), ("large/1", 0), ("large/2", 5)],
    );
    lab.pack("p.zip", "p");
    for problem in ["p", "p.zip"] {
        let runs = lab.runs(&format!("verify {problem}"), 0);
        assert_eq!(
            [runs[0]["score"].as_f64(), runs[1]["score"].as_f64()],
            [Some(100.0), Some(30.0)]
        );
    }
    lab.put(&[("p/solutions/wrong_answer/crash.py", CRASH)]);
    assert_eq!(lab.runs("verify p", 1)[1]["as_expected"], false);
}

#[test]
fn a_name_means_the_workspaces_problem_before_anything_else() {
    let lab = Lab::with(&[
        ("problems/dobro/problem.toml", "compare = 'tokens'"),
        ("dobro.py", super::SPACED),
    ]);
    lab.doubles("cases/dobro", "out", &[("1", 1)]);
    lab.doubles("dobro", "out", &[("decoy", 1)]);
    for problem in ["dobro", "cases/dobro", "problems/dobro/", ""] {
        assert_eq!(lab.cases(&format!("submit {problem} dobro.py"), 0), "1:AC");
    }
    assert_eq!(lab.cases("submit ./dobro dobro.py", 1), "decoy:PE");
    lab.refuses("submit dorbo dobro.py", "did you mean dobro?");
}

#[test]
fn a_lone_solution_gets_the_cases_beside_it() {
    let lab = Lab::with(&[("a/x.py", DOUBLE), ("b/x.py", DOUBLE)]);
    lab.doubles(
        "a",
        "out",
        &[("1", 1), ("test/sample-1", 2), ("other/1", 3)],
    );
    assert_eq!(lab.cases("submit a/x.py", 0), "1:AC test/sample-1:AC");
    lab.refuses("submit b/x.py", "no cases beside");
}

#[test]
fn a_case_on_disk_replaces_a_built_in_one_whole() {
    let lab = Lab::with(&[]);
    let count = lab.runs("test velha", 0)[0]["total"].clone();
    lab.put(&[("cases/velha/sample/1.in", "XXX\nOO \n   \n")]);
    let run = &lab.runs("test velha", 2)[0];
    assert_eq!(
        (&run["total"], &run["cases"][0]["verdict"]),
        (&count, &json!("JE"))
    );
}

#[test]
fn odd_files_cost_only_their_own_cases() {
    let lab = Lab::with(&[
        ("s.py", DOUBLE),
        ("cases/p/fifo.out", "2\n"),
        ("cases/p/lost.out", ""),
    ]);
    lab.doubles("cases/p", "out", &[("ok", 1)]);
    lab.doubles("elsewhere", "out", &[("1", 1)]);
    lab.link("../../elsewhere", "cases/p/shared");
    lab.link("..", "cases/p/up");
    lab.link("nothing", "cases/p/gone.in");
    let fifo = lab.path("cases/p/fifo.in");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(fifo)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        lab.cases("submit p s.py", 2),
        "fifo:JE gone:JE ok:AC shared/1:AC"
    );
    lab.refuses("submit p s.py", "lost.out is an answer with no input");
}

#[test]
fn a_link_out_of_a_hidden_folder_that_the_settings_name_is_refused() {
    let lab = Lab::with(&[
        (
            "p/problem.toml",
            "checker = { source = '.tools/check', protocol = 'oj' }",
        ),
        ("p/.tools/check/main.py", ""),
        ("private.txt", ""),
        ("s.py", ""),
    ]);
    lab.doubles("p", "out", &[("1", 1)]);
    lab.link("../../../private.txt", "p/.tools/check/words.txt");
    lab.refuses("submit p s.py", "outside");
}
