//! Downloads from course sites, and class zips with bad entries.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::rows;
use crate::common::{Lab, Value, json, needs};

const RIGHT: &str = "print(2 * int(input()))\n";
const WRONG: &str = "print(-1)\n";
const USES_UTIL: &str = "from util import twice\nprint(twice(int(input())))\n";
const UTIL: &str = "def twice(n):\n    return 2 * n\n";

/// The problems `dobro` and `duplo` both ask for twice a number.
fn lab() -> Lab {
    let lab = Lab::new();
    for problem in ["dobro", "duplo"] {
        lab.write(&format!("cases/{problem}/1.in"), "4\n")
            .write(&format!("cases/{problem}/1.out"), "8\n");
    }
    lab
}

/// Entries are stored as they are, so that a test can find their bytes and damage them.
fn stored_zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in files {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(*name, target, stored).unwrap(),
            None => {
                zip.start_file(*name, stored).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn grade(lab: &Lab, problems: &str, class: &str) -> Value {
    lab.juiz(&format!(
        "grade {problems} {class} --format json --time-limit 20"
    ))
    .exits(0)
    .json()
}

/// Marks the files as a folder and as a zip, which must agree, and returns each row's `fields`.
fn marked(problems: &str, files: &[(&str, &str)], fields: &[&str]) -> Value {
    let lab = lab();
    for (name, text) in files {
        lab.write(&format!("turma/{name}"), text);
    }
    lab.write("turma.zip", stored_zip(files));
    let from_folder = rows(&grade(&lab, problems, "turma"), fields);
    assert_eq!(
        from_folder,
        rows(&grade(&lab, problems, "turma.zip"), fields)
    );
    from_folder.into()
}

#[test]
fn vpl_s_latest_attempt_counts_alone() {
    if !needs(&["python3"]) {
        return;
    }
    let files = [
        ("Souza Ana 41 ana/2026-03-02-09-00-00/dobro.py", WRONG),
        ("Souza Ana 41 ana/2026-03-02-10-30-00/main.py", RIGHT),
        (
            "Souza Ana 41 ana/2026-03-02-10-30-00.ceg/execution.txt",
            WRONG,
        ),
        ("Souza Ana 42 2026001/2026-03-01-08-00-00/dobro.py", RIGHT),
        ("Souza Ana 42 2026001/2026-03-02-08-00-00/dobro.py", WRONG),
        ("Time 1 Group 7/2026-03-03-08-00-00/dobro.py", RIGHT),
        ("Report.txt", "Number of users: 3"),
        ("Errors.txt", "Warning"),
    ];
    let fields = ["student", "verdict", "submitted_at", "account", "check"];
    let expected = json!([
        ["Souza Ana (41)", "AC", "2026-03-02 10:30:00",
            {"site": "vpl", "name": "Souza Ana", "id": "41", "login": "ana"}, []],
        ["Souza Ana (42)", "WA", "2026-03-02 08:00:00",
            {"site": "vpl", "name": "Souza Ana", "id": "42", "login": "2026001"}, []],
        ["Time 1", "AC", "2026-03-03 08:00:00", {"site": "vpl", "name": "Time 1", "id": "7"}, []],
    ]);
    assert_eq!(marked("dobro", &files, &fields), expected);
}

#[test]
fn canvas_s_files_get_their_own_names_back() {
    if !needs(&["python3"]) {
        return;
    }
    let uuid = "0b9f1c2e-77aa-4c1d-9e0f-123456789012";
    let files = [
        ("limabia_LATE_32_903_dobro-2.py", USES_UTIL),
        ("limabia_LATE_32_904_util-1.py", UTIL),
        ("reiscaio_33_text.html", "<p>"),
        ("souzaana_30_900_dobro.py", USES_UTIL),
        (&format!("souzaana_30_901_util-{uuid}.py"), UTIL),
        ("souzaana_31_902_1_dobro.py", WRONG),
        ("LATE_anon_x7Kp2_905_dobro.py", RIGHT),
        ("time2_34_link.html", "<a>"),
    ];
    let account = |name, id| json!({"site": "canvas", "name": name, "id": id});
    let expected = json!([
        ["anon_x7Kp2", "AC", true, {"site": "canvas", "name": "anon_x7Kp2"}],
        ["limabia", "AC", true, account("limabia", "32")],
        ["reiscaio", "SKIP", null, account("reiscaio", "33")],
        ["souzaana (30)", "AC", null, account("souzaana", "30")],
        ["souzaana (31)", "WA", null, account("souzaana", "31")],
        ["time2", "SKIP", null, account("time2", "34")],
    ]);
    let fields = ["student", "verdict", "late", "account"];
    assert_eq!(marked("dobro", &files, &fields), expected);
}

#[test]
fn a_date_in_a_name_does_not_make_it_canvas_s() {
    let files = [("ana_2026_03_dobro.pdf", ""), ("bia_2026_03_dobro.pdf", "")];
    assert_eq!(
        marked("dobro", &files, &["account"]),
        json!([[null], [null]])
    );
}

#[test]
fn blackboard_s_receipts_name_the_students_and_their_files() {
    if !needs(&["python3"]) {
        return;
    }
    let ana = "Lista_1_a_souza_attempt_2026-03-02-10-30-00";
    let other_ana = "Lista_1_b_souza_tentativa_2026-03-02-11-00-00";
    let caio = "Lista_1_caio_attempt_2026-03-04-08-00-00";
    let english = format!(
        "Name: Ana Souza (a_souza)\nAssignment: Lista_1\n\nFiles:\n\
         \tOriginal filename: util.py\n\tFilename: {ana}_util(1)x.py\n\n\
         \tOriginal filename: dobro.py\n\tFilename: {ana}_dobro.py\n"
    );
    let portuguese = format!(
        "\u{feff}Nome: Ana Souza (b_souza)\r\nExercício: Lista_1\r\n\r\nArquivos:\r\n\
         \tNome do arquivo original: solução.py\r\n\tNome do arquivo: {other_ana}_solu3f.py\r\n"
    );
    let lacking = format!(
        "Name: Caio Reis (caio)\nFiles:\n\tOriginal filename: d.py\n\tFilename: {caio}_d.py\n"
    );
    let files: [(&str, &str); 9] = [
        (
            "Lista_1_a_souza_attempt_2026-03-02-09-00-00_dobro.py",
            WRONG,
        ),
        (&format!("{ana}.txt"), &english),
        (&format!("{ana}_dobro.py"), USES_UTIL),
        (&format!("{ana}_util(1)x.py"), UTIL),
        (&format!("{other_ana}.txt"), &portuguese),
        (&format!("{other_ana}_solu3f.py"), WRONG),
        ("Lista_1_caio_attempt_2026-03-03-08-00-00_dobro.py", RIGHT),
        (&format!("{caio}.txt"), &lacking),
        (
            "Lista_1_d_souza_attempt_2026-03-05-08-00-00_dobro.py",
            RIGHT,
        ),
    ];
    let expected = json!([
        [
            "Ana Souza (a_souza)",
            "dobro.py",
            "AC",
            "2026-03-02 10:30:00"
        ],
        [
            "Ana Souza (b_souza)",
            "solução.py",
            "WA",
            "2026-03-02 11:00:00"
        ],
        ["Caio Reis", "", "SKIP", "2026-03-04 08:00:00"],
        ["d_souza", "dobro.py", "AC", "2026-03-05 08:00:00"],
    ]);
    let fields = ["student", "solution", "verdict", "submitted_at"];
    assert_eq!(marked("dobro", &files, &fields), expected);
    let flags = marked("dobro", &files[6..8], &["check"]).to_string();
    assert!(flags.contains("receipt lists d.py"), "{flags}");
}

#[test]
fn moodle_s_groups_and_hidden_names_are_read() {
    let files = [
        ("Default group_assignsubmission_file/a.pdf", ""),
        ("Grupo A-Ana Souza_8_assignsubmission_file_/a.pdf", ""),
        ("Grupo padrão_assignsubmission_file_a.pdf", ""),
        ("Participante_9_assignsubmission_file/a.pdf", ""),
    ];
    let expected = json!([
        ["Default group", {"site": "moodle", "name": "Default group"}],
        ["Grupo A-Ana Souza", {"site": "moodle", "name": "Grupo A-Ana Souza", "id": "8"}],
        ["Grupo padrão", {"site": "moodle", "name": "Grupo padrão"}],
        ["Participante (9)", {"site": "moodle", "name": "Participante", "id": "9"}],
    ]);
    assert_eq!(marked("dobro", &files, &["student", "account"]), expected);
}

#[test]
fn each_problem_may_have_a_download_of_its_own() {
    if !needs(&["python3"]) {
        return;
    }
    // Each has Ana's and Bia's files for the first problem, and then Ana's for the second.
    let sites = [
        [
            "ana_1_assignsubmission_file/a.py",
            "bia_2_assignsubmission_file/a.py",
            "ana_3_assignsubmission_file/a.py",
        ],
        [
            "ana 1 a/2026-03-02-09-00-00/a.py",
            "bia 2 b/2026-03-02-09-00-00/a.py",
            "ana 1 a/2026-03-09-09-00-00/a.py",
        ],
        ["ana_1_70_a.py", "bia_2_71_a.py", "ana_LATE_1_72_a-1.py"],
        [
            "T1_ana_attempt_2026-03-02-09-00-00_a.py",
            "T1_bia_attempt_2026-03-02-09-00-00_a.py",
            "T2_ana_attempt_2026-03-09-09-00-00_a.py",
        ],
    ];
    for [ana, bia, ana_again] in sites {
        let lab = lab();
        lab.write(
            "turma/PROG-Dobro-47.zip",
            stored_zip(&[(ana, RIGHT), (bia, RIGHT)]),
        )
        .write(&format!("turma/PROG-Duplo-48/{ana_again}"), WRONG);
        let report = grade(&lab, "dobro,duplo", "turma");
        let late = ana_again.contains("LATE").then_some(true);
        let expected = [
            json!(["ana", "AC", null]),
            json!(["ana", "WA", late]),
            json!(["bia", "AC", null]),
            json!(["bia", "SKIP", null]),
        ];
        assert_eq!(
            rows(&report, &["student", "verdict", "late"]),
            expected,
            "{ana}"
        );
    }
}

#[test]
fn moodle_s_sections_keep_namesakes_apart_and_its_assignments_do_not() {
    let students = |names: [&str; 4]| {
        let paths = names.map(|name| format!("{name}_assignsubmission_file/a.pdf"));
        let files = paths.each_ref().map(|path| (path.as_str(), ""));
        marked("dobro", &files, &["student"])
    };
    assert_eq!(
        students(["manha/Ana_1", "manha/Bia_2", "noite/Ana_3", "noite/Caio_4"]),
        json!([["Ana (1)"], ["Ana (3)"], ["Bia"], ["Caio"]])
    );
    assert_eq!(
        students(["L1/Ana_1", "L1/Bia_2", "L2/Ana_3", "L2/Bia_4"]),
        json!([["Ana"], ["Bia"]])
    );
}

/// Overwrites a field of the central directory's header for `name`.
fn patch_header(zip: &mut [u8], name: &str, field: usize, value: &[u8]) {
    const NAME_AT: usize = 46;
    let start = memchr::memmem::rfind(zip, name.as_bytes()).unwrap() - NAME_AT;
    zip[start + field..][..value.len()].copy_from_slice(value);
}

fn replace_all(zip: &mut [u8], old: &str, new: &str) {
    let places: Vec<_> = memchr::memmem::find_iter(zip, old).collect();
    for at in places {
        zip[at..][..new.len()].copy_from_slice(new.as_bytes());
    }
}

#[test]
fn a_bad_entry_costs_only_its_student_s_row() {
    const FLAGS: usize = 8;
    const METHOD: usize = 10;
    const SIZE: usize = 24;
    if !needs(&["python3"]) {
        return;
    }
    let mut class = stored_zip(&[
        ("ana/dobro.py", RIGHT),
        ("ana/.venv/python", "->/usr/bin/python3"),
        ("bomb/dobro.py", RIGHT),
        ("clash/src", ""),
        ("clash/src/dobro.py", RIGHT),
        ("crc/dobro.py", "print('intact')"),
        (&format!("deep/{}dobro.py", "d/".repeat(70)), RIGHT),
        ("header/dobro.py", RIGHT),
        ("link/dobro.py", "->../ana/dobro.py"),
        (&format!("long/{}.py", "x".repeat(300)), RIGHT),
        ("method/dobro.py", RIGHT),
        ("outside/../../../escaped.py", RIGHT),
        ("partial/dobro.py", RIGHT),
        ("partial/notes.txt", "intact"),
        ("password/dobro.py", RIGHT),
        ("twice/dobro.py", RIGHT),
        ("twice/dobrX.py", RIGHT),
        ("understated/dobro.py", RIGHT),
    ]);
    patch_header(
        &mut class,
        "bomb/dobro.py",
        SIZE,
        &4_000_000_000u32.to_le_bytes(),
    );
    patch_header(&mut class, "method/dobro.py", METHOD, &[14]);
    patch_header(&mut class, "password/dobro.py", FLAGS, &[1]);
    patch_header(&mut class, "understated/dobro.py", SIZE, &[3]);
    replace_all(&mut class, "intact", "broken");
    replace_all(&mut class, "dobrX", "dobro");
    let local_header = memchr::memmem::find(&class, b"header/dobro.py").unwrap() - 30;
    class[local_header] = b'X';
    let lab = lab();
    lab.write("turma.zip", class);
    let expected = [
        ("ana", "AC", "[]"),
        ("bomb", "SKIP", "zip bomb"),
        ("clash", "AC", "twice"),
        ("crc", "SKIP", "damaged"),
        ("deep", "SKIP", "folders deep"),
        ("header", "SKIP", "damaged"),
        ("link", "SKIP", "is a link"),
        ("long", "SKIP", "too long"),
        ("method", "SKIP", "could not be read"),
        ("outside", "SKIP", "leads outside"),
        ("partial", "AC", "notes.txt could not be read"),
        ("password", "SKIP", "password"),
        ("twice", "AC", "twice"),
        ("understated", "SKIP", "damaged"),
    ];
    let found = rows(
        &grade(&lab, "dobro", "turma.zip"),
        &["student", "verdict", "check"],
    );
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (row, (student, verdict, flag)) in found.iter().zip(expected) {
        assert!(row[0] == student && row[1] == verdict, "{row}");
        assert!(row[2].to_string().contains(flag), "{row}");
    }
    assert!(lab.litter().is_empty());
}

#[test]
fn a_bad_entry_that_is_nobody_s_is_a_warning() {
    let lab = lab();
    let files = [
        ("turma/ana/a.pdf", ""),
        ("turma/bia/a.pdf", ""),
        ("../escaped.py", RIGHT),
    ];
    lab.write("turma.zip", stored_zip(&files));
    let ran = lab.juiz("grade dobro turma.zip --format json").exits(0);
    let report = ran.says("../escaped.py, leads outside").json();
    assert_eq!(
        rows(&report, &["student"]),
        [json!(["ana"]), json!(["bia"])]
    );
    assert!(lab.litter().is_empty());
}

#[test]
fn a_damaged_attempt_does_not_bring_back_an_earlier_one() {
    if !needs(&["python3"]) {
        return;
    }
    let mut class = stored_zip(&[
        ("Ana 1 a/2026-03-01-09-00-00/dobro.py", RIGHT),
        ("Ana 1 a/2026-03-02-09-00-00/dobro.py", "intact"),
        ("Bia 2 b/2026-03-01-09-00-00/dobro.py", "intact"),
        ("Bia 2 b/2026-03-02-09-00-00/dobro.py", RIGHT),
    ]);
    replace_all(&mut class, "intact", "broken");
    let lab = lab();
    lab.write("turma.zip", class);
    let found = rows(&grade(&lab, "dobro", "turma.zip"), &["verdict", "check"]);
    assert!(
        found[0][0] == "SKIP" && found[0][1] != json!([]),
        "{found:?}"
    );
    assert_eq!(found[1], json!(["AC", []]));
}
