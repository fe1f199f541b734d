//! Adding a case to a source, seeing it run, and reading the verdict at a glance.

use std::fs;

use crate::common::*;

const ECHO: &str = "print(input())\n";
/// It is wrong on a negative number.
const FLOOR: &str = "print(max(0, int(input())))\n";
const GENERATOR: &str =
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(-9, 9))\n";

/// A contest's folder, in which `A.py` and `B.py` each pass a case of their own.
fn contest() -> Lab {
    let lab = Lab::new();
    for name in ["A", "B"] {
        lab.write(&format!("{name}.py"), FLOOR)
            .write(&format!("{name}1.in"), "4\n")
            .write(&format!("{name}1.out"), "4\n");
    }
    lab.write("gen.py", GENERATOR).write("brute.py", ECHO);
    lab
}

fn judged(lab: &Lab, arguments: &str) -> String {
    verdicts(&lab.juiz(&format!("submit {arguments} --format json")).run())
}

#[test]
fn a_stored_case_is_judged_for_its_source_and_for_no_other() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = contest();
    lab.juiz("stress A.py --generator gen.py --reference brute.py --save")
        .exits(1);
    lab.write("answer.txt", "7\n")
        .write("C.py", FLOOR)
        .write("D.py", FLOOR);
    lab.write(
        ".cph/D.py_0a.prob",
        r#"{"tests": [{"input": "1\n", "output": "1\n"}]}"#,
    );
    for source in ["C.py", "D.py"] {
        lab.juiz_with(&format!("add {source} --answer answer.txt"), "8\n")
            .exits(0);
    }
    lab.juiz_with("add B.py --answer answer.txt --name A2", "7\n")
        .exits(0);
    assert_eq!(
        ["A.py", "B.py", "C.py", "D.py"].map(|it| judged(&lab, it)),
        ["AC WA", "AC AC", "WA", "AC WA"]
    );
    assert!(
        !lab.juiz("list A.py")
            .says("A-custom/1")
            .stdout
            .contains("B1")
    );
    lab.juiz_with("add E.py", "1\n").exits(2).says("E.py");
}

#[test]
fn an_added_case_outlives_a_change_of_layout_and_may_expect_nothing() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write("A.py", ECHO)
        .write("B.py", ECHO)
        .write("nothing", "");
    lab.juiz_with("add A.py --answer nothing", "8\n").exits(0);
    assert_eq!(judged(&lab, "A.py"), "WA");
    lab.write("A/1.in", "1\n").write("A/1.out", "1\n");
    assert_eq!(judged(&lab, "A.py"), "AC WA");
    assert_eq!(judged(&lab, ". B.py"), "AC");
    assert_eq!(judged(&lab, "A.py B.py"), "AC WA");
    lab.write("A/problem.toml", "[points]\ns1 = 100\n")
        .write("A/s1/1.in", "1\n")
        .write("A/s1/1.out", "1\n");
    assert!(judged(&lab, "A.py").contains("WA"));
}

#[test]
fn a_problem_may_be_named_like_a_source() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = contest();
    lab.write("cases/node.js/1.in", "1\n")
        .write("cases/node.js/1.out", "1\n");
    assert_eq!(judged(&lab, "node.js A.py"), "AC");
}

#[test]
fn a_failure_shows_no_full_score() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = contest();
    lab.write("p/problem.toml", "[points]\ns1 = 100\n")
        .write("p/s1/1.in", "1\n")
        .write("p/s1/1.out", "1\n");
    lab.juiz("stress ./p A.py --generator gen.py --reference brute.py --save")
        .exits(1);
    let run = lab.juiz("submit ./p A.py --format json").run();
    assert_eq!(
        (&run["verdict"], &run["score"]),
        (&json!("WA"), &Value::Null)
    );
    assert!(
        !lab.juiz("submit ./p A.py")
            .says("carry no points")
            .says("groups 1/2")
            .stdout
            .contains("100/100")
    );
}

#[test]
fn a_mistake_takes_fourteen_lines_and_says_each_thing_once() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    let numbers = |factor: u32| {
        (1001..1016)
            .map(|it| format!("{}\n", it * factor))
            .collect::<String>()
    };
    for case in ["sample/1", "small/1", "small/2", "large/1"] {
        lab.write(&format!("cases/p/{case}.in"), numbers(1))
            .write(&format!("cases/p/{case}.out"), numbers(2));
    }
    lab.write("problems/p/problem.toml", "hints = 'none'\n");
    let double = "import sys\nfor line in sys.stdin:\n    n = int(line)\n    print(2 * n)\n";
    for (mistake, once) in [
        ("2 * n + (n == 1007)", &["2014", "2015"][..]),
        ("2 * n + 5000", &["2002", "7002"]),
        ("n // (n - 1001)", &["ZeroDivisionError"]),
    ] {
        for locale in ["en", "pt"] {
            lab.write("a.py", double.replace("2 * n", mistake));
            let report = lab
                .juiz(&format!("submit p a.py --locale {locale}"))
                .exits(1)
                .stdout;
            assert!(report.lines().count() <= 14, "{report}");
            assert!(
                once.iter().all(|word| report.matches(word).count() == 1),
                "{report}"
            );
            let last = report.lines().last().unwrap();
            assert!(
                last.contains("ps 0/3") || last.contains("pos 0/3"),
                "{report}"
            );
        }
    }
}

#[test]
fn the_slowest_case_is_named_and_a_long_sentence_is_wrapped() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("0\n", "0\n"), ("1\n", "1\n"), ("0\n", "0\n")]);
    lab.write(
        "a.py",
        "import time\nn = int(input())\nwhile time.process_time() < 0.6 * n: pass\nprint(n)\n",
    );
    lab.juiz("submit p a.py --time-limit 20")
        .exits(0)
        .says("s (2), peak");
    lab.write(
        "b.py",
        "print(input('Por favor, digite aqui um numero: '))\n",
    );
    let report = lab
        .juiz("submit p b.py")
        .says("the judge reads all that is printed, so print only the answer")
        .stdout;
    assert!(
        report.lines().all(|line| line.chars().count() <= 100),
        "{report}"
    );
}

#[test]
fn verbose_shows_every_case_with_its_streams() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("31\n", "62\n"), ("44\n", "0\n")]);
    lab.write(
        "a.py",
        "import sys\nn = int(input())\nprint('seen', n, file=sys.stderr)\nprint(2 * n)\n",
    );
    let report = lab
        .juiz("submit p a.py -v")
        .exits(1)
        .says("AC 1 ")
        .says("│ 62")
        .says("│ seen 31")
        .stdout;
    assert_eq!(report.matches("│ seen 44").count(), 1, "{report}");
    assert!(!lab.juiz("submit p a.py").stdout.contains("seen 31"));
}

#[test]
fn an_own_input_with_no_answer_is_run_and_counts_neither_way() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = contest();
    lab.write("A2.in", "5150\n")
        .juiz_with("add A.py", "no number\n")
        .exits(0);
    lab.juiz("submit A.py")
        .exits(0)
        .says("│ 5150")
        .says("ValueError")
        .says("passed 1/1");
    let run = lab
        .juiz("submit A.py --case A2 --format json")
        .exits(0)
        .run();
    assert_eq!(
        (&run["total"], &run["unanswered"][0]["detail"]["output"]),
        (&json!(0), &json!("5150\n"))
    );
    lab.write("cases/p/1.in", "5150\n")
        .juiz("submit p A.py")
        .exits(2)
        .says("JE")
        .says("│ 5150");
}

#[test]
fn an_interactor_is_given_by_a_flag_and_verbose_has_the_whole_dialogue() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nfor i in range(n):\n    print(i, flush=True)\n    if int(input()) != 2 * i:\n        sys.exit(1)\nprint(-1)\n";
    let solution = "while (n := int(input())) >= 0:\n    print(2 * n, flush=True)\n";
    lab.write("interactor.py", interactor)
        .write("A1.in", "40\n")
        .write("A.py", solution);
    let report = lab
        .juiz("submit A.py --interactor interactor.py -v")
        .exits(0)
        .stdout;
    assert_eq!(
        [
            report.matches("│ < ").count(),
            report.matches("│ > ").count()
        ],
        [41, 40],
        "{report}"
    );
    lab.write("A.py", solution.replace("2 * n", "n * n"));
    assert_eq!(judged(&lab, "A.py --interactor interactor.py"), "WA");
}

#[test]
fn stress_needs_only_a_checker_and_says_on_what_that_failed() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = contest();
    let reads = "import sys\ngiven, got = (int(open(path).read()) for path in sys.argv[1:3])\n";
    lab.write("check.py", format!("{reads}assert got == given\n"));
    let failed = lab
        .juiz("stress A.py --generator gen.py --checker check.py")
        .exits(2)
        .says("│ -");
    let seed = failed
        .stderr
        .split("--seed ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    let input = Ran::from(
        lab.program("python3")
            .args(["gen.py", seed])
            .output()
            .unwrap(),
    )
    .stdout;
    assert!(failed.stderr.ends_with(&format!("│ {input}")), "{failed:?}");

    lab.write("check.py", format!("{reads}sys.exit(got != given)\n"));
    lab.juiz("stress A.py --generator gen.py --checker check.py --save")
        .exits(1);
    assert_eq!(judged(&lab, "A.py --checker check.py"), "AC WA");
    fs::remove_file(lab.path("check.py")).unwrap();
    lab.juiz("submit A.py").exits(2).says("the same --checker");
    lab.write("same.py", "print(3)\n")
        .juiz("stress A.py --generator same.py --reference brute.py")
        .exits(2)
        .says("ignores its seed");
}

#[test]
fn watch_goes_on_when_its_folder_is_deleted_and_restored() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    let fill = |source| {
        lab.write("s/A1.in", "-4\n")
            .write("s/A1.out", "-4\n")
            .write("s/A.py", source)
    };
    fill(FLOOR);
    let log = fs::File::create(lab.path("log")).unwrap();
    let mut command = lab.command("submit A.py --watch");
    let mut process = command
        .current_dir(lab.path("s"))
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .unwrap();
    let waits = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eventually("it ran", || lab.read("log").contains("Ran at "));
        fs::remove_dir_all(lab.path("s")).unwrap();
        eventually("it missed the source", || lab.read("log").contains("error"));
        fill(ECHO);
        eventually("it ran again", || lab.read("log").contains("AC accepted"));
    }));
    process.kill().unwrap();
    process.wait().unwrap();
    waits.unwrap();
}

#[test]
fn verify_checks_only_the_chosen_solutions_and_refuses_once() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("-1\n", "-1\n")]);
    lab.write("problems/p/problem.toml", "")
        .write("problems/p/solutions/accepted/echo.py", ECHO)
        .write("problems/p/solutions/accepted/floor.py", FLOOR);
    for (glob, status, runs) in [
        ("echo.py", 0, 1),
        ("'accepted/f*'", 1, 1),
        ("accepted", 1, 2),
        ("problems/p/solutions/accepted/echo.py", 0, 1),
    ] {
        let report = lab
            .juiz(&format!("verify p --solution {glob} --format json"))
            .exits(status)
            .json();
        assert_eq!(report["runs"].as_array().unwrap().len(), runs, "{glob}");
    }
    lab.juiz("verify p --solution '*.c'")
        .exits(2)
        .says("matches none");
    lab.write("problems/q/problem.toml", "time_limt = 1\n");
    let ran = lab.juiz("verify p q").exits(2);
    assert_eq!(
        (ran.stdout + &ran.stderr).matches("q/problem.toml").count(),
        1
    );
}
