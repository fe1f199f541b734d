//! `juiz stress` and `--watch`.

use crate::common::*;

fn search(lab: &Lab, arguments: &str) -> Value {
    lab.juiz(&format!(
        "stress {arguments} --seconds 300 --time-limit 20 --format json"
    ))
    .exits(1)
    .json()
}

fn example(lab: &Lab, problem: &str, name: &str) {
    lab.write(
        name,
        std::fs::read(repository(&format!(
            "problems/{problem}/solutions/wrong_answer/{name}"
        )))
        .unwrap(),
    );
}

#[test]
fn a_sudoku_mistake_shrinks_to_the_grids_that_it_takes() {
    let lab = Lab::new();
    for (name, grids) in [
        ("sum_of_squares.c", 1),
        ("diagonal_boxes.c", 1),
        ("flag_not_reset.c", 2),
    ] {
        example(&lab, "sudoku", name);
        let found = search(&lab, &format!("sudoku {name} --seed 7"));
        let counterexample = &found["counterexample"];
        assert_eq!(
            counterexample["input"].as_str().unwrap().lines().count(),
            1 + 9 * grids,
            "{name}"
        );
        assert_ne!(counterexample["got"], counterexample["expected"]);
        assert_eq!(search(&lab, &format!("sudoku {name} --seed 7 -j 5")), found);
    }
}

#[test]
fn a_velha_mistake_shrinks_to_the_fewest_marks_and_is_saved() {
    let lab = Lab::new();
    example(&lab, "velha", "one_diagonal.c");
    let found = search(&lab, "velha one_diagonal.c --save");
    let input = found["counterexample"]["input"].as_str().unwrap();
    assert_eq!(
        (
            input.matches(['X', 'O']).count(),
            lab.read("cases/velha/custom/1.in").as_str()
        ),
        (3, input)
    );
    lab.juiz("submit velha one_diagonal.c --case custom")
        .exits(1);
    lab.juiz("test velha").exits(0);
}

#[test]
fn a_right_solution_has_no_counterexample() {
    let solution = repository("problems/velha/solutions/accepted/lines.c");
    let found = Lab::new()
        .juiz(&format!(
            "stress velha '{solution}' --seconds 0.3 --seed 3 --format json"
        ))
        .exits(0)
        .json();
    assert_eq!(
        json!([found["version"], found["seed"], found["counterexample"]]),
        json!([1, 3, null])
    );
    assert!(found["tried"].as_u64() > Some(0));
}

/// The problem is the largest of n numbers, and `wrong.c` starts from 0.
fn maximum() -> Lab {
    let lab = Lab::with_cases(&[("1\n5\n", "5\n")]);
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **a) {{ int n, x; {body} }}"
        )
    };
    let largest = |start| {
        program(&format!(
            "int m = {start}; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), m = x > m ? x : m; printf(\"%d\\n\", m);"
        ))
    };
    lab.write("right.c", largest(-999))
        .write("wrong.c", largest(0))
        .write("broken.c", program("return 3;"));
    lab.write("gen.c", program("srand(atoi(a[1])); printf(\"%d\\n\", n = 3 + rand() % 4); while (n--) printf(\"%d%c\", rand() % 100 - 70, n ? 32 : 10);"));
    lab.write(
        "problems/p/valid.c",
        program(
            "scanf(\"%d\", &n); c = 0; while (scanf(\"%d\", &x) == 1) c++; return n < 1 || c != n;",
        ),
    );
    lab
}

#[test]
fn other_inputs_are_cut_only_where_a_validator_vouches() {
    let (lab, arguments) = (
        maximum(),
        "p wrong.c --generator gen.c --reference right.c --seed 1",
    );
    let whole = search(&lab, arguments);
    assert!(
        whole["counterexample"]["input"]
            .as_str()
            .unwrap()
            .starts_with("3\n"),
        "{whole}"
    );
    lab.write(
        "problems/p/problem.toml",
        "validator = { source = 'valid.c', protocol = 'testlib' }",
    );
    let cut = &search(&lab, arguments)["counterexample"];
    assert_eq!(
        [
            &cut["input"],
            &cut["expected"],
            &cut["got"],
            &cut["verdict"]
        ],
        ["1\n-1\n", "-1\n", "0\n", "WA"]
    );
}

#[test]
fn a_broken_generator_or_reference_is_not_the_solutions_fault() {
    let lab = maximum();
    lab.juiz("stress p wrong.c --generator broken.c --reference right.c")
        .exits(2)
        .says("broken.c");
    lab.juiz("stress p wrong.c --generator gen.c --reference broken.c")
        .exits(2)
        .says("broken.c");
    lab.juiz("stress p wrong.c --generator gen.c")
        .exits(2)
        .says("--reference");
}

#[test]
fn a_saved_input_keeps_its_own_bytes() {
    let lab = Lab::with_cases(&[("", "")]);
    lab.write("gen.sh", r"printf 'n\343o\n'")
        .write("right.sh", "cat")
        .write("wrong.sh", "echo no");
    search(
        &lab,
        "p wrong.sh --generator gen.sh --reference right.sh --save",
    );
    for file in ["1.in", "1.out"] {
        let stored = std::fs::read(lab.path("cases/p/custom").join(file)).unwrap();
        assert_eq!(stored, b"n\xE3o\n");
    }
}

#[test]
fn watch_judges_again_and_cancels_a_run_in_progress() {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    let printing = |body: &str| {
        format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body} }}")
    };
    let save_by_rename = |source: String| {
        std::fs::rename(
            lab.write(".a.c.new", source).path(".a.c.new"),
            lab.path("a.c"),
        )
        .unwrap()
    };
    save_by_rename(printing("puts(\"no\");"));
    let log = std::fs::File::create(lab.path("log")).unwrap();
    let mut judge = lab
        .command("submit p a.c --watch --time-limit 200")
        .stdout(log)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eventually("the first report", || {
            lab.read("log").contains("passed 0/1")
        });
        // The slow program would outlast every wait here, and leaves a file to show that it runs.
        save_by_rename(printing("fclose(fopen(\"started\", \"w\")); sleep(300);"));
        let is_running = || {
            let mut files = walkdir::WalkDir::new(lab.root().join("tmp"))
                .into_iter()
                .flatten();
            files.any(|file| file.file_name() == "started")
        };
        eventually("the slow program runs", is_running);
        save_by_rename(printing("puts(\"ok\");"));
        eventually("the mended source passes", || {
            lab.read("log").contains("passed 1/1")
        });
        assert!(!is_running());
        // The cancelled run is not reported, so there are only the first report and the last.
        assert_eq!(lab.read("log").matches("passed ").count(), 2);
        lab.write("cases/p/2.out", "other\n")
            .write("cases/p/2.in", "");
        eventually("the new case is judged", || {
            lab.read("log").contains("passed 1/2")
        });
    }));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&judge),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    outcome.unwrap();
}

#[test]
fn a_lone_solution_is_searched_and_then_judged_on_the_saved_case() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write("A.py", "print(1)\n");
    lab.write("A1.in", "1\n");
    lab.write("A1.out", "1\n");
    lab.write("gen.py", "print(2)\n");
    lab.write("brute.py", "print(input())\n");
    lab.juiz("submit A.py --time-limit 20").exits(0);
    let found = search(&lab, "A.py --generator gen.py --reference brute.py --save");
    assert_eq!(found["counterexample"]["expected"], "2\n");
    lab.juiz("submit A.py --time-limit 20")
        .exits(1)
        .says("WA A-custom/1");
    lab.juiz("stress sudoku")
        .exits(2)
        .says("juiz stress sudoku sol.c");
}
