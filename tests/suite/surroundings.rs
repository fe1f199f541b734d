//! A limit from the shell, or a full disk, never gives a program its verdict.

#![cfg(all(target_os = "linux", not(portable)))]

use crate::common::*;

const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
    int deep(int n) { volatile int pad[64] = {1}; return n ? deep(n - 1) + pad[0] : 0; }\n";

/// A class of one, whose program prints `ok` if `condition` holds after `body`.
fn class_of_one(body: &str, condition: &str) -> Lab {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    let main = format!("int main(void) {{ {body} puts({condition} ? \"ok\" : \"no\"); }}");
    lab.write("class/ana.c", format!("{HEADERS}{main}"));
    lab
}

/// Grades after a shell command. Even root cannot then lift a hard limit.
fn grade_after(lab: &Lab, command: &str) -> Value {
    let without_powers = match rustix::process::geteuid().is_root() {
        true => "setpriv --bounding-set -sys_resource",
        false => "",
    };
    let grade = format!("'{JUIZ}' grade p class --time-limit 20 --format json");
    let script = format!("{command}; exec {without_powers} {grade}");
    Ran::from(lab.program("bash").args(["-c", &script]).output().unwrap()).run()
}

#[test]
fn a_soft_limit_is_lifted_and_a_hard_one_is_named_and_neither_is_stored() {
    if !needs(&["bash", "setpriv"]) {
        return;
    }
    let reserves = "char *volatile p = malloc(1500u << 20);";
    let writes = "static char b[9 << 20]; FILE *f = fopen(\"f\", \"w\");";
    for (limit, body, condition) in [
        ("v 1400000", reserves, "p"),
        ("d 1400000", reserves, "p"),
        ("s 8192", "", "deep(200000)"),
        ("t 1", "while (clock() < CLOCKS_PER_SEC * 1.2);", "1"),
        (
            "n 200",
            "FILE *f; for (int i = 0; i < 300; i++) f = fopen(\"/dev/null\", \"r\");",
            "f",
        ),
        ("f 8000", writes, "fwrite(b, sizeof b, 1, f)"),
    ] {
        let lab = class_of_one(body, condition);
        // The compiler is not what is tried here.
        lab.juiz("grade p class --time-limit 0.01");
        let hard = grade_after(&lab, &format!("ulimit -{limit}"));
        assert_verdict(&hard, "JE");
        assert!(
            message(&hard).contains("ulimit -") && message(&hard).contains(&limit[..1]),
            "{hard:#}"
        );
        let soft = grade_after(&lab, &format!("ulimit -S{limit}"));
        assert!(
            soft["verdict"] == "AC" && soft["reused"].is_null(),
            "{soft:#}"
        );
    }
}

#[test]
fn a_hard_limit_does_not_excuse_a_failure_that_it_cannot_cause() {
    if !needs(&["bash", "setpriv", "python3"]) {
        return;
    }
    let lab = class_of_one("", "0");
    let limits = "ulimit -s 8192 -v 30000000 -t 600 -n 1024";
    assert_verdict(&grade_after(&lab, limits), "WA");
    std::fs::remove_file(lab.path("class/ana.c")).unwrap();
    lab.write("class/ana.py", "print(1 // 0)\n");
    assert_verdict(&grade_after(&lab, limits), "RE");
}

#[test]
fn root_lifts_a_hard_limit_on_the_stack() {
    let lab = class_of_one("", "deep(200000)");
    let under_limit = |command: &str| {
        let script = format!("ulimit -s 8192; {command}");
        lab.program("sh")
            .args(["-c", &script])
            .output()
            .unwrap()
            .status
            .code()
    };
    let can_lift = under_limit("ulimit -s unlimited") == Some(0);
    let status = under_limit(&format!("'{JUIZ}' submit p class/ana.c --time-limit 20"));
    assert_eq!(status, Some(if can_lift { 0 } else { 2 }));
}

#[test]
fn a_program_that_finds_the_disk_full_gets_no_verdict_and_none_is_stored() {
    if !needs(&["unshare"]) {
        return;
    }
    let body = "static char b[20 << 20]; FILE *f = fopen(\"f\", \"w\"); int n = fwrite(b, sizeof b, 1, f); remove(\"f\");";
    let lab = class_of_one(body, "n");
    let on_small_disk = |command: &str| {
        let script = format!("mount -t tmpfs -o size=8m small \"$TMPDIR\" && {command}");
        Ran::from(
            lab.program("unshare")
                .args(["-rm", "sh", "-c", &script])
                .output()
                .unwrap(),
        )
    };
    if on_small_disk("true").status != 0 && !skip("this user cannot mount a small disk") {
        return;
    }
    let arguments = "grade p class --time-limit 20 --format json";
    let run = on_small_disk(&format!("'{JUIZ}' {arguments}")).run();
    assert!(
        run["verdict"] == "JE" && message(&run).contains("the disk is full"),
        "{run:#}"
    );
    assert_verdict(&lab.juiz(arguments).run(), "AC");
}
