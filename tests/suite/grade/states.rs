//! A mark is sure, or it is left to the teacher.

use super::gradebook::{MOODLE_TITLES, cells, grade, lab, lines, send, send_on_moodle};
use super::rows;
use crate::common::{Lab, json, needs};

fn notebook(cells: &[&str]) -> String {
    let cell = |source: &&str| json!({"cell_type": "code", "source": [source]});
    json!({"cells": Vec::from_iter(cells.iter().map(cell))}).to_string()
}

/// Each student's marks, in the order of the gradebook.
fn marks(lab: &Lab, problems: &str) -> Vec<String> {
    grade(lab, &format!("{problems} turma")).exits(0);
    cells(lab, 1 + problems.split(',').count())
}

#[test]
fn an_id_that_is_anothers_gives_no_mark_until_sent_as_settles_it() {
    let lab = lab();
    send(&lab, "2602_Ana_Souza", "2");
    send(&lab, "2603_Caio_Melo", "n");
    let roster = "name,id,sent_as\nAna Souza,2601,\nBia Reis,2602,\nCaio Melo,2603,\n";
    lab.write("lista.csv", roster);
    let ran = grade(&lab, "dobro turma --roster lista.csv").exits(0);
    assert!(ran.stdout.starts_with("for the teacher"), "{}", ran.stdout);
    assert_eq!(
        cells(&lab, 2)[..3],
        ["Ana Souza|", "Bia Reis|", "Caio Melo|50"]
    );
    lab.write("lista.csv", roster.replace("2601,", "2601,2602_Ana_Souza"));
    grade(&lab, "dobro turma --roster lista.csv").exits(0);
    assert_eq!(
        cells(&lab, 2),
        ["Ana Souza|100", "Bia Reis|0", "Caio Melo|50"]
    );
}

#[test]
fn juiz_replaces_its_own_mark_and_never_a_persons() {
    let lab = lab();
    let mut sheet = MOODLE_TITLES.to_owned();
    for (name, number) in [("Ana", 11), ("Bia", 12)] {
        send_on_moodle(&lab, &format!("{name}_{number}"), "n");
        sheet += &format!("\nParticipant {number},{name},Submitted for grading,,10.00,Yes,-,Oi.");
    }
    lab.write("folha.csv", sheet);
    grade(&lab, "dobro turma --roster folha.csv").exits(0);
    lab.write(
        "folha.csv",
        lab.read("notas.csv").replacen(",5.00,", ",8.00,", 1),
    );
    send_on_moodle(&lab, "Ana_11", "2");
    send_on_moodle(&lab, "Bia_12", "2");
    grade(&lab, "dobro turma --roster folha.csv --feedback back").exits(0);
    let filled = lines(&lab);
    assert_eq!(filled[1], lab.read("folha.csv").lines().nth(1).unwrap());
    assert!(filled[2].contains(",10.00,10.00,Yes,-,\"Oi. [juiz] dobro: accepted"));
    assert_eq!(filled[2].matches("[juiz]").count(), 1);
    assert!(!lab.path("back/Ana.txt").exists() && lab.path("back/Bia.txt").exists());

    let edited = lab.read("notas.csv").replace("8.00", "9.00");
    lab.write("notas.csv", &edited);
    grade(&lab, "dobro turma --roster folha.csv")
        .exits(2)
        .says("changed after");
    assert_eq!(lab.read("notas.csv"), edited);
}

#[test]
fn a_worksheet_in_any_language_tells_of_drafts_extensions_and_missing_work() {
    let lab = lab();
    let mut sheet = "ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar".to_owned();
    let (early, late) = (
        "Montag, 2. März 2026, 10:30",
        "Mittwoch, 4. März 2026, 10:30",
    );
    for (number, name, status, time) in [
        (1, "Ana", "Abgegeben", early),
        (2, "Bia", "Abgegeben", late),
        (3, "Caio", "Entwurf (nicht abgegeben)", early),
        (
            4,
            "Davi",
            "Abgegeben - Verlängert bis: Freitag, 6. März 2026, 23:59",
            late,
        ),
        (5, "Edu", "Abgegeben", early),
        (6, "Fabi", "Keine Abgabe", "-"),
    ] {
        sheet += &format!(
            "\nTeilnehmer/in{number},{name},{name}@u.de,\"{status}\",,\"10,00\",Ja,\"{time}\",-,"
        );
        if number < 5 {
            send_on_moodle(&lab, &format!("{name}_{number}"), "2");
        }
    }
    let assignment =
        "problems = ['dobro']\nroster = 'folha.csv'\ndue = 2026-03-02\nlate_penalty = 0.1\n";
    lab.write("folha.csv", sheet)
        .write("lista.toml", assignment);
    grade(&lab, "lista.toml turma").exits(0);
    let marks = cells(&lab, 5);
    let marks = Vec::from_iter(marks.iter().map(|row| row.rsplit('|').next().unwrap()));
    assert_eq!(marks, ["10,00", "8,00", "", "", "", "0,00"]);
}

#[test]
fn nobody_is_absent_beside_a_group_on_canvas() {
    let lab = lab();
    send(&lab, "grupoa_101_7001_dobro", "2");
    lab.write(
        "canvas.csv",
        "Student,ID,SIS Login ID,Section,dobro (8)\n    Points Possible,,,,10.00\n\
         \"Souza, Ana\",101,a,T,\n\"Lima, Bia\",102,b,T,\n",
    );
    grade(&lab, "dobro turma --roster canvas.csv").exits(0);
    assert_eq!(
        cells(&lab, 5)[1..],
        ["Souza, Ana|101|a|T|10.00", "Lima, Bia|102|b|T|"]
    );
}

#[test]
fn the_latest_attempt_is_marked_in_any_layout() {
    for (earlier, later) in [
        ("Ana/try_2/dobro", "Ana/try_10/dobro"),
        ("Ana/dobro", "Ana/dobro_v2"),
        ("Ana/2026-02-27/dobro", "Ana/2026-03-02/dobro"),
        ("Ana_v1", "Ana_v2"),
        (
            "71-5100 - Ana - 9 March, 2026 930 AM/dobro",
            "71-5100 - Ana - 10 March, 2026 115 PM/dobro",
        ),
    ] {
        let lab = lab();
        send(&lab, earlier, "2");
        send(&lab, later, "n");
        send(
            &lab,
            if later.starts_with('7') {
                "72-5100 - Bia - 9 March, 2026 930 AM/dobro"
            } else {
                "Bia/dobro"
            },
            "2",
        );
        assert_eq!(marks(&lab, "dobro"), ["Ana|50", "Bia|100"], "{later}");
    }
}

#[test]
fn a_guess_at_the_file_gives_full_marks_or_none() {
    let lab = lab();
    for (path, factor) in [
        ("Ana/entrega1/main", "2"),
        ("Ana/entrega2/main", "3"),
        ("Bia/dobro", "n"),
        ("Bia/dobro_corrigido", "2"),
        ("Bia/rascunho", "7"),
        ("Caio/ex01", "2"),
        ("Caio/ex09", "3"),
    ] {
        send(&lab, path, factor);
    }
    assert_eq!(
        marks(&lab, "dobro,triplo"),
        ["Ana||100", "Bia||", "Caio|100|100"]
    );
}

#[test]
fn tar_files_and_notebooks_are_marked() {
    if !needs(&["python3", "tar", "gzip"]) {
        return;
    }
    let lab = lab();
    let [double, triple] = [2, 3].map(|factor| format!("n = int(input())\nprint(n * {factor})"));
    lab.write("w/dobro.py", &double)
        .write(
            "turma/Bia/lista.ipynb",
            notebook(&["!pip install x", &triple, &double]),
        )
        .write("turma/Caio/dobro.ipynb", notebook(&[&triple, &double]))
        .write(
            "turma/Davi/dobro.ipynb",
            notebook(&["n = int(input())", "print(n * n)"]),
        );
    let tar = lab
        .program("tar")
        .args(["czf", "turma/Ana.tar.gz", "w"])
        .status();
    assert!(tar.unwrap().success());
    assert_eq!(
        marks(&lab, "dobro,triplo"),
        ["Ana|100|0", "Bia|100|100", "Caio||0", "Davi|50|0"]
    );
}

#[test]
fn the_class_s_mistakes_are_counted_with_names() {
    let lab = lab();
    send(&lab, "Ana", "n");
    send(&lab, "Bia", "n");
    send(&lab, "Caio", "2");
    lab.write("turma/Davi.sh", "read n; echo \" $((n * 2))\"\n");
    let report = grade(&lab, "dobro turma --format json").exits(0).json();
    let mistakes = json!({"runs": report["mistakes"]});
    let found = rows(&mistakes, &["problem", "count", "students"]);
    let both = json!(["dobro", 2, ["Ana", "Bia"]]);
    assert_eq!(found, [both.clone(), json!(["dobro", 1, ["Davi"]]), both]);
    assert_eq!(report["mistakes"][2]["cases"], json!(["2"]));
    grade(&lab, "dobro turma").says("2 × wrong answer (Ana, Bia)");
}
