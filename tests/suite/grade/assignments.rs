//! One file for the problems, their settings, the deadline and the teacher's own marks.

use super::gradebook::{cells, grade, lab, send};
use super::rows;
use crate::common::{Lab, json};

const LIST: &str =
    "title = 'Lista 3'\nproblems = ['dobro', 'triplo']\nweights = [3, 1]\nscale = 10\n";

#[test]
fn an_adjustment_holds_in_every_regrade_and_reaches_the_student() {
    let lab = lab();
    send(&lab, "Ana/dobro", "n");
    send(&lab, "Bia/dobro", "2");
    send(&lab, "Bia/triplo", "3");
    lab.write("lista.toml", format!("{LIST}adjustments = 'ajustes.csv'\n"));
    lab.write(
        "ajustes.csv",
        "student,problem,score,comment,mine\nana,triplo,15,Shown in the lab.,SECRET\n",
    );
    for _ in 0..2 {
        grade(&lab, "lista.toml turma --feedback back")
            .exits(0)
            .says("adjusted");
        assert_eq!(cells(&lab, 4), ["Ana|5|7.5|5.63", "Bia|10|10|10"]);
    }
    let text = lab.read("back/Ana.txt");
    assert!(
        text.contains("Shown in the lab.") && !text.contains("SECRET"),
        "{text}"
    );
    let full = lab.read("back/Bia.txt");
    assert!(
        full.starts_with("Lista 3\nBia\nTotal: 10/10") && full.lines().count() < 8,
        "{full}"
    );
    lab.write("ajustes.csv", "student,problem,score\nAna,triplo,8\n");
    grade(&lab, "lista.toml turma")
        .exits(0)
        .says("line 2: 8 is out of 20, and so gives 4 out of 10");
    for (table, words) in [
        ("student,problem,score\nZeca,dobro,5\n", "line 2"),
        ("student,problem,score\nAna,triplo,21\n", "20"),
        ("student,problem,points,comment\nAna,dobro,5,x\n", "points"),
    ] {
        lab.write("ajustes.csv", table);
        grade(&lab, "lista.toml turma").exits(2).says(words);
    }
}

#[test]
fn each_day_or_part_of_one_costs_its_share_and_an_unknown_time_is_for_the_teacher() {
    let lab = lab();
    let keys = "problems = ['dobro']\ndue = 2027-03-08T23:59:00\nlate_penalty = 0.1\n";
    lab.write("lista.toml", keys);
    for (student, time) in [
        ("a", "08-23-59-00"),
        ("b", "08-23-59-01"),
        ("c", "10-00-00-00"),
    ] {
        send(
            &lab,
            &format!("Lista_{student}_attempt_2027-03-{time}_dobro"),
            "2",
        );
    }
    grade(&lab, "lista.toml turma").exits(0);
    assert_eq!(cells(&lab, 2), ["a|100", "b|90", "c|80"]);
    lab.write(
        "canvas/ana_LATE_31_7001_dobro.sh",
        "read n; echo $((n * 2))\n",
    );
    let report = lab
        .juiz("grade lista.toml canvas --format json")
        .exits(0)
        .json();
    assert_eq!(
        rows(&report, &["verdict", "score"]),
        [json!(["SKIP", null])]
    );
}

/// Two folders of cases in `curso/`, of which `b` has a comparison of its own.
fn course() -> Lab {
    let lab = Lab::new();
    for (problem, answer) in [("a", "4"), ("b", "6")] {
        for group in ["sample", "secret"] {
            lab.write(&format!("curso/{problem}/{group}/1.in"), "2\n")
                .write(
                    &format!("curso/{problem}/{group}/1.out"),
                    format!("{answer}\n"),
                );
        }
    }
    let keys = "problems = ['./a', './b']\n[settings]\ncompare = 'numbers'\ntime_limit = 20\n";
    lab.write("curso/lista.toml", keys)
        .write("curso/b/problem.toml", "compare = 'lines'\n");
    lab.write("ana/a.sh", "echo Total: 4\n")
        .write("ana/b.sh", "echo Total: 6\n");
    lab
}

#[test]
fn settings_hold_where_a_problem_has_none_in_the_assignment_and_in_its_kit() {
    let lab = course();
    lab.juiz("list curso/lista.toml").exits(0);
    lab.juiz("export curso/lista.toml --to students --output kit.zip")
        .exits(0);
    for (assignment, cases) in [("curso/lista.toml", 2), ("kit.zip", 1)] {
        let report = lab
            .juiz(&format!("submit {assignment} ana --format json"))
            .exits(1)
            .json();
        let expected = [json!(["a", "AC", cases]), json!(["b", "WA", cases])];
        assert_eq!(rows(&report, &["problem", "verdict", "total"]), expected);
        lab.juiz(&format!("submit {assignment} ana/a.sh")).exits(0);
    }
}

#[test]
fn a_fault_in_an_assignment_has_its_line() {
    let lab = course();
    for (keys, words) in [
        ("title = 'x'\n", "problems"),
        ("problems = ['./a']\nwieghts = [1]\n", "line 2"),
        ("problems = ['./a']\nweights = [1, 2]\n", "line 2"),
        ("problems = ['./a',\n'./c']\n", "line 2"),
        ("problems = ['./a']\nlate_penalty = 0.1\n", "due"),
        ("problems = ['./a']\n[settings]\nleniant = true\n", "line 3"),
    ] {
        lab.write("curso/lista.toml", keys);
        lab.juiz("list curso/lista.toml").exits(2).says(words);
    }
}
