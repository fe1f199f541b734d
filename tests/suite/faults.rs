//! The judge under signals, lost keepers, full disks and odd files.

#![cfg(all(target_os = "linux", not(portable)))]

use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Stdio};

use crate::common::*;
use rustix::process::{Pid, Signal, kill_process};

/// The processes that run a program from this lab's temporary folder.
fn solutions(lab: &Lab) -> Vec<i32> {
    let ids = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(|id| {
        std::fs::read_link(format!("/proc/{id}/exe"))
            .is_ok_and(|program| program.starts_with(lab.root()))
    })
    .collect()
}

fn signal(id: i32, signal: Signal) {
    kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
}

/// A judge in the middle of case 2, whose solution has two children that tried to get away.
fn stuck_judge(flags: &str) -> (Lab, Child) {
    let lab = Lab::with_cases(&[("0", "ok\n"), ("1", "ok\n"), ("0", "ok\n")]);
    lab.write("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (getchar() == '1') { if (!fork()) { setsid(); fork(); } sleep(200); } puts(\"ok\"); }");
    let mut command = lab.command(&format!(
        "submit p a.c -j 1 --time-limit 100 --format json {flags}"
    ));
    let judge = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually("the solution forks", || solutions(&lab).len() == 3);
    (lab, judge)
}

#[test]
fn an_interrupt_reports_what_was_judged() {
    for interrupt in [Signal::INT, Signal::TERM] {
        let (lab, judge) = stuck_judge("");
        signal(judge.id() as i32, interrupt);
        let run = Ran::from(judge.wait_with_output().unwrap())
            .exits(130)
            .run();
        assert_eq!(
            json!([
                verdicts(&run),
                run["verdict"],
                run["score"],
                run["complete"]
            ]),
            json!(["AC SKIP SKIP", "SKIP", null, false])
        );
        assert!(solutions(&lab).is_empty() && lab.litter().is_empty());
    }
}

#[test]
fn a_killed_judge_leaves_nothing() {
    for flags in ["", "--no-confine"] {
        let (lab, mut judge) = stuck_judge(flags);
        judge.kill().and_then(|()| judge.wait()).unwrap();
        eventually("all is gone", || {
            solutions(&lab).is_empty() && lab.litter().is_empty()
        });
    }
}

#[test]
fn a_killed_keeper_costs_a_retry_and_then_a_je() {
    let (lab, judge) = stuck_judge("");
    for _ in 0..2 {
        eventually("the solution runs", || solutions(&lab).len() == 3);
        let victims = solutions(&lab);
        // A keeper leads the session that its programs run in.
        let keeper = rustix::process::getsid(Pid::from_raw(victims[0])).unwrap();
        signal(keeper.as_raw_nonzero().get(), Signal::KILL);
        eventually("its programs die", || {
            solutions(&lab).iter().all(|id| !victims.contains(id))
        });
    }
    assert_eq!(
        verdicts(&Ran::from(judge.wait_with_output().unwrap()).exits(2).run()),
        "AC JE AC"
    );
    assert!(lab.litter().is_empty());
}

#[test]
fn nothing_outlives_its_case() {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    let daemon = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (!fork()) { setsid(); if (!fork()) sleep(200); _exit(0); } usleep(50000); puts(\"ok\"); }";
    for flags in ["", "--no-confine"] {
        assert_verdict(&lab.submit("a.c", daemon, flags), "AC");
        assert!(solutions(&lab).is_empty());
    }
}

#[test]
fn a_full_disk_leaves_no_half_file() {
    let lab = Lab::with_cases(&[("", "")]);
    lab.write("report.json", "old")
        .write("small", "1\n")
        .write("large", "2\n".repeat(5000));
    let cramped = |arguments: &str| {
        Ran::from(
            lab.program("sh")
                .args(["-c", &format!("ulimit -f 1; exec '{JUIZ}' {arguments}")])
                .output()
                .unwrap(),
        )
    };
    cramped("test velha --output report.json")
        .exits(2)
        .says("report.json")
        .says("accepted");
    assert_eq!(lab.read("report.json"), "old");
    cramped("add p small --answer large").exits(2);
    let files = walkdir::WalkDir::new(lab.path(""))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    assert_eq!(files.count(), 5);
}

#[test]
fn a_closed_stdout_ends_quietly() {
    let lab = Lab::new();
    lab.write(
        "a.c",
        "#include <stdio.h>\nint main(void) { for (;;) puts(\"more\"); }",
    );
    for arguments in [
        "test velha",
        "test velha --format json",
        "list velha",
        "solve velha",
        "completions zsh",
        "run a.c",
        "play",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = Ran::from(lab.command(arguments).stdout(writer).output().unwrap());
        assert!(
            ran.status >= 0 && !ran.stderr.contains("pipe") && !ran.stderr.contains("panic"),
            "{arguments}: {ran:?}"
        );
    }
}

#[test]
fn odd_files_are_named_and_the_rest_are_judged() {
    let lab = Lab::with_cases(&[("a\n", "a\n")]);
    let folder = lab.path("cases/p");
    std::os::unix::fs::symlink(".", folder.join("loop")).unwrap();
    std::os::unix::fs::symlink("gone", folder.join("dangling.in")).unwrap();
    assert!(
        lab.program("mkfifo")
            .arg(folder.join("pipe.in"))
            .status()
            .unwrap()
            .success()
    );
    lab.write("cases/p/pipe.out", "")
        .write("cases/p/dangling.out", "");
    for name in [&b"a\xE7\xE3o.in"[..], b"a\xE7\xE3o.out"] {
        std::fs::write(folder.join(std::ffi::OsStr::from_bytes(name)), "b\n").unwrap();
    }
    let ran = lab
        .juiz("submit p --format json -- cat")
        .exits(2)
        .says("loop")
        .says("pipe.in")
        .says("dangling.in")
        .says("UTF-8");
    assert_eq!(verdicts(&ran.run()), "AC AC JE JE");
}
