//! `juiz play`, and real programs judged on a real terminal.

use crate::common::*;

const EVERY_SQUARE: &str = "1\n2\n3\n4\n6\n7\n8\n9\n";

fn example(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("problems/velha-game/solutions/{name}"))).unwrap()
}

fn submit(name: &str, source: &str, cases: &str) -> Value {
    Lab::new()
        .write(name, source)
        .juiz(&format!(
            "submit velha-game {name} --case '{cases}' --format json"
        ))
        .run()
}

#[test]
fn a_seed_repeats_a_game() {
    let lab = Lab::new();
    let play = |seed: u32| {
        lab.juiz_with(&format!("play --seed {seed}"), EVERY_SQUARE)
            .exits(0)
            .stdout
    };
    assert_eq!(play(7), play(7));
    assert!((0..5).any(|seed| play(seed) != play(7)));
}

#[test]
fn the_game_speaks_the_chosen_language() {
    let lab = Lab::new();
    lab.juiz_with("play --locale pt", EVERY_SQUARE)
        .exits(0)
        .says("Digite seu movimento: ");
    Ran::from(
        lab.command("play")
            .env("LC_ALL", "pt_BR.UTF-8")
            .output()
            .unwrap(),
    )
    .says("Digite seu movimento: ");
    lab.juiz_with("solve velha-game", EVERY_SQUARE)
        .exits(0)
        .says("Enter your move: ");
}

#[test]
fn input_that_ends_early_exits_2() {
    let ran = Lab::new().juiz_with("play", "abc\n1\n").exits(2);
    assert!(
        ran.stdout.contains("not a whole number") && ran.stderr.contains("input ended"),
        "{ran:?}"
    );
}

#[test]
fn the_game_passes_its_own_judge() {
    let run = Lab::new()
        .juiz("test velha-game --format json")
        .exits(0)
        .run();
    assert_eq!(
        (&run["passed"], &run["score"]),
        (&run["total"], &json!(100))
    );
}

#[test]
fn a_c_program_need_not_flush() {
    if needs(&["gcc"]) {
        assert_verdict(
            &submit("jogo.c", &example("accepted/no_fflush.c"), "*"),
            "AC",
        );
    }
}

#[test]
fn a_pause_longer_than_the_referees_patience_is_not_taken_for_waiting() {
    if needs(&["python3", "node"]) {
        let header = "def draw_move(board):\n";
        let sleepy = example("accepted/cisco.py").replace(
            header,
            &format!("{header}    import time; time.sleep(0.5)\n"),
        );
        let timer = example("accepted/readline.js").replace(
            "(answer) => {",
            "async (answer) => { await new Promise((go) => setTimeout(go, 500));",
        );
        assert!(sleepy.contains("sleep") && timer.contains("setTimeout"));
        assert_verdict(&submit("jogo.py", &sleepy, "sample/*"), "AC");
        assert_verdict(&submit("jogo.js", &timer, "sample/*"), "AC");
    }
}

#[test]
fn the_commonest_faults_are_named() {
    if !needs(&["python3"]) {
        return;
    }
    for (name, case, verdict, words) in [
        (
            "wrong_answer/misses_a_diagonal.py",
            "endings/x-3-5-7",
            "WA",
            "X has completed the line 3-5-7",
        ),
        (
            "wrong_answer/overwrites_x.py",
            "bad-moves/taken-by-x",
            "WA",
            "`5` is a square taken by X",
        ),
        (
            "run_time_error/crashes_on_letters.py",
            "bad-moves/letters",
            "RE",
            "after `abc` was typed",
        ),
    ] {
        let run = submit("jogo.py", &example(name), case);
        assert_verdict(&run, verdict);
        assert!(message(&run).contains(words), "{run:#}");
        assert!(
            run["cases"][0]["detail"]["dialogue"]
                .as_str()
                .unwrap()
                .starts_with("X5"),
            "{run:#}"
        );
    }
}

#[test]
fn a_case_is_a_script_that_is_checked() {
    let lab = Lab::new();
    lab.juiz_with("add velha-game", "ending: O 1-5-9\n")
        .exits(2)
        .says("not an ending");
    lab.juiz_with("add velha-game", "ending: tie\nbad move: 42\n")
        .exits(0);
    assert_eq!(
        verdicts(
            &lab.juiz("test velha-game --case 'custom/*' --format json")
                .exits(0)
                .run()
        ),
        "AC"
    );
    lab.write("cases/velha-game/custom/2.in", "ending: never\n");
    assert_eq!(
        verdicts(
            &lab.juiz("test velha-game --case 'custom/*' --format json")
                .exits(2)
                .run()
        ),
        "AC JE"
    );
}

#[test]
fn a_pause_may_outlast_the_wall_limit() {
    if needs(&["python3"]) {
        let sleepy = format!(
            "import time; time.sleep(4)\n{}",
            example("accepted/cisco.py")
        );
        assert_verdict(&submit("jogo.py", &sleepy, "sample/*"), "AC");
    }
}

#[test]
fn a_fault_is_found_among_games_that_are_played_at_once() {
    if !needs(&["python3"]) {
        return;
    }
    let sleepy = |name| format!("import time; time.sleep(0.4)\n{}", example(name));
    let wrong = sleepy("wrong_answer/misses_a_diagonal.py");
    let run = submit("jogo.py", &wrong, "endings/x-3-5-7");
    assert!(
        message(&run).contains("completed the line 3-5-7"),
        "{run:#}"
    );
    let right = sleepy("accepted/cisco.py");
    assert_verdict(&submit("jogo.py", &right, "endings/x-3-5-7"), "AC");
}

#[test]
fn another_board_is_named_and_the_prompt_is_in_the_dialogue() {
    if !needs(&["python3"]) {
        return;
    }
    for board in [
        r"1 2 3\n4 X 6\n7 8 9",
        "[[1, 2, 3], [4, 'X', 6], [7, 8, 9]]",
    ] {
        let source = format!(
            "import sys\nprint('debug', file=sys.stderr)\nprint(\"{board}\")\ninput('Move? ')\n"
        );
        let run = submit("jogo.py", &source, "sample/*");
        assert!(
            message(&run).contains("not in the course's format"),
            "{run:#}"
        );
        let detail = &run["cases"][0]["detail"];
        assert!(
            detail["dialogue"].as_str().unwrap().ends_with("Move?\n"),
            "{run:#}"
        );
        assert_eq!(detail["stderr"], "debug");
    }
}
