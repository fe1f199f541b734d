//! The commands as a user meets them: solve, test, submit, run, add, list and show.

use crate::common::*;

const SOLVED: &str = "1 2 3 4 5 6 7 8 9\n4 5 6 7 8 9 1 2 3\n7 8 9 1 2 3 4 5 6\n2 3 4 5 6 7 8 9 1\n5 6 7 8 9 1 2 3 4\n\
    8 9 1 2 3 4 5 6 7\n3 4 5 6 7 8 9 1 2\n6 7 8 9 1 2 3 4 5\n9 1 2 3 4 5 6 7 8\n";
const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

#[test]
fn the_embedded_suites_pass_in_any_folder() {
    let lab = Lab::new();
    let report = lab
        .juiz("test --format json --time-limit 10")
        .exits(0)
        .json();
    let runs = report["runs"].as_array().unwrap();
    let outcome: Vec<_> = runs
        .iter()
        .map(|run| {
            json!([
                run["problem"],
                run["verdict"],
                run["score"],
                run["complete"]
            ])
        })
        .collect();
    assert_eq!(
        json!(outcome),
        json!([
            ["sudoku", "AC", 100, true],
            ["velha", "AC", 100, true],
            ["velha-game", "AC", 100, true]
        ])
    );
    assert_eq!(report["version"], 1);
    assert!(lab.litter().is_empty());
}

#[test]
fn every_example_solution_gets_the_verdict_of_its_folder() {
    if !needs(&["gcc", "g++", "python3", "javac", "node"]) {
        return;
    }
    let report = Lab::new()
        .juiz("verify sudoku velha --format json --time-limit 4 --fail-fast -j 1")
        .exits(0)
        .json();
    let folders = [
        ("accepted", "AC"),
        ("wrong_answer", "WA"),
        ("presentation_error", "PE"),
        ("time_limit_exceeded", "TLE"),
        ("memory_limit_exceeded", "MLE"),
        ("run_time_error", "RE"),
    ];
    for (problem, (folder, verdict)) in ["sudoku", "velha"]
        .into_iter()
        .flat_map(|problem| folders.map(|folder| (problem, folder)))
    {
        let filed = std::fs::read_dir(repository(&format!(
            "problems/{problem}/solutions/{folder}"
        )))
        .unwrap()
        .count();
        let judged = report["runs"].as_array().unwrap().iter().filter(|run| {
            run["problem"] == problem
                && run["solution"].as_str().unwrap().contains(folder)
                && run["verdict"] == verdict
        });
        assert_eq!(judged.count(), filed, "{problem}/{folder}");
    }
}

#[test]
fn solve_prints_the_answer_and_nothing_else() {
    let lab = Lab::new();
    assert_eq!(
        lab.juiz_with("solve velha", "X X O\nX O\nO")
            .exits(0)
            .stdout,
        "O\n"
    );
    let cut = lab
        .juiz_with("solve sudoku", format!("2\n{SOLVED}1 x"))
        .exits(2)
        .says("line 11");
    assert_eq!(cut.stdout, "Instancia 1\nSIM\n\n");
}

#[test]
fn a_dropped_pair_of_files_is_a_case() {
    let lab = Lab::new();
    lab.write("cases/velha/mine/1.in", "XXX\nOO \n   \n")
        .write("cases/velha/mine/1.out", "O\n");
    steady().bind(|| insta::assert_snapshot!(lab.juiz("test velha").exits(1).stdout));
    lab.juiz("list velha")
        .exits(0)
        .says("cases/velha/mine/1.in");
}

#[test]
fn results_are_in_case_order_whatever_the_jobs() {
    let lab = Lab::with_cases(&[("1 1", "2"); 12]);
    lab.write("cases/p/3.out", "2 0\n")
        .write("cases/p/11.out", "3")
        .write("cases/p/sample/1.in", "1 2")
        .write("cases/p/sample/1.ans", "3");
    for jobs in [1, 8] {
        let run = lab.submit("sum.c", SUM, &format!("-j {jobs}"));
        assert_eq!(verdicts(&run), "AC AC AC WA AC AC AC AC AC AC AC WA AC");
        assert_eq!(
            json!([
                run["cases"][0]["name"],
                run["cases"][10]["name"],
                run["passed"],
                run["total"]
            ]),
            json!(["sample/1", "10", 11, 13])
        );
        assert_eq!(run["score"], 84.615385);
        let stopped = lab.submit("sum.c", SUM, &format!("-j {jobs} --fail-fast"));
        assert_eq!(
            verdicts(&stopped),
            format!("AC AC AC WA{}", " SKIP".repeat(9))
        );
    }
    let some = lab.submit("sum.c", SUM, "--case sample --case '1?'");
    assert_eq!(
        json!([some["total"], some["score"], some["complete"]]),
        json!([4, null, false])
    );
}

#[test]
fn a_group_earns_its_points_only_when_all_its_cases_pass() {
    let lab = Lab::new();
    lab.write(
        "problems/p/problem.toml",
        "[points]\nsmall = 30\nlarge = 70\n",
    );
    for (name, answer) in [("small/1", "2"), ("large/1", "2"), ("large/deep/2", "3")] {
        lab.write(&format!("cases/p/{name}.in"), "1 1")
            .write(&format!("cases/p/{name}.out"), answer);
    }
    let run = lab.submit("sum.c", SUM, "");
    assert_eq!(
        json!([
            run["score"],
            run["max_score"],
            run["groups"][0]["score"],
            run["groups"][1]["score"]
        ]),
        json!([30, 100, 0, 30])
    );
}

#[test]
fn flags_beat_the_problems_comparison() {
    let lab = Lab::with_cases(&[("Sim  1.0 \n\n", "sim 1.001\n")]);
    lab.write("problems/p/problem.toml", "compare = 'exact'");
    for (flags, verdict) in [
        ("", "WA"),
        ("--ignore-case --compare tokens", "WA"),
        ("--float-tolerance 0.01", "WA"),
        ("--ignore-case --float-tolerance 0.01", "AC"),
    ] {
        assert_verdict(
            &lab.juiz(&format!("submit p --format json {flags} -- cat"))
                .run(),
            verdict,
        );
    }
    lab.write("cases/p/1.out", "Sim  1.0\n");
    lab.juiz("submit p -- cat").exits(1).says("PE");
    lab.juiz("submit p --compare lines -- cat")
        .exits(0)
        .says("BOCA and beecrowd");
}

#[test]
fn a_case_saved_on_windows_reads_like_the_clean_one() {
    let lab = Lab::with_cases(&[("\u{feff}a\r\nb\r\n", "\u{feff}a\r\nb")]);
    let utf16: Vec<u8> = "\u{feff}ã\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    lab.write("cases/p/2.IN", &utf16)
        .write("cases/p/2.OUT", &utf16);
    let large = "0123456789\r\n".repeat(200_000);
    lab.write("cases/p/3.in", &large)
        .write("cases/p/3.out", large.replace('\r', ""));
    assert_eq!(
        verdicts(
            &lab.juiz("submit p --compare exact --format json -- cat")
                .run()
        ),
        "AC AC AC"
    );
}

#[test]
fn a_solution_comes_from_stdin_a_folder_an_executable_or_alone() {
    let lab = Lab::with_cases(&[("1 2", "3")]);
    assert_eq!(
        lab.juiz_with("submit p --format json", SUM).exits(0).run()["language"],
        "c"
    );
    lab.juiz_with(
        "submit p - --lang c",
        "int main(){ __builtin_puts(\"3\"); }",
    )
    .exits(0);

    lab.write(
        "many/main.c",
        "#include <stdio.h>\n#include \"lib/add.h\"\nint main(void) { printf(\"%d\\n\", add(1, 2)); }",
    );
    lab.write("many/lib/add.h", "int add(int, int);")
        .write("many/lib/add.c", "int add(int a, int b) { return a + b; }");
    lab.juiz("submit p many").exits(0);
    lab.juiz("submit p many/main.c").exits(0);

    lab.write("contest/a.c", SUM)
        .write("contest/test/sample-1.in", "2 2\n")
        .write("contest/test/sample-1.out", "4\n");
    lab.juiz("submit contest/a.c").exits(0).says("1/1");
    assert!(
        lab.program("cc")
            .args(["contest/a.c", "-o", "p"])
            .status()
            .unwrap()
            .success()
    );
    lab.juiz("submit p ./p").exits(0);
}

#[test]
fn a_command_keeps_the_users_folder_and_environment() {
    let lab = Lab::with_cases(&[("", "here\nthere\n")]);
    lab.write("note", "here\n");
    let ran: Ran = lab
        .command("submit p --format json -- sh -c 'cat note; echo $WHERE'")
        .env("WHERE", "there")
        .output()
        .unwrap()
        .into();
    assert_eq!(ran.exits(0).run()["confinement"], "none");
}

#[test]
fn run_uses_this_stdin_and_stdout() {
    let lab = Lab::new();
    lab.write("sum.c", SUM)
        .write("fails.c", "int main(void) { return 3; }");
    assert_eq!(lab.juiz_with("run sum.c", "20 22").exits(0).stdout, "42\n");
    assert_eq!(lab.juiz("run fails.c").exits(1).says("status 3").stdout, "");
}

#[test]
fn add_stores_a_valid_case_and_never_overwrites() {
    let lab = Lab::new();
    lab.juiz_with("add velha", "X O\r\nX\r\nX   O").exits(0);
    assert_eq!(
        [
            lab.read("cases/velha/custom/1.in"),
            lab.read("cases/velha/custom/1.out")
        ],
        ["X O  \nX    \nX   O\n", "X\n"]
    );
    lab.juiz_with("add velha", "OOO\n")
        .exits(0)
        .says("custom/2.in");
    lab.juiz_with("add velha --name custom/1", "OOO\n").exits(2);
    lab.juiz_with("add velha --name ../out", "OOO\n").exits(2);
    lab.juiz_with("add velha", "XOXO\n").exits(2).says("line 1");
    assert_eq!(lab.read("cases/velha/custom/1.out"), "X\n");
    assert_eq!(
        std::fs::read_dir(lab.path("cases/velha/custom"))
            .unwrap()
            .count(),
        4
    );
}

#[test]
fn an_input_with_no_answer_is_never_a_pass() {
    let lab = Lab::new();
    lab.write("cases/sudoku/mine/1.in", format!("1\n{SOLVED}"));
    let run = lab
        .juiz("submit sudoku --case mine --case sample --format json -- echo banana")
        .exits(2)
        .run();
    assert_eq!(
        (verdicts(&run).as_str(), &run["verdict"]),
        ("WA JE", &json!("JE"))
    );
    lab.juiz("test sudoku")
        .exits(2)
        .says("cases/sudoku/mine/1.in")
        .says("juiz add sudoku --missing");
    lab.juiz("add sudoku --missing").exits(0);
    assert_eq!(lab.read("cases/sudoku/mine/1.out"), "Instancia 1\nSIM\n\n");
    lab.juiz("test sudoku").exits(0);
}

#[test]
fn errors_say_what_to_do() {
    let lab = Lab::new();
    lab.write("sum.c", SUM)
        .write("notes.txt", "hello")
        .write("empty/README", "");
    let commands = [
        "test sudokku",
        "test sudoku --case nothing",
        "test sudoku --output report.xyz",
        "submit empty sum.c",
        "submit sudoku missing.c",
        "submit sudoku notes.txt",
        "submit sudoku sum.c --lang cobol",
        "submit sudoku",
        "submit sudoku -- no-such-command",
        "submit sudoku sum.c --allow-read nowhere",
        "submit sudoku sum.c --time-limit 0",
        "submit sudoku sum.c --shard 0/2",
        "solve sudoku",
        "stress velha-game sum.c",
        "test sudokku --locale pt",
    ];
    let told = commands.map(|command| {
        let ran = lab.juiz(command).exits(2);
        assert_eq!(ran.stdout, "", "{command}");
        format!("$ juiz {command}\n{}", ran.stderr)
    });
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn test_among_loose_cases_suggests_submit() {
    let lab = Lab::new();
    lab.write("1.in", "1")
        .write("1.out", "1")
        .juiz("test")
        .exits(2)
        .says("juiz submit");
    Lab::with_cases(&[("1", "1")])
        .juiz("test --case sample")
        .exits(0)
        .says("p has no reference");
}

#[test]
fn the_language_follows_the_flag_then_the_environment() {
    let lab = Lab::new();
    let show = |flags: &str, language: &str| {
        Ran::from(
            lab.command(&format!("show velha {flags}"))
                .env("LC_ALL", language)
                .output()
                .unwrap(),
        )
        .exits(0)
        .stdout
    };
    let [en, pt] = ["en", "pt"].map(|code| {
        std::fs::read_to_string(repository(&format!("problems/velha/statement.{code}.md"))).unwrap()
    });
    assert_eq!(
        [
            show("", "C"),
            show("", "pt_BR.UTF-8"),
            show("--locale en", "pt_BR.UTF-8")
        ],
        [&*en, &pt, &en]
    );
}

#[test]
fn help_completions_and_the_manual_cover_the_commands() {
    let lab = Lab::new();
    lab.juiz("submit --help")
        .exits(0)
        .says("Examples:")
        .says("--time-limit");
    lab.juiz("completions bash")
        .exits(0)
        .says("--float-tolerance");
    lab.juiz("man").exits(0).says(".TH juiz").says("JUIZ GRADE");
}
