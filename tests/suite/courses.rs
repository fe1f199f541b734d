//! Exercises as courses set them: prompts, part marks, files, languages, flags and memory checks.

use crate::common::*;

fn exercise(settings: &str, cases: &[(&str, &str)]) -> Lab {
    let lab = Lab::with_cases(cases);
    lab.write(
        "problems/p/problem.toml",
        format!("time_limit = 20\n{settings}"),
    );
    lab
}

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n{body}\nreturn 0; }}")
}

/// Each reads a count and that many numbers, and prints the double of each as it comes.
#[rustfmt::skip]
const PROMPTING: &[(&str, &str, &str)] = &[
    ("gcc", "a.c", "#include <stdio.h>\nint main(void) { int n, x; printf(\"Quantos? \"); scanf(\"%d\", &n); for (int i = 1; i <= n; i++) { printf(\"\\nValor %d:\\n\", i); scanf(\"%d\", &x); printf(\"%d\\n\", 2 * x); } }"),
    ("g++", "a.cpp", "#include <iostream>\nint main() { int n, x; std::cout << \"n = \"; std::cin >> n; for (int i = 1; i <= n; i++) { std::cout << i << \") \"; std::cin >> x; std::cout << 2 * x << '\\n'; } }"),
    ("python3", "a.py", "for i in range(int(input('Quantos? '))):\n    print(2 * int(input(f'Valor {i}: ')))"),
    ("python3", "b.py", "print('Quantos?')\nfor i in range(int(input())):\n    print('Valor', i, end=': ')\n    print(2 * int(input()))"),
    ("javac", "A.java", "class A { public static void main(String[] a) { var in = new java.util.Scanner(System.in); System.out.println(\"Quantos?\"); for (int n = in.nextInt(); n > 0; n--) { System.out.print(\"Valor \" + n + \": \"); System.out.println(2 * in.nextInt()); } } }"),
    ("node", "a.js", "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });\nlet n;\nprocess.stdout.write('Quantos? ');\nrl.on('line', (line) => { if (n === undefined) n = +line; else { console.log(2 * line); n--; } if (n) process.stdout.write(`Valor ${n}: `); else rl.close(); });"),
    ("go", "a.go", "package main\nimport \"fmt\"\nfunc main() { var n, x int; fmt.Print(\"Quantos? \"); fmt.Scan(&n); for ; n > 0; n-- { fmt.Print(\"Valor \", n, \": \"); fmt.Scan(&x); fmt.Println(2 * x) } }"),
    ("rustc", "a.rs", "fn ask(what: &str) -> i32 { println!(\"{what}:\"); let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap(); line.trim().parse().unwrap() }\nfn main() { for _ in 0..ask(\"Quantos\") { println!(\"{}\", 2 * ask(\"Valor 1\")); } }"),
    ("fpc", "a.pas", "var n, x, i: integer; begin write('Quantos? '); readln(n); for i := 1 to n do begin write('Valor ', i, ': '); readln(x); writeln(2 * x) end end."),
    ("fpc", "b.pas", "uses crt; var n, x, i: integer; begin clrscr; write('Quantos? '); readln(n); for i := 1 to n do begin write('Valor ', i, ': '); readln(x); textcolor(red); writeln(2 * x) end end."),
    ("ruby", "a.rb", "print 'Quantos? '\ngets.to_i.times { |i| print \"Valor #{i}: \"; puts 2 * gets.to_i }"),
    ("php", "a.php", "<?php echo 'Quantos? '; for ($n = intval(fgets(STDIN)); $n; $n--) { echo \"Valor $n: \"; echo 2 * intval(fgets(STDIN)), \"\\n\"; }"),
    ("bash", "a.sh", "printf 'Quantos? '; read n; for i in $(seq $n); do printf \"Valor $i: \"; read x; echo $((2 * x)); done"),
];

#[test]
fn prompts_are_left_out_in_every_language() {
    let lab = exercise(
        "ignore_prompts = true",
        &[("3\n1\n20\n3\n", "2\n40\n6\n"), ("1\n4\n", "9\n")],
    );
    for (tool, name, source) in PROMPTING {
        if needs(&[tool]) {
            let run = lab.submit(name, source, "");
            assert_eq!(verdicts(&run), "AC WA", "{name}: {run:#}");
        }
    }
}

#[test]
fn a_drawn_screen_may_scroll() {
    if !needs(&["fpc"]) {
        return;
    }
    let numbers = "1\n".repeat(80);
    let lab = exercise("ignore_prompts = true", &[(&numbers, &numbers)]);
    let source = "uses crt; var x, i: integer; begin for i := 1 to 80 do begin write('x: '); readln(x); writeln(x) end; readkey end.";
    assert_verdict(&lab.submit("a.pas", source, ""), "AC");
}

#[test]
fn prompts_between_the_values_of_one_line_are_left_out_too() {
    let lab = Lab::with_cases(&[("3 4", "7\n")]);
    let source = c(
        r#"int a, b; printf("a: "); scanf("%d", &a); printf("b: "); scanf("%d", &b); printf("%d\n", a + b);"#,
    );
    assert_verdict(&lab.submit("a.c", &source, ""), "WA");
    assert_verdict(&lab.submit("a.c", &source, "--ignore-prompts"), "AC");
}

#[test]
fn a_prompt_that_every_answer_holds_is_left_out_of_the_answers_too() {
    let read = |prompt: &str, label: &str| {
        c(&format!(
            r#"int n; printf("{prompt}"); scanf("%d", &n); printf("{label}%d\n", 2 * n);"#
        ))
    };
    for [first, second] in [
        ["Please enter n > Dobro: 2\n", "Please enter n > Dobro: 4\n"],
        ["Digite n:\r\nDobro: 2\r\n", "Digite n:\r\nDobro: 4\r\n"],
    ] {
        let lab = exercise("ignore_prompts = true", &[("1\n", first), ("2\n", second)]);
        for (source, expected) in [
            (read("Please entre n > ", "Dobro: "), "AC AC"),
            (read("", "Dobro: "), "AC AC"),
            (read("n? ", ""), "WA WA"),
        ] {
            assert_eq!(
                verdicts(&lab.submit("a.c", &source, "")),
                expected,
                "{source}"
            );
        }
    }
    // A label stays, and so do words that differ from one answer to the next.
    for (first, second, label, expected) in [
        ("Enter at 3: 2\n", "Enter at 6: 4\n", "", "WA WA"),
        ("Type: 2\n", "Type: 4\n", "", "WA WA"),
        ("Type: 2\n", "Type: 4\n", "Type: ", "AC AC"),
        ("Enter at: 2\n", "Enter at: 4\n", "Enter at: ", "AC AC"),
    ] {
        let lab = exercise("ignore_prompts = true", &[("1\n", first), ("2\n", second)]);
        let run = lab.submit("a.c", read("n? ", label), "");
        assert_eq!(verdicts(&run), expected, "{first}");
    }
}

#[test]
fn a_prompt_cannot_carry_the_answer() {
    let lab = exercise(
        "ignore_prompts = true",
        &[("1\n", "SIM\n"), ("2\n", "NAO\n")],
    );
    for body in [
        r#"printf("n: "); getchar(); puts("SIM"); puts("NAO");"#,
        r#"printf("SIM"); getchar(); getchar(); printf("NAO"); getchar(); puts("");"#,
        r#"int c = getchar(); getchar(); printf("Resposta %s: ", c == '1' ? "SIM" : "NAO"); getchar();"#,
    ] {
        assert_eq!(verdicts(&lab.submit("a.c", c(body), "")), "WA WA", "{body}");
    }
}

#[test]
fn a_failure_shows_the_run_as_the_student_saw_it() {
    let lab = exercise("ignore_prompts = true", &[("7\n8\n", "15\n")]);
    let in_c = c(
        r#"int a, b; printf("Nota 1: "); scanf("%d", &a); printf("Nota 2: "); scanf("%d", &b); printf("%d\n", a * b);"#,
    );
    let in_python = "print(int(input('Nota 1: ')) * int(input('Nota 2: ')))".to_owned();
    for (tool, name, source) in [("gcc", "a.c", in_c), ("python3", "a.py", in_python)] {
        if needs(&[tool]) {
            let run = lab.submit(name, source, "");
            assert_eq!(
                run["cases"][0]["detail"]["dialogue"],
                "Nota 1: 7\nNota 2: 8\n56\n"
            );
            assert!(message(&run).contains(r#""56" where "15""#), "{run:#}");
        }
    }
}

#[test]
fn what_is_not_a_prompt_is_explained() {
    let lab = exercise("ignore_prompts = true", &[("7\n", "14\n")]);
    for (tool, name, source, expected) in [
        (
            "gcc",
            "a.c",
            c(
                r#"int a; printf("n: "); scanf("%d", &a); printf("%d", 2 * a); getchar(); getchar();"#,
            ),
            "end it with a line break",
        ),
        (
            "python3",
            "a.py",
            "print(2 * int(input('Digite n\\n')))".to_owned(),
            "ends in : or ?",
        ),
    ] {
        if needs(&[tool]) {
            let run = lab.submit(name, source, "");
            assert!(
                run["verdict"] == "WA" && message(&run).contains(expected),
                "{run:#}"
            );
        }
    }
}

#[test]
fn settings_in_the_test_folder_beside_a_solution_hold() {
    let lab = Lab::new();
    lab.write("test/1.in", "")
        .write("test/1.out", "MEDIA=7.5\n")
        .write("a.c", c(r#"puts("7.50");"#));
    lab.juiz("submit a.c").exits(1);
    lab.write("test/problem.toml", "compare = 'numbers'");
    lab.juiz("submit a.c").exits(0);
}

#[test]
fn a_case_that_passes_plainly_runs_once() {
    let lab = Lab::with_cases(&[("1\n", "1\n")]);
    lab.juiz("submit p --ignore-prompts -- sh -c 'echo >> runs; cat'")
        .exits(0);
    assert_eq!(lab.read("runs"), "\n");
}

/// A lab whose groups `a` and `b` have four cases each. `cat` gets AC on `=`, PE on `p` and WA on `w`.
fn marked(settings: &str, a: &str, b: &str, flags: &str) -> Value {
    let lab = Lab::new();
    lab.write("problems/p/problem.toml", settings);
    for (group, kinds) in [("a", a), ("b", b)] {
        for (number, kind) in kinds.chars().enumerate() {
            let input = match kind {
                '=' => "1 2\n",
                'p' => "1  2\n",
                _ => "0\n",
            };
            lab.write(&format!("cases/p/{group}/{number}.in"), input);
            lab.write(&format!("cases/p/{group}/{number}.out"), "1 2\n");
        }
    }
    lab.juiz(&format!("submit p --format json {flags} -- cat"))
        .run()["score"]
        .take()
}

#[test]
fn part_marks_are_shared_among_cases() {
    let points = "[points]\na = 20\nb = 80";
    let with = |key: &str| format!("{key}\n{points}");
    assert_eq!(marked(points, "===w", "==ww", ""), 0);
    assert_eq!(marked(points, "===w", "==ww", "--partial-credit"), 15 + 40);
    assert_eq!(
        marked(&with("partial_credit = true"), "===w", "==ww", ""),
        15 + 40
    );
    assert_eq!(
        marked(
            &with("partial_credit = true\npe_credit = 0.5"),
            "==pp",
            "=pww",
            ""
        ),
        15 + 30
    );
    assert_eq!(marked(&with("pe_credit = 0.5"), "==pp", "=pww", ""), 10);
    assert_eq!(marked("pe_credit = 0.5", "==pp", "=www", ""), 50);
}

#[test]
fn named_files_take_the_place_of_stdin_and_stdout() {
    let lab = exercise(
        "input_file = 'soma.in'\noutput_file = 'soma.out'",
        &[("2 3\n", "5\n"), ("1 1\n", "3\n")],
    );
    let sum = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    let with_files = c(&format!(
        r#"freopen("soma.in", "r", stdin); freopen("soma.out", "w", stdout); {sum}"#
    ));
    let run = lab.submit("a.c", &with_files, "");
    assert_eq!(verdicts(&run), "AC WA");
    assert!(!run.to_string().contains("--allow-read"), "{run:#}");
    let run = lab.submit("b.c", c(sum), "");
    assert!(
        message(&run).contains("did not write soma.out") && message(&run).contains("soma.in"),
        "{run:#}"
    );

    lab.write("sum.sh", "read a b < soma.in; echo $((a + b)) > soma.out");
    assert_eq!(
        verdicts(&lab.juiz("submit p --format json -- sh sum.sh").run()),
        "AC WA"
    );
    lab.write("problems/p/solutions/accepted/a.c", with_files);
    lab.juiz_with("add p", "20 22\n").exits(0);
    assert_eq!(lab.read("cases/p/custom/1.out"), "42\n");
}

#[test]
fn only_the_languages_that_are_named_are_taken() {
    let lab = exercise("languages = ['c']", &[("", "")]);
    assert_verdict(&lab.submit("a.c", c(""), ""), "AC");
    let run = lab.submit("a.hs", "main = return ()", "");
    assert_verdict(&run, "CE");
    assert!(
        message(&run).contains("only C, and this solution is Haskell"),
        "{run:#}"
    );
    exercise("languages = ['cobol']", &[("", "")])
        .write("a.c", c(""))
        .juiz("submit p a.c")
        .exits(2)
        .says("cobol");
}

#[test]
fn a_problems_flags_apply_but_open_nothing() {
    let lab = exercise("[flags]\nc = ['-Wall', '-Werror']", &[("", "")]);
    assert_verdict(&lab.submit("a.c", c(""), ""), "AC");
    assert_verdict(&lab.submit("a.c", c("int unused;"), ""), "CE");

    let folder = lab.write("private/secret.h", "").path("private");
    lab.write(
        "problems/p/problem.toml",
        format!("[flags]\nc = ['-I{}']", folder.display()),
    );
    let run = lab.submit("a.c", format!("#include <secret.h>\n{}", c("")), "");
    assert!(
        run["verdict"] == "CE" || run["confinement"] == "none",
        "{run:#}"
    );
}

#[test]
fn a_leak_or_a_bad_access_is_a_run_time_error_with_its_line() {
    let lab = exercise("check_memory = true", &[("", "1\n")]);
    // The body starts on line 4.
    for (body, expected) in [
        (
            "int *p = malloc(4);\n*p = 1; printf(\"%d\\n\", *p); free(p);",
            None,
        ),
        (
            "volatile int *p = malloc(4); *p = 1; printf(\"%d\\n\", *p); exit(0);",
            None,
        ),
        (
            "\nint *p = malloc(4);\n*p = 1; printf(\"%d\\n\", *p);",
            Some("a.c, line 5: the memory that is allocated there"),
        ),
        (
            "volatile int *p = malloc(4);\np[1] = 1;\nputs(\"1\"); free((void *)p);",
            Some("a.c, line 5: an access outside"),
        ),
        (
            "volatile int *p = malloc(4); free((void *)p);\n\nputs(*p ? \"1\" : \"1\" + 0 * *p);",
            Some("a.c, line 6: memory that was already freed"),
        ),
    ] {
        let run = lab.submit("a.c", c(body), "");
        assert_verdict(&run, if expected.is_some() { "RE" } else { "AC" });
        assert!(message(&run).contains(expected.unwrap_or("")), "{run:#}");
    }
    if needs(&["g++"]) {
        let run = lab.submit(
            "a.cpp",
            "#include <cstdio>\nint main() { int *p = new int(1);\nstd::printf(\"%d\\n\", *p); }",
            "",
        );
        assert!(
            run["verdict"] == "RE" && message(&run).contains("a.cpp, line 2"),
            "{run:#}"
        );
    }
}

#[test]
fn a_folder_with_a_makefile_is_built_by_make() {
    if !needs(&["make"]) {
        return;
    }
    let lab = exercise("", &[("", "7\n")]);
    let makefile = "bin/prog: src/main.c\r\n\tmkdir -p bin\r\n\t$(CC) -DN=7 -o $@ $<\r\n\t./$@\r\n";
    lab.write("class/ana/Makefile", makefile)
        .write("class/ana/src/main.c", c(r#"printf("%d\n", N);"#));
    lab.write("class/ana/bin/prog", b"\x7fELF an old build");
    let stealing = format!("all:\n\tcat {}\n", lab.path("cases/p/1.out").display());
    lab.write("class/bia/Makefile", stealing)
        .write("class/bia/main.c", c(""));
    lab.juiz("submit p class/ana").exits(0);
    let report = lab.juiz("grade p class --format json").exits(0).json();
    assert_verdict(&report["runs"][0], "AC");
    assert_verdict(&report["runs"][1], "CE");
    if report["runs"][1]["confinement"] == "full" {
        assert!(
            message(&report["runs"][1]).contains("Permission denied"),
            "{report:#}"
        );
    }

    lab.write(
        "problems/p/problem.toml",
        "check_memory = true\ntime_limit = 20",
    );
    lab.write(
        "class/ana/src/main.c",
        c(r#"char *volatile p = malloc(1); printf("%d\n", p ? N : 0);"#),
    );
    lab.juiz("submit p class/ana")
        .exits(1)
        .says("main.c, line 4");
}

#[test]
fn each_kind_of_new_problem_works() {
    let lab = Lab::new();
    for kind in ["contest", "course", "function"] {
        lab.juiz(&format!("new {kind} --kind {kind}")).exits(0);
        lab.juiz(&format!("verify {kind} --time-limit 20")).exits(0);
    }
    lab.juiz_with("add contest", "Maria 7.5\n")
        .exits(2)
        .says("expected one line")
        .says("problems/contest/validator.c");
    lab.juiz_with("add course", "1\n2\n").exits(0);
    assert_eq!(lab.read("cases/course/custom/1.out"), "1.50\n");
}

#[test]
fn a_checker_or_validator_that_fails_says_why() {
    if !needs(&["python3"]) {
        return;
    }
    let deep = "def f(n):\n    return f(n - 1) if n % 2 else g(n)\ndef g(n):\n    return f(n - 1) if n else int('sete')\nf(30)";
    for (settings, program, command, reason) in [
        (
            "checker = { source = 't.py', protocol = 'testlib' }",
            deep,
            "submit p -- cat",
            "t.py, line 4: ValueError",
        ),
        (
            "checker = { source = 't.py', protocol = 'oj' }",
            deep,
            "submit p -- cat",
            "t.py, line 4: ValueError",
        ),
        (
            "checker = { source = 't.py', protocol = 'kattis' }",
            "pass",
            "submit p -- cat",
            "42 (AC) or 43 (WA)",
        ),
        (
            "validator = { source = 't.py', protocol = 'testlib' }",
            deep,
            "add p cases/p/1.in",
            "t.py, line 4: ValueError",
        ),
        (
            "validator = { source = 't.py', protocol = 'kattis' }",
            "pass",
            "add p cases/p/1.in",
            "status 42",
        ),
    ] {
        let lab = exercise(settings, &[("1\n", "1\n")]);
        lab.write("problems/p/t.py", program)
            .juiz(command)
            .exits(2)
            .says(reason);
    }
}
