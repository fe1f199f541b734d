//! Names, limits, statements and the files of solutions.

use super::{DOUBLE, doubling, examples, export, export_to, files_below, judged, verifyproblem};
use crate::common::needs;

const CASES: [(&str, u32); 2] = [("sample/1", 1), ("secret/1", 2)];

#[test]
fn cases_get_names_that_the_format_allows_in_the_same_order() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = doubling("", &[("fácil/2", 2), ("fácil/10", 10), ("solto à toa", 3)]);
    export(&lab, "./p")
        .says("one that accepts any input")
        .says("has only the title");
    let mut inputs = files_below(&lab, "data/secret");
    inputs.retain(|name| name.ends_with(".in"));
    assert_eq!(
        inputs,
        [
            "1-facil/1-2.in",
            "1-facil/2-10.in",
            "2-cases/solto-a-toa.in"
        ]
    );
    let fails_twice = "n = int(input())\nprint(0 if n == 2 else 1 // 0)\n";
    assert_eq!(judged(&lab, "out.zip", fails_twice).0, "WA");
    verifyproblem(&lab, &["--fixed_timelim", "10"]);
}

#[test]
fn the_title_and_the_limits_come_back_as_they_were() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = doubling("", &CASES);
    let settings =
        "title = 'A: \"50%\" #1 \\ {b}'\ntime_limit = 7.5\nmemory_limit = 300\noutput_limit = 3";
    lab.write("p/problem.toml", settings).write("a.py", DOUBLE);
    for (target, statement) in [("kattis", "problem_statement"), ("bapctools", "statement")] {
        export_to(&lab, "./p", target);
        lab.juiz("submit out.zip a.py --format html")
            .exits(0)
            .says("7.5 s of CPU, 300 MiB of memory, 3 MiB of output");
        assert!(
            lab.read("out/problem.yaml")
                .contains(r#": "A: \"50%\" #1 \\ {b}""#)
        );
        let latex = lab.read(&format!("out/{statement}/problem.en.tex"));
        assert!(latex.contains(r#"\problemname{A: "50\%" \#1 \textbackslash{} \{b\}}"#));
    }
}

#[test]
fn statements_become_latex_for_the_tools_and_a_page_for_domjudge() {
    let lab = doubling("compare = 'tokens'", &CASES);
    lab.write(
        "p/statement.en.md",
        "# Twice\n\n## Input\n\nOne $n$. ![a](art/a.png) ![b](b.svg)\n",
    )
    .write("p/statement.pt.md", "# Dobro\n\nUm **número**.\n")
    .write("p/art/a.png", "picture");
    export(&lab, "./p").says("the picture b.svg is left out");
    let files = files_below(&lab, "problem_statement");
    assert_eq!(files, ["a.png", "problem.en.tex", "problem.pt.tex"]);
    assert_eq!(
        lab.read("out/problem_statement/problem.pt.tex"),
        "%% plainproblemname: Dobro\n\\problemname{Dobro}\n\nUm \\textbf{número}.\n"
    );
    assert!(
        lab.read("out/problem_statement/problem.en.tex")
            .contains("\\section*{Input}")
    );
    let page = lab.read("out/problem.html");
    assert!(page.contains("<h1>Twice</h1>") && page.contains("<strong>número</strong>"));

    export_to(&lab, "./p", "bapctools");
    assert!(
        lab.read("out/problem.yaml")
            .contains("name:\n  en: \"Twice\"\n  pt: \"Dobro\"\n")
    );
}

#[test]
fn a_solution_takes_its_modules_along_and_starts_where_the_tools_look() {
    if !needs(&["python3", "javac"]) {
        return;
    }
    let java = "class Dobro { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    let lab = doubling("compare = 'tokens'", &CASES);
    lab.write(
        "p/solutions/accepted/two/start.py",
        "import aid\nprint(aid.twice(int(input())))\n",
    )
    .write(
        "p/solutions/accepted/two/aid.py",
        "def twice(n): return 2 * n\n",
    )
    .write("p/solutions/accepted/em java.java", java);
    export(&lab, "./p");
    assert_eq!(
        files_below(&lab, "submissions/accepted"),
        [
            "double.py",
            "em-java/Dobro.java",
            "two/aid.py",
            "two/main.py"
        ]
    );
    assert_eq!(examples(&lab, "out.zip").len(), 3);
}
