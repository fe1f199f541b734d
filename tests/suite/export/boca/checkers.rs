//! Checkers and comparisons in BOCA's protocol.

use super::{exported, problem};
use crate::common::{Lab, needs};

/// Asserts the verdict of each output.
#[track_caller]
fn assert_outputs(lab: &Lab, outputs: &[(&str, &str)]) {
    let autojudge = exported(lab);
    for (output, verdict) in outputs {
        autojudge.assert_everywhere("a.py", &format!("print('{output}')"), verdict);
    }
}

fn with_checker(source: &str, protocol: &str, more: &str) -> Lab {
    problem(&format!(
        "checker = {{ source = '{source}', protocol = '{protocol}' }}\n{more}"
    ))
}

fn has_toolchains() -> bool {
    needs(&["gcc", "g++", "python3"])
}

#[test]
fn a_comparison_keeps_its_options() {
    if !has_toolchains() {
        return;
    }
    let lab = problem("ignore_case = true\nignore_accents = true\nfloat_tolerance = 0.1");
    lab.write("p/secret/1.out", "Média 7.5\n");
    assert_outputs(&lab, &[("MEDIA  7.6", "AC"), ("Média 9", "WA")]);
}

#[test]
fn a_testlib_checker_brings_its_headers() {
    if !has_toolchains() {
        return;
    }
    let lab = with_checker("check/main.cpp", "testlib", "");
    lab.write(
        "p/check/lib/it's.h",
        "// ação\r\nconst char QUOTE = '\\'';\r\n",
    )
    .write(
        "p/check/main.cpp",
        r#"#include <cstdio>
            #include "lib/it's.h"
            int main(int, char **files) {
                int status;
                return fscanf(fopen(files[2], "r"), "%d", &status) == 1 && QUOTE == 39 ? status : 3;
            }"#,
    );
    assert_outputs(&lab, &[("0", "AC"), ("1", "WA"), ("8", "PE"), ("3", "JE")]);
}

#[test]
fn partial_points_pass_only_when_they_are_all_that_the_case_is_worth() {
    if !has_toolchains() {
        return;
    }
    let lab = with_checker("check.py", "testlib", "[points]\nsecret = 30\ntall = 70");
    lab.write("p/tall/1.in", "1 2\n")
        .write("p/tall/1.out", "3\n")
        .write(
            "p/check.py",
            "import sys\nsaid = open(sys.argv[2]).read()\nassert said.strip()\nprint(said)\nsys.exit(7)",
        );
    let outputs = [
        ("points 70", "AC"),
        ("points 30", "WA"),
        ("partially correct (100) well", "AC"),
        ("partially correct (99) nearly", "WA"),
        ("points many", "JE"),
        ("", "JE"),
    ];
    assert_outputs(&lab, &outputs);
}

#[test]
fn a_kattis_checker_reads_stdin_among_its_own_files() {
    if !has_toolchains() {
        return;
    }
    let lab = with_checker("check", "kattis", "");
    lab.write("p/check/words.txt", "three\n")
        .write(
            "p/check/helper.py",
            "def good(): return open('words.txt').read()",
        )
        .write(
            "p/check/main.py",
            "import sys, helper\n\
             open(sys.argv[3] + 'judgemessage.txt', 'w').write('seen')\n\
             sys.exit(42 if sys.stdin.read() == helper.good() else 43)",
        );
    assert_outputs(&lab, &[("three", "AC"), ("3", "WA")]);
}

#[test]
fn a_checker_may_be_built_by_its_own_script() {
    if !has_toolchains() {
        return;
    }
    let lab = with_checker("check", "boca", "");
    lab.write("p/check/build", "echo 'exit $(cat \"$1\")' > run");
    assert_outputs(&lab, &[("4", "AC"), ("5", "PE"), ("6", "WA")]);
}

#[test]
fn an_oj_checker_rejects_by_an_assertion_and_fails_by_any_other_exception() {
    if !has_toolchains() {
        return;
    }
    let lab = with_checker("check.py", "oj", "");
    let checker =
        "import sys\nassert int(open(sys.argv[2]).read()) > int(open(sys.argv[3]).read())";
    lab.write("p/check.py", checker);
    assert_outputs(&lab, &[("4", "AC"), ("3", "WA"), ("x", "JE")]);
}

#[test]
fn a_kattis_problem_keeps_the_comparison_of_each_group() {
    if !has_toolchains() {
        return;
    }
    let lab = Lab::new();
    lab.write("p/problem.yaml", "name: P\nlimits:\n  time_limit: 2\n")
        .write("p/data/sample/1.in", "1\n")
        .write("p/data/sample/1.ans", "3\n")
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "3.2\n")
        .write(
            "p/data/secret/testdata.yaml",
            "output_validator_flags: float_tolerance 0.5\n",
        );
    assert_outputs(&lab, &[("3", "AC"), ("3.2", "WA")]);
}

#[test]
fn a_cms_checker_accepts_with_a_whole_share() {
    if !has_toolchains() {
        return;
    }
    let lab = Lab::new();
    let task = "name: p\ntitle: P\ntime_limit: 2\nmemory_limit: 256\nn_input: 1\ninfile: ''\noutfile: ''\n";
    lab.write("p/task.yaml", task)
        .write("p/input/input0.txt", "1\n")
        .write("p/output/output0.txt", "3\n")
        .write("p/check/checker", "#!/bin/sh\ncat \"$3\"\n");
    assert_outputs(&lab, &[("1.0", "AC"), ("0.5", "WA"), ("2", "JE")]);
}

#[test]
fn a_dmoj_checker_gets_the_arguments_that_the_problem_states() {
    if !has_toolchains() {
        return;
    }
    let lab = Lab::new();
    let settings = "checker:\n  name: bridged\n  args: {files: check.py, lang: PY3, type: testlib}\n\
                    test_cases:\n- {in: 1.in, out: 1.out, points: 5}\n";
    let checker =
        "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)";
    lab.write("p/init.yml", settings)
        .write("p/1.in", "1\n")
        .write("p/1.out", "3\n")
        .write("p/check.py", checker);
    assert_outputs(&lab, &[("5", "AC"), ("4", "WA")]);
}
