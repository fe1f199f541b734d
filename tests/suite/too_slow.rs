//! `verify` stops a too-slow solution once its expectation is settled.

use crate::common::{Lab, needs, verdicts};
use serde_json::Value;

/// A C program that echoes its number, but first does what `rules` say.
fn program(rules: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{\n int n; scanf(\"%d\", &n);\n {rules}\n printf(\"%d\\n\", n);\n}}\n"
    )
}

fn write_cases(lab: &Lab, folder: &str, numbers: impl IntoIterator<Item = u32>, answer: &str) {
    for n in numbers {
        lab.write(&format!("{folder}/{n}.in"), format!("{n}\n"))
            .write(&format!("{folder}/{n}.{answer}"), format!("{n}\n"));
    }
}

/// A problem of juiz's own, with the cases 1 to 3 in `a`, 4 to 6 in `b` and 7 to 8 in `c`.
fn own(settings: &str, path: &str, rules: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "problems/p/problem.toml",
        format!("time_limit = 0.15\n{settings}"),
    )
    .write(&format!("problems/p/solutions/{path}"), program(rules));
    write_cases(&lab, "cases/p/a", 1..=3, "out");
    write_cases(&lab, "cases/p/b", 4..=6, "out");
    write_cases(&lab, "cases/p/c", 7..=8, "out");
    lab
}

/// A Kattis package with the cases 1 to 3 in `secret/a` and 4 to 6 in `secret/b`.
fn kattis(rules: &str) -> Lab {
    let lab = Lab::new();
    let settings = "problem_format_version: 2025-09\nname: p\nlimits:\n  time_limit: 0.25\n  time_limit_to_tle: 3\n";
    lab.write("p/problem.yaml", settings)
        .write("p/submissions/time_limit_exceeded/slow.c", program(rules));
    write_cases(&lab, "p/data/secret/a", 1..=3, "ans");
    write_cases(&lab, "p/data/secret/b", 4..=6, "ans");
    lab
}

fn verify(lab: &Lab, flags: &str, status: i32) -> Value {
    let command = format!("verify p --format json {flags}");
    lab.juiz(&command).exits(status).run()
}

#[test]
fn the_first_timeout_ends_the_run_unless_all_cases_are_asked_for() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = own(
        "",
        "time_limit_exceeded/slow.c",
        "while (n == 2 || n == 3 || n == 7);",
    );
    for jobs in [1, 4] {
        let run = verify(&lab, &format!("-j {jobs}"), 0);
        assert_eq!(verdicts(&run), "AC TLE SKIP SKIP SKIP SKIP SKIP SKIP");
        assert_eq!(run["as_expected"], true);
        assert_eq!(run["score"], Value::Null);
    }
    lab.juiz("verify p")
        .says("cases left out after an expected timeout: 6; --all judges them");
    let run = verify(&lab, "--all", 0);
    assert_eq!(verdicts(&run), "AC TLE TLE AC AC AC TLE AC");
    assert_eq!(run["score"], 62.5);
}

#[test]
fn the_cases_left_out_are_never_started() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = own("", "time_limit_exceeded/slow.c", "");
    let mark = format!("if (n > 1) fopen({:?}, \"w\"); for (;;);", lab.path("ran"));
    lab.write(
        "problems/p/solutions/time_limit_exceeded/slow.c",
        program(&mark),
    );
    verify(&lab, "--no-confine -j 1", 0);
    assert!(!lab.path("ran").exists());
}

#[test]
fn an_unexpected_timeout_stops_nothing() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = own("", "wrong_answer/slow.c", "while (n == 2); n += n == 8;");
    assert_eq!(verdicts(&verify(&lab, "", 1)), "AC TLE AC AC AC AC AC WA");
}

#[test]
fn an_expected_score_gives_up_only_the_rest_of_a_lost_group() {
    if !needs(&["gcc"]) {
        return;
    }
    let points =
        "[points]\na = 20\nb = 30\nc = 50\n[expected_scores]\n\"partially_accepted/s.c\" = 30\n";
    let lab = own(points, "partially_accepted/s.c", "while (n < 4 || n > 6);");
    let run = verify(&lab, "", 0);
    assert_eq!(verdicts(&run), "TLE SKIP SKIP AC AC AC TLE SKIP");
    assert_eq!(run["score"], 30);

    let run = verify(&lab, "--partial-credit", 0);
    assert_eq!(verdicts(&run), "TLE TLE TLE AC AC AC TLE TLE");
}

#[test]
fn shards_merge_into_the_whole_run() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = own("", "time_limit_exceeded/slow.c", "while (n == 2 || n > 4);");
    for shard in 1..=2 {
        lab.juiz(&format!("verify p --shard {shard}/2 -o {shard}.json"));
    }
    let run = lab.juiz("merge 1.json 2.json --format json").exits(0).run();
    assert_eq!(verdicts(&run), "AC TLE SKIP SKIP SKIP SKIP SKIP SKIP");
    assert_eq!(run["as_expected"], true);
}

#[test]
fn a_forbidden_verdict_after_the_timeout_is_still_found() {
    if !needs(&["gcc"]) {
        return;
    }
    let run = verify(&kattis("while (n == 2);"), "", 0);
    assert_eq!(verdicts(&run), "AC TLE SKIP SKIP SKIP SKIP");

    let run = verify(&kattis("while (n == 2); n += n == 6;"), "", 1);
    assert_eq!(verdicts(&run), "AC TLE SKIP SKIP SKIP WA");
    assert_eq!(run["as_expected"], false);
}

#[test]
fn a_group_that_has_rules_of_its_own_is_judged_for_them() {
    if !needs(&["gcc"]) {
        return;
    }
    let rule = |demand| format!("time_limit_exceeded/slow.c:\n  secret/b:\n    {demand}\n");
    let lab = kattis("while (n == 1);");
    lab.write("p/submissions/submissions.yaml", rule("permitted: [AC]"));
    assert_eq!(verdicts(&verify(&lab, "", 0)), "TLE SKIP SKIP AC AC AC");

    let lab = kattis("while (n == 1 || n == 5);");
    lab.write("p/submissions/submissions.yaml", rule("required: [TLE]"));
    assert_eq!(verdicts(&verify(&lab, "", 0)), "TLE SKIP SKIP AC TLE SKIP");
}

#[test]
fn a_timeout_within_the_margin_does_not_settle_it() {
    if !needs(&["gcc"]) {
        return;
    }
    let narrow = "while (n == 1 && clock() < CLOCKS_PER_SEC * 0.35);";
    let run = verify(&kattis(&format!("{narrow} while (n == 4);")), "", 0);
    assert_eq!(verdicts(&run), "TLE AC AC TLE SKIP SKIP");

    let run = verify(&kattis(narrow), "", 1);
    assert_eq!(verdicts(&run), "TLE AC AC AC AC AC");
}
