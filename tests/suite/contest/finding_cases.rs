//! `juiz submit A.py` finds its own cases, and no other problem's.

use crate::common::*;

const ECHO: &str = "print(input())\n";
const HASH: &str = "0123456789abcdef0123456789abcdef";

/// A lab with these files. Each source echoes its input, and every other file holds `1`.
fn lab_of(files: &str) -> Lab {
    let lab = Lab::new();
    for name in files.split(' ') {
        lab.write(name, if name.ends_with(".py") { ECHO } else { "1\n" });
    }
    lab
}

/// The names of the cases on which a solution passes.
#[track_caller]
fn judged(lab: &Lab, solution: &str) -> String {
    let ran = lab.juiz(&format!("submit {solution} --format json"));
    let run = ran.exits(0).run();
    let cases = run["cases"].as_array().unwrap().iter();
    let names: Vec<_> = cases.map(|case| case["name"].as_str().unwrap()).collect();
    names.join(" ")
}

fn cph(tests: Value) -> Value {
    json!({"name": "A. Echo", "url": "", "timeLimit": 2500, "memoryLimit": 128, "tests": tests})
}

#[test]
fn a_source_takes_the_cases_that_are_named_after_it() {
    if !needs(&["python3"]) {
        return;
    }
    // The first file is the solution. Other problems' inputs have no answer, so they would be `JE`.
    for (files, expected) in [
        ("A.py A1.in A1.out a10.in a10.out B1.in AB1.in", "A1 a10"),
        (
            "a.py A-1.in A-1.out A_2.in A_2.out A.in A.out B.in",
            "A A-1 A_2",
        ),
        ("A.py a.in1 a.out1 b.in1", "a.in1"),
        ("A.py A_input0.txt A_output0.txt B_input0.txt", "A_input0"),
        ("A.py A1.py A1.in A2.in A2.out A1-1.in", "A2"),
        ("A1.py A1-1.in A1-1.out A10.in A2-1.in", "A1-1"),
        ("A.py tests/A/1.in tests/A/1.out tests/B/1.in", "tests/A/1"),
        ("A.py a/1.in a/1.out B/1.in B1.in", "1"),
        ("A_slow.py A.py A1.in A1.out B1.in", "A1"),
        ("brute.py A.py A1.in A1.out", "A1"),
        ("apples.py apples1.in apples1.out pears1.in", "apples1"),
        ("1001.py 1002.py 1001.in 1001.out 1002.in", "1001"),
        ("a.py in1.txt ans1.txt", "in1"),
        ("A.py A1.in A1.out custom/1.in custom/1.out", "A1 custom/1"),
        ("1.py 2.py 1.in 1.out 2.in 2.out", "1 2"),
        ("A.py B.py 1.in 1.out t2.in t2.out", "1 t2"),
        ("sol.py a.in a.out b.in b.out", "a b"),
        ("sum.py sum.in sum.out big.in big.out", "big sum"),
    ] {
        let solution = files.split(' ').next().unwrap();
        assert_eq!(judged(&lab_of(files), solution), expected, "{files}");
    }
}

#[test]
fn another_problems_cases_are_never_used() {
    for (files, solution) in [
        ("A.py B1.in B1.out", "A.py"),
        ("pears.py B.py B1.in B1.out", "pears.py"),
        ("main.py A.py B.py A1.in A1.out B1.in B1.out", "main.py"),
    ] {
        let ran = lab_of(files).juiz(&format!("submit {solution}"));
        ran.exits(2).says("no cases of its own").says("B1");
    }
}

#[test]
fn cphs_file_gives_the_cases_and_the_limits() {
    if !needs(&["python3"]) {
        return;
    }
    let problem =
        cph(json!([{"id": 7, "input": "1\r\n", "output": "1"}, {"input": "", "output": ""}]));
    for dot in ["", "."] {
        let lab = lab_of("A.py B.py");
        lab.write(
            &format!(".cph/{dot}A.py_{HASH}.prob"),
            format!("\u{feff}{problem}"),
        );
        lab.write(&format!(".cph/{dot}B.py_{HASH}.prob"), "{");
        assert_eq!(judged(&lab, "A.py"), "1");
        lab.juiz("submit A.py").says("2.5 s").says("128 MiB");
        lab.juiz("submit B.py").exits(2).says("as cph saves");
    }
}

#[test]
fn what_cph_cannot_give_is_asked_for() {
    if !needs(&["python3"]) {
        return;
    }
    for (key, value, words) in [
        ("interactive", json!(true), "needs an interactor"),
        ("customCheckerPath", json!("check.py"), "--checker"),
    ] {
        let mut problem = cph(json!([{"input": "1\n", "output": "1\n"}]));
        problem[key] = value;
        let lab = lab_of("A.py");
        lab.write(&format!(".cph/A.py_{HASH}.prob"), problem.to_string());
        lab.juiz("submit A.py").exits(2).says(words);
    }
}

#[test]
fn a_letter_finds_the_problem_that_listen_stored() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab_of("a.py A_Two_Apples.py");
    let store = |name: &str, title: &str| {
        lab.write(
            &format!("problems/{name}/problem.toml"),
            format!("title = {title:?}"),
        )
        .write(&format!("cases/{name}/{name}.in"), "1\n")
        .write(&format!("cases/{name}/{name}.out"), "1\n");
    };
    store("a-two-apples", "A. Two Apples");
    store("a1-pears", "A1. Pears");
    store("a-simple-sum", "A Simple Sum");
    assert_eq!(judged(&lab, "a.py"), "a-two-apples");
    store("a-plums", "A - Plums");
    lab.juiz("submit a.py")
        .exits(2)
        .says("a-plums, a-two-apples");
    assert_eq!(judged(&lab, "A_Two_Apples.py"), "a-two-apples");
}

#[test]
fn two_candidates_are_named_and_either_can_be_chosen() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab_of("A.py A/x.in A/x.out");
    let file = format!(".cph/A.py_{HASH}.prob");
    lab.write(
        &file,
        cph(json!([{"input": "1", "output": "1"}])).to_string(),
    );
    lab.juiz("submit A.py")
        .exits(2)
        .says(&format!("{file}, ./A."));
    assert_eq!(judged(&lab, &format!("{file} A.py")), "1");
    assert_eq!(judged(&lab, "A A.py"), "x");
}

#[test]
fn a_solution_finds_the_package_that_it_is_in() {
    if !needs(&["python3"]) {
        return;
    }
    let kattis = lab_of("p/submissions/accepted/a.py p/data/secret/1.in p/data/secret/1.ans");
    kattis.write("p/problem.yaml", "name: Echo\n");
    assert_eq!(judged(&kattis, "p/submissions/accepted/a.py"), "secret/1");
    let plain = lab_of("sol/x.py tests/1.in tests/1.out");
    assert_eq!(judged(&plain, "sol/x.py"), "tests/1");
}

#[test]
fn an_input_with_no_answer_shows_what_was_printed() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab_of("A1.in");
    lab.write("A.py", "print(int(input()) + 4241)\n");
    lab.juiz("submit A.py")
        .exits(0)
        .says("counts neither way")
        .says("│ 4242");
    lab.write("A.py", "print('so far')\n1 / 0\n");
    lab.juiz("submit A.py")
        .exits(0)
        .says("│ so far")
        .says("ZeroDivisionError");
}
