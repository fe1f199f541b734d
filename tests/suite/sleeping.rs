//! A program that sleeps holds no core. Overlap is observed, and never timed.

#![cfg(all(target_os = "linux", not(portable)))]

use std::process::Stdio;

use crate::common::*;

/// `note` appends a mark to the file `log`, and `wait_for` sleeps until that holds enough of them.
const HELPERS: &str = r#"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
void note(char mark) { write(open(LOG, O_WRONLY | O_APPEND | O_CREAT, 0600), &mark, 1); }
void wait_for(int marks) { for (struct stat s; stat(LOG, &s) || s.st_size < marks;) usleep(100000); }
void nap(void) { note('+'); usleep(300000); note('-'); }
void compute_until(int ms) { while (clock() < ms * (CLOCKS_PER_SEC / 1000)); }
void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }
"#;

fn lab_of(cases: usize) -> Lab {
    Lab::with_cases(&vec![("", "ok"); cases])
}

fn c(lab: &Lab, body: &str) -> String {
    let log = lab.path("log");
    format!("#define LOG {log:?}\n{HELPERS}int main(void) {{ {body} puts(\"ok\"); }}")
}

/// Judges a program that may write to the log, and returns the log.
fn log_of(lab: &Lab, body: &str, jobs: usize) -> String {
    let flags = format!("--no-confine --time-limit 30 -j {jobs}");
    assert_verdict(&lab.submit("a.c", c(lab, body), &flags), "AC");
    lab.read("log")
}

/// The most programs that were between their `+` and their `-` at once.
fn most_at_once(log: &str) -> usize {
    let open_at = |end| log[..end].matches('+').count() - log[..end].matches('-').count();
    (0..=log.len()).map(open_at).max().unwrap()
}

/// Lets the confined programs of a command end only once `count` processes of theirs are alive.
fn release_at(count: usize, lab: &Lab, arguments: &str) -> Ran {
    let mut command = lab.command(&format!("{arguments} -j 2 --time-limit 100"));
    let judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let is_program = |process: &std::fs::DirEntry| {
        std::fs::read_link(process.path().join("exe"))
            .is_ok_and(|program| program.starts_with(lab.root()))
    };
    eventually("the programs all run at once", || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        processes.filter(is_program).count() >= count
    });
    lab.write("log", "+");
    Ran::from(judge.wait_with_output().unwrap()).exits(0)
}

#[test]
fn the_cases_of_a_solution_sleep_together() {
    for body in [
        "wait_for(1);",
        "puts(\"ok\"); fflush(stdout); wait_for(1); return 0;",
    ] {
        let lab = lab_of(12);
        lab.write("a.c", c(&lab, body));
        release_at(12, &lab, "submit p a.c").says("12/12");
    }
}

#[test]
fn the_solutions_of_a_class_sleep_together() {
    let lab = lab_of(2);
    for student in 0..6 {
        let source = c(
            &lab,
            &format!("wait_for(1); int unlike_others = {student};"),
        );
        lab.write(&format!("class/student{student}/p.c"), source);
    }
    let report = release_at(12, &lab, "grade p class --format json").json();
    for student in 0..6 {
        assert_verdict(&report["runs"][student], "AC");
    }
}

#[test]
fn interactive_cases_sleep_together() {
    let lab = lab_of(6);
    let settings = "interactor = { source = 'it.c', protocol = 'kattis' }";
    let interactor = c(&lab, "return getchar() == 'o' ? 42 : 43;");
    lab.write("problems/p/problem.toml", settings)
        .write("problems/p/it.c", interactor)
        .write("a.c", c(&lab, "wait_for(1);"));
    release_at(12, &lab, "submit p a.c").says("6/6");
}

#[test]
fn programs_that_block_for_ever_all_time_out() {
    let lab = lab_of(8);
    let run = lab.submit("a.c", c(&lab, "pause();"), "-j 2 --time-limit 0.2");
    assert_eq!(verdicts(&run), ["TLE"; 8].join(" "));
}

#[test]
fn programs_that_do_not_sleep_keep_to_the_jobs() {
    let log = log_of(&lab_of(6), "note('+'); compute_until(150); note('-');", 2);
    assert!(most_at_once(&log) <= 2, "{log}");
}

#[test]
fn programs_that_wake_together_compute_in_turn() {
    let body =
        "note('.'); wait_for(10); compute_until(150); note('+'); compute_until(300); note('-');";
    let log = log_of(&lab_of(10), body, 2);
    // A busy machine may let a program or two get ahead before the judge looks at them.
    assert!(most_at_once(&log) <= 4, "{log}");
}

#[test]
fn one_job_is_one_program_at_a_time() {
    assert_eq!(log_of(&lab_of(3), "nap();", 1), "+-+-+-");
}

#[test]
fn a_program_that_may_be_waiting_for_a_server_keeps_its_core() {
    let log = log_of(&lab_of(6), "socket(AF_UNIX, SOCK_STREAM, 0); nap();", 2);
    assert!(most_at_once(&log) <= 2, "{log}");
}

#[test]
fn sleepers_are_bounded_by_their_processes_and_their_memory() {
    // Two of either kind fit in the seats, and two more keep the cores.
    for burden in [
        "for (int i = 0; i < 24; i++) if (!fork()) pause();",
        "touch(350);",
    ] {
        let body = format!("{burden} note('+'); wait_for(4); sleep(1); note('-');");
        let log = log_of(&lab_of(6), &body, 2);
        assert_eq!(most_at_once(&log), 4, "{burden}: {log}");
    }
}

#[test]
fn a_case_that_runs_alone_has_no_sleeper_beside_it() {
    let lab = lab_of(8);
    lab.write("cases/p/4.in", "x");
    // A program that is killed may be the machine's victim, and so runs again alone.
    let body = format!(
        "if (getchar() != 'x') nap(); else if (!mkdir({:?}, 0700)) raise(SIGKILL);
        else {{ note('['); usleep(300000); note(']'); }}",
        lab.path("killed")
    );
    let log = log_of(&lab, &body, 2);
    let (before, _) = log.split_once("[]").expect(&log);
    assert_eq!(before.matches('+').count(), before.matches('-').count());
}

#[test]
fn a_program_that_kills_itself_is_not_blamed_for_a_kill_that_does_not_recur() {
    let lab = Lab::with_cases(&[("k", "ok"), ("k", "ok"), ("x", "ok")]);
    let body = format!(
        "int task = getchar(); note(task); if (task == 'k' || !mkdir({:?}, 0700)) raise(SIGKILL);",
        lab.path("killed")
    );
    let run = lab.submit("a.c", c(&lab, &body), "--no-confine --time-limit 30 -j 1");
    assert_eq!(verdicts(&run), "RE RE AC");
    assert!(lab.read("log").starts_with("kkkkxx"));
}
