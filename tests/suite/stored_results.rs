//! `grade` and `verify` do no work twice. The programs here write each of their runs in a log.

use crate::common::{Lab, needs, verdicts};
use serde_json::{Value, json};

/// Unconfined programs can write the log. No result is near this time limit.
const FLAGS: &str = "--no-confine --time-limit 60 --format json";

/// A Python program that reads `n`, logs it under `name`, and then does `body`.
fn logging(lab: &Lab, name: &str, body: &str) -> String {
    let log = lab.root().join("log");
    format!("n = int(input())\nprint('{name}', n, sep='', file=open({log:?}, 'a'))\n{body}\n")
}

/// The runs since the last call, sorted.
fn runs(lab: &Lab) -> Vec<String> {
    let log = lab.root().join("log");
    let text = std::fs::read_to_string(&log).unwrap_or_default();
    std::fs::write(log, "").unwrap();
    let mut runs: Vec<_> = text.lines().map(str::to_owned).collect();
    runs.sort();
    runs
}

/// The problem is to double a number. Ana's program is right.
fn class() -> Lab {
    let lab = Lab::with_cases(&[("1\n", "2\n"), ("2\n", "4\n")]);
    lab.write("class/ana/p.py", logging(&lab, "ana", "print(2 * n)"));
    lab
}

fn grade(lab: &Lab, flags: &str) -> Value {
    lab.juiz(&format!("grade p class {FLAGS} {flags}")).json()
}

fn without_reuse(mut report: Value) -> Value {
    for run in report["runs"].as_array_mut().unwrap() {
        run.as_object_mut().unwrap().remove("reused");
        for case in run["cases"].as_array_mut().unwrap() {
            case.as_object_mut().unwrap().remove("reused");
        }
    }
    report
}

#[test]
fn a_late_student_is_the_only_one_who_runs() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class();
    lab.write("class/bia/p.py", logging(&lab, "bia", "print(n * n)"))
        .write("class/caio/p.py", logging(&lab, "caio", "print(2 * n, '')"))
        .write("class/davi/p.py", logging(&lab, "davi", "print(n // 0)"))
        .write("class/eva/x.py", logging(&lab, "eva", "print(n + n)"));
    let first = grade(&lab, "");
    assert_eq!(verdicts(&first["runs"][1]), "WA AC");
    assert!(first["runs"][0].get("reused").is_none());
    runs(&lab);

    let second = grade(&lab, "");
    assert_eq!(runs(&lab), [""; 0]);
    assert_eq!(second["runs"][1]["reused"], 2);
    assert_eq!(without_reuse(second), first);

    lab.write("class/zeca/p.py", logging(&lab, "zeca", "print(n << 1)"));
    lab.juiz("grade p class --no-confine --time-limit 60")
        .says("stored results reused: 10 of 12; --fresh runs every case");
    assert_eq!(runs(&lab), ["zeca1", "zeca2"]);
}

#[test]
fn a_program_that_is_matched_by_trial_is_not_tried_again() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n", "2\n"), ("2\n", "4\n")]);
    lab.write("cases/q/1.in", "3\n")
        .write("cases/q/1.out", "9\n")
        .write("class/ana/work.py", logging(&lab, "ana", "print(n * n)"));
    let command = format!("grade p,q class {FLAGS}");
    let first = lab.juiz(&command).json();
    assert_eq!(first["runs"][1]["verdict"], "AC");
    assert!(runs(&lab).contains(&"ana1".to_owned()));
    assert_eq!(without_reuse(lab.juiz(&command).json()), first);
    assert_eq!(runs(&lab), [""; 0]);
}

#[test]
fn a_changed_case_or_program_runs_again() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class();
    grade(&lab, "");
    runs(&lab);

    lab.write("cases/p/2.in", "5\n")
        .write("cases/p/2.out", "10\n")
        .write("cases/p/3.in", "3\n")
        .write("cases/p/3.out", "6\n");
    grade(&lab, "");
    assert_eq!(runs(&lab), ["ana3", "ana5"]);

    lab.write("cases/p/1.out", "3\n");
    assert_eq!(verdicts(&grade(&lab, "")["runs"][0]), "WA AC AC");

    lab.write(
        "class/ana/p.py",
        "from mine import f\nprint(f(int(input())))\n",
    );
    for (factor, expected) in [(2, "WA AC AC"), (3, "AC WA WA")] {
        lab.write(
            "class/ana/mine.py",
            format!("def f(n): return {factor} * n\n"),
        );
        assert_eq!(verdicts(&grade(&lab, "")["runs"][0]), expected);
    }
}

#[test]
fn other_terms_and_fresh_run_everything() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class();
    lab.write("library/data", "");
    for flags in [
        "",
        "--fresh",
        "--memory-limit 900",
        "--output-limit 9",
        "--compare tokens",
        "--allow-read library",
        "--allow-read library",
    ] {
        grade(&lab, flags);
        assert_eq!(runs(&lab), ["ana1", "ana2"], "{flags}");
    }
    for _ in 0..2 {
        lab.juiz(&format!("submit p class/ana/p.py {FLAGS}"))
            .exits(0);
        assert_eq!(runs(&lab), ["ana1", "ana2"]);
    }
    // Confined, the program cannot write its log.
    let confined = lab.juiz("grade p class --time-limit 60 --format json");
    assert!(confined.run().get("reused").is_none());
}

#[test]
fn a_changed_checker_judges_again_and_its_failure_is_never_kept() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class();
    for (status, expected, reused) in [
        (0, "AC AC", Value::Null),
        (0, "AC AC", json!(2)),
        (1, "WA WA", Value::Null),
        (3, "JE JE", Value::Null),
        (3, "JE JE", Value::Null),
    ] {
        lab.write("check.py", format!("raise SystemExit({status})\n"));
        let run = &grade(&lab, "--checker check.py")["runs"][0];
        assert_eq!(verdicts(run), expected);
        assert_eq!(run["reused"], reused);
    }
}

#[test]
fn a_result_near_a_limit_runs_again() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n", "2\n")]);
    let busy = "import time\nwhile time.process_time() < 1.1: pass\nprint(2)\n";
    lab.write("class/busy/p.py", busy)
        .write("class/endless/p.py", "while True: pass\n")
        .write("class/large/p.py", "x = b'1' * (165 << 20)\nprint(2)\n")
        .write("class/lacks/p.py", "import no_such_library\n");
    for _ in 0..2 {
        let command = "grade p class --time-limit 2 --memory-limit 200 --format json";
        for run in lab.juiz(command).json()["runs"].as_array().unwrap() {
            assert_eq!(run["total"], 1);
            assert!(run.get("reused").is_none(), "{run:#}");
        }
    }
}

#[test]
fn a_library_that_no_compiler_lists_is_part_of_the_program() {
    if !needs(&["gcc", "ar"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n", "2\n")]);
    let main = "#include <stdio.h>\nint f(void);\nint main(void) { printf(\"%d\\n\", f()); }\n";
    lab.write("class/ana/p.c", main);
    for (value, verdict) in [(2, "AC"), (3, "WA")] {
        lab.write("lib/f.c", format!("int f(void) {{ return {value}; }}\n"));
        let script = "cd lib && gcc -c f.c && ar rcs libf.a f.o";
        let built = lab.program("sh").args(["-c", script]).status().unwrap();
        assert!(built.success());
        let run = lab
            .juiz("grade p class --flags '-L lib -lf' --format json")
            .run();
        assert_eq!(run["verdict"], verdict, "{run:#}");
    }
}

#[test]
fn the_output_of_a_stored_failure_can_still_be_saved() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class();
    lab.write("class/ana/p.py", "print(int(input()) ** 2)\n");
    grade(&lab, "");
    assert_eq!(grade(&lab, "--save-output out")["runs"][0]["reused"], 1);
    assert_eq!(lab.read("out/p/ana/1.stdout"), "1\n");
}

#[test]
fn a_case_that_changes_while_it_is_judged_is_not_stored() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n", "2\n")]);
    let answer = lab.path("cases/p/1.out");
    let body = format!("open({answer:?}, 'w').write('2\\n\\n')\nprint(2)");
    lab.write("class/ana/p.py", logging(&lab, "ana", &body));
    grade(&lab, "");
    lab.write("cases/p/1.out", "2\n");
    assert!(grade(&lab, "")["runs"][0].get("reused").is_none());
}

#[test]
fn a_derived_limit_costs_no_second_run_and_a_second_verify_none() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    // The large multiplier keeps every result far from the derived limit.
    lab.write(
        "k/problem.yaml",
        "name: k\nlimits:\n  time_multiplier: 1000\n",
    );
    for n in 1..=3 {
        lab.write(&format!("k/data/secret/{n}.in"), format!("{n}\n"))
            .write(&format!("k/data/secret/{n}.ans"), format!("{}\n", 2 * n));
    }
    lab.write(
        "k/submissions/accepted/a.py",
        logging(&lab, "a", "print(2 * n)"),
    )
    .write(
        "k/submissions/wrong_answer/w.py",
        logging(&lab, "w", "print(n * n)"),
    );
    let once = ["a1", "a2", "a3", "w1", "w2", "w3"];
    let verify = |flags: &str| {
        let command = format!("verify k --no-confine --format json {flags}");
        lab.juiz(&command).exits(0).json()
    };

    let first = verify("");
    assert_eq!(runs(&lab), once);
    assert_eq!(verdicts(&first["runs"][0]), "AC AC AC");
    assert!(first["runs"][0].get("reused").is_none());
    assert_eq!(without_reuse(verify("")), first);
    assert_eq!(runs(&lab), [""; 0]);
    verify("--fresh");
    assert_eq!(runs(&lab), once);
}
