//! What a hint from a failing run says besides its name, which `hints.rs` checks for every row.

use crate::common::{Lab, needs};

#[test]
fn a_hint_on_reading_shows_the_statement_and_the_line_that_it_read() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("1\n2\n3\n", "6\n"), ("4\n5 6\n", "15\n")]);
    let source = "a = int(input())\nb = int(input())\nc = int(input())\nprint(a + b + c)\n";
    let run = lab.submit("a.py", source, "");
    let hint = &run["hints"][0];
    assert_eq!(hint["statement"], "b = int(input())");
    assert_eq!(hint["input_line"], "5 6");
    assert_eq!(hint["case"], run["cases"][1]["name"]);
    assert_eq!(hint["quotes_case"], false);
}

#[test]
fn a_hint_that_tells_of_the_answer_says_that_it_quotes_its_case() {
    if !needs(&["python3"]) {
        return;
    }
    let run =
        Lab::with_cases(&[("2\n", "0.667\n")]).submit("a.py", "print(int(input()) / 3)\n", "");
    assert_eq!(run["verdict"], "WA");
    assert_eq!(run["hints"][0]["name"], "decimals-python");
    assert_eq!(run["hints"][0]["quotes_case"], true);
}
