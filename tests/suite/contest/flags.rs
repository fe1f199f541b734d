//! `--checker`, a large tolerance, typed answers, and what `--watch` follows.

use std::fs::File;
use std::io::Write;
use std::process::Child;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::common::*;

const PRINTS_4: &str = "#include <stdio.h>\nint main() { puts(\"4\"); }";

/// Accepts an output that has the answer's parity. 1 is testlib's status for `WA`.
const PARITY: &str = r#"#include "testlib.h"
int main(int count, char **files) {
    if (number_in(files[2]) % 2 == number_in(files[3]) % 2) return 0;
    fputs("wrong parity", stderr);
    return 1;
}"#;
const TESTLIB: &str = r#"#include <stdio.h>
static int number_in(char *path) { int n = 0; fscanf(fopen(path, "r"), "%d", &n); return n; }"#;

fn lab_with_checker() -> Lab {
    let lab = Lab::with_cases(&[("", "2\n"), ("", "3\n")]);
    lab.write("my tools/check.c", PARITY)
        .write("my tools/testlib.h", TESTLIB)
        .write("a.c", PRINTS_4);
    lab
}

#[test]
fn a_checker_replaces_the_comparison_or_the_problems_checker() {
    let lab = lab_with_checker();
    let flag = "--checker 'my tools/check.c'";
    assert_eq!(verdicts(&lab.submit("a.c", PRINTS_4, flag)), "AC WA");
    lab.write(
        "problems/p/problem.toml",
        "checker = { source = 'broken.c', protocol = 'kattis' }",
    )
    .write("problems/p/broken.c", "not C");
    lab.juiz(&format!("submit p a.c {flag}"))
        .exits(1)
        .says("wrong parity")
        .says(&format!("{flag} --case"));
    lab.juiz("submit p a.c --checker none.c")
        .exits(2)
        .says("none.c");
    lab.juiz(&format!("submit p a.c {flag} --compare exact"))
        .exits(2);
    lab.juiz(&format!("submit velha-game a.c {flag}"))
        .exits(2)
        .says("no output for a checker");
}

#[test]
fn shards_differ_by_their_checker_and_by_debug() {
    let lab = lab_with_checker();
    let work = |more: &str| {
        let flags = "--checker 'my tools/check.c' --shard 1/2 --format json";
        lab.juiz(&format!("submit p a.c {flags} {more}")).json()["shard"]["work"].take()
    };
    let first = work("");
    assert_eq!(first, work(""));
    assert_ne!(first, work("--debug"));
    lab.write("my tools/testlib.h", format!("{TESTLIB}\nint more;"));
    assert_ne!(first, work(""));
}

#[test]
fn a_tolerance_above_1_gets_a_warning() {
    let lab = Lab::with_cases(&[("", "4\n")]);
    lab.write("a.c", PRINTS_4);
    lab.juiz("submit p a.c --float-tolerance 6")
        .exits(0)
        .says("write 1e-6");
    lab.write("problems/p/problem.toml", "float_tolerance = 4");
    lab.juiz("submit p a.c").exits(0).says("write 1e-4");
    assert_eq!(lab.juiz("submit p a.c --float-tolerance 1").stderr, "");
}

/// Runs juiz with `keys` typed ahead on its terminal.
fn typing(lab: &Lab, arguments: &str, keys: &str) -> Ran {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).unwrap();
    unlockpt(&keyboard).unwrap();
    let name = ptsname(&keyboard, Vec::new()).unwrap();
    let flags = rustix::fs::OFlags::RDONLY | rustix::fs::OFlags::NOCTTY;
    let terminal = rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap();
    let mut keyboard = File::from(keyboard);
    keyboard.write_all(keys.as_bytes()).unwrap();
    let output = lab.command(arguments).stdin(terminal).output();
    output.unwrap().into()
}

#[test]
fn an_answer_is_typed_after_the_input() {
    let lab = Lab::with_cases(&[("", "4\n")]);
    typing(&lab, "add p", "1 2\n\x043\n\x04")
        .exits(0)
        .says("Type the answer");
    assert_eq!(lab.read("cases/p/custom/1.in"), "1 2\n");
    assert_eq!(lab.read("cases/p/custom/1.out"), "3\n");
    typing(&lab, "add p", "5\n\x04\x04")
        .exits(2)
        .says("no answer was typed");

    lab.write("input", "7\n");
    lab.juiz_with("add p input --answer -", "8\r\n").exits(0);
    assert_eq!(lab.read("cases/p/custom/2.out"), "8\n");
    lab.juiz_with("add p --answer -", "1\n").exits(2);
    lab.juiz_with("add p", "1\n").exits(2).says("--answer");
}

struct Watching<'a> {
    lab: &'a Lab,
    juiz: Child,
}

impl<'a> Watching<'a> {
    fn start(lab: &'a Lab, arguments: &str) -> Self {
        let mut command = lab.command(&format!("submit p {arguments} --watch"));
        let log = File::create(lab.path("log")).unwrap();
        command.stderr(log.try_clone().unwrap()).stdout(log);
        let juiz = command.spawn().unwrap();
        eventually("the first report", || lab.read("log").contains("Watching"));
        assert!(!lab.read("log").contains("passed 1/1"));
        Self { lab, juiz }
    }

    fn passes_after_saving(self, name: &str, text: &str) {
        self.lab.write(name, text);
        eventually(name, || self.lab.read("log").contains("passed 1/1"));
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let _ = self.juiz.kill();
        let _ = self.juiz.wait();
    }
}

#[test]
fn watch_follows_headers_whether_the_build_was_cached_or_failed() {
    for (include, flags) in [
        ("\"../lib/x.h\"", "--allow-read lib"),
        ("<x.h>", "--flags '-I lib'"),
    ] {
        for header in ["#define N \"5\"", "#include \"missing.h\"", "not C"] {
            let lab = Lab::with_cases(&[("", "4\n")]);
            let source =
                format!("#include <stdio.h>\n#include {include}\nint main() {{ puts(N); }}");
            lab.write("lib/x.h", header).write("s/a.c", source);
            let arguments = format!("s/a.c {flags}");
            lab.juiz(&format!("submit p {arguments}")).exits(1);
            Watching::start(&lab, &arguments).passes_after_saving("lib/x.h", "#define N \"4\"");
        }
    }
}

#[test]
fn watch_follows_modules_and_the_checker() {
    let lab = Lab::with_cases(&[("", "3\n")]);
    lab.write("tools/check.c", PARITY)
        .write("tools/testlib.h", TESTLIB)
        .write("a.c", PRINTS_4);
    Watching::start(&lab, "a.c --checker tools/check.c")
        .passes_after_saving("tools/check.c", "int main() {}");
    if needs(&["python3"]) {
        lab.write("s/a.py", "from lib import x\nprint(x.N)")
            .write("s/lib/x.py", "N = 5");
        Watching::start(&lab, "s/a.py").passes_after_saving("s/lib/x.py", "N = 3");
    }
}
