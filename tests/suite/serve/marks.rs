//! The marks of the page, which are those of `grade`, and the scoreboard.

use super::*;

/// The page's gradebook, once it is known to be what `grade` writes.
fn gradebook(lab: &Lab, server: &Server) -> String {
    let (teacher, mut sheet) = (server.sign_in("Teacher"), String::new());
    eventually("no attempt waits", || {
        let reply = server.get(&teacher, "/teacher/gradebook.csv");
        sheet = reply.body;
        reply.status == 200
    });
    lab.juiz("grade lista.toml lista-data --gradebook notas.csv")
        .exits(0);
    assert_eq!(sheet, lab.read("notas.csv"));
    sheet
}

fn totals(lab: &Lab, server: &Server) -> Vec<String> {
    let sheet = gradebook(lab, server);
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let column = reader
        .headers()
        .unwrap()
        .iter()
        .position(|title| title.starts_with("total"))
        .expect(&sheet);
    reader
        .records()
        .map(|row| row.unwrap()[column].to_owned())
        .collect()
}

#[test]
fn the_best_or_the_last_attempt_counts_and_a_mark_by_hand_overrules_both() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("scale = 12");
    let server = serve(&lab);
    for (name, problem, source) in [
        ("Ana", "soma", RIGHT),
        ("Ana", "soma", WRONG),
        ("Ana", "outra", RIGHT),
        ("Bia", "soma", WRONG),
        ("Bia", "soma", RIGHT),
        ("Teacher", "soma", RIGHT),
    ] {
        server.judged(name, problem, source);
    }
    assert_eq!(totals(&lab, &server), ["12", "6", "0"]);
    let teacher = server.sign_in("Teacher");
    assert!(
        server
            .get(&teacher, "/teacher/mistakes")
            .body
            .contains("<a href=\"/attempts/5\">Bia</a>")
    );
    assign(&lab, "roster = 'turma.csv'\nscale = 12\ncounts = 'last'");
    server.post(&teacher, "/teacher/rejudge", "action=read");
    assert_eq!(totals(&lab, &server), ["6", "6", "0"]);
    let mark = |score| {
        server
            .post(
                &teacher,
                "/teacher/students/4/mark",
                &format!("problem=outra&score={score}&comment=em+papel"),
            )
            .status
    };
    assert_eq!([mark("101"), mark("x"), mark("12,5")], [400, 400, 303]);
    assert_eq!(totals(&lab, &server), ["6", "6", "0.75"]);
    assert!(
        server
            .get(&server.sign_in("Caio"), "/")
            .body
            .contains("em papel")
    );
    lab.juiz("grade lista.toml lista-data --feedback back --export-sources sources")
        .exits(0);
    assert_eq!(lab.read("sources/soma/Ana/sol.py"), WRONG);
    lab.juiz("grade sudoku lista-data")
        .exits(2)
        .says("which is gone");
}

#[test]
fn a_mended_case_changes_the_marks_once_they_are_judged_again() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    lab.write("cases/soma/secret/2.out", "80062\n");
    let server = serve(&lab);
    let ids = [("Ana", RIGHT), ("Bia", HALF)]
        .map(|(name, source)| server.judged(name, "soma", source)["id"].clone());
    let verdicts = || {
        ids.each_ref()
            .map(|id| server.finished("Teacher", id)["run"]["verdict"].clone())
    };
    assert_eq!(verdicts(), ["WA", "AC"]);
    let teacher = server.sign_in("Teacher");
    let assignment = lab.read("lista.toml");
    lab.write("cases/soma/secret/2.out", "-80060\n")
        .write("lista.toml", "problems = [");
    assert!(
        server
            .post(&teacher, "/teacher/rejudge", "problem=soma")
            .body
            .contains("lista.toml")
    );
    assert_eq!(verdicts(), ["WA", "AC"]);
    lab.write("lista.toml", assignment);
    // Nobody asks for it, but the gradebook is never of older cases.
    assert_eq!(totals(&lab, &server)[0], "50");
    assert_eq!(verdicts(), ["AC", "WA"]);
    assert_eq!(
        server
            .post(&teacher, "/teacher/rejudge", "problem=soma")
            .status,
        303
    );
    assert_eq!(verdicts(), ["AC", "WA"]);
    drop(server);
    let server = serve(&lab);
    assert_eq!(
        server
            .get(&server.sign_in("Teacher"), "/teacher/gradebook.csv")
            .status,
        200
    );
}

#[test]
fn lateness_costs_unless_the_student_has_more_time() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class(&format!("due = {}\nlate_penalty = 0.2", in_minutes(-90)));
    let server = serve(&lab);
    server.judged("Ana", "soma", RIGHT);
    server.judged("Bia", "soma", RIGHT);
    server.post(
        &server.sign_in("Teacher"),
        "/teacher/students/3/time",
        "minutes=600",
    );
    assert_eq!(totals(&lab, &server), ["40", "50", "0"]);
    assert!(server.get(&server.sign_in("Ana"), "/").body.contains("20%"));
}

#[test]
fn namesakes_keep_their_own_marks_on_a_list_and_in_moodles_worksheet() {
    if !needs(&["python3"]) {
        return;
    }
    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n\
        Participant 11,Ana Lima,No submission,,10.00,Yes,-\nParticipant 12,Ana Lima,No submission,,10.00,Yes,-\n";
    for (roster, mark) in [
        ("nome,matricula\nAna Lima,11\nAna Lima,12\n", ",50"),
        (worksheet, ",5"),
    ] {
        let lab = class("");
        lab.write("turma.csv", roster);
        let server = serve(&lab);
        server.judged("Ana Lima (12)", "soma", RIGHT);
        let sheet = gradebook(&lab, &server);
        assert_eq!(
            Vec::from_iter(sheet.lines().skip(1).map(|row| row.contains(mark))),
            [false, true],
            "{sheet}"
        );
    }
}

#[test]
fn work_that_only_moodle_has_is_left_to_the_teacher() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    lab.write(
        "turma.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n\
        Participant 11,Ana,Submitted for grading,,10.00,Yes,-\n\
        Participant 12,Bia,No submission,,10.00,Yes,-\n\
        Participant 13,Caio,Draft (not submitted),,10.00,Yes,-\n",
    );
    let server = serve(&lab);
    server.judged("Caio", "soma", RIGHT);
    server.judged("Caio", "outra", RIGHT);
    let sheet = gradebook(&lab, &server);
    let grades = sheet
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(3).unwrap());
    assert_eq!(Vec::from_iter(grades), ["", "0.00", "10.00"], "{sheet}");
    lab.juiz("grade lista.toml lista-data --output all.json");
    lab.juiz("merge all.json --gradebook merged.csv").exits(0);
    assert_eq!(lab.read("merged.csv"), sheet);
}

#[test]
fn a_student_whose_name_is_corrected_keeps_code_and_work() {
    let lab = class("");
    let code = serve(&lab).code("Bia");
    lab.write(
        "turma.csv",
        "nome,matricula\nDani,2604\nBeatriz,2602\nAna,2601\n",
    );
    let server = serve(&lab);
    assert_eq!(server.code("Beatriz"), code);
    assert_eq!(lab.read("lista-data/codes.csv").lines().count(), 5);
    drop(server);
    lab.write("turma.csv", "nome\nAna\nAna\n");
    lab.juiz("serve lista.toml --bind 127.0.0.1:0")
        .exits(2)
        .says("add a column of ids");
}

/// The cells of each row of the scoreboard, as text.
fn standings(server: &Server, name: &str) -> Vec<String> {
    let page = server.get(&server.sign_in(name), "/scoreboard").body;
    let body = page
        .split("<tbody>")
        .nth(1)
        .unwrap()
        .split("</table>")
        .next()
        .unwrap();
    let tag = regex_lite::Regex::new(r"(<[^>]*>|\s)+").unwrap();
    body.trim()
        .lines()
        .map(|row| tag.replace_all(row, " ").trim().to_owned())
        .collect()
}

#[test]
fn a_scoreboard_ranks_by_its_rules_and_hides_what_came_after_the_freeze() {
    if !needs(&["python3"]) {
        return;
    }
    let keys = |more: &str| format!("roster = 'turma.csv'\nopens = {}\n{more}", in_minutes(-100));
    let lab = class("");
    assign(&lab, &keys("scoreboard = 'icpc'"));
    let server = serve(&lab);
    for (name, source) in [
        ("Ana", WRONG),
        ("Ana", "print("),
        ("Ana", RIGHT),
        ("Ana", WRONG),
        ("Bia", RIGHT),
        ("Caio", WRONG),
    ] {
        server.judged(name, "soma", source);
    }
    let rows = standings(&server, "Caio");
    let minute = |row: &str| row.rsplit(' ').next().unwrap().parse::<u32>().unwrap();
    let (bia, ana) = (minute(&rows[0]), minute(&rows[1]));
    assert!((100..115).contains(&ana));
    assert_eq!(
        rows,
        [
            format!("1 Bia 1 {bia} ✓ 1 / {bia}"),
            format!("2 Ana 1 {} ✓ 2 / {ana}", ana + 20),
            "3 Caio 0 0 ✗ 1".into()
        ]
    );

    assign(
        &lab,
        &keys(&format!(
            "scoreboard = 'points'\nfreeze = {}",
            in_minutes(-50)
        )),
    );
    server.post(
        &server.sign_in("Teacher"),
        "/teacher/rejudge",
        "action=read",
    );
    assert_eq!(
        standings(&server, "Caio"),
        ["1 Ana 0 ? 4", "1 Bia 0 ? 1", "1 Caio 0 ? 1"]
    );
    assert_eq!(
        standings(&server, "Teacher"),
        ["1 Ana 50 100", "1 Bia 50 100", "3 Caio 0 0"]
    );
}

#[test]
fn an_attempt_that_could_not_be_judged_leaves_the_mark_open_unless_another_has_all_the_points() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    let checker = "import sys\ngot, answer = (open(path).read() for path in sys.argv[2:4])\nassert 'x' not in got\nsys.exit(got != answer)\n";
    lab.write(
        "problems/soma/problem.toml",
        "checker = { source = 'check.py', protocol = 'testlib' }\n",
    )
    .write("problems/soma/check.py", checker);
    let server = serve(&lab);
    for (name, source) in [
        ("Ana", HALF),
        ("Ana", "print('x')"),
        ("Bia", "print('x')"),
        ("Bia", RIGHT),
    ] {
        let answer = server.judged(name, "soma", source);
        assert!(!answer.to_string().contains("Assertion"), "{answer}");
    }
    let sheet = server
        .get(&server.sign_in("Teacher"), "/teacher/gradebook.csv")
        .body;
    assert!(
        sheet.contains("Ana,,0,,") && sheet.contains("Bia,100,0,50,"),
        "{sheet}"
    );
}

#[test]
fn the_page_overrules_the_file_of_adjustments_only_in_what_it_says() {
    let lab = class("adjustments = 'ajustes.csv'");
    lab.write("ajustes.csv", "2601,soma,80,\n2602,soma,80,\n");
    let server = serve(&lab);
    let teacher = server.sign_in("Teacher");
    server.post(
        &teacher,
        "/teacher/students/2/mark",
        "problem=soma&comment=bom",
    );
    server.post(
        &teacher,
        "/teacher/students/3/mark",
        "problem=soma&score=20",
    );
    assert_eq!(totals(&lab, &server), ["40", "10", "0"]);
    lab.write("ajustes.csv", "Zeca,soma,80,\n");
    server.post(&teacher, "/teacher/rejudge", "action=read");
    let page = server.get(&teacher, "/teacher").body;
    assert!(page.contains("Zeca") && page.contains("/teacher/rejudge"));
}

#[test]
fn a_name_that_changes_with_no_id_is_refused_until_its_old_form_is_given() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = class("");
    lab.write("turma.csv", "nome\nAna\nCarla Diaz\nDavi\n");
    let server = serve(&lab);
    let (teacher, davi) = (server.sign_in("Teacher"), server.code("Davi"));
    server.judged("Carla Diaz", "soma", RIGHT);
    server.judged("Davi", "soma", RIGHT);
    lab.write("turma.csv", "nome\nAna\nCarla Dias\nDavi\n");
    assert!(
        server
            .post(&teacher, "/teacher/rejudge", "action=read")
            .body
            .contains("sent_as")
    );
    lab.write("turma.csv", "nome,sent_as\nAna,\nCarla Dias,Carla Diaz\n");
    assert_eq!(totals(&lab, &server), ["0", "50"]);
    assert_eq!(server.submission(&davi, &json!(2)).status, 401);
}
