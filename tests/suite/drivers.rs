//! Exercises in which the student hands in a function.

use crate::common::*;

/// The problem that `juiz new` starts, whose function is `maior`.
fn function_problem() -> Lab {
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    lab
}

/// Each defines `maior`, and has a main program of its own that reads and prints.
#[rustfmt::skip]
const SOLUTIONS: &[(&str, &str, &str)] = &[
    ("gcc", "main.c", "#include <stdio.h>\nint maior(int a, int b) { return a > b ? a : b; }\nint main() { int a; scanf(\"%d\", &a); puts(\"meu teste\"); }"),
    ("g++", "Trabalho 1.cpp", "#include <iostream>\n#include \"funcoes.h\"\nint maior(int a, int b) { return a > b ? a : b; }\nint main() { std::cout << \"meu teste\"; }"),
    ("python3", "main.py", "import sys\nLIMITE = [10 ** 9]\nx = int(input('x: '))\nprint('meu teste', x)\ndef maior(a, b):\n    return min(LIMITE[0], max(a, b))\ndef main():\n    while True:\n        try: input()\n        except: pass\nmain()\nsys.exit(1)"),
    ("javac", "Main.java", "package aula;\npublic class Main { static int maior(int a, int b) { return Main.escolhe(a > b, a, b); }\nstatic int escolhe(boolean c, int a, int b) { return c ? a : b; }\npublic static void main(String[] a) { System.out.println(\"meu teste\"); } }"),
    ("node", "a.js", "const lines = require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n');\nconst maior = (a, b) => Math.max(a, b);\nconsole.log('meu teste', lines[5].length);\nfunction outra() {}"),
    ("node", "c.js", "const prompt = require('prompt-sync')();\nif (true) {\n  prompt('a');\n}\nelse {\n}\nconst maior = (a, b) =>\n  Math.max(a, b);\nconsole.log(maior(+prompt('a'), 1));"),
    ("node", "b.js", "import fs from 'fs';\nexport function maior(a, b) { return Math.max(a, b); }\nprocess.stdin.on('data', () => console.log('meu teste'));"),
];

#[test]
fn the_file_becomes_the_module_and_its_own_main_is_set_aside() {
    let lab = function_problem();
    for (tool, name, source) in SOLUTIONS {
        if needs(&[tool]) {
            assert_verdict(&lab.submit(name, source, "--time-limit 20"), "AC");
        }
    }
}

#[test]
fn a_misspelt_function_is_named() {
    let lab = function_problem();
    for (tool, name, source) in SOLUTIONS {
        if needs(&[tool]) {
            let run = lab.submit(name, source.replace("maior", "maiorr"), "--time-limit 20");
            assert!(
                run.to_string().contains(&format!(
                    "function maior, which {name} does not define. It has maiorr"
                )),
                "{run:#}"
            );
        }
    }
}

#[test]
fn a_function_with_another_heading_does_not_compile() {
    let lab = function_problem();
    for (name, heading) in [
        ("a.c", "float maior(float a, float b)"),
        ("a.c", "void maior(int a, int b)"),
        ("a.c", "int maior(int *a, int b)"),
        ("a.c", "int maior(int a, int b, int unused)"),
        ("a.c", "number maior(number a, number b)"),
        ("a.cpp", "char maior(int a, int b)"),
    ] {
        let run = lab.submit(
            name,
            format!("typedef long number;\n{heading}\n{{ for (;;); }}"),
            "",
        );
        let expected = format!("calls int maior(int a, int b), but {name} defines {heading}:");
        assert!(
            run["verdict"] == "CE" && message(&run).contains(&expected),
            "{run:#}"
        );
    }
    for source in [
        "int maior(const int x,int y)\n{ return x > y ? x : y; }",
        "typedef int number;\nnumber maior(signed x, number y) { return x > y ? x : y; }",
        "#if 1\nint maior(int x, int y) { return x > y ? x : y; }\n#else\nchar maior(char x) { }\n#endif",
    ] {
        assert_verdict(&lab.submit("a.c", source, ""), "AC");
    }
}

#[test]
fn a_heading_is_compared_by_the_types_that_the_solution_knows() {
    let lab = Lab::with_cases(&[("", "7\n")]);
    let driver = "#include <stdio.h>\n#include <stdint.h>\ntypedef struct point { int x; } Point;\ntypedef int64_t Big;\n\
        Big first(Point *points, size_t count);\nBig first(Point *, size_t);\nint main(void) { Point p = {7}; printf(\"%d\\n\", (int) first(&p, 1)); }";
    lab.write(
        "problems/p/problem.toml",
        "driver = { source = 'driver', module = 'f' }",
    )
    .write("problems/p/driver/main.c", driver);
    for (source, verdict) in [
        (
            "typedef struct { int x; } Point;\nlong first(Point p[], unsigned long n) { return p->x; }",
            "AC",
        ),
        (
            "struct point { int x; };\nlong first(struct point *p, unsigned long n) { return p->x; }",
            "AC",
        ),
        (
            "char first(int *p, unsigned long n, int more) { return *p; }",
            "CE",
        ),
        (
            "typedef struct { int x; } Point;\nint first(Point p[], unsigned long n) { return p->x; }",
            "CE",
        ),
    ] {
        assert_verdict(&lab.submit("a.c", source, ""), verdict);
    }
}

#[test]
fn errors_name_the_students_own_file_and_line() {
    let lab = function_problem();
    for (tool, name, source, verdict) in [
        (
            "gcc",
            "meu.c",
            "int maior(int a, int b) {\nreturn a b; }",
            "CE",
        ),
        (
            "python3",
            "meu.py",
            "def maior(a, b):\n    return a // 0",
            "RE",
        ),
        (
            "python3",
            "meu.py",
            "def maior(a, b):\n    return a b",
            "CE",
        ),
        (
            "node",
            "meu.js",
            "function maior(a, b) {\nreturn a.b.c; }",
            "RE",
        ),
        (
            "node",
            "meu.js",
            "function maior(a, b) {\nreturn a b; }",
            "CE",
        ),
    ] {
        if needs(&[tool]) {
            let run = lab.submit(name, source, "--time-limit 20");
            assert_verdict(&run, verdict);
            let places = [
                format!("{name}:2"),
                format!("{name}, line 2"),
                format!("{name}\", line 2"),
            ];
            assert!(
                places.iter().any(|place| message(&run).contains(place)),
                "{run:#}"
            );
        }
    }
}

#[test]
fn a_driver_may_include_the_module_and_forbid_warnings() {
    let lab = function_problem();
    let driver = lab
        .read("problems/p/driver/main.c")
        .replace("funcoes.h", "funcoes.c");
    let settings = lab.read("problems/p/problem.toml")
        + "[flags]\nc = ['-Wall', '-Werror', '-Wno-unused-result']";
    lab.write("problems/p/driver/c/teste.c", driver)
        .write("problems/p/problem.toml", settings);
    assert_verdict(&lab.submit("a.c", SOLUTIONS[0].2, ""), "AC");
}

#[test]
fn a_class_is_marked_by_the_file_that_is_named_after_the_module() {
    let lab = function_problem();
    let function = "int maior(int a, int b) { return a > b ? a : b; }";
    lab.write("class/ana/funcoes.c", function)
        .write("class/ana/main.c", "int main(void) { return 1; }");
    lab.write("class/bia.c", function)
        .write("class/caio.rb", "puts 3");
    let report = lab.juiz("grade p class --format json").exits(0).json();
    assert_verdict(&report["runs"][0], "AC");
    assert_verdict(&report["runs"][1], "AC");
    assert!(
        message(&report["runs"][2]).contains("no driver to call one in Ruby"),
        "{report:#}"
    );
    lab.juiz("submit p class/ana").exits(0);
}
