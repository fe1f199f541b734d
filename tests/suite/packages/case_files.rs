//! Namings, line ends and `<case>.files/` in plain folders.

use super::*;

#[test]
fn other_namings_and_old_line_ends_are_read() {
    let lab = Lab::with(&[
        ("p/1.in", "1\r2\r"),
        ("p/1.res", "2\r1\r"),
        ("p/2.inp", "a\rb\nc\n"),
        ("p/2.out", "c\na\rb\n"),
        ("p/I.3", "5\n6\n"),
        ("p/O.3", "6\n5\n"),
        ("swap.sh", "read a; read b; echo \"$b\"; echo \"$a\"\n"),
    ]);
    assert_eq!(
        lab.cases("submit p swap.sh --compare exact", 0),
        "1:AC 2:AC I.3:AC"
    );
}

#[test]
fn a_case_finds_its_own_files_and_they_are_not_cases() {
    let lab = Lab::with(&[
        ("p/1.in", ""),
        ("p/1.out", "one\n"),
        ("p/1.files/x.in", "one\n"),
        ("p/1.files/x.out", "never judged\n"),
        ("p/2.in", ""),
        ("p/2.out", "none\n"),
        ("p/3.files/x.in", "three\n"),
        ("p/sol.sh", "cat x.in || echo none\n"),
    ]);
    assert_eq!(lab.cases("submit p/sol.sh", 0), "1:AC 2:AC");
    lab.juiz("list p").exits(0).says("3.files is named like");
    lab.write("p/problem.toml", "time_limit = 5\n");
    assert_eq!(lab.cases("submit p p/sol.sh", 0), "1:AC 2:AC");
}
