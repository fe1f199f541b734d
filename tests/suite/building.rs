//! Compiler flags, what the cache depends on, and failures that are the machine's.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::common::*;

const PRINTS_N: &str =
    "#include <stdio.h>\n#include <lib/n>\nint main(void) { printf(\"%d\\n\", N); }";

/// A file that has only just been written is not trusted by the cache, so this lets it age.
fn write_and_wait(lab: &Lab, name: &str, text: &str) {
    lab.write(name, text);
    std::thread::sleep(Duration::from_millis(50));
}

#[test]
fn an_include_folder_is_readable_and_an_edit_there_is_noticed() {
    for (flags, variable, row) in [
        ("--flags '-I ../outside'", "UNUSED", ""),
        ("--flags=-isystem../outside", "UNUSED", ""),
        ("", "CPATH", ""),
        ("", "C_INCLUDE_PATH", ""),
        ("", "UNUSED", "[c]\nflags = ['-I../outside']"),
    ] {
        let lab = Lab::with_cases(&[("", "1\n")]);
        lab.write("a.c", PRINTS_N)
            .write("../config/juiz/languages.toml", row);
        let submit = || {
            let mut command = lab.command(&format!("submit p a.c --format json {flags}"));
            Ran::from(command.env(variable, "../outside").output().unwrap()).run()
        };
        write_and_wait(&lab, "../outside/lib/n", "#define N 1");
        assert_verdict(&submit(), "AC");
        assert_verdict(&submit(), "AC");
        write_and_wait(&lab, "../outside/lib/n", "#define N 2");
        assert_verdict(&submit(), "WA");
    }
}

#[test]
fn a_file_that_only_the_compiler_knows_of_is_followed_by_the_cache() {
    let lab = Lab::with_cases(&[("", "1\n")]);
    let path = lab.path("far/n.txt");
    let by_macro = format!(
        "#include <stdio.h>\n#define FILE_NAME {path:?}\nint main(void) {{ printf(\"%d\\n\",\n#include FILE_NAME\n); }}"
    );
    let by_concat = format!("fn main() {{ print!(include_str!(concat!({path:?}))); }}");
    let by_relative_path = "fn main() { print!(include_str!(\"../far/n.txt\")); }".to_owned();
    for (tool, name, source) in [
        ("gcc", "s/a.c", by_macro),
        ("rustc", "s/a.rs", by_concat),
        ("rustc", "s/b.rs", by_relative_path),
    ] {
        if needs(&[tool]) {
            for (number, verdict) in [("1\n", "AC"), ("2\n", "WA")] {
                write_and_wait(&lab, "far/n.txt", number);
                assert_verdict(&lab.submit(name, &source, "--allow-read far"), verdict);
            }
        }
    }
}

#[test]
fn flags_reach_the_solution_and_the_rerun_line() {
    let lab = Lab::with_cases(&[("", "1\n")]);
    lab.write(
        "a.c",
        "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", N); }",
    );
    lab.juiz("submit p a.c --flags -DN=1").exits(0);
    lab.juiz("submit p a.c --flags '-O0 -DN=2'")
        .exits(1)
        .says("--flags '-O0 -DN=2'");
    assert_eq!(lab.juiz("run a.c --flags -DN=3").stdout, "3\n");
    lab.juiz("submit p a.c --flags --no-such-flag")
        .exits(2)
        .says("--no-such-flag");
    lab.juiz("submit p a.c --flags '-DN=\"'")
        .exits(2)
        .says("quote");
}

#[test]
fn an_include_folder_that_holds_the_answers_lowers_the_confinement() {
    let lab = Lab::with_cases(&[("", "")]);
    let run = lab.submit("a.c", "int main(void) { return 0; }", "--flags -I.");
    assert_ne!(run["confinement"], "full");
}

fn class_of_two() -> Lab {
    let lab = Lab::with_cases(&[("", "")]);
    lab.write(
        "class/ana.c",
        format!(
            "// {}\nint main(void) {{ return 0; }}",
            lab.root().display()
        ),
    );
    lab.write("class/bia.c", "#error No space left on device");
    lab
}

fn run_verdicts(ran: &Ran) -> Vec<Value> {
    let report = ran.json();
    report["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| run["verdict"].clone())
        .collect()
}

#[test]
fn a_full_disk_is_not_a_compile_error() {
    let lab = class_of_two();
    let command = format!("ulimit -f 8; exec '{JUIZ}' grade p class --format json");
    let cramped = Ran::from(lab.program("sh").args(["-c", &command]).output().unwrap());
    assert_eq!(
        run_verdicts(&cramped.exits(2).says("ulimit -f")),
        ["JE", "JE"]
    );
    // With room, a source that only talks of a full disk is still at fault.
    assert_eq!(
        run_verdicts(&lab.juiz("grade p class --format json").exits(0)),
        ["AC", "CE"]
    );
}

#[test]
fn a_compiler_that_cannot_start_is_not_a_compile_error() {
    let lab = class_of_two();
    lab.write(
        "tools/bin/gcc",
        "#!/bin/sh\n[ $1 = --version ] && exec echo 1\necho 'cannot execute cc1' >&2; exit 1",
    );
    std::fs::set_permissions(lab.path("tools/bin/gcc"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", lab.path("tools/bin").display());
    let with_it =
        |arguments| Ran::from(lab.command(arguments).env("PATH", &path).output().unwrap());
    assert_eq!(
        run_verdicts(&with_it("grade p class --format json").exits(2)),
        ["JE", "JE"]
    );
    with_it("submit p class/ana.c")
        .exits(2)
        .says("trivial program")
        .says("cannot execute cc1");
}

#[test]
fn a_runtime_that_cannot_start_is_not_a_run_time_error() {
    let lab = Lab::with_cases(&[("", "")]);
    assert_verdict(&lab.submit("a.sh", "exit 3", ""), "RE");
    lab.write(
        "../config/juiz/languages.toml",
        "[shell]\nrun = ['{tool}', '--no-such-option', '{dir}/{main}']",
    );
    lab.write("a.sh", "true")
        .juiz("submit p a.sh")
        .exits(2)
        .says("--no-such-option");
}

#[test]
fn a_program_that_kills_itself_is_still_at_fault() {
    assert_verdict(
        &Lab::with_cases(&[("", "")]).submit("a.sh", "kill -9 $$", ""),
        "RE",
    );
}

#[test]
fn shards_that_were_judged_on_other_terms_are_not_merged() {
    let settings = "checker = { source = 'check.sh', protocol = 'oj' }\n";
    for (file, changed) in [
        ("q/check.sh", "exit 1".to_owned()),
        ("q/problem.toml", format!("{settings}time_limit = 9")),
        ("q/problem.toml", format!("{settings}memory_limit = 99")),
        ("q/problem.toml", settings.replace("oj", "testlib")),
        ("helper.h", "#define N 2".to_owned()),
    ] {
        let lab = Lab::new();
        for name in ["1.in", "1.out", "2.in", "2.out"] {
            lab.write(&format!("q/{name}"), "");
        }
        lab.write("q/problem.toml", settings)
            .write("q/check.sh", "exit 0");
        lab.write("a.c", "#include \"helper.h\"\nint main(void) { return 0; }")
            .write("helper.h", "");
        let shard = |index| {
            lab.juiz(&format!(
                "submit q a.c --shard {index}/2 --output {index}.json"
            ))
        };
        shard(1);
        shard(2);
        lab.juiz("merge 1.json 2.json").exits(0);
        lab.write(file, changed);
        shard(2);
        lab.juiz("merge 1.json 2.json").exits(2).says("other work");
    }
}

#[test]
fn a_derived_time_limit_follows_the_content_of_the_cases() {
    let lab = Lab::new();
    let burns = "#include <stdio.h>\n#include <time.h>\nint main(void) { int tenths; scanf(\"%d\", &tenths); while (clock() < tenths * CLOCKS_PER_SEC / 10); }";
    lab.write("k/problem.yaml", "name: k")
        .write("k/submissions/accepted/a.c", burns)
        .write("k/data/secret/1.ans", "");
    // The legacy format gives five times the slowest time, rounded up to a second.
    for (tenths, limit) in [("0\n", 1000.0), ("3\n", 2000.0)] {
        lab.write("k/data/secret/1.in", tenths);
        assert_eq!(
            lab.juiz("verify k --format json").run()["setup"]["time_limit_ms"],
            limit
        );
    }
}
