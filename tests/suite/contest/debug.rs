//! `--debug`: checks on, `LOCAL` defined, stderr shown and limits relaxed.

use crate::common::*;

fn lab() -> Lab {
    Lab::with_cases(&[("3\n", "ok\n")])
}

/// A program with `body` on line 5, after `n` is read as 3.
fn program(headers: [&str; 2], body: &str) -> String {
    let [first, second] = headers;
    format!(
        "#include <stdio.h>\n#include <{first}>\n#include <{second}>\n\
         int main() {{ int n; scanf(\"%d\", &n);\n{body}\nputs(\"ok\"); }}\n"
    )
}

fn c(body: &str) -> String {
    program(["stdlib.h", "assert.h"], body)
}

#[track_caller]
fn assert_stops(run: &Value, line: u32, words: &str) {
    assert_verdict(run, "RE");
    assert_eq!(run["cases"][0]["place"]["line"], line, "{run:#}");
    assert!(message(run).contains(words), "{run:#}");
}

#[test]
fn a_fault_in_c_fails_the_case_at_its_line() {
    let lab = lab();
    for (body, words) in [
        ("int a[3]; a[n] = 1;", "index 3 is outside an array"),
        ("int *a = malloc(12); a[n] = 1;", "outside an array"),
        ("int big = 1000000000; big *= n;", "does not fit in int"),
        ("int *a = malloc(4); free(a); *a = n;", "already freed"),
        ("assert(n == 4);", "assert(n == 4) is false"),
    ] {
        assert_stops(&lab.submit("a.c", c(body), "--debug"), 5, words);
    }
    let leak = c("int *a = malloc(12); a = 0;");
    assert_verdict(&lab.submit("a.c", leak, "--debug"), "AC");
}

#[test]
fn a_failed_library_check_gives_the_users_line_after_any_amount_of_stderr() {
    if !needs(&["g++"]) {
        return;
    }
    let lab = lab();
    let noise = r#"for (int i = 0; i < 5000; i++) fputs("runtime error: no\n", stderr);"#;
    for (body, words) in [
        ("std::vector<int> v(3); v[n] = 1;", "container of size 3"),
        ("std::vector<int> v; n = v.back();", "empty container"),
        ("std::string s; n = s[n];", "standard library"),
        ("std::vector<int> v; v.at(n);", "std::out_of_range"),
    ] {
        let source = program(["vector", "string"], &format!("{noise} {body}"));
        assert_stops(&lab.submit("a.cpp", source, "--debug"), 5, words);
    }
}

#[test]
fn other_languages_turn_their_checks_on() {
    let rust = "fn main() {\nlet n = i32::MAX - 1 + std::env::args().count() as i32;\n\
                let _ = n + 1; println!(\"ok\"); }";
    let java = "class A { public static void main(String[] a) {\n\n\
                assert a.length > 0; System.out.println(\"ok\"); } }";
    let pascal = "var a: array[1..2] of longint; n: longint;\nbegin read(n);\n\
                  n := a[n]; writeln('ok') end.";
    let csharp = "class A { static void Main() {\nint n = int.Parse(System.Console.ReadLine());\n\
                  n *= 1000000000;\nSystem.Console.WriteLine(\"ok\"); } }";
    for (tool, name, source, words) in [
        ("rustc", "a.rs", rust, "overflow"),
        ("javac", "A.java", java, "AssertionError"),
        ("fpc", "a.pas", pascal, "201"),
        ("mcs", "a.cs", csharp, "Overflow"),
    ] {
        if needs(&[tool]) {
            let lab = lab();
            assert_verdict(&lab.submit(name, source, ""), "AC");
            assert_stops(&lab.submit(name, source, "--debug"), 3, words);
        }
    }
}

#[test]
fn local_takes_the_place_of_online_judge() {
    let c = c("#if !defined LOCAL || defined ONLINE_JUDGE\nreturn 1;\n#endif");
    let python =
        "import os\nif 'LOCAL' in os.environ and 'ONLINE_JUDGE' not in os.environ: print('ok')";
    let node = "if (process.env.LOCAL && !process.env.ONLINE_JUDGE) console.log('ok')";
    let java = "class A { public static void main(String[] a) { if (Boolean.getBoolean(\"LOCAL\") \
                && !Boolean.getBoolean(\"ONLINE_JUDGE\")) System.out.println(\"ok\"); } }";
    for (tool, name, source) in [
        ("gcc", "a.c", &*c),
        ("python3", "a.py", python),
        ("node", "a.js", node),
        ("javac", "A.java", java),
    ] {
        if needs(&[tool]) {
            assert_verdict(&lab().submit(name, source, "--debug"), "AC");
        }
    }
    if needs(&["make"]) {
        let lab = lab();
        lab.write("s/a.c", &c)
            .write("s/Makefile", "a: a.c\n\tgcc -o a a.c\n");
        lab.juiz("submit p s --debug").exits(0);
    }
}

#[test]
fn endless_recursion_has_its_line_and_a_local_freopen_is_named() {
    let lab = lab();
    let endless = "int f(int n) { return f(n + 1) + 1; }\nint main() { return f(0); }";
    let run = lab.submit("a.c", endless, "--debug --memory-limit 16");
    assert_stops(&run, 1, "the stack overflows");
    let template = c("#ifndef ONLINE_JUDGE\nfreopen(\"out.txt\", \"w\", stdout);\n#endif");
    let run = lab.submit("a.c", template, "--debug");
    assert!(message(&run).contains("\"out.txt\" at line 6"), "{run:#}");
}

#[test]
fn an_older_table_of_languages_gets_the_checks_too() {
    let lab = lab();
    let older = std::fs::read(repository("tests/fixtures/597ba31/languages.toml")).unwrap();
    lab.write("../config/juiz/languages.toml", older);
    let source = c("int a[3]; a[n] = 1;");
    assert_stops(&lab.submit("a.c", source, "--debug"), 5, "index 3");
}

#[test]
fn the_report_shows_its_terms_and_the_stderr_of_passing_cases() {
    let lab = Lab::with_cases(&[("3\n", "ok\n"), ("4\n", "no\n")]);
    let source = c(r#"fprintf(stderr, "n is %d\n", n);"#);
    let run = lab.submit("a.c", &source, "--debug --time-limit 3 --memory-limit 100");
    assert_eq!(run["cases"][0]["detail"]["stderr"], "n is 3");
    assert_eq!(run["setup"]["debug"], true);
    assert_eq!(run["setup"]["time_limit_ms"], 30_000.0);
    assert_eq!(run["setup"]["memory_limit_kib"], 712 * 1024);
    let usual = lab.submit("a.c", &source, "");
    assert_eq!(run["confinement"], usual["confinement"]);
    assert!(usual["cases"][0]["detail"].is_null());
    lab.juiz("submit p a.c --debug")
        .says("limits relaxed")
        .says("│ n is 3")
        .says("juiz submit p a.c --debug --case");
}

#[test]
fn run_and_stress_stop_at_the_line_and_build_only_the_solution_so() {
    let lab = lab();
    let as_judged = c("#ifndef ONLINE_JUDGE\nreturn 1;\n#endif");
    lab.write("a.c", c("int *a = malloc(12); a[n] = 1;"))
        .write("right.c", &as_judged)
        .write("checker.c", &as_judged)
        .write("gen.c", "#include <stdio.h>\nint main() { puts(\"3\"); }");
    lab.juiz_with("run a.c --debug", "3\n")
        .exits(1)
        .says("It fails at a.c, line 5");
    lab.juiz("stress p a.c --debug --generator gen.c --reference right.c")
        .exits(1)
        .says("It fails at a.c, line 5");
    let run = lab.submit("b.c", c(""), "--debug --checker checker.c");
    assert_verdict(&run, "AC");
}
