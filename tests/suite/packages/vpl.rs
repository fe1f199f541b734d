//! `vpl_evaluate.cases`.

use super::*;
use crate::common::message;

const FILE: &str = "p/vpl_evaluate.cases";

/// Prints its input and then its arguments but the first, which is its exit status.
const ECHO: &str = "cat; status=${1:-0}; shift; printf '%s' \"$@\" >&2; exit $status\n";

fn lab_with(cases: &str) -> Lab {
    Lab::with(&[(FILE, cases), ("echo.sh", ECHO)])
}

#[test]
fn each_case_is_judged_by_its_own_rule() {
    let lab = lab_with(
        "A line with no equals sign is a comment.
Case = numbers
Input = a=3, b=4.5001
Output = 3 4.5
case=integer
input=3.0
output=3
case=words
input=Name? GOOD
day!
output=good day
case=second output
input=b
output=\"a\"
output=\"b\"
case=pattern
input=x
YES
output=/^yes$/im
case=stderr and any status
program arguments=4 'a b' c
output=\"a bc\"
case=status alone
program arguments=3
expected exit code=3
output=never
case=wrong status
expected exit code=3
input end=<<
output end=>>
case=markers
input=case=1
output=2<<
output=\"case=1
output=2\">>
",
    );
    assert_eq!(
        lab.cases("submit p echo.sh", 1),
        "numbers:AC integer:WA words:AC second output:AC pattern:AC stderr and any status:AC \
         status alone:AC wrong status:RE markers:AC"
    );
    assert_eq!(
        lab.cases("submit p echo.sh --case 'second output'", 0),
        "second output:AC"
    );
}

#[test]
fn reductions_come_off_the_maximum() {
    let lab = lab_with(
        "case=a\ngrade reduction=0.5\noutput=x\ncase=b\ngrade reduction=20%\noutput=x
case=c\noutput=x\ncase=d\ninput=x\noutput=x\n",
    );
    let marks = || {
        let run = &lab.runs("submit p echo.sh", 1)[0];
        (
            run["score"].as_f64().unwrap(),
            run["max_score"].as_f64().unwrap(),
        )
    };
    assert_eq!(marks(), (5.0, 10.0));
    lab.juiz("list p")
        .says("line 2: this grade reduction is taken out of 10");
    lab.write("p/vpl_environment.sh", "export VPL_GRADEMAX='100'\n");
    assert_eq!(marks(), (54.5, 100.0));
    lab.write("p/problem.toml", "time_limit = 5\n");
    assert_eq!(marks(), (54.5, 100.0));
}

#[test]
fn a_failure_says_what_the_rule_expected() {
    let lab = lab_with("fail message=Mind the sign\ninput=x - 4\noutput=*5\noutput=/five/i\n");
    assert_eq!(
        message(&lab.runs("submit p echo.sh", 1)[0]),
        "Mind the sign; expected an output whose numbers end in 5, or a match of the regular expression \
         /five/i; numbers in the output: 0 4"
    );
}

#[test]
fn what_cannot_be_honoured_is_refused_with_its_line() {
    for (line, cause) in [
        (
            "program to run = other",
            "line 2: this problem needs another program",
        ),
        (
            "variation = v1",
            "line 2: this case is only for the variation v1",
        ),
        (
            "memory limit = 3",
            "line 2: juiz does not know the key \"memory limit\"",
        ),
        (
            "grade reduction = 1,5",
            "line 2: a number takes a decimal point",
        ),
        (
            "expected exit code = one",
            "line 2: \"one\" is not an exit code",
        ),
        (
            "output = /a/g",
            "line 2: the regular expression /a/ cannot be used: g is not",
        ),
        ("output = /(a)\\1/", "no back-references"),
        ("output end = EOF", "line 3: the end marker EOF never comes"),
        ("case = next", "line 1: no program can pass"),
    ] {
        lab_with(&format!("case = a\n{line}\noutput = 1\n")).refuses("list p", cause);
    }
    let lab = lab_with("output = 1\nfail message = late\n");
    lab.juiz("list p")
        .exits(0)
        .says("line 2: \"fail message = late\" is read as part");
    lab.write("p/vpl_evaluate.sh", "./grader\n");
    lab.refuses("list p", "vpl_evaluate.sh: this script replaces");
}

#[test]
fn a_chosen_variation_selects_its_cases() {
    let lab =
        lab_with("case=all\noutput=\ncase=a\nvariation=A\noutput=\ncase=b\nvariation=b\noutput=\n");
    lab.write("p/vpl_environment.sh", "export VPL_VARIATION=a\n");
    assert_eq!(lab.cases("submit p echo.sh", 0), "all:AC a:AC");
}

#[test]
fn the_file_is_found_wherever_cases_are_and_never_changed() {
    let cases = "input=Sum: 1\noutput=1\n";
    let lab = lab_with(cases);
    lab.put(&[
        ("p/sol.sh", ECHO),
        ("sum.cases", cases),
        ("cases/q/vpl_evaluate.cases", cases),
    ]);
    lab.pack("p.zip", "p");
    for problem in ["p", "p.zip", FILE, "sum.cases", "q"] {
        assert_eq!(lab.cases(&format!("submit {problem} echo.sh"), 0), "1:AC");
    }
    assert_eq!(lab.cases("submit p/sol.sh", 0), "1:AC");
    lab.write("problems/q/problem.toml", "time_limit = 7\n");
    lab.juiz("submit q echo.sh").exits(0).says("· 7 s, ");
    lab.write("problems/q/problem.toml", "compare = \"lines\"\n");
    assert_eq!(lab.cases("submit q echo.sh", 1), "1:WA");
    lab.refuses("add p echo.sh --answer echo.sh", "does not change");
    assert_eq!(lab.read(FILE), cases);
}

#[test]
fn every_way_of_saving_gives_the_same_cases() {
    let clean = "case=olá\ninput=é\n2\noutput=\"é\n2\"\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let lab = lab_with(clean);
    for saved in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
    ] {
        lab.write(FILE, saved);
        assert_eq!(lab.cases("submit p echo.sh", 0), "olá:AC");
    }
    lab.write(FILE, b"output=\"\xe9\"\n")
        .write("latin.sh", "printf '\\351'\n");
    assert_eq!(lab.cases("submit p latin.sh", 0), "1:AC");
}
