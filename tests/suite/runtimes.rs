//! Programs that some release of a compiler or a runtime treats in a way of its own. CI runs these
//! under the newest toolchains too.

#![cfg(all(target_os = "linux", not(portable)))]

use crate::common::*;

const RELAXED: &str = "--time-limit 30";

/// Its problem is to add two numbers.
fn lab() -> Lab {
    Lab::with_cases(&[("1 2\n", "3\n")])
}

#[test]
fn what_older_compilers_of_c_only_warn_of_is_accepted() {
    let source = r#"int sum(a, b);
        void show(int n) { printf("%d\n", n); return 0; }
        main() {
            int a, b, *address = 0L + (long) &a; char *bytes = &b;
            if (scanf("%d %d", address, bytes) != 2) return;
            show(sum(a, b));
        }
        int sum(int a, int b) { return a + b; }"#;
    assert_verdict(&lab().submit("a.c", source, RELAXED), "AC");
}

#[test]
fn java_runs_wherever_its_jdk_keeps_the_runtime() {
    let source = "public class Main { public static void main(String[] x) {
        java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }";
    if needs(&["javac"]) {
        assert_verdict(&lab().submit("Main.java", source, RELAXED), "AC");
    }
}

/// Judges a Python program started afresh, and forked from a warm interpreter.
#[track_caller]
fn assert_python_is_accepted(source: &str) {
    let lab = lab();
    lab.write("a.py", source);
    for start in ["fresh", "warm"] {
        let mut command = lab.command(&format!("submit p a.py --format json {RELAXED}"));
        let output = command.env("JUIZ_PYTHON_START", start).output().unwrap();
        assert_verdict(&Ran::from(output).run(), "AC");
    }
}

#[test]
fn python_may_recurse_deeply_through_its_own_c_code() {
    // Python 3.12 and 3.13 count such calls, whatever the stack.
    let source = "import functools, sys
sys.setrecursionlimit(10 ** 6)
@functools.lru_cache(None)
def depth(n): return n and depth(n - 1) + 1
levels = 100 if (3, 12) <= sys.version_info < (3, 14) else 50000
assert '[stack]' in open('/proc/self/maps').read()
print(depth(levels) - levels + sum(map(int, input().split())))";
    if needs(&["python3"]) {
        assert_python_is_accepted(source);
    }
}

#[test]
fn python_may_share_its_work_among_processes() {
    if !needs(&["python3"]) {
        return;
    }
    assert_python_is_accepted(
        "from multiprocessing import Pool\nwith Pool(2) as p: print(sum(p.map(int, input().split())))",
    );
    for method in ["None", "'spawn'", "'forkserver'"] {
        assert_python_is_accepted(&format!(
            "import multiprocessing, concurrent.futures
def work(tasks, total):
    with total.get_lock(): total.value += tasks.get()
if __name__ == '__main__':
    context = multiprocessing.get_context({method})
    with concurrent.futures.ProcessPoolExecutor(1, context) as pool: numbers = list(pool.map(int, input().split()))
    tasks, total = context.Queue(), context.Value('i', 0)
    workers = [context.Process(target=work, args=(tasks, total)) for _ in numbers]
    for worker, number in zip(workers, numbers): worker.start(); tasks.put(number)
    for worker in workers: worker.join()
    print(total.value)"
        ));
    }
}

#[test]
fn shared_memory_is_a_programs_own() {
    if !needs(&["python3"]) {
        return;
    }
    // The first case leaves a block behind under a name, which the second must not find.
    let lab = Lab::with_cases(&[("", "[]\n"); 2]);
    let source = "from multiprocessing import shared_memory, resource_tracker
import os
resource_tracker.register = lambda *_: None
shared_memory.SharedMemory('juiz-test', create=True, size=1)
print([name for name in ['/dev/shm/juiz-test'] if os.path.exists(name)])";
    assert_eq!(
        verdicts(&lab.submit("a.py", source, "-j 1 --time-limit 30")),
        "AC AC"
    );
}

const QUESTION: &str = "rl.question('Numbers: ', (line) => { console.log(eval(line.replace(' ', '+'))); process.exit(); });";

#[test]
fn node_is_seen_to_wait_for_input_with_a_timer_pending() {
    if !needs(&["node"]) {
        return;
    }
    let open = "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });";
    for timer in [
        "const table = Array.from({ length: 300000 }, (_, i) => ({ i }));",
        "setInterval(() => {}, 200);",
        "setTimeout(() => process.exit(1), 600000);",
    ] {
        let run = lab().submit(
            "a.js",
            format!("{open}{timer}{QUESTION}"),
            "--ignore-prompts --time-limit 30",
        );
        assert_verdict(&run, "AC");
    }
    // What is typed before this one asks is lost, so its pause must not be taken for a wait.
    let pausing = format!(
        "{open} rl.on('close', () => {{ rl.question = () => {{}}; }}); setTimeout(() => {{ {QUESTION} }}, 300);"
    );
    assert_verdict(
        &lab().submit("a.js", pausing, "--ignore-prompts --time-limit 30"),
        "AC",
    );

    let game = std::fs::read_to_string(repository(
        "problems/velha-game/solutions/accepted/readline.js",
    ))
    .unwrap();
    let lab = Lab::new();
    lab.write(
        "a.js",
        format!("setInterval(() => {{}}, 500).unref();\n{game}"),
    );
    lab.juiz("submit velha-game a.js --case bad-moves/letters --time-limit 30")
        .exits(0);
}

/// A library that hides what a thread is blocked in, as gVisor does.
const WITHOUT_SYSCALL_FILE: &str = r#"#define _GNU_SOURCE
    #include <errno.h>
    #include <fcntl.h>
    #include <stdarg.h>
    #include <string.h>
    int open64(const char *path, int flags, ...) {
        va_list rest; va_start(rest, flags);
        if (strstr(path, "/syscall")) return errno = ENOENT, -1;
        return openat(AT_FDCWD, path, flags, va_arg(rest, int));
    }"#;

#[test]
fn a_program_is_seen_to_wait_where_the_system_does_not_say_for_what() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = lab();
    let mut compile = lab
        .write("hide.c", WITHOUT_SYSCALL_FILE)
        .program("/usr/bin/cc");
    assert!(
        compile
            .args(["-shared", "-fPIC", "-o", "hide.so", "hide.c"])
            .status()
            .unwrap()
            .success()
    );
    let asks = "print(sum(map(int, input('Numbers: ').split())))";
    lab.write("asks.py", asks)
        .write("pauses.py", format!("import time\ntime.sleep(0.3)\n{asks}"));
    let game = repository("problems/velha-game/solutions/accepted/no_fflush.c");
    for arguments in [
        "p asks.py --ignore-prompts".into(),
        "p pauses.py --ignore-prompts".into(),
        format!("velha-game '{game}' --case bad-moves/letters"),
    ] {
        let mut command = lab.command(&format!("submit {arguments} {RELAXED}"));
        Ran::from(
            command
                .env("LD_PRELOAD", lab.path("hide.so"))
                .output()
                .unwrap(),
        )
        .exits(0);
    }
}
