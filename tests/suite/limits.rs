//! Verdicts that other judges get wrong: time, memory, output and odd behaviour.

use crate::common::*;

const HEADERS: &str = "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
    #include <sys/mman.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n\
    void burn(double s) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_sec + t.tv_nsec / 1e9 < s); }\n\
    void *worker(void *s) { burn(0.3); return s; }\n\
    void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }\n";

fn c(body: &str) -> String {
    format!("{HEADERS}int main(void) {{ {body} puts(\"ok\"); }}")
}

fn judge(body: &str, flags: &str) -> Value {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    let run = lab.submit("a.c", c(body), flags);
    assert!(lab.litter().is_empty());
    run
}

fn figure(run: &Value, name: &str) -> f64 {
    run["cases"][0][name].as_f64().unwrap()
}

#[test]
fn sleeping_is_tle_by_wall_time() {
    let run = judge("sleep(100);", "--time-limit 0.2");
    assert_verdict(&run, "TLE");
    assert!(figure(&run, "wall_ms") >= 1400.0 && figure(&run, "cpu_ms") < 200.0);
}

#[test]
fn threads_and_children_share_one_cpu_limit() {
    let threads = "pthread_t t[4]; for (int i = 0; i < 4; i++) pthread_create(t + i, 0, worker, 0); for (int i = 0; i < 4; i++) pthread_join(t[i], 0);";
    let children = "for (int i = 0; i < 4; i++) { if (!fork()) { burn(0.3); _exit(0); } wait(0); }";
    for body in [
        threads,
        children,
        &format!("signal(SIGCHLD, SIG_IGN); {children}"),
    ] {
        let run = judge(body, "--time-limit 0.5");
        assert_verdict(&run, "TLE");
        assert!(figure(&run, "cpu_ms") > 500.0, "{run:#}");
        assert_verdict(&judge(body, "--time-limit 10"), "AC");
    }
}

#[test]
fn waiting_for_a_core_is_not_tle() {
    let lab = Lab::with_cases(&[("", "ok\n"); 16]);
    lab.write("a.c", c("burn(0.2);"));
    // On one core, sixteen of these take twice the wall limit.
    let mut command = lab.program("taskset");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let core = status
        .split("Cpus_allowed_list:")
        .nth(1)
        .and_then(|list| list.trim().split(['-', ',', '\n']).next());
    if let Some(core) = core.filter(|_| needs(&["taskset"])) {
        command
            .args(["-c", core, JUIZ])
            .args("submit p a.c -j 16 --time-limit 0.3".split(' '));
        Ran::from(command.output().unwrap()).exits(0);
    }
}

#[test]
fn a_near_miss_runs_again() {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    lab.write(
        "a.c",
        c("if (access(\"ran\", F_OK)) { fclose(fopen(\"ran\", \"w\")); burn(2.05); }"),
    );
    assert!(
        lab.program("cc")
            .args(["a.c", "-o", "a", "-pthread"])
            .status()
            .unwrap()
            .success()
    );
    lab.juiz("submit p --time-limit 2 -- ./a").exits(0);
    assert!(lab.path("ran").exists());
}

#[test]
fn memory_is_what_is_touched() {
    let hog = judge(
        "for (int i = 0; i < 2000; i++) touch(1);",
        "--memory-limit 64 --time-limit 20",
    );
    assert_verdict(&hog, "MLE");
    assert!(figure(&hog, "memory_kib") > 65_536.0);
    assert_verdict(
        &judge(
            "if (mmap(0, 8L << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) abort();",
            "--memory-limit 64",
        ),
        "AC",
    );
    let twenty = figure(&judge("touch(20);", ""), "memory_kib");
    assert!((20_480.0..24_576.0).contains(&twenty), "{twenty}");
}

#[test]
fn children_add_up_but_shared_pages_count_once() {
    let apart =
        "for (int i = 0; i < 4; i++) if (!fork()) { touch(30); sleep(30); _exit(0); } wait(0);";
    assert_verdict(&judge(apart, "--memory-limit 64 --time-limit 20"), "MLE");
    let shared = "touch(30); for (int i = 0; i < 4; i++) if (!fork()) { usleep(300000); _exit(0); } while (wait(0) > 0);";
    assert_verdict(&judge(shared, "--memory-limit 64 --time-limit 20"), "AC");
}

#[test]
fn a_small_program_is_reported_small_however_large_the_judge() {
    // The judge holds this source several times over.
    let source = c("") + &" ".repeat(8 << 20);
    let run = Lab::with_cases(&[("", "ok\n"); 20])
        .juiz_with("submit p --lang c -j 1 --format json", source)
        .run();
    let peaks = run["cases"].as_array().unwrap().iter();
    let peaks = Vec::from_iter(peaks.map(|case| case["memory_kib"].as_u64().unwrap()));
    let is_small = |peak| (100..4096).contains(peak);
    assert!(peaks.iter().all(is_small), "{peaks:?}");
}

#[test]
fn a_runtime_out_of_heap_is_mle_and_its_garbage_is_not() {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    let java = |keep: &str| {
        format!(
            "class Main {{ public static void main(String[] a) {{ var all = new java.util.ArrayList<int[]>();
            for (int i = 0; i < 20000; i++) {{ all.add(new int[25000]); {keep} }} System.out.println(\"ok\"); }} }}"
        )
    };
    let node = |keep: &str| {
        format!(
            "const all = []; for (let i = 0; i < 20000; i++) {{ all.push(new Array(12500).fill(i)); {keep} }} console.log('ok');"
        )
    };
    for (tool, name, hog, tidy) in [
        (
            "javac",
            "Main.java",
            java(""),
            java("if (all.size() > 300) all.remove(0);"),
        ),
        (
            "node",
            "a.js",
            node(""),
            node("if (all.length > 300) all.shift();"),
        ),
    ] {
        if needs(&[tool]) {
            assert_verdict(
                &lab.submit(name, hog, "--memory-limit 256 --time-limit 60"),
                "MLE",
            );
            assert_verdict(
                &lab.submit(name, tidy, "--memory-limit 256 --time-limit 60"),
                "AC",
            );
        }
    }
}

#[test]
fn recursion_goes_as_deep_as_memory_allows() {
    let lab = Lab::with_cases(&[("", "1000000\n")]);
    for (tool, name, source) in [
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint f(int n) { volatile int pad[16] = {1}; return n ? f(n - 1) + pad[0] : 0; }\nint main(void) { printf(\"%d\\n\", f(1000000)); }",
        ),
        (
            "javac",
            "Main.java",
            "class Main { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; } public static void main(String[] a) { System.out.println(f(1000000)); } }",
        ),
        (
            "node",
            "a.js",
            "const f = n => n ? f(n - 1) + 1 : 0; console.log(f(1000000));",
        ),
        (
            "python3",
            "a.py",
            "import sys\nsys.setrecursionlimit(2000000)\nf = lambda n: n and f(n - 1) + 1\nprint(f(1000000))",
        ),
    ] {
        if needs(&[tool]) {
            assert_verdict(&lab.submit(name, source, "--time-limit 30"), "AC");
        }
    }
}

#[test]
fn endless_printing_is_stopped_or_dropped() {
    assert_verdict(
        &judge(
            "for (;;) puts(\"0123456789\");",
            "--output-limit 4 --time-limit 20",
        ),
        "OLE",
    );
    let noisy = judge(
        "static char b[65536]; for (int i = 0; i < 2000; i++) write(2, b, sizeof b);",
        "--time-limit 20",
    );
    assert_verdict(&noisy, "AC");
    assert_verdict(
        &judge("for (;;) fputs(\"again\\n\", stderr);", "--time-limit 0.2"),
        "TLE",
    );
}

#[test]
fn the_worst_fault_of_a_case_is_its_verdict() {
    assert_verdict(
        &judge("touch(80); abort();", "--memory-limit 64 --time-limit 20"),
        "MLE",
    );
    assert_verdict(&judge("burn(0.5); abort();", "--time-limit 0.2"), "TLE");
    assert_verdict(&judge("puts(\"wrong\"); return 1;", ""), "RE");
}

#[test]
fn odd_behaviour_neither_hangs_nor_crashes_the_judge() {
    let lab = Lab::with_cases(&[(&"unread\n".repeat(1_000_000), "ok\n")]);
    for (body, verdict) in [
        ("", "AC"),
        (
            "puts(\"ok\"); fclose(stdout); usleep(50000); return 0;",
            "AC",
        ),
        ("if (!fork()) sleep(100);", "AC"),
        ("fwrite(\"\\xff\\xfe\\0\", 3, 1, stdout);", "WA"),
    ] {
        assert_verdict(&lab.submit("a.c", c(body), "--time-limit 20"), verdict);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let lab = Lab::with_cases(&[("\x1b[2J\n", "ok\n")]);
    let escapes = "\"\\033]0;title\\007\\r\\b\\xc2\\x9b\"";
    lab.write(
        "a.c",
        c(&format!(
            "fputs({escapes}, stdout); fputs({escapes}, stderr);"
        )),
    )
    .write("b.c", "#error \x1b[2J");
    for name in ["a.c", "b.c"] {
        let ran = lab.juiz(&format!("submit p {name}")).exits(1);
        assert!(!(ran.stdout + &ran.stderr).contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn a_runaway_compile_is_ce_with_the_reason() {
    let lab = Lab::with_cases(&[("", "")]);
    let run = lab.submit("a.c", "#include \"/dev/zero\"", "");
    assert!(
        run["verdict"] == "CE" && message(&run).contains("limit"),
        "{run:#}"
    );
    lab.write(
        "../config/juiz/languages.toml",
        "[c]\ncompile_seconds = 1\ncompile = ['sh', '-c', 'grep -q forever $0 || exit 0; while :; do :; done', '{main}']",
    );
    let run = lab.submit("a.c", "int main(void) { /* forever */ }", "");
    assert!(
        run["verdict"] == "CE" && message(&run).contains("time limit of 1 s"),
        "{run:#}"
    );
}

#[test]
fn processes_are_bounded() {
    let forks = |count| {
        format!("for (int i = 0; i < {count}; i++) if (!fork()) {{ sleep(60); _exit(0); }}")
    };
    assert_verdict(&judge(&forks(50), "--time-limit 20"), "AC");
    let run = judge(&(forks(300) + "sleep(30);"), "--time-limit 20");
    assert!(
        run["verdict"] == "RE" && message(&run).contains("256 processes"),
        "{run:#}"
    );
}
