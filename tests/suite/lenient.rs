//! The habits of first-year courses on Windows.

use crate::common::*;

const READ: &str = "int n; scanf(\"%d\", &n);";
const PRINT: &str = "printf(\"não %d\\n\", 2 * n);";
const PYTHON: &str = "print('não', 2 * int(input()))\n";

fn judged(keys: &str, name: &str, source: impl AsRef<[u8]>) -> Value {
    let lab = Lab::new();
    lab.write("p/problem.toml", format!("time_limit = 20\n{keys}"))
        .write("p/1.in", "21")
        .write("p/1.out", "não 42\n")
        .write(name, source);
    lab.juiz(&format!("submit ./p {name} --format json")).run()
}

fn c(header: &str, heading: &str, body: &str) -> Vec<u8> {
    format!("#include <stdio.h>\n#include <{header}>\n{heading} {{ {body} }}\n").into()
}

#[test]
fn each_habit_is_forgiven_and_named_only_with_the_key() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let main = |header, body: String| c(header, "int main(void)", &body);
    let in_1252 = String::from_utf8(main("stdio.h", format!("{READ}{PRINT}"))).unwrap();
    for (name, source, habit) in [
        (
            "a.c",
            main(
                "conio.h",
                format!("clrscr(); {READ}{PRINT} while (kbhit()) getch(); return getch();"),
            ),
            "conio.h",
        ),
        (
            "a.c",
            main(
                "windows.h",
                format!("SetConsoleOutputCP(65001); {READ} Sleep(99999); {PRINT}"),
            ),
            "windows.h",
        ),
        (
            "a.c",
            main("stdio.h", format!("int n; scanf_s(\"%d\", &n); {PRINT}")),
            "scanf_s",
        ),
        (
            "a.c",
            c("stdio.h", "void main()", &format!("{READ}{PRINT}")),
            "void main",
        ),
        ("a.c", in_1252.chars().map(|c| c as u8).collect(), "1252"),
        (
            "a.py",
            format!("{PYTHON}input('Enter para sair')").into(),
            "pause",
        ),
        (
            "a.py",
            format!("print(end='\\033[32m')\n{PYTHON}").into(),
            "colour",
        ),
    ] {
        let run = judged("lenient = true", name, &source);
        assert_verdict(&run, "AC");
        assert!(run["notes"].to_string().contains(habit), "{run}");
        if habit != "void main" {
            assert_ne!(judged("", name, &source)["verdict"], "AC", "{habit}");
        }
    }
}

#[test]
fn a_crash_or_a_wrong_line_is_no_habit() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let crash = format!("{READ}{PRINT} fflush(stdout); abort();");
    assert_verdict(
        &judged(
            "lenient = true",
            "a.c",
            c("stdlib.h", "void main()", &crash),
        ),
        "RE",
    );
    for source in [
        format!("{PYTHON}1 / 0"),
        format!("{PYTHON}input()\n1 / 0"),
        format!("{PYTHON}print('999 press enter')"),
        format!("{PYTHON}print('wrong type for key')"),
        format!("{PYTHON}input()\nprint('x', end='')"),
        "n = int(input())\ninput()\nprint('não', 2 * n)".into(),
    ] {
        assert_ne!(
            judged("lenient = true", "a.py", &source)["verdict"],
            "AC",
            "{source}"
        );
    }
}

#[test]
fn a_prompt_costs_nothing_where_the_input_lacks_its_last_newline() {
    if needs(&["python3"]) {
        let source = PYTHON.replace("input()", "input('N: ')");
        assert_verdict(&judged("ignore_prompts = true", "a.py", source), "AC");
    }
}

#[test]
fn ignored_accents_may_be_in_windows_1252() {
    let run = judged("ignore_accents = true", "a.sh", "printf 'n\\343o 42\\n'");
    assert_verdict(&run, "AC");
}
