//! Comparisons, checkers and interactors, each behind the format's protocol.

use super::{DOUBLE, doubling, export, export_to, judged, right_except, verifyproblem};
use crate::common::{Lab, message, needs};

const CASES: [(&str, u32); 2] = [("sample/1", 1), ("secret/1", 2)];

/// Asserts the verdicts that solutions get for what they print for the secret case, both from the
/// problem and from its export.
#[track_caller]
fn assert_verdicts(lab: &Lab, expected: &[(&str, &str)]) {
    for (printed, verdict) in expected {
        let solution = right_except(&format!("{{2: {printed:?}}}"));
        for problem in ["./p", "out.zip"] {
            assert_eq!(
                judged(lab, problem, &solution).0,
                *verdict,
                "{problem}: {printed:?}"
            );
        }
    }
}

#[test]
fn each_comparison_rules_as_it_did() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let comparisons = [
        (
            "compare = 'exact'",
            false,
            [("Pé 4.0", "AC"), ("Pé 4.0 ", "PE"), ("Pé 5", "WA")],
        ),
        (
            "compare = 'tokens'",
            false,
            [("Pé\n4.0", "AC"), ("Pé 4", "WA"), ("Pe 4.0", "WA")],
        ),
        (
            "float_tolerance = 0.01",
            false,
            [("Pé 4.03", "AC"), ("Pé 4.05", "WA"), ("4", "WA")],
        ),
        (
            "compare = 'lines'",
            true,
            [("Pé 4.0 \n", "AC"), ("Pé  4.0", "PE"), ("Pé 5", "WA")],
        ),
        (
            "compare = 'numbers'",
            true,
            [("pe is 4", "AC"), ("is 4", "WA"), ("Pé 5", "WA")],
        ),
        (
            "ignore_case = true",
            true,
            [("PÉ 4.0", "AC"), ("pé 4.0", "AC"), ("Pa 4.0", "WA")],
        ),
        (
            "ignore_accents = true",
            true,
            [("Pe 4.0", "AC"), ("Pê 4.0", "AC"), ("Pa 4.0", "WA")],
        ),
    ];
    for (settings, needs_a_program, expected) in comparisons {
        let lab = doubling(settings, &CASES);
        lab.write("p/secret/1.out", "Pé 4.0\n");
        export(&lab, "./p");
        assert_eq!(
            lab.path("out/output_validators").exists(),
            needs_a_program,
            "{settings}"
        );
        assert_verdicts(&lab, &expected);
    }
}

/// A checker that accepts the answer with either sign, finds `~` badly presented, and fails on `!`.
/// `files` are the positions of the output and the answer among its arguments.
fn checker(files: [&str; 2], [accepted, wrong, presentation]: [u8; 3]) -> String {
    let [output, answer] = files.map(|position| match position {
        "stdin" => "sys.stdin.buffer.read()".to_owned(),
        position => format!("open(sys.argv[{position}], 'rb').read()"),
    });
    format!(
        "import sys
output, answer = {output}.strip(), {answer}.strip()
if output == b'!': raise KeyError()
if output == b'~': sys.exit({presentation})
if output in (answer, b'-' + answer): sys.exit({accepted})
print('not twice the number', file=sys.stderr)
sys.exit({wrong})
"
    )
}

#[test]
fn a_checker_in_each_protocol_rules_as_it_did() {
    if !needs(&["python3"]) {
        return;
    }
    let protocols = [
        ("testlib", checker(["2", "3"], [0, 1, 2]), "PE"),
        ("kattis", checker(["stdin", "2"], [42, 43, 43]), "WA"),
        ("boca", checker(["1", "2"], [4, 6, 5]), "PE"),
        ("oj", checker(["2", "3"], [0, 9, 9]), "WA"),
    ];
    for (protocol, source, of_tilde) in protocols {
        let settings = format!("checker = {{ source = \"it's $x.py\", protocol = '{protocol}' }}");
        let lab = doubling(&settings, &CASES);
        lab.write("p/it's $x.py", source);
        export(&lab, "./p");
        assert_verdicts(
            &lab,
            &[("-4", "AC"), ("~", of_tilde), ("!", "JE"), ("5", "WA")],
        );
        let run = lab
            .write("b.py", "print(0)")
            .juiz("submit out.zip b.py --format json")
            .run();
        assert!(message(&run).contains("not twice the number"), "{run:#}");
    }
}

#[test]
fn a_checker_takes_its_headers_along_and_full_points_are_accepted() {
    if !needs(&["g++", "python3"]) {
        return;
    }
    let source = r#"#include "../lib/twice.h"
#include <cstdio>
int main(int, char **argv) {
    int n = 0, printed = 0;
    if (fscanf(fopen(argv[1], "r"), "%d", &n) != 1) return 3;
    if (fscanf(fopen(argv[2], "r"), "%d", &printed) != 1) return 2;
    if (printed == twice(n)) return 0;
    if (printed < 0 || printed > 40) return 1;
    fprintf(stderr, "points %d\n", printed);
    return 7;
}
"#;
    let settings =
        "checker = { source = 'tools/check.cpp', protocol = 'testlib' }\n[points]\nsecret = 40";
    let lab = doubling(settings, &CASES);
    lab.write("p/tools/check.cpp", source).write(
        "p/lib/twice.h",
        "inline int twice(int n) { return 2 * n; }\n",
    );
    for target in ["bapctools", "kattis"] {
        export_to(&lab, "./p", target).says("gives part of a case's points, the export does not");
        assert_verdicts(
            &lab,
            &[("4", "AC"), ("40", "AC"), ("39", "WA"), ("x", "PE")],
        );
    }
    verifyproblem(&lab, &["--fixed_timelim", "10"]);
}

#[test]
fn the_flags_that_bapctools_adds_do_not_reach_the_checker() {
    let lab = doubling(
        "checker = { source = 'check', protocol = 'testlib' }",
        &CASES,
    );
    lab.write("p/check/run", "#!/bin/sh\n[ $# = 3 ] || exit 3\n");
    export_to(&lab, "./p", "bapctools");
    let archive = std::fs::File::open(lab.path("out.zip")).unwrap();
    zip::ZipArchive::new(archive)
        .unwrap()
        .extract(lab.path("out"))
        .unwrap();
    let stated = "--strict case_sensitive space_change_sensitive";
    for added in ["", "case_sensitive space_change_sensitive"] {
        let call =
            format!("cd out/output_validator && ./build && ./run run run . {added} {stated}");
        let status = lab.program("sh").args(["-c", &call]).status().unwrap();
        assert_eq!(status.code(), Some(42), "{added}");
    }
}

#[test]
fn a_checker_that_is_a_folder_keeps_its_scripts_and_its_data() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = doubling("checker = { source = 'check', protocol = 'oj' }", &CASES);
    lab.write("p/check/build", "#!/bin/sh\ncp lists/allowed made\n")
        .write("p/check/lists/allowed", "2\nfour\n")
        .write("p/check/run", "#!/bin/sh\ngrep -qxf made \"$2\"\n");
    export(&lab, "./p");
    assert_verdicts(&lab, &[("four", "AC"), ("4", "WA")]);
}

#[test]
fn a_testlib_interactor_is_followed_by_its_checker() {
    if !needs(&["python3", "tar", "gzip"]) {
        return;
    }
    let interactor = "import sys
print(open(sys.argv[1]).read().strip(), flush=True)
reply = sys.stdin.buffer.readline()
if reply.strip() == b'rude': sys.exit(1)
open(sys.argv[2], 'wb').write(reply)
";
    let settings = "interactor = { source = 'talk.py', protocol = 'testlib' }
checker = { source = 'check.py', protocol = 'testlib' }
[points]
secret = 100";
    let lab = doubling(settings, &CASES);
    lab.write("p/talk.py", interactor)
        .write("p/check.py", checker(["2", "3"], [0, 1, 2]))
        .write(
            "p/solutions/wrong_answer/rude.py",
            "input()\nprint('rude')\n",
        );
    export(&lab, "./p");
    assert_verdicts(
        &lab,
        &[("-4", "AC"), ("5", "WA"), ("rude", "WA"), ("~", "PE")],
    );
    if let Some(ran) = verifyproblem(&lab, &["--fixed_timelim", "10"]) {
        ran.says("rude.py (Python 3 (w/PyPy3)) OK: WA");
    }
}

#[test]
fn an_interactor_runs_without_the_files_beside_it_as_on_domjudge() {
    if !needs(&["python3", "tar", "gzip"]) {
        return;
    }
    let interactor = "import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
sys.exit(42 if input() == str(2 * n) else 43)
";
    let lab = doubling(
        "interactor = { source = 'talk.py', protocol = 'kattis' }",
        &CASES,
    );
    lab.write("p/talk.py", interactor);
    std::fs::remove_file(lab.path("p/secret/1.out")).unwrap();
    export(&lab, "./p");
    assert_eq!(judged(&lab, "out.zip", DOUBLE).0, "AC");

    let folder = lab.path("out/output_validators/validator");
    assert!(
        lab.program(folder.join("build"))
            .status()
            .unwrap()
            .success()
    );
    std::fs::rename(folder.join("run"), lab.path("runjury")).unwrap();
    std::fs::remove_dir_all(folder).unwrap();
    std::fs::create_dir(lab.path("feedback")).unwrap();
    for (reply, status) in [("4\n", 42), ("5\n", 43)] {
        let stdin = std::fs::File::open(lab.write("reply", reply).path("reply")).unwrap();
        let mut command = lab.program(lab.path("runjury"));
        command.args(["out/data/secret/1.in", "out/data/secret/1.ans", "feedback"]);
        let output = command.stdin(stdin).output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(status), &b"2\n"[..])
        );
    }
}
