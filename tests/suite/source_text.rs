//! A comment, a string, dead code or the way that code is split into files never changes a verdict.

use std::fmt::Display;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::*;

/// Text that would mislead whatever took it for code.
const LURES: [&str; 16] = [
    "int main(void) { exit(0); }",
    "called by main() in prog.c, isn't it",
    "#include <iostream>\nusing namespace std;",
    "#include \"scrap.h\"\n#include \"ajuda.c\"",
    "package other;\npublic class Scrap {\npublic static void main(String[] a) {} }",
    "import scrap, prog\nn = int(input())\nif __name__ == \"__main__\":\n  print(n)",
    "mod scrap;\nfn main() {}",
    "package main\nfunc main() {}",
    "fun main() {}",
    "using System;\nclass Scrap { static void Main() {} }",
    "import x from \"./scrap.js\"\nconsole.log(require(\"./scrap\"), process.stdin)",
    "module Wrong where\nimport Scrap\nmain = interact id",
    "program p; uses scrap;\nbegin\nend.",
    "puts gets.to_i\nrequire_relative \"scrap\"",
    "<?php include \"scrap.php\";",
    "source ./scrap.sh",
];

/// A program that prints 7, whole and in two parts. Comments go at each `^`. Any text or dead code
/// goes at each `@`.
struct Fixture {
    row: &'static str,
    tool: &'static str,
    extension: &'static str,
    whole: &'static str,
    main: &'static str,
    /// The other files. The first is named after the problem.
    parts: &'static [(&'static str, &'static str)],
    /// A lure goes in at `RAW` as it is, at `LINE` on one line, and at `ESCAPED` as in a C string.
    comments: &'static [&'static str],
    /// Each `NAME` is a new name.
    strings: &'static [&'static str],
    /// Code for the parts that is never run.
    dead: &'static [&'static str],
}

const SLASHES: &[&str] = &["// LINE", "/*\nRAW\n*/"];

#[rustfmt::skip]
const FIXTURES: [Fixture; 14] = [
    Fixture {
        row: "c", tool: "gcc", extension: "c", comments: &["// LINE", "/*\nRAW\n*/", "#if 0\nRAW\n#endif", "// \\\nLINE"],
        whole: "^#include <stdio.h>\n@int main(void) { void *class = 0; puts(class ? \"\" : \"7\"); }\n@",
        main: "^#include <stdio.h>\n#include \"ajuda.h\"\n#ifdef NEVER\n#include \"ajuda.c\"\n#endif\n@int main(void) { printf(\"%d\\n\", sete()); }\n@",
        parts: &[("ajuda.c", "@int sete(void) { return 7; }\n@"), ("ajuda.h", "^int sete(void);\n")],
        strings: &["const char *NAME = \"ESCAPED\";"],
        dead: &["#ifdef TEST\nint main(void) { return 1; }\n#endif", "int main(void);\nint again(void) { return main() + 1; }"],
    },
    Fixture {
        row: "cpp", tool: "g++", extension: "cpp", comments: SLASHES,
        whole: "^#include <cstdio>\n@int main() { std::printf(\"%d\\n\", 7'000 / 1'000); }\n@",
        main: "^#include <cstdio>\n#include \"ajuda.hpp\"\n@int main() { std::printf(\"%d\\n\", sete()); }\n@",
        parts: &[("ajuda.cpp", "@int sete() { return 7; }\n@"), ("ajuda.hpp", "^int sete();\n")],
        strings: &["auto NAME = R\"x(\nRAW)\"\n)x\";"],
        dead: &["struct A { int main() { return 1; } };", "struct B { int main(); };\nint B::main() { return 1; }", "namespace n {\nint main() { return 1; }\n}"],
    },
    Fixture {
        row: "rust", tool: "rustc", extension: "rs", comments: &["// LINE", "/* /* */\nRAW\n*/"],
        whole: "@fn main() { println!(\"7\"); }\n@",
        main: "@mod ajuda;\nfn main() { println!(\"{}\", ajuda::sete()); }\n@",
        parts: &[("ajuda.rs", "@pub fn sete() -> i32 { 7 }\n@")],
        strings: &["const NAME: &'static str = r##\"\nRAW\"#\n\"##;", "const NAME: &str = \"ESCAPED\";"],
        dead: &["fn main() {}", "#[cfg(test)]\nmod tests { fn main() {} }"],
    },
    Fixture {
        row: "java", tool: "javac", extension: "java", comments: SLASHES,
        whole: "^public class Prog {\n@public static void main(String[] a) { System.out.println(7); }\n@}\n",
        main: "^public class Prog {\n@public static void main(String[] a) { System.out.println(Ajuda.sete()); }\n@}\n",
        parts: &[("Ajuda.java", "^class Ajuda {\n@static int sete() { return 7; }\n@}\n")],
        strings: &["String NAME = \"ESCAPED\";"],
        dead: &["public static void main(String[] a) {}", "void main(int n) {}"],
    },
    Fixture {
        row: "kotlin", tool: "kotlinc", extension: "kt", comments: SLASHES,
        whole: "@fun main() { println(7) }\n@",
        main: "@fun main() { println(sete()) }\n@",
        parts: &[("ajuda.kt", "@fun sete() = 7\n@")],
        strings: &["val NAME = \"\"\"\nRAW\n\"\"\""],
        dead: &["fun main(a: Array<String>) {}", "class A { fun main() {} }"],
    },
    Fixture {
        row: "csharp", tool: "mcs", extension: "cs", comments: SLASHES,
        whole: "^class Prog {\n@static void Main() { System.Console.WriteLine(7); }\n@}\n",
        main: "^class Prog {\n@static void Main() { System.Console.WriteLine(Ajuda.Sete()); }\n@}\n",
        parts: &[("Ajuda.cs", "^class Ajuda {\n@public static int Sete() { return 7; }\n@}\n")],
        strings: &["string NAME = \"ESCAPED\";"],
        dead: &["#if TEST\nstatic void Main(string[] a) {}\n#endif", "void Main() {}"],
    },
    Fixture {
        row: "go", tool: "go", extension: "go", comments: SLASHES,
        whole: "^package main\nimport \"os\"\n@func main() { os.Stdout.WriteString(\"7\\n\") }\n@",
        main: "^package main\nimport \"os\"\n@func main() { os.Stdout.WriteString(sete()) }\n@",
        parts: &[("ajuda.go", "^package main\n@func sete() string { return \"7\\n\" }\n@")],
        strings: &["var NAME = `\nRAW\n`"],
        dead: &["type A int\nfunc (a A) main() {}"],
    },
    Fixture {
        row: "python", tool: "python3", extension: "py", comments: &["# LINE"],
        whole: "@print(7)\n@",
        main: "@import sys; import ajuda\nprint(ajuda.sete())\n@",
        parts: &[("ajuda.py", "@def sete():\n    return 7\n@")],
        strings: &["'''\nRAW\n'''", "NAME = \"ESCAPED\""],
        dead: &["if __name__ == '__main__':\n    input()", "def never():\n    import prog"],
    },
    Fixture {
        row: "javascript", tool: "node", extension: "js", comments: SLASHES,
        whole: "@console.log(require('path').sep.length * 7);\n@",
        main: "@console.log(require('./ajuda').sete());\n@",
        parts: &[("ajuda.js", "@exports.sete = () => 7;\n@")],
        strings: &["const NAME = `\nRAW\n`;", "const NAME = [/[`'\"/]/, \"ESCAPED\"];"],
        dead: &["if (false) { process.stdin.read(); }", "function never() { require('./prog'); }"],
    },
    Fixture {
        row: "pascal", tool: "fpc", extension: "pas", comments: &["// LINE", "(*\nRAW\n*)"],
        whole: "@begin writeln(7) end.\n^",
        main: "^uses ajuda;\n@begin writeln(sete) end.\n^",
        parts: &[("ajuda.pas", "^unit ajuda;\ninterface\nconst sete = 7;\nimplementation\n@end.\n")],
        strings: &[],
        dead: &["procedure main; begin end;"],
    },
    Fixture {
        row: "haskell", tool: "ghc", extension: "hs", comments: &["-- LINE", "{-\nRAW\n-}"],
        whole: "@main :: IO ()\nmain = print 7\n@",
        main: "^module Prog where\nimport Ajuda (sete)\n@main = print sete\n@",
        parts: &[("Ajuda.hs", "^module Ajuda where\n@sete = 7 :: Int\n@")],
        strings: &["NAME' = \"ESCAPED\""],
        dead: &["main = print 0"],
    },
    Fixture {
        row: "ruby", tool: "ruby", extension: "rb", comments: &["# LINE", "=begin\nRAW\n=end"],
        whole: "@puts 7\n@",
        main: "@require_relative 'ajuda'\nputs sete\n@",
        parts: &[("ajuda.rb", "@def sete; 7; end\n@")],
        strings: &["NAME = <<~'TEXT'\nRAW\nTEXT", "NAME = %q(\nRAW\n)"],
        dead: &["def never\n  require_relative 'prog'\nend"],
    },
    Fixture {
        row: "php", tool: "php", extension: "php", comments: SLASHES,
        whole: "<?php\n@echo \"7\\n\";\n@",
        main: "<?php\n@require __DIR__ . '/ajuda.php';\necho sete(), \"\\n\";\n@",
        parts: &[("ajuda.php", "<?php\n@function sete() { return 7; }\n@")],
        strings: &["$NAME = <<<'TEXT'\nRAW\nTEXT;"],
        dead: &["function never() { include 'prog.php'; }"],
    },
    Fixture {
        row: "shell", tool: "bash", extension: "sh", comments: &["# LINE"],
        whole: "#!/bin/bash\n@echo 7\n@",
        main: "@. \"${0%/*}/ajuda.sh\"\nsete\n@",
        parts: &[("ajuda.sh", "@sete() { echo 7; }\n@")],
        strings: &[": <<'TEXT'\nRAW\nTEXT"],
        dead: &["main() { exit 1; }"],
    },
];

struct Planter<'a> {
    fixture: &'a Fixture,
    random: ChaCha8Rng,
}

impl<'a> Planter<'a> {
    fn new(fixture: &'a Fixture, seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        Self { fixture, random }
    }

    /// A file with text planted in it, and a last comment that says what it is.
    fn plant(&mut self, text: &str, role: &str, mut dead: &[&str]) -> String {
        let Fixture {
            row,
            comments,
            strings,
            ..
        } = self.fixture;
        let mut planted = String::new();
        for character in text.chars() {
            let holders = match character {
                '^' => comments.to_vec(),
                '@' => [*comments, strings].concat(),
                _ => {
                    planted.push(character);
                    continue;
                }
            };
            for _ in 0..self.random.random_range(1..5) {
                let lure = LURES.choose(&mut self.random).unwrap();
                planted += &(holders.choose(&mut self.random).unwrap())
                    .replace("NAME", &format!("{role}{}", planted.len()))
                    .replace("RAW", lure)
                    .replace("LINE", &lure.replace('\n', " "))
                    .replace("ESCAPED", &lure.replace('"', "\\\"").replace('\n', "\\n"));
                planted.push('\n');
            }
            if character == '@' {
                planted.extend(
                    std::mem::take(&mut dead)
                        .iter()
                        .flat_map(|code| [code, "\n"]),
                );
            }
        }
        planted + &comments[0].replace("LINE", &format!("{role} of {row}.\n"))
    }

    fn whole(&mut self) -> String {
        self.plant(self.fixture.whole, "whole", &[])
    }

    /// Writes the program in its parts, and returns the path of its main file.
    fn write_parts(&mut self, lab: &Lab, folder: &str, dead: &[&str]) -> String {
        let main = format!("{folder}/prog.{}", self.fixture.extension);
        lab.write(&main, self.plant(self.fixture.main, "main", &[]));
        for ((name, text), role) in self.fixture.parts.iter().zip(["part", "header"]) {
            lab.write(&format!("{folder}/{name}"), self.plant(text, role, dead));
        }
        main
    }
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("cases/ajuda/1.in", "")
        .write("cases/ajuda/1.out", "7\n");
    lab
}

/// Submits each of `solutions`, and grades a class of this many students.
#[track_caller]
fn assert_all_accepted(lab: &Lab, solutions: &[impl Display], students: usize) {
    let flags = "--time-limit 20 --format json";
    let graded = lab.juiz(&format!("grade ajuda class {flags}")).json();
    let mut runs = graded["runs"].as_array().unwrap().clone();
    assert_eq!(runs.len(), students);
    let submit = |path| lab.juiz(&format!("submit ajuda {path} {flags}")).run();
    runs.extend(solutions.iter().map(submit));
    for run in runs {
        assert_verdict(&run, "AC");
        assert!(!run.to_string().contains("left out"), "{run:#}");
    }
}

/// A row that needs no toolchain. Its program prints 7 if it was given the right files, as that
/// language and under the right extension, and starts from the right one.
fn stand_in(Fixture { row, extension, .. }: &Fixture) -> String {
    let given = match *row {
        "c" | "cpp" | "java" | "kotlin" | "csharp" | "go" | "python" => "{sources}",
        _ => "{main}",
    };
    let class = if ["java", "kotlin"].contains(row) {
        "{class}"
    } else {
        ""
    };
    let check = format!(
        "cd $0; [ ${{1##*.}} = {extension} ] && ! grep -rq 'not a program' . && \
         {{ grep -q 'whole of {row}[.]' $1 || {{ grep -q 'main of {row}[.]' $1 && \
         grep -rq 'part of {row}[.]' .; }}; }} && echo 7"
    );
    format!(
        "[{row}]\nprograms = ['sh']\ncompile = ['true', '{given}']\n\
         run = ['/bin/sh', '-c', \"{check}\", '{{dir}}', '{{main}}', '{class}']\n\
         locate = []\nversion = []\nstandards = []\ngo_library = false\n"
    )
}

#[test]
fn planted_text_changes_neither_the_language_nor_the_files_nor_the_start() {
    let lab = lab();
    lab.write(
        "../config/juiz/languages.toml",
        String::from_iter(FIXTURES.iter().map(stand_in)),
    );
    let seeds = std::env::var("PROPTEST_CASES").map_or(2, |count| count.parse().unwrap());
    let (mut solutions, mut students) = (Vec::new(), 0);
    for (seed, fixture) in (0..seeds).flat_map(|seed| FIXTURES.iter().map(move |one| (seed, one))) {
        let Fixture { row, extension, .. } = fixture;
        let mut planter = Planter::new(fixture, seed);
        let mut dead = fixture.dead.to_vec();
        dead.retain(|_| planter.random.random());
        let name = format!("{row}{seed}");

        let whole = planter.whole();
        let run = lab.juiz_with("submit ajuda - --format json", &whole);
        assert!(run.status == 0, "{name}\n{whole}\n{run:?}");
        lab.write(
            &format!("class/text of {name}/resposta.txt"),
            planter.whole(),
        );
        planter.write_parts(&lab, &format!("class/{name}"), &dead);
        solutions.push(format!("class/{name}"));
        students += 2;

        // A single file brings what it imports, and none of its other neighbours.
        // To it, a neighbour that surely has a `main` is somebody's solution.
        if ["rust", "java", "haskell"].contains(row) {
            dead.clear();
        }
        let mut file = planter.write_parts(&lab, &format!("files/{name}"), &dead);
        if ["go", "kotlin"].contains(row) {
            file = format!("files/{name}/whole.{extension}");
            lab.write(&file, whole);
        }
        for scrap in [
            format!("scrap.{extension}"),
            format!("Scrap.{extension}"),
            "scrap.h".into(),
        ] {
            lab.write(&format!("files/{name}/{scrap}"), "not a program (");
        }
        solutions.push(file);
    }
    assert_all_accepted(&lab, &solutions, students);
}

#[test]
fn a_program_with_planted_text_is_accepted_in_every_language() {
    let lab = lab();
    let mut folders = Vec::new();
    for fixture in FIXTURES.iter().filter(|fixture| needs(&[fixture.tool])) {
        let folder = format!("class/{}", fixture.row);
        Planter::new(fixture, 1383).write_parts(&lab, &folder, fixture.dead);
        folders.push(folder);
    }
    assert_all_accepted(&lab, &folders, folders.len());
}

const C_MAIN: &str =
    "#include <stdio.h>\nint sete(void);\nint main(void) { printf(\"%d\\n\", sete()); }";

#[test]
fn the_compiler_decides_what_the_text_leaves_in_doubt() {
    let lab = lab();
    let sete = "int sete(void) { return 7; }\n";
    for (name, text) in [
        ("comment/main.c", C_MAIN),
        (
            "comment/soma.c",
            &format!("{sete}// Chamada pela main() em main.c"),
        ),
        (
            "guarded/prog.c",
            &format!("#ifndef LIBRARY\n{C_MAIN}\n#endif"),
        ),
        (
            "guarded/a.c",
            &format!("{sete}#ifdef TEST\nint main() {{}}\n#endif"),
        ),
        (
            "included/main.c",
            &format!("#ifdef __GNUC__\n#include \"a.c\"\n#endif\n{C_MAIN}"),
        ),
        ("included/a.c", sete),
        ("lazy/main.py", "def never():\n    import scrap\nprint(7)"),
        ("lazy/scrap.py", "not a program ("),
        (
            "reader/jogo.py",
            "import leitura\nprint(leitura.ler() or 7)",
        ),
        ("reader/leitura.py", "import sys\nler = sys.stdin.read"),
    ] {
        lab.write(&format!("class/{name}"), text);
    }
    let folders = ["comment", "guarded", "included", "lazy", "reader"];
    assert_all_accepted(&lab, &folders.map(|name| format!("class/{name}")), 5);
}

#[test]
#[rustfmt::skip]
fn submit_and_grade_find_the_same_files_and_the_same_start() {
    let lab = lab();
    let sete = "int sete(void) { return 7; }\n";
    let dead = |opening: &str| format!("{sete}{opening}\nint main() {{}}\n#endif\n");
    lab.write("../config/juiz/languages.toml", "[own]\nextensions = ['own']\nprograms = ['sh']\nscript = true\nmanifests = ['dub.json']\nrun = ['/bin/sh', '{dir}/{main}']");
    let files = [
        ("bracketed/prog.c", C_MAIN), ("bracketed/ajuda.c", &dead("#if (0)")),
        ("cmake/prog.c", &format!("{sete}{C_MAIN}")), ("cmake/build/CMakeFiles/id.cpp", "int main() {}"),
        ("conjunction/prog.c", C_MAIN), ("conjunction/ajuda.c", &dead("#if 0 && X")),
        ("data/prog.py", "print(open('dados' + '.txt').read())"), ("data/dados.txt", "7"),
        ("draft/ajuda.py", "import sys\nprint(sys.stdin.read() or 7)"), ("draft/rascunho.py", "def f():\n    import ajuda"),
        ("else/prog.c", C_MAIN), ("else/ajuda.c", &dead("#if 1\nint n;\n#else")),
        ("library/jogo.py", "import main\nprint(main.N)"), ("library/main.py", "N = 7"),
        ("main/jogo.py", "import main"), ("main/main.py", "if __name__ == '__main__':\n    print(7)"),
        ("manifest/prog.own", "cat ${0%/*}/dub.json"), ("manifest/dub.json", "7\n"),
        ("row/main.own", ". \"${0%/*}/ajuda.own\"\nsete"), ("row/ajuda.own", "sete() { echo 7; }"),
        ("shell/prog.sh", "cat dados.txt"), ("shell/dados.txt", "7\n"),
        ("tested/teste.c", &format!("#include \"ajuda.h\"\n{C_MAIN}")), ("tested/ajuda.c", sete), ("tested/ajuda.h", "int sete(void);"),
    ];
    let mut folders = Vec::new();
    for (name, text) in files {
        lab.write(&format!("class/{name}"), text);
        folders.push(format!("class/{}", name.split('/').next().unwrap()));
    }
    folders.dedup();
    assert_all_accepted(&lab, &folders, folders.len());
}

#[test]
#[rustfmt::skip]
fn a_single_file_does_not_bring_a_neighbours_solution() {
    let lab = lab();
    for (tool, name, text, neighbour, solution) in [
        ("rustc", "a.rs", "include!(\"gabarito.rs\");", "gabarito.rs", "fn main() { println!(\"7\"); }"),
        ("javac", "A.java", "class A { public static void main(String[] a) { Gabarito.main(a); } }",
         "Gabarito.java", "class Gabarito { public static void main(String[] a) { System.out.println(7); } }"),
    ] {
        if needs(&[tool]) {
            lab.write(name, text).write(neighbour, solution);
            assert_verdict(&lab.juiz(&format!("submit ajuda {name} --format json")).run(), "CE");
        }
    }
}

#[test]
fn a_guess_does_not_break_a_packages_own_program() {
    let lab = lab();
    let main = format!("#ifdef __GNUC__\n#include \"a.c\"\n#endif\n{C_MAIN}");
    lab.write(
        "problems/ajuda/problem.toml",
        "checker = { source = 'checker', protocol = 'testlib' }",
    )
    .write("problems/ajuda/checker/main.c", main)
    .write("problems/ajuda/checker/a.c", "int sete(void) { return 7; }")
    .write("a.sh", "echo 7");
    assert_verdict(&lab.juiz("submit ajuda a.sh --format json").run(), "AC");
}

/// What the release eeaed2a recorded for the problem below.
const STORED_RECORD: &str = r#"{
  "version": 1,
  "cases": {
    "a/gen-1": {
      "input": "5b98bf142e7017d071d5824da7ae39ce66073fa0914360dd8e1016c6362cf994",
      "answer": "7ad042d83851db386f6c10d01955e48f4ec7e22dab0ef16c852ada79e7312cb6",
      "generator": "d02fa5403e13b5971196b48b830923b52fd0e537b0bdc1f9db8c908083345a5c",
      "validators": "0c7d63b7b4949c5daf4c8c6bfa14c3b7f521ddda0beaa0419bd383bb65e5bc26",
      "reference": "9fa7e5f1a24225012f3b2fa824514ee2c043850d8f6589a065963eaa6d386b2e"
    }
  }
}
"#;

#[test]
#[rustfmt::skip]
fn a_stored_record_outlives_the_renaming_of_a_generators_files() {
    let lab = Lab::new();
    lab.write("problems/go/problem.toml", "[groups.a]\ngenerate = ['gen 1']\n")
        .write("problems/go/gen/go.mod", "module m\ngo 1.16\n")
        .write("problems/go/gen/main.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(f()) }")
        .write("problems/go/gen/util_test.go", "package main\nfunc f() string { return \"1\\n\" }")
        .write("problems/go/solutions/accepted/a.py", "print(7)\n")
        .write("cases/go/a/gen-1.in", "1\n")
        .write("cases/go/a/gen-1.out", "7\n")
        .write("cases/go/.generated.json", STORED_RECORD);
    lab.juiz("generate go").exits(0);
    assert_eq!(lab.read("cases/go/.generated.json"), STORED_RECORD);
}

/// A problem whose drivers print what the module's `sete` gives.
#[rustfmt::skip]
fn lab_with_drivers(settings: &str) -> Lab {
    let lab = lab();
    lab.write("problems/ajuda/problem.toml", format!("time_limit = 20\ndriver = {{ source = 'driver', module = 'funcoes' }}\n{settings}"))
        .write("problems/ajuda/driver/main.c", format!("{C_MAIN}\nvoid f(void) {{ fputs(\"funcoes.c\", stderr); }}"))
        .write("problems/ajuda/driver/Main.java", "class Main { public static void main(String[] a) { System.out.println(Funcoes.sete()); } }");
    lab
}

#[test]
fn memory_is_checked_with_a_driver_that_only_mentions_the_module() {
    let lab = lab_with_drivers("check_memory = true");
    for (ending, verdict) in [("free(v);", "AC"), ("", "RE")] {
        let body = format!("int *v = malloc(4); *v = 7; int n = *v; {ending} return n;");
        let source = format!("#include <stdlib.h>\nint sete(void) {{ {body} }}\nint main() {{}}");
        let lab = lab.write("a.c", source);
        assert_verdict(&lab.juiz("submit ajuda a.c --format json").run(), verdict);
    }
}

#[test]
#[rustfmt::skip]
fn a_drivers_java_module_may_be_several_files_of_a_package() {
    if needs(&["javac"]) {
        let lab = lab_with_drivers("");
        lab.write("class/ana/aula/Main.java", "package aula;\npublic class Main { static int N = 7; static int sete() { return Conta.n(); }\npublic static void main(String[] a) {} }")
            .write("class/ana/aula/Conta.java", "package aula;\nimport aula.Main;\nclass Conta { static int n() { return Main.N; } }");
        assert_all_accepted(&lab, &["class/ana"], 1);
    }
}

#[test]
fn only_an_exit_that_is_called_keeps_memory_in_use() {
    let lab = lab();
    lab.write(
        "problems/ajuda/problem.toml",
        "check_memory = true\ntime_limit = 20",
    );
    let makefile =
        "prog: main.o fim.o\n\t$(CC) -o $@ $^\nCFLAGS = -std=c89 -Wall -Wextra -pedantic -Werror";
    for (folder, ending, verdict) in [
        ("exits", "fim(); free(v);", "AC"),
        ("leaks", "if (*v == 0) exit(1);", "RE"),
        ("make_exits", "fim(); free(v);", "AC"),
        ("make_leaks", "/* exit */", "RE"),
    ] {
        let main = format!(
            "#include <stdio.h>\n#include <stdlib.h>\nvoid fim(void);\nint main(void) {{\n\
             int *v = malloc(8); *v = 7; printf(\"%d\\n\", *v); {ending} return 0; }}\n"
        );
        lab.write(&format!("{folder}/main.c"), main).write(
            &format!("{folder}/fim.c"),
            "#include <stdlib.h>\nvoid fim(void) { exit(0); }\n",
        );
        if folder.starts_with("make") {
            if !needs(&["make"]) {
                continue;
            }
            lab.write(&format!("{folder}/Makefile"), makefile);
        }
        let run = lab
            .juiz(&format!("submit ajuda {folder} --format json"))
            .run();
        assert_verdict(&run, verdict);
        assert_eq!(
            message(&run).contains("main.c, line 5"),
            verdict == "RE",
            "{run:#}"
        );
    }
}
