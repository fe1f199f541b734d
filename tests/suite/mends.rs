//! A small edit that passes every case.

use crate::common::*;

const SUMS: [(&str, &str); 3] = [("1\n", "1\n"), ("3\n", "6\n"), ("4\n", "10\n")];
const PYTHON: &str = "n = int(input())\ns = 0\nfor i in range(n + 1):\n    s -= i\nprint(s)\n";

#[test]
fn the_edit_that_passes_is_found_in_each_language() {
    let body = "\n  int s = 0;\n  for (int i = 1; i < n; i++) s += i;\n";
    let c = format!(
        "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n);{body}  printf(\"%d\\n\", s);\n}}\n"
    );
    let java = format!(
        "class Main {{\npublic static void main(String[] a) {{ int n = new java.util.Scanner(System.in).nextInt();{body}  System.out.println(s);\n}} }}\n"
    );
    let node = format!(
        "\nconst n = +require('fs').readFileSync(0, 'utf8');{}console.log(s);\n",
        body.replace("int", "let")
    );
    for (tool, name, source, text) in [
        ("gcc", "a.c", &*c, "  for (int i = 1; i <= n; i++) s += i;"),
        ("g++", "a.cpp", &c, "  for (int i = 1; i <= n; i++) s += i;"),
        (
            "javac",
            "Main.java",
            &java,
            "  for (int i = 1; i <= n; i++) s += i;",
        ),
        (
            "node",
            "a.js",
            &node,
            "  for (let i = 1; i <= n; i++) s += i;",
        ),
        ("python3", "a.py", PYTHON, "    s += i"),
    ] {
        if needs(&[tool]) {
            let run = Lab::with_cases(&SUMS).submit(name, source, "--time-limit 10");
            assert_eq!(
                run["hints"][0]["edits"],
                json!([{"line": 4, "text": text}]),
                "{name}"
            );
            assert_eq!(run["hints"][0]["place"]["line"], 4);
        }
    }
}

#[test]
fn a_teacher_chooses_how_much_is_given_away() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&SUMS);
    for (level, has_trace, has_edits) in [
        ("none", false, false),
        ("line", true, false),
        ("mend", true, true),
    ] {
        lab.write("problems/p/problem.toml", format!("hints = '{level}'\n"));
        let run = lab.submit("a.py", PYTHON, "").to_string();
        assert_eq!(
            (run.contains("\"trace\""), run.contains("\"edits\"")),
            (has_trace, has_edits)
        );
    }
}

#[test]
fn an_edit_that_fails_a_generated_input_is_not_offered() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("2 2\n", "4\n"), ("0 0\n", "0\n")]);
    let source = "a, b = map(int, input().split())\nprint(a - b)\n";
    let edit = || lab.submit("a.py", source, "")["hints"][0]["edits"][0]["text"].clone();
    assert_eq!(edit(), "print(a + b)");
    lab.write(
        "problems/p/problem.toml",
        "generator = { source = 'g.py' }\nreference = 'r.py'\n",
    )
    .write("problems/p/g.py", "print(3, 5)\n")
    .write("problems/p/r.py", source.replace('-', "*"));
    assert_ne!(edit(), "print(a + b)");
}

#[test]
fn feedback_has_a_mend_but_no_value_or_word_of_a_hidden_case() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("7351\n", "Segredo 7351\n"), ("8462\n", "Segredo 8462\n")]);
    lab.write(
        "class/ana.py",
        "n = int(input())\nprint('Segredo', n + 1)\n",
    )
    .write("class/bia.py", "n = input()\nprint('Sxyzwko', n)\n");
    lab.juiz("grade p class --feedback back").exits(0);
    let [ana, bia] = ["ana", "bia"].map(|name| lab.read(&format!("back/{name}.txt")));
    assert!(
        ana.contains("print('Segredo', n)") && !ana.contains("7351"),
        "{ana}"
    );
    assert!(!bia.contains("egred") && !bia.contains("7351"), "{bia}");
}

#[test]
fn a_warning_that_changes_nothing_is_no_hint_and_one_under_werror_is() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::with_cases(&[("2\n", "1\n2\n")]);
    let source = "#include <stdio.h>\nint main(void) {\n    int n = 0;\n    scanf(\"%d\", &n);\n    while (n > 0)\n        printf(\"%d\\n\", n--);\n        return 0;\n}\n";
    for level in ["line", "mend"] {
        lab.write("problems/p/problem.toml", format!("hints = '{level}'\n"));
        assert!(lab.submit("a.c", source, "")["hints"].is_null(), "{level}");
    }
    lab.write(
        "problems/p/problem.toml",
        "[flags]\nc = ['-Wall', '-Werror']\n",
    );
    let run = lab.submit("a.c", source.replace("&n", "n"), "");
    assert_eq!(run["hints"][0]["name"], "scanf-without-ampersand");
}

#[test]
fn a_warning_stays_where_its_slip_is_made_twice_in_one_call() {
    if !needs(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) { int a = 0, b = 0;\nscanf(\"%d %d\", a, b);\nprintf(\"%d\\n\", a + b);\n}\n";
    let run = Lab::with_cases(&[("1 2\n", "3\n")]).submit("a.c", source, "");
    assert_eq!(run["hints"][0]["name"], "scanf-without-ampersand");
    assert_eq!(
        run["hints"][0]["edits"][0]["text"],
        "scanf(\"%d %d\", &a, &b);"
    );
}

#[test]
fn a_trait_of_just_the_failing_inputs_is_named() {
    let lab = Lab::with_cases(&[
        ("-1\n", "1\n"),
        ("2\n", "2\n"),
        ("-5\n", "5\n"),
        ("0\n", "0\n"),
    ]);
    let run = lab.submit("a.sh", "cat\n", "");
    assert!(
        run["notes"].to_string().contains("has a negative number"),
        "{run}"
    );
}

#[test]
fn a_slip_that_is_made_twice_is_mended_in_both_places() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::with_cases(&[
        ("1 1 5\n", "no\n"),
        ("1 5 1\n", "no\n"),
        ("5 1 1\n", "no\n"),
        ("2 2 2\n", "yes\n"),
    ]);
    let test = "if (a + b > c || a + c > b || b + c > a) puts(\"yes\");";
    let source = format!(
        "#include <stdio.h>\nint main(void) {{ int a, b, c; scanf(\"%d %d %d\", &a, &b, &c);\n{test}\nelse puts(\"no\");\n}}\n"
    );
    let hint = &lab.submit("a.c", source, "")["hints"][0];
    assert_eq!(
        hint["edits"],
        json!([{"line": 3, "text": test.replace("||", "&&")}])
    );
}

#[test]
fn an_edit_that_breaks_a_format_is_no_mend() {
    // Read into a `float` by `%d`, the bits of 50 are a number far below 1.
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  \
        puts(n > 1 ? \"very big\" : \"little one\");\n}\n";
    let run = Lab::with_cases(&[("50\n", "little one\n")]).submit("a.c", source, "");
    assert_eq!(run["verdict"], "WA");
    assert!(!run["hints"].to_string().contains("float"), "{run:#}");
}
