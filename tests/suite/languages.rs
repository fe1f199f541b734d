//! Every language for real, and the cache of what was compiled.

use std::os::unix::fs::PermissionsExt;

use crate::common::*;

/// Each reads a number and prints its double, with a comment in Portuguese.
#[rustfmt::skip]
const DOUBLES: [(&str, &str, &str); 14] = [
    ("gcc", "a.c", "// função\n#include <math.h>\n#include <stdio.h>\nint main(void) { double n; scanf(\"%lf\", &n); printf(\"%.0f\\n\", 2 * cbrt(n * n * n)); }"),
    ("g++", "a.cpp", "// função\n#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n << '\\n'; }"),
    ("rustc", "meu dobro.rs", "// função\nfn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }"),
    ("python3", "a.py", "# -*- coding: latin-1 -*-\n# função\nprint(int(input()) * len('çã'))"),
    ("javac", "qualquer.java", "// função\npackage br.escola;\nclass Ajuda {}\npublic class Dobro { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }"),
    ("node", "a.js", "// função\nconsole.log(2 * Number(require('fs').readFileSync('/dev/stdin', 'utf8')));"),
    ("go", "a.go", "// função\npackage main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }"),
    ("kotlinc", "a.kt", "// função\nfun main() { println(2 * readLine()!!.toInt()) }"),
    ("mcs", "a.cs", "// função\nclass A { static void Main() { System.Console.WriteLine(2 * int.Parse(System.Console.ReadLine())); } }"),
    ("pypy3", "b.py", "#!/usr/bin/env pypy3\n# função\nprint(2 * int(input()))"),
    ("fpc", "a.pas", "{ função }\nprogram dobro; var n: integer; begin readln(n); writeln(2 * n) end."),
    ("ghc", "a.hs", "-- função\nmain = readLn >>= \\n -> print (2 * n :: Int)"),
    ("ruby", "a.rb", "# função\nputs 2 * gets.to_i"),
    ("php", "a.php", "<?php // função\necho 2 * intval(fgets(STDIN)), \"\\n\";"),
];

fn latin1(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n")
        .chars()
        .map(|c| c as u8)
        .collect()
}

#[test]
fn every_language_runs_however_its_source_was_saved() {
    let lab = Lab::with_cases(&[("21\n", "42\n")]);
    for (tool, name, source) in DOUBLES.into_iter().filter(|(tool, ..)| needs(&[tool])) {
        let marked = format!("\u{feff}{source}");
        for saved in [
            latin1(source),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into(),
        ] {
            let run = lab.submit(name, saved, "--time-limit 20");
            assert_eq!(run["verdict"], "AC", "{tool}: {run:#}");
        }
    }
    assert!(lab.litter().is_empty());
}

#[test]
fn a_source_is_compiled_with_the_bytes_that_were_saved() {
    let printing = |comment: &[u8], word: &[u8]| {
        [
            b"// ",
            comment,
            b"\n#include <stdio.h>\nint main(void) { puts(\"",
            word,
            b"\"); }",
        ]
        .concat()
    };
    let lab = Lab::with_cases(&[("", "")]);
    for (comment, word) in [(&b""[..], &b"N\xC3O"[..]), (b"fun\xE7ao", "NÃO".as_bytes())] {
        lab.write("cases/p/1.out", [word, b"\n"].concat());
        assert_verdict(&lab.submit("a.c", printing(comment, word), ""), "AC");
    }
    if needs(&["g++"]) {
        let array =
            latin1("#include <cstdio>\nchar word[4] = \"NÃO\";\nint main() { std::puts(\"3\"); }");
        assert_verdict(
            &lab.write("cases/p/1.out", "3\n").submit("a.cpp", array, ""),
            "AC",
        );
    }
}

#[test]
fn a_stray_byte_in_a_comment_leaves_the_rest_of_a_source_as_it_is() {
    let lab = Lab::with_cases(&[("", "NÃO\n")]);
    for (tool, name, comment, program) in [
        ("rustc", "a.rs", "// ?", "fn main() { println!(\"NÃO\"); }"),
        ("python3", "a.py", "# ?", "print('NÃO')"),
        ("python3", "b.py", "# coding: utf-8 ?", "print('NÃO')"),
        (
            "javac",
            "A.java",
            "/* ?*/",
            "class A { public static void main(String[] a) { System.out.println(\"NÃO\"); } }",
        ),
        ("node", "a.js", "// ?", "console.log('NÃO')"),
        (
            "go",
            "a.go",
            "// ?",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"NÃO\") }",
        ),
        (
            "mcs",
            "a.cs",
            "/* ?*/",
            "class A { static void Main() { System.Console.WriteLine(\"NÃO\"); } }",
        ),
        ("ruby", "a.rb", "# ?", "puts 'NÃO'"),
        ("ghc", "a.hs", "{- ?-}", "main = putStrLn \"NÃO\""),
        ("fpc", "a.pas", "{ ?}", "begin writeln('NÃO') end."),
        ("php", "a.php", "<?php //?", "echo \"NÃO\\n\";"),
    ] {
        if needs(&[tool]) {
            let (before, after) = comment.rsplit_once('?').unwrap();
            let source = [
                before.as_bytes(),
                b"\xE7",
                after.as_bytes(),
                b"\n",
                program.as_bytes(),
            ]
            .concat();
            assert_verdict(&lab.submit(name, source, "--time-limit 20"), "AC");
        }
    }
}

#[test]
fn a_failure_says_when_bytes_had_to_be_replaced() {
    if needs(&["python3"]) {
        let lab = Lab::with_cases(&[("", "NÃO\n")]);
        lab.write("a.py", latin1("\nprint('NÃO')"));
        lab.juiz("submit p a.py --time-limit 20")
            .exits(1)
            .says("a.py is not UTF-8, first at line 2");
    }
}

#[test]
fn a_compile_error_names_the_users_own_file() {
    let lab = Lab::with_cases(&[("", "")]);
    for (tool, name, source) in [
        ("gcc", "ERRADO.C", "#include <stdio.h>\nint main( {"),
        ("g++", "errado.cpp", "int main( {"),
        ("rustc", "errado.rs", "fn main( {"),
        ("python3", "errado.py", "def f(:"),
        ("javac", "errado.java", "public class Outro { int }"),
        ("mcs", "errado.cs", "class A { int }"),
        ("node", "errado.js", "function ( {"),
    ] {
        if needs(&[tool]) {
            let run = lab
                .write(name, source)
                .juiz(&format!("submit p {name} --format json"))
                .exits(1)
                .run();
            assert_eq!(
                json!([run["verdict"], run["cases"], run["score"]]),
                json!(["CE", [], 0])
            );
            assert!(
                message(&run).contains(name) && !message(&run).contains("juiz-"),
                "{}",
                message(&run)
            );
        }
    }
}

#[test]
fn gos_errors_and_panics_speak_only_of_the_program() {
    if !needs(&["go"]) {
        return;
    }
    let lab = Lab::with_cases(&[("", "")]);
    let run = lab.submit("a.go", "package main\nfunc main() { missing() }", "");
    assert_eq!(
        message(&run),
        "# command-line-arguments\n./a.go:2:15: undefined: missing"
    );

    let calls: String = (1..=12).map(|number| format!("f{number}()\n")).collect();
    lab.write(
        "class/ana.go",
        format!("package main\nfunc main() {{\n{calls}}}"),
    );
    lab.juiz("grade p class")
        .says("ana.go:3:1: undefined: f1\n");

    lab.write("a.go", "package main\nfunc main() { panic(0) }");
    // The second run takes the program from the cache.
    for _ in 0..2 {
        let ran = lab.juiz("submit p a.go").exits(1);
        assert!(ran.stdout.contains("a.go:2 +0x"), "{}", ran.stdout);
        assert!(!ran.stdout.contains("source/"), "{}", ran.stdout);
    }
}

#[test]
fn online_judge_is_defined_as_on_other_judges() {
    let source = "#include <stdio.h>\nint main(void) {\n#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\nputchar(getchar()); }";
    let run = Lab::with_cases(&[("a", "a"), ("a", "b")]).submit("a.c", source, "");
    assert_eq!(verdicts(&run), "AC WA");
    assert!(!run.to_string().contains("--allow-read"), "{run:#}");
}

#[test]
fn python_starts_as_it_does_by_hand() {
    let source = "import sys\nprint(__name__, len(sys.argv), __file__ == sys.argv[0], [n for n in dir() if n[0] != '_'])\nexit()";
    if needs(&["python3"]) {
        assert_verdict(
            &Lab::with_cases(&[("", "__main__ 1 True ['sys']")]).submit(
                "a.py",
                source,
                "--time-limit 20",
            ),
            "AC",
        );
    }
}

#[test]
fn local_modules_come_along() {
    let lab = Lab::with_cases(&[("", "7\n")]);
    lab.write("ajuda.py", "from pacote.fundo import N")
        .write("pacote/fundo.py", "N = 7");
    lab.write("ajuda.js", "exports.n = 7;")
        .write("ajuda.rs", "pub const N: i32 = 7;");
    lab.write("Ajuda.java", "class Ajuda { static int n = 7; }");
    lab.write("Ajuda.cs", "class Ajuda { public static int n = 7; }");
    for (tool, name, source) in [
        (
            "mcs",
            "a.cs",
            "class A { static void Main() { System.Console.WriteLine(Ajuda.n); } }",
        ),
        ("python3", "a.py", "import sys, ajuda as a\nprint(a.N)"),
        ("node", "a.js", "console.log(require('./ajuda').n)"),
        (
            "rustc",
            "a.rs",
            "mod ajuda;\nfn main() { println!(\"{}\", ajuda::N); }",
        ),
        (
            "javac",
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(Ajuda.n); } }",
        ),
    ] {
        if needs(&[tool]) {
            assert_verdict(&lab.submit(name, source, "--time-limit 20"), "AC");
        }
    }
}

#[test]
fn a_missing_compiler_says_what_to_install() {
    let lab = Lab::with_cases(&[("", "")]);
    let ran: Ran = lab
        .write("a.cpp", "int main() {}")
        .command("submit p a.cpp")
        .env("PATH", "/nowhere")
        .output()
        .unwrap()
        .into();
    ran.exits(2).says("apt install g++");
}

#[test]
fn a_user_adds_a_language_and_a_package_cannot() {
    let lab = Lab::with_cases(&[("a\n", "b\n")]);
    let row =
        "[sed]\nextensions = ['sed']\nprograms = ['sed']\nrun = ['{tool}', '-f', '{dir}/{main}']\n";
    lab.write("a.sed", "s/a/b/")
        .write("languages.toml", row)
        .write("cases/p/languages.toml", row);
    lab.juiz("submit p a.sed").exits(2).says("--lang");
    assert_eq!(
        lab.write("../config/juiz/languages.toml", row)
            .juiz("submit p a.sed --format json")
            .exits(0)
            .run()["language"],
        "sed"
    );
}

/// A lab with a cache of its own, whose C compiler stamps each program with the time it was made.
struct Cached(Lab);

impl Cached {
    const SOURCE: &str =
        "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d %s\", N, STAMP); }";

    fn new() -> Self {
        let lab = Self(Lab::new());
        lab.0.write("a.c", Self::SOURCE).write("n.h", "#define N 1");
        lab.install("1.0");
        lab
    }

    fn install(&self, version: &str) {
        let script = format!(
            "#!/bin/sh\n[ $1 = --version ] && exec echo {version}\nPATH=/usr/bin:/bin exec cc -DSTAMP=\\\"$$\\\" \"$@\""
        );
        self.0.write("tools/bin/gcc", script);
        std::fs::set_permissions(
            self.0.path("tools/bin/gcc"),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }

    fn command(&self) -> std::process::Command {
        let mut command = self.0.command("run a.c");
        command.env("XDG_CACHE_HOME", self.0.path("cache")).env(
            "PATH",
            format!("{}:/usr/bin:/bin", self.0.path("tools/bin").display()),
        );
        command
    }

    fn run(&self) -> String {
        Ran::from(self.command().output().unwrap()).exits(0).stdout
    }

    fn entries(&self) -> Vec<std::path::PathBuf> {
        std::fs::read_dir(self.0.path("cache/juiz/entries"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

#[test]
fn a_program_is_compiled_again_only_when_something_changed() {
    let lab = Cached::new();
    let first = lab.run();
    assert_eq!(lab.run(), first);
    lab.0.write("n.h", "#define N 2");
    let second = lab.run();
    assert!(second.starts_with("2 "));
    lab.install("2.0");
    assert_ne!(lab.run(), second);
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let lab = Cached::new();
    let first = lab.run();
    for entry in lab.entries() {
        let mut bytes = std::fs::read(&entry).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        std::fs::write(entry, bytes).unwrap();
    }
    let second = lab.run();
    assert!(second.starts_with("1 ") && second != first);
    assert_eq!(lab.run(), second);
}

#[test]
fn judges_share_a_cache_that_stays_within_its_bound() {
    let lab = Cached::new();
    for round in 0..3 {
        lab.0.write(
            "n.h",
            format!("#define N {round}\nchar padding[600000] = {{1}};"),
        );
        let spawn = |_| {
            lab.command()
                .env("JUIZ_CACHE_MIB", "2")
                .stdout(std::process::Stdio::piped())
                .spawn()
                .unwrap()
        };
        for judge in [(); 3].map(spawn) {
            assert!(
                Ran::from(judge.wait_with_output().unwrap())
                    .exits(0)
                    .stdout
                    .starts_with(&format!("{round} "))
            );
        }
    }
    let size: u64 = lab
        .entries()
        .iter()
        .map(|entry| entry.metadata().unwrap().len())
        .sum();
    assert!((1..=2 << 20).contains(&size), "{size}");
}

#[test]
fn judging_works_with_nowhere_to_keep_a_cache() {
    let lab = Cached::new();
    lab.0.write("cache", "a file where the folder should be");
    assert!(lab.run().starts_with("1 "));
}

#[test]
fn the_precompiled_header_comes_second_and_can_be_damaged() {
    if !needs(&["g++"]) {
        return;
    }
    let lab = Lab::new();
    // The header of this standard compiles in a quarter of the newest one's time.
    lab.write(
        "../config/juiz/languages.toml",
        "cpp.standards = ['-std=gnu++11']",
    );
    let run = |number: u32| {
        lab.write(
            "a.cpp",
            format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {number}; }}"),
        );
        let ran = Ran::from(
            lab.command("run a.cpp")
                .env("XDG_CACHE_HOME", lab.path("cache"))
                .output()
                .unwrap(),
        );
        assert_eq!(ran.exits(0).stdout, number.to_string());
        let files = walkdir::WalkDir::new(lab.path("cache"))
            .into_iter()
            .flatten();
        files
            .map(walkdir::DirEntry::into_path)
            .find(|path| path.ends_with("bits/stdc++.h.gch"))
    };
    assert_eq!(run(1), None);
    let header = run(2).unwrap();
    assert_eq!(run(3).as_ref(), Some(&header));
    std::fs::File::options()
        .write(true)
        .open(header)
        .unwrap()
        .set_len(1 << 20)
        .unwrap();
    assert_eq!(run(4), None);
}
