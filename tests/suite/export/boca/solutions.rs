//! How the exported scripts build and run solutions.

use std::path::Path;

use super::autojudge::{Autojudge, names_in};
use super::{c, exported, problem, verdict_by_juiz};
use crate::common::{Lab, needs, repository};

const FOLDERS: [(&str, &str); 6] = [
    ("accepted", "AC"),
    ("wrong_answer", "WA"),
    ("presentation_error", "PE"),
    ("run_time_error", "RE"),
    ("time_limit_exceeded", "TLE"),
    ("memory_limit_exceeded", "MLE"),
];

fn assert_examples_keep_their_verdicts(name: &str) {
    let lab = Lab::new();
    lab.juiz(&format!("export {name} --to boca --output p.zip"))
        .exits(0)
        .says("BOCA has no points");
    let autojudge = Autojudge::load(&lab, "p.zip");
    for (folder, verdict) in FOLDERS {
        let folder = repository(&format!("problems/{name}/solutions/{folder}"));
        let files = names_in(folder.as_ref());
        for file in &files {
            let path = format!("{folder}/{file}");
            // A second job would only run another case to its time limit.
            let ran = lab.juiz(&format!(
                "submit p.zip {path} --fail-fast -j 1 --format json"
            ));
            assert_eq!(ran.run()["verdict"], verdict, "{path}\n{ran:?}");
        }
        // The scripts start many processes for each case, so they get one solution of each verdict.
        autojudge.assert_verdict(&Path::new(&folder).join(&files[0]), verdict);
    }
}

#[test]
fn the_examples_of_velha_keep_their_verdicts() {
    if needs(&["gcc", "python3"]) {
        assert_examples_keep_their_verdicts("velha");
    }
}

#[test]
fn the_examples_of_sudoku_keep_their_verdicts() {
    if needs(&["gcc", "g++", "python3", "javac", "rustc", "node"]) {
        assert_examples_keep_their_verdicts("sudoku");
    }
}

#[test]
fn each_ending_of_a_program_keeps_its_verdict() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = problem("time_limit = 0.25\noutput_limit = 1");
    let autojudge = exported(&lab);
    for (body, verdict) in [
        ("puts(\"3\"); return 1;", "RE"),
        // safeexec adds 10 to these, which makes its own statuses for success and for time.
        ("puts(\"3\"); return 246;", "RE"),
        ("puts(\"3\"); return 249;", "RE"),
        ("for (;;);", "TLE"),
        ("for (int i = 0; i < 999999; i++) puts(\"3\");", "OLE"),
        ("puts(3", "CE"),
    ] {
        autojudge.assert_everywhere("a.c", &c(body), verdict);
    }
}

#[test]
fn a_presentation_error_stands_although_a_later_case_is_wrong() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = problem("");
    lab.write("p/secret/2.in", "2 2\n")
        .write("p/secret/2.out", "4\n");
    let autojudge = exported(&lab);
    autojudge.assert_everywhere("a.c", &c(r#"puts(" 3");"#), "PE");
}

#[test]
fn java_classes_may_have_any_name() {
    if !needs(&["gcc", "javac"]) {
        return;
    }
    let lab = problem("time_limit = 10");
    let autojudge = exported(&lab);
    let main = "public static void main(String[] words) { System.out.println(Aid.three()); }";
    let source = format!(
        "package a.b; class Aid {{ static int three() {{ return 3; }} }} public class Soma {{ {main} }}"
    );
    autojudge.assert_everywhere("other.java", &source, "AC");
    autojudge.assert_everywhere("other.java", "public class Soma {}", "CE");
}

#[test]
fn kotlin_is_built_and_run() {
    if !needs(&["gcc", "kotlinc"]) {
        return;
    }
    let lab = problem("time_limit = 10");
    let autojudge = exported(&lab);
    lab.write("a.kt", "fun main(words: Array<String>) = println(3)");
    autojudge.assert_verdict(&lab.path("a.kt"), "AC");
}

#[test]
fn programs_are_confined_to_the_jail_if_there_is_one() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = problem("");
    lab.write("a.py", "print(3)")
        .write("a.c", c(r#"puts("3");"#));
    let autojudge = exported(&lab).in_jail();
    let jail = lab.root().canonicalize().unwrap().join("bocajail");
    let in_jail = format!("root={};", jail.display());

    let (verdict, log) = autojudge.judge(&lab.path("a.py"));
    assert_eq!((verdict, log.matches(&in_jail).count()), ("AC", 2), "{log}");
    // A static program is confined to its own folder.
    let (verdict, log) = autojudge.judge(&lab.path("a.c"));
    assert_eq!((verdict, log.matches(&in_jail).count()), ("AC", 1), "{log}");
    assert!(log.contains("/tmp;"), "{log}");
}

#[test]
fn languages_and_flags_hold_and_stay_text() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = problem(
        r#"languages = ["c"]
        flags.c = ["-Werror=unused-variable", "-DTEXT=\"$(exit 1) 'é'\""]"#,
    );
    lab.write("p/secret/1.out", "$(exit 1) 'é'\n");
    let autojudge = exported(&lab);
    autojudge.assert_everywhere("a.c", &c("puts(TEXT);"), "AC");
    autojudge.assert_everywhere("a.c", &c("int unused; puts(TEXT);"), "CE");
    autojudge.assert_everywhere("a.py", "print(3)", "CE");
}

#[test]
fn named_files_take_the_place_of_stdin_and_stdout() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = problem("input_file = 'os $dados.in'\noutput_file = '-dados.out'");
    let autojudge = exported(&lab);
    let adds =
        "print(sum(map(int, open('os $dados.in').read().split())), file=open('-dados.out', 'w'))";
    autojudge.assert_everywhere("a.py", adds, "AC");
    autojudge.assert_everywhere("a.py", "print(3)", "WA");
    autojudge.assert_everywhere("a.py", "input()", "RE");

    // The script reads the file as root, who could follow a link to the answer.
    let links = "import os; os.symlink('../../output/1-secret-1', '-dados.out')";
    lab.write("a.py", links);
    autojudge.assert_verdict(&lab.path("a.py"), "WA");
}

#[test]
fn an_answer_passes_as_it_was_saved() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = problem("compare = 'exact'");
    lab.write("p/secret/1.out", "3");
    let autojudge = exported(&lab);
    autojudge.assert_everywhere("a.c", &c(r#"printf("3");"#), "AC");
    lab.write("a.c", c(r#"puts("3");"#));
    assert_eq!(verdict_by_juiz(&lab, "p.zip", "a.c"), "AC");
}
