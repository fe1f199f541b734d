//! Build scripts, Makefiles, and the files that a program finds in its working folder.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::DOUBLE;
use crate::common::{Lab, assert_verdict, needs};

/// A Kattis package with one case, and a right solution beside it.
fn package(files: &[(&str, &str)]) -> Lab {
    let settings = "problem_format_version: 2025-09\nname: p\nlimits:\n  time_limit: 20\n";
    let lab = Lab::with(&[("p/problem.yaml", settings), ("double.py", DOUBLE)]);
    lab.doubles("p/data/secret", "ans", &[("1", 3)]);
    lab.put(files);
    lab
}

#[test]
fn a_build_script_does_what_scripts_do_in_its_folder() {
    if !needs(&["cc", "make", "tar"]) {
        return;
    }
    let build = "#!/bin/sh
        set -e
        touch stamp
        cc -o gen gen.c
        ./gen > status
        mkdir -p lib/deep
        cp -p status lib/deep/status
        tar cf lib.tar lib && rm -r lib && tar xf lib.tar
        ln -s lib/deep data
        make --silent
        install -m 755 tool installed
        ./installed
        printf '#!/bin/sh\\ncd \"$(dirname \"$0\")\"\\ntest -f \"$1\" && ./tool && exit $(cat data/status)' > real
        chmod +x real
        test -x real
        ln -s \"$PWD/real\" run\n";
    let lab = package(&[
        ("p/output_validator/build", build),
        (
            "p/output_validator/gen.c",
            "#include <stdio.h>\nint main(void) { puts(\"42\"); }",
        ),
        ("p/output_validator/tool.c", "int main(void) { return 0; }"),
        ("p/output_validator/Makefile", "tool: tool.c\n"),
    ]);
    // The second run takes what was built from the cache.
    for _ in 0..2 {
        assert_eq!(lab.cases("submit p double.py", 0), "secret/1:AC");
    }
}

#[test]
fn scripts_run_however_they_were_saved() {
    let lab = package(&[
        ("p/output_validator/build", "\u{feff}./helper > run\r\n"),
        ("p/output_validator/helper", "#!/bin/sh\r\necho exit 42\r\n"),
    ]);
    lab.pack("p.zip", "p");
    assert_eq!(lab.cases("submit p.zip double.py", 0), "secret/1:AC");
}

#[test]
fn a_run_script_may_name_the_folder_that_it_was_built_in() {
    let lab = package(&[
        ("p/output_validator/build", "echo \"exec sh $PWD/v\" > run"),
        ("p/output_validator/v", "exit 42"),
    ]);
    assert_eq!(lab.cases("submit p double.py", 0), "secret/1:AC");
}

#[test]
fn a_build_script_changes_nothing_outside_its_folder() {
    let lab = package(&[("outside/file", "mine")]);
    let file = lab.path("outside/file");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    let state = || {
        [&file, &lab.path("outside")].map(|path| {
            let status = path.metadata().unwrap();
            (status.mode(), status.modified().unwrap(), status.nlink())
        })
    };
    let before = state();
    let build = format!(
        "ln -s {0}/file soft; ln -s {0} folder; ln {0}/file hard
        for path in {0} {0}/file soft hard folder folder/file; do
            chmod 777 $path; touch -d 2001-01-01 $path; echo more >> $path
        done
        touch folder/new
        echo exit 42 > run",
        lab.path("outside").display()
    );
    lab.write("p/output_validator/build", build);
    let runs = lab.runs("submit p double.py", 0);
    if runs[0]["confinement"] == "full" {
        assert_eq!(state(), before);
        assert_eq!(lab.read("outside/file"), "mine");
    }
}

#[test]
fn a_link_that_a_build_leaves_never_leads_outside() {
    let lab = package(&[("outside/run", "exit 43")]);
    let outside = lab.path("outside").display().to_string();
    let build = format!(
        "ln -s {outside}/run file; ln -s {outside} folder; ln -s . loop; ln -s .. up
        echo 'test -e file || test -e folder/run || exit 42' > run"
    );
    lab.write("p/output_validator/build", build);
    assert_eq!(lab.cases("submit p double.py", 0), "secret/1:AC");
    for build in [
        format!("ln -s {outside}/run run"),
        format!("here=$PWD; cd ..; mv $here moved; ln -s {outside} $here"),
    ] {
        lab.write("p/output_validator/build", build);
        lab.refuses("submit p double.py", "left no file called run");
    }
    let doubling = "mkdir 0; for n in $(seq 20); do
        mkdir $n; ln -s ../$((n - 1)) $n/a; ln -s ../$((n - 1)) $n/b; done";
    lab.write("p/output_validator/build", doubling);
    lab.refuses("submit p double.py", "links that the build left");
}

#[test]
fn a_makefile_may_run_what_it_has_built() {
    if !needs(&["make"]) {
        return;
    }
    let lab = package(&[
        (
            "s/Makefile",
            "main: main.c n.h\n\t$(CC) -o $@ main.c\nn.h: gen\n\t./gen > $@\n",
        ),
        (
            "s/gen.c",
            "#include <stdio.h>\nint main(void) { puts(\"#define N 6\"); }",
        ),
        (
            "s/main.c",
            "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\\n\", N); }",
        ),
    ]);
    assert_eq!(lab.cases("submit p s", 0), "secret/1:AC");
    lab.write("s/main.c", "int main(void) { return oops; }");
    assert_verdict(&lab.runs("submit p s", 1)[0], "CE");

    // This rule runs the solution itself, which fails without an input.
    let needs_input = r#"#include <stdio.h>
        int main(void) { int n; if (scanf("%d", &n) != 1) return 1; printf("%d\n", 2 * n); }"#;
    lab.put(&[
        ("t/Makefile", "all: main\n\t./main\n"),
        ("t/main.c", needs_input),
    ]);
    assert_eq!(lab.cases("submit p t", 0), "secret/1:AC");
}

#[test]
fn a_program_finds_its_own_files_in_its_working_folder() {
    let reads_factor = r#"#include <stdio.h>
        int main(void) {
            int n, factor;
            if (fscanf(fopen("data/factor.txt", "r"), "%d", &factor) + scanf("%d", &n) < 2) return 1;
            printf("%d\n", factor * n);
        }"#;
    let lab = package(&[
        (
            "p/input_validators/v/__main__.py",
            "raise SystemExit(42 if input() in open('words.txt').read() else 43)",
        ),
        ("p/input_validators/v/words.txt", "3"),
        (
            "p/output_validator/main.c",
            "#include <stdlib.h>\nint main(void) { return system(\"./helper\") ? 43 : 42; }",
        ),
        ("p/output_validator/helper", "#!/bin/sh\r\ngrep -qx 6\r\n"),
        ("p/output_validator/input/unused", ""),
        ("p/submissions/accepted/s/main.c", reads_factor),
        ("p/submissions/accepted/s/data/factor.txt", "2"),
        ("class/ana/lab/main.c", reads_factor),
        ("class/ana/lab/data/factor.txt", "2"),
    ]);
    lab.exits("verify p", 0);
    assert_eq!(lab.cases("submit p class/ana", 0), "secret/1:AC");
    assert_eq!(lab.cases("grade p class", 0), "secret/1:AC");
}

#[test]
fn a_solution_may_have_scripts_too() {
    let folder = "p/submissions/accepted/s";
    let lab = package(&[]);
    lab.write(&format!("{folder}/build"), "echo 2 > factor");
    let run = "test -e peek || { read n; echo $((n * $(cat factor))); }";
    lab.write(&format!("{folder}/run"), run);
    lab.link("../../../data/secret/1.ans", &format!("{folder}/peek"));
    assert_eq!(lab.cases("verify p", 0), "secret/1:AC");
    assert_eq!(lab.cases(&format!("submit p {folder}"), 0), "secret/1:AC");
}

#[test]
fn no_case_is_among_a_solutions_own_files() {
    let only_its_own = "import os
assert [name for _, _, names in os.walk('.') for name in names] == ['own.txt']
print(6)";
    let lab = package(&[
        ("s/main.py", only_its_own),
        ("s/own.txt", ""),
        ("s/inner/problem.toml", "time_limit = 20"),
        ("s/inner/notes.txt", "6"),
        ("p/submissions/accepted/s/main.py", only_its_own),
        ("p/submissions/accepted/s/own.txt", ""),
    ]);
    lab.doubles("s/inner", "out", &[("1", 3)]);
    lab.pack("s/inner.zip", "s/inner");
    assert_eq!(lab.cases("submit s/inner s", 0), "1:AC");
    lab.link(
        "../../../data/secret/1.ans",
        "p/submissions/accepted/s/peek",
    );
    lab.exits("verify p", 0);
}
