//! A cache, a forked interpreter or a suspended sleeper gives the result of the slow way.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::*;

#[test]
fn copies_of_a_program_that_prints_a_set_get_one_mark_and_it_is_not_full() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("", "sim nao\n"); 20]);
    for student in ["ana", "bia", "caio"] {
        lab.write(&format!("class/{student}.py"), "print(*{'sim', 'nao'})\n");
    }
    let mut seen = Vec::new();
    for (start, flags) in [
        ("", "-j 2"),
        ("", ""),
        ("fresh", "--fresh -j 3"),
        ("warm", "--fresh -j 1"),
        ("", "--no-confine"),
    ] {
        let mut command = lab.command(&format!(
            "grade p class --time-limit 60 --format json {flags}"
        ));
        let report = Ran::from(command.env("JUIZ_PYTHON_START", start).output().unwrap()).json();
        seen.extend(report["runs"].as_array().unwrap().iter().map(verdicts));
    }
    seen.push(verdicts(
        &lab.juiz("submit p class/ana.py --time-limit 60 --format json")
            .run(),
    ));
    assert!(seen.iter().all(|one| *one == seen[0]), "{seen:#?}");
    assert!(
        seen[0].contains("AC") && seen[0].contains("WA"),
        "{}",
        seen[0]
    );
    for (case, verdict) in (1..=4).zip(seen[0].split(' ')) {
        let alone = format!("submit p class/ana.py --time-limit 60 --format json --case ./{case}");
        assert_verdict(&lab.juiz(&alone).run(), verdict);
    }
}

/// Each row is a file, and the texts that it may be given. An empty text removes a file that can go.
#[rustfmt::skip]
const EDITS: &[(&str, &[&str])] = &[
    ("cases/p/1.in", &["7\n", "7\r\n", "\u{feff}7\n", "7", "8\n"]),
    ("cases/p/1.out", &["7\n", "7\r\n", "\u{feff}7\n", "7", "7 \n", "7.0\n", "8\n"]),
    ("cases/p/2.in", &["não\n", "NÃO\n", "0.5\n"]),
    ("cases/p/2.out", &["não\n", "nao\n", "NÃO\r\n", "0.51\n"]),
    ("cases/p/2.files/more.txt", &["", "1", "2"]),
    ("problems/p/problem.toml", &[
        "compare = 'exact'", "compare = 'lines'", "compare = 'tokens'", "compare = 'numbers'", "ignore_case = true",
        "ignore_accents = true", "float_tolerance = 0.1", "ignore_prompts = true", "output_file = 'out.txt'",
        "compare = 'exact'\npe_credit = 0.5", "[points]\n1 = 30\n2 = 70", "languages = ['shell']",
        "checker = { source = 'check.sh', protocol = 'testlib' }",
    ]),
    ("problems/p/check.sh", &["exit 0", "exit 1", "cmp -s \"$2\" \"$3\""]),
    ("class/ana/p.sh", &[
        ". ./part.sh; read x; echo $x$more", "read x; printf '%s\\r\\n' $x", "read x; echo $x; cat more.txt",
        "printf 'x: '; read x; echo $x", "cat > out.txt",
    ]),
    ("class/ana/part.sh", &["more=", "more=' '", "exit 3"]),
    ("class/bia/p.py", &["print(input())", "print(input(), end='\\r\\n')", "print(*{input(), ''})", "print(float(input()))"]),
];

/// A report without what is measured, and without the marks of reuse.
fn without_figures(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| {
                !["reused", "cpu_ms", "wall_ms", "memory_kib"].contains(&name.as_str())
            });
            fields.values_mut().for_each(without_figures);
        }
        Value::Array(items) => items.iter_mut().for_each(without_figures),
        _ => {}
    }
}

#[test]
fn after_any_edits_a_reused_result_equals_a_fresh_one() {
    if !needs(&["python3", "bash"]) {
        return;
    }
    let lab = Lab::new();
    let edit = |file: &str, text: &str| match text {
        "" => drop(std::fs::remove_file(lab.path(file))),
        _ => drop(lab.write(file, text)),
    };
    EDITS.iter().for_each(|(file, texts)| edit(file, texts[0]));
    let grade = |flags: &str, namespace: &str| {
        let mut command = lab.command(&format!(
            "grade p class --time-limit 60 --format json {flags}"
        ));
        command.env("JUIZ_RESULTS_NAMESPACE", lab.root().join(namespace));
        Ran::from(command.output().unwrap()).json()
    };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut history = vec![
        ("class/ana/p.sh", EDITS[7].1[1]),
        ("cases/p/1.out", "7\r\n"),
        ("cases/p/1.out", "7\n"),
    ];
    history.extend((0..40).map(|_| {
        let (file, texts) = EDITS[random.random_range(0..EDITS.len())];
        (file, *texts.choose(&mut random).unwrap())
    }));
    let mut reuses = 0;
    for (step, (file, text)) in history.iter().enumerate() {
        edit(file, text);
        let mut reused = grade("", "kept");
        if !reused.to_string().contains("\"reused\"") {
            continue;
        }
        reuses += 1;
        let mut fresh = grade("--fresh", "apart");
        without_figures(&mut reused);
        without_figures(&mut fresh);
        assert_eq!(reused, fresh, "after {:?}", &history[..=step]);
    }
    assert!(reuses > 20, "{reuses}");
}

#[test]
#[cfg(all(target_os = "linux", not(portable)))]
fn a_case_that_fails_for_having_been_suspended_runs_again_alone() {
    let lab = Lab::with_cases(&[("", "undisturbed\n"); 6]);
    let source = r#"#include <signal.h>
        #include <stdio.h>
        #include <time.h>
        #include <unistd.h>
        volatile int was_resumed;
        void note(int signal) { was_resumed = 1; }
        int main(void) {
            signal(SIGCONT, note);
            usleep(400000);
            while (clock() < CLOCKS_PER_SEC / 4);
            puts(was_resumed ? "resumed" : "undisturbed");
        }"#;
    assert_verdict(&lab.submit("a.c", source, "-j 2 --time-limit 30"), "AC");
}

#[test]
fn a_program_that_relies_on_the_order_of_a_set_does_not_pass_by_luck() {
    if !needs(&["python3"]) {
        return;
    }
    let source = "print(*set('abcdef'))";
    let lab = Lab::new();
    let mut python = lab.program("python3");
    let with_one_seed = python.env("PYTHONHASHSEED", "1").args(["-c", source]);
    let answer = Ran::from(with_one_seed.output().unwrap()).stdout;
    let lab = Lab::with_cases(&[("", answer.as_str()); 13]);
    lab.write("a.py", source)
        .write("helped/main.py", "from helper import show\nshow()")
        .write("helped/helper.py", format!("def show(): {source}"))
        .write(
            "scripted/run",
            format!("#!/bin/sh\npython3 -c \"{source}\""),
        );
    for solution in ["a.py", "helped", "scripted"] {
        let run = lab
            .juiz(&format!("submit p {solution} --format json"))
            .run();
        assert_eq!(
            (&run["verdict"], &run["passed"]),
            (&json!("WA"), &json!(1)),
            "{solution}"
        );
    }
}
