//! What the format cannot express.

use super::doubling;
use crate::common::Lab;

#[track_caller]
fn assert_refused(lab: &Lab, problem: &str, words: &str) {
    lab.juiz(&format!("export {problem} --to kattis --output out.zip"))
        .exits(2)
        .says(words);
    assert!(!lab.path("out.zip").exists());
}

#[test]
fn a_key_that_decides_verdicts_is_refused_by_name() {
    let keys = [
        ("ignore_prompts = true", "cannot state ignore_prompts"),
        ("input_file = 'in.txt'", "cannot state input_file"),
        ("output_file = 'out.txt'", "cannot state output_file"),
        (
            "check_memory = true\nlanguages = ['c']",
            "cannot state check_memory, languages",
        ),
        ("[flags]\nc = ['-Werror']", "cannot state [flags]"),
        (
            "validator = { source = 'v.py', protocol = 'testlib' }\n[groups.secret]\nvalidator_args = ['a b']",
            "the argument \"a b\"",
        ),
    ];
    for (settings, words) in keys {
        let lab = doubling(
            &format!("compare = 'tokens'\n{settings}"),
            &[("secret/1", 1)],
        );
        assert_refused(lab.write("p/v.py", "pass\n"), "./p", words);
    }
}

#[test]
fn a_game_and_the_exercises_of_a_course_are_refused() {
    let lab = Lab::new();
    assert_refused(&lab, "velha-game", "its dialogue on a terminal");
    lab.juiz("new maior --kind function").exits(0);
    assert_refused(&lab, "maior", "adds a driver");
    lab.juiz("new media --kind course").exits(0);
    assert_refused(&lab, "media", "cannot state ignore_prompts");
}

#[test]
fn what_only_another_format_can_say_is_refused() {
    let lab = Lab::new();
    lab.write("k/problem.yaml", "problem_format_version: 2025-09\n")
        .write("k/data/secret/test_group.yaml", "args: [x]\n")
        .write("k/data/secret/1.in", "1\n")
        .write("k/data/secret/1.ans", "2\n");
    assert_refused(
        &lab,
        "./k",
        "the case secret/1 gives arguments to the solution",
    );

    lab.write("b/description/problem.info", "basename=b\n")
        .write(
            "b/limits/c",
            "#!/bin/bash\necho 1\necho 1\necho 256\necho 1024\n",
        )
        .write("b/input/1", "1\n")
        .write("b/output/1", "2\n");
    assert_refused(&lab, "./b", "limits or a compare script for each language");
}
