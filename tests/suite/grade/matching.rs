//! Which file is for which problem.

use super::{RIGHT, zip};
use crate::common::{Lab, Value, needs};

const DOUBLE: &str = "print(2 * int(input()))\n";
const SQUARE: &str = "print(int(input()) ** 2)\n";
const NEGATE: &str = "print(-int(input()))\n";
const WRONG: &str = "print('?')\n";
const ALL: &str = "dobro,quadrado,oposto";

/// Doubling and squaring agree on the first of each problem's three cases.
fn class(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    for (case, n) in [2, 3, 10].into_iter().enumerate() {
        for (problem, answer) in [("dobro", 2 * n), ("quadrado", n * n), ("oposto", -n)] {
            lab.write(&format!("cases/{problem}/{case}.in"), format!("{n}\n"))
                .write(
                    &format!("cases/{problem}/{case}.out"),
                    format!("{answer}\n"),
                );
        }
    }
    for (name, text) in files {
        // No two files are the same, so no row is flagged as a copy.
        let comment = if name.ends_with(".py") { "#" } else { "//" };
        lab.write(
            &format!("turma/{name}"),
            format!("{text}{comment} {name}\n"),
        );
    }
    lab
}

fn grade(lab: &Lab, problems: &str) -> Value {
    let command = format!("grade {problems} turma --format json --time-limit 20");
    lab.juiz(&command).exits(0).json()
}

/// Shows a row as its student, its file and its verdict, with `!` if it is flagged.
fn rows(report: &Value) -> Vec<String> {
    let row = |run: &Value| {
        let text = |field: &str| run[field].as_str().unwrap();
        let outcome = match text("solution") {
            "" if run["submitted"] == false => "absent".to_owned(),
            "" => "unjudged".to_owned(),
            file => format!("{file} {}", text("verdict")),
        };
        let is_flagged = !run["check"].as_array().unwrap().is_empty();
        format!(
            "{} {outcome}{}",
            text("student"),
            if is_flagged { " !" } else { "" }
        )
    };
    report["runs"].as_array().unwrap().iter().map(row).collect()
}

fn flags(report: &Value, row: usize) -> String {
    report["runs"][row]["check"].to_string()
}

#[test]
fn a_number_is_a_place_among_the_problems() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/ex01.py", WRONG),
        ("ana/lista3_q2.py", SQUARE),
        ("ana/Questão 3 (1).py", NEGATE),
        ("bia/q3/main.py", WRONG),
        ("caio_ex1.py", DOUBLE),
        ("caio_lista1_q2.py", SQUARE),
    ]);
    let expected = [
        "ana ex01.py WA",
        "ana lista3_q2.py AC",
        "ana Questão 3 (1).py AC",
        "bia absent",
        "bia absent",
        "bia q3/main.py WA",
        "caio caio_ex1.py AC",
        "caio caio_lista1_q2.py AC",
        "caio absent",
    ];
    let report = grade(&lab, ALL);
    assert_eq!(rows(&report), expected);
    assert_eq!(report["runs"][3]["verdict"], "SKIP");
}

#[test]
fn other_numbers_do_not_mislead() {
    if !needs(&["python3"]) {
        return;
    }
    for name in ["1383", "2024002", "lista2", "v2", "tp (2)", "aluno2", "b"] {
        let report = grade(
            &class(&[(&format!("ana/{name}.py"), DOUBLE), ("bia/x.pdf", "")]),
            ALL,
        );
        let judged = format!("ana {name}.py AC !");
        assert_eq!(rows(&report)[..3], [&judged, "ana absent", "ana absent"]);
        assert!(flags(&report, 0).contains("by trial"));
    }
    let lab = class(&[("1.py", SQUARE), ("2.py", DOUBLE)]);
    assert_eq!(
        rows(&grade(&lab, "dobro,quadrado")),
        ["1 absent", "1 1.py AC !", "2 2.py AC !", "2 absent"]
    );
}

#[test]
fn a_class_that_counts_from_another_start_is_matched_by_trial() {
    if !needs(&["python3"]) {
        return;
    }
    for (first, second, alone) in [(0, 1, SQUARE), (2, 3, DOUBLE)] {
        let lab = class(&[
            (&format!("ana/ex{first}.py"), DOUBLE),
            (&format!("ana/ex{second}.py"), SQUARE),
            (&format!("bia/ex{}.py", first.max(1)), alone),
        ]);
        let verdicts: Vec<_> = (rows(&grade(&lab, "dobro,quadrado")).iter())
            .map(|row| row.ends_with("AC !"))
            .collect();
        assert_eq!(verdicts, [true, true, alone == DOUBLE, alone == SQUARE]);
    }
}

#[test]
fn a_trial_places_wrong_programs_and_never_guesses() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        (
            "ana/um.py",
            "n = int(input())\nprint(n * n if n < 5 else 0)\n",
        ),
        (
            "ana/outro.py",
            "print('Oposto:', -int(input('Digite: ')))\n",
        ),
        ("bia/quatro.py", "print(4)\n"),
        ("caio/nada.py", WRONG),
        ("caio/um.py", DOUBLE),
        ("caio/outro.py", SQUARE),
        ("davi/nada.py", WRONG),
        ("edu/um.py", NEGATE),
        ("edu/outro.py", NEGATE),
        ("fabi/tp.py", NEGATE),
        ("fabi/tp (1).py", NEGATE),
        ("gil/b.py", WRONG),
    ]);
    let report = grade(&lab, ALL);
    let expected = [
        ["ana absent", "ana um.py WA !", "ana outro.py WA !"],
        ["bia unjudged !"; 3],
        [
            "caio um.py AC !",
            "caio outro.py AC !",
            "caio nada.py SKIP !",
        ],
        ["davi unjudged !"; 3],
        ["edu unjudged !"; 3],
        ["fabi absent", "fabi absent", "fabi tp (1).py AC !"],
        ["gil absent", "gil b.py SKIP !", "gil absent"],
    ];
    assert_eq!(rows(&report), expected.concat());
    assert!(flags(&report, 3).contains("dobro, quadrado was a tie"));
    assert!(flags(&report, 8).contains("only file and problem left"));
    assert!(flags(&report, 14).contains("was a tie"));
}

#[test]
fn with_one_problem_a_trial_chooses_among_equals() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/ex1.py", DOUBLE),
        ("ana/ex2.py", SQUARE),
        ("bia/ex7.py", WRONG),
    ]);
    assert_eq!(
        rows(&grade(&lab, "quadrado")),
        ["ana ex2.py AC !", "bia ex7.py WA"]
    );
}

#[test]
fn shards_and_filters_match_alike() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[("ana/tp.py", SQUARE), ("bia/tp.py", DOUBLE)]);
    let whole = rows(&grade(&lab, ALL));
    assert_eq!(rows(&grade(&lab, &format!("{ALL} --case 0"))), whole);
    for shard in [1, 2] {
        let command = format!("grade {ALL} turma --time-limit 20 --shard {shard}/2");
        lab.juiz(&format!("{command} --output {shard}.json"))
            .exits(0);
    }
    let merged = lab
        .juiz("merge 1.json 2.json --format json")
        .exits(0)
        .json();
    assert_eq!(rows(&merged), whole);
}

#[test]
fn an_alias_beats_numbers_and_may_not_clash() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/EX01.py", WRONG),
        ("bia_1383.py", WRONG),
        ("caio/ex02.py", DOUBLE),
    ]);
    lab.write(
        "problems/quadrado/problem.toml",
        "aliases = ['ex01', '1383']",
    );
    let expected = [
        "ana absent",
        "ana EX01.py WA",
        "bia absent",
        "bia bia_1383.py WA",
        "caio ex02.py AC !",
        "caio absent",
    ];
    assert_eq!(rows(&grade(&lab, "dobro,quadrado")), expected);
    for alias in ["Ex_01", "quadrado"] {
        lab.write(
            "problems/dobro/problem.toml",
            format!("aliases = ['{alias}']"),
        );
        lab.juiz("grade dobro,quadrado turma")
            .exits(2)
            .says("also names");
    }
}

#[test]
fn something_that_cannot_be_judged_is_not_nothing() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/dobro.py", DOUBLE),
        ("ana/relatorio.pdf", ""),
        ("bia/dobro.py", DOUBLE),
        ("bia/oposto.pdf", ""),
        ("caio/trabalho.pdf", ""),
        ("davi.zip", "PK"),
        ("edu/.DS_Store", ""),
    ]);
    let expected = [
        ["ana dobro.py AC", "ana absent"],
        ["bia dobro.py AC", "bia unjudged !"],
        ["caio unjudged !"; 2],
        ["davi unjudged !"; 2],
        ["edu absent"; 2],
    ];
    assert_eq!(rows(&grade(&lab, "dobro,oposto")), expected.concat());
}

#[test]
fn a_large_file_is_built_only_if_something_leads_to_it() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let padding = "# padding\n".repeat(30_000);
    let lab = class(&[
        ("ana/dobro.c", RIGHT),
        ("ana/dados.py", &format!("{padding}{NEGATE}")),
    ]);
    let module = format!("{padding}def twice(n): return 2 * n\n");
    let program = "from tabela import twice\nprint(twice(int(input())))\n";
    let files = [
        ("dobro.py".into(), program.into()),
        ("tabela.py".into(), module.into()),
    ];
    lab.write("turma/bia.zip", zip(&files));
    let report = grade(&lab, "dobro,oposto");
    let expected = [
        "ana dobro.c AC",
        "ana unjudged !",
        "bia bia.zip/dobro.py AC",
        "bia absent",
    ];
    assert_eq!(rows(&report), expected);
    assert!(flags(&report, 1).contains("larger than 256 KiB"));
}

#[test]
fn java_programs_of_one_class_name_do_not_get_in_each_other_s_way() {
    if !needs(&["javac"]) {
        return;
    }
    let program = |formula: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{\n\
             int n = new java.util.Scanner(System.in).nextInt(); System.out.println({formula}); }} }}\n"
        )
    };
    let lab = class(&[
        ("ana/Questão 1.java", &program("2 * n")),
        ("ana/Questão 2.java", &program("n * n")),
        ("bia/x.pdf", ""),
    ]);
    assert_eq!(
        rows(&grade(&lab, "dobro,quadrado"))[..2],
        ["ana Questão 1.java AC", "ana Questão 2.java AC"]
    );
}

#[test]
fn a_name_of_several_problems_or_an_empty_file_takes_no_problem() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/Lista dobro e quadrado/ex1.py", DOUBLE),
        ("ana/Lista dobro e quadrado/ex2.py", SQUARE),
        ("bia/ex1.py", DOUBLE),
        ("bia/ex2.py", SQUARE),
    ]);
    lab.write("turma/bia/dobro.py", "");
    let report = grade(&lab, "dobro,quadrado");
    assert!(
        rows(&report).iter().all(|row| row.ends_with(".py AC")),
        "{report}"
    );
}

#[test]
fn flat_files_that_differ_in_a_label_or_an_accent_are_one_students() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("aluno_1.py", DOUBLE),
        ("aluno_2.py", DOUBLE),
        ("ana_dobro.py", DOUBLE),
        ("ana_trabalho.py", SQUARE),
        ("joão_dobro.py", DOUBLE),
        ("joao-quadrado.py", SQUARE),
        ("rui_1001.py", DOUBLE),
        ("rui_1005.py", SQUARE),
    ]);
    let report = grade(&lab, "dobro,quadrado");
    let students = report["gradebook"]["students"].as_array().unwrap();
    let totals: Vec<_> = students
        .iter()
        .map(|row| row["total"].as_f64().unwrap())
        .collect();
    assert_eq!(totals, [50.0, 50.0, 100.0, 100.0, 100.0], "{students:?}");
}

#[test]
fn numbered_files_that_both_pass_nothing_are_for_the_teacher() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&[
        ("ana/ex1.py", NEGATE),
        ("ana/ex2.py", DOUBLE),
        ("bia/ex1.py", WRONG),
        ("bia/ex2.py", NEGATE),
    ]);
    assert_eq!(
        rows(&grade(&lab, "dobro,oposto")),
        [
            "ana ex1.py SKIP",
            "ana ex2.py SKIP",
            "bia ex1.py WA",
            "bia ex2.py AC"
        ]
    );
}
