//! DMOJ's problems. The expected values follow its manual and its judge's source.

use super::{CRASH, DOUBLE};
use crate::common::{Lab, Value, needs, verdicts};

/// Prints the bytes that its input spells in hexadecimal, so that a case can choose any output.
const SPELL: &str = "import sys\nsys.stdout.buffer.write(bytes.fromhex(sys.stdin.read()))\n";

/// A problem `p` in which the files `N.in` and `N.out` double N, from 1 to 6.
fn doubling(settings: &str) -> Lab {
    let lab = Lab::with(&[("p/init.yml", settings), ("ok.py", DOUBLE)]);
    let cases = [("1", 1), ("2", 2), ("3", 3), ("4", 4), ("5", 5), ("6", 6)];
    lab.doubles("p", "out", &cases);
    lab
}

/// The run of a solution that is wrong for the inputs in a Python list.
#[track_caller]
fn failing_on(lab: &Lab, inputs: &str) -> Value {
    let source = format!("n = int(input())\nprint(-1 if n in {inputs} else 2 * n)\n");
    lab.write("some.py", source);
    lab.runs("submit ./p some.py", 1)[0].take()
}

fn outcome(run: &Value) -> String {
    let [score, most] = ["score", "max_score"].map(|key| run[key].as_f64().unwrap());
    format!("{} {score}/{most}", verdicts(run))
}

/// The outcome of these outputs, each in a case of 12 points that has this answer.
#[track_caller]
fn judged(checker: &str, answer: &str, outputs: &[&str]) -> String {
    let lab = Lab::with(&[("spell.py", SPELL), ("p/answer", answer)]);
    let mut settings = format!("checker: {checker}\nout: answer\npoints: 12\ntest_cases:\n");
    for (number, output) in outputs.iter().enumerate() {
        let spelled: String = output.bytes().map(|byte| format!("{byte:02x}")).collect();
        lab.write(&format!("p/{number}"), spelled);
        settings += &format!("- in: '{number}'\n");
    }
    lab.write("p/init.yml", settings);
    outcome(&lab.juiz("submit ./p spell.py --format json").run())
}

#[test]
fn the_standard_checker_minds_only_words_and_line_breaks() {
    let outputs = ["\n 1\t\x0b2 \r\n\n3", "1 2 3\n", "1\n2\n3\n", "1 2\n34\n"];
    assert_eq!(
        judged("standard", "1 2\n3\n", &outputs),
        "AC WA WA WA 12/48"
    );
}

#[test]
fn an_answer_is_normalised_but_an_output_is_not() {
    let outputs = ["a\nb\nc\n", "a\nb\nc", "a\r\nb\nc\n"];
    assert_eq!(judged("identical", "a\r\nb\rc", &outputs), "AC WA WA 12/36");
    let outputs = ["a \t\nb\n", " a\nb\n", "a\nb", "a\n\nb\n"];
    assert_eq!(judged("rstripped", "a\nb", &outputs), "AC WA WA WA 12/48");
    let checker = "{name: rstripped, args: {filter_new_line: yes}}";
    assert_eq!(judged(checker, "a\nb", &outputs), "AC WA AC AC 36/48");
}

#[test]
fn floats_have_an_absolute_or_a_relative_error() {
    let outputs = [
        "x 1005 0.5",
        "x 1000 0.508",
        "x 1_000 5e-1",
        "x 1000\n0.5",
        "x nan 0.5",
    ];
    for (name, expected) in [
        ("floats", "AC AC AC WA WA 36/60"),
        ("floatsabs", "WA AC AC WA WA 24/60"),
        ("floatsrel", "AC WA AC WA WA 24/60"),
    ] {
        let checker = format!("{{name: {name}, args: {{precision: 2}}}}");
        assert_eq!(judged(&checker, "x 1000 0.5\n", &outputs), expected);
    }
    assert_eq!(judged("floats", "0", &["9e-7", "2e-6"]), "AC WA 12/24");
}

#[test]
fn some_checkers_take_any_order() {
    let outputs = ["c\na  b\n", "b a\nc\n", "CBA", "a b\nc\nc\n"];
    for (checker, expected) in [
        ("sorted", "AC WA WA WA 12/48"),
        (
            "{name: sorted, args: {split_on: whitespace}}",
            "AC AC WA WA 24/48",
        ),
        ("unordered", "AC AC WA WA 24/48"),
        ("easy", "AC AC AC WA 36/48"),
    ] {
        assert_eq!(judged(checker, "a b\nc\n", &outputs), expected);
    }
}

#[test]
fn some_checkers_give_points_for_each_line() {
    let outputs = [" a \nb\nc\n", "a\nb\n", "a\nb\nc\nd\n"];
    assert_eq!(judged("linecount", "a\nb\nc\n", &outputs), "AC WA WA 20/36");
    let checker = "{name: linematches, args: {point_distribution: [1, 3]}}";
    let outputs = ["a\nb\n", "a \nb\n", "a\n"];
    assert_eq!(judged(checker, "a\nb\n", &outputs), "AC WA WA 21/36");
    assert!(judged(checker, "a\n", &["a\n"]).starts_with("JE"));
}

#[test]
fn a_batch_earns_all_or_nothing_and_may_depend_on_another() {
    let lab = doubling(
        "points: 5
test_cases:
- {in: 1.in, out: 1.out}
- {points: 20, batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}]}
- {points: 30, out: 4.out, batched: [{in: 4.in}], dependencies: [1]}
- {in: 5.in, out: 5.out, points: 45}
",
    );
    assert_eq!(
        lab.cases("submit ./p ok.py", 0),
        "tests/1:AC batch-1/2:AC batch-1/3:AC batch-2/4:AC tests-2/5:AC"
    );
    assert_eq!(outcome(&failing_on(&lab, "[1]")), "WA AC AC AC AC 95/100");
    assert_eq!(outcome(&failing_on(&lab, "[2]")), "AC WA SKIP AC AC 50/100");
    lab.write("crash.py", format!("{DOUBLE}{CRASH}"));
    assert_eq!(lab.runs("submit ./p crash.py", 1)[0]["verdict"], "RE");
    lab.juiz("submit ./p ok.py")
        .says("DMOJ keeps the time and memory limits on its site");
}

#[test]
fn a_failure_without_points_ends_the_judging() {
    let lab = doubling(
        "test_cases:
- {in: 2.in, out: 2.out, points: 10}
- {points: 0, batched: [{in: 3.in, out: 3.out}]}
- {in: 4.in, out: 4.out, points: 20}
pretest_test_cases: [{in: 1.in, out: 1.out, points: 7}]
",
    );
    assert_eq!(outcome(&failing_on(&lab, "[1]")), "WA SKIP SKIP SKIP 0/30");
    assert_eq!(outcome(&failing_on(&lab, "[2]")), "AC WA AC AC 20/30");
    assert_eq!(outcome(&failing_on(&lab, "[3]")), "AC AC WA SKIP 10/30");
}

#[test]
fn cases_are_found_in_the_archive_by_their_names() {
    let lab = Lab::with(&[("ok.py", DOUBLE)]);
    let cases = [("t.10", 4), ("t.1", 1), ("t-2-1", 2), ("t-2-2", 3)];
    lab.doubles("data", "out", &cases);
    lab.pack("p/data.zip", "data");
    lab.write(
        "p/init.yml",
        "archive: data.zip\ntest_cases: {case_points: [1, 2, 4]}\n",
    );
    assert_eq!(outcome(&failing_on(&lab, "[3]")), "AC AC WA AC 5/7");
    lab.pack("whole.zip", "p");
    lab.exits("submit whole.zip ok.py", 0);

    // A loose file comes before the archive's.
    lab.write("p/t.1.out", "-1\n");
    assert_eq!(outcome(&failing_on(&lab, "[1, 4]")), "AC AC AC WA 3/7");
}

#[test]
fn a_problem_may_have_its_own_patterns() {
    let lab = Lab::with(&[("ok.py", DOUBLE)]);
    lab.doubles(
        "p",
        "ans",
        &[("1_b", 3), ("1_a", 2), ("sample_a", 1), ("old_a", 9)],
    );
    let pattern = r"(?!old)(?P<batch>\w+)_(?P<case>.)\.";
    let patterns =
        format!("test_cases:\n  input_format: {pattern}IN\n  output_format: {pattern}ans\n");
    lab.write("p/init.yml", format!("points: 3\n{patterns}"));
    assert_eq!(outcome(&failing_on(&lab, "[3]")), "AC AC WA 3/6");
}

#[test]
fn an_input_gets_its_last_newline_unless_it_is_binary() {
    let lab = Lab::with(&[
        (
            "size.py",
            "import sys\nprint(len(sys.stdin.buffer.read()))\n",
        ),
        ("p/text", "a\r\nb\rc"),
        ("p/bytes", "abc"),
        ("p/six", "6"),
        ("p/three", "3"),
    ]);
    let cases = "test_cases: [{in: text, out: six}, {in: bytes, out: three, binary_data: true}]\n";
    lab.write("p/init.yml", cases);
    lab.exits("submit ./p size.py", 0);
    lab.write("p/init.yml", format!("binary_data: true\n{cases}"));
    lab.refuses("submit ./p size.py", "binary_data");
}

#[test]
fn a_bridged_checker_is_read_by_its_type() {
    let lab = doubling("");
    // The arguments after the first tell the checker what to write and how to exit.
    let obedient = "import sys\nassert open(sys.argv[1]).read() == '2\\n'\n\
        print(sys.argv[2].replace(',', '\\n'), file=getattr(sys, sys.argv[3]))\nsys.exit(int(sys.argv[4]))\n";
    lab.write("p/check.py", obedient);
    for (kind, reply, expected) in [
        ("default", "ok stdout 0", "AC 10/10"),
        ("default", "no stdout 1", "WA 0/10"),
        ("default", "no stdout 2", "JE 0/10"),
        ("testlib", "no stderr 2", "WA 0/10"),
        ("testlib", "\"points 4\" stderr 7", "WA 4/10"),
        ("testlib", "some stderr 7", "JE 0/10"),
        ("coci", "\"partial 1/2\" stderr 7", "WA 5/10"),
        ("peg", "x,3,10 stdout 1", "WA 3/10"),
    ] {
        let arguments = format!(
            "files: check.py, lang: PY3, type: {kind}, args_format_string: '{{output_file}} {reply}'"
        );
        let cases = "test_cases: [{in: 1.in, points: 10}]";
        lab.write(
            "p/init.yml",
            format!("checker: {{name: bridged, args: {{{arguments}}}}}\n{cases}"),
        );
        let run = lab.juiz("submit ./p ok.py --format json").run();
        assert_eq!(outcome(&run), expected, "{kind} {reply}");
    }
}

#[test]
fn a_partly_right_case_does_not_stop_its_batch() {
    let lab = doubling(
        "checker: {name: bridged, args: {files: check.py, lang: PY3, type: coci}}
test_cases: [{points: 8, batched: [{in: 2.in}, {in: 1.in}, {in: 3.in}]}]",
    );
    let check = "import sys\nprint(f'partial {open(sys.argv[1]).read().strip()}/4', file=sys.stderr)\nsys.exit(7)\n";
    lab.write("p/check.py", check);
    assert_eq!(
        outcome(&lab.runs("submit ./p ok.py --jobs 1", 1)[0]),
        "WA WA WA 2/8"
    );
}

#[test]
fn a_checker_in_c_may_have_headers_and_definitions() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = doubling(
        "checker: {name: bridged, args: {files: [check.c, lib/read.h], lang: C11, flags: [-O2, -DTIMES=2]}}
test_cases: [{in: 1.in}, {in: 2.in}, {in: 3.in, out: 3.out, checker: standard}]",
    );
    lab.put(&[
        ("p/lib/read.h", "#include <stdio.h>\nint get(char *f) { int n = 0; fscanf(fopen(f, \"r\"), \"%d\", &n); return n; }\n"),
        ("p/check.c", "#include \"read.h\"\nint main(int n, char **v) { return get(v[2]) != TIMES * get(v[1]); }\n"),
    ]);
    assert_eq!(outcome(&failing_on(&lab, "[2]")), "AC WA AC 2/3");
}

#[test]
fn neither_side_of_an_unbuffered_interaction_need_flush() {
    let lab = doubling(
        "unbuffered: true\ninteractive: {files: talk.py, lang: PY3}
test_cases: [{in: 1.in, out: 1.out}, {in: 2.in, out: 3.out}]",
    );
    let talk = "import sys\nsys.stdout.write(open(sys.argv[1]).read())\n\
        is_right = sys.stdin.readline() == open(sys.argv[2]).read()\nprint('bye')\nsys.exit(not is_right)\n";
    let quiet = "import sys\nprint(2 * int(sys.stdin.readline()))\nsys.stdin.readline()\n";
    lab.put(&[("p/talk.py", talk), ("quiet.py", quiet)]);
    assert_eq!(lab.cases("submit ./p quiet.py", 1), "tests/1:AC tests/2:WA");
}

#[test]
fn a_signature_grader_calls_the_solution() {
    if !needs(&["gcc", "g++"]) {
        return;
    }
    let lab = doubling(
        "signature_grader: {entry: entry.c, header: twice.h}\ntest_cases: [{in: 3.in, out: 3.out}]",
    );
    let solution = "#ifdef SIGNATURE_GRADER\nnumber twice(number n) { return 2 * n; }\n#endif\nint main() { return 1; }\n";
    lab.put(&[
        ("p/twice.h", "typedef int number;\nnumber twice(number);\n"),
        ("p/entry.c", "#include <stdio.h>\n#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }\n"),
        ("a.c", solution),
        ("a.cpp", solution),
    ]);
    lab.exits("submit ./p a.c", 0);
    lab.exits("submit ./p a.cpp", 0);
    assert_eq!(lab.runs("submit ./p ok.py", 1)[0]["verdict"], "CE");
}

#[test]
fn files_and_the_output_limit_are_honoured() {
    let cases = "test_cases: [{in: 5.in, out: 5.out}]";
    let lab = doubling(&format!(
        "file_io: {{input: a.inp, output: a.out}}\n{cases}"
    ));
    lab.write(
        "files.py",
        "print(2 * int(open('a.inp').read()), file=open('a.out', 'w'))\n",
    );
    lab.exits("submit ./p files.py", 0);
    lab.write(
        "p/init.yml",
        format!("symlinks: {{a.inp: /dev/stdin}}\n{cases}"),
    );
    lab.write("linked.py", "print(int(open('a.inp').read()) + 5)\n");
    lab.exits("submit ./p linked.py", 0);
    lab.write("p/init.yml", format!("output_limit_length: 2\n{cases}"));
    assert_eq!(lab.cases("submit ./p ok.py", 1), "tests/1:OLE");
}

#[test]
fn verify_runs_the_validator_and_the_tests() {
    let lab = doubling(
        "validator: {source: valid.py, language: PY3}
test_cases: [{in: 1.in, out: 1.out}, {batched: [{in: 2.in, out: 2.out}]}]
tests:
- {source: good.py, language: PY3}
- {source: four.py, language: PY3, cases: {1: WA, 2: AC}}
",
    );
    let valid = "import sys\nassert sys.argv[1:] == [str(int(input()) - 1)] * 2\n";
    lab.put(&[
        ("p/valid.py", valid),
        ("p/good.py", DOUBLE),
        ("p/four.py", "print(4)\n"),
    ]);
    lab.exits("verify ./p", 0);
    lab.write("p/four.py", DOUBLE);
    lab.exits("verify ./p", 1);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let lab = doubling("");
    let one = "test_cases: [{in: 1.in, out: 1.out}]";
    for (settings, cause) in [
        (&*format!("custom_judge: j.py\n{one}"), "custom_judge"),
        (&format!("checker: c.py\n{one}"), "Python checker c.py"),
        (&format!("checker: fuzzy\n{one}"), "\"fuzzy\""),
        (
            &format!("symlinks: {{a: /dev/stdout}}\n{one}"),
            "symlinks.a",
        ),
        (&format!("archive: a.zip\n{one}"), "a.zip, which is missing"),
        (
            &format!("interactive: {{files: 1.in, flags: [-m32]}}\n{one}"),
            "interactive.flags[1]",
        ),
        ("test_cases+: '[]'", "Python code of the key test_cases+"),
        ("generator: g.cpp\ntest_cases: [{points: 1}]", "generator"),
        ("test_cases: [{in: 9.in}]", "test_cases[1].in names 9.in"),
        ("test_cases: [{in: ../ok.py}]", "outside"),
        ("test_cases: [{points: -1}]", "test_cases[1].points"),
        (
            "test_cases: [{batched: [{batched: [{}]}]}]",
            "test_cases[1].batched",
        ),
        (
            "test_cases: [{batched: [{}], dependencies: [1]}]",
            "earlier batch",
        ),
        (
            "test_cases: [{output_limit_length: 9}, {}]",
            "output_limit_length",
        ),
        (
            "test_cases: {input_format: '(?P<case>.)\\1'}",
            "input_format",
        ),
        ("test_cases: {case_points: [1]}", "6 in all"),
        ("- 1", "init.yml must be a map"),
        ("test_cases: [", "line"),
    ] {
        lab.write("p/init.yml", settings);
        lab.refuses("submit ./p ok.py", cause);
    }
    lab.write(
        "p/init.yml",
        "test_cases: [{in: 1.in, out: 1.out, pionts: 3}]",
    );
    lab.juiz("submit ./p ok.py")
        .exits(0)
        .says("test_cases[1].pionts");
}

#[test]
fn stress_uses_the_problems_checker() {
    let lab = doubling("checker: floats\ntest_cases: [{in: 1.in, out: 1.out}]");
    lab.put(&[
        ("one.py", "import sys\nprint(int(sys.argv[1]) % 100)\n"),
        ("float.py", "print(2.0 * int(input()))\n"),
    ]);
    lab.exits(
        "stress ./p float.py --generator one.py --reference ok.py --seconds 0.1",
        0,
    );
}
