//! `--to students`

use crate::common::*;

fn names_in(lab: &Lab, zip: &str) -> Vec<String> {
    let archive = zip::ZipArchive::new(std::fs::File::open(lab.path(zip)).unwrap()).unwrap();
    let mut names: Vec<_> = archive
        .file_names()
        .map(|name| name.unwrap().to_string())
        .collect();
    names.sort();
    names
}

/// The verdicts of a solution on the samples of a problem or of its kit.
fn on_samples(lab: &Lab, problem: &str, solution: &str) -> String {
    let command = format!("submit {problem} {solution} --case sample --format json");
    verdicts(&lab.juiz(&command).run())
}

#[test]
fn a_built_in_problems_kit_judges_its_samples_as_the_problem_does() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = Lab::new();
    for (problem, solution, verdict) in [
        ("sudoku", "accepted/bits.c", "AC"),
        ("sudoku", "presentation_error/no_last_blank_line.py", "PE"),
        ("velha", "accepted/slices.py", "AC"),
        ("velha", "presentation_error/no_newline.c", "PE"),
        ("velha-game", "wrong_answer/small_board.py", "WA"),
    ] {
        lab.juiz(&format!("export {problem} --to students --output kit.zip"))
            .exits(0);
        for name in names_in(&lab, "kit.zip") {
            let is_public = name.starts_with("sample/") || name.starts_with("statement.");
            assert!(is_public || name == "problem.toml", "{name}");
        }
        let solution = repository(&format!("problems/{problem}/solutions/{solution}"));
        let run = lab
            .juiz(&format!("submit kit.zip {solution} --format json"))
            .run();
        assert_verdict(&run, verdict);
        assert_eq!(verdicts(&run), on_samples(&lab, problem, &solution));
    }
    lab.juiz("show kit.zip --locale pt").exits(0).says("velha");
}

#[test]
fn a_kit_has_the_driver_but_not_a_module_that_lies_beside_it() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    lab.write(
        "problems/p/driver/funcoes.c",
        lab.read("problems/p/solutions/accepted/maior.c"),
    );
    lab.juiz("export p --to students --output kit.zip").exits(0);
    let names = names_in(&lab, "kit.zip").join(" ");
    assert!(names.contains("driver/funcoes.h driver/main.c"), "{names}");
    assert!(
        !names.contains("funcoes.c") && !names.contains("secret"),
        "{names}"
    );
    lab.juiz("submit kit.zip problems/p/solutions/accepted/maior.c")
        .exits(0);
    lab.juiz("submit kit.zip problems/p/solutions/wrong_answer/menor.c")
        .exits(1)
        .says("WA");
}

#[test]
fn a_kit_keeps_the_terms_and_the_files_that_its_samples_need() {
    let lab = Lab::new();
    let settings = "# The trick is to add.\ntitle = 'A \"B\"'\ntime_limit = 7.5\nmemory_limit = 100\n\
        float_tolerance = 0.1\nignore_case = true\noutput_file = 'o.txt'\npoints.secret = 100\n";
    lab.write("p/problem.toml", settings)
        .write(
            "p/statement.md",
            "![A grid](pictures/grid.png) ![](../elsewhere.png) <!-- The trick is to add. -->",
        )
        .write("p/pictures/grid.png", "PNG")
        .write("p/sample/1.in", "\r\n")
        .write("p/sample/1.out", "Sum 1.0")
        .write("p/sample/1.files/n.txt", "1.05")
        .write("p/secret/1.in", "\n")
        .write("p/secret/1.out", "Sum 2.0\n")
        .write("elsewhere.png", "PNG");
    lab.juiz("export p --to students --output kit.zip")
        .exits(0)
        .says("../elsewhere.png");
    assert_eq!(
        names_in(&lab, "kit.zip").join(" "),
        "pictures/grid.png problem.toml sample/1.files/n.txt sample/1.in sample/1.out statement.md"
    );
    lab.write("a.sh", "echo SUM $(cat n.txt) > o.txt");
    let run = lab.juiz("submit kit.zip a.sh --format json").exits(0).run();
    assert_eq!(run["setup"]["time_limit_ms"], 7500.0);
    assert_eq!(run["setup"]["memory_limit_kib"], 102_400);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(lab.path("kit.zip")).unwrap()).unwrap();
    for name in ["problem.toml", "statement.md"] {
        let text = std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
        assert!(!text.contains("trick"), "{text}");
    }
}

#[test]
fn a_checker_goes_with_the_kit_unless_it_would_bring_a_solution() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    let checker = "import sys, parity\nsys.exit(parity.of(open(sys.argv[2]).read()))\n";
    lab.write(
        "p/problem.toml",
        "checker = { source = 'check.py', protocol = 'testlib' }",
    )
    .write("p/check.py", checker)
    .write("p/parity.py", "def of(text): return int(text) % 2\n")
    .write("p/sample/1.in", "\n")
    .write("p/sample/1.out", "2\n");
    lab.juiz("export p --to students --output kit.zip")
        .exits(0)
        .says("parity.py, check.py");
    for (printed, verdict) in [(8, "AC"), (7, "WA")] {
        lab.write("a.sh", format!("echo {printed}"));
        assert_eq!(on_samples(&lab, "kit.zip", "a.sh"), verdict);
    }
    lab.write(
        "p/problem.toml",
        lab.read("p/problem.toml") + "\nreference = 'parity.py'",
    );
    lab.juiz("export p --to students --output other.zip")
        .exits(2)
        .says("parity.py");
    assert!(!lab.path("other.zip").exists());
}

#[test]
fn what_cannot_make_a_kit_is_refused() {
    let lab = Lab::with_cases(&[("1\n", "1\n")]);
    lab.juiz("export p --to students --output kit.zip")
        .exits(2)
        .says("--name sample/1");
    lab.juiz("export sudoku --to students --output kit")
        .exits(2)
        .says(".zip");
    lab.juiz("export sudoku --to students --output kit.zip")
        .exits(0);
    lab.juiz("export kit.zip --to students --output kit.zip")
        .exits(2)
        .says("kit.zip");
}
