//! Polygon packages.

use super::{DOUBLE, Lab, SQUARE};
use crate::common::needs;

const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="dobro">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>3000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test group="z" points="10"/> <test group="z" points="10"/>
        <test group="a" points="15"/> <test group="a" points="15"/>
        <test group="b" points="50"/>
      </tests>
      <groups>
        <group name="a" points-policy="each-test"/>
        <group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
        <group name="z" points="20" points-policy="complete-group"/>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/w.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/a.py" type="python.pypy3-64"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn polygon() -> Lab {
    let checker =
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))";
    let lab = Lab::with(&[
        ("p/problem.xml", PROBLEM_XML),
        ("p/files/check.py", checker),
        ("p/solutions/a.py", DOUBLE),
        ("p/solutions/w.py", SQUARE),
    ]);
    for (test, n) in (1..).zip([0, 2, 2, 3, 0]) {
        let path = format!("p/tests/0{test}");
        lab.put(&[
            (&path, &format!("{n}\r\n")),
            (&format!("{path}.a"), &format!("0{}\r\n", 2 * n)),
        ]);
    }
    lab
}

#[test]
fn polygon_keeps_its_order_points_and_tags() {
    let lab = polygon();
    lab.pack("dobro-1$linux.zip", "p");
    for problem in ["p", "dobro-1$linux.zip"] {
        let runs = lab.runs(&format!("verify {problem}"), 0);
        assert_eq!(
            [runs[0]["score"].as_f64(), runs[1]["score"].as_f64()],
            [Some(100.0), Some(35.0)]
        );
        assert_eq!(runs[0]["problem"], "dobro");
    }
    assert!(
        lab.cases("submit p p/solutions/w.py", 1)
            .starts_with("z/01:AC z/02:AC a/03:AC a/04:WA")
    );
    lab.put(&[(
        "p/problem.xml",
        &PROBLEM_XML.replace("wrong-answer", "time-limit-exceeded"),
    )]);
    lab.exits("verify p", 1);
}

#[test]
fn a_polygon_package_that_cannot_be_judged_says_why() {
    let lab = polygon();
    for (old, new, cause) in [
        ("<test-count>5", "<test-count>99999999999", "full package"),
        ("</time-limit>", "</limit>", "problem.xml: line 5"),
        ("268435456", "lots", "problem.xml: line 6"),
        ("input-file=\"\"", "input-file=\"../in\"", "no folder"),
        ("complete-group", "best-test", "points-policy"),
        ("type=\"testlib\"", "type=\"ejudge\"", "ejudge"),
        ("<solutions>", "<scorer/><solutions>", "scorer"),
        ("input-file=\"\"", "run-count=\"2\"", "multi-pass"),
        ("files/check.py", "files/gone.py", "gone.py is missing"),
        ("files/check.py", "../check.py", "outside"),
        ("tests/%02d.a", "../%02d.a", "outside"),
        ("<assets>", &"<a>".repeat(100_000), "problem.xml"),
    ] {
        lab.put(&[("p/problem.xml", &PROBLEM_XML.replace(old, new))]);
        lab.refuses("submit p p/solutions/a.py", cause);
    }
}

/// The package with each `old` text of its settings replaced by the `new`.
fn changed(changes: &[(&str, &str)]) -> Lab {
    let mut settings = PROBLEM_XML.to_owned();
    for (old, new) in changes {
        assert!(settings.contains(old), "{old}");
        settings = settings.replace(old, new);
    }
    let lab = polygon();
    lab.put(&[("p/problem.xml", &settings), ("a.py", DOUBLE)]);
    lab
}

#[test]
fn an_unknown_setting_and_another_testset_get_a_warning() {
    let lab = changed(&[
        (
            "<memory-limit>268435456</memory-limit>",
            "<memroy-limit>1</memroy-limit>",
        ),
        (
            "</judging>",
            "<testset name=\"pretests\"/><testset name=\"hacks\"/></judging>",
        ),
    ]);
    let warnings = lab.juiz("submit p a.py").exits(0).stderr;
    assert!(
        warnings.contains("memroy-limit") && warnings.contains("not hacks"),
        "{warnings}"
    );
    assert!(!warnings.contains("pretests"), "{warnings}");
    assert!(
        !polygon()
            .juiz("submit p p/solutions/w.py")
            .stderr
            .contains("key")
    );
}

#[test]
fn named_files_take_the_place_of_stdin_and_stdout() {
    let lab = changed(&[(
        r#"input-file="" output-file="""#,
        r#"input-file="a.in" output-file="a.out""#,
    )]);
    lab.put(&[(
        "f.py",
        "print(2 * int(open('a.in').read()), file=open('a.out', 'w'))",
    )]);
    assert_eq!(lab.runs("submit p f.py", 0)[0]["score"], 100);
    lab.exits("submit p a.py", 1);
}

#[test]
fn a_checkers_points_count_for_the_test() {
    let percent = [(
        "<judging ",
        "<judging treat-points-from-checker-as-percent=\"true\" ",
    )];
    // The tests are worth 10 and 10 together, 15 and 15 apart, and 50 if the two before pass.
    for (changes, printed, status, score) in [
        (&[][..], "points 5 some", 7, 20.0),
        (&[], "points 0", 7, 0.0),
        (&percent, "points 40", 7, 20.0),
        (&percent, "points 100", 7, 100.0),
        (&[], "partially correct (0) nothing", 0, 0.0),
        (&[], "partially correct (2) little", 2, 1.0),
    ] {
        let lab = changed(changes);
        let checker =
            format!("import sys\nprint('{printed}', file=sys.stderr)\nsys.exit({status})");
        lab.put(&[("p/files/check.py", &checker)]);
        let run = &lab.runs("submit p a.py", i32::from(score < 100.0))[0];
        assert_eq!(run["score"].as_f64(), Some(score), "{printed}");
    }
}

#[test]
fn a_checker_is_told_the_group_unless_it_cannot_take_it() {
    let lab = changed(&[]);
    let by_group = "import sys\nsys.exit(sys.argv[sys.argv.index('--group') + 1] == 'a')";
    lab.put(&[("p/files/check.py", by_group)]);
    assert_eq!(
        lab.cases("submit p a.py", 1),
        "z/01:AC z/02:AC a/03:WA a/04:WA b/05:AC"
    );
    lab.put(&[(
        "p/files/check.py",
        "import sys\n_, given, output, answer = sys.argv",
    )]);
    lab.exits("submit p a.py", 0);
}

#[test]
fn an_interactor_is_not_given_the_checkers_arguments() {
    let interactor =
        r#"<interactor><source path="files/talk.py" type="python.3"/></interactor><solutions>"#;
    let lab = changed(&[("<solutions>", interactor)]);
    lab.put(&[
        (
            "p/files/check.py",
            "import sys\nsys.exit('--group' not in sys.argv)",
        ),
        (
            "p/files/talk.py",
            "import sys\n_, given, output, answer = sys.argv\nprint(1, flush=True)\ninput()",
        ),
    ]);
    lab.exits("submit p a.py", 0);
}

fn resource(file: &str, types: &str) -> String {
    format!(
        r#"<file path="files/{file}" for-types="{types}"><stages><stage name="compile"/></stages>
           <assets><asset name="solution"/></assets></file>"#
    )
}

#[test]
fn a_grader_is_built_with_solutions_in_its_language() {
    if !needs(&["g++", "node"]) {
        return;
    }
    let files = [
        ("grader.cpp", "cpp.*"),
        ("dobro.h", "cpp.*;c.*"),
        ("main.py", "python.*"),
    ];
    let resources = files.map(|(file, types)| resource(file, types)).concat();
    let lab = changed(&[(
        "<assets>",
        &format!("<files><resources>{resources}</resources></files><assets>"),
    )]);
    lab.put(&[
        ("p/files/dobro.h", "int dobro(int);\n"),
        (
            "p/files/grader.cpp",
            "#include <cstdio>\n#include \"dobro.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", dobro(n)); }",
        ),
        ("p/files/main.py", "import solution\nprint(solution.dobro(int(input())))"),
        ("f.cpp", "#include \"dobro.h\"\nint dobro(int n) { return 2 * n; }"),
        ("f.py", "def dobro(n): return 2 * n"),
        ("f.js", "console.log(0)"),
    ]);
    for solution in ["f.cpp", "f.py"] {
        assert_eq!(
            lab.runs(&format!("submit p {solution}"), 0)[0]["score"],
            100
        );
    }
    assert_eq!(lab.runs("submit p f.js", 1)[0]["verdict"], "CE");
}

#[test]
fn an_extra_tag_holds_for_its_group() {
    // The square is right on 0 and 2, so it fails only in the group `a`.
    for (extra, status) in [
        (r#"group="z" tag="accepted""#, 0),
        (r#"group="a" tag="accepted""#, 1),
        (r#"group="b" tag="wrong-answer""#, 1),
        (r#"testset="pretests" tag="accepted""#, 0),
    ] {
        let tagged = format!(
            r#"<solution tag="wrong-answer"><extra-tags><extra-tag {extra}/></extra-tags>"#
        );
        changed(&[(r#"<solution tag="wrong-answer">"#, &tagged)]).exits("verify p", status);
    }
}
