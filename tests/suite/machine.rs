//! A right program is accepted whatever the state of the machine: suspended, busy or restricted.

#![cfg(all(target_os = "linux", not(portable)))]

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::*;
use rustix::process::{Pid, Signal, kill_process};

/// With this time limit the wall limit is 2 s.
const SHORT_LIMIT: &str = "--time-limit 0.5";
const PAST_THE_WALL_LIMIT: Duration = Duration::from_millis(2500);

const HEADERS: &str = "#define _GNU_SOURCE\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
    #include <sys/resource.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
    void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }\n\
    int deep(int n) { volatile int pad[64] = {1}; return n ? deep(n - 1) + pad[0] : 0; }\n";

fn c(body: &str) -> String {
    format!("{HEADERS}int main(void) {{ {body} }}")
}

/// Makes `p` interactive. The interactor sends each number below `rounds` and wants its successor.
fn add_interactor(lab: &Lab, rounds: u32) {
    let settings = "interactor = { source = 'it.c', protocol = 'kattis' }";
    let body = format!(
        r#"for (int i = 0, x; i < {rounds}; i++) {{
            printf("%d\n", i); fflush(stdout);
            if (scanf("%d", &x) != 1 || x != i + 1) return 43;
        }}
        return 42;"#
    );
    lab.write("problems/p/problem.toml", settings)
        .write("problems/p/it.c", c(&body));
}

const SUCCESSOR: &str = r#"int main(void) {
    for (int x; scanf("%d", &x) == 1;) { printf("%d\n", x + 1); fflush(stdout); }
}"#;

fn spawn(mut command: Command) -> Child {
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(judge: Child) -> Ran {
    judge.wait_with_output().unwrap().into()
}

fn compile(lab: &Lab, name: &str, source: &str) {
    let mut command = lab.write("source.c", source).program("cc");
    command.args(["source.c", "-o", name]);
    finish(spawn(command)).exits(0);
}

fn signal(processes: &[Pid], signal: Signal) {
    for process in processes {
        kill_process(*process, signal).unwrap();
    }
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task"));
    let lists: String = (threads.into_iter().flatten().flatten())
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let ids = lists.split_whitespace();
    ids.filter_map(|id| Pid::from_raw(id.parse().ok()?))
        .collect()
}

/// Waits until one of the judge's programs has stopped itself, and returns its keeper and it.
fn held_program(judge: Pid) -> (Pid, Pid) {
    let is_stopped = |id: &Pid| {
        std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") T "))
    };
    let with_held_program = |keeper| Some((keeper, children(keeper).into_iter().find(is_stopped)?));
    let mut held = None;
    eventually("a program stops itself", || {
        held = children(judge).into_iter().find_map(with_held_program);
        held.is_some()
    });
    held.unwrap()
}

#[derive(Clone, Copy)]
enum Suspended {
    /// This is what Ctrl-Z does.
    Judge,
    /// This is what freezing a container does.
    Everything,
}

/// Returns C source whose program starts by stopping the judge and itself, so that the test need
/// not race it. It then pauses, so that it is still at work when the judge comes back.
fn holding(lab: &Lab, source: &str) -> String {
    format!(
        r#"{HEADERS}{source}
        __attribute__((constructor)) static void hold(void) {{
            int judge = 0;
            if (fscanf(fopen({:?}, "r"), "%d", &judge) != 1) abort();
            kill(judge, SIGSTOP); raise(SIGSTOP); usleep(100000);
        }}"#,
        lab.path("judge.pid")
    )
}

/// Runs juiz until a program stops it, and leaves it suspended for longer than the wall limit.
fn suspend(lab: &Lab, arguments: &str, suspended: Suspended) -> Ran {
    let script =
        format!("echo $$ > judge.pid; exec '{JUIZ}' {arguments} {SHORT_LIMIT} --no-confine");
    let mut command = lab.program("sh");
    command.args(["-c", &script]);
    let judge = spawn(command);
    let (keeper, program) = held_program(Pid::from_child(&judge));
    let mut stopped = vec![Pid::from_child(&judge)];
    match suspended {
        Suspended::Judge => signal(&[program], Signal::CONT),
        Suspended::Everything => {
            signal(&[keeper], Signal::STOP);
            stopped.extend([keeper, program]);
        }
    }
    std::thread::sleep(PAST_THE_WALL_LIMIT);
    stopped.reverse();
    signal(&stopped, Signal::CONT);
    finish(judge)
}

/// Runs `test` for both kinds of suspension at once.
fn for_each_suspension(test: impl Fn(Suspended) + Sync) {
    std::thread::scope(|scope| {
        scope.spawn(|| test(Suspended::Judge));
        test(Suspended::Everything);
    });
}

#[test]
fn suspending_a_batch_case_or_a_single_run_costs_it_nothing() {
    let answer = "line\n".repeat(100_000);
    let source = r#"int main(void) { for (int i = 0; i < 100000; i++) puts("line"); }"#;
    let check = |arguments: &str| {
        for_each_suspension(|suspended| {
            let lab = Lab::with_cases(&[("", &answer)]);
            lab.write("a.c", holding(&lab, source));
            suspend(&lab, arguments, suspended).exits(0);
        });
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check("run a.c"));
        check("submit p a.c");
    });
}

#[test]
fn suspending_a_conversation_costs_it_nothing() {
    for_each_suspension(|suspended| {
        let lab = Lab::with_cases(&[("", "")]);
        add_interactor(&lab, 100);
        lab.write("a.c", holding(&lab, SUCCESSOR));
        suspend(&lab, "submit p a.c", suspended).exits(0);
    });
}

#[test]
fn suspending_a_game_costs_it_nothing() {
    let path = repository("problems/velha-game/solutions/accepted/no_fflush.c");
    let game = std::fs::read_to_string(path).unwrap();
    for_each_suspension(|suspended| {
        let lab = Lab::new();
        lab.write("a.c", holding(&lab, &game));
        let arguments = "submit velha-game a.c --case bad-moves/letters";
        suspend(&lab, arguments, suspended).exits(0);
    });
}

#[test]
fn suspending_a_compile_costs_it_nothing() {
    for_each_suspension(|suspended| {
        let lab = Lab::with_cases(&[("", "")]);
        // The compiler is held once, prints more than a pipe takes, and writes a script.
        let compiler = format!(
            "if rm {once:?}; then kill -STOP $(cat {judge:?}) $$; sleep 0.1; seq 50000; fi
            echo '#!/bin/sh' > a.out; chmod +x a.out",
            once = lab.path("once"),
            judge = lab.path("judge.pid"),
        );
        let row = format!("[c]\ncompile_seconds = 1\ncompile = ['sh', '-c', {compiler:?}]");
        lab.write("../config/juiz/languages.toml", row)
            .write("once", "")
            .write("a.c", c(""));
        suspend(&lab, "submit p a.c", suspended).exits(0);
    });
}

#[test]
fn a_slow_reader_or_writer_costs_a_single_run_nothing() {
    let lab = Lab::new();
    let body = r#"getchar(); for (int i = 0; i < 100000; i++) puts("line");"#;
    lab.write("a.c", c(body)).juiz("run a.c").exits(0);
    let mut command = lab.command(&format!("run a.c {SHORT_LIMIT}"));
    command.stdin(Stdio::piped());
    let mut judge = spawn(command);
    std::thread::sleep(PAST_THE_WALL_LIMIT);
    drop(judge.stdin.take());
    std::thread::sleep(PAST_THE_WALL_LIMIT);
    assert_eq!(finish(judge).exits(0).stdout.len(), 500_000);
}

#[test]
fn a_conversation_that_waits_for_a_core_is_accepted() {
    if !needs(&["taskset"]) {
        return;
    }
    let lab = Lab::with_cases(&[("", "")]);
    add_interactor(&lab, 60);
    // Each reply gives the core away many times, which takes long only beside a busy loop.
    let body = r#"int sched_yield(void);
        fputs("start ", fopen("starts", "a"));
        for (int x; scanf("%d", &x) == 1;) {
            for (int i = 0; i < 20; i++) sched_yield();
            printf("%d\n", x + 1); fflush(stdout);
        }"#;
    compile(&lab, "a", &c(body));
    lab.juiz("submit p --time-limit 20 -- ./a").exits(0);
    lab.write("starts", "");

    let core = rustix::thread::sched_getcpu().to_string();
    let on_the_core = |words: &[&str]| {
        let mut command = lab.program("taskset");
        command.args(["-c", &core]).args(words);
        spawn(command)
    };
    // A loop also ends by itself if this test has gone.
    let spin = ["sh", "-c", "while kill -0 $PPID; do :; done"];
    let loops = [on_the_core(&spin), on_the_core(&spin)];
    let submit = [JUIZ, "submit", "p", "--time-limit", "0.2", "--", "./a"];
    let ran = finish(on_the_core(&submit));
    for mut busy_loop in loops {
        busy_loop.kill().and_then(|()| busy_loop.wait()).unwrap();
    }
    ran.exits(0);
    assert_eq!(lab.read("starts"), "start ", "it needed a second run");
}

#[test]
fn a_program_that_blocks_itself_still_runs_out_of_time() {
    std::thread::scope(|scope| {
        for body in [
            "raise(SIGSTOP);",
            "if (!vfork()) { sleep(100); _exit(0); }",
            "if (fork()) sleep(100);",
            "for (;;) { puts(\"more\"); fflush(stdout); usleep(5000); }",
        ] {
            scope.spawn(move || {
                let lab = Lab::with_cases(&[("", "")]);
                assert_verdict(&lab.submit("a.c", c(body), "--time-limit 0.1"), "TLE");
            });
        }
    });
}

/// This runs its arguments where `kcmp` is refused, as it is in many containers.
const WITHOUT_KCMP: &str = r#"#include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int count, char **words) {
        struct sock_filter rules[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_kcmp, 0, 1),
            BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
        struct sock_fprog filter = {4, rules};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(words[1], words + 1);
    }"#;

#[test]
fn an_address_space_counts_once() {
    let lab = Lab::with_cases(&[("", "")]);
    let shared = "touch(40); if (!vfork()) { usleep(300000); _exit(0); }";
    let copied = "int child = fork(); touch(40); sleep(child ? 30 : 20);";
    lab.write("shared.c", c(shared))
        .write("copied.c", c(copied));
    compile(&lab, "without", WITHOUT_KCMP);
    for wrapper in ["env".into(), lab.path("without")] {
        for (name, verdict) in [("shared.c", "AC"), ("copied.c", "MLE")] {
            let mut command = lab.program(&wrapper);
            command.args([JUIZ, "submit", "p", name, "--format", "json"]);
            command.args(["--memory-limit", "64", "--time-limit", "20"]);
            assert_verdict(&finish(spawn(command)).run(), verdict);
        }
    }
}

#[test]
fn a_program_may_raise_its_stack_limit_but_not_its_memory_limit() {
    let stack = rustix::process::getrlimit(rustix::process::Resource::Stack);
    if stack.maximum.is_some() && !skip("the stack has a hard limit here") {
        return;
    }
    let lab = Lab::with_cases(&[("", "")]);
    let raise = "struct rlimit none = {RLIM_INFINITY, RLIM_INFINITY}; if (setrlimit(RLIMIT_STACK, &none)) return 1;";
    let flags = "--memory-limit 64 --time-limit 20";
    for (depth, verdict) in [(100_000, "AC"), (2_000_000, "MLE")] {
        let source = c(&format!("{raise} deep({depth});"));
        assert_verdict(&lab.submit("a.c", source, flags), verdict);
    }
    if needs(&["python3"]) {
        let source = "from resource import *\nsetrlimit(RLIMIT_STACK, (1 << 28, -1))";
        assert_verdict(&lab.submit("a.py", source, flags), "AC");
    }
}

/// The flags are set aside at start-up, and a worker's heap is sized by what they are later.
#[test]
fn a_node_worker_has_the_heap_of_the_main_thread() {
    if !needs(&["node"]) {
        return;
    }
    let source = "const { Worker, workerData } = require('worker_threads');
        const limit = require('v8').getHeapStatistics().heap_size_limit;
        if (!workerData) new Worker(__filename, { workerData: limit });
        else console.log(limit === workerData && limit < 256 << 20 ? 'ok' : limit);";
    let lab = Lab::with_cases(&[("", "ok")]);
    let flags = "--time-limit 20 --memory-limit 256";
    assert_verdict(&lab.submit("a.js", source, flags), "AC");
}

#[test]
fn what_node_prints_before_it_exits_is_not_lost() {
    if !needs(&["node"]) {
        return;
    }
    let answer = "x".repeat(5_000_000) + "\n";
    let lab = Lab::with_cases(&[("", &answer)]);
    let source = "console.log('x'.repeat(5e6)); process.exit(0);";
    assert_verdict(&lab.submit("a.js", source, "--time-limit 20"), "AC");
    assert_verdict(
        &lab.submit("a.js", source, "--time-limit 20 --no-confine"),
        "AC",
    );
    let ran = lab.juiz("run a.js --time-limit 20").exits(0);
    assert_eq!(ran.stdout.len(), answer.len());

    add_interactor(&lab, 1);
    let source = "console.log(' '.repeat(5e6) + 1); process.exit(0);";
    assert_verdict(&lab.submit("a.js", source, "--time-limit 20"), "AC");
}
