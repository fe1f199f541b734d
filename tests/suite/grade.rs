//! Marking a class, from the zip that a teacher downloads to the files that students get back.

mod assignments;
mod copies;
mod gradebook;
mod matching;
mod outputs;
mod sites;
mod states;

use std::io::{Cursor, Write};

use crate::common::{Lab, Value, json, needs, skip};

const RIGHT: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

/// A right solution that is nobody else's, byte for byte.
fn own(student: &str) -> Vec<u8> {
    format!("/* {student} */\n{RIGHT}").into()
}

fn squaring() -> Vec<u8> {
    RIGHT.replace("2 * n", "n * n").into()
}

/// Squaring passes `dobro`'s sample and its group `small`, which earns 30 of 100.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write(
        "problems/dobro/problem.toml",
        "time_limit = 0.5\n[points]\nsmall = 30\nlarge = 70\n",
    );
    for (case, n) in [
        ("sample/1", 2),
        ("small/1", 0),
        ("large/1", 70_707),
        ("large/2", 9),
    ] {
        lab.write(&format!("cases/dobro/{case}.in"), format!("{n}\n"));
        lab.write(&format!("cases/dobro/{case}.out"), format!("{}\n", 2 * n));
    }
    lab
}

fn zip(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn rows(report: &Value, fields: &[&str]) -> Vec<Value> {
    let row = |run: &Value| fields.iter().map(|field| run[field].clone()).collect();
    report["runs"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_moodle_zip_with_every_oddity_is_marked_whole() {
    if !needs(&["gcc"]) {
        return;
    }
    let sent = |student: &str, rest: &str, bytes| {
        (format!("{student}_assignsubmission_file_{rest}"), bytes)
    };
    let mut class = zip(&[
        sent("Ana Souza_11", "/dobro.c", own("a")),
        sent("Ana Souza_11", "/relatório.pdf", b"%PDF".into()),
        sent(
            "Ana Souza_12",
            "/DOBRO.C",
            format!("int class;\n{RIGHT}").into(),
        ),
        sent("Bia D'Ávila_13", "dobro.c.txt", squaring()),
        sent("Caio_14", "/dobro.c", squaring()),
        sent("Caio_14", "/dobro (1).c", own("c")),
        sent(
            "Davi_15",
            "/t.zip",
            zip(&[
                ("t/main.c".into(), b"#include \"d.h\"\n".into()),
                ("t/d.h".into(), own("d")),
            ]),
        ),
        sent("Edu_16", "/dobro.pdf", b"%PDF".into()),
        sent("Fabi_17", "/dobro.c", b"int main() { return }".into()),
        sent("Gil_18", "/dobro.c", b"int main() { for (;;); }".into()),
        sent("Hugo_19", "/dobro.zip", b"PK, cut short".into()),
        sent("Jo#o_20", "/dobro.c", own("a")),
        (
            "__MACOSX/Caio_14_assignsubmission_file_/._dobro.c".into(),
            b"\0".into(),
        ),
    ]);
    // Windows in Brazil stores ã as this CP850 byte.
    for at in memchr::memmem::find_iter(&class.clone(), b"Jo#o_20") {
        class[at + 2] = 0xC6;
    }
    let lab = lab();
    lab.write("turma.zip", class);
    lab.juiz("grade dobro turma.zip --output marks.json")
        .exits(0)
        .says("students: 10, accepted: 5/10");
    let report: Value = serde_json::from_str(&lab.read("marks.json")).unwrap();
    let expected = [
        json!(["Ana Souza (11)", "dobro.c", "AC", 100, ["João"]]),
        json!(["Ana Souza (12)", "DOBRO.C", "AC", 100, []]),
        json!(["Bia D'Ávila", "dobro.c.txt", "WA", 30, []]),
        json!(["Caio", "dobro (1).c", "AC", 100, []]),
        json!(["Davi", "t.zip/t/main.c", "AC", 100, []]),
        json!(["Edu", "", "SKIP", null, []]),
        json!(["Fabi", "dobro.c", "CE", 0, []]),
        json!(["Gil", "dobro.c", "TLE", 0, []]),
        json!(["Hugo", "", "SKIP", null, []]),
        json!(["João", "dobro.c", "AC", 100, ["Ana Souza (11)"]]),
    ];
    assert_eq!(
        rows(
            &report,
            &["student", "solution", "verdict", "score", "identical_to"]
        ),
        expected
    );
    assert_eq!(
        report["runs"][3]["check"][0]["en"],
        "dobro (1).c was judged, rather than dobro.c"
    );
    lab.juiz("merge marks.json --format csv")
        .exits(0)
        .says("Bia D'Ávila,dobro,WA,2,4,30,100,")
        .says("Edu,dobro,SKIP,0,4,,100,")
        .says("no source file was sent, only dobro.pdf")
        .says("dobro.c:1:21: error");
    assert!(lab.litter().is_empty());
}

#[test]
fn every_student_gets_a_row_for_every_problem() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = lab();
    lab.write("cases/quadrado/1.in", "3\n")
        .write("cases/quadrado/1.out", "9\n");
    lab.write("turma/Ana - dobro.c", own("a"))
        .write("turma/Ana - Quadrado.c", squaring());
    lab.write("turma/dobro - Bia.c", own("b"))
        .write("turma/notas.csv", "");
    let ran = lab
        .juiz("grade dobro,quadrado turma --format json")
        .exits(0)
        .says("notas.csv was left out");
    let expected = [
        ["Ana", "dobro", "AC"],
        ["Ana", "quadrado", "AC"],
        ["Bia", "dobro", "AC"],
        ["Bia", "quadrado", "SKIP"],
    ];
    assert_eq!(
        rows(&ran.json(), &["student", "problem", "verdict"]),
        expected.map(|row| json!(row))
    );
}

#[test]
fn a_student_cannot_use_a_classmate_s_work() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = lab();
    let original = lab.path("turma/ana/dobro.c");
    let copies = lab.root().join("tmp");
    lab.write("turma/ana/dobro.c", own("a"))
        .write("turma/bia/dobro.c", "#include \"../ana/dobro.c\"\n");
    lab.write("turma/caio/dobro.c", format!("#include {original:?}\n"));
    // This program answers rightly only if it can read none of the places where Ana's file is.
    let prying = format!(
        "import glob\n\
         def reads(path):\n    try: return 'scanf' in open(path).read()\n    except OSError: return False\n\
         paths = [{original:?}] + glob.glob({copies:?} + '/**/dobro.c', recursive=True)\n\
         print('seen' if any(map(reads, paths)) else 2 * int(input()))\n"
    );
    lab.write("turma/davi/dobro.py", prying);
    let report = lab
        .juiz("grade dobro turma --format json --time-limit 5")
        .exits(0)
        .json();
    if report["runs"][0]["confinement"] == "none" {
        skip("this system cannot confine programs");
        return;
    }
    assert_eq!(
        rows(&report, &["verdict"]),
        ["AC", "CE", "CE", "AC"].map(|verdict| json!([verdict]))
    );
}

#[test]
fn feedback_shows_the_samples_and_the_rest_only_on_request() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = lab();
    let echoing = RIGHT.replace("2 * n);", "n); fprintf(stderr, \"read %d\\n\", n);");
    lab.write("turma/Ana.c", &echoing)
        .write("turma/Zeca.c", &echoing);
    lab.juiz("grade dobro turma --feedback back --locale pt")
        .exits(0);
    let text = lab.read("back/Ana.txt");
    assert!(
        text.contains("read 2") && text.contains("WA large/1: resposta errada"),
        "{text}"
    );
    assert!(
        ["70707", "141414", "Zeca", "\x1b"]
            .iter()
            .all(|secret| !text.contains(secret)),
        "{text}"
    );
    lab.juiz("grade dobro turma --feedback back --feedback-all")
        .exits(0);
    assert!(lab.read("back/Ana.txt").contains("141414"));
}

#[test]
fn a_class_that_cannot_be_marked_is_exit_2() {
    let lab = lab();
    lab.write("empty/notas.csv", "")
        .write("broken.zip", "PK")
        .write("one.c", RIGHT);
    lab.juiz("grade dobro empty")
        .exits(2)
        .says("no submissions");
    lab.juiz("grade dobro broken.zip")
        .exits(2)
        .says("broken.zip: not a zip");
    lab.juiz("grade dobro one.c").exits(2).says("juiz submit");
    lab.juiz("grade dobro nowhere")
        .exits(2)
        .says("nowhere: no such file");
    if needs(&["gcc"]) {
        lab.write("turma/ana.c", RIGHT)
            .write("cases/dobro/large/3.in", "1\n");
        lab.juiz("grade dobro turma")
            .exits(2)
            .says("JE large/3")
            .says("NOT MARKED: 1");
    }
}
