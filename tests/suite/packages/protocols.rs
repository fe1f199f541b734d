//! Checkers and interactors.

use super::{CRASH, DOUBLE, Lab};

fn with_checker(protocol: &str, checker: &str) -> Lab {
    let settings = format!("checker = {{ source = 'check.py', protocol = '{protocol}' }}");
    Lab::with(&[
        ("p/problem.toml", &settings),
        ("p/check.py", checker),
        ("s.py", DOUBLE),
    ])
}

#[test]
fn each_protocol_has_its_arguments_and_its_exit_statuses() {
    let by_path = "given, printed, answer = (open(path).read() for path in sys.argv[1:4])";
    let for_boca = "printed, answer, given = (open(path).read() for path in sys.argv[1:4])";
    let for_kattis =
        "given, answer, printed = open(sys.argv[1]).read(), open(sys.argv[2]).read(), input()";
    for (protocol, reading, expected) in [
        (
            "testlib",
            by_path,
            "0:AC 1:WA 2:PE 3:JE 4:PE 7:JE 8:PE 42:JE",
        ),
        ("kattis", for_kattis, "0:JE 1:JE 42:AC 43:WA"),
        ("boca", for_boca, "0:JE 4:AC 5:PE 6:WA"),
        ("oj", by_path, "0:AC 1:WA 42:WA"),
    ] {
        // The input is the status to exit with.
        let checker = format!(
            "import sys\n{reading}\nright = int(printed) == 2 * int(given) and answer == 'key\\n'\n\
             print('status', int(given), file=sys.stderr)\nsys.exit(int(given) if right else 99)"
        );
        let lab = with_checker(protocol, &checker);
        for (status, _) in expected.split(' ').filter_map(|case| case.split_once(':')) {
            lab.put(&[
                (&format!("p/{status}.in"), status),
                (&format!("p/{status}.out"), "key\r\n"),
            ]);
        }
        assert_eq!(
            lab.cases("submit p s.py", if protocol == "oj" { 1 } else { 2 }),
            expected,
            "{protocol}"
        );
    }
}

#[test]
fn a_checkers_words_are_the_cases_message() {
    let to_file =
        "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('too odd')\nsys.exit(43)";
    for (protocol, checker) in [
        ("kattis", to_file),
        ("testlib", "raise SystemExit('too odd')"),
    ] {
        let lab = with_checker(protocol, checker);
        lab.doubles("p", "out", &[("1", 1)]);
        let message = lab.runs("submit p s.py", 1)[0]["cases"][0]["message"].to_string();
        assert!(message.contains("too odd"), "{message}");
    }
}

#[test]
fn testlibs_points_are_out_of_the_groups_or_else_a_share() {
    for (points, printed, verdict, score) in [
        ("", "0.25", "WA", 25.0),
        ("", "40", "WA", 40.0),
        ("", "1", "AC", 100.0),
        ("[points]\ng = 60", "15", "WA", 15.0),
        ("[points]\ng = 60", "60", "AC", 60.0),
        ("[points]\ng = 60", "0", "WA", 0.0),
    ] {
        let checker =
            format!("import sys\nprint('points {printed} why', file=sys.stderr)\nsys.exit(7)");
        let settings =
            format!("checker = {{ source = 'check.py', protocol = 'testlib' }}\n{points}");
        let lab = with_checker("testlib", &checker);
        lab.put(&[("p/problem.toml", &settings)]);
        lab.doubles("p/g", "out", &[("1", 1), ("2", 2)]);
        let run = &lab.runs("submit p s.py", i32::from(verdict == "WA"))[0];
        assert_eq!(
            (run["verdict"].as_str(), run["score"].as_f64()),
            (Some(verdict), Some(score))
        );
    }
}

#[test]
fn a_broken_checker_is_never_the_solutions_fault() {
    for protocol in ["testlib", "oj"] {
        let lab = with_checker(protocol, "import os\nos.abort()");
        lab.doubles("p", "out", &[("1", 1)]);
        assert_eq!(lab.cases("submit p s.py", 2), "1:JE");
        lab.put(&[("p/check.py", "def (")]);
        lab.refuses("submit p s.py", "check.py");
    }
}

/// Asks for the double of the input, then says goodbye.
fn interactive(protocol: &str, accept: u8, reject: u8) -> Lab {
    let interactor = format!(
        "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
         if sys.stdin.readline().strip() != str(2 * n): sys.exit({reject})\n\
         if {accept} == 0: open(sys.argv[2], 'w').write('done')\nsys.exit({accept})"
    );
    let settings =
        format!("time_limit = 0.5\ninteractor = {{ source = 'talk.py', protocol = '{protocol}' }}");
    Lab::with(&[
        ("p/problem.toml", &settings),
        ("p/talk.py", &interactor),
        ("p/1.in", "21\n"),
    ])
}

#[test]
fn whichever_side_fails_first_decides() {
    for lab in [interactive("kattis", 42, 43), interactive("testlib", 0, 1)] {
        for (solution, verdict) in [
            (DOUBLE, "AC"),
            ("pass", "WA"),
            ("input()\nprint(0, flush=True)\ninput()", "WA"),
            ("input()\nwhile True: print(0, flush=True)", "WA"),
            ("input()\nprint(0, flush=True)\nwhile True: pass", "WA"),
            (CRASH, "RE"),
            ("input()\nprint(42, flush=True)\nraise SystemExit(3)", "RE"),
            ("while True: pass", "TLE"),
        ] {
            lab.put(&[("s.py", solution)]);
            assert_eq!(
                lab.cases("submit p s.py", i32::from(verdict != "AC")),
                format!("1:{verdict}"),
                "{solution}"
            );
        }
    }
}

#[test]
fn a_missing_flush_is_named() {
    let lab = interactive("kattis", 42, 43);
    lab.put(&[(
        "s.py",
        "import os\ninput()\nout = open(1, 'w')\nout.write('42\\n')\nos.read(0, 1)",
    )]);
    let report = lab.exits("submit p s.py", 1);
    assert!(
        ["TLE", "flush", "21"]
            .iter()
            .all(|word| report.contains(word)),
        "{report}"
    );
}

#[test]
fn the_interactors_time_is_its_own_and_its_crash_is_the_judges_error() {
    let lab = interactive("kattis", 42, 43);
    let slow = format!(
        "import time\nwhile time.process_time() < 0.6: pass\n{}",
        lab.read("p/talk.py")
    );
    lab.put(&[("p/talk.py", &slow), ("s.py", DOUBLE)]);
    assert_eq!(lab.cases("submit p s.py", 0), "1:AC");
    lab.put(&[("p/talk.py", CRASH)]);
    assert_eq!(lab.cases("submit p s.py", 2), "1:JE");
}

#[test]
fn a_testlib_interactors_output_goes_to_the_checker() {
    let lab = interactive("testlib", 0, 1);
    let settings =
        lab.read("p/problem.toml") + "\nchecker = { source = 'check.py', protocol = 'testlib' }";
    let checker = "import sys\nsys.exit(2 if open(sys.argv[2]).read() == 'done' else 3)";
    lab.put(&[
        ("p/problem.toml", &settings),
        ("p/check.py", checker),
        ("s.py", DOUBLE),
    ]);
    assert_eq!(lab.cases("submit p s.py", 1), "1:PE");
}
