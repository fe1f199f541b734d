//! One test among many, and the rest of what a failure's report says.

use crate::common::*;

/// Prints the largest number of each test, but 0 if all are negative.
const WRONG_MAX: &str = "for _ in range(int(input())):
    input(); print(max([0] + list(map(int, input().split()))))";
const RIGHT_MAX: &str = "for _ in range(int(input())):
    input(); print(max(map(int, input().split())))";

/// The texts of tests 1 to 40, joined.
fn forty(text: impl Fn(i64) -> String) -> String {
    (1..=40).map(text).collect()
}

/// The number that test `n` is about. Only that of test 27 is negative.
fn value(n: i64) -> i64 {
    if n == 27 { -n } else { n }
}

fn isolated(input: &str, answer: &str, source: &str, flags: &str) -> Value {
    let run = Lab::with_cases(&[(input, answer)]).submit("a.py", source, flags);
    assert_ne!(run["verdict"], "AC");
    run["cases"][0]["detail"]["test"].clone()
}

#[track_caller]
fn assert_test_27(test: &Value, [input, expected, got]: [&str; 3]) {
    assert_eq!(test["number"], 27, "{test:#}");
    assert_eq!(test["count"], 40);
    assert_eq!(test["passes_alone"], false);
    assert_eq!(test["input"], input);
    assert_eq!(test["expected"], expected);
    assert_eq!(test["got"], got);
}

#[test]
fn the_failing_test_is_shown_alone_with_its_file() {
    if !needs(&["python3"]) {
        return;
    }
    let input = format!("40\r\n{}", forty(|n| format!("2\r\n{} -99\r\n", value(n))));
    let lab = Lab::with_cases(&[(&input, &forty(|n| format!("{}\r\n", value(n))))]);
    lab.write("a.py", WRONG_MAX);
    lab.juiz("submit p a.py -o r.html -o r.json")
        .says("file: cases/p/1.in")
        .says("input of test 27 of 40, from line 54:\n    │ 1\n    │ 2\n    │ -27 -99\n");
    assert!(lab.read("r.json").contains("\"cases/p/1.in\""));
    assert!(lab.read("r.html").contains("Test 27 of 40"));
}

#[test]
fn tests_may_state_their_length_and_end_in_zeros_or_the_end_of_the_file() {
    if !needs(&["python3"]) {
        return;
    }
    let tests = forty(|n| {
        let length = 1 + n as usize % 2;
        format!("{length}\n{}", format!("{}\n", value(n)).repeat(length))
    });
    let answer = forty(|n| format!("Teste {n}\n{}\n\n", value(n)));
    let source = |skipped| {
        format!(
            "import sys
lines = iter(sys.stdin.read().split()[{skipped}:])
for k, n in enumerate(lines, 1):
    if n == '0': break
    print(f'Teste {{k}}\\n{{max([0] + [int(next(lines)) for _ in range(int(n))])}}\\n')"
        )
    };
    for (input, skipped, alone) in [
        (format!("40\n{tests}"), 1, "1\n2\n-27\n-27\n"),
        (format!("{tests}0\n"), 0, "2\n-27\n-27\n0\n"),
        (tests.clone(), 0, "2\n-27\n-27\n"),
    ] {
        let test = isolated(&input, &answer, &source(skipped), "");
        assert_test_27(&test, [alone, "Teste 1\n-27\n\n", "Teste 1\n0\n\n"]);
    }
}

#[test]
fn answers_may_differ_in_length_and_the_failure_may_be_a_crash_or_a_hang() {
    if !needs(&["python3"]) {
        return;
    }
    let input = format!("40\n{}", forty(|n| format!("{}\n", value(n))));
    let answer = forty(|n| match n % 3 {
        0 => format!("YES\n{}\n", value(n) / 3),
        _ => "NO\n".into(),
    });
    for (mistake, got) in [("n = 1", "NO\n"), ("1 / 0", "")] {
        let source = format!(
            "for _ in range(int(input())):
    n = int(input())
    if n < 0: {mistake}
    print('NO' if n % 3 else f'YES\\n{{n // 3}}')"
        );
        let test = isolated(&input, &answer, &source, "");
        assert_test_27(&test, ["1\n-27\n", "YES\n-9\n", got]);
    }
    let hangs =
        "for _ in range(int(input())):\n    n = int(input())\n    while n < 0: pass\n    print(n)";
    let answer = forty(|n| format!("{}\n", value(n)));
    let test = isolated(&input, &answer, hangs, "--time-limit 1");
    assert_test_27(&test, ["1\n-27\n", "-27\n", ""]);
}

#[test]
fn a_test_that_passes_alone_points_to_state_left_over() {
    if !needs(&["python3"]) {
        return;
    }
    let input = format!("40\n{}", forty(|n| format!("{}\n", value(n))));
    let lab = Lab::with_cases(&[(&input, &forty(|n| format!("{}\n", value(n))))]);
    let source = "best = -99
for _ in range(int(input())):
    best = max(best, int(input())); print(best)";
    lab.write("a.py", source)
        .juiz("submit p a.py")
        .says("Test 27 of 40, at line 28 of the input, is the first to fail, but it passes alone.")
        .says("got 27 │ 26↵");
}

#[test]
fn the_lines_of_one_test_are_not_taken_for_tests() {
    if !needs(&["python3"]) {
        return;
    }
    let input = format!("40\n{}", forty(|n| format!("{}\n", value(n))));
    let running_sums = forty(|n| format!("{}\n", (1..=n).map(value).sum::<i64>()));
    let sums = "s = 0\nfor _ in range(int(input())):\n    s += abs(int(input())); print(s)";
    assert!(isolated(&input, &running_sums, sums, "").is_null());
    let sorted = format!("-27\n{}", forty(|n| format!("{n}\n")).replace("27\n", ""));
    let sorts = "print(*sorted(abs(int(input())) for _ in range(int(input()))), sep='\\n')";
    assert!(isolated(&input, &sorted, sorts, "").is_null());
}

#[test]
fn a_class_gets_no_search_and_a_hidden_case_no_file() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("2\n1\n5\n1\n-5\n", "5\n-5\n")]);
    lab.write("class/ana.py", WRONG_MAX);
    let run = lab
        .juiz("grade p class --format json --feedback told")
        .run();
    assert_eq!(run["cases"][0]["file"], "cases/p/1.in");
    assert!(run["cases"][0]["detail"]["test"].is_null());
    assert!(!lab.read("told/ana.txt").contains("1.in"));
}

#[test]
fn stress_cuts_an_input_to_the_tests_that_fail() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n1\n5\n", "5\n")]);
    let input = format!("40\n{}", forty(|n| format!("1\n{}\n", value(n))));
    let forgets = "best = -99
for _ in range(int(input())):
    input(); best = max(best, int(input())); print(best)";
    lab.write("gen.sh", format!("printf '{input}'"))
        .write("right.py", RIGHT_MAX);
    for (source, cut) in [(WRONG_MAX, "1\n1\n-27\n"), (forgets, "2\n1\n26\n1\n-27\n")] {
        let found = lab
            .write("a.py", source)
            .juiz("stress p a.py --generator gen.sh --reference right.py --format json")
            .exits(1)
            .json();
        assert_eq!(found["counterexample"]["input"], cut);
        assert_eq!(found["cut"]["last"], 27);
    }
}

#[test]
fn the_last_line_counts_every_verdict() {
    let lab = Lab::with_cases(&[("a  b\n", "a b\n"), ("a\n", "b\n"), ("a\n", "a\n")]);
    let ran = lab.juiz("submit p -- cat");
    let last = ran.stdout.lines().last().unwrap();
    assert!(last.contains("passed 1/3, WA 1, PE 1"), "{last}");
}

#[test]
fn a_flag_is_named_only_if_it_makes_the_case_pass() {
    for (mode, output, answer, advice) in [
        ("exact", "0.33334\n", "0.33333\n", "--float-tolerance 1e-5"),
        ("lines", "x 2.5004\n", "x 2.5\n", "--float-tolerance 1e-3"),
        ("tokens", "1.50\n", "1.5\n", "--float-tolerance 1e-9"),
        ("numbers", "a=0.125\n", "0.12\n", "--float-tolerance 1e-2"),
        ("exact", "Yes\n", "YES\n", "--ignore-case"),
        ("tokens", "Yes  no\n", "YES NO\n", "--ignore-case"),
        (
            "lines",
            "Yes 1.001\n",
            "YES 1.0\n",
            "--ignore-case and --float-tolerance 1e-3",
        ),
        ("lines", "Yes  no\n", "YES NO\n", ""),
        ("lines", "0.33334\nNO\n", "0.33333\nYES\n", ""),
        ("lines", "1000001\n", "1000000\n", ""),
        ("lines", "2.5\n", "3.5\n", ""),
    ] {
        let lab = Lab::with_cases(&[(output, answer)]);
        lab.write("problems/p/problem.toml", format!("compare = \"{mode}\""));
        let submit = |flags: &str| lab.juiz(&format!("submit p {flags} -- cat"));
        let ran = submit("").exits(1).says(mode);
        if advice.is_empty() {
            assert!(!ran.stdout.contains("To allow"), "{}", ran.stdout);
        } else {
            ran.says(&format!("judge with {advice}"));
            submit(&advice.replace(" and ", " ")).exits(0);
        }
    }
}

#[test]
fn the_rerun_line_selects_only_its_case() {
    if !needs(&["bash"]) {
        return;
    }
    let names = [
        "-x",
        "a*",
        "a?",
        "[ab]",
        "{a,b}",
        "a,b",
        "a  b",
        "it's \"q\"",
        "a\\b",
        "a",
        "ab",
        "a/1",
        "$x!",
        "a\tb",
        "a{",
    ];
    let lab = Lab::new();
    for name in names {
        lab.write(&format!("p/{name}.in"), "1\n")
            .write(&format!("p/{name}.out"), "1\n");
    }
    for name in names {
        lab.write(&format!("p/{name}.out"), "2\n");
        let mut report = lab.juiz("submit ./p -- cat").exits(1).stdout;
        // The line in the rerun's own report must hold too.
        for _ in 0..2 {
            let (_, rest) = report.split_once("rerun: juiz").unwrap();
            let script = format!("\"$0\"{}", rest.lines().next().unwrap());
            let rerun = lab.program("bash").args(["-c", &script, JUIZ]).output();
            report = Ran::from(rerun.unwrap()).says("passed 0/1,").stdout;
        }
        lab.write(&format!("p/{name}.out"), "1\n");
    }
}

#[test]
fn a_sudoku_solution_that_fails_only_range_is_told_so() {
    if !needs(&["cc"]) {
        return;
    }
    // This takes any nine different numbers for the digits.
    let source = r#"#include <stdio.h>
int main(void) {
    int n, g[81];
    scanf("%d", &n);
    for (int k = 1; k <= n; k++) {
        int ok = 1;
        for (int i = 0; i < 81; i++) scanf("%d", g + i);
        for (int i = 0; i < 81; i++) for (int j = 0; j < i; j++)
            if (g[i] == g[j] && (i / 9 == j / 9 || i % 9 == j % 9 || BOX)) ok = 0;
        printf("Instancia %d\n%s\n\n", k, ok ? "SIM" : "NAO");
    }
}"#;
    let lab = Lab::new();
    let is_told = |same_box: &str| {
        lab.write("a.c", source.replace("BOX", same_box));
        let ran = lab.juiz("submit sudoku a.c --time-limit 20").exits(1);
        ran.stdout.contains("right on every grid of digits 1 to 9")
    };
    assert!(is_told("(i / 27 == j / 27 && i % 9 / 3 == j % 9 / 3)"));
    assert!(!is_told("0"));
}
