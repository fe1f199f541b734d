//! Totals, rosters, and the sheets that Moodle and Canvas take back.

use super::rows;
use crate::common::{Lab, Ran, Value, json};

/// `dobro` is out of 100 and `triplo` out of 20. Squaring earns half of either.
pub fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("problems/triplo/problem.toml", "[points]\na = 10\nb = 10\n");
    for (case, input, answer) in [
        ("dobro/1", 2, 4),
        ("dobro/2", 777, 1554),
        ("triplo/a/1", 3, 9),
        ("triplo/b/1", 777, 2331),
    ] {
        lab.write(&format!("cases/{case}.in"), format!("{input}\n"));
        lab.write(&format!("cases/{case}.out"), format!("{answer}\n"));
    }
    lab
}

/// Writes a program that multiplies by `factor`, and is nobody else's byte for byte.
pub fn send(lab: &Lab, path: &str, factor: &str) {
    let program = format!("# {path}\nread n; echo $((n * {factor}))\n");
    lab.write(&format!("turma/{path}.sh"), program);
}

pub fn send_on_moodle(lab: &Lab, sender: &str, factor: &str) {
    send(
        lab,
        &format!("{sender}_assignsubmission_file_/dobro"),
        factor,
    );
}

pub fn grade(lab: &Lab, arguments: &str) -> Ran {
    lab.juiz(&format!(
        "grade {arguments} --time-limit 20 --gradebook notas.csv"
    ))
}

pub fn lines(lab: &Lab) -> Vec<String> {
    let text = lab.read("notas.csv");
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.map(str::to_owned).collect()
}

/// The first cells of each student's row.
pub fn cells(lab: &Lab, count: usize) -> Vec<String> {
    let text = lab.read("notas.csv");
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    let first = |record: csv::StringRecord| Vec::from_iter(record.iter().take(count)).join("|");
    records.map(|record| first(record.unwrap())).collect()
}

#[test]
fn each_problem_counts_by_its_weight_and_its_own_maximum() {
    let lab = lab();
    send(&lab, "Ana/dobro", "2");
    send(&lab, "Ana/triplo", "n");
    send(&lab, "=Bia/dobro", "n");
    grade(
        &lab,
        "dobro,triplo turma --weights 2,1 --scale 10 --locale pt",
    )
    .exits(0)
    .says("notas finais de 0 a 10, pesos 2 : 1")
    .says("8,33");
    assert!(lab.read("notas.csv").starts_with('\u{feff}'));
    let expected = [
        "student;dobro;triplo;total;status;check",
        "'=Bia;5;0;3,33;;",
        "Ana;10;5;8,33;;",
    ];
    let mut lines = lines(&lab);
    lines[1..].sort();
    assert_eq!(lines, expected);
    grade(&lab, "dobro,triplo turma").exits(0);
    assert!(cells(&lab, 4).contains(&"Ana|100|50|75".to_owned()));
}

#[test]
fn wrong_weights_and_scales_are_refused() {
    let lab = lab();
    send(&lab, "Ana/dobro", "2");
    for (flag, words) in [
        ("--weights=1", "numbers: 1, problems: 2"),
        ("--weights=1,-1", "--weights has -1"),
        ("--weights=1,NaN", "NaN"),
        ("--weights=0,0", "all zero"),
        ("--scale=0", "--scale is 0"),
    ] {
        grade(&lab, &format!("dobro,triplo turma {flag}"))
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_mark_that_is_not_decided_leaves_the_total_empty() {
    let lab = lab();
    send(&lab, "Ana/dobro", "2");
    send(&lab, "Ana/triplo", "3");
    grade(&lab, "dobro turma --case 1").says("no total for Ana");
    assert_eq!(cells(&lab, 4), ["Ana|||not decided"]);
    lab.write("cases/dobro/3.in", "1\n");
    grade(&lab, "dobro,triplo turma")
        .exits(2)
        .says("no total for Ana");
    assert!(cells(&lab, 5)[0].starts_with("Ana||100||for the teacher: dobro: "));
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    let lab = lab();
    send(&lab, "joao_conceicao", "2");
    send(&lab, "Souza Ana", "n");
    let plain = "Ana Souza\nCaio Reis\nJoão da Conceição\n";
    let marked = format!("\u{feff}{plain}").replace('\n', "\r\n");
    let mut lists: Vec<Vec<u8>> = vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.chars().map(|c| c as u8).collect(),
    ];
    lists.extend([
        plain,
        "Turma B - 2026/1\n\n1. ANA SOUZA\n2. CAIO REIS\n3. JOAO DA CONCEICAO\nTotal: 3\n",
        "Souza, Ana\nReis, Caio\nConceição, João da\n",
        "Name\nSouza, Ana\nReis, Caio\nConceição, João da\n",
        "Alunos;;\nNº;Matrícula;Nome do aluno\n1;2601;Ana Souza\n2;2602;Caio Reis\n3;2603;João Conceição\n",
        "Last name\tFirst name\nSouza\tAna\nReis\tCaio\nConceição\tJoão\n",
        "Nome,Sobrenome,E-mail\nAna,Souza,a@u.br\nCaio,Reis,c@u.br\nJoão,Conceição,j@u.br\n",
        "1,2601,Ana Souza,Ativo\n2,2602,Caio Reis,Ativo\n3,2603,João Conceição,Ativo\n",
        "Ana;Souza\nCaio;Reis\nJoão;Conceição\n",
        "2601 - Ana Souza\n2602 - Caio Reis\n2603 - João Conceição\n",
    ].map(Vec::from));
    for list in lists {
        lab.write("lista.csv", &list);
        grade(&lab, "dobro turma --roster lista.csv").exits(0);
        let marks = cells(&lab, 4);
        let marks: Vec<_> = marks
            .iter()
            .map(|row| row.split_once('|').unwrap().1)
            .collect();
        let list = String::from_utf8_lossy(&list);
        assert_eq!(marks, ["50|50|", "0|0|nothing sent", "100|100|"], "{list}");
    }
}

#[test]
fn a_roster_that_cannot_be_read_says_what_to_do() {
    let lab = lab();
    send(&lab, "ana", "2");
    for (content, words) in [
        (&b"PK\x03\x04xl/workbook.xml"[..], "save it as CSV"),
        (b"Name\n\n", "no names here"),
        (b"Ana\n\"Bia\nCaio\n", "line 2: a quotation mark"),
    ] {
        lab.write("lista", content);
        grade(&lab, "dobro turma --roster lista")
            .exits(2)
            .says(words);
    }
}

#[test]
fn nothing_sent_is_no_compile_error_in_any_format() {
    let lab = lab();
    send(&lab, "bia", "2");
    lab.write("lista.txt", "Ana\nBia\n");
    let shown = lab.juiz("grade dobro turma --roster lista.txt --output r.json --feedback back");
    let report = serde_json::from_str(&lab.read("r.json")).unwrap();
    assert_eq!(
        rows(&report, &["student", "verdict", "score", "submitted"]),
        [
            json!(["Ana", "SKIP", 0, false]),
            json!(["bia", "AC", 100, true])
        ]
    );
    let [csv, junit] =
        ["csv", "junit"].map(|format| lab.juiz(&format!("merge r.json --format {format}")));
    for text in [
        shown.stdout,
        csv.stdout,
        junit.stdout,
        lab.read("back/Ana.txt"),
    ] {
        assert!(
            text.contains("nothing sent") && !text.contains("compile"),
            "{text}"
        );
    }
}

#[test]
fn a_name_that_matches_no_one_or_two_is_never_guessed() {
    let lab = lab();
    for student in ["ana", "Zeca", "2603", "dlima", "edu"] {
        send(&lab, student, "2");
    }
    lab.write(
        "lista.csv",
        "name,id,email\nAna Souza,2601,\nAna Lima,2602,\nCaio Reis,02603,\n\
         Davi Lima,2604,dlima@u.br\nEdu Prado,2605,\n",
    );
    grade(&lab, "dobro turma --roster lista.csv")
        .exits(0)
        .says("ana could be Ana Souza, Ana Lima")
        .says("Zeca matches no one")
        .says("edu could be Edu Prado on the roster");
    let expected = [
        "Ana Souza|",
        "Ana Lima|",
        "Caio Reis|100",
        "Davi Lima|100",
        "Edu Prado|",
        "ana|100",
        "edu|100",
        "Zeca|100",
    ];
    assert_eq!(cells(&lab, 2), expected);
}

#[test]
fn a_shard_has_no_absent_students() {
    let lab = lab();
    send(&lab, "Ana", "2");
    send(&lab, "Bia", "2");
    lab.write("lista.txt", "Ana\nBia\nCaio\n");
    let ran = lab.juiz("grade dobro turma --roster lista.txt --shard 1/2 --format json");
    assert_eq!(rows(&ran.json(), &["student"]), [json!(["Ana"])]);
}

#[test]
fn filling_a_report_in_again_changes_nothing() {
    let lab = lab();
    for path in ["ana/dobro", "ana/triplo", "Zeca/dobro", "bia/dobro"] {
        send(&lab, path, "2");
    }
    lab.write("lista.txt", "Ana Souza\nAna Lima\nBia Reis\nCaio\nCaio\n");
    grade(
        &lab,
        "dobro,triplo turma --roster lista.txt --weights 3,1 --scale 10 --output r.json",
    )
    .exits(0);
    let first = lab.read("notas.csv");
    let report: Value = serde_json::from_str(&lab.read("r.json")).unwrap();
    for flags in ["", "--roster lista.txt --gradebook notas.csv"] {
        let again = lab
            .juiz(&format!("merge r.json --format json {flags}"))
            .exits(0);
        assert_eq!(again.json(), report);
        assert_eq!(lab.read("notas.csv"), first);
    }
}

pub const MOODLE_TITLES: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,\
                             Last modified (grade),Feedback comments";

#[test]
fn moodle_s_worksheet_comes_back_filled_in() {
    let lab = lab();
    send_on_moodle(&lab, "Ana Souza_11", "n");
    send_on_moodle(&lab, "Ana Souza_12", "2");
    send_on_moodle(&lab, "Bia_13", "2");
    let sheet = [
        MOODLE_TITLES,
        "Participant 12,Ana Souza,Submitted for grading - 2 days late,,15.00,Yes,-,",
        "Participant 11,Ana Souza,Submitted for grading,3.00,15.00,Yes,-,See me. [juiz] old",
        "Participant 13,Bia,Submitted for grading,1.00,15.00,No,-,",
        "Participant 14,Caio,No submission,,15.00,Yes,-,",
        "Participant 15,Davi,No submission,9.00,15.00,Yes,-,By e-mail",
    ];
    lab.write("folha.csv", sheet.join("\n"));
    let ran = grade(
        &lab,
        "dobro turma --roster folha.csv --locale pt --format json",
    )
    .exits(0)
    .says("ficam como estão: Bia")
    .says("Ana Souza, Davi");
    let filled = lines(&lab);
    for kept in [0, 2, 3, 5] {
        assert_eq!(filled[kept], sheet[kept]);
    }
    assert!(
        filled[1].contains(",15.00,15.00,Yes,-,\"[juiz] dobro: accepted, passed 2/2 = 15.00 [")
    );
    assert!(filled[4].contains(",0.00,15.00,Yes,-,[juiz] dobro: nothing sent = 0.00 ["));
    let report = ran.json();
    assert_eq!(report["gradebook"]["scale"], 15.0);
    assert_eq!(report["runs"][1]["late"], true);
    assert_eq!(report["runs"][3]["account"]["id"], "14");
}

#[test]
fn a_portuguese_worksheet_that_excel_saved_goes_back_as_moodle_reads_it() {
    let lab = lab();
    send_on_moodle(&lab, "João_11", "n");
    let sheet = "Identificador;Nome completo;Nota;Nota máxima;Última modificação (nota);;\r\n\
                 Participante11;João;;5;-;;\r\n;;;;;;\r\n";
    lab.write("folha.csv", Vec::from_iter(sheet.chars().map(|c| c as u8)));
    grade(&lab, "dobro turma --roster folha.csv")
        .exits(0)
        .says("no column for comments");
    let expected = [
        "Identificador,Nome completo,Nota,Nota máxima,Última modificação (nota)",
        "Participante11,João,\"2,50\",5,-",
    ];
    assert_eq!(lines(&lab), expected);
}

#[test]
fn a_group_s_mark_goes_to_each_member_even_when_marking_is_blind() {
    let lab = lab();
    send_on_moodle(&lab, "Team A_3", "2");
    lab.write(
        "folha.csv",
        "Identifier,Group,Grade,Maximum grade,Last modified (grade)\n\
         Participant 1,Team A,,10.00,-\nParticipant 2,Team A,,10.00,-\nParticipant 3,Team B,,10.00,-\n",
    );
    grade(&lab, "dobro turma --roster folha.csv").exits(0);
    let expected = [
        "Participant 1|Team A|10.00",
        "Participant 2|Team A|10.00",
        "Participant 3|Team B|0.00",
    ];
    assert_eq!(cells(&lab, 3), expected);
}

#[test]
fn a_worksheet_that_cannot_take_these_marks_is_refused() {
    let lab = lab();
    send_on_moodle(&lab, "Ana_11", "2");
    let other_assignment = format!("{MOODLE_TITLES}\nParticipant 91,Ana,,,10.00,Yes,-,\n");
    let by_scale = "Identifier,Full name,Grade,Scale\nParticipant 11,Ana,,\"Fail\nPass\"\n";
    for (sheet, words) in [
        (&*other_assignment, "another assignment"),
        (by_scale, "not graded in points"),
    ] {
        lab.write("folha.csv", sheet);
        grade(&lab, "dobro turma --roster folha.csv")
            .exits(2)
            .says(words);
        assert!(!lab.path("notas.csv").exists());
    }
}

#[test]
fn canvas_s_column_is_filled_only_when_it_is_known() {
    let lab = lab();
    send(&lab, "souzaana", "n");
    let export = |second: &str| {
        format!(
            "Student,ID,SIS Login ID,Section,Quiz (7),{second} (8),Current Score\n\
             ,,,,Manual Posting,,\n    Points Possible,,,,5.00,30.00,(read only)\n\
             \"Souza, Ana\",101,asouza,A,4.00,,80.00\n\"Reis, Caio\",102,creis,A,,EX,\n\
             \"Student, Test\",103,5f3a,A,,,\n"
        )
    };
    lab.write("canvas.csv", export("Dobro"));
    grade(&lab, "dobro turma --roster canvas.csv")
        .exits(0)
        .says("column Dobro (8)");
    let expected = export("Dobro").replace("4.00,,", "4.00,15.00,");
    assert_eq!(lines(&lab), Vec::from_iter(expected.lines()));

    lab.write(
        "canvas.csv",
        export("Dobro").replace("Student,ID", "ID,Student"),
    );
    grade(&lab, "dobro turma --roster canvas.csv")
        .exits(2)
        .says("to come first");

    lab.write("canvas.csv", export("Homework"));
    grade(&lab, "dobro turma --roster canvas.csv --scale 10")
        .exits(0)
        .says("a new column");
    let expected = [
        "Student,ID,SIS Login ID,Section,Quiz (7),Homework (8),dobro,Current Score",
        ",,,,Manual Posting,,,",
        "    Points Possible,,,,5.00,30.00,10.00,(read only)",
        "\"Souza, Ana\",101,asouza,A,4.00,,5.00,80.00",
        "\"Reis, Caio\",102,creis,A,,EX,0.00,",
        "\"Student, Test\",103,5f3a,A,,,,",
    ];
    assert_eq!(lines(&lab), expected);
}

#[test]
fn a_worksheet_with_semicolons_in_its_comments_is_read_again() {
    let lab = lab();
    send_on_moodle(&lab, "Ana Souza_11", "2");
    send_on_moodle(&lab, "Bia Lima_12", "n");
    let sheet = "Identifier,Full name,Status,Grade,Maximum grade,Feedback comments\n\
                 Participant 11,Ana Souza,Submitted,,10.00,\"Good; see me\"\n\
                 Participant 12,Bia Lima,Submitted,,10.00,\"Late; fine\"\n";
    lab.write("folha.csv", sheet);
    for _ in 0..2 {
        grade(&lab, "dobro,triplo turma --roster folha.csv").exits(0);
        assert_eq!(
            cells(&lab, 4),
            [
                "Participant 11|Ana Souza|Submitted|5.00",
                "Participant 12|Bia Lima|Submitted|2.50"
            ]
        );
        lab.write("folha.csv", lab.read("notas.csv"));
    }
}
