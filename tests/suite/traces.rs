//! The line at which a case went wrong, and the values there.

use crate::common::*;

fn trace_of(name: &str, source: &str) -> Value {
    let lab = Lab::with_cases(&[("30 40\n", "30\n70\n"), ("1 2\n", "1\n3\n")]);
    lab.write("problems/p/problem.toml", "hints = 'line'\n");
    let run = lab.submit(name, source, "--time-limit 1");
    assert!(run["hints"][0]["edits"].is_null() && run["cases"][0]["detail"]["trace"].is_null());
    run["cases"][1]["detail"]["trace"].clone()
}

fn values(trace: &Value) -> String {
    let pair = |it: &Value| {
        format!(
            "{}={}",
            it["name"].as_str().unwrap(),
            it["value"].as_str().unwrap()
        )
    };
    Vec::from_iter(trace["variables"].as_array().unwrap().iter().map(pair)).join(" ")
}

const C: &str = "#include <stdio.h>\nint id(int x) { return x; }\nint main(void) {\n  int a, b, s;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a);\n  LAST\n}\n";

#[test]
fn the_smallest_case_stops_at_its_first_wrong_byte_in_each_language() {
    for (tool, name, source, line, expected) in [
        (
            "gcc",
            "a.c",
            &*C.replace("LAST", "printf(\"%d\\n\", id(a) * b);"),
            7,
            "a=1 b=2",
        ),
        (
            "g++",
            "a.cpp",
            "#include <iostream>\n#include <vector>\nint main() {\n  std::ios::sync_with_stdio(false);\n  std::vector<int> v(2);\n  std::cin >> v[0] >> v[1];\n  std::cout << v[0] << '\\n';\n  std::cout << v[1] << '\\n';\n}\n",
            8,
            "v=[1, 2]",
        ),
        (
            "python3",
            "a.py",
            "a, b = map(int, input().split())\nprint(a)\nprint(a * b)\n",
            3,
            "a=1 b=2",
        ),
        (
            "node",
            "a.js",
            "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ')\nconsole.log(a)\nconsole.log(a * b)\n",
            3,
            "",
        ),
        (
            "javac",
            "Main.java",
            "class Main { public static void main(String[] x) {\n  int a = new java.util.Scanner(System.in).nextInt();\n  System.out.println(a);\n  if (a > 0) System.out.println(a);\n} }\n",
            4,
            "",
        ),
    ] {
        if needs(&[tool]) {
            let trace = trace_of(name, source);
            assert_eq!(
                (&trace["file"], &trace["line"]),
                (&json!(name), &json!(line))
            );
            assert_eq!(values(&trace), expected);
        }
    }
}

#[test]
fn an_early_end_a_crash_an_unset_variable_and_an_endless_loop_are_shown() {
    if !needs(&["gcc"]) {
        return;
    }
    for (last, moment, expected) in [
        ("if (a > b) puts(\"3\");", "ended", "a=1 b=2"),
        ("printf(\"%d\\n\", s - 1000);", "printed", "s=never set"),
        ("return a + b;", "stopped", "a=1 b=2"),
        (
            "for (s = 0; a < b; s = !s) putchar('3');",
            "looping",
            "a=1 b=2",
        ),
    ] {
        let trace = trace_of("a.c", &C.replace("LAST", last));
        assert_eq!(
            (&trace["moment"], &trace["line"]),
            (&json!(moment), &json!(7)),
            "{last}"
        );
        assert_eq!(values(&trace), expected);
    }
}

#[test]
fn the_origin_is_the_line_that_worked_the_value_out_or_chose_the_way() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("6\n", "right\n")]);
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\nint odd(int n) {{\nif (n % 2 == 0)\nreturn 1;\nreturn 0; }}\nint main(void) {{ int n, s = 0, i = 0;\nscanf(\"%d\", &n);\n{body}\n}}\n"
        )
    };
    for (name, source, role, line) in [
        ("a.c", c("s = n * 2;\nprintf(\"%d\\n\", s);"), "value", 8),
        (
            "a.c",
            c("if (n > 5)\ns = 1;\nif (s)\nputs(\"no\");"),
            "condition",
            8,
        ),
        ("a.c", c("if (odd(n))\nputs(\"no\");"), "condition", 3),
        // The loop's heading gave `i` its value, and its declaration did not.
        (
            "a.c",
            c("for (i = 7; i < 8; i++)\nprintf(\"%d\\n\", i);"),
            "condition",
            8,
        ),
        (
            "a.c",
            c("printf(\"ri\");\nif (n < 0)\nputs(\"ght\");"),
            "last_test",
            9,
        ),
        (
            "a.py",
            "def f(n):\n    return n * 2\nn = int(input())\nprint(f(n))\n".into(),
            "result",
            2,
        ),
    ] {
        let run = lab.submit(name, &source, "");
        let origin = &run["cases"][0]["detail"]["trace"]["origin"];
        assert_eq!(
            (&origin["role"], &origin["line"]),
            (&json!(role), &json!(line)),
            "{source}"
        );
    }
}
