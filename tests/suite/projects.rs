//! Programs of several files, under any names, in `submit` and `grade` alike.

use crate::common::*;

const C_MAIN: &str =
    "#include <stdio.h>\n#include \"tad.h\"\nint main(void) { printf(\"%d\\n\", sete()); }";
const C_HEADER: &str = "int sete(void);";
const C_BODY: &str = "#include \"tad.h\"\nint sete(void) { return 7; }";
const C_ALONE: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }";
const GO_MAIN: &str = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(sete()) }";
const GO_BODY: &str = "package main\nfunc sete() int { return 7 }";
const JAVA_MAIN: &str = "import conta.*;\npublic class Main { public static void main(String[] a) { System.out.println(Sete.N); } }";
const JAVA_BODY: &str = "package conta;\npublic class Sete { public static int N = 7; }";
const SCRAP: &str = "isto não compila (";

type Files = &'static [(&'static str, &'static str)];

/// The student, the tool that their work needs, the verdict that it deserves, and its files.
#[rustfmt::skip]
const PROJECTS: &[(&str, &str, &str, Files)] = &[
    ("tad", "gcc", "AC", &[("main.c", C_MAIN), ("tad.h", C_HEADER), ("funcoes.c", C_BODY)]),
    ("folders", "gcc", "AC", &[("src/main.c", C_MAIN), ("include/tad.h", C_HEADER), ("lib/funcoes.c", C_BODY)]),
    ("scrap", "gcc", "AC", &[("main.c", C_MAIN), ("tad.h", C_HEADER), ("funcoes.c", C_BODY), ("antigo.c", SCRAP)]),
    ("twice", "gcc", "AC", &[("main.c", C_MAIN), ("tad.h", C_HEADER), ("funcoes.c", C_BODY), ("velho/funcoes.c", "int sete(void) { return 0; }")]),
    ("versions", "gcc", "AC", &[("main.c", C_MAIN), ("tad.h", C_HEADER), ("funcoes.c", C_BODY), ("v1/teste.c", C_ALONE), ("v1/a.c", "int sete(void) { return 0; }")]),
    ("draft", "gcc", "AC", &[("a_rascunho.c", "int main() { sem fim"), ("trabalho.c", C_ALONE)]),
    ("needed", "gcc", "CE", &[("main.c", C_MAIN), ("tad.h", C_HEADER), ("funcoes.c", "int sete(void) { return 7 }")]),
    ("header", "g++", "AC", &[("a.cpp", "#include <cstdio>\n#include \"lib/sete\"\nint main() { printf(\"%d\\n\", sete()); }"), ("lib/sete", "#include <vector>\nint sete() { return 7; }")]),
    ("package", "javac", "AC", &[("Main.java", JAVA_MAIN), ("conta/Sete.java", JAVA_BODY), ("Rascunho.java", SCRAP)]),
    ("gofiles", "go", "AC", &[("main.go", GO_MAIN), ("_sete_test.go", GO_BODY), ("rascunho.go", "package main\nfunc (")]),
    ("gomodule", "go", "AC", &[("go.mod", "module m\ngo 1.16\n"), ("conta/c.go", "package conta\nconst N = 7"), ("main.go", "package main\nimport \"fmt\"\nimport \"m/conta\"\nfunc main() { fmt.Println(conta.N) }")]),
    ("script", "python3", "AC", &[("main.py", "import ajuda\nprint(ajuda.N)"), ("ajuda.py", "N = 7"), ("rascunho.py", SCRAP)]),
    ("imported", "python3", "CE", &[("main.py", "import ajuda"), ("ajuda.py", SCRAP)]),
    ("embeds", "rustc", "AC", &[("src/main.rs", "fn main() { print!(include_str!(\"../sete.txt\")); }"), ("sete.txt", "7\n")]),
];

#[test]
fn grade_gives_each_folder_the_verdict_that_submit_does() {
    let lab = Lab::with_cases(&[("", "7\n")]);
    let projects: Vec<_> = PROJECTS
        .iter()
        .filter(|(_, tool, ..)| needs(&[tool]))
        .collect();
    for (student, _, _, files) in &projects {
        for (name, text) in *files {
            lab.write(&format!("class/{student}/{name}"), text);
        }
    }
    let report = lab
        .juiz("grade p class --time-limit 20 --format json")
        .exits(0)
        .json();
    let row = |student: &str| {
        let mut runs = report["runs"].as_array().unwrap().iter();
        runs.find(|run| run["student"] == student).unwrap()
    };
    for (student, _, verdict, _) in &projects {
        assert_verdict(row(student), verdict);
        assert_verdict(
            &lab.juiz(&format!(
                "submit p class/{student} --time-limit 20 --format json"
            ))
            .run(),
            verdict,
        );
    }
    assert_eq!(row("tad")["check"], json!([]));
    assert!(
        row("scrap")["check"]
            .to_string()
            .contains("antigo.c was left out")
    );
    assert_eq!(row("draft")["solution"], "trabalho.c");
    assert!(message(row("needed")).contains("funcoes.c:1"));
}

#[test]
fn two_whole_programs_in_one_folder_are_not_chosen_between() {
    let lab = Lab::with_cases(&[("", "7\n")]);
    lab.write("both/a.c", C_ALONE).write("both/b.c", C_ALONE);
    lab.juiz("submit p both").exits(2).says("a.c, b.c");
}

#[test]
fn a_files_name_never_decides_whether_it_compiles() {
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(7) }";
    for (tool, name, source) in [
        ("go", "A_Easy_test.go", go),
        ("go", "_a.go", go),
        ("gcc", "@a b.c", C_ALONE),
        (
            "python3",
            "random.py",
            "import statistics, random\nprint(random.randint(7, 7))",
        ),
        (
            "fpc",
            "math.pas",
            "uses Math; begin writeln(max(7, 0)) end.",
        ),
        (
            "javac",
            "package-info.java",
            "class A { public static void main(String[] a) { System.out.println(7); } }",
        ),
        (
            "node",
            "a.js",
            "import fs from 'fs';\nfs.writeSync(1, '7\\n');",
        ),
    ] {
        if needs(&[tool]) {
            assert_verdict(
                &Lab::with_cases(&[("", "7\n")]).submit(
                    &format!("./{name}"),
                    source,
                    "--time-limit 20",
                ),
                "AC",
            );
        }
    }
}

#[test]
fn a_header_needs_no_extension_but_is_never_an_answer() {
    let lab = Lab::new();
    lab.write("in1", "")
        .write("out1", "7\n")
        .write("lib/seven", "7");
    let printing = |name: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\",\n#include \"{name}\"\n); }}"
        )
    };
    lab.write("a.c", printing("lib/seven"))
        .juiz("submit . a.c")
        .exits(0);
    assert_verdict(
        &lab.write("a.c", printing("out1"))
            .juiz("submit . a.c --format json")
            .run(),
        "CE",
    );
}

#[test]
fn a_cargo_project_that_rustc_cannot_build_is_told_what_to_do() {
    if needs(&["rustc"]) {
        let lab = Lab::with_cases(&[("", "")]);
        lab.write("sol/Cargo.toml", "[package]")
            .write("sol/src/main.rs", "use proconio::input;\nfn main() {}");
        for solution in ["sol", "sol/src/main.rs"] {
            lab.juiz(&format!("submit p {solution}"))
                .exits(1)
                .says("juiz submit PROBLEM -- ");
        }
    }
}
