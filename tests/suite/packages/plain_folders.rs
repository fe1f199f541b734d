//! What lies in a folder beside its cases is used, or is refused by name.

use std::os::unix::fs::symlink;

use crate::common::*;

const SUM: &str = "print(sum(map(int, input().split())))\n";

fn lab_with(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("a.py", SUM);
    for (name, text) in files {
        lab.write(name, text);
    }
    lab
}

fn judged(lab: &Lab, arguments: &str) -> serde_json::Value {
    lab.juiz(&format!("submit {arguments} --format json")).run()
}

#[test]
fn what_looks_like_a_checker_or_settings_stops_judging_until_the_user_decides() {
    for (file, flags) in [
        ("corretor", "--compare lines"),
        ("src/checker.cpp", "--compare lines"),
        ("soma_checker.py", "--compare lines"),
        ("problem.json", "--time-limit 9"),
        ("limits", "--time-limit 9"),
        ("problem.yml", "--time-limit 9"),
    ] {
        let lab = lab_with(&[("p/1.in", "1 2\n"), ("p/1.out", "3\n"), ("p/a.py", SUM)]);
        lab.write(&format!("p/{file}"), "x\n");
        for command in [
            "submit ./p a.py",
            "submit p/a.py",
            "export ./p --to boca --output b.zip",
        ] {
            lab.juiz(command).exits(2).says(file);
        }
        lab.juiz(&format!("submit ./p a.py {flags}")).exits(0);
        lab.write("p/problem.toml", "")
            .juiz("submit ./p a.py")
            .exits(0);
    }
    let lab = lab_with(&[("1.in", "1 2\n"), ("1.out", "3\n"), ("compare.py", SUM)]);
    lab.juiz("submit compare.py").exits(0);
}

#[test]
fn obis_limits_and_points_are_honoured() {
    let lab = lab_with(&[
        ("p/1/in1", "1 2\n"),
        ("p/1/out1", "3\n"),
        ("p/2/in1", "1 1\n"),
        ("p/2/out1", "2\n"),
        ("p/2/in2", "1 1\n"),
        ("p/2/out2", "0\n"),
        (
            "p/limits",
            "LIMIT_CPUTIME=8\r\nLIMIT_DATASIZE=102400\r\nLIMIT_PROCESSES=2\r\n",
        ),
        ("p/points", "10\n"),
    ]);
    let run = judged(&lab, "./p a.py");
    assert_eq!(run["setup"]["time_limit_ms"], 8000.0);
    assert_eq!(run["setup"]["memory_limit_kib"], 102_400);
    assert_eq!([&run["score"], &run["max_score"]], [10, 20]);
    lab.write("p/limits", "LIMIT_CPUTIME=8\nLIMIT_EXECTIME=7500\n");
    assert_eq!(judged(&lab, "./p a.py")["setup"]["time_limit_ms"], 7500.0);
    lab.write("p/limits", "LIMIT_CPUTIME=8\nLIMIT_NOFILE=3\n");
    lab.juiz("submit ./p a.py")
        .exits(2)
        .says("line 2")
        .says("LIMIT_NOFILE");
}

#[test]
fn a_folder_of_several_exercises_gives_each_source_its_own() {
    let lab = lab_with(&[
        ("soma.py", SUM),
        ("lista/soma1.in", "2 3\n"),
        ("lista/soma1.res", "5\n"),
        ("lista/produto1.in", "2 3\n"),
        ("lista/produto1.res", "6\n"),
    ]);
    for arguments in ["soma.py", "./lista soma.py"] {
        assert_eq!(verdicts(&judged(&lab, arguments)), "AC");
    }
    assert_eq!(verdicts(&judged(&lab, "./lista a.py")), "WA AC");
}

#[test]
fn every_case_finds_the_problems_data_and_none_of_its_secrets() {
    let show = "import os\nprint(open(input()).read(), len(os.listdir()))\n";
    let lab = lab_with(&[
        ("show.py", show),
        ("p/problem.toml", ""),
        ("p/files/dados.in", "bom dia"),
        ("p/sample/1.in", "dados.in\n"),
        ("p/sample/1.out", "bom dia 1\n"),
        (
            "v/vpl_evaluate.cases",
            "case = a\ninput=note.txt\noutput = bom dia 1\n",
        ),
        ("v/note.txt", "bom dia"),
        ("v/gabarito.py", show),
        ("v/turma/ana.txt", show),
    ]);
    lab.juiz("export ./p --to students --output kit.zip")
        .exits(0);
    for problem in ["./p", "./v", "kit.zip"] {
        assert_eq!(verdicts(&judged(&lab, &format!("{problem} show.py"))), "AC");
    }
    lab.juiz("export ./p --to kattis --output k.zip")
        .exits(2)
        .says("files/");
    // A stored result does not outlive the data that it was made with.
    lab.write("t/ana.py", show);
    for (data, verdict) in [("bom dia", "AC"), ("boa noite", "WA")] {
        let report = lab
            .write("p/files/dados.in", data)
            .juiz("grade ./p t --format json");
        assert_verdict(&report.run(), verdict);
    }
}

#[test]
fn only_a_link_that_bears_on_judging_refuses_a_package() {
    let lab = lab_with(&[
        ("p/problem.toml", ""),
        ("p/1.in", "1 2\n"),
        ("p/1.out", "3\n"),
        ("outside/secret.txt", "SECRET\n"),
    ]);
    for name in ["logo.png", "LICENSE", "statement.md"] {
        symlink("../outside/secret.txt", lab.path("p").join(name)).unwrap();
    }
    symlink("../outside", lab.path("p/docs")).unwrap();
    lab.juiz("submit ./p a.py").exits(0);
    assert!(!lab.juiz("show ./p").stdout.contains("SECRET"));
    std::fs::create_dir(lab.path("p/files")).unwrap();
    for name in ["2.in", "files/x.txt", "common.h", "table.inc", "limits"] {
        let link = lab.path("p").join(name);
        symlink(lab.path("outside/secret.txt"), &link).unwrap();
        let ran = lab.juiz("submit ./p a.py").exits(2).says("outside");
        assert!(!ran.stderr.contains("SECRET"));
        std::fs::remove_file(link).unwrap();
    }
}

#[test]
fn no_result_replaces_a_file_that_was_read_or_is_a_problems() {
    let lab = lab_with(&[
        (
            "p/problem.toml",
            "driver = { source = 'driver', module = 'f' }",
        ),
        ("p/driver/main.py", "import f\nprint(3)\n"),
        ("p/driver/notes.csv", "kept"),
        ("p/1.in", "1 2\n"),
        ("p/1.out", "3\n"),
        ("p/1.files/notas.csv", "kept"),
        ("t/ana.txt", "import sys\nprint(1)\n"),
        ("t/bia.py", "x = 1\n"),
    ]);
    for _ in 0..2 {
        lab.juiz("grade ./p t -o r.json -o p/r.csv").exits(0);
    }
    for (command, file) in [
        ("merge r.json --feedback t", "t/ana.txt"),
        ("merge r.json --gradebook p/1.out", "p/1.out"),
        ("merge r.json -o r.json", "r.json"),
        ("grade ./p t -o p/1.files/notas.csv", "p/1.files/notas.csv"),
        (
            "grade ./p t --gradebook p/driver/main.py",
            "p/driver/main.py",
        ),
        (
            "submit ./p t/bia.py -o p/driver/notes.csv",
            "p/driver/notes.csv",
        ),
    ] {
        let before = lab.read(file);
        lab.juiz(command).exits(2).says(file);
        assert_eq!(lab.read(file), before);
    }
}

#[test]
fn words_that_tell_answers_apart_count_beside_the_numbers() {
    let lab = Lab::with_cases(&[
        ("8\n", "Nota: 8 Aprovado\n"),
        ("3\n", "Nota: 3 Reprovado\n"),
    ]);
    let right = "n = int(input())\nprint(f'Tirou {n}:', 'APROVADO' if n > 6 else 'reprovado')";
    assert_verdict(&lab.submit("a.py", right, "--compare numbers"), "AC");
    let run = lab.submit("a.py", "print(input(), 'Aprovado')", "--compare numbers");
    assert_eq!(verdicts(&run), "AC WA");
    assert!(run["cases"][1]["message"].to_string().contains("reprovado"));
    let lab = Lab::with_cases(&[("2\n", "PAR\n"), ("4\n", "PAR\n")]);
    assert_eq!(
        verdicts(&lab.submit("a.py", "pass", "--compare numbers")),
        "WA WA"
    );
}

#[test]
fn other_tools_files_are_read_as_those_tools_read_them() {
    let aliases = format!(
        "test_cases:\n- &b {{in: 1.in, out: 1.out, points: 5, points: 1}}\n{}",
        "- *b\n".repeat(120)
    );
    let classroom = r#"{"tests": [{"name": "builds", "run": "python3 -m py_compile a.py", "points": 2},
        {"name": "adds", "run": "python3 a.py", "input": "2 3", "output": "6", "points": 3}]}"#;
    let giotes = "Grade reduction = 40%\nTime limit = 9\n# a = comment\nCase = one\nInput = 1 2\nOutput = /^3\\n$/\n\
        Pass message = Well\ndone\nCase = two\nMultiline end = END\nInput = 1 1\noutput = 9 END\nOutput = 2\n\
        Case = both\nInput = 1 1\nOutput = 2\nExpected exit code = -1\n";
    let lab = lab_with(&[
        ("d/init.yml", &aliases),
        ("d/1.in", "1 2\n"),
        ("d/1.out", "3\n"),
        ("c/.github/classroom/autograding.json", classroom),
        ("v/vpl_evaluate.cases", giotes),
        (
            "t/task.yaml",
            "name: t\ntitle: T\ntime_limit: 9\ninfile: ''\noutfile: ''\nscore_type: Sum\n",
        ),
        ("t/gen/GEN", "#ST: 100\n1\n2\n"),
        ("t/input/input0.txt", "1 2\n"),
        ("t/output/output0.txt", "3\n"),
        ("t/input/input1.txt", "1 2\n"),
        ("t/output/output1.txt", "4\n"),
    ]);
    for (problem, score, max) in [("d", 121, 121), ("c", 2, 5), ("v", 6, 10), ("t", 0, 100)] {
        let run = judged(&lab, &format!("./{problem} a.py"));
        assert_eq!([&run["score"], &run["max_score"]], [score, max], "{run:#}");
    }
}

#[test]
fn a_submission_is_held_to_its_expected_grades() {
    let lab = lab_with(&[
        ("k/problem.yaml", "type: scoring\n"),
        (
            "k/data/secret/testdata.yaml",
            "on_reject: continue\ngrader_flags: accept_if_any_accepted\n",
        ),
        ("k/data/secret/g1/1.in", "1 0\n"),
        ("k/data/secret/g1/1.ans", "1\n"),
        ("k/data/secret/g2/1.in", "1 1\n"),
        ("k/data/secret/g2/1.ans", "2\n"),
        ("k/submissions/accepted/a.py", SUM),
    ]);
    for (grades, status) in [("WA AC", 0), ("AC WA", 1), ("TLE AC", 1)] {
        let source = format!("# @EXPECTED_GRADES@ {grades}\nprint(2)\n");
        lab.write("k/submissions/partially_accepted/b.py", source);
        lab.juiz("verify ./k --time-limit 9").exits(status);
    }
}

#[test]
fn verifying_a_whole_workspace_warns_of_nothing() {
    let lab = Lab::new();
    for name in ["a", "b"] {
        lab.write(&format!("cases/{name}/sample/1.in"), "1 2\n")
            .write(&format!("cases/{name}/sample/1.out"), "3\n")
            .write(&format!("problems/{name}/problem.toml"), "")
            .write(&format!("problems/{name}/solutions/accepted/s.py"), SUM);
    }
    assert!(!lab.juiz("verify .").exits(0).stderr.contains("cases/"));
}

#[test]
fn a_shared_folder_is_split_by_names_but_groups_are_not() {
    for (own, other, total) in [
        ("teste_soma_1", "teste_produto_1", 1),
        ("1_soma", "2_produto", 1),
        ("soma/1", "produto/1", 2),
    ] {
        let lab = lab_with(&[("soma.py", SUM)]);
        for name in [own, other] {
            lab.write(&format!("t/{name}.in"), "1 2\n")
                .write(&format!("t/{name}.out"), "3\n");
        }
        let count = || {
            judged(&lab, "./t soma.py")["cases"]
                .as_array()
                .unwrap()
                .len()
        };
        assert_eq!(count(), total, "{own}");
        lab.write("produto.py", "");
        assert_eq!(count(), 1, "{own}");
    }
}

#[test]
fn a_solution_elsewhere_that_is_named_like_the_checker_lifts_no_refusal() {
    let lab = lab_with(&[
        ("p/1.in", "1 2\n"),
        ("p/1.out", "3\n"),
        ("p/checker.cpp", ""),
        ("checker.py", SUM),
    ]);
    lab.juiz("submit ./p checker.py")
        .exits(2)
        .says("checker.cpp");
}

#[test]
fn a_key_beside_vpls_cases_is_kept_from_solutions() {
    let lab = lab_with(&[
        (
            "p/vpl_evaluate.cases",
            "case = a\ninput = 1\noutput = \"dados.txt\"\n",
        ),
        ("p/dados.txt", "1\n"),
        ("p/gabarito.txt", "1\n"),
        ("list.py", "import glob\nprint(*glob.glob('*.txt'))\n"),
    ]);
    lab.juiz("submit ./p list.py").exits(0).says("gabarito.txt");
}

#[test]
fn no_report_replaces_a_solution_that_came_on_stdin_or_in_a_command() {
    let lab = lab_with(&[("p/1.in", "1 2\n"), ("p/1.out", "3\n")]);
    lab.juiz("submit ./p --output a.py -- python3 a.py")
        .exits(2);
    let mut command = lab.command("submit ./p --lang python --output a.py");
    command.stdin(std::fs::File::open(lab.path("a.py")).unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(lab.read("a.py"), SUM);
}
