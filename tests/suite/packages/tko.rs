//! `tests.toml`.

use super::*;

const TESTS: &str = "[[tests]]\nlabel = 'two'\ninput = '''\n2\n'''\noutput = '''\n4\n'''
[[tests]]\ninput = '2'\noutput = '5'\n[[tests]]\ninput = ''\noutput = ''
[[tests]]\ninput = 3\noutput = 6\n";

fn course() -> Lab {
    Lab::with(&[
        ("base/a/tests.toml", TESTS),
        ("base/a/README.md", "# Double it\n"),
        (
            "base/b/tests.toml",
            "load = '../a/tests.toml'\n[[tests]]\ninput = '4'\noutput = '8'\n",
        ),
        ("base/empty/tests.toml", ""),
        ("double.sh", "read n; echo $((2 * n))\n"),
    ])
}

#[test]
fn tests_are_chosen_and_compared_as_in_tko() {
    let lab = course();
    assert_eq!(lab.cases("submit base/b double.sh", 0), "two:AC 4:AC 5:AC");
    lab.write("spaced.sh", "read n; echo \"$((2 * n)) \"\n");
    assert_eq!(lab.cases("submit base/a spaced.sh", 1), "two:PE 4:PE");
    lab.juiz("list base/a")
        .exits(0)
        .says("test 2 has the input of test 1");
    lab.juiz("show base/a").exits(0).says("Double it");
    lab.write("base/a/problem.toml", "compare = 'lines'\n");
    assert_eq!(lab.cases("submit base/a spaced.sh", 0), "two:AC 4:AC");
}

#[test]
fn a_folder_of_problems_is_a_contest_and_an_empty_one_says_so() {
    let lab = course();
    lab.write("base/a/solutions/accepted/a.sh", lab.read("double.sh"));
    lab.juiz("list base/empty")
        .exits(0)
        .says("tests.toml holds no cases");
    lab.juiz("verify base")
        .exits(2)
        .says("empty has no cases")
        .says("as expected: 1/1");
    lab.doubles("base/empty", "out", &[("x", 1)]);
    assert_eq!(lab.cases("submit base/empty double.sh", 0), "x:AC");
    lab.doubles("base/a", "out", &[("x", 1)]);
    lab.juiz("list base/a").exits(0).says("are not judged");
}

#[test]
fn faults_are_named() {
    let lab = course();
    lab.write("outside.toml", TESTS);
    for (text, cause) in [
        (
            "load = '../../outside.toml'",
            "must name a .toml file within",
        ),
        ("load = '../a/README.md'", "must name a .toml file within"),
        ("load = '../gone/tests.toml'", "gone/tests.toml"),
        ("\n[[tests]]\ninput = '1'", "line 2"),
        ("[[tests]]\ninput = '1'\nouput = '2'", "line 3"),
    ] {
        lab.write("base/b/tests.toml", text);
        lab.refuses("list base/b", cause);
    }
    lab.write("base/b/tests.toml", "load = 'tests.toml'");
    lab.juiz("list base/b").exits(0).says("holds no cases");
    lab.write("base/b/vpl_evaluate.cases", "");
    lab.refuses("list base/b", "more than one file here holds cases");
    std::fs::create_dir(lab.path("base/c")).unwrap();
    lab.link("../../outside.toml", "base/c/tests.toml");
    lab.refuses("list base/c", "leads outside");
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let lab = Lab::with(&[("latin.sh", "printf '\\351\\n'\n")]);
    lab.write(
        "tests.toml",
        b"[[tests]]\r\ninput = ''\r\noutput = '''\r\n\xe9\r\n'''\r\n",
    );
    assert_eq!(lab.cases("submit latin.sh", 0), "1:AC");
}
