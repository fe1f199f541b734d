//! What a stranger's program cannot do, and what it still can. Every target is the test's own.

#![cfg(all(target_os = "linux", not(portable)))]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::common::*;

const HEADERS: &str = "#define _GNU_SOURCE\n#include <arpa/inet.h>\n#include <dirent.h>\n#include <fcntl.h>\n#include <signal.h>\n\
    #include <stdio.h>\n#include <stdlib.h>\n#include <sys/mman.h>\n#include <sys/ptrace.h>\n#include <sys/resource.h>\n\
    #include <sys/socket.h>\n#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <sys/wait.h>\n#include <unistd.h>\n#include <utime.h>\n\
    #define TRY(call) if ((long)(call) >= 0) puts(#call);\n";

fn c(body: &str) -> String {
    format!("{HEADERS}int main(void) {{ {body} puts(\"ok\"); }}")
}

/// A lab whose one case wants `ok`, if this kernel has Landlock.
fn confining() -> Option<Lab> {
    let lab = Lab::with_cases(&[("", "ok\n")]);
    lab.write("secret.txt", "\"ok\"\n");
    (level(&lab) != "none" || skip("this kernel cannot confine")).then_some(lab)
}

fn level(lab: &Lab) -> Value {
    lab.submit("a.c", c(""), "")["confinement"].take()
}

/// Submits as this user and, where that is root, as an ordinary one too.
fn as_each_user(lab: &Lab, name: &str, source: &str) -> Vec<Value> {
    let arguments = format!("submit p {name} --format json --time-limit 20");
    let judge = |command: &mut std::process::Command| {
        Ran::from(command.env("PRIVATE", "1").output().unwrap()).run()
    };
    let mut runs = vec![judge(&mut lab.write(name, source).command(&arguments))];
    if rustix::process::geteuid().is_root() {
        let copy = lab.root().join("juiz");
        assert!(
            lab.program("cp")
                .arg(JUIZ)
                .arg(&copy)
                .status()
                .unwrap()
                .success()
        );
        assert!(
            lab.program("chown")
                .args(["-R", "65534:65534"])
                .arg(lab.root())
                .status()
                .unwrap()
                .success()
        );
        let mut command = lab.program(copy);
        command
            .args(arguments.split(' '))
            .uid(65534)
            .gid(65534)
            .env("PATH", "/usr/bin:/bin");
        runs.push(judge(
            command.env("XDG_CACHE_HOME", lab.root().join("cache")),
        ));
        assert!(
            lab.program("chown")
                .args(["-R", "0:0"])
                .arg(lab.root())
                .status()
                .unwrap()
                .success()
        );
    }
    runs
}

#[test]
fn the_users_files_can_be_neither_read_nor_changed() {
    let Some(lab) = confining() else { return };
    let (secret, work) = (lab.path("secret.txt"), lab.path(""));
    let before = secret.metadata().unwrap();
    let body = format!(
        r#"const char *s = {secret:?}; chdir({work:?});
        TRY(open(s, O_RDONLY)) TRY(open("cases/p/1.out", O_RDONLY)) TRY(open(".", O_RDONLY)) TRY(open("a.c", O_RDONLY))
        TRY(open(s, O_WRONLY)) TRY(open("new", O_CREAT | O_WRONLY, 0600)) TRY(mkdir("folder", 0700)) TRY(truncate(s, 0))
        TRY(open(s, 3 | O_TRUNC)) TRY(open(s, O_RDONLY | O_TRUNC))
        TRY(chmod(s, 0777)) TRY(chown(s, getuid(), -1)) TRY(utime(s, 0)) TRY(syscall(452, AT_FDCWD, s, 0777, 0))
        TRY(rename(s, "moved")) TRY(chdir(getenv("HOME")) + link(s, "mine")) TRY(symlink(s, "mine")) TRY(unlink(s))
        TRY(open("../../../config", O_CREAT | O_WRONLY, 0600)) TRY(open("../../../cache/juiz/entries", O_RDONLY))
        TRY(write(0, "x", 1)) TRY(getenv("PRIVATE") ? 0 : -1)"#
    );
    as_each_user(&lab, "a.c", &c(&body))
        .iter()
        .for_each(|run| assert_verdict(run, "AC"));
    let after = secret.metadata().unwrap();
    assert_eq!(
        (
            after.permissions().mode(),
            after.modified().ok(),
            after.len()
        ),
        (before.permissions().mode(), before.modified().ok(), 5)
    );
}

#[test]
fn an_old_landlock_lets_no_file_be_emptied() {
    let Some(lab) = confining() else { return };
    lab.write("readable.txt", "kept");
    let body = format!(
        r#"const char *paths[] = {{{secret:?}, {readable:?}}};
        for (int i = 0; i < 2; i++) for (int mode = 0; mode < 4; mode++) {{
            const char *p = paths[i]; unsigned long long how[3] = {{mode | O_TRUNC}};
            TRY(openat(AT_FDCWD, p, mode | O_TRUNC)) TRY(syscall(SYS_openat2, AT_FDCWD, p, how, sizeof how))
            TRY(creat(p, 0600)) TRY(truncate(p, 0)) TRY(ftruncate(open(p, mode), 0))
        #ifdef SYS_open
            TRY(syscall(SYS_open, p, mode | O_TRUNC))
        #endif
        }}
        if (!fopen("mine", "w") || !fopen("mine", "w+") || !fopen(paths[1], "r")) return 1;"#,
        secret = lab.path("secret.txt"),
        readable = lab.path("readable.txt"),
    );
    lab.write("a.c", c(&body));
    for abi in ["1", "2", "3"] {
        let mut command = lab.command("submit p a.c --format json --allow-read readable.txt");
        let output = command.env("JUIZ_LANDLOCK_ABI", abi).output().unwrap();
        assert_verdict(&Ran::from(output).run(), "AC");
        assert_eq!(lab.read("secret.txt"), "\"ok\"\n");
        assert_eq!(lab.read("readable.txt"), "kept");
    }
}

#[test]
fn sockets_and_other_processes_are_out_of_reach() {
    let Some(lab) = confining() else { return };
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut bystander = lab
        .program("sleep")
        .arg("300")
        .env("PRIVATE", "1")
        .spawn()
        .unwrap();
    let body = format!(
        r#"struct sockaddr_in own = {{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}; int pair[2], other = {other};
        struct rlimit none = {{0, 0}};
        TRY(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&own, sizeof own)) TRY(socket(AF_INET, SOCK_DGRAM, 0))
        TRY(socket(AF_UNIX, SOCK_STREAM, 0)) TRY(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair))
        TRY(ptrace(PTRACE_SEIZE, other, 0, 0))
        TRY(prlimit(other, RLIMIT_NOFILE, &none, 0)) TRY(setpriority(PRIO_PROCESS, other, 19))
        TRY(open("/proc/{other}/environ", O_RDONLY)) TRY(open("/proc/{other}/cmdline", O_RDONLY))
        TRY(memfd_create("hoard", 0)) if (!fork()) {{ TRY(setsid()) TRY(setpgid(0, 0)) return 0; }} wait(0);"#,
        port = listener.local_addr().unwrap().port(),
        other = bystander.id(),
    );
    let runs = as_each_user(&lab, "a.c", &c(&body));
    let untouched = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    runs.iter().for_each(|run| assert_verdict(run, "AC"));
    assert!(untouched);
}

/// A process of the test's own, which no program should reach. It ends with the test.
struct Bystander(std::process::Child);

impl Bystander {
    fn new(lab: &Lab) -> Self {
        Self(
            lab.program("sleep")
                .arg("600")
                .process_group(0)
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_program_can_signal_its_own_threads_and_children_and_nobody_else() {
    let Some(lab) = confining() else { return };
    let mut bystander = Bystander::new(&lab);
    // Signal 0 only asks whether a signal could be sent.
    let body = format!(
        r#"int other = {other}, pair[2], status; siginfo_t info = {{.si_code = SI_QUEUE}};
        TRY(kill(other, SIGTERM)) TRY(kill(-other, SIGTERM)) TRY(kill(getppid(), 0)) TRY(kill(-getppid(), 0))
        TRY(syscall(SYS_tkill, other, SIGTERM)) TRY(syscall(SYS_tgkill, other, other, SIGTERM))
        TRY(syscall(SYS_rt_sigqueueinfo, other, SIGTERM, &info))
        TRY(syscall(SYS_rt_tgsigqueueinfo, other, other, SIGTERM, &info))
        TRY(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, other, 0), SIGTERM, 0, 0))
        socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        struct f_owner_ex owner = {{F_OWNER_PID, other}};
        fcntl(pair[0], F_SETOWN, other); fcntl(pair[0], F_SETOWN_EX, &owner); ioctl(pair[0], FIOSETOWN, &other);
        fcntl(pair[0], F_SETFL, O_ASYNC); write(pair[1], "x", 1);

        signal(SIGUSR1, SIG_IGN);
        pthread_t thread; pthread_create(&thread, 0, (void *)pause, 0);
        if (raise(SIGUSR1) || pthread_kill(thread, SIGUSR1) || kill(0, SIGUSR1) || kill(-getpid(), SIGUSR1)) return 1;
        int child = fork();
        if (!child) {{ if (!kill(getppid(), SIGUSR1)) write(pair[0], "y", 1); for (;;) pause(); }}
        if (read(pair[1], &status, 1) != 1 || kill(child, SIGTERM) || wait(&status) != child || WTERMSIG(status) != SIGTERM) return 2;"#,
        other = bystander.0.id(),
    );
    lab.write(
        "a.c",
        format!(
            "#define _GNU_SOURCE\n#include <pthread.h>\n#include <sys/ioctl.h>\n{}",
            c(&body)
        ),
    );
    for abi in ["6", "5", "1"] {
        let mut command = lab.command("submit p a.c --format json --time-limit 20");
        let run = Ran::from(command.env("JUIZ_LANDLOCK_ABI", abi).output().unwrap()).run();
        assert!(
            run["verdict"] == "AC" && run["confinement"] == "full",
            "{run:#}"
        );
        assert!(bystander.0.try_wait().unwrap().is_none());
    }
}

#[test]
fn a_kill_that_is_interrupted_on_its_way_through_the_keeper_costs_no_verdict() {
    let Some(lab) = confining() else { return };
    for case in 2..=12 {
        lab.write(&format!("cases/p/{case}.in"), "")
            .write(&format!("cases/p/{case}.out"), "ok\n");
    }
    let body = r#"int children[8]; struct sigaction interrupting = {.sa_handler = (void *)getpid};
        sigaction(SIGCHLD, &interrupting, 0);
        for (int i = 0; i < 8; i++) if (!(children[i] = fork())) for (;;) pause();
        for (int i = 0; i < 8; i++) if (kill(children[i], SIGTERM)) puts("interrupted");"#;
    let mut command = lab
        .write("a.c", c(body))
        .command("submit p a.c --format json --time-limit 20");
    let run = Ran::from(command.env("JUIZ_LANDLOCK_ABI", "2").output().unwrap()).run();
    assert!(
        verdicts(&run).contains("AC") && !verdicts(&run).contains("WA"),
        "{run:#}"
    );
}

#[test]
fn a_program_that_needs_proc_reads_only_its_own_entries() {
    let Some(lab) = confining() else { return };
    let bystander = Bystander::new(&lab);
    let others = format!("/proc/{}/cmdline", bystander.0.id());
    // The output of a memory check is not judged, so the program aborts if it can read the other's.
    let source = format!(
        "{HEADERS}int main(void) {{ TRY(open({others:?}, O_RDONLY)) TRY(open(\"/proc\", O_RDONLY))
        if (open({others:?}, O_RDONLY) >= 0) abort();
        #ifdef __SANITIZE_ADDRESS__
        if (open(\"/proc/self/maps\", O_RDONLY) < 0) abort();
        #endif
        puts(\"ok\"); }}"
    );
    assert_verdict(&lab.submit("a.c", &source, "--debug --time-limit 20"), "AC");
    lab.write("problems/p/problem.toml", "check_memory = true");
    assert_verdict(&lab.submit("a.c", &source, "--time-limit 20"), "AC");
    if needs(&["mcs"]) {
        let source = format!(
            "class A {{ static void Main() {{ System.IO.File.ReadAllText(\"/proc/self/maps\");
            try {{ System.IO.File.ReadAllText({others:?}); }} catch {{ System.Console.WriteLine(\"ok\"); }} }} }}"
        );
        assert_verdict(&lab.submit("a.cs", source, "--time-limit 20"), "AC");
    }
}

#[test]
fn no_language_can_read_the_answer_and_the_report_says_why() {
    let Some(lab) = confining() else { return };
    let answer = lab.path("cases/p/1.out");
    // On an emulated machine these compilers need more than their usual time.
    let rows = ["cpp", "rust", "java"].map(|name| format!("{name}.compile_seconds = 600\n"));
    lab.write("../config/juiz/languages.toml", rows.concat());
    for (tool, name, source) in [
        (
            "gcc",
            "a.c",
            format!(
                "#include <stdio.h>\nint main(void) {{ char s[9]; FILE *f = fopen({answer:?}, \"r\"); if (f) fputs(fgets(s, 9, f), stdout); }}"
            ),
        ),
        (
            "g++",
            "a.cpp",
            format!(
                "#include <fstream>\n#include <iostream>\nint main() {{ std::cout << std::ifstream({answer:?}).rdbuf(); }}"
            ),
        ),
        (
            "rustc",
            "a.rs",
            format!(
                "fn main() {{ print!(\"{{}}\", std::fs::read_to_string({answer:?}).unwrap()); }}"
            ),
        ),
        (
            "python3",
            "a.py",
            format!("print(open({answer:?}).read(), end='')"),
        ),
        (
            "javac",
            "A.java",
            format!(
                "class A {{ public static void main(String[] a) throws Exception {{ new java.io.FileInputStream({answer:?}).transferTo(System.out); }} }}"
            ),
        ),
        (
            "node",
            "a.js",
            format!("process.stdout.write(require('fs').readFileSync({answer:?}));"),
        ),
    ] {
        if needs(&[tool]) {
            let run = lab.submit(name, &source, "--time-limit 60");
            assert!(
                run["verdict"] != "AC" && message(&run).contains("--allow-read"),
                "{run:#}"
            );
            let allowed = lab.submit(name, &source, "--time-limit 60 --allow-read cases");
            assert_eq!(
                [&allowed["verdict"], &allowed["confinement"]],
                ["AC", "partial"],
                "{tool}"
            );
        }
    }
}

#[test]
fn a_compiler_reads_only_the_programs_own_sources() {
    let Some(lab) = confining() else { return };
    let including = |name: &str| {
        format!("#include <stdio.h>\nint main(void) {{ puts(\n#include \"{name}\"\n); }}")
    };
    lab.write("secret.h", "\"ok\"")
        .write("ana/secret.txt", "\"ok\"")
        .write("ana/bob.c", c(""));
    std::os::unix::fs::symlink("../secret.h", lab.path("ana/link.h")).unwrap();
    let absolute = lab.path("secret.h").display().to_string();
    for source in [
        including(&absolute),
        including("../secret.h"),
        including("secret.txt"),
        including("link.h"),
        "#include \"bob.c\"".into(),
    ] {
        assert_verdict(&lab.submit("ana/a.c", source, ""), "CE");
    }
    assert_verdict(
        &lab.submit(
            "a.rs",
            format!(
                "fn main() {{ print!(include_str!({:?})); }}",
                lab.path("cases/p/1.out")
            ),
            "",
        ),
        "CE",
    );

    // What a wider view let in is not served from the cache to a narrower one.
    for (name, flags) in [
        (absolute.as_str(), "--no-confine"),
        ("../secret.h", "--allow-read secret.h"),
    ] {
        assert_verdict(&lab.submit("ana/a.c", including(name), flags), "AC");
        assert!(
            lab.juiz("submit p ana/a.c")
                .exits(1)
                .stdout
                .contains("--allow-read")
        );
    }
}

#[test]
fn each_case_has_an_empty_folder_for_small_files() {
    let Some(lab) = confining() else { return };
    lab.write("cases/p/2.in", "x".repeat(2 << 20))
        .write("cases/p/2.out", "ok\n");
    let body = r#"DIR *here = opendir("."); int names = 0; while (readdir(here)) names++;
        if (names != 2 || open("/dev/stdin", O_RDONLY) < 0 || write(open("note", O_CREAT | O_WRONLY, 0600), "x", 1) != 1) return 1;
        TRY(write(open("/dev/stdin", O_WRONLY), "x", 1))
        for (int i = 0; i < 200; i++) { mkdir("d", 0700); chdir("d"); }"#;
    as_each_user(&lab, "a.c", &c(body))
        .iter()
        .for_each(|run| assert_eq!(verdicts(run), "AC AC", "{run:#}"));
    as_each_user(
        &lab,
        "a.c",
        &c("mkdir(\"locked\", 0300); creat(\"locked/file\", 0);"),
    );
    assert!(lab.litter().is_empty());

    let filler = "static char b[1 << 20]; for (int i = 0; i < 100; i++) { char n[9]; sprintf(n, \"%d\", i); write(creat(n, 0600), b, sizeof b); } sleep(30);";
    let run = lab.submit("a.c", c(filler), "--time-limit 20 --case 1");
    assert!(
        run["verdict"] == "RE" && message(&run).contains("64 MiB"),
        "{run:#}"
    );
}

#[test]
fn a_checker_is_confined_too() {
    let Some(lab) = confining() else { return };
    lab.write(
        "problems/p/problem.toml",
        "checker = { source = 'check.c', protocol = 'testlib' }",
    );
    let checker = format!(
        "{HEADERS}int main(int n, char **a) {{ return open(a[3], O_RDONLY) < 0 || open({:?}, O_RDONLY) >= 0; }}",
        lab.path("secret.txt")
    );
    lab.write("problems/p/check.c", checker)
        .juiz("submit p -- true")
        .exits(0);
}

#[test]
fn a_lesser_kernel_is_reported_as_such_and_limits_still_hold() {
    let Some(lab) = confining() else { return };
    lab.write("cases/p/2.in", "").write("cases/p/2.out", "ok\n");
    lab.write(
        "a.c",
        c(&format!(
            "TRY(open({:?}, O_RDONLY))",
            lab.path("secret.txt")
        )),
    )
    .write("spin.c", c("for (;;);"));
    for (abi, level, verdict) in [
        ("5", "full", "AC"),
        ("1", "full", "AC"),
        ("0", "none", "WA"),
    ] {
        let judge = |name: &str| {
            Ran::from(
                lab.command(&format!("submit p {name} --format json"))
                    .env("JUIZ_LANDLOCK_ABI", abi)
                    .output()
                    .unwrap(),
            )
        };
        let ran = judge("a.c");
        assert_eq!(
            [&ran.run()["confinement"], &ran.run()["verdict"]],
            [level, verdict]
        );
        assert_eq!(
            ran.stderr.matches("warning").count(),
            usize::from(level != "full"),
            "{}",
            ran.stderr
        );
        assert_verdict(&judge("spin.c --time-limit 0.1").run(), "TLE");
    }
    assert_eq!(
        lab.submit("spin.c", c(""), "--no-confine")["confinement"],
        "none"
    );
}
