//! Each everyday mistake, and the sentence that names it.

use crate::common::*;

/// Checks that the sentence names the mistake, and keeps the whole report.
fn report(name: &str, lab: &Lab, arguments: &str, words: &str) {
    let ran = lab
        .juiz(&format!("submit --time-limit 20 {arguments}"))
        .says(words);
    steady().bind(|| insta::assert_snapshot!(name, ran.stdout));
}

#[test]
fn mistakes_in_the_output() {
    for (name, printed, answer, words) in [
        (
            "prompt",
            "Digite n: 42\n",
            "42\n",
            "prompt or label, \"Digite n:\"",
        ),
        ("accents", "NÃO\n", "NAO\n", "only in their accents"),
        ("letter_case", "Sim\n", "SIM\n", "only in letter case"),
        ("missing_newline", "42", "42\n", "final newline is missing"),
        (
            "missing_blank_line",
            "SIM\n",
            "SIM\n\n",
            "blank line at the end is missing",
        ),
        ("extra_blank_line", "42\n\n", "42\n", "extra blank line"),
        (
            "trailing_spaces",
            "1 2 \n3 4 \n",
            "1 2\n3 4\n",
            "trailing spaces",
        ),
        (
            "decimal_comma",
            "A=3,14\n3,14\n",
            "A=3,14\n3.14\n",
            "decimal comma",
        ),
        ("rounding", "3.141593\n", "3.14\n", "only in rounding"),
        ("empty", "", "42\n", "output is empty"),
        ("cut_short", "1\n2\n", "1\n2\n3\n", "stops too soon"),
        ("too_long", "1\n2\nfim\n", "1\n2\n", "and then more"),
    ] {
        let lab = Lab::with_cases(&[("5\n", answer)]);
        report(
            name,
            lab.write("printed", printed),
            "p --compare exact -- cat printed",
            words,
        );
    }
}

#[test]
fn crashes_and_habits() {
    let java = |class: &str, body: &str| {
        format!(
            "public class {class} {{\n  public static void main(String[] a) {{\n    {body}\n  }}\n}}"
        )
    };
    let c = |top: &str, body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n{top}\nint main(void) {{\n  int n; scanf(\"%d\", &n);\n  {body}\n}}"
        )
    };
    let mut sentences = String::new();
    for (tool, name, source, words) in [
        (
            "gcc",
            "fora.c",
            c("int v[10];", "v[n * 100000000] = 1; printf(\"%d\", v[0]);"),
            "fora.c, line 6",
        ),
        (
            "gcc",
            "zero.c",
            c("", "printf(\"%d\", 42 / (n - 5));"),
            "zero.c, line 6: a division by zero",
        ),
        (
            "gcc",
            "void.c",
            "#include <stdio.h>\nvoid main() { printf(\"42\\n\"); }".into(),
            "void main",
        ),
        (
            "gcc",
            "conio.c",
            c("#include <conio.h>", ""),
            "conio.h exists only on Windows",
        ),
        (
            "gcc",
            "windows.c",
            c("#include <Windows.h>", ""),
            "windows.h exists only on Windows",
        ),
        (
            "gcc",
            "pause.c",
            c("", "puts(\"42\"); system(\"PAUSE\");"),
            "Remove system(\"pause\")",
        ),
        (
            "g++",
            "vetor.cpp",
            "#include <vector>\nint main() {\n  std::vector<int> v;\n  return v.at(3);\n}".into(),
            "vetor.cpp, line 4",
        ),
        (
            "rustc",
            "panico.rs",
            "fn main() {\n    \"x\".parse::<i32>().unwrap();\n}".into(),
            "panico.rs, line 2",
        ),
        (
            "python3",
            "indice.py",
            "def f(v):\n    return v[1]\nf(input())".into(),
            "indice.py, line 2: IndexError",
        ),
        ("python3", "antigo.py", "print \"42\"".into(), "Python 2"),
        ("python3", "raw.py", "n = raw_input()".into(), "Python 2"),
        (
            "javac",
            "Main.java",
            java("Main", "Integer.parseInt(\"x\");"),
            "Main.java, line 3: java.lang.NumberFormatException",
        ),
        (
            "javac",
            "Velha.java",
            java("Velha", "System.out.println(42);"),
            "called Main",
        ),
        (
            "node",
            "nulo.js",
            "const v = null;\nconsole.log(v.length);".into(),
            "nulo.js, line 2: TypeError",
        ),
    ] {
        if !needs(&[tool]) {
            return;
        }
        let lab = Lab::with_cases(&[("5\n", "42\n")]);
        lab.write(name, &source)
            .juiz(&format!("submit p {name} --time-limit 20"))
            .says(words);
        // A compiler's and a runtime's own words vary with its version, so only ours are kept.
        let run = lab.submit(name, source, "--time-limit 20");
        let notes = run["notes"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|note| note["en"].as_str().unwrap());
        let ours: Vec<_> = run["cases"][0]["message"]
            .as_str()
            .into_iter()
            .chain(notes)
            .collect();
        sentences += &format!(
            "{name}: {}: {}\n",
            run["verdict"].as_str().unwrap(),
            ours.join(" ")
        );
    }
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r"(TypeError|status is)[^\n]*?(, and|\.\n)", "$1 …$2");
    settings.bind(|| insta::assert_snapshot!(sentences));
}

#[test]
fn a_built_in_problem_explains_in_its_own_terms() {
    let lab = Lab::new();
    lab.write(
        "squares.c",
        std::fs::read(repository(
            "problems/sudoku/solutions/wrong_answer/sum_of_squares.c",
        ))
        .unwrap(),
    );
    report(
        "sudoku",
        &lab,
        "sudoku squares.c --case digits",
        "you printed SIM, but row 1 has two 1s",
    );
    report(
        "velha_in_portuguese",
        &lab,
        "velha --case sample --locale pt -- echo I",
        "imprimiu I",
    );
    let json = |locale| {
        lab.juiz(&format!(
            "submit velha --case sample/1 --locale {locale} --format json -- echo I"
        ))
        .run()
    };
    assert!(
        message(&json("pt")).contains("printed I") && message(&json("pt")) == message(&json("en"))
    );
}

#[test]
fn a_thousand_failures_and_a_huge_line_fit_two_screens() {
    let lab = Lab::with_cases(&[("1\n", "2\n"); 1000]);
    let long = "7 ".repeat(3_000_000);
    lab.write("cases/p/0.in", format!("{long}8\n"))
        .write("cases/p/0.out", format!("{long}9 9\n"));
    let ran = lab
        .juiz("submit p --time-limit 20 -- cat")
        .exits(1)
        .says("column 6000001");
    assert!(
        ran.stdout.lines().count() < 100 && ran.stdout.len() < 6000,
        "{}",
        ran.stdout
    );
}

#[test]
fn the_rerun_command_judges_that_case_alone() {
    let lab = Lab::with_cases(&[("1\n", "1\n")]);
    lab.write("cases/p/it's [2].in", "2 \n")
        .write("cases/p/it's [2].out", "2\n");
    let stdout = lab
        .juiz("submit p --compare exact -- sh -c 'cat -'")
        .exits(1)
        .stdout;
    let command = stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("rerun: juiz "))
        .unwrap();
    lab.juiz(command).exits(1).says("PE").says("passed 0/1");
}
