//! The flags that juiz adds to a compile are never the student's fault.

use std::os::unix::fs::PermissionsExt;

use crate::common::*;

/// Only the optimiser suspects that `wettest` may be unset.
const WETTEST: &str = "#include <stdio.h>\nint main(void) {\n int days = 0, d, rain, wettest;\n\
    if (scanf(\"%d\", &days) != 1) return 1;\n\
    for (d = 0; d < days && scanf(\"%d\", &rain); d++) { if (d == 0) wettest = rain; else if (rain > wettest) wettest = rain; }\n\
    #ifdef __OPTIMIZE__\n printf(\"%d\\n\", wettest);\n#else\n printf(\"slow %d\\n\", wettest);\n#endif\n return 0;\n}\n";

const UNUSED: &str = "#include <stdio.h>\nint main(int count, char **words) { int unused; puts(\"5\"); return 0; }\n";

fn lab() -> Lab {
    Lab::with_cases(&[("2 5 3\n", "5\n")])
}

fn notes(run: &Value) -> String {
    run["notes"].to_string()
}

#[test]
fn a_warning_that_only_optimising_gives_is_no_error_and_the_program_is_still_optimised() {
    let lab = lab();
    for name in ["a.c", "a.cpp"] {
        for flags in [
            "-Wall -Wextra -Werror -ansi -pedantic",
            "-Werror=uninitialized -Wall",
        ] {
            assert_verdict(
                &lab.submit(name, WETTEST, &format!("--flags '{flags}'")),
                "AC",
            );
        }
    }
    lab.write(
        "problems/p/problem.toml",
        "check_memory = true\n[flags]\nc = ['-Wall', '-Werror']",
    );
    assert_verdict(
        &lab.submit("a.c", WETTEST.replace("slow ", ""), "--time-limit 20"),
        "AC",
    );
}

#[test]
fn what_the_users_own_command_refuses_is_refused() {
    let lab = lab();
    for (source, flags, error) in [
        (UNUSED, "-Wall -Werror", "unused variable"),
        (
            "int main(void) { puts(\"5\"); return 0; }",
            "-Wall -Werror",
            "implicit declaration",
        ),
    ] {
        let run = lab.submit("a.c", source, &format!("--flags '{flags}'"));
        assert!(
            run["verdict"] == "CE" && message(&run).contains(error),
            "{run:#}"
        );
    }
    // The warnings that juiz asks for become no errors, and are not shown beside a real one.
    assert_verdict(&lab.submit("a.c", UNUSED, "--flags -Werror"), "AC");
    let run = lab.submit("a.c", format!("{UNUSED}int broken = ;"), "");
    assert!(
        run["verdict"] == "CE" && !message(&run).contains("warning"),
        "{run:#}"
    );
}

#[test]
fn a_source_that_compiles_only_as_the_compiler_comes_is_judged() {
    let lab = lab();
    // When it optimises, the C library makes a macro of this name.
    let own_tolower = "#include <ctype.h>\n#include <stdio.h>\nint tolower(int c) { return c + 1; }\nint main(void) { puts(\"5\"); }";
    let run = lab.submit("a.c", own_tolower, "");
    assert!(
        run["verdict"] == "AC" && notes(&run).contains("-O2"),
        "{run:#}"
    );

    // C++20 took this operator away.
    let reads_into_pointer = "#include <iostream>\nvoid read(char word[]) { std::cin >> word; }\nint main() { char word[9]; read(word); read(word); std::cout << word << '\\n'; }";
    let mut own_command = lab.write("a.cpp", reads_into_pointer).program("g++");
    let compiles = own_command
        .args(["-fsyntax-only", "a.cpp"])
        .output()
        .unwrap()
        .status
        .success();
    assert_verdict(
        &lab.submit("a.cpp", reads_into_pointer, ""),
        if compiles { "AC" } else { "CE" },
    );
}

#[test]
fn warnings_are_shown_on_a_pass_if_a_flag_asks_for_them() {
    let lab = lab();
    assert!(lab.submit("a.c", UNUSED, "")["notes"].is_null());
    assert!(lab.submit("a.c", UNUSED, "--flags -Wshadow")["notes"].is_null());
    // The second time, the program comes from the cache.
    for _ in 0..2 {
        let shown = lab
            .juiz("submit p a.c --flags -Wall")
            .exits(0)
            .says("a.c:2:")
            .says("unused variable");
        assert!(!shown.stdout.contains("unused parameter"));
    }
    for (tool, name, source, flag, warning) in [
        (
            "javac",
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println((int) 5); } }",
            "-Xlint:all",
            "redundant cast",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { let n = 5; let n = n; println!(\"{n}\"); std::iter::once(1).count(); }",
            "-Wunused-results",
            "unused result",
        ),
    ] {
        if needs(&[tool]) {
            let run = lab.submit(name, source, &format!("--time-limit 20 --flags {flag}"));
            assert!(
                run["verdict"] == "AC" && notes(&run).contains(warning),
                "{run:#}"
            );
        }
    }
}

#[test]
fn the_warnings_on_a_driver_are_not_the_students_to_see() {
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    let driver = lab.read("problems/p/driver/main.c") + "static int secret;\n";
    lab.write("problems/p/driver/main.c", driver);
    let source = "int maior(int a, int b) { int own; return a > b ? a : b; }";
    let shown = notes(&lab.submit("main.c", source, "--flags -Wall"));
    assert!(
        shown.contains("main.c:1:") && shown.contains("own") && !shown.contains("secret"),
        "{shown}"
    );
}

#[test]
fn the_users_own_sanitizers_work() {
    let source = "#include <stdio.h>\nint main(void) { puts(\"5\"); }";
    assert_verdict(
        &lab().submit("a.c", source, "--flags -fsanitize=address --time-limit 20"),
        "AC",
    );
}

#[test]
fn the_hints_come_from_the_one_compile() {
    let lab = lab();
    let log = lab.path("log");
    lab.write(
        "counting",
        format!(
            "#!/bin/sh\ncase \"$*\" in *' -w '*) ;; *a.out*) echo >> {log:?};; esac\nPATH={:?} exec gcc -DCOUNTED \"$@\"\n",
            std::env::var("PATH").unwrap()
        ),
    );
    std::fs::set_permissions(lab.path("counting"), std::fs::Permissions::from_mode(0o755)).unwrap();
    lab.write(
        "../config/juiz/languages.toml",
        format!("[c]\nprograms = [{:?}]\nfaster = []", lab.path("counting")),
    );
    let source =
        "#include <stdio.h>\nint main(void) { int n = 1; if (n = 2) printf(\"%d\\n\", n); }";
    let run = lab.submit("a.c", source, "--no-confine");
    assert_eq!(run["hints"][0]["place"]["line"], 2, "{run:#}");
    assert_eq!(lab.read("log"), "\n");
}

#[test]
fn the_memory_check_fails_an_output_that_comes_from_unset_memory() {
    let lab = Lab::with_cases(&[("5\n", "5\n")]);
    lab.write("problems/p/problem.toml", "check_memory = true");
    for (name, body, verdict) in [
        (
            "a.c",
            "int m; if (n < 5) m = n; else if (n > 5) m = n; printf(\"%d\\n\", m);",
            "RE",
        ),
        (
            "a.c",
            "int sum; for (int i = 0; i < n; i++) sum++; printf(\"%d\\n\", sum);",
            "RE",
        ),
        (
            "a.c",
            "int *counts = malloc(9000 * sizeof n); printf(\"%d\\n\", counts[8000] + n); free(counts);",
            "RE",
        ),
        (
            "a.cpp",
            "struct { double sum; } total; total.sum += n; printf(\"%.0f\\n\", total.sum);",
            "RE",
        ),
        // What is never set is harmless where nothing comes of it, and chance is not its doing.
        (
            "a.c",
            "int spare[9], copy = spare[3]; printf(\"%d\\n\", n);",
            "AC",
        ),
        ("a.c", "printf(\"%d\\n\", getpid());", "WA"),
        (
            "a.c",
            "if (!fork()) exit(0); wait(0); printf(\"%d\\n\", n);",
            "AC",
        ),
    ] {
        let headers =
            "#include <stdio.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>\n";
        let source = format!("{headers}int main(void) {{ int n; scanf(\"%d\", &n); {body} }}");
        let run = lab.submit(name, source, "--time-limit 20");
        assert_verdict(&run, verdict);
        assert_eq!(
            message(&run).contains("never given a value"),
            verdict == "RE",
            "{run:#}"
        );
    }
}
