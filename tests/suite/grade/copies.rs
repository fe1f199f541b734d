//! Copies, the sources in a report, and their export.

use super::{RIGHT, rows};
use crate::common::{Lab, Value, json, needs};

/// Finding copies needs no toolchain, so no language has one here and nothing is compiled.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("cases/p/1.in", "1\n")
        .write("cases/p/1.out", "2\n");
    let absent = |(language, ..): (&str, &str, &str, &str)| {
        format!("[{language}]\nprograms = ['no-such-program']\n")
    };
    let table = PROGRAMS.map(absent).concat();
    lab.write("config/juiz/languages.toml", table);
    lab
}

fn graded(lab: &Lab, flags: &str) -> Value {
    let mut command = lab.command(&format!("grade p turma --format json {flags}"));
    command.env("XDG_CONFIG_HOME", lab.path("config"));
    crate::common::Ran::from(command.output().unwrap()).json()
}

fn similar(report: &Value) -> Vec<Value> {
    rows(report, &["student", "similar_to"])
}

/// A language, its extension, a comment in it, and a program. In the program, `VAR` and `FUN` are
/// the author's names, `LIB` is `min` or `max`, `BODY` is repeated, and `NOTE` is a comment's place.
#[rustfmt::skip]
const PROGRAMS: [(&str, &str, &str, &str); 15] = [
    ("c", "c", "/* it's */ // \"", "#include <stdio.h> NOTE\nint FUN(int a) { return a; }\nint main() {\nint VAR = 0;\nBODY  VAR = fLIB(VAR - 1, FUN('\"')); printf(\"// não %d\", VAR); NOTE\nBODY}\n"),
    ("cpp", "cpp", "// it's", "using namespace std;\nstruct FUN { int VAR; };\nint main() {\nFUN s; vector<int> v(1'000);\nBODY  s.VAR = std::LIB(s.VAR - 1, v.size()); NOTE\nBODY}\n"),
    ("rust", "rs", "/* a /* b */ c */", "fn FUN<'a>(s: &'a str) -> i32 { 1 } NOTE\nfn main() {\nlet mut VAR = 0;\nBODY  VAR = (VAR - 1).LIB(FUN(r\"\\\")); println!(\"{VAR:3}\"); NOTE\nBODY}\n"),
    ("java", "java", "/** it's */", "class FUN {\npublic static void main(String[] a) {\nint VAR = 0;\nBODY  VAR = Math.LIB(VAR - 1, a.length); new FUN(); NOTE\nBODY}}\n"),
    ("python", "py", "# it's", "def FUN(a):\n  return a NOTE\nVAR = int(input())\nBODYif VAR:\n  print(f'# não {VAR:3}', LIB(VAR - 1, NOTE\n  FUN(2)))\nBODY"),
    ("python2", "py2", "# it's", "def FUN(a):\n  return a\nVAR = input()\nBODYprint LIB(VAR - 1, FUN(2)), VAR NOTE\nBODY"),
    ("javascript", "js", "// it's", "const FUN = (a) => a;\nlet VAR = 0;\nBODYconsole.log(`// ${Math.LIB(VAR - 1, FUN(2))}`); NOTE\nBODY"),
    ("go", "go", "// it's", "package main\nfunc FUN(a int) int { return a }\nfunc main() {\nVAR := 0\nBODY  fmt.Println(`\\`, LIB(VAR - 1, FUN(2))) NOTE\nBODY}\n"),
    ("kotlin", "kt", "/* a /* b */ c */", "fun FUN(a: Int) = a\nfun main() {\nvar VAR = 0\nBODY  println(\"$VAR ${LIBOf(VAR - 1, FUN(2))}\") NOTE\nBODY}\n"),
    ("csharp", "cs", "// it's", "class FUN {\nstatic void Main() {\nint VAR = 0;\nBODY  Console.Write(@\"\\\" + $\"{VAR}\", Math.LIB(VAR - 1, 2)); NOTE\nBODY}}\n"),
    ("pascal", "pas", "{ it's } (* a *)", "program FUN;\nvar VAR: integer;\nbegin\nBODY  writeln('{\\', LIB(VAR - 1, 2)); NOTE\nBODYend.\n"),
    ("haskell", "hs", "{- a {- b -} -} -- it's", "FUN a' = a'\nmain = do\n  VAR <- readLn\nBODY  print (LIB (VAR - 1) (FUN 2)) NOTE\nBODY"),
    ("ruby", "rb", "# it's", "def FUN(a)\n  a\nend\nVAR = gets.to_i\nBODYputs \"#{VAR} #{[VAR - 1, FUN(2)].LIB}\" NOTE\nBODY"),
    ("php", "php", "# it's", "<?php\nfunction FUN($a) { return $a; }\n$VAR = 0;\nBODYecho \"$VAR\", LIB($VAR - 1, FUN(2)); NOTE\nBODY"),
    ("shell", "sh", "# it's", "FUN() { echo $#; }\nread VAR\nBODYFUN \"$((VAR - 1)) ${VAR}\" 'LIB' $VAR NOTE\nBODY"),
];

fn written(template: &str, [variable, function, library, comment]: [&str; 4]) -> String {
    let parts: Vec<_> = template.split("BODY").collect();
    [parts[0], &parts[1].repeat(8), parts[2]]
        .concat()
        .replace("VAR", variable)
        .replace("FUN", function)
        .replace("LIB", library)
        .replace("NOTE", comment)
}

fn original(template: &str) -> String {
    written(template, ["total", "calcula", "min", ""])
}

#[test]
fn a_disguised_copy_is_similar_in_every_language_and_another_program_is_not() {
    for (language, extension, comment, template) in PROGRAMS {
        let lab = lab();
        let disguised = written(template, ["size", "f", "min", comment])
            .replace("  ", "\t")
            .replace(", ", " ,")
            .replace('\n', "\r\n\r\n");
        let sent = [
            ("ana", original(template)),
            ("bia", format!("\u{feff}{disguised}")),
            ("caio", written(template, ["total", "calcula", "max", ""])),
            ("davi", original(&template.replace("VAR - 1", "1 - VAR"))),
        ];
        for (student, text) in sent {
            lab.write(&format!("turma/{student}.{extension}"), text);
        }
        let expected = json!([
            ["ana", ["bia"]],
            ["bia", ["ana"]],
            ["caio", []],
            ["davi", []]
        ]);
        assert_eq!(json!(similar(&graded(&lab, ""))), expected, "{language}");
    }
}

#[test]
fn encoding_does_not_count_and_python_s_blocks_do() {
    let lab = lab();
    let text = original(PROGRAMS[4].3) + "if total:\n  total = 1\n  total = 2\n";
    let latin1: Vec<_> = text.chars().map(|c| c as u8).collect();
    let marked = format!("\u{feff}\"\"\"Mine.\"\"\"\n{text}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("turma/a.py", &text)
        .write("turma/b.py", latin1)
        .write("turma/c.py", utf16)
        .write(
            "turma/d.py",
            text.replace(":\n  total = 1\n ", ": total = 1;"),
        )
        .write("turma/e.py", text.replace("  total = 2", "total = 2"));
    let found = similar(&graded(&lab, ""));
    assert_eq!(found[0], json!(["a", ["b", "c", "d"]]));
    assert_eq!(found[4], json!(["e", []]));
}

#[test]
fn short_programs_are_not_similar_and_copies_keep_their_marks() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    let short = "a = int(input())\nb = int(input())\nsoma = a + b\nprint(soma)\n";
    let long = format!("soma = 2\n{}print(soma)\n", "soma = soma * 1\n".repeat(15));
    for (student, text) in [("a", short), ("c", &long)] {
        lab.write(&format!("turma/{student}1.py"), text)
            .write(&format!("turma/{student}2.py"), text.replace("soma", "s"));
    }
    let report = lab.juiz("grade p turma --format json").json();
    assert_eq!(
        json!(rows(&report, &["verdict", "similar_to"])),
        json!([["RE", []], ["RE", []], ["AC", ["c2"]], ["AC", ["c1"]]])
    );
}

#[test]
fn a_program_of_several_files_is_taken_whole() {
    let lab = lab();
    let body = format!(
        "int dobro(int n) {{ {} return n; }}",
        "n = n - 1;".repeat(12)
    );
    for (student, module, body) in [
        ("ana", "util", body.clone()),
        ("bia", "ajuda", body.replace("n - 1", "n-1")),
        ("caio", "util", body.replace("n - 1", "1 - n")),
    ] {
        let main = format!("#include \"{module}.h\"\nint main() {{ return dobro(1); }}");
        lab.write(&format!("turma/{student}/p.c"), main)
            .write(&format!("turma/{student}/{module}.h"), "int dobro(int);")
            .write(&format!("turma/{student}/{module}.c"), body);
    }
    lab.write("turma/ana/unused.c", "int other() { return 0; }");
    let report = graded(&lab, "");
    assert_eq!(
        json!(rows(&report, &["identical_to", "similar_to"])),
        json!([[[], ["bia"]], [[], ["ana"]], [[], []]])
    );
    let files = &report["sources"][report["runs"][0]["source"].as_str().unwrap()];
    let names = files.as_array().unwrap().iter().map(|file| &file["name"]);
    assert_eq!(names.collect::<Vec<_>>(), ["p.c", "util.h", "util.c"]);
}

#[test]
fn many_copies_are_counted_and_their_source_is_kept_once() {
    let lab = lab();
    let text = original(PROGRAMS[0].3);
    for student in 10..30 {
        lab.write(&format!("turma/s{student}.c"), &text);
    }
    lab.write("turma/z.c", format!("{text}/*{}*/", "é".repeat(100_000)));
    let report = graded(&lab, "");
    let fields = [
        "identical_to",
        "identical_count",
        "similar_to",
        "similar_count",
    ];
    let found = rows(&report, &fields);
    assert_eq!(
        found[1],
        json!([["s10", "s12", "s13", "s14", "s15"], 19, ["z"], 1])
    );
    assert_eq!(
        found[20],
        json!([[], 0, ["s10", "s11", "s12", "s13", "s14"], 20])
    );
    assert_eq!(report["sources"].as_object().unwrap().len(), 2);
    let long = &report["sources"][report["runs"][20]["source"].as_str().unwrap()][0];
    assert!(long["cut"] == true && long["text"].as_str().unwrap().len() <= 64 << 10);
}

#[test]
fn the_export_has_a_folder_for_each_student_and_a_list_for_each_language() {
    let lab = lab();
    lab.write("turma/=Ana, a/p.c", format!("\u{feff}{RIGHT}"))
        .write("turma/Bia/p.py", "import util\n")
        .write("turma/Bia/util.py", "print(2)\n")
        .write("turma/Bia/rascunho.py", "print(3)\n")
        .write("turma/Zé?/p.c", RIGHT)
        .write("turma/ze*/p.c", RIGHT)
        .write("turma/Edu/p.pdf", "");
    graded(&lab, "--export-sources out");
    let listed = |name: &str| {
        let text = lab.read(&format!("out/p/{name}"));
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        assert_eq!(lines.remove(0), "filename,full_name,id,created_at,labels");
        lines
    };
    assert_eq!(
        listed("info-py.csv"),
        ["Bia/p.py,Bia,Bia,,", "Bia/util.py,Bia,Bia,,"]
    );
    let in_c = listed("info-c.csv");
    assert_eq!(in_c[0], "_Ana_ a/p.c,\"'=Ana, a\",\"'=Ana, a\",,");
    assert!(in_c[2].contains("_~2/p.c,"), "{in_c:?}");
    assert_eq!(listed("info.csv").len(), 5);
    assert_eq!(lab.read("out/p/_Ana_ a/p.c"), RIGHT);
    assert!(!lab.path("out/p/Edu").exists());
}
